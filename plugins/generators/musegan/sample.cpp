#include "kit/training/runtime.hpp"
#include "kit/weights/weights.hpp"
#include "musegan/gan.hpp"
#include "musegan/latents.hpp"
#include "musegan/phrase_writer.hpp"
#include "musegan/primer.hpp"
#include "musegan/training_set.hpp"

#include <fmt/format.h>

#include <atomic>
#include <numeric>

namespace rostrum::generators::musegan {
namespace {

std::int64_t phrases_for(std::int64_t bars) {
    return (bars + phrase_bars - 1) / phrase_bars;
}

/// Adds a track for each part that plays, in `bars` bars from the tick `origin`.
void add_parts(Score& score, const std::vector<Roll>& parts,
               const std::vector<Instrument>& instruments, const Grid& grid, Tick origin,
               std::int64_t bars) {
    const auto tick_at = [&](Tick step) {
        return std::max<Tick>(0, origin + std::min(step, bars * grid.steps_per_bar) *
                                              score.ticks_per_quarter / grid.steps_per_quarter());
    };
    for (std::size_t part = 0; part < parts.size(); ++part) {
        const Instrument& instrument = instruments[part];
        const std::uint32_t track =
            score.add_track(instrument.name, instrument.program, instrument.is_drums);
        for (const StepNote& note : read_notes(parts[part], instrument.is_drums)) {
            const Tick start = tick_at(note.start);
            if (const Tick end = tick_at(note.end); start < end)
                score.add_note(track, start, end, note.pitch, instrument.velocity);
        }
    }
}

Score empty_score(const Style& style) {
    Score score;
    score.add_tempo(0, style.quarters_per_minute);
    return score;
}

void add_given_phrases(const Primer& primer, const Grid& grid, std::vector<Phrase>& phrases) {
    for (std::size_t first = 0; first < primer.bars.size(); first += phrase_bars) {
        Phrases::Bars bars;
        std::copy_n(&primer.bars[first], std::min(bars.size(), primer.bars.size() - first),
                    bars.begin());
        phrases.push_back(paint(bars, 0, grid, 1));
    }
}

void emit_real_phrases(const MuseGan& settings, const GanConfig& config,
                       const std::vector<Instrument>& instruments, const SampleJob& job) {
    const TrainingSet set = read_training_set(job.input("primers").value(), settings, config.grid);
    set.report(job.host(), "pieces");
    std::vector<std::size_t> order(set.phrases.size());
    std::iota(order.begin(), order.end(), 0);
    Random(job.seed()).shuffle(order);
    for (std::size_t index = 0; index < job.count(); ++index) {
        const std::size_t phrase = order[index % order.size()];
        Score score = empty_score(set.styles[set.piece_of[phrase]]);
        score.origin = set.names[set.piece_of[phrase]];
        add_parts(score, paint(set.phrases[phrase], 0, config.grid, config.tracks), instruments,
                  config.grid, 0, phrase_bars);
        job.emit(index, score.view());
    }
}

std::vector<Primer> primers_for(const MuseGan& settings, const GanConfig& config,
                                const std::vector<Instrument>& instruments, const SampleJob& job) {
    const auto corpus = job.input("primers");
    if (corpus && config.given_track < 0) {
        throw UsageError("this model writes from scratch; to accompany a track, train it with "
                         "`given` set to that track");
    }
    if (!corpus && config.given_track >= 0) {
        throw UsageError(
            fmt::format("this model accompanies a {} track, so it needs primers", settings.given));
    }
    return corpus ? read_primers(*corpus, Ensemble(settings.tracks),
                                 instruments.at(config.given_track), config.grid, job.host())
                  : std::vector<Primer>();
}

} // namespace

void MuseGan::Sampling::check() const {
    if (grid && !interpolates())
        throw UsageError("grid has no effect unless mode is interpolation");
}

void MuseGan::sample(const Sampling& sampling, const SampleJob& job) const {
    if (sampling.bars && job.operation() != "sample") {
        throw UsageError(
            fmt::format("bars has no effect on the operation {}, whose length follows the primers",
                        job.operation()));
    }
    const GanConfig config(shape_of(job.model()));
    const Value state = job.model().state();
    const std::vector<Instrument> instruments =
        load_instruments(StateField(state)["instruments"], tracks);
    if (job.operation() == "phrases") {
        if (sampling.interpolates()) throw UsageError("mode has no effect on real phrases");
        return emit_real_phrases(*this, config, instruments, job);
    }
    const std::vector<Primer> primers = primers_for(*this, config, instruments, job);
    const std::vector<Style> styles = load_styles(StateField(state)["styles"]);
    const auto primer_of = [&](std::size_t index) {
        return primers.empty() ? nullptr : &primers[index % primers.size()];
    };
    const auto bars_of = [&](std::size_t index) {
        return primers.empty() ? sampling.bars.value_or(phrase_bars)
                               : std::ssize(primer_of(index)->bars);
    };
    const auto emit = [&](std::size_t index, const std::vector<Roll>& parts) {
        const Primer* primer = primer_of(index);
        Score score = primer != nullptr
                          ? primer->score
                          : empty_score(styles[Random(~job.seed(index)).below(styles.size())]);
        if (primer == nullptr && sampling.interpolates())
            score.origin =
                fmt::format("interpolation {}", index / (sampling.side() * sampling.side()));
        add_parts(score, parts, instruments, config.grid, primer != nullptr ? primer->origin : 0,
                  bars_of(index));
        job.emit(index, score.view());
    };

    const Runtime runtime("cpu", job.host(), job.seed());
    Gan gan(config);
    load_weights(gan, job.model().folder());
    const PhraseWriter writer(*gan.generator());

    constexpr std::size_t group = PhraseWriter::batch;
    std::atomic<std::size_t> emitted = 0;
    in_parallel((job.count() + group - 1) / group, [&](std::size_t which) {
        const std::size_t end = std::min((which + 1) * group, job.count());
        std::vector<float> latents;
        std::vector<Phrase> given;
        for (std::size_t index = which * group; index < end; ++index) {
            add_latents(config, sampling, job.seed(), index, phrases_for(bars_of(index)), latents);
            if (!primers.empty()) add_given_phrases(*primer_of(index), config.grid, given);
        }
        const std::vector<Phrase> phrases = writer.write(latents, given);
        auto phrase = phrases.begin();
        for (std::size_t index = which * group; index < end; ++index) {
            std::vector<Roll> parts(config.tracks);
            for (std::int64_t left = phrases_for(bars_of(index)); left > 0; --left, ++phrase) {
                for (std::size_t track = 0; track < parts.size(); ++track)
                    std::ranges::copy((*phrase)[track], std::back_inserter(parts[track]));
            }
            emit(index, parts);
            job.host().progress(static_cast<double>(++emitted) / static_cast<double>(job.count()));
        }
    });
}

} // namespace rostrum::generators::musegan

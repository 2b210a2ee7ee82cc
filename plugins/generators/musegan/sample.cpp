#include "kit/weights/weights.hpp"
#include "musegan/phrase_sampler.hpp"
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
void add_parts(Score& score, const Parts& parts, const std::vector<Instrument>& instruments,
               const Grid& grid, Tick origin, std::int64_t bars) {
    const auto tick_at = [&](Tick step) {
        return std::max<Tick>(0, origin + std::min(step, bars * grid.steps_per_bar) *
                                              score.ticks_per_quarter / grid.steps_per_quarter());
    };
    for (std::size_t part = 0; part < parts.size(); ++part) {
        const Instrument& instrument = instruments[part];
        const std::uint32_t track =
            score.add_track(instrument.name, instrument.program, instrument.is_drums);
        for (const StepNote& note : parts[part]) {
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

torch::Tensor rolls_of(const Primer& primer, const Grid& grid) {
    torch::Tensor rolls = empty_rolls(phrases_for(std::ssize(primer.bars)), grid, 1);
    for (std::size_t first = 0; first < primer.bars.size(); first += phrase_bars) {
        const auto rest = std::span(primer.bars).subspan(first);
        paint(rest.first(std::min<std::size_t>(rest.size(), phrase_bars)), 0, grid,
              rolls[static_cast<std::int64_t>(first / phrase_bars)]);
    }
    return rolls;
}

void emit_real_phrases(const MuseGan& settings, const std::vector<Instrument>& instruments,
                       const SampleJob& job) {
    const TrainingSet set = read_training_set(job.input("primers").value(), settings);
    set.report(job.host(), "pieces");
    const Grid grid = settings.config().grid;
    std::vector<std::size_t> order(set.phrases.size());
    std::iota(order.begin(), order.end(), 0);
    Random(job.seed()).shuffle(order);
    for (std::size_t index = 0; index < job.count(); ++index) {
        const std::size_t phrase = order[index % order.size()];
        const torch::Tensor roll = empty_rolls(1, grid, static_cast<int>(instruments.size()))[0];
        paint(set.phrases[phrase], 0, grid, roll);
        Parts parts;
        for (const Instrument& instrument : instruments) {
            NoteReader reader(grid, instrument.is_drums);
            reader.read(roll.select(1, std::ssize(parts)), 0);
            parts.push_back(reader.notes());
        }
        Score score = empty_score(set.styles[set.piece_of[phrase]]);
        score.origin = set.names[set.piece_of[phrase]];
        add_parts(score, parts, instruments, grid, 0, phrase_bars);
        job.emit(index, score.view());
    }
}

std::vector<Primer> primers_for(const MuseGan& settings, const std::vector<Instrument>& instruments,
                                const SampleJob& job) {
    const GanConfig config = settings.config();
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

void MuseGan::sample(const Sampling& sampling, const SampleJob& job) const {
    const Value state = job.model().state();
    const std::vector<Instrument> instruments =
        load_instruments(StateField(state)["instruments"], tracks);
    if (job.operation() == "phrases") return emit_real_phrases(*this, instruments, job);
    const GanConfig network = config();
    const std::vector<Primer> primers = primers_for(*this, instruments, job);
    const std::vector<Style> styles = load_styles(StateField(state)["styles"]);
    const auto bars_of = [&](std::size_t index) {
        return primers.empty() ? sampling.bars : std::ssize(primers[index % primers.size()].bars);
    };

    const Runtime runtime(sampling_device(), job.host(), job.seed());
    Gan gan(network);
    load_weights(gan, job.model().folder());
    gan.to(runtime.device());
    const PhraseSampler sampler(gan, runtime, instruments);

    constexpr auto group = static_cast<std::size_t>(PhraseSampler::batch);
    std::atomic<std::size_t> emitted = 0;
    in_parallel((job.count() + group - 1) / group, [&](std::size_t which) {
        std::vector<torch::Tensor> latents;
        std::vector<torch::Tensor> rolls;
        for (std::size_t index = which * group; index < std::min((which + 1) * group, job.count());
             ++index) {
            latents.push_back(
                latents_of(network, sampling, job.seed(), index, phrases_for(bars_of(index))));
            check_interrupt();
            if (!primers.empty())
                rolls.push_back(rolls_of(primers[index % primers.size()], network.grid));
        }
        for (std::size_t index = which * group;
             const Parts& parts : sampler.sample(latents, rolls)) {
            const Primer* primer = primers.empty() ? nullptr : &primers[index % primers.size()];
            Score score = primer != nullptr
                              ? primer->score
                              : empty_score(styles[Random(~job.seed(index)).below(styles.size())]);
            if (primer == nullptr && sampling.mode == "interpolation") {
                const auto side = static_cast<std::size_t>(sampling.grid);
                score.origin = fmt::format("interpolation {}", index / (side * side));
            }
            add_parts(score, parts, instruments, network.grid,
                      primer != nullptr ? primer->origin : 0, bars_of(index));
            job.emit(index++, score.view());
            job.host().progress(static_cast<double>(++emitted) / static_cast<double>(job.count()));
        }
    });
}

} // namespace rostrum::generators::musegan

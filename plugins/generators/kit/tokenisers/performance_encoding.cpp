#include "kit/cues/trackers.hpp"
#include "kit/tokenisers/encoding.hpp"
#include "kit/tokenisers/parts.hpp"
#include "kit/tokens/performance_io.hpp"

#include <rostrum/music/edit.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace rostrum::generators {
namespace {

using performance::TimedNote;
using performance::TimedNotes;

constexpr double slowest_tempo = 30;

int step_at(double seconds) {
    return static_cast<int>(std::lround(seconds * performance::steps_per_second));
}
double seconds_at(int step) {
    return static_cast<double>(step) / performance::steps_per_second;
}

class Performances : public Encoding {
public:
    int vocabulary() const override { return performance::vocabulary; }

    std::unique_ptr<Tracker> track(const Setting& setting) const override {
        return track_performance(setting.first_step);
    }

    Dataset read(const TrainJob& job) const override {
        const auto data = std::make_shared<const performance::Data>(performance::read_data(job));
        Dataset dataset;
        dataset.trained = data->trained;
        for (const TimedNotes& notes : data->valid) {
            job.host().throw_if_cancelled();
            dataset.held_out.push_back({performance::encode(notes), {}});
        }
        dataset.draw = [data, examples = performance::Examples(data->train)](Random& random,
                                                                             std::size_t length) {
            return Excerpt{.sequence = {examples.draw(random, length), {}}};
        };
        return dataset;
    }

    SamplingTask prepare(const SampleJob& job, const Length& length) const override {
        const performance::Prompts prompts = performance::make_prompts(job, length.seconds);
        return {.requests = prompts.requests,
                .settings = std::vector<Setting>(job.count()),
                .emit = [job, prompts, length](std::span<const Tokens> pieces) {
                    performance::emit(job, pieces, prompts, length.seconds);
                }};
    }
};

/// A piece's melody track, which the accompaniment spans. Both are moved to the key of C that the
/// melody suggests.
struct GivenMelody {
    Score melody;
    Setting setting;
    double seconds = 0;
};

std::optional<GivenMelody> read_given_melody(const Piece& piece, Usage& usage) {
    if (piece.seconds(piece.end()) > performance::longest_piece_hours * 3600) {
        usage.skip(fmt::format("over {} hours long", performance::longest_piece_hours));
        return std::nullopt;
    }
    GivenMelody lead{.melody = melody_of(piece), .setting = {}};
    const Piece melody = lead.melody.view();
    std::vector<StepNote> notes;
    for (const TimedNote& note : performance::timed_notes(melody, melody.notes())) {
        notes.push_back({step_at(note.start), step_at(note.end), note.pitch});
    }
    Style style = performance::style_of(melody);
    style.shift = shift_of_key(melody.notes());
    const int quarter =
        std::max(1, step_at(60 / std::max(style.quarters_per_minute, slowest_tempo)));
    lead.setting = {.style = style,
                    .first_step = notes.front().start,
                    .given = std::make_shared<const GivenPart>(notes, style.shift, quarter)};
    lead.seconds =
        seconds_at(std::max(1, step_at(melody.seconds(melody.end())) - lead.setting.first_step));
    return lead;
}

/// All other pitched tracks as one performance.
struct Accompaniment {
    TimedNotes notes;
    Setting setting;

    /// The events from one of the notes on.
    Sequence from(std::size_t note, std::size_t length) const {
        Sequence sequence{performance::excerpt(notes, note, length, 1, setting.style.shift),
                          setting};
        sequence.setting.first_step = step_at(notes[note].start);
        return sequence;
    }
};

std::optional<Accompaniment> read_accompaniment(const Piece& piece, Usage& usage) {
    if (piece.tracks().size() < 2) {
        usage.skip("without a track besides the melody");
        return std::nullopt;
    }
    const std::optional<GivenMelody> lead = read_given_melody(piece, usage);
    if (!lead) {
        return std::nullopt;
    }
    Score others = without_melody(piece);
    Accompaniment accompaniment{performance::read_notes(others.view()), lead->setting};
    accompaniment.setting.style.program = others.tracks.front().program;
    // Onsets are rounded now, or an excerpt would round them differently from the melody.
    for (TimedNote& note : accompaniment.notes) note.start = seconds_at(step_at(note.start));
    return accompaniment;
}

Score write_accompanied(const GivenMelody& lead, std::span<const Token> tokens, int program) {
    Score score = lead.melody;
    Score timing = lead.melody;
    const Piece clock = timing.view();
    const double start = seconds_at(lead.setting.first_step);
    const std::uint32_t track = score.add_track("Accompaniment", program);
    for (const TimedNote& note : performance::decode(tokens)) {
        const int pitch = note.pitch - lead.setting.style.shift;
        const Tick onset = clock.tick_at(start + note.start);
        const Tick end = clock.tick_at(start + std::min(note.end, lead.seconds));
        if (end > onset && pitch >= 0 && pitch < performance::first_off) {
            score.add_note(track, onset, end, pitch, note.velocity);
        }
    }
    return score;
}

class Accompaniments final : public Performances {
public:
    Dataset read(const TrainJob& job) const override {
        Usage usage;
        std::vector<Accompaniment> train = read_each(job.corpus(), usage, read_accompaniment);
        usage.report(job.host(), "training pieces",
                     "a melody track and at least one other pitched track");
        Dataset dataset = start_dataset(train, usage);
        for (const Accompaniment& accompaniment :
             read_each(job.valid(), usage, read_accompaniment)) {
            job.host().throw_if_cancelled();
            dataset.held_out.push_back(
                accompaniment.from(0, std::numeric_limits<std::size_t>::max()));
        }
        WeightedSampler sampler;
        for (const Accompaniment& accompaniment : train) {
            sampler.add(accompaniment.notes.size());
        }
        dataset.draw = [sampler, all = std::move(train)](Random& random, std::size_t length) {
            const auto [piece, note] = sampler.draw(random);
            return Excerpt{.sequence = all[piece].from(note, length)};
        };
        return dataset;
    }

    SamplingTask prepare(const SampleJob& job, const Length& /*length*/) const override {
        const std::vector<Style> styles = load_styles(StateField(job.model().state())["styles"]);
        std::vector<GivenMelody> leads = read_each_primer(job, "a melody", read_given_melody);
        SamplingTask task;
        for (std::size_t index = 0; index < job.count(); ++index) {
            const GivenMelody& lead = leads[index % leads.size()];
            task.settings.push_back(lead.setting);
            task.requests.push_back(performance::request_for(job.seed(index), {}, lead.seconds));
        }
        task.emit = [job, styles, leads = std::move(leads)](std::span<const Tokens> pieces) {
            job.host().parallel_for(pieces.size(), [&](std::size_t index) {
                const int program = styles[Random(job.seed(index)).below(styles.size())].program;
                job.emit(
                    index,
                    write_accompanied(leads[index % leads.size()], pieces[index], program).view());
            });
        };
        return task;
    }
};

} // namespace

std::unique_ptr<Encoding> performance_encoding(bool given) {
    if (given) {
        return std::make_unique<Accompaniments>();
    }
    return std::make_unique<Performances>();
}

} // namespace rostrum::generators

#include "kit/cues/trackers.hpp"
#include "kit/tokenisers/parts.hpp"
#include "kit/tokenisers/tokenisation.hpp"
#include "kit/tokens/grid.hpp"
#include "kit/tokens/key_shift.hpp"
#include "kit/tokens/melody_io.hpp"
#include "kit/tokens/primer_marks.hpp"

#include <rostrum/music/top_line.hpp>

#include <algorithm>

namespace rostrum::generators {
namespace {

/// Whether the track has more notes to an onset than a melody's double stops would give it.
bool plays_chords(const Track& track) {
    return 2 * track.notes().size() >= 5 * track.onsets().size();
}

class Melodies : public Tokeniser {
public:
    explicit Melodies(const MelodyEncoding& encoding) : encoding_(encoding) {}

    int vocabulary() const override { return encoding_.vocabulary(); }

    std::unique_ptr<Tracker> track(const Setting& setting) const override {
        return track_melody(encoding_, setting.style, setting.first_step);
    }

    std::string needs() const override {
        return "a pitched melody of at least two bars and four notes";
    }

    std::vector<Sequence> encode(const Piece& piece, Usage& usage) const override {
        std::vector<Sequence> sequences;
        std::size_t steps = 0;
        for (Melody& melody : read_melodies(piece, encoding_, usage)) {
            steps += melody.tokens.size();
            sequences.push_back({std::move(melody.tokens), {.style = melody.style}});
        }
        // A new piece should be as long as a whole one, not as one of its parts.
        for (Sequence& sequence : sequences) {
            Style& style = sequence.setting.style;
            style.bars = static_cast<int>(steps / style.steps_per_bar(encoding_.steps_per_quarter));
        }
        return sequences;
    }

    Value remember(std::span<const PackedSequence> train) const override {
        return melody_state(encoding_, styles_of(train), count_pitches(encoding_, train));
    }

    SamplingTask prepare(const SampleJob& job, const Value& state,
                         const Brief& brief) const override {
        brief.expect_bars();
        MelodyPrompts prompts = melody_prompts(job, MelodyState(state, encoding_), brief.bars);
        SamplingTask task;
        task.requests = std::move(prompts.requests);
        for (const Line& primer : prompts.primers) {
            task.settings.push_back({.style = primer.style});
        }
        task.emit = [job, primers = std::move(prompts.primers),
                     encoding = encoding_](std::span<const Tokens> melodies) {
            emit_melodies(job, melodies, primers, encoding);
        };
        return task;
    }

protected:
    const MelodyEncoding& encoding() const { return encoding_; }

private:
    MelodyEncoding encoding_;
};

/// The key comes from the chords alone, since they are all that sampling has. So does the octave,
/// hence the wide range.
class MelodiesOverChords final : public Melodies {
public:
    explicit MelodiesOverChords(int steps_per_quarter)
        : Melodies({.lowest = 36, .highest = 99, .steps_per_quarter = steps_per_quarter}) {}

    std::string needs() const override {
        return "a melody track and at least one other pitched track";
    }

    std::vector<Sequence> encode(const Piece& piece, Usage& usage) const override {
        if (piece.tracks().size() < 2) {
            usage.skip("without a track besides the melody");
            return {};
        }
        Score score = on_grid(piece, encoding().steps_per_quarter, usage);
        const Piece quantised = score.view();
        std::vector<Line> lines = melody_lines(quantised, encoding());
        if (lines.empty()) {
            usage.skip("without a melody of two bars and four notes");
            return {};
        }
        // All lines share the piece's chords, and so count their steps from the first line's start.
        const Tick origin = lines.front().origin;
        const Setting shared = setting_for(without_melody(quantised).view(), origin, {});
        std::vector<Sequence> sequences;
        for (Line& line : lines) {
            line.style.shift = shared.style.shift;
            const int steps =
                line.style.bars * line.style.steps_per_bar(encoding().steps_per_quarter);
            sequences.push_back(
                {line.encode(encoding(), steps).tokens,
                 {.style = line.style,
                  .given = shared.given,
                  .given_from = static_cast<int>((line.origin - origin) / quantized_step)}});
        }
        return sequences;
    }

    SamplingTask prepare(const SampleJob& job, const Value& state,
                         const Brief& brief) const override {
        brief.expect_no_length();
        const int steps_per_quarter = encoding().steps_per_quarter;
        const std::vector<Style> styles = load_styles(StateField(state)["styles"]);
        auto grids = read_each_primer(job, "chords", [&](const Piece& piece, Usage& usage) {
            const bool has_melody =
                piece.tracks().size() > 1 && !plays_chords(*melody_track(piece));
            if (piece.tracks().size() == 1 && is_single_line(piece.tracks().front())) {
                usage.remark("with a single line alone (taken as the chords)");
            }
            Score score = on_grid(piece, steps_per_quarter, usage);
            mark_primer(score, PrimerUse::accompanied);
            return lay_on_bars(has_melody ? without_melody(score.view()) : std::move(score), usage);
        });
        std::vector<Setting> settings;
        for (GridScore& grid : grids) {
            job.host().throw_if_cancelled();
            const Piece chords = grid.score.view();
            settings.push_back(setting_for(chords, grid.origin, grid.style));
        }

        SamplingTask task;
        for (std::size_t index = 0; index < job.count(); ++index) {
            const GridScore& grid = grids[index % grids.size()];
            task.settings.push_back(settings[index % grids.size()]);
            task.requests.push_back(
                {.seed = job.seed(index),
                 .length = static_cast<std::size_t>(grid.steps),
                 .guide = melody_guide(grid.style.steps_per_bar(steps_per_quarter))});
        }
        task.emit = [job, styles, grids = std::move(grids), settings,
                     encoding = encoding()](std::span<const Tokens> melodies) {
            job.host().parallel_for(melodies.size(), [&](std::size_t index) {
                GridScore grid = grids[index % grids.size()];
                std::vector<StepNote> notes = encoding.decode(melodies[index]);
                for (StepNote& note : notes) {
                    note.pitch -= settings[index % grids.size()].style.shift;
                }
                grid.add_line("Melody", notes,
                              styles[Random(job.seed(index)).below(styles.size())]);
                grid.move_last_track_first();
                job.emit(index, grid.score.view());
            });
        };
        return task;
    }

private:
    Setting setting_for(const Piece& chords, Tick origin, Style style) const {
        style.shift = shift_to_c(chords.notes());
        return {.style = style,
                .given = std::make_shared<const GivenPart>(
                    to_steps(chords.notes(), origin), style.shift, encoding().steps_per_quarter)};
    }
};

} // namespace

std::unique_ptr<Tokeniser> melody_tokeniser(const Tokenisation& tokenisation) {
    const int grid = tokenisation.steps_per_quarter;
    if (tokenisation.given) return std::make_unique<MelodiesOverChords>(grid);
    return std::make_unique<Melodies>(MelodyEncoding{.steps_per_quarter = grid});
}

} // namespace rostrum::generators

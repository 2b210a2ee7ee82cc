#include "kit/cues/trackers.hpp"
#include "kit/tokenisers/parts.hpp"
#include "kit/tokenisers/repertoire.hpp"
#include "kit/tokenisers/tokenisation.hpp"
#include "kit/tokens/grid.hpp"
#include "kit/tokens/key_shift.hpp"
#include "kit/tokens/melody_reader.hpp"
#include "kit/tokens/primer_marks.hpp"

#include <rostrum/music/key.hpp>
#include <rostrum/music/top_line.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace rostrum::generators {
namespace tune {
namespace {

constexpr int sixteenth = steps_per_quarter / 4;
constexpr int most_bars = 400;

/// On so fine a grid, a player's timing would pass for rhythm.
Score on_fine_grid(const Piece& piece, Usage& usage) {
    Score score = on_grid(piece, lies_on_grid(piece) ? steps_per_quarter : 4, usage);
    if (score.ticks_per_quarter != quantized_step * steps_per_quarter)
        quantize(score, steps_per_quarter);
    return score;
}

/// The next sixteenth, unless the step is on a triplet.
int written_end(int step) {
    return step % (steps_per_quarter / 3) == 0 ? step
                                               : (step + sixteenth - 1) / sixteenth * sixteenth;
}

/// A gap under `least` steps is articulation, and no rest.
void close_gaps(std::vector<StepNote>& notes, int least) {
    for (std::size_t index = 0; index < notes.size(); ++index) {
        const int next = index + 1 < notes.size() ? notes[index + 1].start : INT32_MAX;
        int& end = notes[index].end;
        end = next - end < least ? next : written_end(end);
    }
}

Sheet sheet_of(std::vector<StepNote> melody, const Track* chords, Tick origin, int shift) {
    Sheet sheet{std::move(melody), chords ? read_chords(*chords, origin) : std::vector<StepNote>{}};
    close_gaps(sheet.melody, sixteenth);
    close_gaps(sheet.chords, steps_per_quarter);
    for (StepNote& note : sheet.melody) note.pitch += shift;
    for (StepNote& chord : sheet.chords) chord.pitch = transposed_chord(chord.pitch, shift);
    return sheet;
}

/// The shift to the same key that is nearest to `wanted`.
int by_octaves_near(int shift, double wanted) {
    return shift + (12 * static_cast<int>(std::lround((wanted - shift) / 12)));
}

/// Whether the shift moves the piece to A minor.
bool is_minor(const Piece& piece, int shift) {
    const Key key = find_key(piece.notes()).value_or(Key{});
    return key.is_minor && (key.relative_major() + shift) % 12 == 0;
}

/// A piece before the network has written any of it.
struct Start {
    GridScore grid; ///< The primer, or an empty melody track
    Repertoire::Pattern pattern;
    std::vector<Bar> bars;
    Backing backing;
    std::uint32_t melody_track = 0;
};

class Tunes final : public Tokeniser {
public:
    explicit Tunes(bool chords) : chords_(chords) {}

    int vocabulary() const override { return chords_ ? first_chord + chord_numbers : no_chord; }

    std::string needs() const override {
        return "a pitched melody of at least two bars and four notes";
    }

    std::unique_ptr<Tracker> track(const Setting& setting) const override {
        return track_tune(setting.style);
    }

    std::vector<Sequence> encode(const Piece& given, Usage& usage) const override {
        Score score = on_fine_grid(given, usage);
        const Piece piece = score.view();
        const Track* chords = chord_track(piece);
        const std::vector<Line> lines =
            melody_lines(piece, {.steps_per_quarter = steps_per_quarter}, FormBar::farthest);
        const int to_c = shift_to_c(piece.notes());
        std::vector<Sequence> sequences;
        for (const Line& line : lines) {
            if (line.style.bars > most_bars) continue;
            Setting setting{.style = line.style, .is_whole = lines.size() == 1};
            const auto [low, high] = std::ranges::minmax(line.notes, {}, &StepNote::pitch);
            const int shift =
                by_octaves_near(to_c, (lowest + highest - low.pitch - high.pitch) / 2.0);
            setting.style.shift = shift;
            if (chords != nullptr) setting.backing = backing_of(piece, *chords);
            const int bar = line.style.steps_per_bar(steps_per_quarter);
            const Tune tune = analyse(sheet_of(line.notes, chords, line.origin, shift),
                                      is_minor(piece, shift), bar, bar * line.style.bars);
            sequences.push_back({tune::encode(tune), setting});
        }
        if (sequences.empty()) {
            usage.skip(lines.empty() ? "without a melody of two bars and four notes"
                                     : fmt::format("over {} bars long", most_bars));
        }
        return sequences;
    }

    /// Cues need the plan and all earlier bars, so an excerpt leads in from the very start.
    Excerpt excerpt(const PackedSequence& sequence, Random& random,
                    std::size_t length) const override {
        const std::size_t first = excerpt_on_grid(sequence, 1, random, length).first_position;
        return {sequence.unpack(0, first + length), first, first};
    }

    Value remember(std::span<const PackedSequence> train) const override {
        return Repertoire::store(train, vocabulary());
    }

    SamplingTask prepare(const SampleJob& job, const Value& state,
                         const Brief& brief) const override {
        Brief{.bars = brief.bars, .seconds = brief.seconds}.expect_bars();
        const Repertoire repertoire(state, vocabulary());
        const std::vector<Start> primers =
            read_each_primer(job, "a pitched note", [&](const Piece& piece, Usage& usage) {
                return read_primer(piece, repertoire, usage);
            });
        SamplingTask task;
        std::vector<Start> starts;
        for (std::size_t index = 0; index < job.count(); ++index) {
            job.host().throw_if_cancelled();
            Random random(job.seed(index));
            Start start = primers.empty() ? Start{} : primers[index % primers.size()];
            start.pattern =
                repertoire.draw(brief, primers.empty() ? nullptr : &start.pattern, random);
            const auto& [style, plan] = start.pattern;
            if (primers.empty()) {
                start.grid.score = start_score(style, quantized_step * steps_per_quarter, "Melody");
                start.backing = repertoire.backing();
            }
            Tokens prefix = tune::encode({plan, start.bars});
            // The guide ends a tune long before this, which has three tokens on every step.
            const std::size_t most =
                prefix.size() + (3 * plan.form.size() * style.steps_per_bar(steps_per_quarter));
            auto guide = repertoire.guide(style, prefix.size());
            const bool is_complete = parse(prefix, style).slot() == Parser::Slot::end;
            task.requests.push_back({.seed = random.next(),
                                     .prefix = prefix,
                                     .length = is_complete ? prefix.size() : most,
                                     .guide = std::move(guide)});
            task.settings.push_back({.style = style});
            starts.push_back(std::move(start));
        }
        task.emit = [job, starts = std::move(starts)](std::span<const Tokens> tunes) {
            job.host().parallel_for(tunes.size(), [&](std::size_t index) {
                job.emit(index, write(starts[index], tunes[index]).view());
            });
        };
        return task;
    }

private:
    const Track* chord_track(const Piece& piece) const {
        return chords_ ? block_chord_track(piece) : nullptr;
    }

    static Parser parse(std::span<const Token> tokens, const Style& style) {
        Parser parser(style.steps_per_bar(steps_per_quarter));
        for (const Token token : tokens) parser.accept(token);
        return parser;
    }

    std::optional<Start> read_primer(const Piece& given, const Repertoire& repertoire,
                                     Usage& usage) const {
        Score score = on_fine_grid(given, usage);
        mark_primer(score, PrimerUse::continued);
        const Piece all = score.view();
        const auto is_other = [&, melody = melody_track(all),
                               chords = chord_track(all)](const Note& note) {
            const Track* track = &all.all_tracks()[note.track];
            return track != melody && track != chords;
        };
        if (std::erase_if(score.notes, is_other) > 0)
            usage.remark("with tracks that this model does not write (left out)");
        std::optional<GridScore> grid = lay_on_bars(std::move(score), usage);
        if (!grid) return std::nullopt;

        Start start{.grid = std::move(*grid), .pattern = {}, .bars = {}, .backing = {}};
        const Piece piece = start.grid.score.view();
        const Track* melody = melody_track(piece);
        const Track* chords = chord_track(piece);
        start.melody_track = static_cast<std::uint32_t>(melody - piece.tracks().data());
        if (chords != nullptr) start.backing = backing_of(piece, *chords);

        std::vector<StepNote> notes = to_steps(top_line(*melody), start.grid.origin);
        Style style = start.grid.style;
        style.shift = repertoire.shift_for(notes, shift_to_c(piece.notes()));
        const int bar = style.steps_per_bar(steps_per_quarter);
        start.grid.steps = std::min(written_end(start.grid.steps), bar * style.bars);
        Tune tune = analyse(sheet_of(std::move(notes), chords, start.grid.origin, style.shift),
                            is_minor(piece, style.shift), bar, start.grid.steps);
        start.pattern = {style, std::move(tune.plan)};
        start.bars = std::move(tune.bars);
        return start;
    }

    /// A primer keeps its own notes, and the new ones follow in its tracks.
    static Score write(Start start, std::span<const Token> tokens) {
        const Style& style = start.pattern.style;
        GridScore& grid = start.grid;
        Sheet sheet =
            play(parse(tokens, style).tune().bars, style.steps_per_bar(steps_per_quarter));
        std::erase_if(sheet.melody, [&](const StepNote& note) { return note.start < grid.steps; });
        std::erase_if(sheet.chords, [&](const StepNote& chord) { return chord.end <= grid.steps; });
        for (StepNote& note : sheet.melody) {
            note.pitch -= style.shift;
            while (note.pitch < 0) note.pitch += 12;
            while (note.pitch > 127) note.pitch -= 12;
        }
        for (StepNote& chord : sheet.chords) {
            chord.start = std::max(chord.start, grid.steps);
            chord.pitch = transposed_chord(chord.pitch, -style.shift);
        }
        grid.add_notes(start.melody_track, sheet.melody, style.velocity);
        if (!sheet.chords.empty()) {
            if (grid.score.tracks.size() == 1) {
                grid.score.add_track("Chords", start.backing.program);
                grid.score.tracks.back().is_chord_symbols = start.backing.is_chord_symbols;
            }
            grid.add_notes(1 - start.melody_track,
                           voice_chords(sheet.chords, start.backing.lowest_root),
                           start.backing.velocity);
        }
        grid.score.primer_end = grid.origin + (grid.steps * quantized_step);
        return std::move(grid.score);
    }

    bool chords_;
};

} // namespace
} // namespace tune

std::unique_ptr<Tokeniser> tune_tokeniser(const Tokenisation& tokenisation) {
    return std::make_unique<tune::Tunes>(tokenisation.chords);
}

} // namespace rostrum::generators

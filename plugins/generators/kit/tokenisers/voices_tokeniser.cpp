#include "kit/cues/trackers.hpp"
#include "kit/tokenisers/parts.hpp"
#include "kit/tokenisers/tokenisation.hpp"
#include "kit/tokens/grid.hpp"
#include "kit/tokens/melody_reader.hpp"
#include "kit/tokens/primer_marks.hpp"

#include <rostrum/music/top_line.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace rostrum::generators {
namespace {

/// The first chords of up to a few thousand of the pieces.
Value store_openings(std::span<const PackedSequence> pieces, std::size_t voices) {
    Value openings = Value::list();
    for (std::size_t index = 0; index < pieces.size(); index += pieces.size() / 2000 + 1) {
        const auto& tokens = pieces[index].tokens;
        const auto sound =
            std::ranges::find_if(tokens, [](Token token) { return token != VoicesEncoding::rest; });
        const std::size_t step = sound == tokens.end() ? 0 : (sound - tokens.begin()) / voices;
        const auto chord = std::span(tokens).subspan(step * voices, voices);
        openings.push_back(Tokens(chord.begin(), chord.end()));
    }
    return openings;
}

/// It changes what a model writes, so each stores its own.
float sharpness_of(const Value& state) {
    const StateField stored(state);
    return stored.has("sharpness") ? static_cast<float>(stored["sharpness"].number(1, 10)) : 1;
}

/// The pitched tracks are the voices, in the file's order. A given melody is not one of them.
class Polyphony final : public Tokeniser {
public:
    explicit Polyphony(const Tokenisation& chosen)
        : encoding_{chosen.voices, chosen.steps_per_quarter, chosen.repeats}, given_(chosen.given) {
    }

    int vocabulary() const override { return encoding_.vocabulary(); }

    std::unique_ptr<Tracker> track(const Setting& setting) const override {
        return track_voices(encoding_, setting.style, setting.first_step);
    }

    std::string needs() const override {
        return fmt::format("{} pitched tracks, one for each voice", tracks());
    }

    std::vector<Sequence> encode(const Piece& piece, Usage& usage) const override {
        std::optional<GridScore> grid = read_grid(piece, usage);
        return grid ? std::vector{encode_grid(*grid)} : std::vector<Sequence>{};
    }

    Excerpt excerpt(const PackedSequence& sequence, Random& random,
                    std::size_t length) const override {
        Excerpt excerpt =
            excerpt_on_grid(sequence, static_cast<std::size_t>(encoding_.voices), random, length);
        Setting& setting = excerpt.sequence.setting;
        const int shift =
            random.between(-VoicesEncoding::widest_shift, VoicesEncoding::widest_shift);
        setting.style.shift = shift;
        transpose_voices(excerpt.sequence.tokens, shift);
        if (setting.given)
            setting.given = std::make_shared<const GivenPart>(setting.given->transposed(shift));
        return excerpt;
    }

    Value remember(std::span<const PackedSequence> train) const override {
        Value state = Tokeniser::remember(train);
        state["openings"] = store_openings(train, encoding_.voices);
        state["sharpness"] = 1.5;
        return state;
    }

    SamplingTask prepare(const SampleJob& job, const Value& state,
                         const Brief& brief) const override {
        given_ ? brief.expect_no_length() : brief.expect_bars();
        const std::vector<Style> styles =
            load_grid_styles(StateField(state)["styles"], encoding_.steps_per_quarter);
        const std::vector<Tokens> openings = encoding_.load_openings(StateField(state)["openings"]);
        const auto primers = read_each_primer(
            job, given_ ? "a melody" : needs(), [&](const Piece& piece, Usage& usage) {
                return given_ ? lay_on_bars(
                                    melody_of(
                                        on_grid(piece, encoding_.steps_per_quarter, usage).view()),
                                    usage)
                              : read_grid(piece, usage);
            });
        SamplingTask task;
        std::vector<GridScore> grids;
        for (std::size_t index = 0; index < job.count(); ++index) {
            job.host().throw_if_cancelled();
            Random random(job.seed(index));
            const Style& drawn = styles[random.below(styles.size())];
            GridScore grid = primers.empty() ? empty_grid(drawn) : primers[index % primers.size()];
            Sequence start = encode_grid(grid);
            // Training moves pieces to every key. A piece that starts on a real opening is in a
            // real key.
            if (primers.empty()) start.tokens = openings[random.below(openings.size())];
            const int bars = grid.style.bars + (brief.bars > 0 ? brief.bars : drawn.bars);
            const int steps =
                given_ ? grid.steps : bars * grid.style.steps_per_bar(encoding_.steps_per_quarter);
            task.requests.push_back({.seed = random.next(),
                                     .prefix = std::move(start.tokens),
                                     .length = static_cast<std::size_t>(steps) *
                                               static_cast<std::size_t>(encoding_.voices),
                                     .guide = encoding_.guide(steps, sharpness_of(state))});
            task.settings.push_back(start.setting);
            grids.push_back(std::move(grid));
        }
        task.emit = [this, job, grids = std::move(grids)](std::span<const Tokens> pieces) {
            job.host().parallel_for(pieces.size(), [&](std::size_t index) {
                job.emit(index, write(grids[index], pieces[index]).view());
            });
        };
        return task;
    }

private:
    std::size_t tracks() const {
        return static_cast<std::size_t>(encoding_.voices) + (given_ ? 1 : 0);
    }

    std::optional<GridScore> read_grid(const Piece& piece, Usage& usage) const {
        if (piece.tracks().size() != tracks()) {
            usage.skip(fmt::format("without exactly {} pitched tracks", tracks()));
            return std::nullopt;
        }
        if (!std::ranges::all_of(piece.tracks(), is_single_line)) {
            usage.remark("with chords in a voice (its top line was taken)");
        }
        Score score = on_grid(piece, encoding_.steps_per_quarter, usage);
        mark_primer(score, PrimerUse::continued);
        return lay_on_bars(std::move(score), usage);
    }

    GridScore empty_grid(Style style) const {
        style.bars = 0;
        return {.score = start_score(style, quantized_step * encoding_.steps_per_quarter, ""),
                .style = style};
    }

    /// The tokens of the voices that the grid has, which may be none.
    Sequence encode_grid(GridScore& grid) const {
        const Piece piece = grid.score.view();
        const Track* melody = given_ ? melody_track(piece) : nullptr;
        Voices lines;
        for (const Track& track : piece.tracks()) {
            if (&track != melody) {
                lines.push_back(to_steps(top_line(track), grid.origin));
            }
        }
        Sequence sequence{encoding_.encode(lines, grid.steps), {.style = grid.style}};
        if (melody != nullptr) {
            sequence.setting.given = std::make_shared<const GivenPart>(
                to_steps(top_line(*melody), grid.origin), 0, encoding_.steps_per_quarter);
        }
        return sequence;
    }

    Score write(GridScore grid, std::span<const Token> tokens) const {
        constexpr std::array choir{"Soprano", "Alto", "Tenor", "Bass"};
        // A primer keeps its own notes, which the tokens may give back tied.
        const bool primed = !given_ && grid.steps > 0;
        const int kept_steps = primed ? grid.steps : 0;
        Voices lines = encoding_.decode(tokens);
        for (std::vector<StepNote>& notes : lines) {
            std::erase_if(notes, [&](const StepNote& note) { return note.end <= kept_steps; });
            if (!notes.empty()) notes.front().start = std::max(notes.front().start, kept_steps);
        }
        grid.score.primer_end = primed ? grid.origin + (kept_steps * quantized_step) : 0;
        for (std::uint32_t voice = 0; voice < lines.size(); ++voice) {
            const std::size_t track = voice + (given_ ? 1 : 0);
            if (primed) {
                grid.add_notes(voice, lines[voice], grid.style.velocity);
            } else {
                grid.add_line(tracks() == choir.size() ? choir.at(track)
                                                       : fmt::format("Voice {}", track + 1),
                              lines[voice], grid.style);
            }
        }
        return std::move(grid.score);
    }

    VoicesEncoding encoding_;
    bool given_;
};

} // namespace

std::unique_ptr<Tokeniser> voices_tokeniser(const Tokenisation& tokenisation) {
    return std::make_unique<Polyphony>(tokenisation);
}

} // namespace rostrum::generators

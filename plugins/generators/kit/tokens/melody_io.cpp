#include "kit/tokens/melody_io.hpp"

#include <rostrum/music/grid.hpp>

#include <algorithm>
#include <iterator>
#include <map>

namespace rostrum::generators {
namespace {

constexpr int most_drawn_bars = 256;

/// A short primer leaves its key and register open. Of the shifts that suit it, this gives the one
/// that training used most, so that the model meets the primer where it met such melodies.
int usual_shift(const Line& primer, const std::map<int, int>& uses,
                const MelodyEncoding& encoding) {
    constexpr int farthest_from_middle = 9;
    const auto notes_in_c = [&](int shift) {
        return std::ranges::count_if(primer.notes, [&](const StepNote& note) {
            constexpr std::string_view white_keys = "C.D.EF.G.A.B";
            return white_keys[static_cast<std::size_t>(note.pitch + shift + 240) % 12] != '.';
        });
    };
    const auto [low, high] = std::ranges::minmax(primer.notes, {}, &StepNote::pitch);
    const int to_middle = (encoding.lowest + encoding.highest - low.pitch - high.pitch) / 2;
    int best = primer.style.shift;
    int most = uses.contains(best) ? uses.at(best) : 0;
    for (const auto& [shift, count] : uses) {
        if (count > most && std::abs(shift - to_middle) <= farthest_from_middle &&
            notes_in_c(shift) == notes_in_c(best)) {
            best = shift;
            most = count;
        }
    }
    return best;
}

int steps_of(const Line& primer) {
    return primer.notes.empty() ? 0 : primer.notes.back().end;
}

} // namespace

Value melody_state(const MelodyEncoding& encoding, std::span<const Melody> melodies) {
    std::vector<Style> styles;
    std::ranges::transform(melodies, std::back_inserter(styles), &Melody::style);
    return melody_state(encoding, std::move(styles));
}

Value melody_state(const MelodyEncoding& encoding, std::vector<Style> styles) {
    for (Style& style : styles) style.bars = std::min(style.bars, most_drawn_bars);
    return Value::object({{"lowest", encoding.lowest},
                          {"highest", encoding.highest},
                          {"steps_per_quarter", encoding.steps_per_quarter},
                          {"styles", store_styles(styles)}});
}

MelodyState::MelodyState(const Value& state, const MelodyEncoding& expected) : encoding(expected) {
    const StateField stored(state);
    stored["lowest"].expect(encoding.lowest);
    stored["highest"].expect(encoding.highest);
    stored["steps_per_quarter"].expect(encoding.steps_per_quarter);
    styles = load_grid_styles(stored["styles"], encoding.steps_per_quarter);
}

std::vector<Line> read_primers(const SampleJob& job, const MelodyEncoding& encoding) {
    std::vector<Line> primers;
    if (const auto corpus = job.input("primers")) {
        Usage usage;
        corpus->for_each([&](const Piece& piece) {
            if (auto line = whole_melody_line(
                    on_grid(piece, encoding.steps_per_quarter, usage).view(), encoding)) {
                line->source = piece.name();
                primers.push_back(std::move(*line));
                usage.use();
            } else {
                usage.skip("without pitched notes");
            }
        });
        usage.report(job.host(), "primers", "a pitched note");
    }
    return primers;
}

MelodyPrompts melody_prompts(const SampleJob& job, const MelodyState& state, int bars) {
    std::vector<Line> given = read_primers(job, state.encoding);
    std::map<int, int> uses;
    for (const Style& style : state.styles) ++uses[style.shift];
    for (Line& primer : given) primer.style.shift = usual_shift(primer, uses, state.encoding);
    MelodyPrompts prompts;
    for (std::size_t index = 0; index < job.count(); ++index) {
        job.host().throw_if_cancelled();
        Random random(job.seed(index));
        const Style& drawn = state.styles[random.below(state.styles.size())];
        Line primer =
            given.empty() ? Line{.notes = {}, .style = drawn} : given[index % given.size()];
        const int bar = primer.style.steps_per_bar(state.encoding.steps_per_quarter);
        const int total_bars =
            (given.empty() ? 0 : primer.style.bars) + (bars > 0 ? bars : drawn.bars);
        Tokens prefix = primer.encode(state.encoding, steps_of(primer)).tokens;
        auto guide = melody_guide(bar, prefix.size());
        prompts.requests.push_back(
            {.seed = random.next(),
             .prefix = std::move(prefix),
             .length = static_cast<std::size_t>(total_bars) * static_cast<std::size_t>(bar),
             .guide = std::move(guide)});
        prompts.primers.push_back(std::move(primer));
    }
    return prompts;
}

Score write_melody(std::span<const Token> tokens, const Line& primer,
                   const MelodyEncoding& encoding) {
    const Style& style = primer.style;
    Score score = start_score(style, quantized_step * encoding.steps_per_quarter, "Melody");
    score.origin = primer.source;
    const auto add = [&](const StepNote& note) {
        score.add_note(0, note.start * quantized_step, note.end * quantized_step, note.pitch,
                       style.velocity);
    };
    for (const StepNote& note : encoding.decode(tokens)) {
        if (note.start >= steps_of(primer)) {
            add(note);
        }
    }
    transpose(score, -style.shift);
    // The tokens would give the primer's highest and lowest notes back folded into the range.
    std::ranges::for_each(primer.notes, add);
    score.primer_end = steps_of(primer) * quantized_step;
    return score;
}

void emit_melodies(const SampleJob& job, std::span<const Tokens> melodies,
                   std::span<const Line> primers, const MelodyEncoding& encoding) {
    job.host().parallel_for(melodies.size(), [&](std::size_t index) {
        job.emit(index, write_melody(melodies[index], primers[index], encoding).view());
    });
}

} // namespace rostrum::generators

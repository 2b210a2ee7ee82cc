#include "kit/tokens/melody_io.hpp"

#include <rostrum/music/grid.hpp>

#include <algorithm>

namespace rostrum::generators {
namespace {

constexpr int most_drawn_bars = 256;

int steps_of(const Line& primer) {
    return primer.notes.empty() ? 0 : primer.notes.back().end;
}

} // namespace

Value melody_state(const MelodyEncoding& encoding, std::vector<Style> styles,
                   const PitchCounts& pitches) {
    for (Style& style : styles) style.bars = std::min(style.bars, most_drawn_bars);
    Value state = Value::object({{"lowest", encoding.lowest},
                                 {"highest", encoding.highest},
                                 {"steps_per_quarter", encoding.steps_per_quarter},
                                 {"styles", store_styles(styles)}});
    pitches.store(state);
    return state;
}

MelodyState::MelodyState(const Value& state, const MelodyEncoding& expected)
    : encoding(expected), pitches(state) {
    const StateField stored(state);
    stored["lowest"].expect(encoding.lowest);
    stored["highest"].expect(encoding.highest);
    stored["steps_per_quarter"].expect(encoding.steps_per_quarter);
    styles = load_grid_styles(stored["styles"], encoding.steps_per_quarter);
}

std::vector<Line> read_primers(const SampleJob& job, const MelodyState& state) {
    const MelodyEncoding& encoding = state.encoding;
    std::vector<Line> primers;
    if (const auto corpus = job.input("primers")) {
        Usage usage;
        corpus->for_each([&](const Piece& piece) {
            if (auto line = whole_melody_line(
                    on_grid(piece, encoding.steps_per_quarter, usage).view(), encoding)) {
                line->source = piece.name();
                // Anywhere else, the model would leap to the register that it knows.
                line->style.shift = state.pitches.likeliest_shift(line->notes, line->style.shift);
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
    const std::vector<Line> given = read_primers(job, state);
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

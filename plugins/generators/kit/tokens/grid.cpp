#include "kit/tokens/grid.hpp"

#include "kit/tokens/melody_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace rostrum::generators {

void GridScore::add_line(std::string name, std::span<const StepNote> notes, const Style& sound) {
    add_notes(score.add_track(std::move(name), sound.program), notes, sound.velocity);
}

void GridScore::add_notes(std::uint32_t track, std::span<const StepNote> notes, int velocity) {
    for (const StepNote& note : notes) {
        if (const Tick end = origin + (note.end * quantized_step); end > 0) {
            score.add_note(track, std::max<Tick>(origin + (note.start * quantized_step), 0), end,
                           note.pitch, velocity);
        }
    }
}

void GridScore::move_last_track_first() {
    const auto count = static_cast<std::uint32_t>(score.tracks.size());
    std::ranges::rotate(score.tracks, score.tracks.end() - 1);
    for (Score::Part& track : score.tracks) {
        track.position = Score::unnumbered;
    }
    for (Note& note : score.notes) {
        note.track = (note.track + 1) % count;
    }
    for (Pedal& event : score.pedal) {
        event.track = (event.track + 1) % count;
    }
}

std::optional<GridScore> lay_on_bars(Score quantised, Usage& usage) {

    std::erase_if(quantised.notes,
                  [&](const Note& note) { return quantised.tracks[note.track].is_drums; });
    const Piece piece = quantised.view();
    const Tick start = std::ranges::min(piece.notes(), {}, &Note::start).start;
    const Tick end = std::ranges::max(piece.notes(), {}, &Note::end).end;
    if (end - start > longest_primer_steps * quantized_step) {
        usage.skip(fmt::format("over {} steps long", longest_primer_steps));
        return std::nullopt;
    }
    const int steps_per_quarter = static_cast<int>(piece.ticks_per_quarter() / quantized_step);
    const Line line =
        whole_melody_line(piece, {.steps_per_quarter = steps_per_quarter}).value_or(Line{});
    const Tick bar = line.style.steps_per_bar(steps_per_quarter) * quantized_step;

    GridScore grid{.score = {}, .origin = line.origin, .steps = 0, .style = line.style};
    if (start < grid.origin) {
        grid.origin -= (grid.origin - start + bar - 1) / bar * bar;
    }
    grid.steps = static_cast<int>((end - grid.origin) / quantized_step);
    grid.style.shift = 0;
    grid.style.bars = static_cast<int>((end - grid.origin + bar - 1) / bar);
    grid.score = std::move(quantised);
    return grid;
}

} // namespace rostrum::generators

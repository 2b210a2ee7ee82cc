#include "formats/notation/sheet.hpp"

#include "formats/limits.hpp"

#include <array>
#include <cmath>

namespace rostrum::formats::notation {

Time checked_time(double time) {
    if (!(std::abs(time) <= static_cast<double>(limits::quarters.most * quarter_note))) {
        limits::quarters.refuse();
    }
    return std::llround(time);
}

std::uint8_t checked_pitch(int pitch) {
    if (pitch < 0 || pitch > 127) throw FormatError("a note lies outside the 128 MIDI pitches");
    return static_cast<std::uint8_t>(pitch);
}

int semitones_of_step(int step) {
    constexpr std::array semitones{0, 2, 4, 5, 7, 9, 11};
    return semitones.at(static_cast<std::size_t>(step));
}

int step_of_letter(char letter) {
    const int from_a = letter >= 'a' ? letter - 'a' : letter - 'A';
    return (from_a + 5) % 7;
}

void Staff::close_bar(WrittenBar bar) {
    bar.notes = {.begin = bars.empty() ? 0 : bars.back().notes.end, .end = notes.size()};
    bar.signs = {.begin = bars.empty() ? 0 : bars.back().signs.end, .end = signs.size()};
    bars.push_back(bar);
    limits::bars.check(bars.size());
}

} // namespace rostrum::formats::notation

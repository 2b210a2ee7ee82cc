#include "document/roll.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <iterator>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "document/templates.hpp"

namespace rostrum::reports {
namespace {

constexpr double ruler_height = 16;
constexpr double drum_lane_height = 26;

long milliseconds(double seconds) {
    return std::lround(1000 * seconds);
}

/// A strip of the roll, whose notes are drawn in milliseconds and semitones.
struct Lane {
    Range pitches;
    double top = 0;
    double height = 0;

    Lane(Range range, double least_span, double from, double to) : top(from), height(to - from) {
        if (range.low > range.high) range.include(66);
        const double margin = std::ceil(std::max(2.0, (least_span - range.high + range.low) / 2));
        pitches = {.low = range.low - margin, .high = range.high + margin};
    }

    long y(double pitch) const {
        return std::lround(top + (height * (pitches.high - pitch) / (pitches.high - pitches.low)));
    }
};

/// A number for each note, or one alone if they are all the same.
std::string per_note(const std::vector<long>& numbers) {
    if (std::ranges::count(numbers, numbers[0]) == std::ssize(numbers))
        return std::to_string(numbers[0]);
    return fmt::to_string(fmt::join(numbers, " "));
}

/// Each note is a level stroke: `m`, the step from the end of the last note, `h`, and its length.
Value track_data(const RollTrack& track, double seconds) {
    std::string path;
    std::vector<long> velocities;
    std::vector<long> pedalled;
    // A dash of this length is left out of each stroke, so that repeated notes stand apart.
    long gap = milliseconds(seconds / 500);
    long time = 0;
    int pitch = 0;
    for (const RollNote& note : track.notes) {
        const long start = milliseconds(note.start);
        const long length = milliseconds(note.drum ? seconds / 200 : note.length - note.pedalled);
        fmt::format_to(std::back_inserter(path), "m{} {}h{}", start - time, pitch - note.pitch,
                       length);
        velocities.push_back(note.velocity);
        pedalled.push_back(milliseconds(note.pedalled));
        time = start + length;
        pitch = note.pitch;
        if (length > 0) gap = std::min(gap, length / 3);
    }
    return Value::object({{"name", track.name},
                          {"colour", track.colour},
                          {"gap", gap},
                          {"path_markup", path},
                          {"velocities_markup", per_note(velocities)},
                          {"pedalled_markup", per_note(pedalled)}});
}

Value lane_data(const Roll& roll, const Lane& lane, bool drums) {
    Value data = Value::object({{"top", std::lround(lane.top)},
                                {"height", std::lround(lane.height)},
                                {"highest", std::lround(lane.pitches.high)},
                                {"span", std::lround(lane.pitches.high - lane.pitches.low)},
                                {"drums", drums},
                                {"tracks", Value::list()}});
    for (const RollTrack& track : roll.tracks) {
        if (track.notes[0].drum == drums) data["tracks"].push_back(track_data(track, roll.seconds));
    }
    return data;
}

} // namespace

std::string_view track_colour(std::size_t index) {
    // Okabe and Ito's come first.
    constexpr std::array<std::string_view, 15> colours{
        colour::blue, colour::green, colour::purple, colour::orange, colour::sky,
        "#7a5fd0",    "#8c9a1b",     "#a0673a",      "#17a8b5",      "#b8439b",
        "#5b7f95",    "#62bf5a",     "#c2a878",      "#4d63e6",      "#3f7d4e"};
    return colours.at(index % colours.size());
}

std::string roll_svg(const Roll& roll) {
    constexpr std::size_t most_bar_numbers = 10;
    constexpr std::size_t most_barlines = 80;
    const double seconds = std::max(roll.seconds, 0.1);
    const auto across = [&](double time) { return fmt::format("{:.4g}%", 100 * time / seconds); };
    Range pitches = roll.pitches;
    Range kit;
    for (const RollTrack& track : roll.tracks) {
        for (const RollNote& note : track.notes) (note.drum ? kit : pitches).include(note.pitch);
    }
    const bool has_drums = kit.low <= kit.high;
    const bool has_pitches = !has_drums || pitches.low <= pitches.high;
    const double split =
        !has_pitches ? ruler_height : roll_height - (has_drums ? drum_lane_height : 0);
    const Lane pitched(pitches, 24, ruler_height, split);

    Value data = Value::object({{"description", roll.description},
                                {"length", milliseconds(seconds)},
                                {"top", std::lround(ruler_height)},
                                {"height", std::lround(roll_height)}});
    for (const auto* list : {"lanes", "octaves", "numbers", "marks"}) data[list] = Value::list();
    if (has_pitches) data["lanes"].push_back(lane_data(roll, pitched, false));
    if (has_drums) data["lanes"].push_back(lane_data(roll, {kit, 12, split, roll_height}, true));

    std::string octaves;
    const int step = pitched.pitches.high - pitched.pitches.low > 60 ? 24 : 12;
    for (int pitch = 12; has_pitches && pitch < 128; pitch += step) {
        const long y = pitched.y(pitch);
        if (y < std::lround(ruler_height) + 10 || y >= std::lround(split)) continue;
        octaves += fmt::format("M0 {}h{}", y, milliseconds(seconds));
        data["octaves"].push_back(Value::list({y - 2, (pitch / 12) - 1}));
    }
    std::string barlines;
    const auto stride = [&](std::size_t most) {
        return std::bit_ceil((roll.barlines.size() / (most + 1)) + 1);
    };
    for (const auto& [time, number] : roll.barlines) {
        if ((number - 1) % stride(most_barlines) == 0)
            barlines += fmt::format("M{} 3V{}", milliseconds(time), roll_height);
        if ((number - 1) % stride(most_bar_numbers) == 0 && time < 0.96 * seconds)
            data["numbers"].push_back(Value::list({across(time), number}));
    }
    data["octaves_markup"] = octaves;
    data["barlines_markup"] = barlines;

    for (auto mark = roll.marks.begin(); mark != roll.marks.end(); ++mark) {
        const bool is_whole = mark->pitches.low > mark->pitches.high;
        const long top = std::lround(ruler_height);
        const long from = is_whole ? top : std::max(pitched.y(mark->pitches.high) - 16, top);
        const long to =
            is_whole ? std::lround(roll_height) - 1 : pitched.y(mark->pitches.low - 1.5);
        // The numbers of findings that begin together stand side by side.
        const auto before = std::count_if(roll.marks.begin(), mark, [&](const RollMark& other) {
            return std::abs(other.from - mark->from) < seconds / 80;
        });
        data["marks"].push_back(Value::object({{"look", mark->look},
                                               {"x", across(mark->from)},
                                               {"width", across(mark->to - mark->from)},
                                               {"y", from},
                                               {"height", to - from},
                                               {"indent", 3 + (10 * before)},
                                               {"label", mark->label}}));
    }
    return render("roll.svg", data);
}

} // namespace rostrum::reports

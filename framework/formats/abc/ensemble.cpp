#include "formats/abc/ensemble.hpp"

#include "formats/abc/repeat_signs.hpp"
#include "formats/notation/bars.hpp"

namespace rostrum::formats::abc {
namespace {

using notation::Part;
using notation::Time;
using notation::WrittenBar;

Time length_of(const Part& part) {
    double sum = 0;
    for (const WrittenBar& bar : part.bars) sum += static_cast<double>(bar.length);
    return notation::checked_time(sum);
}

/// Whether the nth bars of two voices are meant to sound together. They are not if one voice has a
/// metre of its own, or lacks a barline and no time.
bool share_barlines(const Part& a, const Part& b, Time length_of_b) {
    const std::size_t common = std::min(a.bars.size(), b.bars.size());
    if (common == 0 || a.bars.size() == b.bars.size()) return true;
    std::size_t unequal = 0;
    for (std::size_t bar = 0; bar < common; ++bar) {
        const Time first = a.bars[bar].length;
        const Time second = b.bars[bar].length;
        unequal += first > 0 && second > 0 && first != second ? 1 : 0;
    }
    return 2 * unequal <= common && length_of(a) != length_of_b;
}

/// Converters close a movement with a repeat sign where the score does, so only the metre and tempo
/// that follow show the next.
void mark_converted_movements(std::span<WrittenBar> bars) {
    for (std::size_t bar = 1; bar < bars.size(); ++bar) {
        notation::Navigation& marks = bars[bar].marks;
        if (bars[bar - 1].marks.times > 0 && marks.states_metre && marks.states_tempo) {
            marks.starts_movement = true;
        }
    }
}

bool leaves_bars_unfilled(const Part& part) {
    return std::ranges::any_of(part.bars, [](const WrittenBar& bar) {
        return bar.filled > 0 && !notation::nearly_equal(bar.filled, bar.length);
    });
}

} // namespace

void join_voices(std::string_view layout, std::span<const std::string_view> ids,
                 std::span<Part> parts) {
    const auto is_in_id = [](char c) {
        return std::string_view(" \t(){}[]|*").find(c) == std::string_view::npos;
    };
    std::vector<bool> is_placed(parts.size());
    std::optional<std::size_t> leader;
    int depth = 0;
    for (Scanner in(layout); !in.done();) {
        const std::string_view id = in.take_while(is_in_id);
        if (id.empty()) {
            const char c = in.take();
            if (c == '(' || c == '{') ++depth;
            if (c == ')' || c == '}') depth = std::max(depth - 1, 0);
            if (depth == 0) leader.reset();
            continue;
        }
        const auto index = static_cast<std::size_t>(std::ranges::find(ids, id) - ids.begin());
        if (depth == 0 || index == ids.size() || is_placed[index]) continue;
        is_placed[index] = true;
        if (leader && parts[index].name.empty() &&
            (parts[index].program == 0 || parts[index].program == parts[*leader].program)) {
            parts[index].joins = leader;
        } else {
            leader = index;
        }
    }
}

Faults arrange_bars(std::span<Part> parts, const TuneState& tune) {
    Faults faults;
    if (parts.empty()) return faults;
    const Part& longest =
        *std::ranges::max_element(parts, {}, [](const Part& part) { return part.bars.size(); });
    const Time length = length_of(longest);
    const auto ends_apart = [&](const Part& part) {
        return !part.bars.empty() && part.bars.size() != longest.bars.size() &&
               length_of(part) != length;
    };
    if (!tune.is_interleaved && std::ranges::any_of(parts, ends_apart))
        faults.add(Fault::unequal_voices);
    if (parts.size() > 1 && std::ranges::all_of(parts, [&](const Part& part) {
            return share_barlines(part, longest, length);
        })) {
        notation::align_bars(parts);
    }
    for (Part& part : parts) {
        if (tune.is_converted) mark_converted_movements(part.bars);
        notation::infer_marks(part.bars);
        if (!supply_repeat_signs(part.bars, tune.is_converted)) faults.add(Fault::truncated);
        faults.add(notation::find_bar_faults(part.bars, false));
        if (leaves_bars_unfilled(part)) faults.add(Fault::unequal_voices);
    }
    return faults;
}

} // namespace rostrum::formats::abc

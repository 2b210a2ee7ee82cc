#include "formats/notation/bars.hpp"

#include "formats/limits.hpp"

#include <algorithm>

namespace rostrum::formats::notation {
namespace {

/// Adds one part's bar to what the parts before it have there.
void merge_bar(WrittenBar& shared, const WrittenBar& bar) {
    shared.marks.merge(bar.marks);
    if (bar.filled == 0) return;
    if (shared.length == 0) {
        shared.signature = bar.signature;
        shared.section = bar.section;
        shared.is_measured = bar.is_measured;
    }
    if (shared.length > 0 && nearly_equal(bar.filled, shared.length)) {
        shared.full_voices += bar.full_voices;
    } else if (bar.filled > shared.length) {
        shared.full_voices = bar.full_voices;
    }
    shared.length = std::max(shared.length, bar.filled);
}

/// Whether a phrase may end between two bars, so that either may be short.
bool is_break(const WrittenBar& before, const WrittenBar& after) {
    return before.marks.times > 0 || before.marks.barline != BarlineStyle::single ||
           before.marks.jumps() || before.marks.is_exit() || after.marks.starts_repeat ||
           after.marks.starts_movement || after.marks.states_metre || after.marks.segno != 0 ||
           before.marks.endings != after.marks.endings || before.section != after.section;
}

bool may_be_short(std::span<const WrittenBar> bars, std::size_t index) {
    if (index == 0 || index + 1 == bars.size()) return true;
    const WrittenBar& before = bars[index - 1];
    const WrittenBar& bar = bars[index];
    const WrittenBar& after = bars[index + 1];
    const Time missing = bar.signature.bar_length() - bar.length;
    return is_break(before, bar) || is_break(bar, after) || nearly_equal(before.length, missing) ||
           nearly_equal(after.length, missing);
}

} // namespace

void align_bars(std::span<Part> parts) {
    std::vector<WrittenBar> shared;
    for (const Part& part : parts) {
        for (std::size_t index = 0; index < part.bars.size(); ++index) {
            const WrittenBar& bar = part.bars[index];
            if (index == shared.size()) {
                shared.push_back(bar);
            } else {
                merge_bar(shared[index], bar);
            }
        }
    }
    limits::bars.check(shared.size() * parts.size());
    for (WrittenBar& bar : shared) {
        const Time full = bar.signature.bar_length();
        if (bar.length == 0 || nearly_equal(bar.length, full)) bar.length = full;
    }
    for (Part& part : parts) {
        while (part.bars.size() < shared.size()) part.close_bar({});
        for (std::size_t index = 0; index < shared.size(); ++index) {
            WrittenBar& bar = part.bars[index];
            shared[index].filled = bar.filled;
            shared[index].notes = bar.notes;
            shared[index].signs = bar.signs;
            bar = shared[index];
        }
    }
}

Faults find_bar_faults(std::span<const WrittenBar> bars, bool is_from_editor) {
    Faults faults;
    std::size_t agreed = 0;
    std::size_t alone = 0;
    for (std::size_t index = 0; index < bars.size(); ++index) {
        const WrittenBar& bar = bars[index];
        const Time full = bar.signature.bar_length();
        if (!bar.is_measured || nearly_equal(bar.length, full)) continue;
        if (bar.length < full && may_be_short(bars, index)) continue;
        faults.add(bar.length > full ? Fault::overfull_bar : Fault::underfull_bar);
        ++(bar.full_voices > 1 ? agreed : alone);
    }
    const bool are_meant =
        agreed <= 1 + (bars.size() / 8) && alone <= (is_from_editor ? bars.size() / 16 : 0);
    return are_meant ? Faults{} : faults;
}

} // namespace rostrum::formats::notation

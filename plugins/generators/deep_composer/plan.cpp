#include "deep_composer/plan.hpp"

#include <algorithm>

namespace rostrum::generators::composer {

Plan plan_of_tune(const Database& database, const Course& course, int segments) {
    const auto length = std::min(segments, static_cast<int>(course.segments.size()));
    // The metre may change within a tune, so each segment gets the room of the longest bar.
    constexpr int room = 12 * pulses_per_quarter;
    std::vector<StepNote> notes;
    for (int position = 0; position < length; ++position) {
        for (const auto& [start, end, pitch] : database.melody(course.segments[position])) {
            if (start >= 0)
                notes.push_back({position * room + start, position * room + end, pitch});
        }
    }
    const Form form = find_form(notes, room, length);
    Plan plan;
    for (int position = 0; position < segments; ++position) {
        const Entry& entry = database.entries()[course.segments[position % length]];
        plan.push_back({form[position % length], entry.closes, entry.notes});
    }
    return plan;
}

Plan plan_of_letters(std::span<const FormSection> parts, const Plan& model) {
    Form within;
    std::ranges::transform(model, std::back_inserter(within), &Slot::repeats);
    const Form form = spell_out(parts, static_cast<int>(model.size()), within);
    Plan plan;
    for (std::size_t part = 1; part <= parts.size(); ++part) {
        for (auto slot = model.begin(); plan.size() < part * model.size() / parts.size(); ++slot)
            plan.push_back({form[plan.size()], false, slot->notes});
        plan.back().is_cadence = true;
        Likeness& likeness = plan.back().repeats.likeness;
        likeness = std::min(likeness, Likeness::close);
    }
    return plan;
}

double difference(const Database& database, SegmentId first, SegmentId second) {
    const auto left = database.melody(first);
    const auto right = database.melody(second);
    const auto shared = std::ranges::count_if(left, [&](const PackedSpan& note) {
        return std::ranges::any_of(right, [&](const PackedSpan& other) {
            return note.start == other.start && note.value == other.value;
        });
    });
    return 1 - 2 * static_cast<double>(shared) /
                   static_cast<double>(std::max<std::size_t>(left.size() + right.size(), 1));
}

} // namespace rostrum::generators::composer

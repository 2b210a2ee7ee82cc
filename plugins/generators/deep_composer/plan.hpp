#pragma once

#include "deep_composer/database.hpp"
#include "kit/tokens/form.hpp"

#include <optional>

namespace rostrum::generators::composer {

/// What a song's form asks of one of its segments.
struct Slot {
    FormBar repeats;
    bool is_cadence = false;  ///< It ends a part, as tunes end
    std::optional<int> notes; ///< About how many it has
};
using Plan = std::vector<Slot>;

/// The form of a tune, with none of its pitches. It is cut short, or begun again with new material,
/// to fill `segments`.
Plan plan_of_tune(const Database& database, const Course& course, int segments);

/// Parts of equal length, each built as `model` opens, and closed by a cadence. A part that comes
/// back varies its cadence.
Plan plan_of_letters(std::span<const FormSection> parts, const Plan& model);

/// The share of two segments' notes that the other lacks, by onset and pitch.
double difference(const Database& database, SegmentId first, SegmentId second);

} // namespace rostrum::generators::composer

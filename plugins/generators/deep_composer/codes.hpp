#pragma once

#include "deep_composer/code_index.hpp"
#include "deep_composer/database.hpp"

#include <vector>

namespace rostrum::generators::composer {

/// Training reads the share of digits that two codes have in common, times this, as the logit that
/// one segment follows the other.
inline constexpr double logit_of_full_match = 20;

/// What one network gives to each segment of a database.
struct SectionCodes {
    std::vector<Code> forward;
    std::vector<Code> backward;
};

/// Four sets of codes, or one that serves every section.
struct Codes {
    std::vector<SectionCodes> networks;
    int digits = max_digits;

    [[nodiscard]] bool has_sections() const { return networks.size() > 1; }
    [[nodiscard]] const SectionCodes& of(Section section) const {
        return networks[has_sections() ? section : 0];
    }
};

/// The chance that a segment's successor is nearer to it than a random segment, ties counting half,
/// by the codes of the successor's section. Of over 8,192 pairs or segments it takes an even
/// sample. NaN without a pair.
double successor_auc(const Database& database, const Codes& codes);

} // namespace rostrum::generators::composer

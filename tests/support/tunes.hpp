#pragma once

#include "conformance/specimens.hpp"
#include "formats/formats.hpp"
#include "support/places.hpp"

namespace rostrum::test {

inline std::string write_piece(const Scratch& scratch, const std::string& name, Score score) {
    return scratch.write(name, formats::write_midi(score.view()));
}

/// Fills a folder with made-up pieces named after their seeds, and returns its path.
inline std::string write_tunes(const Scratch& scratch, const std::string& folder, int count,
                               int first_seed = 100) {
    for (int seed = first_seed; seed < first_seed + count; ++seed) {
        write_piece(scratch, folder + "/" + std::to_string(seed) + ".mid",
                    conformance::ordinary_piece(seed));
    }
    return scratch / folder;
}

} // namespace rostrum::test

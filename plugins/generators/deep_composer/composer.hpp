#pragma once

#include "deep_composer/codes.hpp"

#include <array>
#include <map>
#include <string>

namespace rostrum::generators::composer {

struct SongOptions {
    int segments = 32;
    int choices = 3;
    int context = 1;
    int spacing = 8;
    std::string form;
    bool end_on_tonic = true;

    /// Throws if the form is not made of letters, or has too many for the length.
    void check() const;
};

struct Song {
    std::uint32_t model_tune = 0; ///< Lends its key, tempo and instrument
    std::vector<SegmentId> segments;
};

/// Joins segments by the Hamming distance from each one's forward code to the next one's backward
/// code.
class Composer {
public:
    /// The database and the codes must outlive it.
    Composer(const Database& database, const Codes& codes, const Structure& structure);

    /// Any number of threads may call it.
    [[nodiscard]] Song compose(const SongOptions& options, std::uint64_t seed) const;

private:
    /// Segments that may stand somewhere, under their backward codes.
    struct Pool {
        std::vector<SegmentId> segments;
        CodeIndex index;
    };
    struct Pools {
        std::array<Pool, section_count> sections;
        Pool closing;
    };
    class Draft;

    const Database* database_;
    const Codes* codes_;
    Structure structure_;
    std::map<Kind, Pools> pools_;
};

} // namespace rostrum::generators::composer

#pragma once

#include "deep_composer/codes.hpp"

#include <array>
#include <map>
#include <optional>
#include <string>

namespace rostrum::generators::composer {

struct SongOptions {
    std::optional<int> segments;
    std::optional<int> choices;
    std::optional<int> top_k;
    std::optional<double> top_p;
    int context = 1;
    int spacing = 8;
    std::optional<std::string> form; ///< "corpus", letters, or else none
    bool end_on_tonic = true;

    static constexpr int usual_segments = 32;

    /// Throws if the form is misspelt or too long for the song, or the ways to draw conflict.
    void check() const;
    [[nodiscard]] bool has_letters() const {
        return form && !form->empty() && form != "corpus" && form != "none";
    }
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

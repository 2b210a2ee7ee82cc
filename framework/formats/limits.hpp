// What the readers refuse. Each limit lies far above real use; docs/3-formats/music-files.md lists
// them.
#pragma once

#include <rostrum/error.hpp>

#include <bit>
#include <cstddef>
#include <string>
#include <string_view>

namespace rostrum::formats {

/// The input is damaged, past a limit, or not of its format.
struct FormatError : Error {
    using Error::Error;
};

struct Limit {
    std::size_t most;
    std::string_view of_what;

    [[noreturn]] void refuse() const {
        throw FormatError("over the limit of " + std::to_string(most) + " " + std::string(of_what));
    }
    void check(std::size_t amount) const {
        if (amount > most) refuse();
    }
};

/// Whether MIDI can state this metre.
constexpr bool is_possible_metre(int beats, int beat_unit) {
    return beats >= 1 && beats <= 255 && beat_unit <= 128 &&
           std::has_single_bit(static_cast<unsigned>(beat_unit));
}

namespace limits {

inline constexpr Limit file_bytes{.most = 128U << 20U, .of_what = "bytes in a file"};
inline constexpr Limit notes{.most = 5'000'000, .of_what = "notes in a piece"};
inline constexpr Limit other_events{.most = 5'000'000,
                                    .of_what = "events other than notes in a piece"};
inline constexpr Limit tracks{.most = 65'535, .of_what = "tracks in a piece"};
inline constexpr Limit quarters{.most = 1'000'000'000,
                                .of_what = "quarter notes of time in a piece"};

inline constexpr Limit bars{.most = 1'000'000,
                            .of_what = "bars over all voices, repeats played out"};
inline constexpr Limit voices{.most = 256, .of_what = "voices or parts in a piece"};
inline constexpr Limit endings{.most = 32, .of_what = "passes through numbered endings"};
inline constexpr Limit tunes{.most = 1'000'000, .of_what = "tunes in an ABC file"};
inline constexpr Limit file_header_bytes{
    .most = 4096, .of_what = "bytes of playback fields above the first tune"};
inline constexpr Limit sections{.most = 1'000, .of_what = "sections in a P: field"};
inline constexpr Limit xml_markup{.most = 10'000'000,
                                  .of_what = "tags and attributes in an XML file"};

inline constexpr Limit damaged_files{.most = 100, .of_what = "damaged files in a zip"};
/// Counted only past `file_bytes`, so that a small archive may be packed as tightly as it likes.
inline constexpr Limit archive_expansion{.most = 500,
                                         .of_what = "unpacked bytes for each byte of an archive"};

} // namespace limits
} // namespace rostrum::formats

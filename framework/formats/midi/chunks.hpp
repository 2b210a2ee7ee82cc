// The outer structure of a MIDI file.
#pragma once

#include <rostrum/piece.hpp>

#include <optional>
#include <string_view>

namespace rostrum::formats::midi {

inline std::uint32_t big_endian(std::string_view bytes) {
    std::uint32_t value = 0;
    for (const char byte : bytes) {
        value = (value << 8U) | static_cast<unsigned char>(byte);
    }
    return value;
}

struct Header {
    bool tracks_in_sequence = false; ///< Format 2.
    Tick ticks_per_quarter = 0;
    /// With SMPTE time a quarter is half a second, which is a whole number of ticks only once they
    /// are multiplied by this.
    Tick tick_scale = 1;
    bool is_smpte = false;
};

/// Finds the header and the tracks among wrappers, foreign chunks and padding.
class Chunks {
public:
    explicit Chunks(std::string_view file);

    [[nodiscard]] const Header& header() const { return header_; }
    /// The events of the next track.
    std::optional<std::string_view> next_track();

private:
    std::string_view rest_;
    Header header_;
    std::size_t tracks_ = 0;
};

} // namespace rostrum::formats::midi

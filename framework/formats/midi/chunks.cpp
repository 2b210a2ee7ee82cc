#include "formats/midi/chunks.hpp"

#include "formats/limits.hpp"

#include <numeric>

namespace rostrum::formats::midi {
namespace {

constexpr std::size_t chunk_head = 8;
constexpr std::string_view track_id = "MTrk";

Header read_header(std::string_view fields) {
    const std::uint32_t division = big_endian(fields.substr(4, 2));
    Header header{.tracks_in_sequence = big_endian(fields.substr(0, 2)) == 2,
                  .ticks_per_quarter = division};
    const std::uint32_t frames = 256 - (division >> 8U);
    const Tick ticks_per_frame = division & 0xFFU;
    if ((frames == 24 || frames == 25 || frames == 29 || frames == 30) && ticks_per_frame > 0) {
        // 29 stands for 30000/1001 frames a second.
        const Tick ticks = ticks_per_frame * (frames == 29 ? 30000 : frames);
        const Tick half_seconds = frames == 29 ? 2002 : 2;
        header.ticks_per_quarter = ticks / std::gcd(ticks, half_seconds);
        header.tick_scale = half_seconds / std::gcd(ticks, half_seconds);
        header.is_smpte = true;
    }
    if (division == 0) throw FormatError("the header gives zero ticks per quarter");
    return header;
}

} // namespace

Chunks::Chunks(std::string_view file) {
    // A RIFF or MacBinary wrapper may come first. The zeros of the header's length tell it from
    // text.
    const std::size_t start = file.find(std::string_view("MThd\0\0", 6));
    if (start == std::string_view::npos) {
        throw FormatError("not a MIDI file: it has no MThd header");
    }
    rest_ = file.substr(start);
    const std::size_t length = std::max(big_endian(rest_.substr(4, 4)), 6U);
    if (rest_.size() < chunk_head + length) {
        throw FormatError("truncated: the file ends inside its header");
    }
    header_ = read_header(rest_.substr(chunk_head, length));
    rest_.remove_prefix(chunk_head + length);
}

std::optional<std::string_view> Chunks::next_track() {
    while (rest_.size() >= chunk_head) {
        const std::string_view id = rest_.substr(0, 4);
        const std::size_t length = big_endian(rest_.substr(4, 4));
        const bool fits = length <= rest_.size() - chunk_head;
        if (id == track_id) {
            // Some writers leave out the last byte of the last end-of-track event.
            if (!fits && !(length == rest_.size() - chunk_head + 1 && rest_.ends_with("\xFF\x2F")))
                break;
            const std::string_view events = rest_.substr(chunk_head, length);
            rest_.remove_prefix(chunk_head + events.size());
            ++tracks_;
            return events;
        }
        const bool is_chunk =
            fits && std::ranges::all_of(id, [](char c) { return c >= ' ' && c <= '~'; });
        rest_.remove_prefix(is_chunk ? chunk_head + length
                                     : std::min(rest_.find(track_id), rest_.size()));
    }
    if (!rest_.empty() && track_id.starts_with(rest_.substr(0, 4))) {
        throw FormatError("truncated: the file ends inside track " + std::to_string(tracks_ + 1));
    }
    if (tracks_ == 0) throw FormatError("truncated: the file has no track");
    return std::nullopt;
}

} // namespace rostrum::formats::midi

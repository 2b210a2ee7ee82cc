#pragma once

#include <rostrum/piece.hpp>

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace rostrum::formats::midi {

/// A note-on, note-off or control change in one file track.
struct ChannelEvent {
    Tick tick;
    /// For an off, how many ons came before it. For an on, the next on of its key.
    std::uint32_t link;
    std::uint32_t message; ///< Value, channel and number, as one word for the sake of one store.

    static std::uint32_t pack(unsigned channel, unsigned number, unsigned value) {
        return (value << 16U) | (channel << 7U) | number;
    }
    /// Channel and number together.
    [[nodiscard]] unsigned key() const { return message & 0xFFFFU; }
    [[nodiscard]] unsigned channel() const { return key() >> 7U; }
    [[nodiscard]] std::uint8_t number() const { return static_cast<std::uint8_t>(message & 0x7FU); }
    [[nodiscard]] std::uint8_t value() const { return static_cast<std::uint8_t>(message >> 16U); }
};

/// Makes notes of a file track's ons and offs.
class NotePairing {
public:
    NotePairing() { oldest_.fill(none); }

    /// Appends a note for each on. An off ends the oldest sounding note of its key. A key that is
    /// then left sounding has lost an off, and is paired again so that the loss does not lengthen
    /// every later note.
    void pair(std::span<ChannelEvent> ons, std::span<const ChannelEvent> offs, Tick track_end,
              const std::array<std::uint32_t, 16>& track_of_channel, std::vector<Note>& notes);

    /// The ons of the last call that no off ended. Their notes last to the end of the track.
    std::span<const std::uint32_t> unreleased() const { return unreleased_; }
    /// The offs of the last call that ended nothing. They may be for another track's notes.
    std::span<const ChannelEvent> stray_offs() const { return stray_offs_; }

private:
    static constexpr std::uint32_t none = UINT32_MAX;

    void pair_again(std::span<const ChannelEvent> ons, std::span<const ChannelEvent> offs,
                    Tick track_end, std::span<Note> notes);

    /// Holds each key's first note-on that has no note-off. All are `none` between calls.
    std::array<std::uint32_t, 16UL * 128> oldest_{};
    std::vector<std::uint32_t> unreleased_;
    std::vector<ChannelEvent> stray_offs_;
};

} // namespace rostrum::formats::midi

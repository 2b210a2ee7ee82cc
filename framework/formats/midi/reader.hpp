#pragma once

#include "formats/midi/track_decoder.hpp"

namespace rostrum::formats::midi {

/// Reads Standard MIDI Files, and keeps its buffers from one to the next.
class Reader {
public:
    /// Adds the file's content to an empty score. Throws FormatError.
    void read(std::string_view file, Score& score);

private:
    struct Origin {
        unsigned channel = 0;
        bool has_program = false;
    };

    void add_track(const FileTrack& track, Score& score);
    void share_channel_events(Score& score) const;

    TrackDecoder decoder_;
    NotePairing pairing_;
    std::vector<Origin> origins_; ///< Of each track of the score.
    // From file tracks with no notes on the channel that these are for.
    std::array<std::uint8_t, 16> loose_programs_{};
    std::vector<ChannelEvent> loose_pedal_;
};

} // namespace rostrum::formats::midi

#pragma once

#include "formats/midi/channels.hpp"

namespace rostrum::formats::midi {

/// Reads Standard MIDI Files, and keeps its buffers from one to the next.
class Reader {
public:
    /// Adds the file's content to an empty score. Throws FormatError.
    void read(std::string_view file, Score& score);

private:
    void add_track(const FileTrack& track, Score& score);

    TrackDecoder decoder_;
    NotePairing pairing_;
    Channels channels_;
};

} // namespace rostrum::formats::midi

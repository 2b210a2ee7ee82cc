#pragma once

#include "formats/midi/chunks.hpp"
#include "formats/midi/note_pairing.hpp"

#include <rostrum/score.hpp>

namespace rostrum::formats::midi {

/// What one file track says of its channels.
struct FileTrack {
    std::span<ChannelEvent> ons;
    std::span<const ChannelEvent> offs;
    /// The controllers that matter, with program changes and changes of drum mode.
    std::span<const ChannelEvent> controls;
    std::string_view name;
    unsigned port = 0;
    /// Whether it holds a message for a Roland GS or a Yamaha XG synthesiser.
    bool is_gs = false;
    bool is_xg = false;
    unsigned channels_with_notes = 0; ///< A bit for each.
    bool continues_track = false;
    bool is_given = false;
    bool is_chord_symbols = false;
    Tick end = 0;
};

/// Decodes a file track's bytes in one pass.
class TrackDecoder {
public:
    /// Tempos, metres, keys and markers go straight into `score`. The result lasts until the next
    /// call.
    const FileTrack& decode(std::string_view events, Tick start, const Header& header,
                            Score& score);

private:
    /// Room that only grows, so that no file pays for clearing it.
    struct Events {
        std::vector<ChannelEvent> room;
        std::size_t count = 0;

        void reserve_more(std::size_t more);
        std::span<ChannelEvent> filled() { return std::span(room).first(count); }
    };

    void decode_common_events();
    void decode_any_event(const Header& header, Score& score);
    void decode_channel_event();
    void decode_system_exclusive(std::string_view data);
    void add_event(Events& events, unsigned channel, unsigned number, unsigned value) const;
    void decode_meta_event(const Header& header, Score& score);
    std::string_view take(std::size_t count);
    unsigned take_data_byte();
    std::size_t take_quantity();

    std::string_view rest_;
    unsigned running_status_ = 0;
    FileTrack track_;
    Events ons_, offs_, controls_;
};

} // namespace rostrum::formats::midi

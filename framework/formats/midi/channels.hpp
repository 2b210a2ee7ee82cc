#pragma once

#include "formats/midi/track_decoder.hpp"

#include <map>

namespace rostrum::formats::midi {

/// Programs, pedal and the ends of notes belong to a port's channel, whichever file track holds
/// them. This gathers them from all file tracks, and then applies them to the score.
class Channels {
public:
    void clear();
    /// Takes a file track whose notes are the last of `score`.
    void add(const FileTrack& track, const NotePairing& pairing, Score& score);
    /// Declares the channel of the score's next track.
    void add_track(unsigned port, unsigned channel) { addresses_.push_back((port * 16) + channel); }
    /// Whether the score's last track plays on this channel.
    bool is_last_track(unsigned port, unsigned channel) const {
        return !addresses_.empty() && addresses_.back() == (port * 16) + channel;
    }
    void apply(Score& score);

private:
    struct Control {
        Tick tick;
        std::uint32_t address;
        std::uint16_t file_track;
        std::uint8_t number;
        std::uint8_t value;
    };
    /// What a channel plays from a tick on.
    struct Sound {
        std::uint32_t address;
        Tick tick;
        std::uint16_t file_track;
        std::uint8_t program;
        bool is_drums;
        bool is_program_change;
    };
    struct NoteRange {
        std::size_t first;
        std::size_t end;
        std::uint16_t file_track;
        unsigned channels_used; ///< A bit for each.
    };
    /// An address, or an address and a pitch, with a tick.
    using Moment = std::pair<std::uint32_t, Tick>;

    void follow_controls();
    /// Also gives the tick up to which that sound lasts.
    std::pair<Sound, Tick> sound_at(std::uint32_t address, Tick tick, unsigned file_track) const;
    void end_notes(Score& score);
    void assign_sounds(Score& score);
    std::uint32_t track_for(std::uint32_t first_track, const Sound& sound, Score& score);
    void share_pedal(Score& score) const;

    /// Port * 16 + channel, for each track of the score.
    std::vector<std::uint32_t> addresses_;
    std::vector<NoteRange> ranges_;
    std::uint16_t file_tracks_ = 0;
    bool is_gs_ = false;
    bool is_xg_ = false;
    std::vector<Control> controls_;
    std::vector<Sound> sounds_;
    std::vector<Moment> silences_;
    std::vector<Moment> resets_;
    std::vector<Moment> stray_offs_;
    std::vector<std::size_t> unreleased_;
    std::vector<bool> has_sound_;
    /// The further tracks of one whose sound changes, by that track and the sound.
    std::map<std::pair<std::uint32_t, int>, std::uint32_t> offshoots_;
};

} // namespace rostrum::formats::midi

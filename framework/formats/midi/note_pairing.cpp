#include "formats/midi/note_pairing.hpp"

#include <utility>

namespace rostrum::formats::midi {

void NotePairing::pair(std::span<ChannelEvent> ons, std::span<const ChannelEvent> offs,
                       Tick track_end, const std::array<std::uint32_t, 16>& track_of_channel,
                       std::vector<Note>& notes) {
    unreleased_.clear();
    stray_offs_.clear();
    notes.resize(notes.size() + ons.size());
    const std::span<Note> added = std::span(notes).last(ons.size());
    for (std::size_t index = ons.size(); index-- > 0;) {
        ChannelEvent& on = ons[index];
        on.link = std::exchange(oldest_[on.key()], static_cast<std::uint32_t>(index));
        Note& note = added[index];
        note.start = on.tick;
        note.pitch = on.number();
        note.velocity = on.value();
        note.track = track_of_channel[on.channel()];
    }

    for (const ChannelEvent& off : offs) {
        std::uint32_t& oldest = oldest_[off.key()];
        if (oldest < off.link) {
            added[oldest].end = off.tick;
            oldest = ons[oldest].link;
        } else {
            stray_offs_.push_back(off);
        }
    }
    if (offs.size() - stray_offs_.size() < ons.size()) pair_again(ons, offs, track_end, added);
}

void NotePairing::pair_again(std::span<const ChannelEvent> ons, std::span<const ChannelEvent> offs,
                             Tick track_end, std::span<Note> notes) {
    for (std::size_t index = ons.size(); index-- > 0;) {
        if (std::uint32_t& oldest = oldest_[ons[index].key()]; oldest != none) {
            oldest = static_cast<std::uint32_t>(index);
            notes[index].end = track_end;
        }
    }
    std::vector<bool> follows_its_off(ons.size());
    for (const ChannelEvent& off : offs) {
        // It ends all notes from earlier ticks or, if there is none, those of its own.
        std::uint32_t& oldest = oldest_[off.key()];
        if (oldest != none && oldest >= off.link && ons[oldest].tick == off.tick)
            follows_its_off[oldest] = true;
        const bool any_earlier = oldest < off.link && ons[oldest].tick < off.tick;
        while (oldest < off.link && (!any_earlier || ons[oldest].tick < off.tick)) {
            notes[oldest].end = off.tick;
            oldest = ons[oldest].link;
        }
    }
    for (std::uint32_t index = 0; index < ons.size(); ++index) {
        const ChannelEvent& on = ons[index];
        const bool is_unreleased = index >= oldest_[on.key()];
        // A writer that sorts offs first turns a note of no length round.
        if (follows_its_off[index] &&
            (is_unreleased || (on.link != none && ons[on.link].tick < notes[index].end))) {
            notes[index].end = on.tick;
        } else if (is_unreleased) {
            unreleased_.push_back(index);
        }
    }
    for (const ChannelEvent& on : ons) {
        oldest_[on.key()] = none;
    }
}

} // namespace rostrum::formats::midi

#pragma once

#include <rostrum/piece.hpp>

#include <array>
#include <cctype>
#include <string>
#include <vector>

namespace rostrum {

/// Whether `text` holds the lower-case `word`, in any letter case.
inline bool mentions(std::string_view text, std::string_view word) {
    const auto lower = [](unsigned char letter) { return static_cast<char>(std::tolower(letter)); };
    return !std::ranges::search(text, word, {}, lower).empty();
}

/// A track as one voice: the top note of each onset group, cut at the next. A note that starts
/// well below a held one is accompaniment, and is passed over.
inline std::vector<Note> top_line(const Track& track) {
    constexpr int widest_legato_fall = 7;
    std::vector<Note> line;
    line.reserve(track.onsets().size());
    for (const Onset& onset : track.onsets()) {
        const Note& note = track.top(onset);
        if (!line.empty() && line.back().end > note.start) {
            Note& held = line.back();
            const bool covers = 2 * (held.end - note.start) > length(note);
            if (covers && held.pitch - note.pitch > widest_legato_fall) continue;
            held.end = note.start;
        }
        line.push_back(note);
    }
    return line;
}

/// The track named as the melody, or else the highest of those that play a fair share of the
/// time. Null if there is no track.
inline const Track* melody_track(const Piece& piece) {
    constexpr std::array names{"melody", "vocal", "soprano"};
    std::size_t busiest = 0;
    for (const Track& track : piece.tracks()) {
        const auto is_named = [&](const char* word) { return mentions(track.name(), word); };
        if (std::ranges::any_of(names, is_named)) return &track;
        busiest = std::max(busiest, track.onsets().size());
    }
    const Track* best = nullptr;
    double best_height = -1;
    for (const Track& track : piece.tracks()) {
        if (track.onsets().size() * 4 < busiest) continue;
        double height = 0;
        for (const Onset& onset : track.onsets()) height += track.top(onset).pitch;
        height /= static_cast<double>(track.onsets().size());
        if (height > best_height) {
            best = &track;
            best_height = height;
        }
    }
    return best;
}

} // namespace rostrum

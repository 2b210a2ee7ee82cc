#pragma once

#include <rostrum/music/roles.hpp>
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

/// The track named as the melody. Where several are, or none is, the notes decide. Null if there is
/// no track.
inline const Track* melody_track(const Piece& piece) {
    constexpr std::array names{"melody", "vocal", "soprano"};
    const Track* named = most_melodic(piece, [&](const Track& track) {
        return std::ranges::any_of(names,
                                   [&](const char* word) { return mentions(track.name(), word); });
    });
    return named ? named : melody_by_notes(piece);
}

} // namespace rostrum

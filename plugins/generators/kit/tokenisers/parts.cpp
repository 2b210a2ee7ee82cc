#include "kit/tokenisers/parts.hpp"

#include "kit/tokens/primer_marks.hpp"

#include <rostrum/music/top_line.hpp>

#include <algorithm>

namespace rostrum::generators {
namespace {

Score some_tracks(const Piece& piece, bool melody) {
    const auto line = static_cast<std::size_t>(melody_track(piece) - piece.tracks().data());
    Score score(piece);
    mark_primer(score, PrimerUse::accompanied);
    std::erase_if(score.notes, [&](const Note& note) {
        return note.track >= piece.tracks().size() || (note.track == line) != melody;
    });
    return score;
}

} // namespace

bool is_single_line(const Track& track) {
    return 10 * track.onsets().size() >= 9 * track.notes().size();
}

Score melody_of(const Piece& piece) {
    return some_tracks(piece, true);
}
Score without_melody(const Piece& piece) {
    return some_tracks(piece, false);
}

} // namespace rostrum::generators

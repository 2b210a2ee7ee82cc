#pragma once

#include <rostrum/piece.hpp>
#include <rostrum/results.hpp>

#include <array>

/// The like-for-like check: differences between sets that would decide a ranking while saying
/// little about the music.
namespace rostrum::evaluate {

struct PieceCharacter {
    PieceCharacter() = default;
    explicit PieceCharacter(const Piece& piece);

    bool is_empty() const { return tracks == 0; }

    double seconds = 0;
    double quarters = 0;
    double bpm = 0;
    double tracks = 0;
    /// Onsets in a quarter, in the busiest track.
    double pace = 0;
    /// The tonic of the major key with the piece's signature; none for drums.
    std::optional<int> tonic;
};

struct SetCharacter {
    explicit SetCharacter(std::vector<PieceCharacter> all);

    results::Character describe() const;

    /// The number of pieces that have notes.
    std::size_t pieces = 0;
    PieceCharacter median;
    std::size_t keyed_pieces = 0;
    std::array<double, 12> tonics{};
};

std::vector<results::Warning> like_for_like_warnings(const SetCharacter& reference,
                                                     const SetCharacter& candidate);

} // namespace rostrum::evaluate

#pragma once

#include <rostrum/piece.hpp>

#include <array>
#include <vector>

/// Finds a primer's notes in an output, though they are shifted, quantised or in other tracks.
namespace rostrum::corpus {

/// A note's start and pitch. A tokeniser keeps either the beats or the seconds, so both are here.
struct Strike {
    enum Clock : std::uint8_t { quarters, seconds };

    std::array<float, 2> time;
    /// Drums are not told apart, since a tokeniser may forget that they are drums.
    std::uint8_t pitch;
};

/// The strikes of each track, in order.
using PrimerTracks = std::vector<std::vector<Strike>>;

PrimerTracks strikes_of(const Piece& piece);

/// How much of one of the primer's tracks an output holds, from the track's start.
enum class Held : std::uint8_t { nothing, few_notes, many_notes, whole };

struct Alignment {
    /// About the number of notes found, less those missed or out of time.
    double quality = 0;
    /// Whether nearly all of the primer was found.
    bool is_whole = false;
    std::vector<Held> tracks;
    /// Pairs of an index into the output's `all_notes()` and the primer's track that has that note.
    std::vector<std::pair<std::uint32_t, std::uint32_t>> notes;
};

/// An output, prepared for trying several primers.
class Aligner {
public:
    explicit Aligner(const Piece& output);

    Alignment align(const PrimerTracks& primer) const;

private:
    struct Occurrence {
        std::array<float, 2> time;
        std::uint32_t note;
        bool opens_track;
    };
    struct Placement {
        Strike::Clock clock;
        float shift;
    };

    std::vector<float> likely_shifts(const PrimerTracks& primer, Strike::Clock clock) const;
    /// Looks for the first `limit` strikes of each track.
    void follow(const PrimerTracks& primer, Placement placement, std::size_t limit,
                Alignment& into) const;

    /// The notes of each pitch, in order.
    std::array<std::vector<Occurrence>, 128> by_pitch_;
};

} // namespace rostrum::corpus

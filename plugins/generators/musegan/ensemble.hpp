#pragma once

#include "kit/state_field.hpp"

#include <rostrum/piece.hpp>
#include <rostrum/value.hpp>

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace rostrum::generators::musegan {

inline constexpr std::size_t max_tracks = 16;

/// Which of a piece's tracks play which of the model's. If all the names are families, tracks are
/// merged by program. Otherwise they are matched by name, in any letter case, or by position from
/// 0; `drums` stays a family.
class Ensemble {
public:
    /// Throws if the list is empty or too long, or repeats a name.
    explicit Ensemble(std::vector<std::string> names);

    [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
    [[nodiscard]] bool is_by_family() const { return is_by_family_; }
    [[nodiscard]] std::optional<int> find(std::string_view name) const;
    [[nodiscard]] std::optional<int> part_of(const Track& track) const;

private:
    std::vector<std::string> names_;
    bool is_by_family_;
};

/// How one of the model's tracks is written to MIDI.
struct Instrument {
    std::string name;
    int program = 0;
    bool is_drums = false;
    int velocity = 100;
};

Value store_instruments(const std::vector<Instrument>& instruments);
/// Throws unless there is one instrument for each of the model's tracks, under its name.
std::vector<Instrument> load_instruments(const StateField& stored,
                                         const std::vector<std::string>& tracks);

/// What tracks a corpus has, and how it plays the ensemble's.
class TrackStatistics {
public:
    explicit TrackStatistics(Ensemble ensemble);

    void count(const Piece& piece);
    void add(const TrackStatistics& other);
    /// Throws, listing the tracks that the corpus has, if it lacks one of the ensemble's.
    [[nodiscard]] std::vector<Instrument> instruments() const;

private:
    struct Tally {
        /// The key is whether the notes are drums, and their program.
        std::map<std::pair<bool, int>, std::size_t> notes_by_program;
        std::size_t notes = 0;
        std::size_t velocity = 0;
    };

    Ensemble ensemble_;
    std::vector<Tally> parts_;
    std::map<std::string, std::size_t> families_;
    std::map<std::string, std::size_t> names_;
    std::size_t most_tracks_ = 0;
};

} // namespace rostrum::generators::musegan

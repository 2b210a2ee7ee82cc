/// Turns passages that the results point at into piano rolls that play.
#pragma once

#include <rostrum/report.hpp>
#include <rostrum/results.hpp>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "content/compose.hpp"
#include "document/document.hpp"

namespace rostrum::reports {

enum class Framing : std::uint8_t {
    piece,   ///< As much as fits, with the worst finding.
    passage, ///< The focus, and its neighbours if it is short.
    exact,   ///< The focus with margins in proportion, so that two such rolls line up.
};

struct Request {
    std::string set; ///< As `ReportJob::pieces` knows it.
    std::string piece;
    std::string owner{}; ///< The set's name for the reader.
    std::string title{};
    std::string remark{}; ///< Ends the caption.
    Framing framing = Framing::piece;
    results::Location focus{};
    std::string_view look = "fault"; ///< Of the mark on the focus.
    double share = 1;                ///< Of an exact focus, how much to show.
    std::span<const results::Finding> findings{};
};

/// Passages to hear against each other.
struct Pair {
    std::vector<Request> requests{};
    bool stacked = false;
};

/// "bar 3" or "bars 3–6", and the track if there is one.
std::string place_text(const results::Location& location);
Pair copy_over_source(const results::Comparison& comparison, const results::CopiedPiece& copy);

class Jukebox {
public:
    Jukebox(const ReportJob& job, PieceChoice choice) : job_(&job), choice_(choice) {}

    /// How many pieces of each kind the user wants.
    std::size_t count() const { return static_cast<std::size_t>(choice_.count); }
    /// One for each request, and empty where the piece is not at hand. Each set is read once.
    std::vector<std::optional<Player>> play(std::span<const Request> requests) const;
    /// One for each pair. Rolls that stand side by side share their range of pitches.
    std::vector<Players> compare(std::span<const Pair> pairs) const;

private:
    const ReportJob* job_;
    PieceChoice choice_;
};

} // namespace rostrum::reports

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>

#include <fmt/format.h>

#include "content/performance.hpp"
#include "content/sections.hpp"
#include "text/escape.hpp"

namespace rostrum::reports {
namespace {

/// A piece to show, and where among the players it goes.
struct PieceToPlay {
    std::string piece;
    std::string title;
    std::string remark{};
    Interval marked{}; ///< In ticks; undefined to mark the primer.
    std::size_t group = 0;
    std::size_t place = 0;
};

Player play(const Piece& piece, const PieceToPlay& chosen, double seconds) {
    // This bounds the page's size however dense the music is.
    Excerpt excerpt{.seconds = seconds,
                    .most_notes = static_cast<std::size_t>(30 * seconds),
                    .marked_to = piece.primer_end()};
    std::string caption = without_paths(chosen.piece) + chosen.remark;
    if (!std::isnan(chosen.marked.low)) {
        excerpt.marked_from = static_cast<Tick>(chosen.marked.low);
        excerpt.marked_to = static_cast<Tick>(chosen.marked.high);
        excerpt.from = piece.seconds(excerpt.marked_from) - (seconds / 15);
    } else if (piece.primer_end() > 0) {
        excerpt.from = piece.seconds(piece.primer_end()) - (seconds / 3);
        caption += ", its primer in orange";
    }
    const Performance performance(piece, excerpt);
    if (performance.notes.empty()) caption += ", which has no notes";
    if (!performance.whole)
        caption +=
            fmt::format(" ({:.0f} of {:.0f} s)", performance.seconds, piece.seconds(piece.end()));
    return {.title = chosen.title,
            .caption = caption,
            .roll = piano_roll(chosen.title + ' ' + caption, performance.notes, performance.seconds,
                               performance.offset),
            .notes = performance.encoded(),
            .seconds = performance.seconds};
}

/// By the name of the set that holds the pieces, so that each set is read once.
std::map<std::string, std::vector<PieceToPlay>> pieces_to_play(const Selection& shown,
                                                               std::size_t count) {
    std::map<std::string, std::vector<PieceToPlay>> by_set;
    for (std::size_t group = 0; const Set& set : shown.sets) {
        std::size_t place = 0;
        const auto add = [&](const std::string& owner, PieceToPlay chosen) {
            chosen.group = group;
            chosen.place = place++;
            if (!owner.empty()) by_set[owner].push_back(std::move(chosen));
        };
        for (const results::PieceRef& piece : set.typical | std::views::take(count))
            add(set.name, {.piece = piece.name, .title = "Typical."});
        for (const results::PieceRef& piece : set.outlying | std::views::take(count))
            add(set.name, {.piece = piece.name, .title = "Outlying."});
        const Comparison& comparison = shown.comparison_of(set);
        const auto audited = comparison.audited.value_or(results::AuditedSets{set.name});
        const auto audit = results::copy_audit(comparison).value_or(results::CopyAudit());
        for (const results::CopiedPiece& copy : longest_copies(audit, count)) {
            add(audited.candidate,
                {.piece = copy.name,
                 .title = copy.notes < audit.min_notes ? "Longest match." : "Most copied.",
                 .remark = fmt::format(", {} in bars {}", counted(copy.notes, "shared note"),
                                       span_text(copy.bars)),
                 .marked = copy.ticks});
            add(audited.train, {.piece = copy.source.value_or(""),
                                .title = "Its source.",
                                .remark = ", bars " + span_text(copy.source_bars),
                                .marked = copy.source_ticks});
        }
        ++group;
    }
    return by_set;
}

} // namespace

void add_pieces(Document& document, const Selection& shown, const ReportJob& job,
                PieceChoice choice) {
    std::map<std::size_t, std::map<std::size_t, Player>> groups;
    for (const auto& [set, wanted] :
         pieces_to_play(shown, static_cast<std::size_t>(choice.count))) {
        std::vector<std::string> names;
        for (const PieceToPlay& chosen : wanted) names.push_back(chosen.piece);
        job.pieces(set, names, [&](const Piece& piece) {
            for (const PieceToPlay& chosen : wanted) {
                if (chosen.piece == piece.name())
                    groups[chosen.group].try_emplace(chosen.place,
                                                     play(piece, chosen, choice.seconds));
            }
        });
    }
    if (groups.empty()) return;
    document.section("Listen");
    document.add(Paragraph{
        .text = "A typical piece lies nearest to the rest of its set, and an outlying one farthest "
                "from the "
                "reference. Shared passages are orange. Click a piano roll to play from there."});
    const auto& ranking = shown.all.ranking;
    for (auto& [group, placed] : groups) {
        const Set& set = shown.sets[group];
        Players players;
        for (auto& [place, player] : placed) {
            player.set = text(set.name);
            players.push_back(std::move(player));
        }
        const bool open = group == 0 || (!ranking.empty() && set.name == ranking[0].candidate);
        document.add(std::move(players), {.summary = text(set.name), .open = open});
    }
}

} // namespace rostrum::reports

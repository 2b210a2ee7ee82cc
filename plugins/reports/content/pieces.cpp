#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/format.h>

#include "content/performance.hpp"
#include "content/sections.hpp"
#include "text/escape.hpp"

namespace rostrum::reports {
namespace {

/// A piece to show, and where among the players it goes.
struct Wish {
    std::string piece;
    std::string title;
    std::string remark{};
    Interval marked{}; ///< In ticks; undefined to mark the primer.
    std::size_t group = 0;
    std::size_t place = 0;
};

Player play(const Piece& piece, const Wish& wish, double seconds) {
    // This bounds the page's size however dense the music is.
    Excerpt excerpt{.seconds = seconds,
                    .most_notes = static_cast<std::size_t>(30 * seconds),
                    .marked_to = piece.primer_end()};
    std::string caption = without_paths(wish.piece) + wish.remark;
    if (!std::isnan(wish.marked.low)) {
        excerpt.marked_from = static_cast<Tick>(wish.marked.low);
        excerpt.marked_to = static_cast<Tick>(wish.marked.high);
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
    return {.title = wish.title,
            .caption = caption,
            .roll = piano_roll(wish.title + ' ' + caption, performance.notes, performance.seconds,
                               performance.offset),
            .notes = performance.encoded(),
            .seconds = performance.seconds};
}

/// By the name of the set that holds the pieces, so that each set is read once.
std::map<std::string, std::vector<Wish>> wishes(const Results& results, std::size_t count) {
    std::map<std::string, std::vector<Wish>> by_set;
    for (std::size_t group = 0; const Value& set : results.sets) {
        std::size_t place = 0;
        const auto add = [&](const Value& owner, Wish wish) {
            wish.group = group;
            wish.place = place++;
            if (!owner.is_null()) by_set[owner["name"].text()].push_back(std::move(wish));
        };
        for (const auto& [kind, title] :
             {std::pair("typical", "Typical."), {"outlying", "Outlying."}}) {
            const auto pieces = items(set[kind]);
            for (const Value& piece : pieces.first(std::min(pieces.size(), count))) {
                add(set, {.piece = piece["name"].text(), .title = title});
            }
        }
        const Value& audit = results.comparison(set["name"])["copying"];
        for (const Value* longest : longest_copies(audit, count)) {
            const Value& copy = *longest;
            add(set, {.piece = copy["name"].text(),
                      .title = number(copy["notes"]) < number(audit["min_notes"]) ? "Longest match."
                                                                                  : "Most copied.",
                      .remark = fmt::format(", {} in bars {}",
                                            counted(number(copy["notes"]), "shared note"),
                                            span_text(copy["bars"])),
                      .marked = interval(copy["ticks"])});
            add(results.training_set(), {.piece = copy["source"].text(),
                                         .title = "Its source.",
                                         .remark = ", bars " + span_text(copy["source_bars"]),
                                         .marked = interval(copy["source_ticks"])});
        }
        ++group;
    }
    return by_set;
}

} // namespace

void add_pieces(Document& document, const Results& results, const ReportJob& job,
                PieceChoice choice) {
    std::map<std::size_t, std::map<std::size_t, Player>> groups;
    for (const auto& [set, wanted] : wishes(results, static_cast<std::size_t>(choice.count))) {
        std::vector<std::string> names;
        for (const Wish& wish : wanted) names.push_back(wish.piece);
        job.pieces(set, names, [&](const Piece& piece) {
            for (const Wish& wish : wanted) {
                if (wish.piece == piece.name())
                    groups[wish.group].try_emplace(wish.place, play(piece, wish, choice.seconds));
            }
        });
    }
    if (groups.empty()) return;
    document.section("Listen");
    document.add(Paragraph{
        .text = "A typical piece lies nearest to the rest of its set, and an outlying one farthest "
                "from the "
                "reference. Shared passages are orange. Click a piano roll to play from there."});
    const auto ranking = items(results.tree["ranking"]);
    for (auto& [group, placed] : groups) {
        const Value& set = results.sets[group];
        Players players;
        for (auto& [place, player] : placed) {
            player.set = text(set["name"]);
            players.push_back(std::move(player));
        }
        const bool open =
            group == 0 || (!ranking.empty() && set["name"] == ranking[0]["candidate"]);
        document.add(std::move(players), {.summary = text(set["name"]), .open = open});
    }
}

} // namespace rostrum::reports

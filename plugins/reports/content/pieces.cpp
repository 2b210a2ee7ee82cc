#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <ranges>
#include <set>

#include <fmt/format.h>

#include "content/sections.hpp"

namespace rostrum::reports {
namespace {

// The sets share these, which bounds the page's size however many pieces there are.
constexpr std::size_t most_rolls = 100;
constexpr std::size_t most_piece_rows = 1500;

/// A score that real pieces seldom fall below.
constexpr double low_for_real_music = 0.8;

/// The scores of a set's pieces: overall, and then by aspect.
class PieceScores {
public:
    explicit PieceScores(const Set& set) : set_(&set) {
        if (set.scores || !set.judged.empty()) titles_.emplace_back("Score");
        for (const auto& [aspect, scores] : set.aspects) aspects_.push_back(aspect);
        if (aspects_.empty() && !set.judged.empty()) {
            for (const auto& [aspect, score] : set.judged[0].aspects) aspects_.push_back(aspect);
        }
        for (const std::string& aspect : aspects_) titles_.push_back(heading(text(aspect)));
    }

    const std::vector<std::string>& titles() const { return titles_; }
    std::string aspect(std::size_t column) const { return text(aspects_[column - 1]); }
    /// Pieces beyond the pair limit are not listed in the results.
    std::size_t listed() const { return set_->names && set_->scores ? set_->names->size() : 0; }

    double of(std::size_t piece, std::size_t column) const {
        if (!set_->scores) return undefined;
        const auto& scores = column == 0 ? *set_->scores : set_->aspects.of(aspects_[column - 1]);
        return piece < scores.size() ? scores[piece] : undefined;
    }

    double of(const results::JudgedPiece& piece, std::size_t column) const {
        const double* score = column == 0 ? &piece.score : piece.aspects.find(aspects_[column - 1]);
        return score ? *score : undefined;
    }

    /// About `count` pieces: the lowest of each column, and the highest by score.
    std::set<std::size_t> extremes(std::size_t count) const {
        std::vector<std::size_t> all(listed());
        std::iota(all.begin(), all.end(), 0);
        if (all.size() <= count) return {all.begin(), all.end()};
        std::vector<std::vector<std::size_t>> orders(titles_.size(), all);
        for (std::size_t column = 0; column < orders.size(); ++column) {
            std::vector<double> keys(all.size());
            for (const std::size_t piece : all) keys[piece] = sort_key(of(piece, column));
            std::ranges::stable_sort(orders[column], {}, [&](std::size_t i) { return keys[i]; });
        }
        std::set<std::size_t> chosen;
        for (std::size_t place = 0; chosen.size() < count; ++place) {
            for (const auto& order : orders) chosen.insert(order[place]);
            chosen.insert(orders[0][all.size() - 1 - place]);
        }
        return chosen;
    }

    /// Undefined scores come last.
    static double sort_key(double score) { return std::isnan(score) ? 2 : score; }

private:
    const Set* set_;
    std::vector<std::string> aspects_;
    std::vector<std::string> titles_;
};

const results::JudgedPiece* judged(const Set& set, const std::string& name) {
    const auto found = std::ranges::find(set.judged, name, &results::JudgedPiece::name);
    return found == set.judged.end() ? nullptr : &*found;
}

/// The pieces worth hearing, each with the reason, and the most telling first.
std::vector<Request> pieces_to_play(const Set& set, const PieceScores& scores, std::size_t count) {
    std::vector<Request> requests;
    const auto add = [&](const std::string& name, std::string title) {
        const auto earlier = std::ranges::find(requests, name, &Request::piece);
        if (earlier != requests.end()) return;
        Request& request = requests.emplace_back(Request{
            .set = set.name, .piece = name, .owner = text(set.name), .title = std::move(title)});
        if (const auto* piece = judged(set, name)) {
            request.findings = piece->findings;
            request.remark = ", score " + fixed(piece->score, 2);
        }
    };
    const auto lowest = [&](std::size_t column, double sign) {
        return std::ranges::min_element(set.judged, {}, [&](const results::JudgedPiece& piece) {
            return PieceScores::sort_key(sign * scores.of(piece, column));
        });
    };
    for (const results::PieceRef& piece : set.typical | std::views::take(count))
        add(piece.name, "Typical.");
    if (!set.judged.empty()) {
        add(lowest(0, 1)->name, "Worst.");
        add(lowest(0, -1)->name, "Best.");
    }
    for (const results::PieceRef& piece : set.outlying | std::views::take(count))
        add(piece.name, "Outlying.");
    for (std::size_t column = 1; !set.judged.empty() && column < scores.titles().size(); ++column)
        add(lowest(column, 1)->name, "Worst in " + scores.aspect(column) + '.');
    for (const results::JudgedPiece& piece : set.judged) add(piece.name, "");
    return requests;
}

Gallery gallery_of(const Set& set, const Jukebox& jukebox, std::size_t number, std::size_t sets) {
    const PieceScores scores(set);
    std::vector<Request> requests = pieces_to_play(set, scores, jukebox.count());
    requests.resize(
        std::min(requests.size(), std::max(most_rolls / sets, 2 + (2 * jukebox.count()))));
    Gallery gallery{{.id = "pieces-" + text(set.name),
                     .title = "Pieces of " + text(set.name),
                     .columns = {"Piece"}}};
    Table& table = gallery.table;
    table.columns.insert(table.columns.end(), scores.titles().begin(), scores.titles().end());

    std::multimap<double, std::vector<Cell>> rows;
    const auto add_row = [&](Cell name, const auto& piece) {
        std::vector row{std::move(name)};
        for (std::size_t column = 0; column < scores.titles().size(); ++column) {
            const double score = scores.of(piece, column);
            row.push_back({.text = fixed(score, 2), .shade = shade_of(score, low_for_real_music)});
        }
        rows.emplace(PieceScores::sort_key(scores.of(piece, 0)), std::move(row));
    };
    std::set<std::string_view> playing;
    auto players = jukebox.play(requests);
    for (std::size_t i = 0; i < requests.size(); ++i) {
        std::optional<Player>& player = players[i];
        if (!player) continue;
        const std::string& name = requests[i].piece;
        player->id = fmt::format("piece-{}-{}", number, i + 1);
        const std::string& title = player->title;
        Cell cell{
            .text = text(name), .detail = title.substr(0, title.size() - 1), .target = player->id};
        if (const auto* piece = judged(set, name)) {
            add_row(std::move(cell), *piece);
        } else {
            const auto names = set.names.value_or(std::vector<std::string>());
            add_row(std::move(cell),
                    static_cast<std::size_t>(std::ranges::find(names, name) - names.begin()));
        }
        playing.insert(name);
        gallery.players.push_back(std::move(*player));
    }
    if (gallery.players.empty()) return gallery;
    for (const std::size_t piece : scores.extremes(most_piece_rows / sets)) {
        if (set.names && !playing.contains((*set.names)[piece]))
            add_row({text((*set.names)[piece])}, piece);
    }
    for (auto& [score, row] : rows) table.rows.push_back(std::move(row));
    table.sortable_rows = table.rows.size();
    if (table.rows.size() < scores.listed()) {
        table.caption = fmt::format("Of its {}, the table has the best and those that are lowest "
                                    "in some column.",
                                    counted(set.pieces, "piece"));
    }
    return gallery;
}

} // namespace

void add_pieces(Document& document, const Selection& shown, const Jukebox& jukebox) {
    if (jukebox.count() == 0) return;
    // The reference comes last: it is there to be compared with.
    Sets sets;
    for (const results::RankedCandidate& candidate : shown.best) sets.emplace_back(candidate.set);
    for (const Set& set : shown.sets) {
        if (shown.comparison_of(set).candidate.empty()) sets.emplace_back(set);
    }
    document.section("Pieces");
    bool is_first = true;
    for (std::size_t number = 0; const Set& set : sets) {
        Gallery gallery = gallery_of(set, jukebox, ++number, sets.size());
        if (gallery.players.empty()) continue;
        if (is_first) {
            document.add(Paragraph{
                .text = "Choose a piece to see it, and a column to sort by it. Click a piano roll "
                        "to play from there, and a track’s name to mute it. A typical piece lies "
                        "nearest to the rest of its set, and an outlying one farthest from the "
                        "reference.",
                .tone = "aside"});
        }
        const bool is_reference = set.role == results::Role::reference;
        document.add(std::move(gallery),
                     {.summary = text(set.name) + (is_reference ? " (the reference)" : ""),
                      .open = std::exchange(is_first, false)});
    }
}

} // namespace rostrum::reports

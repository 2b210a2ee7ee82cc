#include "document/document.hpp"

#include <utility>

#include "text/escape.hpp"

namespace rostrum::reports {
namespace {

std::string claim_id(std::set<std::string>& taken, std::string_view wanted) {
    const std::string stem = slug(wanted);
    std::string id = stem;
    for (int copy = 2; !taken.insert(id).second; ++copy) {
        id = stem + '-' + std::to_string(copy);
    }
    return id;
}

} // namespace

Table fitted(Table table, std::string across) {
    constexpr std::size_t most_named_columns = 5; // Names of sets are long, and cannot wrap.
    constexpr std::size_t most_columns = 10;
    if (table.columns.size() - 1 <= most_named_columns || table.rows.empty() ||
        table.rows.size() > most_columns)
        return table;
    const auto columns = std::exchange(table.columns, {std::move(across)});
    const auto rows = std::exchange(table.rows, {});
    for (const auto& row : rows)
        table.columns.push_back(row[0].text +
                                (row[0].detail.empty() ? "" : " (" + row[0].detail + ")"));
    for (std::size_t column = 1; column < columns.size(); ++column) {
        table.rows.push_back({{columns[column]}});
        for (const auto& row : rows) table.rows.back().push_back(row[column]);
    }
    return table;
}

Document::Document(std::string title, std::string byline)
    : title_(std::move(title)), byline_(std::move(byline)) {}

void Document::section(std::string title) {
    sections_.push_back({.title = std::move(title)});
}

void Document::add(Paragraph paragraph, Fold fold) {
    if (!paragraph.text.empty()) {
        sections_.back().blocks.emplace_back(std::move(paragraph), std::move(fold));
    }
}

void Document::add(Bullets bullets) {
    if (!bullets.empty()) {
        sections_.back().blocks.emplace_back(std::move(bullets), Fold());
    }
}

void Document::add(Table table, Fold fold) {
    if (!table.rows.empty()) {
        table.id = claim_id(table_ids_, table.id);
        sections_.back().blocks.emplace_back(std::move(table), std::move(fold));
    }
}

void Document::add(Figure figure, Fold fold) {
    if (!figure.panels.empty()) {
        figure.id = claim_id(figure_ids_, figure.id);
        sections_.back().blocks.emplace_back(std::move(figure), std::move(fold));
    }
}

void Document::add(Players players, Fold fold) {
    if (!players.players.empty()) {
        sections_.back().blocks.emplace_back(std::move(players), std::move(fold));
    }
}

void Document::add(Diagnosis diagnosis, Fold fold) {
    sections_.back().blocks.emplace_back(std::move(diagnosis), std::move(fold));
}

void Document::add(Gallery gallery, Fold fold) {
    if (!gallery.players.empty()) {
        gallery.table.id = claim_id(table_ids_, gallery.table.id);
        sections_.back().blocks.emplace_back(std::move(gallery), std::move(fold));
    }
}

} // namespace rostrum::reports

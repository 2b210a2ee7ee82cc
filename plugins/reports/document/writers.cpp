#include "document/writers.hpp"

#include <algorithm>
#include <numeric>
#include <span>
#include <utility>

#include <fmt/format.h>

#include "charts/axes.hpp"
#include "document/svg.hpp"
#include "document/templates.hpp"
#include "text/escape.hpp"
#include "text/packing.hpp"

namespace rostrum::reports {
namespace {

void add_columns(Value& data, const Table& table, std::span<const std::size_t> columns) {
    for (const std::size_t column : columns) {
        data["columns"].push_back(
            Value::object({{"text", table.columns[column]},
                           {"kind", column < table.text_columns ? "text" : "number"}}));
    }
}

/// Adds some of a table's columns and rows to `data`.
void add_grid(Value& data, const Table& table, std::span<const std::size_t> columns,
              std::span<const std::vector<Cell>> rows) {
    add_columns(data, table, columns);
    for (const auto& row : rows) {
        Value cells = Value::list();
        for (const std::size_t column : columns) {
            const Cell& cell = row[column];
            cells.push_back(Value::object(
                {{"text", cell.text}, {"detail", cell.detail}, {"strong", cell.strong}}));
        }
        data["rows"].push_back(std::move(cells));
    }
}

/// A page has thousands of cells, which a template would copy once for each loop around them.
std::string rows_html(const Table& table) {
    std::string html;
    const auto add = [&](std::string_view before, std::string_view text, std::string_view after) {
        html.append(before).append(escape(text, Language::xml)).append(after);
    };
    for (std::size_t row = 0; row < table.rows.size(); ++row) {
        html += row > 0 && row == table.sortable_rows ? "<tfoot><tr>" : "<tr>";
        for (std::size_t column = 0; column < table.columns.size(); ++column) {
            const Cell& cell = table.rows[row][column];
            if (column < table.text_columns) {
                html += R"(<td class="text">)";
            } else {
                html += cell.shade > 0 ? fmt::format(R"(<td class="s{}">)", cell.shade) : "<td>";
            }
            if (cell.target.empty()) {
                add(cell.strong ? "<b>" : "", cell.text, cell.strong ? "</b>" : "");
            } else {
                add(R"(<a href="#)", cell.target, R"(">)");
                add("", cell.text, "</a>");
            }
            if (!cell.detail.empty()) add("<small> ", cell.detail, "</small>");
        }
        html += "</tr>\n";
    }
    return html;
}

std::vector<std::size_t> column_range(std::size_t from, std::size_t to) {
    std::vector<std::size_t> columns(to - from);
    std::iota(columns.begin(), columns.end(), from);
    return columns;
}

std::string players_html(const std::vector<Player>& players) {
    Value data = Value::object({{"players", Value::list()}});
    for (const Player& player : players) {
        Value item = Value::object({{"id", player.id},
                                    {"title", player.title},
                                    {"caption", player.caption},
                                    {"seconds", fmt::format("{:.3f}", player.roll.seconds)},
                                    {"roll_markup", roll_svg(player.roll)},
                                    {"remarks", Value::list()}});
        for (const auto& [label, place, text, from, to] : player.remarks) {
            item["remarks"].push_back(
                Value::object({{"label", label},
                               {"place", place},
                               {"text", text},
                               {"span", to > from ? fmt::format("{:.3f} {:.3f}", from, to) : ""}}));
        }
        data["players"].push_back(std::move(item));
    }
    return render("players.html", data);
}

/// Turns blocks into template data, and numbers the tables and figures on the way.
class BlockData {
public:
    explicit BlockData(bool is_html) : is_html_(is_html) {}

    Value operator()(const Paragraph& paragraph) const {
        return Value::object(
            {{"kind", "paragraph"}, {"text", paragraph.text}, {"tone", paragraph.tone}});
    }

    Value operator()(const Bullets& bullets) const {
        Value data = Value::object({{"kind", "bullets"}});
        for (const auto& [head, sentences] : bullets)
            data["bullets"].push_back(Value::object({{"head", head}, {"sentences", sentences}}));
        return data;
    }

    Value operator()(const Table& table) { return grid("table", ++tables_, table); }

    Value operator()(const Figure& figure) {
        Value data = heading("figure", ++figures_, figure);
        const std::string_view alone = figure.panels[0].width <= small_width ? "small" : "medium";
        data["layout"] = figure.narrow.empty() ? alone : "wide";
        data["keys_markup"] = inline_svg(figure.keys);
        data["panels_markup"] = inline_svg(figure.panels);
        data["narrow_markup"] = inline_svg(figure.narrow);
        return data;
    }

    Value operator()(const Players& players) const {
        return Value::object({{"kind", "players"},
                              {"stacked", players.stacked},
                              {"players_markup", players_html(players.players)}});
    }

    Value operator()(const Diagnosis& diagnosis) const {
        Value data = Value::object({{"kind", "diagnosis"},
                                    {"id", diagnosis.id},
                                    {"system", diagnosis.system},
                                    {"standing", diagnosis.standing},
                                    {"notes", diagnosis.notes},
                                    {"unfolded", diagnosis.open},
                                    {"faults", Value::list()}});
        std::string rolls;
        for (const Fault& fault : diagnosis.faults) {
            Value item = (*this)(fault.passages);
            item["plays"] = !fault.passages.players.empty();
            if (diagnosis.packed && !fault.passages.players.empty())
                rolls += std::exchange(item["players_markup"], "").text() + '\0';
            item["aspect"] = fault.aspect;
            item["text"] = fault.text;
            item["evidence"] = fault.evidence;
            item["where"] = fault.where;
            data["faults"].push_back(std::move(item));
        }
        data["packed_markup"] = rolls.empty() ? "" : packed(rolls);
        return data;
    }

    Value operator()(const Gallery& gallery) const {
        Value data = grid("gallery", 0, gallery.table);
        data["players_markup"] = players_html(gallery.players);
        return data;
    }

private:
    static Value heading(const char* kind, int number, const auto& content) {
        return Value::object({{"kind", kind},
                              {"number", number},
                              {"id", content.id},
                              {"title", content.title},
                              {"caption", content.caption}});
    }

    Value grid(const char* kind, int number, const Table& table) const {
        Value data = heading(kind, number, table);
        const auto columns = column_range(0, table.columns.size());
        if (is_html_) {
            add_columns(data, table, columns);
            data["sortable"] = table.sortable_rows > 1;
            data["rows_markup"] = rows_html(table);
        } else {
            add_grid(data, table, columns, table.rows);
        }
        return data;
    }

    bool is_html_;
    int tables_ = 0;
    int figures_ = 0;
};

std::string write_document(const std::string& template_name, const Document& document,
                           bool (*shows)(const Block&)) {
    Value data = Value::object({{"title", document.title()},
                                {"byline", document.byline()},
                                {"contents", Value::list()},
                                {"sections", Value::list()}});
    BlockData block_data(template_name.ends_with(".html"));
    for (const Section& section : document.sections()) {
        Value blocks = Value::list();
        // Before the first block, the index wraps round.
        const auto summary = [&](std::size_t i) {
            return i < section.blocks.size() ? section.blocks[i].fold.summary : "";
        };
        for (std::size_t i = 0; i < section.blocks.size(); ++i) {
            const Block& block = section.blocks[i];
            if (!shows(block)) continue;
            Value item = std::visit(block_data, block.content);
            item["summary"] = block.fold.summary;
            item["begins_fold"] = !summary(i).empty() && summary(i - 1) != summary(i);
            item["ends_fold"] = !summary(i).empty() && summary(i + 1) != summary(i);
            item["open"] = block.fold.open;
            blocks.push_back(std::move(item));
        }
        if (blocks.size() == 0) continue;
        Value item = Value::object({{"id", slug(section.title)}, {"title", section.title}});
        data["contents"].push_back(item);
        item["blocks"] = std::move(blocks);
        data["sections"].push_back(std::move(item));
    }
    return render(template_name, data);
}

bool is_text_or_table(const Block& block) {
    return !std::holds_alternative<Figure>(block.content) &&
           !std::holds_alternative<Players>(block.content) &&
           !std::holds_alternative<Gallery>(block.content);
}

bool is_for_print(const Block& block) {
    const auto* table = std::get_if<Table>(&block.content);
    return table != nullptr ? !table->record : is_text_or_table(block);
}

/// Runs of number columns that fit across a page, each behind the text columns.
std::vector<std::vector<std::size_t>> column_groups(const Table& table) {
    constexpr double page_width = 62; // In ems, allowing for some shrinking.
    const auto width = [&](std::size_t column) {
        double widest = text_width(table.columns[column], 1);
        for (const auto& row : table.rows)
            widest = std::max(widest, text_width(row[column].text, 1) +
                                          text_width(row[column].detail, 0.8));
        return widest + 1.2;
    };
    if (table.spans_page) return {column_range(0, table.columns.size())};
    const auto names = column_range(0, table.text_columns);
    const double names_width =
        std::transform_reduce(names.begin(), names.end(), 0.0, std::plus{}, width);
    std::vector<std::vector<std::size_t>> groups{names};
    double used = names_width;
    for (std::size_t column = table.text_columns; column < table.columns.size(); ++column) {
        if (used + width(column) > std::max(page_width, 2 * names_width) &&
            groups.back() != names) {
            groups.push_back(names);
            used = names_width;
        }
        groups.back().push_back(column);
        used += width(column);
    }
    return groups;
}

} // namespace

std::string html_page(const Document& document) {
    return write_document("report.html", document, [](const Block&) { return true; });
}

std::string markdown_page(const Document& document) {
    return write_document("report.md", document, is_text_or_table);
}

std::string latex_article(const Document& document) {
    return write_document("report.tex", document, is_for_print);
}

std::string latex_table(const Table& table) {
    constexpr std::size_t page_rows = 46;
    Value data = Value::object({{"id", table.id},
                                {"title", table.title},
                                {"caption", table.caption},
                                {"wide", table.spans_page}});
    for (const auto& columns : column_groups(table)) {
        for (std::size_t first = 0; first < table.rows.size(); first += page_rows) {
            Value page;
            add_grid(page, table, columns,
                     std::span(table.rows)
                         .subspan(first, std::min(page_rows, table.rows.size() - first)));
            data["pages"].push_back(std::move(page));
        }
    }
    return render("table.tex", data);
}

} // namespace rostrum::reports

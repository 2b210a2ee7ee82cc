#include "cli/table.hpp"

#include "cli/console.hpp"

#include <rostrum/csv.hpp>
#include <support/json_text.hpp>

#include <fmt/ranges.h>

namespace rostrum::cli {
namespace {

using Lines = std::vector<std::vector<std::string>>;

Lines lines_of(const Table& table, std::string (*cell)(const Value&)) {
    Lines lines(table.rows.size() + 1);
    std::ranges::transform(table.header, std::back_inserter(lines[0]), cell);
    for (std::size_t row = 0; row < table.rows.size(); ++row)
        std::ranges::transform(table.rows[row], std::back_inserter(lines[row + 1]), cell);
    return lines;
}

void print_aligned(const Lines& lines) {
    std::vector<std::size_t> widths(lines[0].size());
    for (const auto& line : lines) {
        for (std::size_t column = 0; column < line.size(); ++column) {
            const auto letters = std::ranges::count_if(
                line[column], [](unsigned char byte) { return byte >> 6U != 2; });
            widths[column] = std::max<std::size_t>(widths[column], letters);
        }
    }
    for (const auto& line : lines) {
        std::string text;
        for (std::size_t column = 0; column < line.size(); ++column)
            text += fmt::format("{:<{}}  ", line[column], widths[column]);
        fmt::println("{}", text.substr(0, text.find_last_not_of(' ') + 1));
    }
}

} // namespace

std::string shown(const Value& cell) {
    if (cell.is_null()) return "-";
    if (cell.type() != Value::Type::number) return printable(to_text(cell));
    return std::abs(cell.number()) >= 1000 ? fmt::format("{:.0f}", cell.number())
                                           : fmt::format("{:.4g}", cell.number());
}

std::string fixed(double number) {
    return std::isnan(number) ? "-" : fmt::format("{:.3f}", number);
}

std::string interval(const results::Interval& ends) {
    return ends.is_defined() ? fmt::format("{:.3f} to {:.3f}", ends.low, ends.high) : "-";
}

std::string csv_cell(const Value& cell) {
    if (cell.is_null()) return "";
    return cell.is_number() ? fmt::to_string(cell.number())
                            : csv_field(printable(to_text(cell), /*keep_lines=*/true));
}

void Table::print(Format format) const {
    if (format == Format::table) return print_aligned(lines_of(*this, shown));
    if (format == Format::csv) {
        for (const auto& line : lines_of(*this, csv_cell)) fmt::println("{}", fmt::join(line, ","));
        return;
    }
    Value objects = Value::list();
    for (const auto& row : rows) {
        Value object;
        for (std::size_t column = 0; column < row.size(); ++column)
            object[header[column]] = row[column];
        objects.push_back(std::move(object));
    }
    print_json(objects);
}

void print_json(const Value& value) {
    fmt::println("{}", to_json(value, 1));
}

} // namespace rostrum::cli

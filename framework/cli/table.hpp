#pragma once

#include "cli/command.hpp"

namespace rostrum::cli {

/// A cell for people: four significant digits, and a dash for null.
std::string shown(const Value& cell);
/// Three decimals, and a dash for an undefined figure.
std::string fixed(double number);
std::string interval(const results::Interval& ends);
/// A cell for CSV: every digit, nothing for null, and text that stays text.
std::string csv_cell(const Value& cell);

struct Table {
    std::vector<std::string> header;
    std::vector<std::vector<Value>> rows;

    /// To standard output: in aligned columns, as CSV, or as a JSON list of objects.
    void print(Format format = Format::table) const;
};

void print_json(const Value& value);

} // namespace rostrum::cli

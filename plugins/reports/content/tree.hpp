/// Forgiving readers of open-ended values, such as parameters and labels: what is null or
/// absent reads as undefined or empty.
#pragma once

#include <rostrum/value.hpp>

#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "document/document.hpp"
#include "text/numbers.hpp"

namespace rostrum::reports {

double number(const Value& value);
/// A list, or a number as a list of one.
std::vector<double> numbers(const Value& value);
/// Text for showing: it holds no path of this machine.
std::string text(const Value& value);
std::string text(const std::string& raw);
std::span<const Value> items(const Value& value);
std::vector<std::pair<std::string_view, const Value&>> members(const Value& value);

/// Any value in full, such as `order = 4, tracks = [1, 2]`.
std::string setting_text(const Value& value);
/// The numbers of an object, rounded, as `name value` pairs.
std::string figures_text(const Value& figures);
/// A count in full, any other number rounded.
std::string figure_text(const Value& figure);
/// `note_count` as "Note count".
std::string heading(std::string_view name);
/// `[3, 8]` as "3–8".
std::string span_text(Interval ends);
/// How far a score falls short of real music's, as a `Cell::shade`.
int shade_of(double score, double ceiling);
/// A figure and its interval.
Cell estimate_cell(double value, Interval ends, int decimals = 3);

} // namespace rostrum::reports

#include "content/tree.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "text/escape.hpp"

namespace rostrum::reports {

double number(const Value& value) {
    return value.is_number() ? value.number() : undefined;
}

std::vector<double> numbers(const Value& value) {
    if (value.is_list()) return value.numbers();
    return value.is_number() ? std::vector{value.number()} : std::vector<double>{};
}

std::string text(const Value& value) {
    return value.is_text() ? text(value.text()) : "";
}

std::string text(const std::string& raw) {
    return without_paths(raw);
}

std::span<const Value> items(const Value& value) {
    return value.items();
}

std::vector<std::pair<std::string_view, const Value&>> members(const Value& value) {
    std::vector<std::pair<std::string_view, const Value&>> all;
    all.reserve(value.keys().size());
    for (std::size_t i = 0; i < value.keys().size(); ++i)
        all.emplace_back(value.keys()[i], value.items()[i]);
    return all;
}

std::string setting_text(const Value& value) {
    std::vector<std::string> parts;
    switch (value.type()) {
    case Value::Type::null: return "none";
    case Value::Type::boolean: return value.boolean() ? "true" : "false";
    case Value::Type::integer: return std::to_string(value.integer());
    case Value::Type::number: return fmt::to_string(value.number());
    case Value::Type::text: return value.text().empty() ? "\"\"" : text(value);
    case Value::Type::numbers: return fmt::format("[{}]", fmt::join(value.packed(), ", "));
    case Value::Type::list:
        for (const Value& item : value.items()) parts.push_back(setting_text(item));
        return fmt::format("[{}]", fmt::join(parts, ", "));
    case Value::Type::object: break;
    }
    for (const auto& [name, item] : members(value)) {
        parts.push_back(fmt::format(fmt::runtime(item.is_object() ? "{} = ({})" : "{} = {}"), name,
                                    setting_text(item)));
    }
    return fmt::format("{}", fmt::join(parts, ", "));
}

std::string figures_text(const Value& figures) {
    std::vector<std::string> parts;
    for (const auto& [name, figure] : members(figures)) {
        if (figure.is_number()) parts.push_back(fmt::format("{} {}", name, figure_text(figure)));
    }
    return fmt::format("{}", fmt::join(parts, ", "));
}

std::string figure_text(const Value& figure) {
    return figure.type() == Value::Type::integer ? setting_text(figure) : rounded(number(figure));
}

std::string heading(std::string_view name) {
    std::string words(name);
    std::ranges::replace(words, '_', ' ');
    if (!words.empty() && words[0] >= 'a' && words[0] <= 'z') words[0] += 'A' - 'a';
    return words;
}

std::string span_text(Interval ends) {
    const auto [first, last] = ends;
    return first == last ? fixed(first, 0) : fixed(first, 0) + "–" + fixed(last, 0);
}

int shade_of(double score, double ceiling) {
    constexpr std::array shares{0.96, 0.88, 0.75, 0.5};
    return static_cast<int>(
        std::ranges::count_if(shares, [&](double share) { return score < share * ceiling; }));
}

Cell estimate_cell(double value, Interval ends, int decimals) {
    return {.text = fixed(value, decimals), .detail = bracketed(ends, decimals)};
}

} // namespace rostrum::reports

#include <support/names.hpp>

#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

namespace rostrum {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 1; j < row.size(); ++j) {
            const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
            diagonal = row[j];
            row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
        }
    }
    return row.back();
}

} // namespace

UsageError unknown_name(std::string_view what, std::string_view name,
                        const std::vector<std::string>& valid) {
    constexpr std::size_t most_listed = 16;
    name = name.substr(0, 200);
    std::string message = fmt::format("unknown {} '{}'", what, name);
    if (valid.empty()) return UsageError(message + "; there are none");
    const auto cost = [&](const std::string& other) {
        const bool is_part = name.size() > 2 && other.find(name) != std::string::npos;
        return is_part ? 1 : edit_distance(name, other);
    };
    message += fmt::format("; did you mean '{}'?", *std::ranges::min_element(valid, {}, cost));
    if (valid.size() > 1 && valid.size() <= most_listed)
        message += fmt::format(" Valid: {}", fmt::join(valid, ", "));
    return UsageError(message);
}

std::vector<std::string> split_commas(std::string_view text) {
    std::vector<std::string> parts;
    for (std::size_t start = 0;
         (start = text.find_first_not_of(", ", start)) != std::string_view::npos;) {
        const std::string_view part = text.substr(start, text.find(',', start) - start);
        parts.emplace_back(part.substr(0, part.find_last_not_of(' ') + 1));
        start += part.size();
    }
    return parts;
}

} // namespace rostrum

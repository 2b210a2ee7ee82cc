#pragma once

#include <algorithm>
#include <optional>
#include <string_view>

namespace rostrum::formats {

// The <cctype> functions follow the locale; file formats do not.
constexpr bool is_digit(char c) {
    return c >= '0' && c <= '9';
}
constexpr bool is_upper(char c) {
    return c >= 'A' && c <= 'Z';
}
constexpr bool is_letter(char c) {
    return is_upper(c) || (c >= 'a' && c <= 'z');
}
constexpr bool is_blank(char c) {
    return c == ' ' || c == '\t';
}
constexpr char to_lower(char c) {
    return is_upper(c) ? static_cast<char>(c - 'A' + 'a') : c;
}
constexpr bool is_note_letter(char c) {
    return to_lower(c) >= 'a' && to_lower(c) <= 'g';
}

/// A cursor over a line of text. Past the end it reads as NUL.
class Scanner {
public:
    explicit Scanner(std::string_view text) : rest_(text) {}

    [[nodiscard]] bool done() const { return rest_.empty(); }
    [[nodiscard]] std::string_view rest() const { return rest_; }
    [[nodiscard]] char peek(std::size_t ahead = 0) const {
        return ahead < rest_.size() ? rest_[ahead] : '\0';
    }

    std::string_view take(std::size_t count) {
        const std::string_view taken = rest_.substr(0, count);
        rest_.remove_prefix(taken.size());
        return taken;
    }

    char take() {
        const char taken = peek();
        if (!done()) rest_.remove_prefix(1);
        return taken;
    }

    template <class Predicate> std::string_view take_while(Predicate wanted) {
        return take(
            static_cast<std::size_t>(std::ranges::find_if_not(rest_, wanted) - rest_.begin()));
    }

    /// The text before `closer`, or all that is left. Moves past the closer.
    std::string_view take_through(char closer) {
        const std::string_view taken = take(rest_.find(closer));
        take();
        return taken;
    }

    bool eat(char expected) {
        const bool found = !done() && rest_.front() == expected;
        if (found) rest_.remove_prefix(1);
        return found;
    }

    bool eat(std::string_view expected) {
        const bool found = rest_.starts_with(expected);
        if (found) rest_.remove_prefix(expected.size());
        return found;
    }

    /// Moves past a run of `repeated`, and gives its length, capped like a number.
    int count(char repeated) {
        const auto run = take_while([repeated](char c) { return c == repeated; });
        return static_cast<int>(std::min<std::size_t>(run.size(), largest_number));
    }

    void skip_blanks() { take_while(is_blank); }

    /// Digits, capped well below where sums and small multiples of them overflow.
    std::optional<int> number() {
        if (!is_digit(peek())) return std::nullopt;
        int value = 0;
        for (const char digit : take_while(is_digit)) {
            value = std::min((value * 10) + (digit - '0'), largest_number);
        }
        return value;
    }

    /// A number that may have a decimal point.
    std::optional<double> decimal() {
        const auto whole = number();
        if (!whole || peek() != '.' || !is_digit(peek(1))) return whole;
        take();
        double value = *whole;
        double weight = 1;
        for (const char digit : take_while(is_digit)) value += (digit - '0') * (weight /= 10);
        return value;
    }

    int signed_number() {
        const int sign = eat('-') ? -1 : 1;
        eat('+');
        return sign * number().value_or(0);
    }

private:
    static constexpr int largest_number = 10'000'000;
    std::string_view rest_;
};

constexpr std::string_view trimmed(std::string_view text) {
    const auto is_space = [](char c) { return is_blank(c) || c == '\r' || c == '\n'; };
    while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
    return text;
}

} // namespace rostrum::formats

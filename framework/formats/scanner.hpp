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
        take(1);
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

    bool eat(char expected) { return eat(std::string_view(&expected, 1)); }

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
    constexpr std::string_view space = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(space), text.size()));
    return text.substr(0, text.find_last_not_of(space) + 1);
}

} // namespace rostrum::formats

#pragma once

#include <rostrum/value.hpp>

#include <array>
#include <charconv>
#include <string>
#include <tuple>
#include <vector>

namespace rostrum::generators {

/// Reads a model's stored state, or one field of it. A user can edit model.json, so every read
/// states what training can have written, and anything else is refused by the field's name.
class StateField {
public:
    /// The value must outlive this object and the fields taken from it.
    explicit StateField(const Value& value, std::string path = "state")
        : value_(&value), path_(std::move(path)) {}

    [[nodiscard]] bool has(std::string_view key) const { return !(*value_)[key].is_null(); }

    StateField operator[](std::string_view key) const {
        return StateField((*value_)[key], path_ + "." + std::string(key));
    }

    [[nodiscard]] int integer(int low, int high) const {
        if (!value_->is_number() || !is_whole_within(value_->number(), low, high)) {
            reject(low == high ? digits(low) : "a whole number" + range(low, high));
        }
        return static_cast<int>(value_->integer());
    }

    [[nodiscard]] double number(double low, double high) const {
        if (!value_->is_number() || !(value_->number() >= low && value_->number() <= high))
            reject("a number" + range(low, high));
        return value_->number();
    }

    /// Refuses any other number than the one that the model's parameters imply.
    void expect(int wanted) const { std::ignore = integer(wanted, wanted); }

    [[nodiscard]] bool boolean() const {
        if (value_->type() != Value::Type::boolean) reject("true or false");
        return value_->boolean();
    }

    [[nodiscard]] const std::string& text() const {
        if (!value_->is_text()) reject("text");
        return value_->text();
    }

    /// `names` are separated by commas.
    [[nodiscard]] const std::string& choice(const std::string& names) const {
        if (text().find(',') != std::string::npos ||
            ("," + names + ",").find("," + text() + ",") == std::string::npos) {
            reject("one of " + names);
        }
        return text();
    }

    /// Returns the items of a list, which must have some.
    [[nodiscard]] std::vector<StateField> items() const {
        if (!value_->is_list() || value_->items().empty()) reject("a list of one or more entries");
        std::vector<StateField> all;
        for (const Value& item : value_->items()) all.emplace_back(item, path_to(all.size()));
        return all;
    }

    /// Returns a list of numbers, which must have some.
    [[nodiscard]] std::vector<double> numbers(double low, double high) const {
        return checked_numbers("a number" + range(low, high),
                               [&](double number) { return number >= low && number <= high; });
    }

    [[nodiscard]] std::vector<int> integers(int low, int high) const {
        const std::vector<double> all =
            checked_numbers("a whole number" + range(low, high),
                            [&](double number) { return is_whole_within(number, low, high); });
        return {all.begin(), all.end()};
    }

    /// `wanted` completes the words "must be".
    [[noreturn]] void reject(const std::string& wanted) const {
        const std::string found = value_->is_null() ? " is missing, but"
                                  : value_->is_number()
                                      ? " is " + digits(value_->number()) + ", but"
                                      : "";
        throw Error("the model is damaged: in model.json, " + path_ + found + " must be " + wanted);
    }

private:
    template <class Allows>
    std::vector<double> checked_numbers(const std::string& wanted, Allows allows) const {
        if (!value_->is_list() || value_->size() == 0 ||
            !std::ranges::all_of(value_->items(), &Value::is_number)) {
            reject("a list of one or more numbers");
        }
        std::vector<double> all = value_->numbers();
        for (std::size_t index = 0; index < all.size(); ++index) {
            if (!allows(all[index])) StateField(all[index], path_to(index)).reject(wanted);
        }
        return all;
    }

    [[nodiscard]] std::string path_to(std::size_t index) const {
        return path_ + "[" + std::to_string(index) + "]";
    }
    static bool is_whole_within(double number, int low, int high) {
        return number >= low && number <= high && number == std::floor(number);
    }
    static std::string range(double low, double high) {
        return " from " + digits(low) + " to " + digits(high);
    }
    static std::string digits(double number) {
        std::array<char, 32> text{};
        return {text.data(), std::to_chars(text.data(), text.data() + text.size(), number,
                                           std::chars_format::general, 12)
                                 .ptr};
    }

    const Value* value_;
    std::string path_;
};

} // namespace rostrum::generators

#pragma once

#include <rostrum/abi.h>
#include <rostrum/detail/packed_numbers.hpp>
#include <rostrum/error.hpp>

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace rostrum {

/// A JSON-like tree, for parameters, model state and results. Objects keep their order and are
/// searched linearly. Adding to a list or an object invalidates references to its items.
class Value {
public:
    enum class Type : std::uint8_t { null, boolean, integer, number, text, list, object, numbers };
    struct Member;

    Value() = default;
    Value(std::nullptr_t) {}
    template <std::integral T>
    Value(T value)
        : type_(std::same_as<T, bool> ? Type::boolean : Type::integer),
          integer_(static_cast<std::int64_t>(value)) {}
    /// NaN and infinity become null.
    Value(double value) : type_(std::isfinite(value) ? Type::number : Type::null), number_(value) {}
    Value(std::string text) : type_(Type::text), text_(std::move(text)) {}
    Value(std::string_view text) : Value(std::string(text)) {}
    Value(const char* text) : Value(std::string(text)) {}
    /// A packed list, in which NaN stands for null.
    Value(std::vector<double> numbers) : type_(Type::numbers), numbers_(std::move(numbers)) {}
    template <class T> Value(const std::vector<T>& items) : type_(Type::list) {
        items_.assign(items.begin(), items.end());
    }
    template <class T>
    Value(const std::optional<T>& value) : Value(value ? Value(*value) : Value()) {}

    static Value list(std::initializer_list<Value> items = {}) { return std::vector<Value>(items); }
    static Value object();
    static Value object(std::initializer_list<Member> members);

    Type type() const { return type_; }
    bool is_null() const { return type_ == Type::null; }
    bool is_number() const { return type_ == Type::number || type_ == Type::integer; }
    bool is_text() const { return type_ == Type::text; }
    bool is_list() const { return type_ == Type::list || type_ == Type::numbers; }
    bool is_object() const { return type_ == Type::object; }

    /// These throw if the value is of another type.
    bool boolean() const { return expect(type_ == Type::boolean, "true or false").integer_ != 0; }
    double number() const {
        expect(is_number(), "a number");
        return type_ == Type::number ? number_ : static_cast<double>(integer_);
    }
    std::int64_t integer() const {
        return type_ == Type::integer ? integer_ : std::llround(number());
    }
    const std::string& text() const { return expect(is_text(), "text").text_; }
    /// A list of either form as numbers, with NaN for null.
    std::vector<double> numbers() const {
        expect(is_list(), "a list");
        std::vector<double> all(packed().begin(), packed().end());
        for (const Value& item : items_) {
            all.push_back(item.is_null() ? std::numeric_limits<double>::quiet_NaN()
                                         : item.number());
        }
        return all;
    }

    std::size_t size() const { return items_.size() + packed().size(); }
    /// The items of a list that is not packed, or the values of an object; otherwise empty.
    const std::vector<Value>& items() const { return items_; }
    std::span<Value> mutable_items() { return items_; }
    const std::vector<std::string>& keys() const { return keys_; }
    std::span<const double> packed() const { return numbers_.all(); }

    const Value* find(std::string_view key) const {
        for (std::size_t i = 0; i < keys_.size(); ++i) {
            if (keys_[i] == key) return &items_[i];
        }
        return nullptr;
    }
    bool contains(std::string_view key) const { return find(key) != nullptr; }
    /// Null if there is no such key.
    const Value& operator[](std::string_view key) const {
        static const Value missing;
        const Value* found = find(key);
        return found ? *found : missing;
    }
    /// Adds the key if it is missing; null becomes an object.
    Value& operator[](std::string_view key) {
        if (is_null()) type_ = Type::object;
        if (const Value* found = expect(is_object(), "an object").find(key)) {
            return items_[static_cast<std::size_t>(found - items_.data())];
        }
        keys_.emplace_back(key);
        return items_.emplace_back();
    }
    /// Null becomes a list.
    void push_back(Value item) {
        if (is_null()) type_ = Type::list;
        expect(type_ == Type::list, "a list");
        items_.push_back(std::move(item));
    }

    bool operator==(const Value& other) const {
        if (is_number() && other.is_number()) return number() == other.number();
        return type_ == other.type_ && integer_ == other.integer_ && text_ == other.text_ &&
               keys_ == other.keys_ && items_ == other.items_ &&
               std::ranges::equal(packed(), other.packed());
    }

    /// If it `borrows` the packed lists, they must outlive the result, though not its copies.
    static Value from_abi(const rostrum_value& raw, bool borrows = false);

private:
    const Value& expect(bool holds, const char* wanted) const {
        if (!holds) throw Error(std::string("expected ") + wanted);
        return *this;
    }

    Type type_ = Type::null;
    std::int64_t integer_ = 0;
    double number_ = 0;
    std::string text_;
    std::vector<std::string> keys_;
    std::vector<Value> items_;
    detail::PackedNumbers numbers_;
};

struct Value::Member {
    std::string key;
    Value value;
};

inline Value Value::object() {
    Value made;
    made.type_ = Type::object;
    return made;
}

inline Value Value::object(std::initializer_list<Member> members) {
    Value made = object();
    for (const Member& member : members) made[member.key] = member.value;
    return made;
}

inline Value Value::from_abi(const rostrum_value& raw, bool borrows) {
    switch (raw.type) {
    case ROSTRUM_BOOL: return raw.integer != 0;
    case ROSTRUM_INTEGER: return raw.integer;
    case ROSTRUM_NUMBER: return raw.number;
    case ROSTRUM_TEXT: return raw.text;
    case ROSTRUM_NUMBERS: {
        Value made = std::vector<double>(raw.numbers, raw.numbers + (borrows ? 0 : raw.count));
        if (borrows) made.numbers_ = detail::PackedNumbers(std::span(raw.numbers, raw.count));
        return made;
    }
    case ROSTRUM_LIST:
    case ROSTRUM_OBJECT: break;
    default: return {};
    }
    Value made = raw.type == ROSTRUM_LIST ? list() : object();
    made.items_.reserve(raw.count);
    for (const rostrum_value& item : std::span(raw.items, raw.count)) {
        if (made.is_object()) made.keys_.emplace_back(item.key);
        made.items_.push_back(from_abi(item, borrows));
    }
    return made;
}

/// A `Value` as the C interface sees it. The value must outlive it, unmoved.
class AbiValue {
public:
    explicit AbiValue(const Value& value) : root_(convert(value)) {}
    AbiValue(const AbiValue&) = delete;
    AbiValue& operator=(const AbiValue&) = delete;

    const rostrum_value* get() const { return &root_; }

private:
    rostrum_value convert(const Value& value) {
        rostrum_value raw{};
        raw.type = static_cast<std::int32_t>(value.type());
        if (raw.type == ROSTRUM_BOOL) raw.integer = value.boolean() ? 1 : 0;
        if (raw.type == ROSTRUM_INTEGER) raw.integer = value.integer();
        if (value.is_number()) raw.number = value.number();
        if (value.is_text()) raw.text = value.text().c_str();
        raw.count = value.size();
        raw.numbers = value.packed().data();
        if (value.items().empty()) return raw;
        std::vector<rostrum_value> items;
        items.reserve(raw.count);
        for (std::size_t i = 0; i < raw.count; ++i) {
            items.push_back(convert(value.items()[i]));
            if (value.is_object()) items.back().key = value.keys()[i].c_str();
        }
        raw.items = branches_.emplace_back(std::move(items)).data();
        return raw;
    }

    std::vector<std::vector<rostrum_value>> branches_;
    rostrum_value root_;
};

} // namespace rostrum

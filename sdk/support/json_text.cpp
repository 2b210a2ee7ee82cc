#include <support/files.hpp>
#include <support/json_text.hpp>
#include <support/names.hpp>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace rostrum {
namespace {

using Json = nlohmann::ordered_json;

/// Builds the tree from the parser's events, so that limits bind before memory is spent.
class TreeBuilder final : public Json::json_sax_t {
public:
    Value root;

    bool null() override { return put({}); }
    bool boolean(bool value) override { return put(value); }
    bool number_integer(std::int64_t value) override { return put(value); }
    bool number_unsigned(std::uint64_t value) override {
        return std::in_range<std::int64_t>(value) ? put(value) : put(static_cast<double>(value));
    }
    bool number_float(double value, const std::string& /*text*/) override { return put(value); }
    bool string(std::string& value) override { return put(std::move(value)); }
    bool binary(Json::binary_t& /*value*/) override { return false; }
    bool start_object(std::size_t /*size*/) override { return descend(Value::object()); }
    bool start_array(std::size_t /*size*/) override { return descend(Value::list()); }
    bool end_object() override { return end_array(); }
    bool end_array() override {
        open_.pop_back();
        return true;
    }
    bool key(std::string& name) override {
        if (open_.back()->contains(name))
            throw Error(fmt::format("the key '{}' appears twice", name));
        if (open_.back()->size() == max_json_keys) {
            throw Error(fmt::format("an object has more than {} keys", max_json_keys));
        }
        key_ = std::move(name);
        return true;
    }
    bool parse_error(std::size_t /*at*/, const std::string& /*token*/,
                     const nlohmann::detail::exception& error) override {
        const std::string message = error.what();
        throw Error(message.substr(message.find(' ') + 1)); // drops the library's error code
    }

private:
    Value& next_slot() {
        if (open_.empty()) return root;
        if (open_.back()->is_object()) return (*open_.back())[key_];
        open_.back()->push_back({});
        return open_.back()->mutable_items().back();
    }
    bool put(Value value) {
        next_slot() = std::move(value);
        return true;
    }
    bool descend(Value branch) {
        if (open_.size() == max_json_depth)
            throw Error(fmt::format("nested more than {} deep", max_json_depth));
        open_.push_back(&(next_slot() = std::move(branch)));
        return true;
    }

    std::vector<Value*> open_;
    std::string key_;
};

} // namespace

Value parse_json(std::string_view text) {
    TreeBuilder builder;
    Json::sax_parse(text, &builder, Json::input_format_t::json, /*strict=*/true,
                    /*ignore_comments=*/true);
    return std::move(builder.root);
}

Value parse_value(std::string_view text) {
    Value value = text;
    // Comments are allowed in JSON, so `2020/*.mid` is kept from it.
    if (text.starts_with('[') || text.starts_with('{') || text.find('/') == std::string_view::npos)
        to_status([&] { value = parse_json(text); });
    return value;
}

std::pair<std::string, Value> parse_assignment(std::string_view assignment) {
    const std::size_t equals = assignment.find('=');
    if (equals == std::string_view::npos)
        throw UsageError("--set " + std::string(assignment) + ": expected NAME=VALUE");
    return {std::string(assignment.substr(0, equals)), parse_value(assignment.substr(equals + 1))};
}

Value read_json(const fs::path& path, std::size_t limit) {
    const std::string text = read_file(path, limit);
    return with_context(path.string(), [&] { return parse_json(text); });
}

std::string to_text(const Value& value) {
    return value.is_text() ? value.text() : to_json(value);
}

std::vector<std::string> texts_of(const Value& list) {
    std::vector<std::string> texts;
    texts.reserve(list.size());
    for (const Value& item : list.items()) texts.push_back(item.text());
    return texts;
}

} // namespace rostrum

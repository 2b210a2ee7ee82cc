#include "corpus/fields.hpp"

#include "corpus/listing.hpp"
#include "runtime/cancel.hpp"
#include "runtime/log.hpp"

#include <support/files.hpp>
#include <support/json_text.hpp>

#include <boost/algorithm/string/predicate.hpp>
#include <fmt/ranges.h>
#include <fnmatch.h>

#include <charconv>
#include <cmath>
#include <map>
#include <optional>
#include <set>

namespace rostrum::corpus {
namespace {

/// Each field's name and text, in the order of the path.
using Bindings = std::vector<std::pair<std::string, std::string>>;

constexpr const char* seed_field = "seed";

struct Field {
    std::size_t start;
    std::size_t end;
    std::string name;
};

std::optional<Field> first_field(std::string_view text, std::size_t from = 0) {
    for (std::size_t open = from; (open = text.find('{', open)) != std::string::npos; ++open) {
        const std::size_t close = text.find('}', open);
        if (close == std::string::npos) break;
        std::string name = field_name(text.substr(open + 1, close - open - 1));
        if (!name.empty()) return Field{open, close + 1, std::move(name)};
    }
    return std::nullopt;
}

/// Puts `replace(name)` in place of each field.
std::string with_fields(std::string_view text, const auto& replace) {
    std::string done;
    while (const auto field = first_field(text)) {
        done.append(text.substr(0, field->start)).append(replace(field->name));
        text.remove_prefix(field->end);
    }
    return done.append(text);
}

/// A glob for just this text. Braces and commas cannot be escaped, so any letter may stand there.
std::string glob_for(std::string_view text) {
    std::string glob;
    for (const char letter : text) {
        if (std::string_view("*?[\\").find(letter) != std::string::npos) glob += '\\';
        glob += std::string_view("{},").find(letter) == std::string::npos ? letter : '?';
    }
    return glob;
}

const std::string* bound_to(const Bindings& bindings, const std::string& name) {
    const auto found = std::ranges::find(bindings, name, &Bindings::value_type::first);
    return found == bindings.end() ? nullptr : &found->second;
}

/// Whether the fields that are still free could make `part` match `name`.
bool can_match(std::string_view part, const Bindings& bindings, const std::string& name) {
    const std::string glob = with_fields(part, [&](const std::string& field) {
        const std::string* value = bound_to(bindings, field);
        return value ? glob_for(*value) : "?*";
    });
    return std::ranges::any_of(expand_braces(glob), [&](const std::string& each) {
        return fnmatch(each.c_str(), name.c_str(), 0) == 0;
    });
}

bool has_text_seed(const Bindings& bindings) {
    const std::string* seed = bound_to(bindings, seed_field);
    return seed && seed->find_first_not_of("0123456789") != std::string::npos;
}

/// Binds the free fields of `part` so that it matches `name`, in the first way that `suits`.
/// A field takes all that it can, so that `{system}_{seed}` reads `big_rnn_1` as meant. Beside a
/// star it takes the least.
bool bind_fields(std::string_view part, const std::string& name, Bindings& bindings,
                 bool (*suits)(const Bindings&)) {
    if (!suits(bindings) || !can_match(part, bindings, name)) return false;
    auto field = first_field(part);
    while (field && bound_to(bindings, field->name)) field = first_field(part, field->end);
    if (!field) return true;
    std::vector<std::size_t> starts;
    for (std::size_t start = 0; start < name.size(); ++start) {
        if (can_match(part.substr(0, field->start), bindings, name.substr(0, start)))
            starts.push_back(start);
    }
    const bool takes_least = part.find('*') != std::string::npos;
    for (std::size_t tried = 0; tried < name.size(); ++tried) {
        const std::size_t length = takes_least ? tried + 1 : name.size() - tried;
        for (const std::size_t start : starts) {
            if (start + length > name.size()) break;
            bindings.emplace_back(field->name, name.substr(start, length));
            if (bind_fields(part, name, bindings, suits)) return true;
            bindings.pop_back();
        }
    }
    return false;
}

/// The seed is a number if it can be, or `{system}_{seed}_*` would read `big_rnn_1_0` as `big`.
bool bind_fields(std::string_view part, const std::string& name, Bindings& bindings) {
    return bind_fields(part, name, bindings, [](const auto& all) { return !has_text_seed(all); }) ||
           bind_fields(part, name, bindings, [](const auto&) { return true; });
}

void check_fields_stand_apart(std::string_view part) {
    for (auto field = first_field(part); field; field = first_field(part, field->end)) {
        const auto next = first_field(part, field->end);
        if ((next && next->start == field->end) || part.substr(0, field->start).ends_with('*') ||
            part.substr(field->end).starts_with('*'))
            throw UsageError(fmt::format(
                "in '{}', nothing shows where {{{}}} starts or ends: put some text beside it", part,
                field->name));
    }
}

/// Finds the values that the fields take, one part of the path at a time.
class FieldSearch {
public:
    explicit FieldSearch(const fs::path& pattern) {
        for (const fs::path& part : pattern) {
            const bool is_plain = parts_.empty() && fs::exists(folder_ / part);
            if (is_plain) folder_ /= part;
            if (is_plain || part.empty()) continue;
            parts_.push_back(part);
            if (first_field(part.native())) depth_ = parts_.size();
        }
    }

    bool has_fields() const { return depth_ > 0; }

    std::set<Bindings> run() {
        for (const std::string& part : std::span(parts_).first(depth_)) {
            if (part == "**") throw UsageError("'**' cannot stand before a field in a path");
            check_fields_stand_apart(part);
        }
        visit(folder_, 0, {});
        return std::move(found_);
    }

    fs::path path_of(const Bindings& bindings) const {
        const auto filled = [&](bool as_glob) {
            fs::path path = folder_;
            for (const std::string& part : parts_) {
                if (fs::exists(path / part)) {
                    path /= part;
                    continue;
                }
                path /= with_fields(part, [&](const std::string& field) {
                    const std::string* value = bound_to(bindings, field);
                    const std::string text = value ? *value : "{" + field + "}";
                    return as_glob && !fs::exists(path / text) ? glob_for(text) : text;
                });
            }
            return path;
        };
        return filled(!fs::exists(filled(false)));
    }

private:
    void visit(const fs::path& place, std::size_t at, const Bindings& bindings) {
        if (at == depth_) {
            if (fs::is_directory(place) || (at == parts_.size() && is_readable(place.native())))
                found_.insert(bindings);
            return;
        }
        if (!fs::is_directory(place)) return;
        if (fs::exists(place / parts_[at])) return visit(place / parts_[at], at + 1, bindings);
        for (const fs::directory_entry& entry : fs::directory_iterator(place)) {
            runtime::throw_if_cancelled();
            const std::string name = entry.path().filename();
            Bindings more = bindings;
            if (!is_hidden(name) && bind_fields(parts_[at], name, more))
                visit(entry.path(), at + 1, more);
        }
    }

    fs::path folder_;
    std::vector<std::string> parts_;
    /// The number of parts up to the last with a field.
    std::size_t depth_ = 0;
    std::set<Bindings> found_;
};

template <class Number> std::optional<Number> number_in(std::string_view text) {
    Number number{};
    const auto [end, failure] = std::from_chars(text.begin(), text.end(), number);
    return failure == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

Value labels_of(const Bindings& bindings, bool reads_numbers) {
    Value labels = Value::object();
    for (const auto& [field, text] : bindings) {
        labels[field] = text;
        // Past 2^53, numbers that differ would be taken for one.
        const auto number = number_in<double>(text);
        if (!reads_numbers || field == system_field || !number || !(std::abs(*number) < 0x1p53))
            continue;
        labels[field] = *number == std::round(*number) ? Value(std::llround(*number)) : *number;
    }
    return labels;
}

/// Numbers come first, by their size.
bool is_earlier_label(const Value& a, const Value& b) {
    if (a.is_number() != b.is_number()) return a.is_number();
    return a.is_number() ? a.number() < b.number() : a.text() < b.text();
}

std::string system_of(const Bindings& bindings) {
    const std::string* system = bound_to(bindings, system_field);
    return system ? *system : "";
}

void warn_of_left_out(std::string_view reason, std::span<const std::string> paths) {
    constexpr std::size_t most_named = 5;
    if (paths.empty()) return;
    log::warn(fmt::format(
        "left out, {}: {}{}", reason,
        fmt::join(paths.first(std::min(paths.size(), most_named)), ", "),
        paths.size() > most_named ? fmt::format(" and {} more", paths.size() - most_named) : ""));
}

} // namespace

std::vector<FieldMatch> match_fields(const fs::path& pattern) {
    if (!first_field(pattern.native())) return {};
    FieldSearch search(pattern);
    if (!search.has_fields()) return {};
    std::set<Bindings> found = search.run();
    const auto leave_out = [&](const auto& is_unwanted) {
        std::vector<std::string> paths;
        std::erase_if(found, [&](const Bindings& bindings) {
            if (!is_unwanted(bindings)) return false;
            paths.push_back(fs::proximate(search.path_of(bindings)));
            return true;
        });
        return paths;
    };
    const auto empty =
        leave_out([&](const auto& each) { return !has_music(search.path_of(each)); });
    if (found.empty())
        throw UsageError(fmt::format("no MIDI, ABC or MusicXML file matches {}", pattern.string()));
    warn_of_left_out("for want of music files", empty);
    // Beside `rnn_s1`, the folders `rnn_small` and `rnn_s1_old` are no further seeds.
    std::set<std::string> numbered;
    for (const Bindings& bindings : found) {
        if (!has_text_seed(bindings)) numbered.insert(system_of(bindings));
    }
    warn_of_left_out("since the other seeds are numbers", leave_out([&](const auto& each) {
                         return has_text_seed(each) && numbered.contains(system_of(each));
                     }));
    std::map<std::string, int> spellings;
    for (const Bindings& bindings : found) ++spellings[to_json(labels_of(bindings, true))];
    std::vector<FieldMatch> matches;
    for (const Bindings& bindings : found) {
        // Folders such as v1.1 and v1.10 stay apart, as text.
        const bool is_distinct = spellings[to_json(labels_of(bindings, true))] == 1;
        matches.push_back({search.path_of(bindings), labels_of(bindings, is_distinct)});
    }
    std::ranges::stable_sort(matches, [](const FieldMatch& a, const FieldMatch& b) {
        return std::ranges::lexicographical_compare(a.labels.items(), b.labels.items(),
                                                    is_earlier_label);
    });
    return matches;
}

fs::path before_fields(const fs::path& pattern) {
    constexpr const char* separators = "_-=. ";
    fs::path path;
    for (const fs::path& part : pattern) {
        const auto field = first_field(part.native());
        if (!field || fs::exists(path / part)) {
            path /= part;
            continue;
        }
        std::string lead = part.native().substr(0, field->start);
        lead.erase(lead.find_last_not_of(separators) + 1);
        const std::size_t word = lead.find_last_of(separators) + 1;
        if (boost::istarts_with(field->name, lead.substr(word))) lead.erase(word);
        return path / lead.erase(lead.find_last_not_of(separators) + 1);
    }
    return path;
}

} // namespace rostrum::corpus

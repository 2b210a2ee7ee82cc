#include "kit/arrangement/casting.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <set>

namespace rostrum::generators::arrangement {
namespace {

bool is_same_word(std::string_view one, std::string_view other) {
    const auto lower = [](unsigned char letter) {
        return letter == ' ' ? '_' : std::tolower(letter);
    };
    return std::ranges::equal(one, other, {}, lower, lower);
}

std::vector<std::string> words_of(const Role& role) {
    if (role.is_harmony) return {};
    std::vector words{role.family()};
    if (!role.name.empty()) words.push_back(role.name);
    if (role.is_melody) words.emplace_back("melody");
    if (!role.is_melody && !role.is_drums && role.thickness >= 2) words.emplace_back("chords");
    return words;
}

bool are_namesakes(const Role& one, const Role& other) {
    // A notation program's "Piano" is any part, and need not be the corpus's "PIANO".
    return !one.name.empty() && one.name == other.name;
}

const Role* namesake_in(const Song& song, const Role& role) {
    const auto found = std::ranges::find_if(
        song.parts, [&](const Part& part) { return are_namesakes(part.role, role); });
    return found == song.parts.end() ? nullptr : &found->role;
}

std::string known_words(std::span<const Song> layouts) {
    std::set<std::string> words;
    for (const Song& layout : layouts) {
        for (const Part& part : layout.parts)
            std::ranges::move(words_of(part.role), std::inserter(words, words.end()));
    }
    return fmt::format("{}", fmt::join(words, ", "));
}

/// Names decide first. Drums stand only for drums.
double distance(const Role& own, const Role& other) {
    if (own.is_drums != other.is_drums) return std::numeric_limits<double>::infinity();
    if (are_namesakes(own, other)) return -1;
    // Some track is always taken for the melody, so only a single line is believed to be it.
    const bool is_tune = own.is_melody && own.thickness < 2;
    return (std::abs(own.height - other.height) / 6.0) +
           (std::abs(own.thickness - other.thickness) / 2.0) +
           (std::abs(own.pace - other.pace) / 3.0) +
           (own.program / 8 == other.program / 8 ? 0 : 1) + (is_tune == other.is_melody ? 0 : 3);
}

/// The layout's roles that are left when each of the song's parts has taken the nearest.
std::vector<Role> lacking_roles(const Song& song, const Song& layout) {
    std::vector<std::tuple<double, std::size_t, std::size_t>> pairs;
    for (std::size_t own = harmony + 1; own < song.parts.size(); ++own) {
        for (std::size_t other = harmony + 1; other < layout.parts.size(); ++other)
            pairs.emplace_back(distance(song.parts[own].role, layout.parts[other].role), own,
                               other);
    }
    std::ranges::sort(pairs);
    std::vector<bool> is_cast(song.parts.size());
    std::vector<bool> is_taken(layout.parts.size());
    for (const auto& [apart, own, other] : pairs) {
        if (std::isfinite(apart) && !is_cast[own] && !is_taken[other])
            is_cast[own] = is_taken[other] = true;
    }
    std::vector<Role> roles;
    for (std::size_t index = harmony + 1; index < layout.parts.size(); ++index) {
        if (!is_taken[index]) roles.push_back(layout.parts[index].role);
    }
    return roles;
}

const Role* role_called(const Song& song, std::string_view word) {
    // A track's own name comes before a family's, as POP909's PIANO does before its other pianos.
    const auto is_word = [&](std::string_view own) { return is_same_word(own, word); };
    const Role* found = nullptr;
    for (const std::size_t index : writing_order(song)) {
        const Role& role = song.parts[index].role;
        if (!word.empty() && is_word(role.name)) return &role;
        if (found == nullptr && std::ranges::any_of(words_of(role), is_word)) found = &role;
    }
    return found;
}

/// One of the layouts that are `eligible`, and nearest to the song in metre and tempo. Null if none
/// is.
template <class Eligible>
const Song* draw_near(const Song& song, std::span<const Song> layouts, Random& random,
                      Eligible eligible) {
    std::vector<const Song*> nearest;
    for (const Song& layout : layouts) {
        if (eligible(layout)) nearest.push_back(&layout);
    }
    std::ranges::stable_sort(nearest, {}, [&](const Song* layout) {
        return std::abs(
                   std::log2(layout->style.quarters_per_minute / song.style.quarters_per_minute)) +
               (layout->style.steps_per_bar(quarter) == song.style.steps_per_bar(quarter) ? 0
                                                                                          : 0.5);
    });
    const std::size_t choices = std::min(nearest.size(), 8 + (nearest.size() / 8));
    return nearest.empty() ? nullptr : nearest[random.below(choices)];
}

} // namespace

std::vector<Role> roles_to_add(const Song& song, std::span<const std::string> words,
                               std::span<const Song> layouts, Random& random) {
    if (words.empty()) {
        const Song* layout = draw_near(song, layouts, random, [&](const Song& each) {
            return !lacking_roles(song, each).empty();
        });
        return layout != nullptr ? lacking_roles(song, *layout) : std::vector<Role>{};
    }
    std::vector<Role> roles;
    for (const std::string& word : words) {
        const Song* layout = draw_near(song, layouts, random, [&](const Song& each) {
            return role_called(each, word) != nullptr;
        });
        if (layout == nullptr) {
            throw UsageError(
                fmt::format("this model cannot add '{}'; it knows {}", word, known_words(layouts)));
        }
        Role& role = roles.emplace_back(*role_called(*layout, word));
        // A track that is asked for should be heard.
        role.activity = std::max(role.activity, 4);
    }
    return roles;
}

std::vector<Role> cast_opening(Song& song, std::span<const Song> layouts, Random& random) {
    const std::span tracks = std::span(song.parts).subspan(harmony + 1);
    const Song* layout = draw_near(song, layouts, random, [&](const Song& each) {
        return std::ranges::all_of(
            tracks, [&](const Part& part) { return namesake_in(each, part.role) != nullptr; });
    });
    if (layout == nullptr) return {};
    for (Part& part : tracks) part.role.activity = namesake_in(*layout, part.role)->activity;
    std::vector<Role> roles = lacking_roles(song, *layout);
    std::erase_if(roles, [&](const Role& role) {
        const auto has_it = [&](const Song& each) { return namesake_in(each, role) != nullptr; };
        return 10 * std::ranges::count_if(layouts, has_it) < 9 * std::ssize(layouts);
    });
    return roles;
}

} // namespace rostrum::generators::arrangement

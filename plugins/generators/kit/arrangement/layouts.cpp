#include "kit/arrangement/layouts.hpp"

#include "kit/arrangement/vocabulary.hpp"

#include <rostrum/music/instruments.hpp>

#include <fmt/ranges.h>

#include <cctype>
#include <map>
#include <set>

namespace rostrum::generators::arrangement {
namespace {

struct RoleField {
    const char* name;
    int Role::* member;
    int most;
};

constexpr std::array<RoleField, 8> role_fields{{{"program", &Role::program, 127},
                                                {"height", &Role::height, 127},
                                                {"spread", &Role::spread, 15},
                                                {"thickness", &Role::thickness, 9},
                                                {"pace", &Role::pace, 10},
                                                {"length", &Role::length, lengths - 1},
                                                {"loudness", &Role::loudness, loudnesses - 1},
                                                {"activity", &Role::activity, 8}}};

std::string family_name(const Role& role) {
    return role.is_drums ? "drums" : instrument_families.at(role.program / 8);
}

bool is_same_word(std::string_view one, std::string_view other) {
    const auto lower = [](unsigned char letter) {
        return letter == ' ' ? '_' : std::tolower(letter);
    };
    return std::ranges::equal(one, other, {}, lower, lower);
}

std::vector<std::string> words_of(const Role& role) {
    if (role.is_harmony) return {};
    std::vector words{family_name(role)};
    if (!role.name.empty()) words.push_back(role.name);
    if (role.is_melody) words.emplace_back("melody");
    if (!role.is_melody && !role.is_drums && role.thickness >= 2) words.emplace_back("chords");
    return words;
}

Value store_plan(const Part& part) {
    Form form;
    std::string played;
    for (const Cell& cell : part.cells) {
        form.push_back(cell.form);
        played += cell.rests ? '.' : 'x';
    }
    return Value::object({{"played", played}, {"form", store_form(form)}});
}

Value store_track(const Part& part, bool keeps_name) {
    Value stored = store_plan(part);
    stored["name"] = keeps_name ? part.role.name : family_name(part.role);
    stored["drums"] = part.role.is_drums;
    stored["melody"] = part.role.is_melody;
    for (const RoleField& field : role_fields) stored[field.name] = part.role.*field.member;
    return stored;
}

Role load_role(const StateField& stored) {
    Role role{.name = stored["name"].text(),
              .is_drums = stored["drums"].boolean(),
              .is_melody = stored["melody"].boolean()};
    for (const auto& [name, member, most] : role_fields)
        role.*member = stored[name].integer(0, most);
    return role;
}

Part load_part(Role role, const StateField& stored, int bars) {
    Part part{.role = std::move(role)};
    const Form form = load_form(stored["form"]);
    const std::string_view played = stored["played"].text();
    if (std::ssize(form) != bars) stored["form"].reject("as long as its style has bars");
    if (played.size() != form.size() || played.find_first_not_of("x.") != std::string_view::npos ||
        played.find('x') == std::string_view::npos) {
        stored["played"].reject("an x or a dot for each bar, with some x");
    }
    for (std::size_t bar = 0; bar < form.size(); ++bar)
        part.cells.push_back({.form = form[bar], .rests = played[bar] == '.', .is_planned = true});
    return part;
}

/// Names decide first. Drums stand only for drums.
double distance(const Role& own, const Role& other) {
    if (own.is_drums != other.is_drums || own.is_harmony != other.is_harmony)
        return std::numeric_limits<double>::infinity();
    if (is_named(own, other.name)) return -1;
    // Some track is always taken for the melody, so only a single line is believed to be it.
    const bool is_tune = own.is_melody && own.thickness < 2;
    return (std::abs(own.height - other.height) / 6.0) +
           (std::abs(own.thickness - other.thickness) / 2.0) +
           (std::abs(own.pace - other.pace) / 3.0) +
           (own.program / 8 == other.program / 8 ? 0 : 1) + (is_tune == other.is_melody ? 0 : 3);
}

} // namespace

Value store_layouts(std::span<const Song* const> songs) {
    constexpr std::size_t most_layouts = 400;
    std::map<std::string, std::size_t> uses;
    for (const Song* song : songs) {
        std::set<std::string> names;
        for (const Part& part : std::span(song->parts).subspan(harmony + 1))
            names.insert(part.role.name);
        for (const std::string& name : names) ++uses[name];
    }
    const std::size_t count = std::min(songs.size(), most_layouts);
    std::vector<Style> styles;
    Value layouts = Value::list();
    for (std::size_t index = 0; index < count; ++index) {
        const Song& song = *songs[index * songs.size() / count];
        styles.push_back(song.style);
        styles.back().bars = song.bars();
        Value tracks = Value::list();
        for (const Part& part : std::span(song.parts).subspan(harmony + 1))
            tracks.push_back(store_track(part, 20 * uses[part.role.name] >= songs.size()));
        layouts.push_back(Value::object({{"minor", song.is_minor},
                                         {"harmony", store_plan(song.parts[harmony])},
                                         {"tracks", std::move(tracks)}}));
    }
    return Value::object({{"styles", store_styles(styles)}, {"layouts", std::move(layouts)}});
}

std::vector<Song> load_layouts(const StateField& state) {
    const std::vector<Style> styles = load_styles(state["styles"]);
    const std::vector<StateField> stored = state["layouts"].items();
    if (stored.size() != styles.size()) state["layouts"].reject("one for each style");
    std::vector<Song> layouts;
    for (std::size_t index = 0; index < stored.size(); ++index) {
        Song song{.style = styles[index], .is_minor = stored[index]["minor"].boolean()};
        const StateField tracks = stored[index]["tracks"];
        song.parts.push_back(load_part(harmony_role(), stored[index]["harmony"], song.style.bars));
        for (const StateField& track : tracks.items())
            song.parts.push_back(load_part(load_role(track), track, song.style.bars));
        if (song.parts.size() > most_parts + 1)
            tracks.reject(fmt::format("{} at most", most_parts));
        while (song.bars() < song.style.bars)
            add_bar(song.barlines, song.style.steps_per_bar(quarter));
        song.barlines.resize(song.style.bars + 1);
        layouts.push_back(std::move(song));
    }
    return layouts;
}

bool is_named(const Role& role, std::string_view name) {
    return !name.empty() && is_same_word(role.name, name);
}

bool answers_to(const Role& role, std::string_view word) {
    return std::ranges::any_of(words_of(role),
                               [&](const auto& own) { return is_same_word(own, word); });
}

std::string known_words(std::span<const Song> layouts) {
    std::set<std::string> words;
    for (const Song& layout : layouts) {
        for (const Part& part : layout.parts)
            std::ranges::move(words_of(part.role), std::inserter(words, words.end()));
    }
    return fmt::format("{}", fmt::join(words, ", "));
}

std::vector<int> match_parts(const Song& song, const Song& layout) {
    std::vector<std::tuple<double, std::size_t, int>> pairs;
    for (std::size_t own = 0; own < song.parts.size(); ++own) {
        for (int other = 0; other < std::ssize(layout.parts); ++other)
            pairs.emplace_back(distance(song.parts[own].role, layout.parts[other].role), own,
                               other);
    }
    std::ranges::sort(pairs);
    std::vector<int> matches(song.parts.size(), -1);
    for (const auto& [apart, own, other] : pairs) {
        if (std::isfinite(apart) && matches[own] < 0 && std::ranges::count(matches, other) == 0)
            matches[own] = other;
    }
    return matches;
}

} // namespace rostrum::generators::arrangement

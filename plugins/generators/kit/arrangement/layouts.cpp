#include "kit/arrangement/layouts.hpp"

#include "kit/arrangement/vocabulary.hpp"

#include <fmt/format.h>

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
    stored["name"] = keeps_name ? part.role.name : part.role.family();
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

} // namespace rostrum::generators::arrangement

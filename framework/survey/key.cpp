#include "survey/key.hpp"

#include <support/files.hpp>
#include <support/json_text.hpp>

#include <fmt/format.h>

#include <set>

namespace rostrum::survey {

namespace {

/// The analysis takes a round's songs side by side, so an edited key must not lack one.
void check_rounds(const Key& key) {
    std::set<std::string> systems;
    std::set<std::pair<std::size_t, std::string>> places;
    for (const Song& song : key.songs) {
        if (song.round >= key.songs.size()) throw Error("a song's round is out of range");
        systems.insert(song.system);
        places.emplace(song.round, song.system);
    }
    if (key.design.human && !systems.contains(*key.design.human))
        throw Error("it has no song of the human set");
    if (needs_whole_rounds(key.design) && (places.size() != key.songs.size() ||
                                           places.size() != systems.size() * rounds_of(key).size()))
        throw Error("not every round has one song of each system");
}

} // namespace

int checked_format(const Value& saved) {
    for (int known = 1; known <= format; ++known) {
        if (saved["format"] == known) return known;
    }
    throw Error(fmt::format("its format is not one from 1 to {}", format));
}

std::vector<std::vector<std::size_t>> rounds_of(const Key& key) {
    std::vector<std::vector<std::size_t>> rounds;
    for (std::size_t song = 0; song < key.songs.size(); ++song) {
        rounds.resize(std::max(rounds.size(), key.songs[song].round + 1));
        rounds[key.songs[song].round].push_back(song);
    }
    return rounds;
}

std::vector<Question> questions(Task task, bool quality_alone) {
    if (task == Task::choice)
        return {{"preferred", "Preference", "Which of the two is the better piece of music?"}};
    if (task == Task::human)
        return {{"human", "Human or machine", "Did a person write this piece, or a machine?"}};
    const Question quality{"quality", "Musical quality",
                           "How pleasing is it to listen to? 1: it does not sound like music. 5: a "
                           "skilled composer could have written it."};
    if (quality_alone) return {quality};
    return {{"theme", "Theme",
             "Does one musical idea run through it? 1: its passages are unrelated. 5: a clear idea "
             "returns and develops."},
            {"completeness", "Completeness",
             "Is it a whole piece? 1: it wanders and breaks off. 5: it has a beginning, a course "
             "and a convincing end."},
            quality};
}

Value describe(const std::vector<Question>& questions) {
    Value list = Value::list();
    for (const auto& [name, title, guideline] : questions) {
        list.push_back(Value::object({{"name", name}, {"title", title}, {"guideline", guideline}}));
    }
    return list;
}

Value describe(const Key& key) {
    Value described = Value::object({{"format", key.format},
                                     {"survey", key.survey},
                                     {"title", key.title},
                                     {"design", to_value(key.design)},
                                     {"questions", describe(key.questions)}});
    for (const auto& [id, system, name, features, round, judge] : key.songs) {
        described["songs"].push_back(Value::object({{"id", id},
                                                    {"system", system},
                                                    {"name", name},
                                                    {"round", round},
                                                    {"judge", judge},
                                                    {"features", features}}));
    }
    return described;
}

Key read_key(const std::filesystem::path& file) {
    if (!fs::exists(file)) throw UsageError(fmt::format("there is no key at {}", file.string()));
    const std::string text = read_file(file);
    try {
        const Value saved = parse_json(text);
        const int saved_format = checked_format(saved);
        if (saved["songs"].items().empty() || saved["questions"].items().empty())
            throw Error("it lists no songs or no questions");
        Key key{.format = saved_format,
                .survey = saved["survey"].text(),
                .title = saved["title"].text()};
        if (key.format > 1) key.design = results::survey_design(saved["design"]);
        for (const Value& question : saved["questions"].items()) {
            key.questions.push_back(
                {question["name"].text(), question["title"].text(), question["guideline"].text()});
        }
        for (const Value& song : saved["songs"].items()) {
            key.songs.push_back(
                {song["id"].text(), song["system"].text(), song["name"].text(), song["features"]});
            if (key.format > 1)
                key.songs.back().round = static_cast<std::size_t>(song["round"].integer());
            if (song["judge"].is_number()) key.songs.back().judge = song["judge"].number();
        }
        check_rounds(key);
        return key;
    } catch (const Error& error) {
        throw UsageError(fmt::format("{} is not a survey's key: {}", file.string(), error.what()));
    }
}

} // namespace rostrum::survey

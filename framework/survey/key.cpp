#include "survey/key.hpp"

#include <support/files.hpp>
#include <support/json_text.hpp>

#include <fmt/format.h>

namespace rostrum::survey {

std::vector<Question> questions(bool quality_alone) {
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
    Value described = Value::object({{"format", format},
                                     {"survey", key.survey},
                                     {"title", key.title},
                                     {"questions", describe(key.questions)}});
    for (const auto& [id, system, name, features] : key.songs) {
        described["songs"].push_back(Value::object(
            {{"id", id}, {"system", system}, {"name", name}, {"features", features}}));
    }
    return described;
}

Key read_key(const std::filesystem::path& file) {
    if (!fs::exists(file)) throw UsageError(fmt::format("there is no key at {}", file.string()));
    const std::string text = read_file(file);
    try {
        const Value saved = parse_json(text);
        if (saved["format"] != format) throw Error(fmt::format("its format is not {}", format));
        if (saved["songs"].items().empty() || saved["questions"].items().empty())
            throw Error("it lists no songs or no questions");
        Key key{.survey = saved["survey"].text(), .title = saved["title"].text()};
        for (const Value& question : saved["questions"].items()) {
            key.questions.push_back(
                {question["name"].text(), question["title"].text(), question["guideline"].text()});
        }
        for (const Value& song : saved["songs"].items()) {
            key.songs.push_back(
                {song["id"].text(), song["system"].text(), song["name"].text(), song["features"]});
        }
        return key;
    } catch (const Error& error) {
        throw UsageError(fmt::format("{} is not a survey's key: {}", file.string(), error.what()));
    }
}

} // namespace rostrum::survey

#include "survey/answers.hpp"

#include <support/files.hpp>
#include <support/json_text.hpp>

#include <algorithm>
#include <map>

#include <fmt/format.h>

namespace rostrum::survey {
namespace {

constexpr std::size_t largest_answer_file = 16U << 20U;

/// Each with the name to show for it.
std::vector<std::pair<std::string, fs::path>> answer_files(std::span<const fs::path> paths) {
    std::vector<std::pair<std::string, fs::path>> files;
    for (const fs::path& path : paths) {
        if (!fs::exists(path)) throw UsageError(fmt::format("{} does not exist", path.string()));
        if (!fs::is_directory(path)) {
            files.emplace_back(path.filename(), path);
            continue;
        }
        for (const auto& entry : fs::recursive_directory_iterator(path)) {
            const std::string name = entry.path().filename();
            // Mail programs and browsers add endings of their own, as in `answers.json.txt`.
            if (entry.is_regular_file() && !name.starts_with('.') &&
                (name.starts_with("answers") || name.ends_with(".json"))) {
                files.emplace_back(entry.path().lexically_relative(path), entry.path());
            }
        }
    }
    std::ranges::sort(files);
    return files;
}

bool yes_or_no(const Value& answer) {
    if (answer.type() != Value::Type::boolean)
        throw Error("incomplete: the questions on experience are not answered");
    return answer.boolean();
}

Listener parse_listener(const Key& key, const Value& saved, const std::string& file) {
    if (!saved["listener"].is_text() || !saved["saved"].is_text())
        throw Error("it is not an answer file");
    if (saved["format"] != format) throw Error(fmt::format("its format is not {}", format));
    if (saved["survey"] != key.survey) throw Error("it answers another survey");
    const bool educated = yes_or_no(saved["experience"]["education"]);
    const bool plays = yes_or_no(saved["experience"]["instrument"]);
    Listener listener{.file = file,
                      .id = saved["listener"].text(),
                      .saved = saved["saved"].text(),
                      .experienced = educated && plays};
    std::size_t missing = 0;
    for (const Question& question : key.questions) {
        auto& ratings = listener.ratings.emplace_back();
        for (const Song& song : key.songs) {
            const Value& rating = saved["ratings"][song.id][question.name];
            if (rating.is_null()) {
                ++missing;
            } else if (rating.is_number() &&
                       rating == std::clamp<std::int64_t>(rating.integer(), 1, 5)) {
                ratings.push_back(rating.number());
            } else {
                throw Error("it holds a rating that is not 1, 2, 3, 4 or 5");
            }
        }
    }
    if (missing > 0)
        throw Error(fmt::format("incomplete: it lacks {} of {} ratings", missing,
                                key.questions.size() * key.songs.size()));
    return listener;
}

} // namespace

Answers read_answers(const Key& key, std::span<const fs::path> paths) {
    Answers answers;
    std::map<std::string, std::vector<Listener>> by_listener;
    for (const auto& [name, file] : answer_files(paths)) {
        try {
            std::string text;
            read_file(file, text, largest_answer_file);
            const Value saved = parse_json(text);
            // The key and an earlier analysis may well lie among the answers.
            if (saved["survey"] == key.survey && saved.contains("questions")) continue;
            Listener listener = parse_listener(key, saved, name);
            by_listener[listener.id].push_back(std::move(listener));
        } catch (const Error& error) {
            answers.left_out.push_back({.file = name, .reason = error.what()});
        }
    }
    for (auto& [id, files] : by_listener) {
        std::ranges::stable_sort(files, std::greater{}, &Listener::saved);
        for (const Listener& repeat : std::span(files).subspan(1)) {
            answers.left_out.push_back(
                {.file = repeat.file, .reason = "repeated: the same listener as " + files[0].file});
        }
        answers.listeners.push_back(std::move(files[0]));
    }
    return answers;
}

} // namespace rostrum::survey

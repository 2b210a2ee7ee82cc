#include "survey/answers.hpp"

#include <support/files.hpp>
#include <support/json_text.hpp>

#include <algorithm>
#include <map>

#include <fmt/format.h>

namespace rostrum::survey {
namespace {

constexpr std::size_t largest_answer_file = 16U << 20U;

using NamedFiles = std::vector<std::pair<std::string, fs::path>>;

/// Lists every entry whatever its name, since mail programs and people rename files. An entry that
/// is no answer file is then named as left out, and so is a folder that cannot be searched.
void list_folder(const fs::path& root, const fs::path& folder, NamedFiles& files,
                 std::vector<LeftOut>& left_out) {
    std::error_code error;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
        const std::string name = entry.path().lexically_relative(root);
        std::error_code ignored;
        if (!entry.is_directory(ignored)) {
            files.emplace_back(name, entry.path());
        } else if (entry.is_symlink(ignored) || entry.path().filename().string().starts_with('.')) {
            left_out.push_back({name, "it is a hidden or linked folder; name it to have it read"});
        } else {
            list_folder(root, entry.path(), files, left_out);
        }
    }
    if (error) left_out.push_back({folder.lexically_relative(root), error.message()});
}

/// Returns the files with the names to show for them.
NamedFiles answer_files(std::span<const fs::path> paths, std::vector<LeftOut>& left_out) {
    NamedFiles files;
    for (const fs::path& path : paths) {
        if (!fs::exists(path)) throw UsageError(fmt::format("{} does not exist", path.string()));
        if (fs::is_directory(path)) {
            list_folder(path, path, files, left_out);
        } else {
            files.emplace_back(path.filename(), path);
        }
    }
    std::ranges::sort(files);
    std::ranges::sort(left_out, {}, &LeftOut::file);
    return files;
}

bool yes_or_no(const Value& answer) {
    if (answer.type() != Value::Type::boolean)
        throw Error("incomplete: the questions on experience are not answered");
    return answer.boolean();
}

double rating_of(const Value& answer, Task task) {
    if (task == Task::human) {
        if (answer.type() == Value::Type::boolean) return answer.boolean() ? 1 : 0;
        throw Error("it holds an answer that is not true or false");
    }
    if (answer.is_number() && answer == std::clamp<std::int64_t>(answer.integer(), 1, 5))
        return answer.number();
    throw Error("it holds a rating that is not 1, 2, 3, 4 or 5");
}

/// Both give the listener its answers on the songs of one round, and return how many there are.
std::size_t read_ratings(const Key& key, std::span<const std::size_t> round, const Value& saved,
                         Listener& listener) {
    std::size_t found = 0;
    for (const std::size_t song : round) {
        for (std::size_t question = 0; question < key.questions.size(); ++question) {
            const Value& answer = saved[key.songs[song].id][key.questions[question].name];
            if (answer.is_null()) continue;
            listener.ratings[question][song] = rating_of(answer, key.design.task);
            ++found;
        }
    }
    return found;
}

std::size_t read_choices(const Key& key, std::span<const std::size_t> round, const Value& saved,
                         Listener& listener) {
    std::size_t found = 0;
    std::map<std::size_t, double> wins;
    for (const std::size_t first : round) {
        for (const std::size_t second : round) {
            const std::string& first_id = key.songs[first].id;
            const std::string& second_id = key.songs[second].id;
            const Value& answer =
                saved[fmt::format("{} {}", first_id, second_id)][key.questions[0].name];
            if (answer.is_null()) continue;
            if (answer != first_id && answer != second_id)
                throw Error("it prefers a song that is not one of the pair");
            const auto [winner, loser] =
                answer == first_id ? std::pair(first, second) : std::pair(second, first);
            if (!listener.choices.emplace(winner, loser).second ||
                listener.choices.contains({loser, winner}))
                throw Error("it answers for one pair twice");
            ++wins[winner];
            ++found;
        }
    }
    if (found == 0) return 0;
    for (const std::size_t song : round)
        listener.ratings[0][song] = wins[song] / static_cast<double>(round.size() - 1);
    return found;
}

Listener parse_listener(const Key& key, const Value& saved, const std::string& file) {
    if (!saved["listener"].is_text() || !saved["saved"].is_text())
        throw Error("it is not an answer file");
    checked_format(saved);
    if (saved["survey"] != key.survey) throw Error("it answers another survey");
    const bool educated = yes_or_no(saved["experience"]["education"]);
    const bool plays = yes_or_no(saved["experience"]["instrument"]);
    Listener listener{.file = file,
                      .id = saved["listener"].text(),
                      .saved = saved["saved"].text(),
                      .experienced = educated && plays};
    listener.ratings.assign(key.questions.size(),
                            std::vector(key.songs.size(), results::undefined));
    const auto rounds = rounds_of(key);
    const bool is_choice = key.design.task == Task::choice;
    std::size_t found = 0;
    std::size_t rounds_begun = 0;
    std::size_t asked = 0;
    for (const auto& round : rounds) {
        const std::size_t own =
            (is_choice ? read_choices : read_ratings)(key, round, saved["ratings"], listener);
        found += own;
        rounds_begun += own > 0 ? 1 : 0;
        asked +=
            is_choice ? round.size() * (round.size() - 1) / 2 : round.size() * key.questions.size();
    }
    const std::size_t rounds_heard = key.design.per_listener.value_or(rounds.size());
    asked = asked * rounds_heard / rounds.size();
    if (rounds_begun > rounds_heard)
        throw Error("it answers for more songs than a listener is given");
    if (found < asked)
        throw Error(fmt::format("incomplete: it lacks {} of {} {}", asked - found, asked,
                                key.design.task == Task::ratings ? "ratings" : "answers"));
    return listener;
}

} // namespace

Answers read_answers(const Key& key, std::span<const fs::path> paths) {
    Answers answers;
    std::map<std::string, std::vector<Listener>> by_listener;
    for (const auto& [name, file] : answer_files(paths, answers.left_out)) {
        try {
            std::string text;
            read_file(file, text, largest_answer_file);
            const Value saved = parse_json(text);
            if (saved["survey"] == key.survey && saved.contains("questions"))
                throw Error("it is the survey's key or analysis");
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

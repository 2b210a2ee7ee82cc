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

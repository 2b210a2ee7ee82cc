/// The key of a survey: what listeners must not see.
#pragma once

#include <rostrum/survey_analysis.hpp>
#include <rostrum/value.hpp>

#include <filesystem>
#include <string>
#include <vector>

namespace rostrum::survey {

/// Keys, pages, answer files and analyses carry this format number. Format 1 had only ratings, and
/// every listener heard every song.
inline constexpr int format = 2;

/// Throws unless a stored file's `format` is one that can be read.
int checked_format(const Value& saved);

struct Question {
    std::string name;
    std::string title;
    std::string guideline;
};

using Design = results::SurveyDesign;
using Task = results::SurveyTask;

/// What listeners are asked. Ratings are of theme, completeness and musical quality, or of the last
/// alone.
std::vector<Question> questions(Task task, bool quality_alone);

/// Whether songs are heard or compared round by round, so that no round may lack a system.
inline bool needs_whole_rounds(const Design& design) {
    return design.task != Task::ratings || design.per_listener;
}

struct Song {
    std::string id; ///< The page knows the song by this alone.
    std::string system;
    std::string name;
    Value features; ///< Each metric has a number, an array or null here.
    /// A round has one song of each system, and songs whose files are named alike share one.
    std::size_t round = 0;
    double judge = results::undefined; ///< The judge's score.
};

struct Key {
    int format = survey::format;
    std::string survey; ///< A digest of the questions and the music, which answer files repeat.
    std::string title;
    Design design;
    std::vector<Question> questions;
    std::vector<Song> songs;
};

/// The indices of each round's songs, in the key's order.
std::vector<std::vector<std::size_t>> rounds_of(const Key& key);

Value describe(const std::vector<Question>& questions);
Value describe(const Key& key);
Key read_key(const std::filesystem::path& file);

} // namespace rostrum::survey

/// The key of a survey: what listeners must not see.
#pragma once

#include <rostrum/value.hpp>

#include <filesystem>
#include <string>
#include <vector>

namespace rostrum::survey {

/// Keys, answer files and analyses carry this format number.
inline constexpr int format = 1;

struct Question {
    std::string name;
    std::string title;
    std::string guideline;
};

/// Returns the questions on theme, completeness and musical quality, or the last alone.
std::vector<Question> questions(bool quality_alone);

struct Song {
    std::string id; ///< The page knows the song by this alone.
    std::string system;
    std::string name;
    Value features; ///< Each metric has a number, an array or null here.
};

struct Key {
    std::string survey; ///< A digest of the questions and the music, which answer files repeat.
    std::string title;
    std::vector<Question> questions;
    std::vector<Song> songs;
};

Value describe(const std::vector<Question>& questions);
Value describe(const Key& key);
Key read_key(const std::filesystem::path& file);

} // namespace rostrum::survey

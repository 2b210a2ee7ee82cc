/// Reads the files that listeners saved, and decides which count.
#pragma once

#include <rostrum/survey_analysis.hpp>

#include <filesystem>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "survey/key.hpp"

namespace rostrum::survey {

struct Listener {
    std::string file;
    std::string id;
    std::string saved; ///< The time is in ISO 8601, so a later one compares as greater.
    bool experienced = false;
    /// These go by question, then by song, both in the key's order, with NaN for a song not heard.
    /// A song taken for human has 1, and in a choice it has the share of its pairs that it won.
    std::vector<std::vector<double>> ratings{};
    /// Each song that was preferred, with the one that it was preferred to.
    std::set<std::pair<std::size_t, std::size_t>> choices{};
};

using LeftOut = results::LeftOutFile;

struct Answers {
    std::vector<Listener> listeners;
    std::vector<LeftOut> left_out;
};

/// `paths` are files, and folders whose files are all tried. Of a listener's complete files, the
/// latest counts.
Answers read_answers(const Key& key, std::span<const std::filesystem::path> paths);

} // namespace rostrum::survey

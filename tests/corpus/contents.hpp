#pragma once

#include "corpus/corpus.hpp"

namespace rostrum::test {

using Names = std::vector<std::string>;

inline std::vector<Score> scores_of(const corpus::Corpus& pieces) {
    std::vector<Score> scores;
    pieces.for_each([&](const Piece& piece) { scores.emplace_back(piece); });
    return scores;
}

inline Names names_of(const corpus::Corpus& pieces) {
    Names names;
    for (const Score& score : scores_of(pieces)) names.push_back(score.name);
    return names;
}

} // namespace rostrum::test

#include "corpus/scores.hpp"
#include "corpus/selector.hpp"
#include "corpus/transforms.hpp"
#include "engine/session.hpp"
#include "engine/sets.hpp"
#include "formats/formats.hpp"

#include <rostrum/music_files.hpp>

namespace rostrum {

Score read_piece(Pieces::Items::value_type item) {
    if (const auto* shared = std::get_if<SharedScore>(&item)) {
        Score score = *shared->score;
        corpus::check_score(score);
        score.normalise();
        return score;
    }
    std::optional<Score> first;
    engine::open_set({Pieces::Items{std::move(item)}}).for_each([&](const Piece& piece) {
        if (!first) first.emplace(piece);
    });
    first.value().normalise();
    return std::move(*first);
}

std::string to_midi(const Piece& piece) {
    return formats::write_midi(piece);
}

std::vector<Score> Engine::read(const Pieces& set, const std::string& tracks) {
    const engine::Session session(*state_);
    const corpus::Corpus pieces = engine::open_set(set);
    corpus::Selector(tracks).check_names({&pieces, 1});
    std::vector<Score> scores;
    corpus::select(pieces, tracks).map([&](Score& score) -> corpus::Commit {
        score.normalise();
        return [&scores, own = score]() mutable { scores.push_back(std::move(own)); };
    });
    return scores;
}

} // namespace rostrum

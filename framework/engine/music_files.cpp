#include "corpus/fault_markers.hpp"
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
    corpus::for_each_marked(engine::open_set({Pieces::Items{std::move(item)}}), [&](Score score) {
        if (!first) first = std::move(score);
    });
    return std::move(first).value();
}

std::string to_midi(const Piece& piece) {
    return formats::write_midi(piece);
}

std::vector<Score> Engine::read(const Pieces& set, const std::string& tracks) {
    const engine::Session session(*state_);
    const corpus::Corpus pieces = engine::open_set(set);
    corpus::Selector(tracks).check_names({&pieces, 1});
    std::vector<Score> scores;
    corpus::for_each_marked(corpus::select(pieces, tracks),
                            [&](Score score) { scores.push_back(std::move(score)); });
    return scores;
}

} // namespace rostrum

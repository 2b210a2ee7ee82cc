#pragma once

#include <rostrum/music/edit.hpp>
#include <rostrum/music/key.hpp>

#include <optional>

namespace rostrum::judge {

/// A piece with or without its given tracks, in its own key or in C. Each is made when first
/// needed.
class Versions {
public:
    explicit Versions(const Piece& piece)
        : has_given_(std::ranges::any_of(
              piece.all_tracks(), [&](const Track& track) { return piece.is_given(track); })),
          views_{piece} {}

    const Piece& get(bool in_own_key, bool with_given) {
        const bool drops_given = has_given_ && !with_given;
        const std::size_t index = (in_own_key ? 0 : 1) + (drops_given ? 2 : 0);
        if (views_[index]) return *views_[index];
        const Piece& piece = *views_[0];
        Score& score = scores_[index];
        score.assign(piece);
        score.least_end = piece.end();
        if (drops_given)
            std::erase_if(score.notes,
                          [&](const Note& note) { return score.tracks[note.track].is_given; });
        if (const auto key = in_own_key ? std::nullopt : find_key(piece.notes()))
            transpose(score, shift_between(key->relative_major(), 0));
        return views_[index].emplace(score.view());
    }

private:
    bool has_given_;
    std::array<std::optional<Piece>, 4> views_;
    std::array<Score, 4> scores_;
};

} // namespace rostrum::judge

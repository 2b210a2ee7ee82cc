#pragma once

#include "judge/findings/finder.hpp"
#include "support/plugins.hpp"

#include <rostrum/builder.hpp>
#include <rostrum/random.hpp>

namespace rostrum::test {

using Scores = std::vector<Score>;

inline const judge::Panel& default_panel() {
    static const judge::Panel panel = [] {
        std::vector<judge::PanelMember> members;
        for (const auto* metric : builtins().group("judge"))
            members.push_back({metric->name, configured(metric->name), true});
        return judge::Panel(members);
    }();
    return panel;
}

/// A judge of pieces in memory.
class JudgeRig {
public:
    explicit JudgeRig(Scores reference, const judge::Panel& panel = default_panel(),
                      std::uint64_t seed = 0)
        : reference_(std::move(reference)),
          judge_(
              panel, observed(panel),
              [this](const auto& visit) {
                  for (std::size_t i = 0; i < reference_.size(); ++i)
                      visit(i, reference_[i].view());
              },
              seed) {}

    judge::Verdict verdict(Scores candidate) {
        std::vector<judge::HeardPiece> heard;
        for (Score& piece : candidate) heard.push_back(judge_.hear(piece.view()));
        const std::span<const judge::HeardPiece> set = heard;
        return judge_.compare({&set, 1}).front();
    }
    double score(Scores candidate) { return verdict(std::move(candidate)).overall.score.value; }
    std::vector<results::Finding> findings(Score score) {
        if (!finder_) {
            std::vector<judge::Signals> real;
            for (const std::size_t i : judge::Finder::sample_of(judge_.reference())) {
                real.emplace_back(judge_, judge::WrittenPiece(reference_[i].view()),
                                  judge_.reference().pieces()[i].excerpts.front().family);
            }
            finder_.emplace(judge_, real);
        }
        const Piece piece = score.view();
        return finder_->find(judge::WrittenPiece(piece), judge_.hear(piece),
                             judge_.reference().norms());
    }

private:
    std::vector<judge::HeardPiece> observed(const judge::Panel& panel) {
        std::vector<judge::HeardPiece> heard;
        for (Score& piece : reference_)
            heard.push_back(judge::observe_reference(panel, piece.view()));
        return heard;
    }

    Scores reference_;
    judge::Judge judge_;
    std::optional<judge::Finder> finder_;
};

/// Applies `change(score, random)` to a copy of each.
template <class Change> Scores changed(Scores scores, Change change) {
    std::uint64_t seed = 0;
    for (Score& score : scores) {
        Random random(++seed);
        score.normalise();
        change(score, random);
    }
    return scores;
}

/// A tune in the form AABB, or that several times over, on the chords of I, IV and V.
inline Score made_up_tune(std::uint64_t seed, int choruses = 1) {
    constexpr std::array scale{0, 2, 4, 5, 7, 9, 11};
    constexpr std::array roots{0, 3, 4, 0, 0, 3, 4, 0};
    const auto pitch_of = [&](int degree) { return 48 + degree / 7 * 12 + scale.at(degree % 7); };
    PieceBuilder piece;
    piece.track("Tune");
    for (int phrase = 0; phrase < 4 * choruses; ++phrase) {
        Random random(mix_seed(seed, phrase / 2));
        for (const int root : std::span(roots).first(7)) {
            int degree = 14 + root + 2 * random.between(-1, 1);
            piece.note(pitch_of(degree), 1);
            for (int beat = 1; beat < 4; ++beat) {
                const int notes = random.between(1, 2);
                for (int note = 0; note < notes; ++note)
                    piece.note(pitch_of(degree += 2 * random.between(0, 1) - 1), 1.0 / notes);
            }
        }
        piece.note(pitch_of(14), 4);
    }
    piece.track("Chords");
    for (int bar = 0; bar < 32 * choruses; ++bar) {
        const int root = roots.at(bar % 8);
        piece.chord({pitch_of(root) - 12, pitch_of(root + 2) - 12, pitch_of(root + 4) - 12}, 4);
    }
    return piece.build();
}

inline Scores made_up_tunes(std::uint64_t first_seed, std::size_t count, int choruses = 1) {
    Scores tunes;
    for (std::size_t i = 0; i < count; ++i) tunes.push_back(made_up_tune(first_seed + i, choruses));
    return tunes;
}

} // namespace rostrum::test

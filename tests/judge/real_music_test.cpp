#include "corpus/corpus.hpp"
#include "faults/faults.hpp"
#include "judge/rig.hpp"
#include "support/places.hpp"

#include <gtest/gtest.h>

namespace rostrum::test {
namespace {

Scores read_corpus(const std::string& folder) {
    Scores all;
    corpus::Corpus::open(shared("data/" + folder)).for_each([&](const Piece& piece) {
        all.emplace_back(piece);
    });
    return all;
}

/// Two random draws without a common piece.
std::pair<Scores, Scores> draws_from(Scores all, std::size_t most, std::uint64_t seed) {
    Random(seed).shuffle(all);
    const auto count = static_cast<std::ptrdiff_t>(std::min(most, all.size() / 2));
    return {{all.begin(), all.begin() + count}, {all.end() - count, all.end()}};
}

class RealMusic : public testing::TestWithParam<const char*> {};

TEST_P(RealMusic, IsAtTheCeilingWholeOrCutAndAheadOfSpoiltMusic) {
    SKIP_WITHOUT_SHARED();
    const auto [reference, held_out] = draws_from(read_corpus(GetParam()), 80, 7);
    JudgeRig rig(reference);
    const judge::Figure unharmed = rig.verdict(held_out).overall;
    EXPECT_NEAR(unharmed.score.value, unharmed.ceiling, 0.03);
    const judge::Figure cut =
        rig.verdict(changed(held_out,
                            [](Score& piece, Random&) {
                                Score whole = piece;
                                const Piece view = whole.view();
                                slice(view, 0,
                                      view.tick_at(view.seconds(judge::first_onset(view)) + 20),
                                      piece);
                            }))
            .overall;
    EXPECT_NEAR(cut.score.value, cut.ceiling, 0.05);
    for (const std::string_view name :
         {"wrong_pitches", "timing", "shuffled_bars", "loop", "wrong_register"}) {
        const auto spoil = std::ranges::find(controls::faults, name, &controls::Fault::name)->spoil;
        const double degree = name == "wrong_pitches" ? 0.2 : 1;
        EXPECT_LT(
            rig.score(changed(held_out,
                              [&](Score& piece, Random& random) { spoil(piece, degree, random); })),
            unharmed.score.value - 0.1)
            << name;
    }
}

INSTANTIATE_TEST_SUITE_P(Corpora, RealMusic,
                         testing::Values("nottingham", "nottingham-melody", "chorales", "pop909",
                                         "piano", "band"));

TEST(RealMusicNoise, IntervalsAreAsWideAsTheScoresVary) {
    SKIP_WITHOUT_SHARED();
    constexpr int draws = 100;
    const Scores tunes = read_corpus("nottingham-melody");
    double sum = 0;
    double squares = 0;
    double margins = 0;
    for (int draw = 0; draw < draws; ++draw) {
        const auto [reference, held_out] = draws_from(tunes, 60, draw);
        const stats::Estimate score =
            JudgeRig(reference, default_panel(), draw).verdict(held_out).overall.score;
        sum += score.value;
        squares += score.value * score.value;
        margins += stats::JackknifeT(60).margin(score);
    }
    const double ratio =
        margins / draws / (1.96 * std::sqrt((squares - sum * sum / draws) / (draws - 1)));
    EXPECT_GT(ratio, 0.85);
    EXPECT_LT(ratio, 1.3);
}

} // namespace
} // namespace rostrum::test

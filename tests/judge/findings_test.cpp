#include "corpus/corpus.hpp"
#include "judge/findings/finder.hpp"
#include "judge/rig.hpp"
#include "support/places.hpp"

#include <rostrum/music/edit.hpp>

#include <gtest/gtest.h>

namespace rostrum::test {
namespace {

using Spoil = void (*)(Note&, Random&);

constexpr std::array<std::pair<const char*, Spoil>, 3> ways_to_spoil{
    {{"wrong notes",
      [](Note& note, Random& random) {
          note.pitch += random.between(1, 6) * (2 * random.between(0, 1) - 1);
      }},
     {"a semitone up", [](Note& note, Random&) { ++note.pitch; }},
     {"two octaves up", [](Note& note, Random&) { note.pitch += 24; }}}};

/// Spoils the first track in a bar, which is counted from 1, and returns how many notes that has.
int spoil_bar(Score& score, std::size_t bar, Spoil spoil, Random& random) {
    const Bars bars(score.view());
    int count = 0;
    for (Note& note : score.notes) {
        if (note.track != 0 || std::cmp_not_equal(bars.index_at(note.start) + 1, bar)) continue;
        spoil(note, random);
        ++count;
    }
    return count;
}

TEST(Findings, NameTheBarTrackAndFaultAlsoInAPieceThatIsHeardInExcerpts) {
    JudgeRig rig(made_up_tunes(0, 40));
    for (const auto& [choruses, bar] : {std::pair(1, 11U), std::pair(5, 139U)}) {
        Score tune = made_up_tune(100, choruses);
        Random random(0);
        spoil_bar(tune, bar, ways_to_spoil[2].second, random);
        const auto findings = rig.findings(tune);
        ASSERT_FALSE(findings.empty());
        EXPECT_EQ(findings[0].bars[0], bar);
        EXPECT_LE(findings[0].bars[1], bar + 1);
        EXPECT_EQ(findings[0].track.value_or(""), "Tune");
        EXPECT_EQ(findings[0].text, "Notes stray from their register.");
        EXPECT_TRUE(std::ranges::is_sorted(findings, std::greater(), &results::Finding::severity));
    }
}

TEST(Findings, AFaultOfTheWholePieceNamesAllItsBars) {
    Score tune = made_up_tune(100);
    transpose(tune, -24);
    const auto findings = JudgeRig(made_up_tunes(0, 40)).findings(tune);
    ASSERT_FALSE(findings.empty());
    EXPECT_EQ(findings[0].text, "The music lies too low.");
    EXPECT_EQ(findings[0].bars, (std::array<std::size_t, 2>{1, 32}));
}

TEST(Findings, TracksWithoutNamesAreCountedFromOne) {
    Score tune = made_up_tune(100);
    for (Score::Part& track : tune.tracks) track.name.clear();
    EXPECT_EQ(judge::WrittenPiece(tune.view()).locate({.track = 1}).track.value_or(""), "part 2");
    Score alone = PieceBuilder().track("").melody({60, 62}).build();
    EXPECT_FALSE(judge::WrittenPiece(alone.view()).locate({.track = 0}).track);
}

TEST(Findings, ABarThatIsMissingFromARepeatIsPointedAt) {
    PieceBuilder builder;
    for (int note = 0; note < 3 * 16; ++note) builder.note(60 + note % 16, 1);
    Score tune = builder.build();
    const auto found = [&] {
        std::vector<std::array<double, 3>> all;
        const Piece piece = tune.view();
        registry::Metric(configured("judge_bar_repetition")).find(piece, [&](const auto& finding) {
            all.push_back({piece.quarters(finding.place.start), piece.quarters(finding.place.end),
                           finding.size});
        });
        return all;
    };
    EXPECT_TRUE(found().empty());
    tune.notes.erase(tune.notes.begin() + 36, tune.notes.begin() + 40);
    EXPECT_EQ(found(), (std::vector<std::array<double, 3>>{{36, 40, 4}}));
}

class RealTunes : public testing::TestWithParam<const char*> {};

TEST_P(RealTunes, ASpoiltBarIsFoundAndUnharmedPiecesGetFewFindings) {
    SKIP_WITHOUT_SHARED();
    constexpr std::ptrdiff_t count = 60;
    Scores all;
    corpus::Corpus::open(shared(std::string("data/") + GetParam()))
        .for_each([&](const Piece& piece) { all.emplace_back(piece); });
    Random random(3);
    random.shuffle(all);
    JudgeRig rig({all.begin(), all.begin() + count});
    const auto held_out = std::span(all).last(count);
    std::size_t unharmed = 0;
    for (const Score& piece : held_out) unharmed += rig.findings(piece).size();
    EXPECT_LT(unharmed, 1.25 * count);
    for (const auto& [name, spoil] : ways_to_spoil) {
        int spoilt = 0;
        int found = 0;
        for (Score piece : held_out) {
            const auto bar = 1 + random.below(Bars(piece.view()).count());
            if (spoil_bar(piece, bar, spoil, random) < 3) continue;
            ++spoilt;
            auto findings = rig.findings(piece);
            findings.resize(std::min<std::size_t>(findings.size(), 3));
            found += std::ranges::any_of(findings,
                                         [&](const results::Finding& finding) {
                                             const auto [first, last] = finding.bars;
                                             return first <= bar && bar <= last && last < first + 4;
                                         })
                         ? 1
                         : 0;
        }
        EXPECT_GT(spoilt, count / 2);
        EXPECT_GE(found, 0.8 * spoilt) << name;
    }
}

INSTANTIATE_TEST_SUITE_P(Corpora, RealTunes,
                         testing::Values("nottingham", "nottingham-melody", "chorales"));

} // namespace
} // namespace rostrum::test

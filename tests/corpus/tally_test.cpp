#include "contents.hpp"
#include "corpus/subsets.hpp"
#include "corpus/transforms.hpp"
#include "support/tunes.hpp"

#include <rostrum/builder.hpp>
#include <support/json_text.hpp>

namespace rostrum::test {
namespace {

using corpus::Corpus;
using corpus::Tally;

Tally tally_of(const Corpus& pieces) {
    return pieces.for_each([](const Piece&) {});
}

/// 400 outputs of a generator, in rounds of a good, an unreadable, a one-bar and an empty one.
Corpus mixed_outputs() {
    std::vector<corpus::Document> outputs;
    const auto add = [&](const std::string& kind, std::string bytes) {
        outputs.push_back(
            {kind + std::to_string(outputs.size()), formats::Format::midi, std::move(bytes)});
    };
    for (int round = 0; round < 100; ++round) {
        add("good", formats::write_midi(conformance::ordinary_piece(round).view()));
        add("refusal", "I cannot write music.");
        add("short", formats::write_midi(PieceBuilder().note(60, 4).build().view()));
        add("empty", formats::write_midi(Score().view()));
    }
    return Corpus::of(std::move(outputs));
}

Corpus mixed_excerpts() {
    return corpus::excerpt(mixed_outputs(), {.length = 4, .count = 3});
}

TEST(Tally, CountsPiecesAsTheSourceHoldsThem) {
    const Tally tally = tally_of(mixed_excerpts());
    EXPECT_EQ(tally.pieces, 400);
    EXPECT_EQ(tally.offered, 400);
    EXPECT_EQ(tally.valid, 100);
    EXPECT_EQ(tally.empty, 100);
    EXPECT_EQ(tally.unreadable, 100);
    EXPECT_EQ(tally.unusable, 100);
    EXPECT_EQ(tally.skipped.size(), 200);
}

TEST(Tally, PutsEachSkippedPieceOnOneSideOfASplit) {
    const auto [train, valid, test] =
        corpus::split(corpus::excerpt(mixed_outputs(), {.length = 4}), 0.2, 0.3, 1);
    const std::array parts{tally_of(train), tally_of(valid), tally_of(test)};
    EXPECT_EQ(parts[0].offered + parts[1].offered + parts[2].offered, 400);
    EXPECT_EQ(parts[0].skipped.size() + parts[1].skipped.size() + parts[2].skipped.size(), 200);
    EXPECT_NEAR(static_cast<double>(parts[2].skipped.size()), 60, 20);
}

TEST(Tally, KeepsTheSkippedPiecesThatATakeMeets) {
    const Tally first = tally_of(corpus::take(mixed_outputs(), 6, std::nullopt));
    EXPECT_EQ(first.pieces, 6);
    EXPECT_EQ(first.offered, 8);
    const Tally drawn = tally_of(corpus::take(mixed_outputs(), 150, 1));
    EXPECT_EQ(drawn.pieces, 150);
    EXPECT_NEAR(static_cast<double>(drawn.skipped.size()), 50, 20);
    EXPECT_EQ(tally_of(corpus::take(mixed_outputs(), 999, 1)).offered, 400);
}

TEST(Tally, LeavesOutWhatAFilterLeavesOut) {
    const auto offered = [](const char* json) {
        return tally_of(corpus::filter(mixed_outputs(), parse_json(json))).offered;
    };
    EXPECT_EQ(offered(R"({"name": "good*"})"), 100);
    EXPECT_EQ(offered(R"({"min_bars": 2})"), 200);
}

} // namespace
} // namespace rostrum::test

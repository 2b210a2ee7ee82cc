#include "checks.hpp"

#include <rostrum/music/edit.hpp>
#include <rostrum/random.hpp>

namespace rostrum::test {
namespace {

std::vector<std::string> every_metric() {
    std::vector<std::string> names;
    for (const char* group : {"yang_lerch", "per_bar", "muspy", "structure", "musegan"}) {
        for (const auto* manifest : builtins().group(group)) names.push_back(manifest->name);
    }
    return names;
}

/// Overlapping notes on and off the grid, in three tracks and two metres.
Score loose_piece(std::uint64_t seed, Tick resolution) {
    Random random(seed);
    PieceBuilder piece(resolution);
    piece.at(48).metre(7, 8);
    for (int track = 0; track < 3; ++track) {
        track == 2 ? piece.drums() : piece.track();
        for (int count = 0; count < 150; ++count) {
            const double late = random.below(3) == 0 ? random.between(0, 5) / 24.0 : 0;
            const double start = random.between(0, 400) / 4.0 + late;
            const double quarters = random.between(0, 96) / 24.0;
            piece.at(start).note(random.between(60, 75) - 12 * track, quarters);
        }
    }
    return piece.build();
}

TEST(EveryMetric, IsTheSameAtAnyResolution) {
    ASSERT_EQ(every_metric().size(), 39);
    for (const std::uint64_t seed : {1, 2, 3}) {
        const Score coarse = loose_piece(seed, 24);
        const Score fine = loose_piece(seed, 30720);
        for (const std::string& name : every_metric()) {
            const auto wanted = measure(name, coarse);
            EXPECT_FALSE(wanted.empty()) << name;
            EXPECT_TRUE(agree(measure(name, fine), wanted)) << name;
        }
    }
}

TEST(EveryMetric, IgnoresKeyAndTrackOrderUnlessItNamesPitchClasses) {
    const Score piece = loose_piece(4, 480);
    Score moved = piece;
    transpose(moved, 5);
    std::swap(moved.tracks[0], moved.tracks[1]);
    for (Note& note : moved.notes) note.track = note.track < 2 ? 1 - note.track : note.track;
    for (const std::string& name : every_metric()) {
        const bool names_classes =
            name.starts_with("pitch_class_histogram") || name == "pitch_class_transition_matrix";
        EXPECT_EQ(static_cast<bool>(agree(measure(name, moved), measure(name, piece))),
                  !names_classes)
            << name;
    }
}

TEST(EveryMetric, IsFiniteOrUndefinedOnExtremePieces) {
    PieceBuilder clusters;
    for (int i = 0; i < 20'000; ++i) clusters.at(i % 2).note(i % 128, i % 4 < 2 ? 1 : 100'000);
    for (const PieceBuilder& piece :
         {PieceBuilder(), PieceBuilder().note(60, 0), PieceBuilder().drums().note(36),
          PieceBuilder(1).metre(1, 64).melody({0, 127}),
          PieceBuilder().note(60, 4e9).track().at(4e9).note(62), clusters}) {
        Score score = piece.build();
        const Piece view = score.view();
        for (const std::string& name : every_metric()) {
            const registry::Metric metric(configured(name));
            std::vector<double> values(metric.size());
            if (!metric.measure(view, values)) continue;
            EXPECT_TRUE(std::ranges::all_of(values, [](double value) {
                return std::isfinite(value) && value >= 0;
            })) << name;
        }
    }
}

TEST(EveryMetric, PolyphonyAgreesWithAPianoRoll) {
    Score score = loose_piece(5, 24);
    const Piece piece = score.view();
    std::vector<std::array<bool, 128>> roll(static_cast<std::size_t>(piece.end()));
    for (const Note& note : piece.notes()) {
        for (Tick tick = note.start; tick < note.end; ++tick) roll[tick][note.pitch] = true;
    }
    for (const int least : {1, 2, 5}) {
        const auto enough = std::ranges::count_if(
            roll, [&](const auto& on) { return std::ranges::count(on, true) >= least; });
        EXPECT_TRUE(agree(measure("polyphony_rate", score, with("min_pitches", least)),
                          {static_cast<double>(enough) / static_cast<double>(roll.size())}));
    }
}

} // namespace
} // namespace rostrum::test

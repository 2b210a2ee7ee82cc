#include "checks.hpp"

#include <registry/pair_metric.hpp>
#include <rostrum/random.hpp>

#include <numbers>

namespace rostrum::test {
namespace {

double of_pair(const std::string& metric, const PieceBuilder& output, const PieceBuilder& target,
               const Value& params = {}) {
    Score played = output.build();
    Score wanted = target.build();
    return registry::PairMetric(configured(metric, params))
        .measure(PairOf(played.view(), wanted.view()).view());
}

/// The output's `chords` harmonise a given melody, whose target has a single C major chord.
double of_harmony(const std::string& metric, PieceBuilder melody, const PieceBuilder& chords) {
    Score setting = melody.track("Chords").chord({48, 52, 55}, 4).build();
    setting.tracks[0].name = "Melody";
    setting.tracks[0].is_given = true;
    Score wanted = PieceBuilder().chord({48, 52, 55}, 4).build();
    Score played = chords.build();
    return registry::PairMetric(configured(metric))
        .measure(PairOf(played.view(), wanted.view(), setting.view()).view());
}

PieceBuilder four_notes(Tick resolution = 480) {
    return PieceBuilder(resolution).melody({60, 62, 64, 65});
}

/// The largest matching, by trying every one.
int most_matches(std::span<const Note> played, std::span<const Note> wanted, unsigned used = 0) {
    if (wanted.empty()) return 0;
    int best = most_matches(played, wanted.subspan(1), used);
    for (std::size_t i = 0; i < played.size(); ++i) {
        // A tick is a millisecond.
        const Tick slack = std::max<Tick>(length(wanted[0]) / 5, 50);
        if ((used >> i & 1U) == 0 && std::abs(played[i].start - wanted[0].start) <= 50 &&
            std::abs(played[i].end - wanted[0].end) <= slack)
            best = std::max(best, 1 + most_matches(played, wanted.subspan(1), used | 1U << i));
    }
    return best;
}

} // namespace

TEST(PairMetrics, NotesMatchByPitchAndOnsetAndThenByOffset) {
    // The first is right, the second too short, the third 55 ms late, and the rest are wrong.
    const auto output =
        PieceBuilder(1000).note(60).note(62, 0.5).at(2.11).note(64).at(3).chord({66, 70});
    EXPECT_DOUBLE_EQ(of_pair("note_precision", output, four_notes()), 2.0 / 5);
    EXPECT_DOUBLE_EQ(of_pair("note_recall", output, four_notes()), 2.0 / 4);
    EXPECT_DOUBLE_EQ(of_pair("note_f1", output, four_notes()), 4.0 / 9);
    EXPECT_DOUBLE_EQ(of_pair("note_f1", output, four_notes(), with("tolerance", 0.055)), 6.0 / 9);
    EXPECT_DOUBLE_EQ(of_pair("note_offset_precision", output, four_notes()), 1.0 / 5);
    EXPECT_DOUBLE_EQ(of_pair("note_offset_recall", output, four_notes()), 1.0 / 4);
    EXPECT_DOUBLE_EQ(of_pair("note_offset_f1", output, four_notes()), 2.0 / 9);
    EXPECT_DOUBLE_EQ(of_pair("note_offset_f1", output, four_notes(), with("offset_ratio", 0.5)),
                     4.0 / 9);
    EXPECT_DOUBLE_EQ(of_pair("note_precision", PieceBuilder().chord({60, 60}), four_notes()), 0.5);
}

TEST(PairMetrics, TheMatchingWithOffsetsIsTheLargest) {
    const registry::PairMetric recall(configured("note_offset_recall"));
    Random random(1);
    for (int trial = 0; trial < 300; ++trial) {
        std::array<Score, 2> sides;
        for (Score& side : sides) {
            side.ticks_per_quarter = 500;
            side.add_track();
            for (int note = 0; note < 6; ++note) {
                const Tick start = Tick{10} * random.between(0, 12);
                side.add_note(0, start, start + Tick{10} * random.between(20, 36), 60);
            }
        }
        const Piece played = sides[0].view();
        const Piece wanted = sides[1].view();
        ASSERT_DOUBLE_EQ(recall.measure(PairOf(played, wanted).view()),
                         most_matches(played.notes(), wanted.notes()) / 6.0)
            << trial;
    }
}

TEST(PairMetrics, AnOutputMayKeepTheBeatsOrTheSeconds) {
    const auto target = PieceBuilder().tempo(60).melody({60, 62, 64, 65, 67, 69, 71, 72});
    const auto lost_tempo = PieceBuilder().melody({60, 62, 64, 65, 67, 69, 71, 72});
    const auto in_seconds = PieceBuilder().melody({60, 62, 64, 65, 67, 69, 71, 72}, 2);
    for (const char* metric : {"note_f1", "note_offset_f1", "chroma_similarity",
                               "groove_similarity", "chord_accuracy"}) {
        EXPECT_DOUBLE_EQ(of_pair(metric, lost_tempo, target), 1) << metric;
        EXPECT_DOUBLE_EQ(of_pair(metric, in_seconds, target), 1) << metric;
    }
    EXPECT_DOUBLE_EQ(of_pair("note_f1", lost_tempo, target, with("clock", "seconds")), 1.0 / 8);
    EXPECT_DOUBLE_EQ(of_pair("note_f1", in_seconds, target, with("clock", "beats")), 1.0 / 8);
}

TEST(PairMetrics, SilenceGetsTheWorstValueAndNoTargetGetsNone) {
    for (const auto* plugin : builtins().group("pairs")) {
        const double worst = plugin->name == "melodic_edit_distance" ? 1 : 0;
        EXPECT_EQ(of_pair(plugin->name, PieceBuilder(), four_notes()), worst) << plugin->name;
        EXPECT_EQ(of_pair(plugin->name, four_notes(96), four_notes()), 1 - worst) << plugin->name;
        EXPECT_TRUE(std::isnan(of_pair(plugin->name, four_notes(), PieceBuilder())))
            << plugin->name;
    }
    EXPECT_EQ(builtins().group("pairs").size(), 12);
}

TEST(PairMetrics, ChordAccuracyWeighsChordsByTheirTime) {
    // C for three quarters, G, Am7 and F; against C in another voicing, G7, Am and F minor.
    const auto target = PieceBuilder()
                            .chord({48, 52, 55}, 3)
                            .chord({43, 47, 50}, 1)
                            .chord({45, 48, 52, 55}, 2)
                            .chord({41, 45, 48}, 2);
    const auto output = PieceBuilder()
                            .chord({64, 67, 72}, 2)
                            .chord({55, 59, 62, 65}, 2)
                            .chord({57, 60, 64}, 2)
                            .chord({53, 56, 60}, 2);
    EXPECT_DOUBLE_EQ(of_pair("chord_accuracy", output, target), 5.0 / 8);
    EXPECT_DOUBLE_EQ(of_pair("chord_accuracy", output, target, with("level", "root")), 7.0 / 8);
    const auto arpeggio = PieceBuilder().melody({48, 52, 55, 52, 43, 47, 50, 47}, 0.5);
    EXPECT_DOUBLE_EQ(of_pair("chord_accuracy", arpeggio, PieceBuilder().chord({60, 64, 67}, 4)),
                     0.5);
}

TEST(PairMetrics, BarsMeetTheBarAtTheirOwnPlace) {
    // Bar 1 has half of the target's notes, bar 2 is silent in both, and bar 3 is missing.
    const auto target = four_notes().rest(4).note(60);
    const auto output = PieceBuilder().melody({72, 64}, 2);
    EXPECT_DOUBLE_EQ(of_pair("chroma_similarity", output, target), 1 / std::numbers::sqrt2 / 2);
    EXPECT_DOUBLE_EQ(of_pair("groove_similarity", output, target), 1 / std::numbers::sqrt2 / 2);
    const auto off_beats = PieceBuilder().rest(0.5).melody({60, 62, 64, 65});
    EXPECT_DOUBLE_EQ(of_pair("chroma_similarity", off_beats, four_notes()), 1);
    EXPECT_DOUBLE_EQ(of_pair("groove_similarity", off_beats, four_notes()), 0);
    EXPECT_DOUBLE_EQ(
        of_pair("chroma_similarity", PieceBuilder().rest(4).melody({60, 62, 64, 65}), four_notes()),
        0);
}

TEST(PairMetrics, TheEditDistanceIsThatOfThePlainTable) {
    EXPECT_DOUBLE_EQ(
        of_pair("melodic_edit_distance", PieceBuilder().melody({60, 64, 66, 67, 69}), four_notes()),
        4.0 / 5);
    Random random(2);
    for (int trial = 0; trial < 40; ++trial) {
        std::array<PieceBuilder, 2> pieces;
        std::array<std::vector<int>, 2> lines;
        for (std::size_t side = 0; side < 2; ++side) {
            for (int left = random.between(1, 200); left > 0; --left)
                pieces[side].note(lines[side].emplace_back(random.between(60, 63)));
        }
        std::vector<int> row(lines[1].size() + 1);
        std::iota(row.begin(), row.end(), 0);
        for (const int pitch : lines[0]) {
            int diagonal = row[0]++;
            for (std::size_t j = 1; j < row.size(); ++j) {
                const int replaced = diagonal + (pitch == lines[1][j - 1] ? 0 : 1);
                diagonal = std::exchange(row[j], std::min({replaced, row[j] + 1, row[j - 1] + 1}));
            }
        }
        const auto longer = static_cast<double>(std::max(lines[0].size(), lines[1].size()));
        ASSERT_DOUBLE_EQ(of_pair("melodic_edit_distance", pieces[0], pieces[1]),
                         row.back() / longer);
    }
}

TEST(PairMetrics, KeyAndTempo) {
    const auto triad = [](int root, int third) {
        return PieceBuilder().note(root, 3).note(root + third, 2).note(root + 7, 2);
    };
    const auto against_c = [&](int root, int third) {
        return of_pair("key_match", triad(root, third), triad(60, 4), with("weighted", true));
    };
    EXPECT_EQ(against_c(72, 4), 1);
    EXPECT_EQ(against_c(67, 4), 0.5);
    EXPECT_EQ(against_c(69, 3), 0.3);
    EXPECT_EQ(against_c(60, 3), 0.2);
    EXPECT_EQ(against_c(65, 4), 0);
    EXPECT_EQ(of_pair("key_match", triad(67, 4), triad(60, 4)), 0);
    const auto at = [](double bpm) { return PieceBuilder().tempo(bpm).melody({60, 62}); };
    EXPECT_EQ(of_pair("tempo_match", at(108), at(100)), 1);
    EXPECT_EQ(of_pair("tempo_match", at(109), at(100)), 0);
    EXPECT_EQ(of_pair("tempo_match", at(91), at(100)), 0);
}

TEST(PairMetrics, TheSixOfMelodyAndHarmony) {
    const auto chords =
        PieceBuilder().chord({48, 52, 55}, 4).chord({43, 47, 50}, 2).chord({48, 52, 55}, 2);
    // Over C: C, D that steps on, E, and A that leaps. Over G: D. Over C again: a rest.
    const auto melody = PieceBuilder().melody({72, 74, 76, 81}).note(74, 2);
    EXPECT_DOUBLE_EQ(of_harmony("chord_coverage", melody, chords), 2);
    EXPECT_DOUBLE_EQ(of_harmony("chord_histogram_entropy", melody, chords),
                     -0.75 * std::log(0.75) - 0.25 * std::log(0.25));
    EXPECT_DOUBLE_EQ(of_harmony("chord_tone_ratio", melody, chords), 4.0 / 5);
    // The thirds of each note's sum: C 1+1+0, D -1-1+1, E 1+1+1, A 1+0-1, and twice D 1+1+1.
    EXPECT_NEAR(of_harmony("pitch_consonance", melody, chords), (2 - 1 + 3 + 0 + 6) / 18.0, 1e-12);

    // By the cosine rule, two pitch classes k semitones apart have this product in tonal space.
    const auto product = [](int k) {
        constexpr double pi = std::numbers::pi;
        return std::cos(7 * pi * k / 6) + std::cos(3 * pi * k / 2) + std::cos(2 * pi * k / 3) / 4;
    };
    const auto distance = [&](const std::vector<int>& a, const std::vector<int>& b) {
        const auto inner = [&](const std::vector<int>& x, const std::vector<int>& y) {
            double sum = 0;
            for (const int i : x) {
                for (const int j : y) sum += product(i - j);
            }
            return sum / static_cast<double>(x.size() * y.size());
        };
        return std::sqrt(inner(a, a) + inner(b, b) - 2 * inner(a, b));
    };
    const std::vector c{0, 4, 7};
    const std::vector g{7, 11, 2};
    EXPECT_NEAR(of_harmony("chord_tonal_distance", melody, chords), 2 * distance(c, g) / 3, 1e-12);
    EXPECT_NEAR(of_harmony("melody_chord_tonal_distance", melody, chords),
                (distance({0}, c) + distance({2}, c) + distance({4}, c) + distance({9}, c) +
                 2 * distance({2}, g)) /
                    6,
                1e-12);
    EXPECT_TRUE(std::isnan(of_pair("pitch_consonance", four_notes(), four_notes())));
    const auto lead_sheet = four_notes().track().chord({48, 52, 55}, 4);
    EXPECT_TRUE(std::isnan(of_pair("pitch_consonance", four_notes(), lead_sheet)));
    EXPECT_EQ(of_pair("chord_coverage", lead_sheet, lead_sheet), 1);
}

} // namespace rostrum::test

#include "checks.hpp"

#include "support/places.hpp"
#include <formats/formats.hpp>
#include <rostrum/music/chords.hpp>
#include <support/files.hpp>
#include <support/json_text.hpp>

namespace rostrum::test {
namespace {

Score read_midi(const fs::path& path) {
    Score score;
    formats::decode(read_file(path), formats::Format::midi, score);
    return score;
}

void expect_features(const fs::path& path, const Value& wanted, const std::string& profile = {}) {
    Score score = read_midi(path);
    const Piece piece = score.view();
    ASSERT_EQ(wanted.size(), 9);
    for (const std::string& name : wanted.keys()) {
        const registry::Metric metric(configured(name, {}, profile));
        std::vector<double> got(metric.size());
        if (!metric.measure(piece, got)) got.clear();
        const Value& value = wanted[name];
        const auto numbers = value.is_null()   ? std::vector<double>()
                             : value.is_list() ? value.numbers()
                                               : std::vector{value.number()};
        EXPECT_TRUE(agree(got, numbers, 1e-6)) << name << " of " << path;
    }
}

TEST(RealFiles, MatchAnIndependentImplementation) {
    SKIP_WITHOUT_SHARED();
    const Value expected = read_json(shared("expected/features.json"));
    ASSERT_GT(expected.size(), 100);
    for (const std::string& file : expected.keys())
        expect_features(shared("data/" + file), expected[file]);
}

TEST(RealFiles, EveryWayToSaveAPieceGivesTheSameFeatures) {
    SKIP_WITHOUT_SHARED();
    const Value expected = read_json(shared("expected/features.json"));
    for (const auto& entry : fs::directory_iterator(shared("data/forms")))
        expect_features(entry.path(), expected["forms/clean.mid"]);
}

TEST(RealFiles, TheMgevalProfileMatchesMgeval) {
    SKIP_WITHOUT_SHARED();
    const Value expected = read_json(shared("expected/mgeval.json"))["pieces"];
    ASSERT_GT(expected.size(), 100);
    for (const std::string& file : expected.keys())
        expect_features(shared("data/nottingham-melody/" + file), expected[file], "mgeval");
}

TEST(RealFiles, ChordsFromTheMelodyAloneBeatTheTonicChord) {
    SKIP_WITHOUT_SHARED();
    std::vector<fs::path> files{fs::directory_iterator(shared("data/nottingham")), {}};
    std::ranges::sort(files);
    double places = 0;
    double inferred = 0;
    double tonic = 0;
    // The matcher's constants were chosen on every fourth tune from the first, so these are others.
    for (std::size_t file = 2; file < files.size(); file += 4) {
        Score score = read_midi(files[file]);
        const Piece piece = score.view();
        if (piece.tracks().size() != 2) continue;
        const auto melody = piece.tracks()[0].notes();
        const Key key = *find_key(melody);
        const auto edges = chord_edges(Bars(piece));
        const auto guessed = infer_chords(melody, edges, key);
        const auto written = infer_chords(piece.tracks()[1].notes(), edges, key);
        for (std::size_t i = 0; i < written.size(); ++i) {
            if (!written[i] || !guessed[i]) continue;
            places += 1;
            inferred += guessed[i]->root == written[i]->root ? 1 : 0;
            tonic += key.tonic == written[i]->root ? 1 : 0;
        }
    }
    std::printf("Right root at %.0f places: inferred %.3f, always the tonic %.3f\n", places,
                inferred / places, tonic / places);
    EXPECT_GT(inferred / places, tonic / places + 0.1);
}

} // namespace
} // namespace rostrum::test

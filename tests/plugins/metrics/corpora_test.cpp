#include "checks.hpp"

#include "support/places.hpp"
#include <formats/formats.hpp>
#include <rostrum/music/chords.hpp>
#include <support/files.hpp>
#include <support/json_text.hpp>

#include <map>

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
    ASSERT_GT(wanted.size(), 1);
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

/// The stored features ignore changes of program and banks of drums, which these files have. Their
/// note counts and pitch intervals here come from a separate reading with mido.
Value corrected(const std::string& file, const Value& stored) {
    static const std::map<std::string, std::pair<int, double>> corrections{
        {"band/d_dm08.mid", {3031, 2.763827210}},
        {"band/d_e2m1.mid", {2667, 3.617367707}},
        {"band/d_e2m5.mid", {3799, 4.044542673}},
        {"band/d_e2m9.mid", {2334, 3.063995548}},
        {"smf-suite/test-all-gm-sounds.mid", {512, 4.000000000}},
        {"smf-suite/test-all-gm2-sounds.mid", {1024, 5.142857143}},
        {"smf-suite/test-all-gs-sounds.mid", {5044, 5.843775427}},
        {"smf-suite/test-all-microsoft-gs-wavetable-synth-sounds.mid", {904, 5.010309278}},
        {"smf-suite/test-all-xg-sounds.mid", {4364, 5.818696884}},
        {"smf-suite/test-gm2-doggy-78-00-38-4c.mid", {0, 0.000000000}},
        {"smf-suite/test-xg-doggy-7e-00-00-54.mid", {0, 0.000000000}},
    };
    const auto found = corrections.find(file);
    if (found == corrections.end()) return stored;
    const auto [notes, interval] = found->second;
    Value right = Value::object({{"note_count", notes}, {"pitch_interval", Value()}});
    if (notes == 0) return right;
    right["pitch_interval"] = interval;
    for (const char* name :
         {"pitch_count", "pitch_range", "pitch_class_histogram", "note_length_histogram"})
        right[name] = stored[name];
    if (notes == stored["note_count"].number())
        right["inter_onset_interval"] = stored["inter_onset_interval"];
    return right;
}

TEST(RealFiles, MatchAnIndependentImplementation) {
    SKIP_WITHOUT_SHARED();
    const Value expected = read_json(shared("expected/features.json"));
    ASSERT_GT(expected.size(), 100);
    for (const std::string& file : expected.keys()) {
        ASSERT_EQ(expected[file].size(), 9);
        expect_features(shared("data/" + file), corrected(file, expected[file]));
    }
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

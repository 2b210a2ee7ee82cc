#include "checks.hpp"

#include "support/places.hpp"
#include <formats/formats.hpp>
#include <registry/files.hpp>
#include <registry/json_text.hpp>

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

} // namespace
} // namespace rostrum::test

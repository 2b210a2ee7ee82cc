#include "reading.hpp"
#include "support/places.hpp"

#include <gtest/gtest.h>
#include <support/files.hpp>

#include <set>

namespace rostrum::formats::test {
namespace {

std::vector<std::filesystem::path> files_in(const std::string& folder) {
    return {std::filesystem::directory_iterator(rostrum::test::shared("data/" + folder)), {}};
}

Score read_midi_file(const std::filesystem::path& path) {
    return read_piece(Format::midi, read_file(path));
}

TEST(Corpora, OnlyTwoFilesOfTheFormatSuiteAreRefused) {
    SKIP_WITHOUT_SHARED();
    std::set<std::string> refused;
    for (const auto& path : files_in("smf-suite")) {
        if (refusal(Format::midi, read_file(path)) != "accepted") refused.insert(path.filename());
    }
    EXPECT_EQ(refused, (std::set<std::string>{"test-empty-file.mid", "test-not-a-midi-file.mid"}));
}

TEST(Corpora, Pop909LosesNoNote) {
    SKIP_WITHOUT_SHARED();
    std::size_t notes = 0;
    for (const auto& path : files_in("pop909")) notes += read_midi_file(path).notes.size();
    EXPECT_EQ(notes, 1'533'438);
}

TEST(Corpora, RealFilesSurviveWritingAndReading) {
    SKIP_WITHOUT_SHARED();
    for (const char* folder : {"band", "edges", "forms"}) {
        for (const auto& path : files_in(folder)) {
            Score score = read_midi_file(path);
            const Score back = read_piece(Format::midi, write_midi(score.view()));
            EXPECT_TRUE(describe(back) == describe(score)) << path;
        }
    }
}

TEST(Corpora, EveryNottinghamTuneHasAMelody) {
    SKIP_WITHOUT_SHARED();
    std::size_t melodies = 0;
    for (const auto& path : files_in("nottingham-abc")) {
        for (const auto& [label, tune] : tunes_of(read_file(path))) {
            melodies += notes_of(read_piece(Format::abc, tune)).size() > 16 ? 1 : 0;
        }
    }
    EXPECT_EQ(melodies, 1034);
}

} // namespace
} // namespace rostrum::formats::test

#include "support/places.hpp"
#include "written_music.hpp"

#include <gtest/gtest.h>
#include <support/files.hpp>

namespace rostrum::formats::test {
namespace {

std::string faults_in(Format format, std::string_view text) {
    Score score;
    std::string names;
    for (const auto name : decode(text, format, score).names())
        names.append(names.empty() ? "" : " ").append(name);
    return names;
}

std::string faults_of(const std::string& music, const std::string& metre = "M:3/4\n") {
    return faults_in(Format::abc, "X:1\n" + metre + "L:1/4\nK:C\n" + music);
}

TEST(Faults, AreNamedByKind) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"CDE|FGA|B", "truncated"},
        {"CDE|FGA|\"G\"", "truncated"},
        {"CDE|FGA>", "truncated"},
        {"C3|D3|E3|F3|G3|A3", "truncated"},
        {"|:CDE|FGA|B3|", "truncated"},
        {"|:CDE|1FGA:|2", "truncated"},
        {"[r:0/2]CDE|\n[r:1/1]FGA|", "truncated"},
        {"CDE|F#GA|B3|]", "garbled"},
        {"CDE|FG^|A|B3|]", "garbled"},
        {"CDE|FG2 3|B3|]", "garbled"},
        {"CDE|FG]A|B3|]", "garbled"},
        {"CDE| and so on |B3|]", "garbled"},
        {"CDE|FG[Ac|B3|]", "unclosed"},
        {"CDE|FGA{c|B3|]", "unclosed"},
        {"CDE|FGA|\"G B3|]", "unclosed"},
        {"CDE|FGAB|c3|]", "overfull_bar"},
        {"CDE|FG|c3|]", "underfull_bar"},
        {"V:1\nCDE|FGA|B3|]\nV:2\nC3|C2|C3|]", "unequal_voices"},
        {"V:1\nCDE|FGA|B3|]\nV:2\nC3|C3|", "unequal_voices"},
        {"V:1\nC4|D4|E4|]\nV:2\nC4|D4|E4|]", "overfull_bar"},
    };
    for (const auto& [music, faults] : cases) EXPECT_EQ(faults_of(music), faults) << music;
}

TEST(Faults, WhatMusiciansWriteIsNone) {
    for (const char* music : {"G|CDE|F2:|G|CDE|F2:|", "CDE|FG||A|B3|]", "CDE|F|GA|B3|]", "CDE|FGA",
                              "G|CDE|FG", "G|C3|D3|E3|F3|G3|A3|B3|c2", "|:CDE|1FG:|2FGA]|:B3:|",
                              "|:C3|D3|E3|F3|", "CDE|[M:4/4]FGAB|Z2|c4|]",
                              "C 2 D | (3 E F G A |] Enjoy!", "V:1\nC3|D7|E3|]\nV:2\nC3|z7|E3|]",
                              "~C.D!trill!E|$y{g}(Fu\"^so\"G)-HA|\\\n[CE]3|] % #?"}) {
        EXPECT_EQ(faults_of(music), "") << music;
    }
    EXPECT_EQ(faults_of("CDEFG|A|BcBAGFE|D", "M:none\n"), "");
    EXPECT_EQ(faults_of("CDEFG|A|BcBAGFE|D", ""), "");
}

TEST(Faults, ALineMayEndItsFullBarWithoutABarline) {
    EXPECT_EQ(faults_of("CDE|F3\nG3|A2\nB|c3|d3\ne3"), "");
    EXPECT_EQ(pitches("C2|^F2\nF2|^F\nF|"), "C4 F#4 F4 F#4 F#4");
}

TEST(Faults, InMusicXml) {
    const std::string first =
        measure("<attributes><time><beats>4</beats><beat-type>4</beat-type></time></attributes>" +
                note("C"));
    const auto with_second = [&](const std::string& second) {
        return faults_in(Format::musicxml, musicxml_file({first + second + measure(note("E"))}));
    };
    EXPECT_EQ(with_second(measure(note("D", 5))), "overfull_bar");
    EXPECT_EQ(with_second(measure(note("D", 3))), "underfull_bar");
    EXPECT_EQ(with_second(measure(note("D", 9) + backup(9) + note("F", 9))), "");
    EXPECT_EQ(with_second("<measure implicit='yes'>" + note("D", 9) + "</measure>"), "");
}

TEST(Faults, AreRareInMusicByPeople) {
    SKIP_WITHOUT_SHARED();
    const auto files_under = [](const std::string& folder) {
        return std::filesystem::recursive_directory_iterator(
            rostrum::test::shared("data/" + folder));
    };
    std::size_t faulty = 0;
    for (const auto& file : files_under("nottingham-abc")) {
        for (const auto& [label, abc] : tunes_of(read_file(file.path()))) {
            faulty += faults_in(Format::abc, abc).empty() ? 0 : 1;
        }
    }
    EXPECT_LE(faulty, 5);
    faulty = 0;
    for (const auto& file : files_under("scores")) {
        if (format_of(file.path().string()) != Format::musicxml) continue;
        faulty += faults_in(Format::musicxml, read_file(file.path())).empty() ? 0 : 1;
    }
    EXPECT_LE(faulty, 2);
}

} // namespace
} // namespace rostrum::formats::test

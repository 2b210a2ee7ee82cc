#include "reading.hpp"

#include <gtest/gtest.h>
#include <sys/resource.h>

#include <functional>
#include <iostream>

namespace rostrum::formats::test {
namespace {

/// Runs `work` in this process with 1 GiB and 5 s of processor time, prints its outcome and exits.
[[noreturn]] void run_capped(const std::function<std::string()>& work) {
#if !defined(__SANITIZE_ADDRESS__) && \
    !defined(__SANITIZE_THREAD__) // They need terabytes of addresses.
    const rlimit memory{.rlim_cur = 1U << 30U, .rlim_max = 1U << 30U};
    const rlimit seconds{.rlim_cur = 5, .rlim_max = 5};
    setrlimit(RLIMIT_DATA, &memory);
    setrlimit(RLIMIT_CPU, &seconds);
#endif
    try {
        std::cerr << work();
    } catch (const FormatError& error) {
        std::cerr << error.what();
    }
    std::_Exit(0);
}

void expect_capped(const std::function<std::string()>& work, const char* outcome) {
    EXPECT_EXIT(run_capped(work), ::testing::ExitedWithCode(0), outcome);
}

void expect_outcome(Format format, const std::string& input, const char* outcome) {
    expect_capped([&] { return refusal(format, input); }, outcome);
}

TEST(Limits, FileSize) {
    expect_outcome(Format::midi, std::string(max_file_bytes + 1, 'x'), "bytes in a file");
}

TEST(Limits, Midi) {
    const std::string first = bytes({0, 0x90, 60, 9});
    expect_outcome(Format::midi,
                   midi_file({first + repeated(bytes({1, 60, 9}), limits::notes.most)}),
                   "notes in a piece");
    expect_outcome(Format::midi,
                   midi_file({first + repeated(bytes({0xFF, 0xFF, 0xFF, 0x7F, 60, 0}), 400)}),
                   "quarter notes");
    expect_outcome(Format::midi, midi_file(std::vector(70'000, first)), "tracks in a piece");
    std::vector<std::string> shared_pedal(3000, first);
    shared_pedal.push_back(repeated(bytes({1, 0xB0, 64, 0}), 3000));
    expect_outcome(Format::midi, midi_file(shared_pedal), "events other than notes");
}

TEST(Limits, Abc) {
    expect_outcome(Format::abc, "P:(((A99)99)99)99\nK:C\nP:A\nC", "sections in a P: field");
    expect_outcome(Format::abc, "K:C\nC|[1-9999999 D:|", "passes through numbered endings");
    expect_outcome(Format::abc, "P:A999\nK:C\nP:A\n" + repeated("C|", 2000),
                   "bars over all voices");
    expect_outcome(Format::abc, "P:A999\nK:C\nP:A\n" + repeated("C", 6000), "notes in a piece");
    expect_outcome(Format::abc, "K:C\nZ9999999|", "bars over all voices");
    expect_outcome(Format::abc, "K:C\n" + repeated("C!D.S.!|", 100'000), "bars over all voices");
    expect_outcome(Format::abc, "L:4\nK:C\n" + repeated("C9999999|", 9), "quarter notes");
    expect_outcome(Format::abc, repeated("X:\n", limits::tunes.most + 1), "tunes in an ABC file");
    expect_outcome(Format::abc, repeated("L:1/8\n", 1000) + "X:1\nK:C\nC", "above the first tune");
    std::string voices = "K:C\n";
    for (int voice = 0; voice < 300; ++voice) {
        voices += "[V:" + std::to_string(voice) + "]C";
    }
    expect_outcome(Format::abc, voices, "voices or parts");
}

TEST(Limits, MusicXml) {
    expect_outcome(Format::musicxml,
                   musicxml_file({"<measure><barline><repeat direction='backward' "
                                  "times='2000000000'/></barline></measure>"}),
                   "bars over all voices");
    expect_outcome(
        Format::musicxml,
        musicxml_file({"<measure><forward><duration>1e300</duration></forward></measure>"}),
        "quarter notes");
    expect_outcome(Format::musicxml, musicxml_file({repeated("<a>", limits::xml_markup.most)}),
                   "tags and attributes");
}

TEST(Limits, ArchiveExpansion) {
    // A zip whose one small file claims to hold two gigabytes.
    std::string zip = pack(".zip", {{"a.mid", "x"}});
    zip.replace(zip.find("PK\1\2") + 24, 4, bytes({0, 0, 0, 0x7F}));
    const auto step = [&](bool read) {
        Archive archive = Archive::in_memory(zip);
        archive.next();
        if (read) {
            archive.read();
        }
        return archive.next().value_or("accepted");
    };
    expect_capped([&] { return step(true); }, "bytes in a file");
    expect_capped([&] { return step(false); }, "unpacked bytes for each byte");
}

TEST(Limits, ExtremesWithinThemAreQuick) {
    expect_outcome(Format::abc, "L:1\nK:C\nC1000000|", "accepted");
    expect_outcome(Format::abc, "X:1" + repeated(" K:C C| so on |", 100'000), "accepted");
    expect_outcome(Format::abc, "K:C\n" + repeated("C| so on |", 100'000), "accepted");
    expect_outcome(Format::abc,
                   "U:T=!" + repeated("t", 100'000) + "!\nK:C\n" + repeated("TC", 100'000),
                   "accepted");
    expect_outcome(Format::abc, "K:C\n[" + repeated("cC", 100'000) + "]" + repeated("->", 100'000),
                   "accepted");
    expect_outcome(Format::abc, "K:C\n|" + repeated("C!+(", 100'000), "accepted");
    expect_capped(
        [] {
            // Ten thousand notes of one pitch inside one another, and as many on one tick.
            Score score;
            score.add_track();
            for (int note = 0; note < 10'000; ++note) {
                score.add_note(0, note, 4'000'000'000 - note, 60);
                score.add_note(0, 0, 1, 127 - (note % 60));
            }
            const Score back = read_piece(Format::midi, write_midi(score.view()));
            return std::string(describe(back) == describe(score) ? "same" : "changed");
        },
        "same");
}

} // namespace
} // namespace rostrum::formats::test

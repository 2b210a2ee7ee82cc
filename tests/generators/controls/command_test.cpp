#include "generators/rig/file_rig.hpp"
#include "support/errors.hpp"

#include <rostrum/builder.hpp>

#include <gtest/gtest.h>

#include <chrono>
#include <thread>

namespace rostrum::test {
namespace {

/// A program that runs `script` in `folder`, with the output folder as $1 and `more` after it.
FileRig program(const Scratch& folder, const std::string& script,
                std::vector<std::string> more = {}, double time_limit = 20) {
    more.insert(more.begin(), {"sh", "-c", script, "model", "{out}"});
    return FileRig("command", Value::object({{"arguments", more},
                                             {"folder", folder.path().string()},
                                             {"time_limit", time_limit},
                                             {"repeats_primer", true}}));
}

constexpr const char* write_one_tune = R"(printf 'X:1\nL:1/4\nK:C\nCDEF|\n' > "$1/tune.abc")";

testing::AssertionResult fails_with(const FileRig& rig, const std::string& words,
                                    const Value& params = {}) {
    const std::string message = message_of([&] { rig.sample(2, params); });
    return testing::AssertionResult(message.find(words) != std::string::npos)
           << "the message is: " << message;
}

TEST(Command, PassesItsValuesAsTheyAreAndReadsAbcBack) {
    const Scratch folder;
    const auto rig = program(
        folder, std::string(write_one_tune) + R"(; shift; printf '%s\n' "$@" > seen)",
        {"{count}", "--seed={seed}", "{temperature}", "{style}", R"({"top_k": {k}})", "$HOME *"});
    const Scores pieces =
        rig.sample(1, Value::object({{"temperature", 0.8},
                                     {"values", Value::list({"style=a b; {count}", "k=5"})}}));
    EXPECT_EQ(read_file(folder / "seen"),
              "1\n--seed=1\n0.8\na b; {count}\n{\"top_k\": 5}\n$HOME *\n");
    EXPECT_EQ(notes_of(pieces[0]), notes_of(PieceBuilder().melody({60, 62, 64, 65}).build()));
}

TEST(Command, NumberedFilesComeBackInOrder) {
    const Scratch folder;
    const auto rig = program(
        folder, R"(printf 'X:1\nK:C\nD\n' > "$1/10.abc"; printf 'X:1\nK:C\nC\n' > "$1/9.abc")");
    EXPECT_EQ(rig.sample(2)[0].notes.at(0).pitch, 60);
    EXPECT_EQ(rig.sample(1)[0].notes.at(0).pitch, 60);
    EXPECT_NE(rig.log.find("the first are kept"), std::string::npos);
}

TEST(Command, GetsOnePrimerForEachPieceAndMarksWhereItEnds) {
    const Scratch folder;
    const Scores primers{PieceBuilder().note(60, 2).build(),
                         PieceBuilder().tempo(70).note(62, 3).build()};
    const Scores pieces =
        program(folder, R"(cp "$2"/*.mid "$1")", {"{primers}"}).sample(3, {}, "continue", primers);
    for (std::size_t i = 0; i < pieces.size(); ++i) {
        EXPECT_EQ(notes_of(pieces[i]), notes_of(primers[i % 2]));
        EXPECT_EQ(pieces[i].primer_end, pieces[i].notes.at(0).end);
    }
}

std::vector<int> first_pitches(const Scores& pieces) {
    std::vector<int> pitches;
    for (const Score& piece : pieces)
        pitches.push_back(piece.notes.empty() ? -1 : piece.notes[0].pitch);
    return pitches;
}

TEST(Command, FailedOutputsKeepTheirPlacesAndNoSpareReplacesThem) {
    const Scratch folder;
    auto rig = program(folder, R"(cd "$1"; echo done > log.txt; echo Sorry > 1.MID; : > 2.abc
        printf 'X:1\nK:C\nC\n' > 0.abc; printf 'X:1\nK:C\nD\n' > 3.abc; cp 3.abc 4.abc)");
    EXPECT_EQ(first_pitches(rig.sample(4)), (std::vector{60, -1, -1, 62}));
    EXPECT_TRUE(
        holds(rig.log, {"2 of the 4 outputs of 'sh' failed (0 missing, 2 unreadable or empty)"}));
    EXPECT_EQ(first_pitches(rig.sample(6)), (std::vector{60, -1, -1, 62, 62, -1}));
    EXPECT_TRUE(holds(rig.log, {"3 of the 6 outputs of 'sh' failed (1 missing"}));

    const auto book =
        program(folder, R"(printf 'X:1\nK:C\nC\n\nX:2\nM:0/0\nK:C\n\nX:3\nK:C\nE\n' > "$1/a.abc")");
    EXPECT_EQ(first_pitches(book.sample(2)), (std::vector{60, -1}));
}

TEST(Command, AMissingOutputDoesNotGiveTheOthersTheWrongPrimers) {
    const Scratch folder;
    const Scores primers = scale_tunes(3, 1);
    for (const int lost : {0, 1, 2}) {
        const std::string script =
            R"(cp "$2"/*.mid "$1"; rm "$1"/*)" + std::to_string(lost) + ".mid";
        const Scores pieces =
            program(folder, script, {"{primers}"}).sample(3, {}, "continue", primers);
        for (int index = 0; index < 3; ++index) {
            EXPECT_EQ(notes_of(pieces[index]), notes_of(index == lost ? Score() : primers[index]));
            EXPECT_EQ(pieces[index].origin, primers[index].name);
        }
    }
}

TEST(Command, AFailureShowsTheEndOfTheOutput) {
    const Scratch folder;
    const auto noisy = program(folder, "seq 200000; echo no such checkpoint >&2; exit 3");
    EXPECT_TRUE(fails_with(noisy, "exited with status 3"));
    EXPECT_TRUE(fails_with(noisy, "200000\nno such checkpoint"));
    EXPECT_TRUE(fails_with(program(folder, "kill -9 $$"), "killed by signal 9"));
    EXPECT_TRUE(
        fails_with(program(folder, "true"), "no usable piece to {out} (2 missing, 0 unreadable"));
    EXPECT_TRUE(
        fails_with(program(folder, R"(echo Sorry > "$1/0.mid")"), "(1 missing, 1 unreadable"));
    EXPECT_TRUE(fails_with(
        FileRig("command", Value::object({{"arguments", Value::list({"no-such-model", "{out}"})}})),
        "cannot start 'no-such-model'"));
    EXPECT_TRUE(fails_with(
        FileRig("command", Value::object({{"arguments", Value::list({"./absent", "{out}"})}})),
        "cannot start './absent'"));
}

TEST(Command, TheTimeLimitEndsItsChildrenToo) {
    const Scratch folder;
    EXPECT_TRUE(fails_with(program(folder, "(sleep 0.6; touch survived) & sleep 30", {}, 0.1),
                           "time_limit"));
    std::this_thread::sleep_for(std::chrono::milliseconds(800));
    EXPECT_FALSE(fs::exists(folder / "survived"));
}

TEST(Command, StopsWhenTheRunIsCancelled) {
    const Scratch folder;
    auto rig = program(folder, "sleep 30");
    rig.services.cancelled = [] { return true; };
    EXPECT_THROW(rig.sample(1), Cancelled);
}

TEST(Command, RefusesValuesThatWouldNotReachTheProgram) {
    const Scratch folder;
    EXPECT_TRUE(fails_with(FileRig("command"), "must hold {out}"));
    EXPECT_TRUE(fails_with(program(folder, "true"), "no argument holds {temperature}",
                           Value::object({{"temperature", 1.0}})));
    EXPECT_TRUE(fails_with(program(folder, "true", {"{primers}"}), "'primers' is not given"));
    EXPECT_TRUE(fails_with(program(folder, "true"), "is not NAME=VALUE",
                           Value::object({{"values", Value::list({"k"})}})));
}

} // namespace
} // namespace rostrum::test

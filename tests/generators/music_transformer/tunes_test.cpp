#include "generators/rig/generator_rig.hpp"
#include "support/errors.hpp"

#include <rostrum/builder.hpp>

#include <gtest/gtest.h>

#include <set>

namespace rostrum::test {
namespace {

/// Tunes in G between G4 and E5, of four bars twice and four more that close on the tonic.
Scores bar_form_tunes(std::size_t count, bool with_chords = false) {
    constexpr std::array scale{67, 69, 71, 72, 74, 76, 67, 71, 74};
    Random random(1);
    Scores all;
    while (all.size() < count) {
        std::array<int, 28> pitches{};
        for (int& pitch : pitches) pitch = scale.at(random.below(scale.size()));
        PieceBuilder tune;
        tune.track("Fiddle", 40);
        for (std::size_t note = 0; note < 44; ++note)
            tune.note(pitches.at(note < 16 ? note : note - 16), 1);
        tune.note(67, 4);
        if (with_chords) {
            tune.track("Guitar", 24);
            for (int pair = 0; pair < 6; ++pair) tune.chord({38, 42, 45}, 4).chord({43, 47, 50}, 4);
        }
        all.push_back(tune.build());
    }
    return all;
}

/// The notes that start in `count` bars of 4/4 from the bar `first`, counted from there.
std::vector<std::pair<long, int>> passage(const Score& score, int first, int count) {
    std::vector<std::pair<long, int>> found;
    for (const auto& [start, end, pitch] : notes_of(score)) {
        if (start >= 4 * first && start < 4 * (first + count))
            found.emplace_back(std::lround(24 * (start - (4 * first))), pitch);
    }
    return found;
}

GeneratorRig& tune_writer() {
    static GeneratorRig rig("music_transformer", Value::object({{"steps", 50}, {"batch", 8}}));
    [[maybe_unused]] static const Value figures = rig.train(bar_form_tunes(40));
    return rig;
}

TEST(WholeTunes, TakeTheirFormAndEndingFromTheCorpus) {
    int closed = 0;
    for (Score& tune : tune_writer().sample(20)) {
        EXPECT_EQ(tune.view().quarters(tune.view().end()), 48);
        EXPECT_EQ(passage(tune, 0, 4), passage(tune, 4, 4));
        EXPECT_NE(passage(tune, 0, 4), passage(tune, 8, 4));
        closed += tune.notes.back().pitch == 67 ? 1 : 0;
    }
    EXPECT_GE(closed, 16);
}

TEST(WholeTunes, AreBusyNoMoreOftenThanTheCorpusIs) {
    Random random(2);
    Scores corpus;
    while (corpus.size() < 40) {
        const int notes = corpus.size() % 2 == 0 ? 4 : 32;
        PieceBuilder tune;
        for (int note = 0; note < notes; ++note) tune.note(random.between(60, 72), 16.0 / notes);
        corpus.push_back(tune.build());
    }
    GeneratorRig rig("music_transformer",
                     Value::object({{"steps", 80}, {"layers", 1}, {"width", 32}}));
    rig.train(corpus);
    const auto busy = std::ranges::count_if(rig.sample(200), [](const Score& tune) {
        return tune.notes.front().end < tune.ticks_per_quarter;
    });
    EXPECT_NEAR(static_cast<double>(busy), 100, 30);
}

TEST(WholeTunes, HeedAFormAndALength) {
    for (const int section : {2, 8}) {
        const Value brief = Value::object({{"form", "ABAC"}, {"bars", section == 8 ? 0 : 8}});
        Score tune = tune_writer().sample(1, brief).front();
        EXPECT_EQ(tune.view().quarters(tune.view().end()), 16 * section);
        EXPECT_EQ(passage(tune, 0, section), passage(tune, 2 * section, section));
        EXPECT_NE(passage(tune, 0, section), passage(tune, section, section));
    }
    for (const int bars : {1, 5, 70}) {
        Score tune = tune_writer().sample(1, Value::object({{"bars", bars}})).front();
        EXPECT_EQ(tune.view().quarters(tune.view().end()), 4 * bars);
    }
}

TEST(WholeTunes, GoOnFromAPrimerInItsKeyAndRegister) {
    for (const int shift : {0, -12, 14}) {
        PieceBuilder opening;
        for (const int pitch : {67, 69, 71, 67, 72, 71, 76, 74, 67, 71})
            opening.note(pitch + shift, 1);
        const Score primer = opening.build();
        for (Score& tune : tune_writer().sample(4, {}, "continue", {primer})) {
            EXPECT_EQ(tune.view().quarters(tune.primer_end), 10);
            EXPECT_EQ(passage(tune, 0, 2), passage(primer, 0, 2));
            EXPECT_EQ(passage(tune, 4, 2), passage(primer, 0, 2)) << "the primer is the theme";
            double sum = 0;
            for (const Note& note : tune.notes) sum += note.pitch;
            EXPECT_NEAR(sum / static_cast<double>(tune.notes.size()), 71 + shift, 2);
        }
    }
    Score longer = tune_writer()
                       .sample(1, Value::object({{"bars", 2}}), "continue", bar_form_tunes(1))
                       .front();
    EXPECT_EQ(longer.view().quarters(longer.view().end()), 56);
}

TEST(WholeTunes, KeepTheKeyOfAPrimerThatLiesHigherThanMostNotesDo) {
    PieceBuilder low;
    for (int bar = 0; bar < 8; ++bar) {
        for (const int pitch : {60, 62, 64, 65, 67, 64, 67, 60}) low.note(pitch, 0.5);
    }
    for (const int pitch : {69, 71, 74, 72}) low.note(pitch, 1);
    GeneratorRig rig("music_transformer", Value::object({{"steps", 1}}));
    rig.train({low.build()});
    PieceBuilder high;
    for (const int pitch : {72, 71, 72, 67, 72, 76, 74, 72}) high.note(pitch, 1);
    std::set<int> classes;
    for (const Score& tune : rig.sample(10, {}, "continue", {high.build()})) {
        for (const Note& note : tune.notes) classes.insert(note.pitch % 12);
    }
    EXPECT_EQ(classes, (std::set{0, 2, 4, 5, 7, 9, 11}));
}

TEST(WholeTunes, BringAShortPrimerBackHoweverMuchTheCorpusRepeats) {
    // Two bars four times, and two others four times.
    PieceBuilder reel;
    for (int note = 0; note < 64; ++note) reel.note(60 + (note % 8) + (note / 32 * 8), 1);
    GeneratorRig rig("music_transformer", Value::object({{"steps", 1}}));
    rig.train({reel.build()});
    PieceBuilder opening;
    for (const int pitch : {60, 64, 67, 64, 65, 62, 67, 67}) opening.note(pitch, 1);
    const Score primer = opening.build();
    const Score tune = rig.sample(1, {}, "continue", {primer}).front();
    EXPECT_EQ(passage(tune, 6, 2), passage(primer, 0, 2));
    EXPECT_TRUE(passage(tune, 16, 2).empty());
}

TEST(WholeTunes, LeadAPrimerToTheUsualFinalAndNotToThatOfAnyTune) {
    Scores corpus = bar_form_tunes(40);
    for (std::size_t index = 0; index < 16; ++index) corpus[index].notes.back().pitch = 74;
    GeneratorRig rig("music_transformer", Value::object({{"steps", 50}, {"batch", 8}}));
    rig.train(corpus);
    PieceBuilder opening;
    for (const int pitch : {67, 69, 71, 67, 72, 71, 76, 74}) opening.note(pitch, 1);
    const auto closed =
        std::ranges::count_if(rig.sample(60, {}, "continue", {opening.build()}),
                              [](const Score& tune) { return tune.notes.back().pitch == 67; });
    EXPECT_GE(closed, 48);
}

TEST(WholeTunes, HaveTheChordsOfALeadSheetWhereTheCorpusPlaysThem) {
    GeneratorRig rig("music_transformer", Value::object({{"steps", 50}, {"batch", 4}}));
    rig.train(bar_form_tunes(4, true));
    for (const Score& sheet :
         {rig.sample(1).front(), rig.sample(1, {}, "continue", bar_form_tunes(1, true)).front()}) {
        ASSERT_EQ(sheet.tracks.size(), 2);
        EXPECT_EQ(sheet.tracks.back().program, 24);
        std::set<int> pitches;
        for (const Note& note : sheet.notes) {
            if (note.track == 1 && note.start >= sheet.primer_end) pitches.insert(note.pitch);
        }
        EXPECT_EQ(pitches, (std::set{38, 42, 43, 45, 47, 50}));
    }
}

TEST(WholeTunes, RefuseWhatCannotBeHeeded) {
    const auto refusal = [](const GeneratorRig& rig, const Value& brief, Scores primers = {}) {
        const char* operation = primers.empty() ? "sample" : "continue";
        return message_of([&] { rig.sample(1, brief, operation, primers); });
    };
    const Value one_section = Value::object({{"form", "A"}});
    EXPECT_TRUE(holds(refusal(tune_writer(), Value::object({{"form", "A2"}})), {"letters"}));
    EXPECT_TRUE(holds(refusal(tune_writer(), Value::object({{"form", "AA"}, {"bars", 200}})),
                      {"over 64 bars"}));
    EXPECT_TRUE(holds(refusal(tune_writer(), one_section, bar_form_tunes(1)), {"no room"}));

    GeneratorRig unplanned("music_transformer",
                           Value::object({{"steps", 1}, {"encoding", "melody"}}));
    unplanned.train(bar_form_tunes(2));
    EXPECT_TRUE(holds(refusal(unplanned, one_section), {"`form` has no effect"}));
}

TEST(RepeatedPitches, AreWrittenOnlyIfTheCorpusHasThem) {
    for (const int strikes : {1, 4}) {
        PieceBuilder duet;
        for (const int low : {60, 48}) {
            duet.track("Voice " + std::to_string(low));
            for (int note = 0; note < 8 * strikes; ++note)
                duet.note(low + (2 * (note / strikes % 2)), 2.0 / strikes);
        }
        GeneratorRig rig("music_transformer", Value::object({{"steps", 40}, {"batch", 4}}));
        rig.train({duet.build()});
        EXPECT_EQ(rig.model.state["tokeniser"]["repeats"], strikes > 1);
        // One piece of so brief a training may go astray, so ten are counted.
        std::size_t repeats = 0;
        for (const Score& piece : rig.sample(10)) {
            for (auto note = piece.notes.begin() + 1; note != piece.notes.end(); ++note)
                repeats += note->pitch == note[-1].pitch && note->start == note[-1].end ? 1 : 0;
        }
        constexpr std::size_t in_ten_duets = 480;
        EXPECT_TRUE(strikes > 1 ? 2 * repeats > in_ten_duets : repeats == 0) << repeats;
    }
}

} // namespace
} // namespace rostrum::test

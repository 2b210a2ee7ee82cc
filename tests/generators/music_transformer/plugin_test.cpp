#include "generators/rig/generator_rig.hpp"
#include "support/errors.hpp"

#include <rostrum/builder.hpp>
#include <rostrum/music/edit.hpp>

#include <gtest/gtest.h>

namespace rostrum::test {
namespace {

constexpr std::array<std::array<int, 3>, 3> triads{{{0, 4, 7}, {5, 9, 12}, {7, 11, 14}}};

/// One of D major's three triads for each half bar, at random.
std::vector<std::array<int, 3>> progression(Random& random) {
    std::vector<std::array<int, 3>> chords;
    for (int index = 0; index < 12; ++index) {
        std::array chord = triads.at(index % 4 == 0 ? 0 : random.below(3));
        for (int& pitch : chord) pitch += 50;
        chords.push_back(chord);
    }
    return chords;
}

/// A melody on the third of each chord, two octaves up, over block chords or over three separate
/// voices.
Scores songs(std::size_t count, std::uint64_t seed, bool as_voices) {
    Random random(seed);
    Scores all;
    while (all.size() < count) {
        const auto chords = progression(random);
        PieceBuilder song;
        song.tempo(100).track("Lead", 73);
        for (const auto& chord : chords) song.note(chord[1] + 24, 1).note(chord[1] + 24, 1);
        for (int voice = as_voices ? 2 : 0; voice >= 0; --voice) {
            song.track("Part " + std::to_string(voice), 19);
            for (const auto& chord : chords) {
                as_voices ? song.note(chord.at(voice), 2)
                          : song.chord({chord[0], chord[1], chord[2]}, 2);
            }
        }
        all.push_back(song.build());
    }
    return all;
}

Score only_track(Score score, std::uint32_t track) {
    std::erase_if(score.notes, [&](const Note& note) { return note.track != track; });
    score.normalise();
    return score;
}

/// The share of the onsets of one track whose pitch class sounds in the other at that time, or soon
/// after.
double consonance(const Score& line, const Score& chords) {
    double fitting = 0;
    for (const auto& [start, end, pitch] : notes_of(line)) {
        fitting += std::ranges::any_of(notes_of(chords), [&](const auto& other) {
            const auto [from, to, tone] = other;
            return from <= start + 0.25 && start + 0.25 < to && (tone - pitch) % 12 == 0;
        });
    }
    return fitting / static_cast<double>(line.notes.size());
}

struct TransformerRig : GeneratorRig {
    explicit TransformerRig(Value params) : GeneratorRig("music_transformer", std::move(params)) {}
};

TEST(MusicTransformer, ChoosesTheNarrowestEncoding) {
    const auto chosen = [](Scores corpus, Value params = {}) {
        params["steps"] = 1;
        return TransformerRig(params).train(std::move(corpus))["encoding"].text();
    };
    EXPECT_EQ(chosen(scale_tunes(3, 1)), "tune");
    EXPECT_EQ(chosen(songs(3, 1, false)), "tune");
    EXPECT_EQ(chosen(scale_tunes(3, 1), Value::object({{"design", "published"}})), "melody");
    EXPECT_EQ(chosen(scale_tunes(3, 1), Value::object({{"steps_per_quarter", 12}})), "melody");
    EXPECT_EQ(chosen(songs(3, 1, true)), "voices");
    EXPECT_EQ(chosen(songs(3, 1, false), Value::object({{"cues", false}})), "performance");
}

TEST(MusicTransformer, LearnsVoicesCountsEveryTokenAndContinues) {
    TransformerRig rig(Value::object({{"steps", 30}, {"encoding", "voices"}}));
    Scores corpus = songs(20, 1, true);
    corpus.push_back(scale_tunes(1, 1).front());
    const Value figures = rig.train(corpus, songs(3, 2, true));
    EXPECT_EQ(figures["valid_tokens"].integer(), 3 * 96 * 4);
    EXPECT_LT(figures["valid_nll"].number(), 1.5);
    EXPECT_NE(rig.log.find("1 without exactly 4 pitched tracks"), std::string::npos) << rig.log;

    Score fresh = rig.sample(1, Value::object({{"bars", 3}})).front();
    ASSERT_EQ(fresh.tracks.size(), 4);
    EXPECT_EQ(fresh.tracks.back().name, "Bass");
    EXPECT_LE(fresh.view().quarters(fresh.view().end()), 12);
    EXPECT_NEAR(fresh.tempos.front().seconds_per_quarter, 0.6, 1e-6);
    for (const Score& piece : rig.sample(8, Value::object({{"bars", 1}}))) {
        EXPECT_EQ(only_track(piece, 3).notes.front().pitch, 50) << "the corpus is in D";
    }

    Score primer = songs(1, 3, true).front();
    Score continued = rig.sample(1, Value::object({{"bars", 2}}), "continue", {primer}).front();
    EXPECT_EQ(continued.view().quarters(continued.primer_end), 24);
    EXPECT_GT(std::erase_if(continued.notes,
                            [&](const Note& note) { return note.start >= continued.primer_end; }),
              0);
    EXPECT_EQ(notes_of(continued), notes_of(primer));
}

TEST(MusicTransformer, AnEnsembleIsStoredWholeAndSamples) {
    const auto parameters = [](int members) {
        TransformerRig rig(Value::object(
            {{"steps", 2}, {"encoding", "voices"}, {"width", 32}, {"members", members}}));
        const Value figures = rig.train(songs(3, 1, true));
        EXPECT_EQ(rig.sample(1, Value::object({{"bars", 1}})).front().tracks.size(), 4);
        return figures["parameters"].integer();
    };
    EXPECT_EQ(parameters(3), 3 * parameters(1));
}

TEST(MusicTransformer, APieceDependsOnItsSeedAlone) {
    for (const char* encoding : {"tune", "melody", "performance"}) {
        TransformerRig rig(Value::object({{"steps", 2}, {"encoding", encoding}}));
        rig.train(scale_tunes(4, 1));
        const Value length = Value::object({{"bars", 12}, {"seconds", 4}});
        const Scores few = rig.sample(2, length);
        rig.services.threads = 2;
        const Scores many = rig.sample(15, length);
        EXPECT_EQ(notes_of(few[1]), notes_of(many[1])) << encoding;
        EXPECT_NE(notes_of(many[0]), notes_of(many[1])) << encoding;

        const Value beams =
            Value::object({{"bars", 1}, {"seconds", 1}, {"beam_size", 2}, {"branch_factor", 2}});
        EXPECT_GT(rig.sample(1, beams, "continue", scale_tunes(1, 2)).front().primer_end, 0)
            << encoding;
    }
}

TEST(MusicTransformer, ALengthInTheOtherUnitIsRefused) {
    for (const auto [encoding, wrong, advice] : {std::array{"melody", "seconds", "set `bars`"},
                                                 {"performance", "bars", "set `seconds`"}}) {
        TransformerRig rig(Value::object({{"steps", 1}, {"encoding", encoding}}));
        rig.train(scale_tunes(4, 1));
        const auto sample = [&] { rig.sample(1, Value::object({{wrong, 4}})); };
        EXPECT_TRUE(test::message_of(sample).ends_with(advice)) << encoding;
    }
}

TEST(MusicTransformer, AMelodyFitsItsOwnChordsBetterThanOthers) {
    TransformerRig rig(Value::object({{"steps", 40}, {"given", "chords"}}));
    rig.train(songs(40, 1, false));
    Scores sheets = songs(8, 2, false);
    for (Score& sheet : sheets) transpose(sheet, 3);
    sheets[1] = only_track(sheets[1], 1);
    for (const Note& note : only_track(sheets[2], 0).notes) {
        sheets[2].add_note(0, note.start, note.end, note.pitch - 12); // Still a melody
    }
    sheets[2].normalise();
    const Scores written =
        rig.sample(sheets.size(), Value::object({{"temperature", 0.5}}), "accompany", sheets);
    double own = 0;
    double other = 0;
    for (std::size_t i = 0; i < sheets.size(); ++i) {
        ASSERT_EQ(written[i].tracks.size(), 2);
        EXPECT_EQ(notes_of(only_track(written[i], 1)),
                  notes_of(only_track(sheets[i], sheets[i].tracks.size() - 1)));
        own += consonance(only_track(written[i], 0), only_track(written[i], 1)) / 8;
        other += consonance(only_track(written[i], 0), only_track(written[(i + 1) % 8], 1)) / 8;
    }
    EXPECT_GT(own, 0.9);
    EXPECT_GT(own, other + 0.2);
}

TEST(MusicTransformer, AnAccompanimentKeepsTheMelody) {
    for (const bool as_voices : {false, true}) {
        TransformerRig rig(Value::object({{"steps", 3}, {"given", "melody"}}));
        rig.train(songs(4, 1, as_voices), songs(1, 2, as_voices));
        Score song = songs(1, 3, as_voices).front();
        song.add_tempo(4 * song.ticks_per_quarter, 140);
        const Score melody = only_track(song, 0);
        const Score written = rig.sample(1, {}, "accompany", {melody}).front();
        EXPECT_EQ(written.tracks.size(), as_voices ? 4 : 2);
        EXPECT_EQ(notes_of(only_track(written, 0)), notes_of(melody));
        EXPECT_EQ(written.tempos.size(), 2);
        for (const auto& [start, end, pitch] : notes_of(written)) EXPECT_LE(end, 24.03);
        // The primer's own accompaniment plays no part.
        EXPECT_EQ(notes_of(rig.sample(1, {}, "continue", {song}).front()), notes_of(written));
        EXPECT_NE(message_of([&] { rig.sample(1); }).find("needs primers"), std::string::npos);
    }
}

TEST(MusicTransformer, HasThePapersDimensionsAndDesignAtEitherSize) {
    const auto architecture = [](Value params, const char* encoding) {
        params["steps"] = 1;
        params["batch"] = 1;
        params["encoding"] = encoding;
        TransformerRig rig(params);
        const Value figures = rig.train(scale_tunes(1, 1, 2));
        EXPECT_EQ(figures["design"], "published");
        EXPECT_GT(figures["curve"]["train_loss"].numbers().at(0), 1);
        const Value& stored = rig.model.state["architecture"];
        EXPECT_TRUE(stored["tied"] == true && stored["cues"] == false &&
                    stored["sinusoid_scale"] == 1.0);
        std::vector<std::int64_t> sizes;
        for (const char* name :
             {"layers", "heads", "width", "key_width", "feed_forward", "distances"})
            sizes.push_back(stored[name].integer());
        return sizes;
    };
    using Sizes = std::vector<std::int64_t>;
    const Value paper = Value::object({{"size", "paper"}});
    EXPECT_EQ(architecture(paper, "voices"), (Sizes{5, 8, 512, 512, 512, 256}));
    EXPECT_EQ(architecture(Value::object({{"size", "paper"}, {"attention", "plain"}}), "voices"),
              (Sizes{5, 8, 256, 256, 1024, 0}));
    EXPECT_EQ(architecture(paper, "performance"), (Sizes{6, 8, 512, 256, 1024, 1024}));
    EXPECT_EQ(architecture(Value::object({{"design", "published"}, {"layers", 1}, {"width", 64}}),
                           "voices"),
              (Sizes{1, 2, 64, 64, 128, 128}));
}

TEST(MusicTransformer, SaysWhatIsWrong) {
    const auto expect_error = [](const Value& params, const Scores& corpus, const char* words) {
        const std::string error = message_of([&] { TransformerRig(params).train(corpus); });
        EXPECT_NE(error.find(words), std::string::npos) << error;
    };
    const Scores tunes = scale_tunes(2, 1);
    expect_error(Value::object({{"given", "chords"}}), tunes,
                 "2 without a track besides the melody");
    expect_error(Value::object({{"given", "melody"}}), tunes,
                 "2 without a track besides the melody");
    expect_error(Value::object({{"given", "melody"}, {"encoding", "melody"}}), tunes,
                 "voices, arrangement or performance");
    expect_error(Value::object({{"block", 100}}), tunes, "multiple of 64");
    expect_error(Value::object({{"encoding", "voices"}}), {PieceBuilder().drums().note(36).build()},
                 "1 without pitched notes");
    expect_error(Value::object({{"encoding", "voices"}}), {PieceBuilder().note(60, 4e6).build()},
                 "steps long");

    TransformerRig rig(Value::object({{"steps", 1}}));
    rig.train(tunes);
    EXPECT_NE(message_of([&] { rig.sample(1, {}, "accompany", tunes); }).find("given=melody"),
              std::string::npos);
}

} // namespace
} // namespace rostrum::test

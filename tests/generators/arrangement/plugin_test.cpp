#include "songs.hpp"
#include "support/errors.hpp"

#include <gtest/gtest.h>

namespace rostrum::test {
namespace {

class Arranger : public testing::Test {
protected:
    /// One model serves all the tests of a run.
    static const GeneratorRig& rig() {
        static GeneratorRig trained("music_transformer", Value::object({{"steps", 1}}));
        static const Value figures = trained.train(band_songs(4, 1));
        EXPECT_EQ(figures["encoding"].text(), "arrangement");
        return trained;
    }

    static std::vector<std::string> names_of(const Score& score) {
        std::vector<std::string> names;
        names.reserve(score.tracks.size());
        for (const Score::Part& track : score.tracks)
            names.push_back(track.is_drums ? "(drums)" : track.name + (track.is_given ? "*" : ""));
        return names;
    }

    static Score only(const Score& score, std::uint32_t track) {
        return with_notes(score, [&](const Note& note) { return note.track == track; });
    }

    using Names = std::vector<std::string>;
    const Score song = band_songs(1, 9).front();
    const Tick bar = 4 * song.ticks_per_quarter;
};

TEST_F(Arranger, WritesInTheCorpusTracksAndForm) {
    for (const Score& written : rig().sample(3)) {
        EXPECT_EQ(names_of(written), (Names{"Tune", "Keys", "(drums)"}));
        EXPECT_EQ(written.tracks[0].program, 73);
        EXPECT_EQ(written.tracks[1].program, 19);
        EXPECT_LT(std::ranges::max(written.notes, {}, &Note::start).start,
                  12 * 4 * written.ticks_per_quarter);
    }
    const Score brief = rig().sample(1, Value::object({{"bars", 5}})).front();
    EXPECT_GE(std::ranges::max(brief.notes, {}, &Note::start).start,
              4 * 4 * brief.ticks_per_quarter);
    EXPECT_LE(std::ranges::max(brief.notes, {}, &Note::end).end, 5 * 4 * brief.ticks_per_quarter);
}

TEST_F(Arranger, SecondsAreTheNearestWholeBars) {
    // A bar lasts 2.4 seconds.
    const Value seconds = Value::object({{"seconds", 7}});
    const Value bars = Value::object({{"bars", 3}});
    EXPECT_EQ(played(rig().sample(1, seconds).front()), played(rig().sample(1, bars).front()));
    EXPECT_EQ(played(rig().sample(1, seconds, "continue", {song}).front()),
              played(rig().sample(1, bars, "continue", {song}).front()));
}

TEST_F(Arranger, KeepsToAGivenForm) {
    const Score written = rig().sample(1, Value::object({{"form", "AABA"}, {"bars", 8}})).front();
    const auto section = [&](Tick index) {
        const Tick length = 8 * written.ticks_per_quarter;
        std::vector<std::tuple<std::uint32_t, Tick, int>> onsets;
        for (const Note& note : written.notes) {
            if (note.start / length == index)
                onsets.emplace_back(note.track, note.start % length, note.pitch);
        }
        return onsets;
    };
    EXPECT_EQ(section(1), section(0));
    EXPECT_NE(section(2), section(0));
    EXPECT_EQ(section(3), section(0));
}

TEST_F(Arranger, AddsWhatAPrimerLacksOrIsAskedFor) {
    const auto added = [&](std::uint32_t track, const Value& params) {
        const Score given = only(song, track);
        const Score written = rig().sample(1, params, "accompany", {given}).front();
        EXPECT_EQ(
            played(with_notes(
                written, [&](const Note& note) { return written.tracks[note.track].is_given; })),
            played(given));
        return names_of(written);
    };
    EXPECT_EQ(added(0, {}), (Names{"Tune*", "Keys", "(drums)"}));
    EXPECT_EQ(added(1, {}), (Names{"Keys*", "Tune", "(drums)"}));
    EXPECT_EQ(added(2, Value::object({{"add", Value::list({"KEYS"})}})),
              (Names{"Keys", "(drums)"}));
    EXPECT_EQ(added(1, Value::object({{"add", Value::list({"melody", "organ"})}})),
              (Names{"Keys*", "Tune", "Keys"}));
}

TEST_F(Arranger, AMelodyIsAccompaniedWhateverItsName) {
    Score tune = only(song, 0);
    tune.tracks[0].name = "KEYS";
    EXPECT_EQ(names_of(rig().sample(1, {}, "accompany", {tune}).front()),
              (Names{"KEYS*", "Keys", "(drums)"}));

    GeneratorRig backing("music_transformer", Value::object({{"steps", 1}, {"given", "melody"}}));
    backing.train(band_songs(4, 1));
    tune.tracks[0].name = "Keys";
    EXPECT_EQ(names_of(backing.sample(1, {}, "accompany", {tune}).front()),
              (Names{"Keys*", "Keys", "(drums)"}));
    const Value melody = Value::object({{"add", Value::list({"melody"})}});
    EXPECT_TRUE(holds(message_of([&] { backing.sample(1, melody, "accompany", {tune}); }),
                      {"cannot add 'melody'"}));
}

TEST_F(Arranger, FillsBarsWithoutHearingWhatWasThere) {
    const auto is_outside = [&](const Note& note) {
        return note.start / bar < 4 || note.start / bar > 5;
    };
    const Value params = Value::object({{"fill", Value::list({"5-6"})}});
    const Score written = rig().sample(1, params, "infill", {song}).front();
    const Score gapped = with_notes(song, is_outside);
    EXPECT_EQ(played(with_notes(written, is_outside)), played(gapped));
    EXPECT_EQ(with_notes(written, std::not_fn(is_outside)).tracks.size(), 3);
    EXPECT_EQ(played(rig().sample(1, params, "continue", {gapped}).front()), played(written));
}

TEST_F(Arranger, FillsATrackThatPlaysNowhereElseInItsOwnBars) {
    const Value params = Value::object({{"fill", Value::list({"2", "5-7"})}});
    const auto is_solo = [&](const Note& note) {
        return note.start / bar == 4 || note.start / bar == 5;
    };
    const auto is_kept = [&](const Note& note) {
        return !is_solo(note) && note.start / bar != 1 && note.start / bar != 6;
    };
    for (const std::uint32_t solo : {0U, 1U, 2U}) {
        const Score given =
            with_notes(song, [&](const Note& note) { return note.track != solo || is_solo(note); });
        const Score written = rig().sample(1, params, "infill", {given}).front();
        ASSERT_EQ(names_of(written), (Names{"Tune", "Keys", "(drums)"})) << solo;
        EXPECT_EQ(written.tracks[solo].program, given.tracks[solo].program);
        EXPECT_TRUE(std::ranges::all_of(only(written, solo).notes, is_solo)) << solo;
        EXPECT_EQ(played(with_notes(written, is_kept)), played(with_notes(given, is_kept)));
    }
}

TEST_F(Arranger, ContinuesEveryTrack) {
    const auto is_opening = [&](const Note& note) { return note.start < 4 * bar; };
    const Score opening =
        with_notes(song, [&](const Note& note) { return is_opening(note) && note.track > 0; });
    const Score written =
        rig().sample(1, Value::object({{"bars", 2}}), "continue", {opening}).front();
    EXPECT_EQ(played(with_notes(written, is_opening)), played(opening));
    EXPECT_EQ(written.primer_end, 4 * bar);
    EXPECT_LE(std::ranges::max(written.notes, {}, &Note::end).end, 6 * bar);
    EXPECT_EQ(with_notes(written, std::not_fn(is_opening)).tracks.size(), 3);
}

TEST_F(Arranger, SaysWhatIsWrong) {
    const auto refuses = [&](const Value& params, const char* operation, const char* words) {
        const Scores primers = std::string(operation) == "sample" ? Scores{} : Scores{song};
        const std::string error = message_of([&] { rig().sample(1, params, operation, primers); });
        EXPECT_NE(error.find(words), std::string::npos) << error;
    };
    const auto list = [](const char* item) { return Value::list({item}); };
    refuses(Value::object({{"add", list("tuba")}}), "accompany",
            "Keys, Tune, chords, drums, melody, organ, pipe");
    refuses(Value::object({{"add", list("drums")}}), "sample", "`add` needs primers");
    refuses(Value::object({{"add", list("drums")}, {"bars", 4}}), "accompany", "no effect");
    refuses(Value::object({{"add", list("drums")}, {"fill", list("2")}}), "continue",
            "separate runs");
    refuses(Value::object({{"fill", list("13")}}), "infill", "1 without a bar 13");
    refuses(Value::object({{"fill", list("1-12")}}), "infill", "without notes outside");
    refuses(Value::object({{"form", "AB"}}), "continue", "`form`");
    refuses({}, "infill", "set `fill`");
    refuses({}, "accompany", "have all of the corpus's tracks");

    GeneratorRig pianist("music_transformer",
                         Value::object({{"steps", 1}, {"encoding", "performance"}}));
    pianist.train({song});
    EXPECT_TRUE(holds(message_of([&] {
                          pianist.sample(1, Value::object({{"fill", list("2")}}), "continue",
                                         {song});
                      }),
                      {"only a model of arrangements"}));
    for (const auto& [name, value] :
         {std::pair<const char*, Value>("steps_per_quarter", 6), {"cues", false}}) {
        GeneratorRig wrong("music_transformer",
                           Value::object({{"encoding", "arrangement"}, {name, value}}));
        EXPECT_TRUE(holds(message_of([&] { wrong.train({song}); }), {name}));
    }
}

TEST_F(Arranger, LearnsTheChordsOfAMelody) {
    GeneratorRig learner(
        "music_transformer",
        Value::object({{"steps", 80}, {"batch", 3}, {"layers", 1}, {"width", 64}}));
    learner.train(band_songs(40, 1));
    double right = 0;
    double all = 0;
    for (const Score& real : band_songs(4, 2)) {
        const Value params = Value::object({{"add", Value::list({"Keys"})}, {"temperature", 0.5}});
        const auto own =
            notes_of(only(learner.sample(1, params, "accompany", {only(real, 0)}).front(), 1));
        const auto wanted = notes_of(only(real, 1));
        for (const auto& note : wanted) right += static_cast<double>(std::ranges::count(own, note));
        all += static_cast<double>(std::max(own.size(), wanted.size()));
    }
    // The commonest chord alone would get about half.
    EXPECT_GT(right / all, 0.8);
}

} // namespace
} // namespace rostrum::test

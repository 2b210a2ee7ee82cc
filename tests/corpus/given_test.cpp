#include "corpus/given.hpp"

#include <rostrum/music/edit.hpp>
#include <rostrum/random.hpp>

#include <gtest/gtest.h>

namespace rostrum::corpus {
namespace {

constexpr Tick bar_ticks = 1920;

/// A tune over chords, played a little loosely.
Score loose_song(std::uint64_t seed, int bars = 16) {
    constexpr std::array scale{0, 2, 4, 5, 7, 9, 11};
    Random random(seed);
    Score song;
    song.name = std::to_string(seed) + ".mid";
    song.add_tempo(0, 90);
    song.add_track("Tune");
    song.add_track("Chords");
    const auto play = [&](std::uint32_t track, Tick start, Tick length, int degree) {
        song.add_note(track, start + random.between(0, 50), start + length,
                      12 * (degree / 7) + scale[degree % 7]);
    };
    for (Tick now = 0; now < bars * bar_ticks; now += 240) {
        if (now % 960 == 0 || random.uniform() < 0.6) play(0, now, 240, random.between(38, 46));
        if (now % 960 != 0) continue;
        const int root = random.between(25, 31);
        for (const int third : {0, 2, 4}) play(1, now, 960, root + third);
    }
    song.normalise();
    return song;
}

Score first_bars(Score song, int bars) {
    Score opening;
    slice(song.view(), 0, bars * bar_ticks, opening);
    return opening;
}

Score tune_of(Score song) {
    keep_tracks(song, {true, false});
    return song;
}

/// As a tokeniser returns it: in sixteenths, at 8 ticks a quarter and another tempo, a bar later,
/// and with nameless tracks in reverse order.
Score tokenised(Score song) {
    song.name = "output.mid";
    song.ticks_per_quarter = 8;
    song.tempos.clear();
    song.tracks.assign(song.tracks.size(), {});
    for (Note& note : song.notes) {
        note.start = 32 + (note.start + 60) / 120 * 2;
        note.end = 32 + note.end / 60;
        note.track = static_cast<std::uint32_t>(song.tracks.size() - 1) - note.track;
    }
    return song;
}

template <class Cut> Primers primers_of(int count, Cut cut) {
    std::vector<Score> primers;
    primers.reserve(count);
    for (int seed = 0; seed < count; ++seed) primers.push_back(cut(loose_song(seed)));
    return Primers(Corpus::of(std::move(primers)));
}

/// The first `bars` of one track of `song`, and the rest of that track from another song.
Score rewritten(Score song, std::uint32_t track, int bars) {
    const auto is_new = [&](const Note& note) {
        return note.track == track && note.start >= bars * bar_ticks;
    };
    std::erase_if(song.notes, is_new);
    std::ranges::copy_if(loose_song(song.notes.size() + 9000).notes, std::back_inserter(song.notes),
                         is_new);
    return song;
}

} // namespace

TEST(Primers, AnOpeningIsFoundAfterATokeniser) {
    for (const int bars : {1, 4}) {
        const Primers primers =
            primers_of(300, [&](const Score& song) { return first_bars(song, bars); });
        for (int seed = 0; seed < 300; seed += 7) {
            Score output = tokenised(loose_song(seed));
            ASSERT_TRUE(primers.mark(output));
            EXPECT_EQ(output.origin, std::to_string(seed) + ".mid");
            EXPECT_FALSE(has_given_track(output));
            drop_primer(output);
            EXPECT_EQ(output.notes.size(), loose_song(seed).notes.size() -
                                               first_bars(loose_song(seed), bars).notes.size());
        }
    }
}

TEST(Primers, AnOpeningIsFoundInAnotherKeyButNotInAnotherSong) {
    const Primers primers = primers_of(100, [](const Score& song) { return first_bars(song, 4); });
    for (int seed = 0; seed < 100; seed += 9) {
        Score output = loose_song(seed);
        transpose(output, (seed % 23) - 11);
        ASSERT_TRUE(primers.mark(output = tokenised(output)));
        EXPECT_EQ(output.origin, std::to_string(seed) + ".mid");
        Score other = loose_song(1000 + seed);
        EXPECT_FALSE(primers.mark(other));
    }
}

TEST(Primers, AnOpeningIsFoundWhenOnlyItsSecondsAreKept) {
    Score output = loose_song(3);
    output.tempos.clear();
    for (Note& note : output.notes)
        note = {note.start * 4 / 3, note.end * 4 / 3, note.pitch, 80, 0};
    ASSERT_TRUE(primers_of(20, [](const Score& song) { return first_bars(song, 4); }).mark(output));
    EXPECT_NEAR(output.view().quarters(output.primer_end), 16 * 4.0 / 3, 0.7);
    EXPECT_FALSE(has_given_track(output));
}

TEST(Primers, TheNameIsOnlyAHint) {
    const Primers primers = primers_of(100, [](const Score& song) { return first_bars(song, 4); });
    Score misnamed = loose_song(5);
    misnamed.name = "6.mid";
    ASSERT_TRUE(primers.mark(misnamed));
    EXPECT_EQ(misnamed.origin, "5.mid");
    for (int seed = 0; seed < 100; ++seed) {
        Score stranger = loose_song(1000 + seed);
        stranger.name = std::to_string(seed) + ".mid";
        EXPECT_FALSE(primers.mark(stranger)) << seed;
        EXPECT_EQ(stranger.primer_end, 0);
    }

    std::vector<Score> twins(2, first_bars(loose_song(1), 4));
    twins[1].name = "twin.mid";
    Score output = loose_song(1);
    output.name = "run/twin.midi";
    Primers(Corpus::of(twins)).mark(output);
    EXPECT_EQ(output.origin, "twin.mid");
}

TEST(Primers, OnlyTheStartOfALongPrimerMayHaveBeenUsed) {
    Score output = rewritten(rewritten(loose_song(2), 0, 4), 1, 4);
    ASSERT_TRUE(primers_of(20, std::identity()).mark(output));
    EXPECT_NEAR(output.view().quarters(output.primer_end), 16, 1);
}

TEST(Primers, AGivenMelodyIsFlaggedAndDropped) {
    for (const Primers& primers : {primers_of(50, tune_of), primers_of(50, std::identity())}) {
        Score output = tokenised(rewritten(loose_song(9), 1, 0));
        ASSERT_TRUE(primers.mark(output));
        EXPECT_EQ(output.origin, "9.mid");
        EXPECT_EQ(output.primer_end, 0);
        EXPECT_TRUE(output.tracks[1].is_given);
        drop_given(output);
        EXPECT_EQ(output.notes.size(), 16 * 6);
    }
}

TEST(Primers, AGivenMelodyIsPartedFromAnAccompanimentInItsTrack) {
    Score output = loose_song(4);
    for (Note& note : output.notes) note.track = 0;
    output.name = "merged.mid";
    ASSERT_TRUE(primers_of(50, tune_of).mark(output));
    drop_given(output);
    EXPECT_EQ(output.notes.size(), 16 * 6);
}

TEST(Primers, AGivenMelodyMayComeWithAnOpening) {
    const Primers primers = primers_of(20, [](Score song) {
        std::erase_if(song.notes,
                      [](auto note) { return note.track == 1 && note.start >= 4 * bar_ticks; });
        return song;
    });
    Score output = loose_song(8);
    ASSERT_TRUE(primers.mark(output));
    EXPECT_TRUE(output.tracks[0].is_given);
    drop_primer(output);
    drop_given(output);
    EXPECT_EQ(output.notes.size(), 12 * 6);
}

TEST(Primers, MarksThatAGeneratorSetAreKept) {
    Score output = loose_song(1);
    output.primer_end = 77;
    primers_of(5, [](const Score& song) { return first_bars(song, 4); }).mark(output);
    EXPECT_EQ(output.primer_end, 77);
    EXPECT_EQ(output.origin, "1.mid");
}

} // namespace rostrum::corpus

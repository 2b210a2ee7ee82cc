#include <rostrum/builder.hpp>
#include <rostrum/music/edit.hpp>
#include <rostrum/music/top_line.hpp>

#include <gtest/gtest.h>

namespace rostrum {
namespace {

void add_song_part(PieceBuilder& song, const std::string& name) {
    song.track(name);
    for (int bar = 0; bar < 8; ++bar) {
        song.at(4 * bar);
        if (name == "tune") song.melody({64, 65, 67, 67, 69, 67}, 0.5).note(64);
        if (name == "fills" && bar % 2 == 1) song.rest(2).melody({79, 84, 76, 88}, 0.5);
        if (name == "chords") song.chord({60, 67, 72}, 2).chord({60, 65, 74}, 2);
        if (name == "bass") song.melody({36, 36, 38, 40, 41, 41, 43, 43}, 0.5);
    }
}

} // namespace

TEST(Roles, TheTuneIsFoundUnderHigherFillsInAnyOrderKeyAndResolution) {
    std::vector<std::string> names{"bass", "chords", "fills", "tune"};
    int round = 0;
    do {
        PieceBuilder song(round % 2 == 0 ? 8 : 960);
        song.tempo(40 + 10 * round);
        for (const std::string& name : names) add_song_part(song, name);
        Score score = song.build();
        transpose(score, round++ - 12);
        EXPECT_EQ(melody_by_notes(score.view())->name(), "tune");
    } while (std::ranges::next_permutation(names).found);
}

TEST(Roles, TheTopVoiceOfAHymnBeatsABusierOneJustBelow) {
    PieceBuilder hymn;
    hymn.track("second").melody({67, 69, 71, 69, 67, 65, 67, 69, 67, 65}, 0.5);
    hymn.track("top").melody({72, 74, 72, 71, 72});
    Score score = hymn.build();
    EXPECT_EQ(melody_by_notes(score.view())->name(), "top");
}

TEST(Roles, ANameSettlesTheMelodyUnlessSeveralTracksBearIt) {
    PieceBuilder song;
    for (const char* name : {"fills", "chords", "tune"}) add_song_part(song, name);
    Score score = song.build();
    score.tracks[0].name = "Countermelody";
    EXPECT_EQ(melody_track(score.view())->name(), "Countermelody");
    score.tracks[2].name = "Melody";
    EXPECT_EQ(melody_track(score.view())->name(), "Melody");
    Score empty;
    EXPECT_EQ(melody_track(empty.view()), nullptr);
}

} // namespace rostrum

#include "kit/arrangement/cues.hpp"
#include "kit/arrangement/operations.hpp"
#include "kit/cues/cursor.hpp"
#include "songs.hpp"

#include <rostrum/music/edit.hpp>

#include <gtest/gtest.h>

#include <numeric>

namespace rostrum::generators::arrangement {
namespace {

Reading reading_of(Score score) {
    Usage usage;
    return read_song(score.view(), usage).value();
}

Commission whole(const Song& song) {
    return {.song = song, .order = writing_order(song)};
}

Commission blank(Commission commission) {
    for (Part& part : commission.song.parts) part.cells.assign(part.cells.size(), {});
    return commission;
}

/// Three tracks of random chords, runs and triplets, played loosely, in changing metres.
Score random_piece(Random& random) {
    Score score;
    score.metres = {{0, 4, 4}, {3840, random.between(2, 11), 4}, {9000, 7, 8}};
    for (int track = 0; track < 3; ++track) {
        score.add_track("", random.between(0, 127), track == 2);
        for (int note = random.between(1, 80); note > 0; --note) {
            const Tick start = (40 * random.between(0, 400)) + random.between(0, 9);
            for (int tone = random.between(1, 3); tone > 0; --tone)
                score.add_note(track, start, start + random.between(0, 2000),
                               random.between(20, 110), random.between(1, 127));
        }
    }
    return score;
}

std::vector<Token> allowed_by(const Draft& draft) {
    std::vector<float> logits(vocabulary);
    draft.forbid(logits);
    std::vector<Token> allowed;
    for (Token token = 0; token < vocabulary; ++token) {
        if (logits[token] == 0) allowed.push_back(token);
    }
    return allowed;
}

TEST(Arrangement, TokensGiveBackTheNotes) {
    Score song = test::band_songs(1, 1).front();
    for (Note& note : song.notes) note.velocity = 100;
    const Reading reading = reading_of(song);
    Assignment assignment{.commission = std::make_shared<Commission>(blank(whole(reading.song))),
                          .score = song,
                          .timeline = reading.timeline};
    assignment.score.notes.clear();
    EXPECT_EQ(test::played(assignment.complete(spell(whole(reading.song)))), test::played(song));
}

TEST(Arrangement, ARepeatedBarTakesTwoTokens) {
    const Song song = reading_of(test::band_songs(1, 1).front()).song;
    const Tokens drums = spell({.song = song, .order = {3}});
    // Its first bar is `fresh`, four places with a drum each, and `end`.
    EXPECT_EQ(drums.size(), 10 + (11 * 2));
}

TEST(Arrangement, TheGrammarAllowsEveryPieceAndNoCueKnowsWhatComes) {
    Random random(1);
    for (int trial = 0; trial < 30; ++trial) {
        const auto known = std::make_shared<Commission>(
            whole(reading_of(trial < 3 ? test::band_songs(1, trial).front() : random_piece(random))
                      .song));
        random.shuffle(known->order);
        const auto unknown = std::make_shared<Commission>(blank(*known));
        const Tokens tokens = spell(*known);
        Draft draft(*unknown);
        for (const Token token : tokens) {
            ASSERT_TRUE(std::ranges::binary_search(allowed_by(draft), token)) << trial;
            draft.accept(token);
        }
        ASSERT_TRUE(draft.is_done());
        EXPECT_EQ(spell({.song = draft.song(), .order = known->order}), tokens);

        const Inputs trained = Cursor(track_draft(known)).read(tokens).inputs;
        const Inputs sampled = Cursor(track_draft(unknown)).read(tokens).inputs;
        EXPECT_EQ(trained.symbols, sampled.symbols);
        EXPECT_EQ(trained.echoes, sampled.echoes);
        Inputs probe;
        EXPECT_LT(std::ranges::max(trained.symbols), Cursor(track_draft(known)).describe(probe));
    }
}

TEST(Arrangement, WhateverIsDrawnKeepsWhatWasGiven) {
    Random random(2);
    const std::vector layouts{reading_of(test::band_songs(1, 1).front()).song};
    for (int trial = 0; trial < 90; ++trial) {
        Score piece = random_piece(random);
        Usage usage;
        const int bar = random.between(1, 3);
        const std::optional<Primer> primer =
            trial % 3 == 0 ? read_primer(piece.view(), {{bar, bar}, {bar + 2, bar + 3}}, usage)
                           : read_primer(piece.view(), usage);
        if (!primer) continue;
        const Assignment assignment =
            trial % 3 == 0   ? infilling(*primer)
            : trial % 3 == 1 ? continuation(*primer, 2, layouts, random)
                             : accompaniment(*primer, std::array{layouts[0].parts[2].role});
        Tokens tokens;
        for (Draft draft(*assignment.commission); !draft.is_done(); draft.accept(tokens.back())) {
            const std::vector<Token> allowed = allowed_by(draft);
            ASSERT_FALSE(allowed.empty()) << trial;
            tokens.push_back(allowed[random.below(allowed.size())]);
        }
        const Score written = assignment.complete(tokens);
        const auto is_kept = [&](const Note& note) {
            if (trial % 3 == 2) return note.track < piece.tracks.size();
            return std::ranges::none_of(assignment.gaps,
                                        [&](const Gap& gap) { return gap.holds(note.start); });
        };
        EXPECT_EQ(test::played(test::with_notes(written, is_kept)),
                  test::played(test::with_notes(piece, is_kept)))
            << trial;
        EXPECT_GT(written.notes.size(), primer->score.notes.size()) << trial;
    }
}

TEST(Arrangement, AddedTracksReturnWithTheMelodyButNotWithARiff) {
    const auto planned = [](const std::vector<int>& tune, const std::vector<int>& bass,
                            const Role& added) {
        PieceBuilder piece;
        piece.track("Melody");
        for (const int pitch : tune) piece.note(pitch, 4);
        if (!bass.empty()) piece.track("Bass");
        for (const int pitch : bass) piece.note(pitch, 4);
        Usage usage;
        const Assignment assignment =
            accompaniment(read_primer(piece.build().view(), usage).value(), std::array{added});
        std::vector<int> sources;
        for (const Cell& cell : assignment.commission->song.parts.back().cells)
            sources.push_back(cell.is_planned ? cell.form.back : 0);
        return sources;
    };
    using Sources = std::vector<int>;
    const std::vector tune{72, 74, 76, 77, 72, 74};
    EXPECT_EQ(planned(tune, {}, {}), (Sources{0, 0, 0, 0, 4, 4}));
    EXPECT_EQ(planned(tune, {48, 43, 48, 41, 48, 38}, {}), (Sources{0, 0, 0, 0, 4, 0}));
    EXPECT_EQ(planned(tune, {}, {.is_melody = true}), Sources(6));
    EXPECT_EQ(planned({72, 74, 72, 74, 72, 74}, {}, {}), (Sources{0, 0, 2, 2, 0, 0}));
}

TEST(Arrangement, AFewBarsAreFarFromTheEnding) {
    Usage usage;
    Random random(1);
    const Primer primer = read_primer(test::band_songs(1, 1).front().view(), usage).value();
    const std::span layouts(&primer.reading.song, 1);
    const auto bars_of = [](const Assignment& assignment) {
        const Commission& commission = *assignment.commission;
        return std::pair(commission.spans.back().to / (4 * quarter), commission.song.bars());
    };
    EXPECT_EQ(bars_of(new_song(layouts[0], 4, {})), std::pair(4, 20));
    EXPECT_EQ(bars_of(new_song(layouts[0], 16, {})), std::pair(16, 16));
    EXPECT_EQ(bars_of(new_song(layouts[0], 4, parse_form("AB"))), std::pair(4, 4));
    EXPECT_EQ(bars_of(continuation(primer, 4, layouts, random)), std::pair(12 + 4, 12 + 20));
    EXPECT_EQ(bars_of(continuation(primer, 16, layouts, random)), std::pair(12 + 16, 12 + 16));
}

TEST(Arrangement, FalseBarlinesAndAnOffsetChangeNoToken) {
    const Score clean = test::band_songs(1, 3).front();
    const Tokens tokens = spell(whole(reading_of(clean).song));
    for (const auto& [beats, quarters_late] : {std::pair(1, 1.3), {2, 2.81}, {4, 0.11}, {4, 3.0}}) {
        Score score = clean;
        const auto delay =
            static_cast<Tick>(quarters_late * static_cast<double>(score.ticks_per_quarter));
        for (Note& note : score.notes) note.end += delay;
        move_events(score, [&](Tick tick) { return tick + delay; });
        score.metres = {{0, beats, 4}};
        EXPECT_EQ(spell(whole(reading_of(score).song)), tokens) << beats << "/4, " << quarters_late;
    }
}

TEST(Arrangement, BarlinesFollowAShortBarAndAWaltz) {
    const auto bar_lengths = [](const std::vector<int>& beats) {
        PieceBuilder piece;
        piece.metre(1, 4).track("Tune");
        for (int beat = std::reduce(beats.begin(), beats.end()); beat > 0; --beat)
            piece.note(72 + (beat % 5));
        piece.track("Chords");
        for (const int count : beats) piece.chord({43, 47, 50}, count);
        const Song song = reading_of(piece.build()).song;
        std::vector<int> found;
        found.reserve(song.bars());
        for (int bar = 0; bar < song.bars(); ++bar) found.push_back(song.bar_length(bar) / quarter);
        return found;
    };
    std::vector<int> beats(17, 4);
    beats[8] = 2;
    EXPECT_EQ(bar_lengths(beats), beats);
    beats.assign(16, 3);
    EXPECT_EQ(bar_lengths(beats), beats);
}

TEST(Arrangement, ThePedalLengthensNotes) {
    Score held = test::band_songs(1, 4).front();
    Score pedalled = held;
    for (Note& note : pedalled.notes) {
        if (note.track != 1) continue;
        pedalled.pedal.push_back({.tick = note.start + 1, .track = 1, .value = 127});
        pedalled.pedal.push_back({.tick = note.end, .track = 1, .value = 0});
        note.end = note.start + 100;
    }
    EXPECT_EQ(spell(whole(reading_of(pedalled).song)), spell(whole(reading_of(held).song)));
}

TEST(Arrangement, BarsToFillAreJoinedOrRefused) {
    using Texts = std::vector<std::string>;
    EXPECT_EQ(parse_bars(Texts{"20", "9 - 12", "11-13", "14"}), (BarRanges{{9, 14}, {20, 20}}));
    for (const char* text : {"", "0", "4-", "-4", "5-3", "a", "3-x", "1.5", "99999999999"})
        EXPECT_THROW(parse_bars(Texts{text}), UsageError) << text;
}

} // namespace
} // namespace rostrum::generators::arrangement

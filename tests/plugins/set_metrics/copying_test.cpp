#include "copy_audit.hpp"

#include <rostrum/builder.hpp>
#include <rostrum/music/bars.hpp>
#include <rostrum/music/edit.hpp>
#include <rostrum/music/top_line.hpp>

#include <gtest/gtest.h>

namespace rostrum::test {
namespace {

Score line_of(const std::vector<int>& figure, int repeats = 1) {
    PieceBuilder builder;
    for (int i = 0; i < repeats; ++i) {
        for (const int pitch : figure) builder.note(pitch);
    }
    return builder.build();
}

/// Twenty quarters with a tune to them.
Score theme() {
    return line_of(
        {60, 64, 62, 67, 65, 72, 71, 62, 69, 60, 67, 76, 74, 65, 71, 64, 72, 69, 62, 60});
}

TEST(Copying, NamesSourceAndBarsWorkedOnPaper) {
    // The source has two other bars of 4/4 first. The quotation is a tone higher and twice as
    // fast, in bars of 3/4 at another resolution, after three bars and before one more note.
    PieceBuilder source;
    source.melody({40, 40, 40, 40}, 2);
    PieceBuilder quoting(96);
    quoting.metre(3, 4).tempo(77).melody({90, 90, 90}, 3);
    for (const Note& note : theme().notes) {
        source.note(note.pitch);
        quoting.note(note.pitch + 2, 0.5);
    }
    Scores train = random_tunes(3, 1);
    train[1] = source.build();
    train[1].name = "source";
    const Value result = audit(train, {quoting.note(30).build()});
    const Value& piece = result["pieces"].items().at(0);
    EXPECT_EQ(piece["source"], Value("source"));
    EXPECT_EQ(piece["notes"], Value(20));
    EXPECT_EQ(piece["semitones"], Value(2));
    EXPECT_EQ(piece["source_bars"], Value::list({3, 7}));
    EXPECT_EQ(piece["bars"], Value::list({4, 7}));
    EXPECT_DOUBLE_EQ(result["copied_share"].number(), 20.0 / 24);
}

TEST(Copying, CountsFromSixteenNotesWithTheSameRhythm) {
    Scores cut{theme(), theme(), theme()};
    cut[0].notes.resize(15);
    cut[1].notes.resize(16);
    for (std::size_t i = 1; i < cut[2].notes.size(); i += 2) cut[2].notes[i].start += 240;
    const Value result = audit({theme()}, cut);
    const auto& pieces = result["pieces"].items();
    EXPECT_EQ(pieces[0]["notes"], Value(15));
    EXPECT_EQ(pieces[0]["copied_share"], Value(0));
    EXPECT_EQ(pieces[1]["copied_share"], Value(1));
    EXPECT_TRUE(pieces[2]["source"].is_null());
}

TEST(Copying, PlainFiguresAreNotCopying) {
    const Scores plain{line_of({60}, 64),
                       line_of({60, 62, 64, 65, 67, 69, 71, 72}, 8),
                       line_of({60, 62, 64, 65, 67, 69, 71, 72, 72, 71, 69, 67, 65, 64, 62, 60}, 4),
                       line_of({57, 59, 60, 62, 64, 65, 68, 69, 68, 65, 64, 62, 60, 59}, 4),
                       line_of({60, 62, 64, 67, 69, 72, 69, 67, 64, 62}, 5),
                       line_of({66, 63, 66, 59, 66, 63, 66, 59, 66, 63, 66,
                                54, 61, 58, 61, 54, 61, 58, 61, 59, 66}),
                       line_of({60, 67, 64, 67}, 16),
                       line_of({59, 62, 67, 62, 59, 62, 67, 62, 60, 64, 67, 64, 60, 64, 67, 64}),
                       line_of({60, 64, 67, 72, 67, 64}, 9)};
    const Value result = audit(plain, plain);
    for (const Value& piece : result["pieces"].items()) EXPECT_EQ(piece["notes"], Value(0));
}

TEST(Copying, APrimerIsNotCopying) {
    Score continued = random_tunes(1, 1).front();
    continued.primer_end = continued.notes[30].start;
    for (std::size_t i = 30; i < continued.notes.size(); ++i) continued.notes[i].pitch = 60;
    EXPECT_EQ(accused(audit(random_tunes(1, 1), {continued})), 0);
}

TEST(Copying, RepeatingThePrimerIsNotCopying) {
    const Scores train = random_tunes(1, 1);
    Score continued = train.front();
    continued.primer_end = continued.notes[30].start;
    EXPECT_EQ(audit(train, {continued})["copied_share"], Value(1));
    continued.notes.resize(30);
    for (const Note& note : std::span(train.front().notes).first(30)) {
        continued.add_note(0, continued.primer_end + note.start, continued.primer_end + note.end,
                           note.pitch);
    }
    EXPECT_EQ(accused(audit(train, {continued})), 0);
    EXPECT_EQ(accused(audit({continued}, {continued})), 0);
}

TEST(Copying, AGivenTrackIsNotCopying) {
    Score accompanied = random_tunes(1, 1).front();
    const std::size_t given_notes = accompanied.notes.size();
    accompanied.add_track();
    const Score lower = random_tunes(1, 2).front();
    for (const Note& note : lower.notes)
        accompanied.add_note(1, note.start, note.end, note.pitch - 24);
    EXPECT_GE(audit(random_tunes(1, 1), {accompanied})["copied_share"].number(),
              static_cast<double>(given_notes) / static_cast<double>(accompanied.notes.size()));
    accompanied.tracks[0].is_given = true;
    EXPECT_EQ(accused(audit(random_tunes(1, 1), {accompanied})), 0);
    EXPECT_EQ(audit({lower}, {accompanied})["copied_share"], Value(1));
}

/// A tune, triads and drums. The last two repeat after `loop` quarters.
Score song(std::uint64_t seed, Tick loop) {
    Score score = random_tunes(1, seed).front();
    score.add_track("Chords");
    score.add_track("Kit", 0, true);
    for (Tick beat = 0; beat < 64; ++beat) {
        Random random(mix_seed(seed, beat % loop));
        const Tick start = 480 * beat;
        const int root = random.between(30, 40);
        for (const int third : {0, 4, 7}) score.add_note(1, start, start + 480, root + third);
        score.add_note(2, start, start + 60, 42);
        score.add_note(2, start, start + 60, random.between(35, 38));
    }
    return score;
}

TEST(Copying, DrumsAndChordsCountWhenSelectedUnlessTheyAreALoop) {
    for (const std::vector<bool>& kept :
         {std::vector{false, true, false}, {false, false, true}, {false, true, true}}) {
        const auto share = [&](const Score& source, Score candidate) {
            keep_tracks(candidate, kept);
            return audit({source}, {candidate})["copied_share"].number();
        };
        EXPECT_EQ(share(song(1, 64), song(1, 64)), 1);
        EXPECT_EQ(share(song(1, 16), song(1, 16)), 1);
        EXPECT_EQ(share(song(1, 4), song(1, 4)), 0);
        EXPECT_EQ(share(song(1, 64), song(2, 64)), 0);
    }
}

TEST(Copying, ANewTuneOverKnownChordsIsNotCopying) {
    Score candidate = song(1, 64);
    std::erase_if(candidate.notes, [](const Note& note) { return note.track == 0; });
    const Score tune = random_tunes(1, 2, {.notes = 100}).front();
    candidate.notes.insert(candidate.notes.end(), tune.notes.begin(), tune.notes.end());
    EXPECT_EQ(accused(audit({song(1, 64)}, {candidate})), 0);
}

TEST(Copying, FindsACopyAfterAVeryLongSilence) {
    Score late = theme();
    for (Note& note : late.notes) {
        note.start += Tick{1} << 33;
        note.end += Tick{1} << 33;
    }
    EXPECT_EQ(audit({theme()}, {late})["copied_share"], Value(1));
    EXPECT_EQ(audit({late}, {theme()})["copied_share"], Value(1));
}

TEST(Copying, SeesThroughMergedAndDroppedTracks) {
    Score duet = random_tunes(1, 1).front();
    const Score lower = random_tunes(1, 2).front();
    duet.add_track();
    for (const Note& note : lower.notes)
        duet.add_note(1, note.start + 120, note.end, note.pitch - 24);
    Score merged = duet;
    for (Note& note : merged.notes) note.track = 0;
    EXPECT_EQ(audit({duet}, {merged, lower, duet})["copied_share"], Value(1));
}

TEST(Copying, FindsDuplicatesAndLetsThemExcuseNoOne) {
    Scores reference = random_tunes(4, 1);
    reference[3] = random_tunes(1, 9).front();
    const Value result = audit(random_tunes(20, 1), random_tunes(10, 1), reference);
    EXPECT_EQ(result["duplicates"].size(), 3U);
    EXPECT_GT(result["baseline_share"].number(), 0.7);
    EXPECT_EQ(result["flagged"], Value(true));
    EXPECT_EQ(audit(random_tunes(200, 1), random_tunes(200, 2))["copied_share"], Value(0));
}

TEST(Copying, ListsTheLongestMatchesOfALargeSet) {
    Scores candidates = random_tunes(6, 2);
    candidates[4] = theme();
    const Value result = audit({theme()}, candidates, {}, Value::object({{"max_listed", 1}}));
    ASSERT_EQ(result["pieces"].size(), 1U);
    EXPECT_EQ(result["pieces"].items()[0]["index"], Value(4));
}

TEST(Copying, EndlessRepetitionTakesNoQuadraticTime) {
    const std::vector loop{60, 64, 62, 67, 65, 72, 71, 62, 69, 60};
    EXPECT_EQ(audit({line_of(loop, 3'000), line_of({60}, 30'000)},
                    {line_of(loop, 10'000), line_of({60}, 100'000)})["copied_share"],
              Value(0.5));
}

struct Quotation {
    Score score;
    std::string source;
    std::int64_t middle_bar;
    std::size_t notes;
};

/// Eight bars of the melody, in another key, tempo and resolution, between random notes.
Quotation quote(const Piece& piece, Random& random) {
    const auto notes = melody_track(piece)->notes();
    const Tick from = notes[random.below(notes.size() / 2 + 1)].start;
    const Tick eight_bars =
        std::llround(8 * (has_believable_metre(piece) ? quarters_per_bar(main_metre(piece)) : 4)) *
        piece.ticks_per_quarter();
    Quotation quotation{random_tune(random), std::string(piece.name())};
    Score& score = quotation.score;
    const std::size_t before = score.notes.size();
    const Tick offset = score.notes.back().end;
    const int semitones = random.between(-6, 6);
    const double stretch =
        (0.6 + random.uniform()) * 480 / static_cast<double>(piece.ticks_per_quarter());
    const auto moved = [&](Tick tick) {
        return offset + std::llround(stretch * static_cast<double>(tick - from));
    };
    for (const Note& note : notes) {
        if (note.start >= from && note.start < from + eight_bars)
            score.add_note(0, moved(note.start), moved(note.end), note.pitch + semitones);
    }
    quotation.notes = score.notes.size() - before;
    quotation.middle_bar = Bars(score.view()).index_at((offset + score.notes.back().start) / 2) + 1;
    const Tick end = score.view().end();
    for (const Note& note : random_tune(random).notes)
        score.add_note(0, end + note.start, end + note.end, note.pitch);
    score.tempos = {{0, 0.3 + random.uniform() / 2, 0}};
    return quotation;
}

/// Checks that quotations from a corpus are found, and returns the share whose longest match has
/// the right source and bars.
double traced_share(const std::string& glob) {
    const corpus::Corpus train = shared_set(glob).pieces;
    Random random(1);
    std::vector<Quotation> quotations;
    Scores scores;
    const corpus::Tally tally = train.for_each([&](const Piece& piece) {
        // Eight bars that are mostly rests lie below the length that the audit is defined by.
        const Quotation quotation = quote(piece, random);
        if (quotation.notes >= 16) scores.push_back(quotations.emplace_back(quotation).score);
    });
    const Value result = audit(train.stream("train"), stream_of(scores));
    double traced = 0;
    for (std::size_t i = 0; i < quotations.size(); ++i) {
        const Value& piece = result["pieces"].items()[i];
        if (piece["copied_share"].number() == 0 || piece["source"].text() != quotations[i].source)
            continue;
        const auto bars = piece["bars"].numbers();
        traced +=
            bars[0] <= quotations[i].middle_bar && quotations[i].middle_bar <= bars[1] ? 1 : 0;
    }
    fmt::print("{}: {} quotations, {} long enough, {} found, {} traced\n", glob, tally.pieces,
               scores.size(), accused(result), traced);
    EXPECT_GE(accused(result), 0.95 * static_cast<double>(scores.size()));
    return traced / static_cast<double>(scores.size());
}

TEST(Copying, FindsQuotationsOfRealTunes) {
    SKIP_WITHOUT_SHARED();
    EXPECT_GE(traced_share("pop909/0*.mid"), 0.95);
}

// The figures of docs/2-concepts/copy-audit.md.
TEST(Copying, DISABLED_Study) {
    SKIP_WITHOUT_SHARED();
    for (const char* glob : {"pop909", "nottingham", "piano"}) EXPECT_GE(traced_share(glob), 0.95);
    // Bach set many hymns more than once, and another setting is then as true a source.
    traced_share("chorales");
    for (const auto& [train, other] : {std::pair("pop909", "nottingham"),
                                       {"pop909", "chorales"},
                                       {"pop909", "band"},
                                       {"pop909", "piano"},
                                       {"nottingham", "pop909"},
                                       {"nottingham", "chorales"}}) {
        const Value result =
            audit(shared_set(train).pieces.stream(train), shared_set(other).pieces.stream(other));
        fmt::print("{} against {}: {} of {} accused\n", other, train, accused(result),
                   result["pieces"].size());
        EXPECT_EQ(accused(result), 0);
    }
}

} // namespace
} // namespace rostrum::test

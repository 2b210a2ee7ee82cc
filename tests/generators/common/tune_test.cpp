#include "kit/cues/cursor.hpp"
#include "kit/tokenisers/tokenisation.hpp"
#include "kit/tokens/block_chords.hpp"
#include "kit/tokens/tune.hpp"

#include <rostrum/builder.hpp>

#include <gtest/gtest.h>

namespace rostrum::generators {
namespace {

/// Bars of four steps, a note on each.
std::vector<StepNote> line_of(std::initializer_list<int> pitches) {
    std::vector<StepNote> notes;
    for (int step = 0; const int pitch : pitches) {
        notes.push_back({step, step + 1, pitch});
        ++step;
    }
    return notes;
}

/// Notes of any length with rests between, from few values so that bars recur.
std::vector<StepNote> random_spans(Random& random, int steps, int low, int high) {
    constexpr std::array lengths{8, 24, 24, 48, 48, 144};
    std::vector<StepNote> notes;
    for (int start = 24 * random.between(0, 1); start < steps;
         start = notes.back().end + (random.below(8) == 0 ? 24 : 0)) {
        const int end = std::min(steps, start + lengths.at(random.below(lengths.size())));
        notes.push_back({start, end, random.between(low, high)});
    }
    return notes;
}

tune::Parser parsed(std::span<const Token> tokens, int steps_per_bar) {
    tune::Parser parser(steps_per_bar);
    for (const Token token : tokens) parser.accept(token);
    return parser;
}

TEST(Form, SaysWhichBarComesBackAndHowClosely) {
    const auto notes = line_of({60, 62, 64, 65, 70, 71, 72, 73, 60, 62, 64, 65, //
                                70, 71, 72, 50, 40, 41, 72, 73, 60, 30, 31, 32});
    const Form expected{{}, {}, {2, Likeness::exact}, {2, Likeness::close}, {3, Likeness::loose},
                        {}};
    EXPECT_EQ(find_form(notes, 4, 6), expected);
    const Value stored = store_form(expected);
    EXPECT_EQ(load_form(StateField(stored)), expected);
}

TEST(Form, IsSpeltOutFromLetters) {
    const Form model{{}, {1, Likeness::close}};
    const FormBar same{2, Likeness::exact};
    EXPECT_EQ(spell_out(parse_form("a a' B-A"), 8, model), (Form{{},
                                                                 model[1],
                                                                 same,
                                                                 {2, Likeness::loose},
                                                                 {},
                                                                 model[1],
                                                                 {6, Likeness::exact},
                                                                 {6, Likeness::exact}}));
    for (const char* wrong : {"A1", "'A", " ", "AÄ"})
        EXPECT_THROW(parse_form(wrong), UsageError) << wrong;
    EXPECT_THROW(spell_out(parse_form("AABA"), 3), UsageError);
}

TEST(Tunes, NotesChordsAndTokensRoundTrip) {
    Random random(1);
    std::ptrdiff_t left_out = 0;
    for (int trial = 0; trial < 200; ++trial) {
        const int bar = 24 * random.between(2, 6);
        const int steps = bar * random.between(2, 30);
        const tune::Sheet sheet{random_spans(random, steps, 60, 61),
                                random_spans(random, trial % 2 * steps, 0, 1)};
        const tune::Tune tune = tune::analyse(sheet, false, bar, steps);
        const tune::Parser parser = parsed(tune::encode(tune), bar);
        ASSERT_EQ(parser.slot(), tune::Parser::Slot::end);
        EXPECT_EQ(parser.tune().plan.form, tune.plan.form);
        const tune::Sheet played = tune::play(parser.tune().bars, bar);
        EXPECT_EQ(played.melody, sheet.melody);
        EXPECT_EQ(played.chords, sheet.chords);
        left_out += std::ranges::count(tune.plan.form, Likeness::exact, &FormBar::likeness);
    }
    EXPECT_GT(left_out, 100);
}

TEST(Tunes, KeepTripletsAndChordsButNotArticulation) {
    PieceBuilder sheet;
    sheet.track("Fiddle");
    for (const int pitch : {60, 64, 67}) sheet.note(pitch, 1.0 / 3);
    sheet.note(72, 0.875).rest(0.125).note(71, 1).rest(1).note(72, 4);
    sheet.track("Guitar").chord({48, 52, 55}, 2).chord({55, 59, 62, 65}, 6);
    Score score = sheet.build();
    Usage usage;
    const auto sequences =
        make_tokeniser({.encoding = "tune", .chords = true})->encode(score.view(), usage);
    ASSERT_EQ(sequences.size(), 1);
    ASSERT_EQ(sequences[0].setting.style.shift, 0);
    const tune::Sheet played = tune::play(parsed(sequences[0].tokens, 96).tune().bars, 96);
    EXPECT_EQ(
        played.melody,
        (std::vector<StepNote>{
            {0, 8, 60}, {8, 16, 64}, {16, 24, 67}, {24, 48, 72}, {48, 72, 71}, {96, 192, 72}}));
    std::vector<int> pitches;
    for (const StepNote& note : voice_chords(played.chords, 48)) pitches.push_back(note.pitch);
    EXPECT_EQ(pitches, (std::vector{48, 52, 55, 55, 59, 62, 65}));
}

TEST(Tunes, HaveCuesThatFitTheEmbeddingAndFollowFromEarlierTokens) {
    Random random(2);
    const auto tokeniser = make_tokeniser({.encoding = "tune", .chords = true});
    const Cues cues = cues_of(*tokeniser);
    const InputShape shape = input_shape(*tokeniser, cues, false);
    for (int trial = 0; trial < 20; ++trial) {
        const tune::Sheet sheet{
            random_spans(random, 960, tune::lowest, tune::lowest + (55 * (trial % 2))),
            random_spans(random, 960, 0, chord_numbers - 1)};
        const PackedSequence packed({tune::encode(tune::analyse(sheet, true, 96, 960)), {}});
        const Inputs whole = Cursor(cues({})).read(packed.unpack().tokens).inputs;
        ASSERT_EQ(whole.symbols.size(), packed.tokens.size() * shape.cues);
        EXPECT_LT(std::ranges::max(whole.symbols), shape.symbols);
        EXPECT_LT(std::ranges::max(whole.echoes), tokeniser->vocabulary());

        const Sequence start = tokeniser->excerpt(packed, random, 16).sequence;
        const Inputs part = Cursor(cues(start.setting)).read(start.tokens).inputs;
        EXPECT_TRUE(
            std::ranges::equal(part.symbols, std::span(whole.symbols).first(part.symbols.size())));
    }
}

} // namespace
} // namespace rostrum::generators

#include "deep_composer/composer.hpp"
#include "deep_composer/plan.hpp"

#include <rostrum/random.hpp>

#include <gtest/gtest.h>

#include <algorithm>
#include <set>

namespace rostrum::generators::composer {
namespace {

constexpr int bars_in_a_tune = 11;

/// Distinct bars, of which the even tunes' last is on the tonic. Each forward code is the true
/// successor's backward code, so that the nearest segment always replays the source.
class Composing : public testing::Test {
protected:
    static std::vector<Tune> make_tunes(int count) {
        std::vector<Tune> tunes(count);
        for (int tune = 0; tune < count; ++tune) {
            Strain strain{3, 4, {}, {}};
            for (int bar = 0; bar < bars_in_a_tune; ++bar) {
                const int at = 72 * bar;
                strain.melody.insert(strain.melody.end(),
                                     {{at, at + 24, 40 + tune},
                                      {at + 24, at + 48, 60 + bar},
                                      {at + 48, at + 72, 60 + 2 * (tune % 2)}});
            }
            tunes[tune].strains = {strain};
        }
        return tunes;
    }

    static Codes make_codes(const Database& of) {
        Random random(1);
        Codes made{std::vector<SectionCodes>(section_count)};
        for (SectionCodes& section : made.networks) {
            while (section.backward.size() < of.entries().size())
                section.backward.push_back({random.next(), random.next()});
            section.forward = section.backward;
            for (const Pair& pair : of.pairs())
                section.forward[pair.first] = section.backward[pair.second];
        }
        return made;
    }

    [[nodiscard]] std::vector<SegmentId> song(const SongOptions& options,
                                              std::uint64_t seed) const {
        return Composer(database, codes, {}).compose(options, seed).segments;
    }

    Database database{make_tunes(40), {}};
    Codes codes = make_codes(database);
};

TEST_F(Composing, GoesSectionBySectionFromAnOpeningToACloseOnTheTonic) {
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
        const auto segments = song({}, seed);
        ASSERT_EQ(segments.size(), 32U);
        EXPECT_EQ(segments.front() % bars_in_a_tune, 0U);
        for (int position = 0; position < 32; ++position) {
            EXPECT_TRUE(database.entries()[segments[position]].groups >>
                            Structure().section(position, 32) &
                        1U);
        }
        EXPECT_TRUE(database.entries()[segments.back()].closes);
        EXPECT_EQ(database.melody(segments.back()).back().value, 60);
    }
}

TEST_F(Composing, TakesTheNearestSegmentOfAnotherTune) {
    const auto segments = song({.choices = 1}, 1);
    const SectionCodes& own = codes.of(beginning);
    int least = max_digits;
    for (SegmentId id = 0; const Entry& entry : database.entries()) {
        if ((entry.groups & 1U) != 0 && entry.source != database.entries()[segments[0]].source) {
            least = std::min(least, distance(own.forward[segments[0]], own.backward[id]));
        }
        ++id;
    }
    EXPECT_EQ(distance(own.forward[segments[0]], own.backward[segments[1]]), least);
}

TEST_F(Composing, NeitherReplaysNorLoopsHoweverLong) {
    const auto segments = song({.segments = 600, .choices = 1, .spacing = 0}, 1);
    std::set<std::pair<SegmentId, SegmentId>> joins;
    for (std::size_t position = 1; position < segments.size(); ++position) {
        EXPECT_FALSE(database.is_quotation(segments[position - 1], segments[position]));
        EXPECT_TRUE(joins.emplace(segments[position - 1], segments[position]).second);
    }
    EXPECT_TRUE(database.is_quotation(0, 1));
}

TEST_F(Composing, BreaksTiesByTheSeed) {
    for (SectionCodes& section : codes.networks) std::ranges::fill(section.backward, Code{});
    std::set<SegmentId> seconds;
    for (std::uint64_t seed = 0; seed < 30; ++seed) seconds.insert(song({.choices = 1}, seed)[1]);
    EXPECT_GT(seconds.size(), 20U);
    EXPECT_EQ(song({}, 5), song({}, 5));
}

TEST_F(Composing, BringsAThemeBack) {
    const auto segments = song({.form = "AABA"}, 1);
    const auto part = [&](int index) {
        return std::vector(segments.begin() + 8 * index, segments.begin() + 8 * index + 7);
    };
    EXPECT_EQ(part(1), part(0));
    EXPECT_NE(part(2), part(0));
    EXPECT_EQ(part(3), part(0));
    EXPECT_TRUE(database.entries()[segments.back()].closes);
}

TEST_F(Composing, FollowsTheFormOfATuneWithOtherSegments) {
    // Each tune is bars 0 1 0 1' 4 5 4 5, where the prime changes one note of three.
    std::vector<Tune> tunes = make_tunes(40);
    for (int tune = 0; tune < 40; ++tune) {
        std::vector<Span>& melody = tunes[tune].strains[0].melody;
        melody.clear();
        for (int at = 0; const int bar : {0, 1, 0, 1, 4, 5, 4, 5}) {
            const int first = at == 3 * 72 ? 20 + tune : 40 + tune + bar;
            for (const int pitch : {first, 60 + bar + 6 * (tune % 4), bar == 5 ? 60 : 90 + bar}) {
                melody.push_back({at, at + 24, pitch});
                at += 24;
            }
        }
    }
    database = Database(tunes, {});
    codes = make_codes(database);
    for (std::uint64_t seed = 0; seed < 10; ++seed) {
        const auto segments = song({.form = "corpus"}, seed);
        ASSERT_EQ(segments.size(), 8U);
        EXPECT_EQ(segments[2], segments[0]);
        EXPECT_EQ(std::pair(segments[6], segments[7]), std::pair(segments[4], segments[5]));
        EXPECT_GT(difference(database, segments[3], segments[1]), 0);
        EXPECT_LT(difference(database, segments[3], segments[1]), 0.7);
        EXPECT_TRUE(database.entries()[segments[5]].closes) << "its copy ends the song";
        for (std::size_t position = 1; position < 8; ++position)
            EXPECT_FALSE(database.is_quotation(segments[position - 1], segments[position]));
    }
    EXPECT_EQ(song({.segments = 21, .form = "corpus"}, 1).size(), 21U);
}

TEST_F(Composing, SongsOfASetLengthOpenAsManyTunesOfAboutThatLengthDo) {
    // One tune has 8 bars, eleven have 9, and the others 11.
    std::vector<Tune> tunes = make_tunes(40);
    for (int tune = 0; tune < 12; ++tune) tunes[tune].strains[0].melody.resize(tune == 0 ? 24 : 27);
    database = Database(tunes, {});
    codes = make_codes(database);
    std::set<std::uint32_t> sources;
    for (std::uint64_t seed = 0; seed < 100; ++seed)
        sources.insert(database.entries()[song({.segments = 8, .form = "corpus"}, seed)[0]].source);
    EXPECT_EQ(sources.size(), 12U);
    EXPECT_EQ(*sources.rbegin(), 11U);
}

TEST(SongOptions, RefuseAMisspeltWordForAForm) {
    for (const char* form : {"corpus", "none", "", "AA'BA"})
        EXPECT_NO_THROW(SongOptions{.form = form}.check()) << form;
    for (const char* form : {"plain", "None", "AB2"})
        EXPECT_THROW(SongOptions{.form = form}.check(), UsageError) << form;
}

TEST_F(Composing, TopKAndTopPNarrowTheDraw) {
    const auto seconds = [&](SongOptions options) {
        options.segments = 12;
        std::set<std::pair<SegmentId, SegmentId>> joins;
        for (std::uint64_t seed = 0; seed < 200; ++seed) {
            const auto segments = song(options, seed);
            joins.emplace(segments[0], segments[1]);
        }
        return joins.size();
    };
    EXPECT_EQ(song({.top_k = 1}, 3), song({.choices = 1}, 3));
    EXPECT_EQ(song({.top_p = 0}, 3), song({.choices = 1}, 3));
    EXPECT_LT(seconds({.top_k = 1}), seconds({.top_k = 8}));
    EXPECT_LT(seconds({.top_p = 0.1}), seconds({.top_p = 1}));
}

TEST_F(Composing, ContextDrawsSegmentsNearerToEarlierOnes) {
    const auto distance_two_back = [&](int context) {
        int sum = 0;
        for (std::uint64_t seed = 0; seed < 20; ++seed) {
            const auto segments = song({.context = context}, seed);
            for (int position = 2; position < 12; ++position) {
                sum += distance(codes.of(beginning).forward[segments[position - 2]],
                                codes.of(beginning).backward[segments[position]]);
            }
        }
        return sum / 200.0;
    };
    EXPECT_LT(distance_two_back(2), distance_two_back(1) - 1);
}

TEST_F(Composing, FinishesWithASingleTune) {
    database = Database(make_tunes(1), {});
    codes = make_codes(database);
    EXPECT_EQ(song({.segments = 100}, 1).size(), 100U);
}

} // namespace
} // namespace rostrum::generators::composer

#include "formats/formats.hpp"
#include "workspace.hpp"

#include <rostrum/random.hpp>

#include <fmt/format.h>

#include <map>
#include <regex>
#include <set>

namespace rostrum::test {
namespace {

const Value& first_comparison(const Value& results) {
    return results["comparisons"].items().at(0);
}

/// Eight bars that differ with `seed`, with a chord symbol on each if asked.
std::string abc_tune(int seed, bool with_chords) {
    Random random(seed);
    std::string text = "X:1\nM:4/4\nL:1/8\nK:C\n";
    for (int bar = 0; bar < 8; ++bar) {
        if (with_chords) text += bar % 2 == 0 ? "\"C\"" : "\"G7\"";
        for (int beat = 0; beat < 4; ++beat) {
            const auto note = [&] { return "CDEFGABcde"[random.below(10)]; };
            text += random.below(3) == 0 ? std::string{note(), '2'} : std::string{note(), note()};
        }
        text += '|';
    }
    return text + "]\n";
}

void write_drums(const Scratch& scratch, const std::string& folder, int seed, int widest_gap) {
    Random random(seed);
    for (int piece = 0; piece < 30; ++piece) {
        Score score;
        score.tracks.push_back({.name = "Kit", .is_drums = true});
        for (Tick now = 0; now < 16 * 1920; now += 120 * random.between(1, widest_gap))
            score.add_note(0, now, now + 60, 36 + random.between(0, 2 + widest_gap));
        write_piece(scratch, fmt::format("{}/{}.mid", folder, piece), score);
    }
}

TEST_F(Program, FailedOutputsLowerTheScoreButNotUnderThePapersProfile) {
    write_tunes(here, "good", 30, 500);
    write_tunes(here, "llm", 30, 500);
    for (int i = 0; i < 80; ++i) here.write(fmt::format("llm/refusal{}.mid", i), "I cannot.");
    for (int i = 0; i < 6; ++i) write_piece(here, fmt::format("llm/empty{}.mid", i), Score());
    for (int i = 0; i < 4; ++i)
        here.write(fmt::format("llm/stub{}.abc", i), "X:1\nK:C\nC2D2E4|]\n");
    const Value results = ok({"compare", "folk", "llm", "good", "--format", "json"}).json();
    EXPECT_EQ(first_comparison(results)["valid_share"], Value(0.25));
    EXPECT_EQ(results["sets"].items()[0]["valid_share"], Value(1));
    EXPECT_EQ(results["sets"].items()[1]["faults"],
              Value::object({{"unreadable", 80}, {"empty", 6}, {"too_short", 4}}));
    EXPECT_LE(first_comparison(results)["score"].number(), 0.25);
    EXPECT_EQ(results["verdicts"].items()[0]["ahead"], Value("good"));
    EXPECT_TRUE(holds(ok({"compare", "folk", "llm"}).out,
                      {"25%", "80 unreadable, 6 empty, 4 too short", "faults lower its score"}));
    fails(1, {"compare", "folk", "llm", "--min-score", "0.3"});

    const Value paper =
        ok({"compare", "folk", "llm", "--profile", "yang_lerch", "--format", "json"}).json();
    EXPECT_EQ(first_comparison(paper)["valid_share"], Value(0.25));
    EXPECT_GT(first_comparison(paper)["score"].number(), 0.4);
}

TEST_F(Program, MarkovReplaysRealTunesAtItsLikeliestOrderButNotAtItsDefault) {
    SKIP_WITHOUT_SHARED();
    here.write("chains.json", R"({"nodes": {
        "tunes":     {"use": "corpus"},
        "data":      {"use": "split", "in": {"corpus": "tunes"}, "params": {"valid": 0.1, "test": 0.2}},
        "default":   {"use": "markov", "in": {"corpus": "data.train", "valid": "data.valid"}},
        "likeliest": {"use": "markov", "in": {"corpus": "data.train"}, "params": {"order": 32}},
        "samples":   {"use": "sample", "in": {"model": ["default", "likeliest"]},
                      "params": {"count": 60, "temperature": 0.8}},
        "scores":    {"use": "compare", "in": {"reference": "data.test", "candidates": "samples"}}}})");
    const std::string tunes = "tunes.path=" + shared("data/nottingham-melody").string();
    const Value results = ok({"run", "chains.json", "--set", tunes, "--format", "json"}).json();
    EXPECT_EQ(results["comparisons"].items()[0]["copying"]["flagged"], Value(false));
    EXPECT_EQ(results["comparisons"].items()[1]["copying"]["flagged"], Value(true));
}

TEST_F(Program, PiecesThatAnExcerptDropsAreTooShort) {
    for (int i = 0; i < 20; ++i) {
        here.write(fmt::format("real/{}.abc", i), abc_tune(i, false));
        here.write(fmt::format("made/{}.abc", i),
                   i < 15 ? abc_tune(50 + i, false)
                          : "X:1\nM:4/4\nL:1/8\nK:C\nCDEFGABc|cBAGFEDC|]\n");
    }
    const Value results = ok({"compare", "real", "made", "--bars", "8", "--format", "json"}).json();
    EXPECT_EQ(results["sets"].items()[1]["faults"], Value::object({{"too_short", 5}}));
    EXPECT_EQ(first_comparison(results)["valid_share"], Value(0.75));
}

TEST_F(Program, ACandidateWithNothingReadableScoresZeroAmongTheOthers) {
    write_tunes(here, "good", 10, 500);
    here.write("broken/0.mid", "I cannot.");
    const Value results = ok({"compare", "folk", "broken", "good", "--train", "folk", "--by",
                              "track", "--metrics", "yang_lerch,set_metrics", "--format", "json"})
                              .json();
    EXPECT_EQ(first_comparison(results)["score"], Value(0));
    EXPECT_EQ(first_comparison(results)["valid_share"], Value(0));
    EXPECT_EQ(results["ranking"].items()[1]["candidate"], Value("broken"));
    EXPECT_TRUE(holds(fails(1, {"compare", "folk", "broken"}), {"broken", "0.mid"}));
}

TEST_F(Program, DrumsAreComparedAsDrumsAndSilenceHasNoScore) {
    write_drums(here, "real", 1, 2);
    write_drums(here, "alike", 2, 2);
    write_drums(here, "sparse", 3, 12);
    const Value results = ok({"compare", "real", "alike", "sparse", "--format", "json"}).json();
    EXPECT_EQ(results["settings"]["tracks"], Value("drums"));
    // The second says that the files' names match.
    EXPECT_EQ(results["notes"].size(), 2U);
    EXPECT_EQ(first_comparison(results)["valid_share"], Value(1));
    EXPECT_EQ(results["verdicts"].items()[0]["ahead"], Value("alike"));

    const Arguments paper{"compare",    "real",     "sparse", "--profile",
                          "yang_lerch", "--format", "json"};
    EXPECT_TRUE(first_comparison(ok(paper).json())["score"].is_null());
    for (int i = 0; i < 9; ++i) write_piece(here, fmt::format("silent/{}.mid", i), Score());
    fails(1, {"compare", "silent", "silent", "--min-score", "0"});
    fails(1, {"compare", "silent", "silent", "--train", "folk", "--max-copying", "1"});
}

TEST_F(Program, ChordSymbolsCountOnlyIfEverySetHasChords) {
    for (int i = 0; i < 20; ++i) {
        here.write(fmt::format("plain/{}.abc", i), abc_tune(i, false));
        here.write(fmt::format("chords/{}.abc", i), abc_tune(i, true));
        here.write(fmt::format("other/{}.abc", i), abc_tune(50 + i, false));
    }
    const auto compared = [&](const char* reference, const char* candidate) {
        return ok({"compare", reference, candidate, "--format", "json"}).json();
    };
    const Value one_sided = compared("chords", "other");
    EXPECT_EQ(first_comparison(one_sided)["score"],
              first_comparison(compared("plain", "other"))["score"]);
    EXPECT_TRUE(holds(one_sided["notes"].items().at(0).text(), {"Chord symbols", "left out"}));
    const Value both = compared("chords", "chords");
    EXPECT_EQ(to_json(both["notes"]).find("Chord symbols"), std::string::npos);
    const auto notes_in = [](const Value& results) {
        return results["sets"].items()[0]["features"]["note_count"]["mean"].number();
    };
    EXPECT_GT(notes_in(both), notes_in(one_sided));
}

TEST_F(Program, ChordsScoreAlikeAsSymbolsAndAsNotesInAnyOctave) {
    for (int i = 0; i < 20; ++i) {
        here.write(fmt::format("real/{}.abc", i), abc_tune(i, true));
        here.write(fmt::format("symbols/{}.abc", i), abc_tune(50 + i, true));
        here.write(fmt::format("plain/{}.abc", i), abc_tune(50 + i, false));
        Score score;
        formats::decode(abc_tune(50 + i, true), formats::Format::abc, score);
        score.tracks.at(1).is_chord_symbols = false;
        for (Note& note : score.notes) note.pitch -= note.track == 1 ? 24 : 0;
        write_piece(here, fmt::format("notes/{}.mid", i), score);
    }
    const auto scores = [&](Arguments sets) {
        sets.insert(sets.begin(), {"compare", "--format", "json"});
        const Value results = ok(sets).json();
        std::vector<double> all;
        for (const Value& each : results["comparisons"].items())
            all.push_back(each["score"].number());
        return all;
    };
    const auto with_chords = scores({"real", "symbols", "notes"});
    EXPECT_NEAR(with_chords[0], with_chords[1], 0.002);
    const auto without = scores({"real", "symbols", "notes", "plain"});
    EXPECT_NEAR(without[0], without[1], 0.002);
    EXPECT_NEAR(without[0], without[2], 0.002);
    // Where the reference's chords are notes, a candidate without any costs only itself.
    const auto against_notes = scores({"notes", "real", "plain"});
    EXPECT_EQ(against_notes[0], scores({"notes", "real"})[0]);
    EXPECT_GT(against_notes[0], against_notes[1] + 0.2);
}

TEST_F(Program, TheSameSoundInOtherNoteValuesScoresTheSame) {
    const std::map<std::string, std::string> headers{{"same", "M:4/4\nL:1/8\nQ:1/4=120"},
                                                     {"long", "M:4/2\nL:1/4\nQ:1/2=120"},
                                                     {"short", "M:4/8\nL:1/16\nQ:1/8=120"},
                                                     {"slow", "M:4/2\nL:1/4\nQ:1/4=120"}};
    for (int i = 0; i < 20; ++i) {
        here.write(fmt::format("real/{}.abc", i), abc_tune(i, false));
        const std::string tune = abc_tune(50 + i, false);
        for (const auto& [name, header] : headers) {
            here.write(fmt::format("{}/{}.abc", name, i),
                       "X:1\n" + header + tune.substr(tune.find("\nK:")));
        }
    }
    const Value results =
        ok({"compare", "real", "same", "long", "short", "slow", "--format", "json"}).json();
    const auto score = [&](std::size_t i) {
        return results["comparisons"].items().at(i)["score"].number();
    };
    EXPECT_NEAR(score(1), score(0), 1e-6);
    EXPECT_NEAR(score(2), score(0), 1e-6);
    EXPECT_LT(score(3), score(0) - 0.1);
    EXPECT_TRUE(holds(to_json(results["notes"]), {"long were halved", "short were doubled"}));
}

TEST_F(Program, EveryOptionThatMovesAFigureMovesTheSignature) {
    write_tunes(here, "made", 12, 500);
    const std::map<std::string, Arguments> moving{
        {"--metrics", {"pitch_count"}},
        {"--set", {"note_length_histogram.fractions_of=bar"}},
        {"--tracks", {"first"}},
        {"--profile", {"yang_lerch"}},
        {"--by", {"family"}},
        {"--bars", {"2"}},
        {"--seconds", {"3"}},
        {"--key", {"D"}},
        {"--train", {"folk"}},
        {"--audit", {"false", "--train", "folk", "--bars", "3"}},
        {"--pair-limit", {"10"}},
        {"--seed", {"1"}},
        {"--match", {"Melody=1"}},
        {"--primers", {"folk"}},
        {"--paired", {"folk"}},
        {"--rank-by", {"note_f1", "--paired", "folk"}},
        {"--choose", {"name", "--quiet", "m{name}"}}};
    const std::set<std::string> harmless{"--help",      "--version",     "--out",   "--reports",
                                         "--min-score", "--max-copying", "--quiet", "--threads",
                                         "--format",    "--plugin-path"};
    const std::string help = ok({"compare", "--help"}).out;
    const std::regex option("--[a-z][a-z-]+");
    for (std::sregex_iterator found(help.begin(), help.end(), option), end; found != end; ++found) {
        EXPECT_TRUE(moving.contains(found->str()) || harmless.contains(found->str()))
            << found->str() << " must be in `settings` and varied here, or listed as harmless";
    }

    std::set<std::string> signatures;
    std::set<std::string> methods;
    const auto expect_new = [&](Arguments arguments) {
        arguments.insert(arguments.end(), {"--format", "json"});
        const Value results = ok(arguments).json();
        const Value method = Value::list({results["settings"], results["features"]});
        EXPECT_TRUE(signatures.insert(results["signature"].text()).second) << to_json(arguments);
        EXPECT_TRUE(methods.insert(to_json(method)).second) << to_json(arguments);
    };
    expect_new({"compare", "folk", "made"});
    expect_new({"compare", "folk", "made", "--train", "folk", "--bars", "3"});
    for (const auto& [name, values] : moving) {
        Arguments arguments{"compare", "folk", "made", name};
        arguments.insert(arguments.end(), values.begin(), values.end());
        expect_new(arguments);
    }
    here.write("cut.json", R"({"format": 1, "nodes": {
        "folk": {"use": "corpus", "params": {"path": "folk"}},
        "cut": {"use": "excerpt", "in": {"corpus": "folk"}, "params": {"bars": 2}},
        "scores": {"use": "compare", "in": {"reference": "folk", "candidates": "cut"}}}})");
    expect_new({"run", "cut.json"});
    expect_new({"run", "cut.json", "--set", "cut.bars=3"});
}

TEST_F(Program, ManyCandidatesGetVerdictsInProportion) {
    Arguments arguments{"compare", "folk", "--format", "json"};
    for (int set = 0; set < 40; ++set)
        arguments.push_back(write_tunes(here, std::to_string(set), 4, 500 + (4 * set)));
    EXPECT_EQ(ok(arguments).json()["verdicts"].size(), 39U + 38U);
    arguments.resize(4 + 30);
    EXPECT_EQ(ok(arguments).json()["verdicts"].size(), 30U * 29 / 2);
}

TEST_F(Program, CsvOnTheTerminalHoldsNoEscape) {
    const std::string folder = write_tunes(here, "a\x1B[2J\u009Bb", 5);
    const std::string text = ok({"compare", "folk", folder, "--format", "csv"}).out;
    EXPECT_TRUE(holds(text, {"[2J", "valid_share"}));
    EXPECT_EQ(text.find('\x1B'), std::string::npos);
    EXPECT_EQ(text.find("\u009B"), std::string::npos);
}

} // namespace
} // namespace rostrum::test

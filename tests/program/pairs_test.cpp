#include "program/workspace.hpp"

#include <rostrum/music/edit.hpp>
#include <rostrum/random.hpp>

#include <fmt/format.h>

namespace rostrum::test {

class Pairs : public Program {
protected:
    static constexpr int songs = 24;
    static constexpr Tick bar = 1920;

    Pairs() {
        save("real", song);
        save("melodies", [](int i) {
            return without(song(i), [](const Note& note) { return note.track != 0; });
        });
    }

    /// Sixteen bars of a tune over broken chords.
    static Score song(int number) {
        constexpr std::array scale{0, 2, 4, 5, 7, 9, 11};
        Random random(number);
        Score made;
        made.add_track("Melody");
        made.add_track("Piano");
        const auto play = [&](std::uint32_t track, Tick start, Tick length, int degree) {
            made.add_note(track, start, start + length, 12 * (degree / 7) + scale[degree % 7]);
        };
        int root = 0;
        for (Tick now = 0; now < 16 * bar; now += 240) {
            if (now % bar == 0) root = random.between(0, 5);
            if (now % bar == 0 || random.uniform() < 0.8)
                play(0, now, 240, 42 + root + 2 * random.between(0, 1));
            if (now % 960 != 0 && random.uniform() < 0.7) continue;
            for (const int third : {0, 2, 4}) play(1, now, 240, 21 + root + third);
        }
        made.normalise();
        return made;
    }

    template <class Drop> static Score without(Score score, Drop drop) {
        std::erase_if(score.notes, drop);
        return score;
    }
    static Score between(const Score& score, Tick from, Tick to) {
        return without(score,
                       [=](const Note& note) { return note.start < from || note.start >= to; });
    }
    static Score moved(Score score, Tick shift, std::uint32_t from_track = 0) {
        for (Note& note : score.notes) {
            note.start += note.track >= from_track ? shift : 0;
            note.end += note.track >= from_track ? shift : 0;
        }
        return score;
    }
    /// Song `i` with the notes of the next song in those bars.
    static Score spliced(int i, Tick from, Tick to) {
        Score score = without(
            song(i), [=](const Note& note) { return note.start >= from && note.start < to; });
        std::ranges::copy(between(moved(song(i + 1), 120), from, to).notes,
                          std::back_inserter(score.notes));
        return score;
    }

    template <class Make> void save(const std::string& folder, Make make, int count = songs) const {
        for (int i = 0; i < count; ++i)
            write_piece(here, fmt::format("{}/{:03}.mid", folder, i), make(i));
    }

    Value compare(Arguments arguments) const {
        arguments.insert(arguments.begin(), {"compare", "real"});
        ok(arguments);
        return read_json(here / "rostrum-out/results.json");
    }
    static const Value& of(const Value& results, std::size_t candidate) {
        return results["comparisons"].items().at(candidate);
    }
    static double mean(const Value& results, std::size_t candidate,
                       const char* metric = "note_f1") {
        return of(results, candidate)["paired"][metric]["mean"].number();
    }
};

TEST_F(Pairs, ADifferentSongUnderEveryNameScoresAtChanceAndRanksLast) {
    save("other", [](int i) { return song((i + 1) % songs); });
    save("sparse", [](int i) {
        return without(song(i),
                       [](const Note& note) { return note.track == 1 && note.start % 960 != 0; });
    });
    const Value unpaired = compare({"other", "sparse"});
    EXPECT_EQ(unpaired["ranking"].items().at(0)["candidate"], "other");
    EXPECT_TRUE(holds(to_json(unpaired["notes"]), {"add --paired"}));
    EXPECT_FALSE(holds(to_json(compare({"folk"})["notes"]), {"--paired"}));

    // With the primers, each output holds another song's melody, which must not excuse it.
    for (const Arguments& more : {Arguments{"--seed", "0"}, Arguments{"--primers", "melodies"}}) {
        const Value results = compare({"other", "sparse", "--paired", more[0], more[1]});
        EXPECT_EQ(results["verdicts"].items().at(0)["ahead"], "sparse");
        const Value& last = results["ranking"].items().at(1);
        EXPECT_EQ(last["candidate"], "other");
        EXPECT_TRUE(holds(last["text"].text(), {"cannot be shown to fit"}));
        // Among an output's 23 other targets is the song that it really is, which scores 1.
        const double score = last["paired_score"]["mean"].number();
        EXPECT_NEAR(last["paired_score"]["chance"].number(), score + (1 - score) / 23, 0.03);
        EXPECT_GT(last["score"].number(), of(results, 1)["score"].number());
        EXPECT_FALSE(holds(to_json(results["notes"]), {"add --paired"}));
    }
    EXPECT_TRUE(holds(fails(1, {"compare", "real", "other", "--paired", "--min-score", "0.7"}),
                      {"paired score"}));
}

TEST_F(Pairs, AnAccompanimentOneBarLateIsBehindTheRightOne) {
    save("late", [](int i) { return moved(song(i), bar, 1); });
    save("right", song);
    for (const Arguments& more : std::vector<Arguments>{{"--primers", "melodies"},
                                                        {"--tracks", "Piano"},
                                                        {"--tracks", "Piano", "--bars", "8"}}) {
        Arguments arguments{"late", "right", "--paired"};
        arguments.insert(arguments.end(), more.begin(), more.end());
        const Value results = compare(arguments);
        EXPECT_EQ(results["verdicts"].items().at(0)["ahead"], "right");
        EXPECT_EQ(mean(results, 1), 1);
        EXPECT_LT(mean(results, 0), 0.3);
        EXPECT_LT(mean(results, 0, "pitch_consonance"), mean(results, 1, "pitch_consonance") - 0.3);
        const Value& consonance = of(results, 1)["paired"]["pitch_consonance"];
        EXPECT_EQ(consonance["mean"], consonance["target"]);
        EXPECT_LT(consonance["chance"].number(), consonance["interval"].numbers().at(0));
    }
    const Value results = compare({"late", "right", "--paired", "--by", "track"});
    ASSERT_EQ(results["parts"].size(), 2);
    for (const Value& part : results["parts"].items())
        EXPECT_EQ(part["verdicts"].items().at(0)["ahead"],
                  part["name"] == "Piano" ? Value("right") : Value());
}

TEST_F(Pairs, MissingEmptyAndUnreadableOutputsCountAgainstASystem) {
    save("some", song, 18);
    write_piece(here, "some/018.mid", {});
    here.write("some/019.mid", "I cannot write that.");
    write_piece(here, "some/stray.mid", song(0));
    write_piece(here, "some/again/000.mid", song(0));
    const Value results = compare({"some", "--paired"});
    EXPECT_EQ(mean(results, 0), 0.75);
    EXPECT_EQ(mean(results, 0, "melodic_edit_distance"), 0.25);
    const Value& consonance = of(results, 0)["paired"]["pitch_consonance"];
    EXPECT_LT(consonance["mean"].number(), consonance["target"].number() - 0.1);
    const Value& pairing = of(results, 0)["pairing"];
    EXPECT_EQ(pairing["targets"], songs);
    EXPECT_EQ(pairing["missing"], 6);
    EXPECT_EQ(pairing["unmatched"], 1);
    EXPECT_EQ(pairing["values"]["note_f1"].numbers().at(19), 0);
    EXPECT_TRUE(holds(fails(2, {"compare", "real", "folk", "--paired"}),
                      {"no output has a target", "000.mid"}));
}

TEST_F(Pairs, AGivenMelodyEarnsNothingHoweverTheOutputHoldsIt) {
    save("echo", [](int i) {
        return without(song(i), [](const Note& note) { return note.track == 1 && note.start > 0; });
    });
    save("alone",
         [](int i) { return without(song(i), [](const Note& note) { return note.track == 0; }); });
    save("merged", [](int i) {
        Score score = moved(song(i), 3 * bar);
        for (Note& note : score.notes) note.track = 0;
        return score;
    });
    save("whole_merged", [](int i) {
        Score score = song(i);
        for (Note& note : score.notes) note.track = 0;
        return score;
    });
    const Value results = compare({"echo", "alone", "merged", "--paired", "--primers", "melodies"});
    EXPECT_LT(mean(results, 0), 0.05);
    EXPECT_EQ(mean(results, 1), 1);
    EXPECT_EQ(mean(results, 2), 1);
    EXPECT_EQ(mean(compare({"whole_merged", "--paired"}), 0, "melodic_edit_distance"), 0);
}

TEST_F(Pairs, OnlyTheNewBarsOfAContinuationOrAnInfillingCount) {
    save("openings", [](int i) { return between(song(i), 0, 8 * bar); });
    save("astray", [](int i) { return spliced(i, 8 * bar, 16 * bar); });
    save("ending", [](int i) { return moved(between(song(i), 8 * bar, 16 * bar), -8 * bar); });
    save("whole", song);
    const Value continued =
        compare({"astray", "ending", "whole", "--paired", "--primers", "openings"});
    EXPECT_EQ(mean(continued, 0), 0);
    EXPECT_EQ(mean(continued, 1), 1);
    EXPECT_EQ(mean(continued, 2), 1);
    save("tune",
         [](int i) { return without(song(i), [](const Note& note) { return note.track != 0; }); });
    EXPECT_EQ(mean(compare({"tune", "--paired", "--primers", "openings"}), 0, "note_precision"), 1);
    // A piece that ends within its primer is no target, even if its output is empty.
    write_piece(here, "openings/000.mid", song(0));
    write_piece(here, "ending/000.mid", {});
    EXPECT_EQ(mean(compare({"ending", "--paired", "--primers", "openings"}), 0), 1);

    save("holed", [](int i) {
        return without(song(i), [](const Note& note) { return note.start / bar == 7; });
    });
    save("misfilled", [](int i) { return spliced(i, 7 * bar, 8 * bar); });
    const Value filled = compare({"misfilled", "whole", "--paired", "--primers", "holed"});
    EXPECT_EQ(mean(filled, 0), 0);
    EXPECT_EQ(mean(filled, 1), 1);
    EXPECT_EQ(mean(filled, 1, "chord_accuracy"), 1);
}

TEST_F(Pairs, AnOutputThatKeepsOnlyTheSecondsStillHoldsItsPrimer) {
    const auto slow = [](Score score) {
        score.tempos = {{0, 1, 0}};
        return score;
    };
    const auto in_seconds = [](Score score) {
        score.ticks_per_quarter /= 2;
        return score;
    };
    const auto holed = [](int i) {
        return without(song(i), [](const Note& note) { return note.start / bar == 7; });
    };
    save("real", [&](int i) { return slow(song(i)); });
    save("holed", [&](int i) { return slow(holed(i)); });
    save("holed_seconds", [&](int i) { return in_seconds(holed(i)); });
    save("right", [&](int i) { return in_seconds(song(i)); });
    save("wrong", [&](int i) { return in_seconds(spliced(i, 7 * bar, 8 * bar)); });
    for (const char* primers : {"holed", "holed_seconds"}) {
        const Value results = compare({"right", "wrong", "--paired", "--primers", primers});
        EXPECT_EQ(mean(results, 0), 1);
        EXPECT_EQ(mean(results, 1), 0);
    }
}

TEST_F(Pairs, AGapMayBeFilledAloneAndChanceFillsItToo) {
    const auto gap = [](int i) { return (1 + i % 12) * bar; };
    // The drums strike the pitches of the tune, and must not be taken for it.
    const auto band = [](int i) {
        Score score = song(i);
        const std::uint32_t drums = score.add_track("Drums", 0, true);
        for (const Note& note : song(i).notes) {
            if (note.track == 0 && note.start > 240)
                score.add_note(drums, note.start - 60, note.end - 60, note.pitch);
        }
        return score;
    };
    const auto holed = [&](int i) {
        return without(band(i), [&](const Note& note) { return note.start / bar == gap(i) / bar; });
    };
    save("real", band);
    save("holed", holed);
    save("whole", band);
    save("alone", [&](int i) { return moved(between(song(i), gap(i), gap(i) + bar), -gap(i)); });
    save("drumless", song);
    save("random", [&](int i) { return between(song(i + 100), gap(i), gap(i) + bar); });
    const Value results = compare(
        {"whole", "alone", "drumless", "random", "--paired", "--primers", "holed", "--key", "D"});
    for (const std::size_t i : {0, 1, 2}) EXPECT_EQ(mean(results, i), 1) << i;
    const Value& random = of(results, 3)["pairing"]["score"];
    EXPECT_NEAR(random["mean"].number(), random["chance"].number(), 0.08);
}

TEST_F(Pairs, AContinuationMayStartByPlayingItsOpeningAgain) {
    const auto looped = [](int i) {
        Score score = moved(song(i), i % 2 * 4 * bar);
        std::ranges::copy(between(song(i), 0, i % 2 * 4 * bar).notes,
                          std::back_inserter(score.notes));
        return score;
    };
    save("real", looped);
    save("openings", [](int i) { return between(song(i), 0, 4 * bar); });
    save("waiting", [&](int i) { return between(looped(i), 4 * bar, 20 * bar); });
    save("ending", [&](int i) { return moved(between(looped(i), 4 * bar, 20 * bar), -4 * bar); });
    save("whole", looped);
    const Value results =
        compare({"waiting", "ending", "whole", "--paired", "--primers", "openings"});
    for (const std::size_t i : {0, 1, 2}) EXPECT_EQ(mean(results, i), 1) << i;
}

TEST_F(Pairs, ASystemKeepsItsScoreBesideOneThatRepeatsTheMelody) {
    const auto trio = [](int i) {
        Score score = song(i);
        const std::uint32_t alto = score.add_track("Alto");
        for (const Note& note : song(i + 100).notes) {
            if (note.track == 0) score.add_note(alto, note.start, note.end, note.pitch - 12);
        }
        return score;
    };
    save("real", trio);
    save("whole", trio);
    save("recorded", [&](int i) {
        Score score = trio(i);
        score.tracks[0].is_given = true;
        score.origin = fmt::format("{:03}.mid", i);
        return score;
    });
    for (int i = 0; i < songs; ++i) {
        Score score = without(trio(i), [](const Note& note) { return note.track == 0; });
        for (Score::Part& track : score.tracks) track.name.clear();
        write_piece(here, fmt::format("alone/{:03}_out.mid", i), score);
    }
    EXPECT_EQ(mean(compare({"alone", "whole", "--paired", "--primers", "melodies"}), 0), 1);
    const Value results = compare({"alone", "whole", "recorded", "--paired"});
    for (const std::size_t i : {0, 1, 2}) EXPECT_EQ(mean(results, i), 1) << i;
}

TEST_F(Pairs, ASystemOfOneOutputDoesNotGetItsValueForAllTargets) {
    save("one", song, 1);
    const Value results =
        compare({"one", "--rank-by", "pitch_consonance", "--primers", "melodies"});
    const Value& consonance = of(results, 0)["paired"]["pitch_consonance"];
    EXPECT_LT(consonance["mean"].number(), consonance["target"].number() - 0.5);
}

TEST_F(Pairs, SamplesFindTheirTargetsByTheirPrimers) {
    // Each is numbered like another song.
    save("recorded", [](int i) {
        Score score = song((i + 1) % songs);
        score.origin = fmt::format("{:03}.mid", (i + 1) % songs);
        score.primer_end = 4 * bar;
        return between(score, 0, 10 * bar);
    });
    const Value recorded = compare({"recorded", "--paired", "--bars", "6"});
    EXPECT_EQ(of(recorded, 0)["pairing"]["by"], "primer");
    EXPECT_EQ(mean(recorded, 0), 1);
    EXPECT_NEAR(mean(compare({"recorded", "--paired"}), 0, "note_recall"), 0.5, 0.03);

    for (int i = 0; i < songs; ++i) write_piece(here, fmt::format("found/take{}.mid", i), song(i));
    EXPECT_EQ(mean(compare({"found", "--paired", "--primers", "melodies"}), 0), 1);

    save("longer", [](int i) {
        Score score = song(i);
        score.primer_end = 16 * bar;
        score.add_note(0, 16 * bar, 17 * bar, 60);
        return score;
    });
    EXPECT_TRUE(
        holds(fails(2, {"compare", "real", "longer", "--paired"}), {"more than their primers"}));
}

TEST_F(Pairs, AGraphPairsItsSamplesAndAPairMetricIsANode) {
    here.write("pairs.json", R"({"format": 1, "nodes": {
        "real":    {"use": "corpus", "params": {"path": "melodies"}},
        "chain":   {"use": "markov", "in": {"corpus": "real"}},
        "starts":  {"use": "excerpt", "in": {"corpus": "real"}, "params": {"bars": 4}},
        "samples": {"use": "sample", "in": {"model": "chain", "primers": "starts"}, "params": {"count": 12}},
        "edits":   {"use": "melodic_edit_distance", "in": {"reference": "real", "candidates": "samples"}}}})");
    ok({"run", "pairs.json"});
    const Value results = read_json(here / "rostrum-out/results.json");
    EXPECT_EQ(of(results, 0)["pairing"]["by"], "primer");
    EXPECT_EQ(of(results, 0)["pairing"]["targets"], songs);
    EXPECT_EQ(of(results, 0)["pairing"]["missing"], 12);
    EXPECT_LT(mean(results, 0, "melodic_edit_distance"), 1);
    EXPECT_EQ(results["settings"]["rank_by"], Value::list({"melodic_edit_distance"}));
    EXPECT_EQ(results["ranking"].items().at(0)["paired_score"]["mean"],
              -mean(results, 0, "melodic_edit_distance"));
}

TEST_F(Pairs, TheUserChoosesWhatRanks) {
    save("octave", [](int i) {
        Score score = song(i);
        transpose(score, 12);
        return score;
    });
    save("half", [](int i) { return between(song(i), 0, 8 * bar); });
    const auto ahead = [&](const std::string& metric) {
        return compare({"octave", "half", "--rank-by", metric})["verdicts"].items().at(0)["ahead"];
    };
    EXPECT_EQ(ahead("chord_accuracy"), "octave");
    EXPECT_EQ(ahead("note_f1"), "half");
    EXPECT_EQ(ahead("melodic_edit_distance"), "half");
    EXPECT_TRUE(holds(fails(2, {"compare", "real", "half", "--rank-by", "chord_coverage"}),
                      {"cannot rank"}));
    EXPECT_TRUE(holds(fails(2, {"compare", "real", "half", "--rank-by", "note_f2"}), {"note_f1"}));
    EXPECT_TRUE(holds(fails(2, {"features", "real", "--metrics", "note_f1"}), {"pair metric"}));
    EXPECT_TRUE(holds(fails(2, {"judge", "real", "half", "--metrics", "pairs"}), {"pair metric"}));
}

TEST_F(Pairs, EveryReportShowsThePairsAndThreadsChangeNothing) {
    save("late", [](int i) { return moved(song(i), bar, 1); });
    const Outcome shown = ok({"compare", "real", "late", "--paired", "--reports",
                              "markdown_report,latex_report,csv_report,svg_report"});
    const Value results = read_json(here / "rostrum-out/results.json");
    const std::string figure = fmt::format("{:.3f}", mean(results, 0));
    const std::string chance =
        fmt::format("{:.3f}", of(results, 0)["paired"]["note_f1"]["chance"].number());
    EXPECT_TRUE(holds(shown.out, {"Paired", "Unpaired", figure, chance}));
    for (const std::string file : {"report.html", "report.md", "latex/tables/pairs.tex"})
        EXPECT_TRUE(holds(read_file(here / ("rostrum-out/" + file)), {figure, chance})) << file;
    EXPECT_TRUE(holds(read_file(here / "rostrum-out/figures/ranking.svg"), {"Paired score"}));
    EXPECT_TRUE(holds(read_file(here / "rostrum-out/csv/paired.csv"),
                      {"late,note_f1,", "late,paired_score,"}));
    EXPECT_TRUE(holds(read_file(here / "rostrum-out/csv/pairs.csv"), {"late,023.mid,"}));
    EXPECT_TRUE(holds(ok({"compare", "real", "late", "--paired", "--format", "csv"}).out,
                      {"note_f1_chance"}));
    EXPECT_EQ(compare({"late", "--paired", "--threads", "1"}), results);
}

} // namespace rostrum::test

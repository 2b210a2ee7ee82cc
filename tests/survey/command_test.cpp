// The ratings here are scripted: they test the machinery, and say nothing of any music.
#include "browser.hpp"
#include "formats/formats.hpp"
#include "sound/can_render.hpp"
#include "support/program.hpp"
#include "support/tunes.hpp"

#include <rostrum/builder.hpp>
#include <support/files.hpp>
#include <support/json_text.hpp>

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include <map>
#include <set>

namespace rostrum::test {
namespace {

/// Two systems, `wren` and `owl`, whose names are in their files, tracks and markers. A wren's
/// songs have 13 to 16 notes and an owl's 3 to 6, each a second long.
class SurveyCommand : public testing::Test {
protected:
    SurveyCommand() {
        for (const auto& [system, shortest] :
             {std::pair<std::string, int>("wren", 13), {"owl", 3}}) {
            for (int song = 0; song < 4; ++song) {
                PieceBuilder builder;
                builder.track(system, shortest).marker(system);
                for (int note = 0; note < shortest + song; ++note) builder.note(60 + note, 2);
                folder.write(fmt::format("{0}/{0}{1}.mid", system, song),
                             formats::write_midi(builder.build().view()));
            }
        }
    }

    Outcome build(std::vector<std::string> options = {}) {
        options.insert(options.begin(), {"survey", "build", "wren", "owl", "--out", "study"});
        return rostrum(folder, options);
    }

    Outcome analyze() {
        return rostrum(folder, {"survey", "analyze", "downloads", "--key", "study/key.json",
                                "--out", "analysis", "--format", "json"});
    }

    Value key() const { return read_json(folder / "study/key.json"); }

    /// What a listener would save who gives wrens 4 or 5 and owls 1 or 2.
    Value answers(int listener) const {
        const Value saved_key = key();
        Value saved = Value::object(
            {{"format", 1},
             {"survey", saved_key["survey"]},
             {"listener", std::to_string(listener)},
             {"saved", "2020-01-01T00:00:00.000Z"},
             {"experience", Value::object({{"education", true}, {"instrument", listener < 2}})}});
        for (int turn = listener; const Value& song : saved_key["songs"].items()) {
            const int rating = (song["system"] == "wren" ? 4 : 1) + (turn++ % 2);
            saved["ratings"][song["id"].text()] = Value::object({{"quality", rating}});
        }
        return saved;
    }

    std::map<std::string, std::string> systems() const {
        std::map<std::string, std::string> by_id;
        const Value saved_key = key();
        for (const Value& song : saved_key["songs"].items())
            by_id[song["id"].text()] = song["system"].text();
        return by_id;
    }

    Scratch folder;
};

TEST_F(SurveyCommand, ThePageNamesNoSystem) {
    for (std::vector<std::string> options : {std::vector<std::string>{"--task", "choice"},
                                             {"--task", "human", "--human", "wren"},
                                             {"--per-listener", "2"},
                                             {}}) {
        fs::remove_all(folder / "study");
        options.insert(options.end(), {"--songs", "3"});
        ASSERT_EQ(build(options).status, 0);
        const std::string page = read_file(folder / "study/survey.html");
        for (const auto* secret : {"wren", "owl", ".mid", "note_count"})
            EXPECT_EQ(page.find(secret), std::string::npos) << secret;
    }
    std::string order;
    const Value saved_key = key();
    for (const Value& song : saved_key["songs"].items()) order += song["system"].text()[0];
    EXPECT_EQ(std::ranges::count(order, 'w'), 3);
    EXPECT_EQ(std::ranges::count(order, 'o'), 3);
    EXPECT_NE(order, "wwwooo");
}

TEST_F(SurveyCommand, NoSystemHasItsOwnPlaceInTheRounds) {
    for (int song = 0; song < 40; ++song) {
        for (const std::string system : {"wren", "owl"})
            folder.write(fmt::format("{}/{}.mid", system, song),
                         read_file(folder / fmt::format("{0}/{0}0.mid", system)));
    }
    ASSERT_EQ(build({"--task", "choice", "--songs", "44"}).status, 0);
    const std::string page = read_file(folder / "study/survey.html");
    const std::string rounds = page.substr(page.find("data-rounds=\"") + 13);
    const auto system_of = systems();
    int wrens_first = 0;
    for (std::size_t round = 0; round < 44; ++round) {
        const std::string first = system_of.at(rounds.substr(8 * round, 3));
        EXPECT_NE(first, system_of.at(rounds.substr((8 * round) + 4, 3)));
        wrens_first += first == "wren" ? 1 : 0;
    }
    EXPECT_NEAR(wrens_first, 22, 10);
    std::map<std::string, std::set<std::int64_t>> rounds_by_name;
    const Value saved_key = key();
    for (const Value& song : saved_key["songs"].items())
        rounds_by_name[song["name"].text()].insert(song["round"].integer());
    for (const auto& [name, own] : rounds_by_name) EXPECT_EQ(own.size(), 1U) << name;
}

TEST_F(SurveyCommand, RefusesADesignThatCannotWork) {
    for (const auto& [options, complaint] : std::map<std::vector<std::string>, std::string>{
             {{"--task", "human"}, "one of wren, owl"},
             {{"--human", "wren"}, "--task human"},
             {{"--task", "choice", "--quality-only"}, "--task ratings"},
             {{"--per-listener", "7"}, "only 6"},
             {{"--reference", "wren"}, "own songs"}}) {
        const Outcome outcome = build(options);
        EXPECT_EQ(outcome.status, 2);
        EXPECT_NE(outcome.err.find(complaint), std::string::npos) << outcome.err;
    }
}

TEST_F(SurveyCommand, SaysHowWellTheJudgeAgrees) {
    for (const std::string system : {"wren", "owl"}) fs::remove_all(folder / system);
    write_tunes(folder, "wren", 60, 0);
    for (int song = 0; song < 6; ++song) {
        PieceBuilder builder;
        for (int note = 0; note < 64; ++note) builder.note(20 + (note * (37 + song) % 90), 0.37);
        folder.write(fmt::format("owl/{}.mid", song), formats::write_midi(builder.build().view()));
    }
    ASSERT_EQ(build({"--quality-only"}).status, 0);
    for (int listener = 0; listener < 6; ++listener)
        folder.write(fmt::format("downloads/{}.json", listener), to_json(answers(listener)));
    EXPECT_NE(analyze().err.find("--reference"), std::string::npos);

    const Outcome rebuilt = build({"--quality-only", "--reference", "wren"});
    ASSERT_EQ(rebuilt.status, 0) << rebuilt.err;
    const Value judge = analyze().json()["questions"].items().at(0)["judge"];
    EXPECT_EQ(judge["songs"], 12);
    EXPECT_GT(judge["rho"].number(), 0.8);
    EXPECT_EQ(judge["same_order"]["mean"].number(), 1);
    EXPECT_EQ(judge["pairs_told_apart"], 1);
    EXPECT_EQ(judge["pairs_agreed"], 1);
    EXPECT_NE(read_file(folder / "analysis/analysis.html").find("How well the judge agrees"),
              std::string::npos);
}

TEST_F(SurveyCommand, ThePagePlaysThePedal) {
    Score score = PieceBuilder().rest(2).note(60).rest(3).note(64).build();
    score.pedal = {{.tick = 960, .value = 127}, {.tick = 2400, .value = 0}};
    write_piece(folder, "wren/held.mid", score);
    ASSERT_EQ(build().status, 0);
    EXPECT_NE(read_file(folder / "study/survey.html").find(">0,1500,60,64,2000,500,64,64<"),
              std::string::npos);
}

TEST_F(SurveyCommand, ThePagesSourceHoldsNoMoreThanIsHeard) {
    write_piece(folder, "wren/alike.mid", PieceBuilder().note(90, 1, 30).note(91, 1, 60).build());
    write_piece(folder, "owl/alike.mid",
                PieceBuilder().tempo(119.99).note(90, 1, 60).note(91, 1, 120).build());
    ASSERT_EQ(build().status, 0);
    const std::string page = read_file(folder / "study/survey.html");
    const std::string song = R"(data-seconds="1.0">0,500,90,43,500,500,91,85<)";
    EXPECT_LT(page.find(song), page.rfind(song));
}

TEST_F(SurveyCommand, MetricsAreOfWhatIsHeard) {
    ASSERT_EQ(build({"--seconds", "2", "--metrics", "note_count"}).status, 0);
    const Value saved_key = key();
    ASSERT_EQ(saved_key["songs"].size(), 8U);
    for (const Value& song : saved_key["songs"].items())
        EXPECT_EQ(song["features"]["note_count"].number(), 2);
}

TEST_F(SurveyCommand, AKeyIsReplacedOnlyByOneOfTheSameSurvey) {
    ASSERT_EQ(build({"--metrics", "note_count"}).status, 0);
    const std::string page = read_file(folder / "study/survey.html");
    EXPECT_EQ(build({"--songs", "2"}).status, 2);
    ASSERT_EQ(build().status, 0);
    EXPECT_EQ(read_file(folder / "study/survey.html"), page);
    EXPECT_EQ(key()["songs"].items()[0]["features"].size(), 9U);
}

TEST_F(SurveyCommand, AnalysisCountsEachListenerOnceAndNamesTheRest) {
    ASSERT_EQ(build({"--quality-only"}).status, 0);
    for (int listener = 0; listener < 6; ++listener)
        folder.write(fmt::format("downloads/{}.json", listener), to_json(answers(listener)));
    folder.write("downloads/0.json", "\xEF\xBB\xBF" + to_json(answers(0)) + "\r\n");
    const auto altered = [&](const std::string& name, int listener, std::string_view field,
                             const Value& value) {
        Value saved = answers(listener);
        (field == "s01" ? saved["ratings"] : saved)[field] = value;
        folder.write("downloads/" + name, to_json(saved));
    };
    altered("earlier.json", 1, "saved", "2019-01-01T00:00:00.000Z");
    altered("half.json", 7, "s01", Value::object());
    altered("other.json", 8, "survey", "another");
    altered("six.json", 9, "s01", Value::object({{"quality", 6}}));
    folder.write("downloads/torn.json", "{\"format\": 1,");

    const Outcome outcome = analyze();
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const Value analysis = outcome.json();
    EXPECT_EQ(to_json(analysis["listeners"]), R"({"all":6,"experienced":2,"inexperienced":4})");
    EXPECT_EQ(analysis["left_out"].size(), 5U);
    for (const auto* complaint :
         {"earlier.json: repeated", "half.json: incomplete", "other.json: it answers another",
          "six.json: it holds a rating", "torn.json"}) {
        EXPECT_NE(outcome.err.find(complaint), std::string::npos) << outcome.err;
    }

    const Value& quality = analysis["questions"].items().at(0);
    EXPECT_EQ(quality["systems"].items().at(0)["name"].text(), "wren");
    EXPECT_DOUBLE_EQ(quality["systems"].items().at(0)["all"]["mean"].number(), 4.5);
    EXPECT_DOUBLE_EQ(quality["differences"].items().at(0)["difference"].number(), 3);
    EXPECT_LT(quality["differences"].items().at(0)["p_adjusted"].number(), 0.01);
    // Eight distinct counts against two tied groups of four: √(32 / 42).
    const auto& correlations = quality["correlations"].items();
    const auto notes = std::ranges::find_if(
        correlations, [](const Value& entry) { return entry["metric"] == "note_count"; });
    ASSERT_NE(notes, correlations.end());
    EXPECT_NEAR((*notes)["rho"].number(), std::sqrt(32.0 / 42), 1e-12);
    EXPECT_TRUE(fs::exists(folder / "analysis/ratings-by-experience.svg"));
}

TEST_F(SurveyCommand, EveryFileInAFolderIsCountedOrNamed) {
    ASSERT_EQ(build({"--quality-only"}).status, 0);
    int listeners = 0;
    for (const std::string name :
         {"Answers-0.JSON", "from Mail.txt", "late/reply", ".answers.json"})
        folder.write("downloads/" + name, to_json(answers(listeners++)));
    folder.write("downloads/notes.pdf", "%PDF");
    folder.write("downloads/key.json", to_json(key()));
    folder.write("downloads/.trash/answers.json", to_json(answers(9)));
    fs::create_symlink("absent", folder / "downloads/link.json");

    const Outcome outcome = analyze();
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(outcome.json()["listeners"]["all"], listeners);
    for (const std::string name : {"notes.pdf", "key.json", ".trash", "link.json"})
        EXPECT_NE(outcome.err.find("left out " + name), std::string::npos) << outcome.err;
}

TEST_F(SurveyCommand, NoUsableAnswerIsAnError) {
    ASSERT_EQ(build().status, 0);
    folder.write("downloads/0.json", to_json(answers(0)));
    const Outcome outcome = analyze();
    EXPECT_EQ(outcome.status, 1);
    EXPECT_NE(outcome.err.find("lacks 16 of 24 ratings"), std::string::npos) << outcome.err;
}

const std::string shown = "form:not([hidden]) ";

/// Plays the song on show, gives each question `rating`, and moves on.
void rate(Browser& browser, int rating) {
    EXPECT_TRUE(browser.evaluate(
        fmt::format("document.querySelector('{}fieldset').disabled && next.disabled", shown)));
    browser.click(shown + ".player button");
    for (const auto* question : {"theme", "completeness", "quality"}) {
        browser.click(fmt::format("{}input[name={}][value='{}']", shown, question, rating));
    }
    browser.click("#next");
}

TEST_F(SurveyCommand, RunsFromPageToAnalysisInABrowser) {
    SKIP_WITHOUT_BROWSER();
    ASSERT_EQ(build({"--songs", "2"}).status, 0);
    std::map<std::string, int> merit;
    const Value saved_key = key();
    for (const Value& song : saved_key["songs"].items())
        merit[song["id"].text()] = song["system"] == "wren" ? 4 : 1;

    Browser browser(folder.path());
    browser.open(folder / "study/survey.html");
    const auto song_shown = [&]() -> std::string {
        return browser.evaluate("document.querySelector('" + shown + "').dataset.song");
    };
    for (int listener = 0; listener < 2; ++listener) {
        browser.click("input[name=education][value=yes]");
        browser.click(
            fmt::format("input[name=instrument][value={}]", listener == 0 ? "yes" : "no"));
        browser.click("#next");
        for (int step = 0; step < 4; ++step) {
            const std::string song = song_shown();
            if (listener == 0 && step == 2) {
                browser.open(folder / "study/survey.html");
                ASSERT_EQ(song_shown(), song);
            }
            rate(browser, merit.at(song) + listener);
        }
        browser.click("#save");
        browser.await_download();
        browser.click("#restart");
    }
    browser.click("input[name=education][value=no]");
    browser.click("input[name=instrument][value=no]");
    browser.click("#next");
    browser.click(shown + ".player button");
    EXPECT_TRUE(browser.eventually("loudness() > 0.01"));

    // Eight listeners would share one of the 24 orders by chance once in 24^7 runs.
    std::set<std::string> orders;
    for (int listener = 0; listener < 8; ++listener) {
        orders.insert(browser
                          .evaluate("window.confirm = () => true; restart.click(); "
                                    "JSON.parse(Object.values(localStorage)[0]).order.join()")
                          .get<std::string>());
    }
    EXPECT_GT(orders.size(), 1U);

    const Value analysis = analyze().json();
    EXPECT_EQ(to_json(analysis["listeners"]), R"({"all":2,"experienced":1,"inexperienced":1})");
    ASSERT_EQ(analysis["questions"].size(), 3U);
    for (const Value& question : analysis["questions"].items()) {
        EXPECT_EQ(question["systems"].items().at(0)["experienced"]["mean"].number(), 4);
        EXPECT_EQ(question["systems"].items().at(1)["inexperienced"]["mean"].number(), 2);
    }
    browser.open(folder / "analysis/analysis.html");
    EXPECT_EQ(browser.evaluate(
                  "document.querySelectorAll('#figure-ratings-by-experience .panels svg').length"),
              3);
    EXPECT_EQ(browser.complaints(), std::vector<std::string>());
}

void begin(Browser& browser) {
    browser.click("input[name=education][value=yes]");
    browser.click("input[name=instrument][value=no]");
    browser.click("#next");
}

void finish(Browser& browser) {
    browser.click("#save");
    browser.await_download();
    browser.click("#restart");
}

TEST_F(SurveyCommand, ListenersChooseWithinTheirShareOfTheRounds) {
    SKIP_WITHOUT_BROWSER();
    ASSERT_EQ(build({"--task", "choice", "--songs", "4", "--per-listener", "2"}).status, 0);
    const auto system_of = systems();
    Browser browser(folder.path());
    browser.open(folder / "study/survey.html");
    browser.click("#sound-test button");
    EXPECT_TRUE(browser.eventually("loudness() > 0.01"));
    std::set<std::string> heard;
    for (int listener = 0; listener < 2; ++listener) {
        begin(browser);
        for (int step = 0; step < 2; ++step) {
            const std::string pair = browser.evaluate("trial.dataset.song");
            heard.insert({pair.substr(0, 3), pair.substr(4)});
            browser.click("#trial .player:nth-of-type(1) button");
            EXPECT_TRUE(browser.evaluate("trial.querySelector('fieldset').disabled"));
            browser.click("#trial .player:nth-of-type(2) button");
            const std::string wanted = listener + step == 0 ? "owl" : "wren";
            browser.click(fmt::format("#trial input[value='{}']",
                                      system_of.at(pair.substr(0, 3)) == wanted ? 0 : 1));
            browser.click("#next");
        }
        finish(browser);
    }
    EXPECT_EQ(heard.size(), 8U);
    const Value pair = analyze().json()["questions"].items().at(0)["differences"].items().at(0);
    EXPECT_EQ(pair["a"], "wren");
    EXPECT_EQ(pair["preference"]["mean"].number(), 0.75);
    EXPECT_EQ(browser.complaints(), std::vector<std::string>());

    // Numbered links give the same shares, with no browser in common.
    std::set<std::string> lists;
    for (const int number : {1, 2, 3, 4}) {
        browser.open(folder.write("blank.html", ""));
        browser.open(folder / fmt::format("study/survey.html#{}", number));
        lists.insert(browser
                         .evaluate(fmt::format(
                             "JSON.parse(localStorage[`rostrum-survey-${{document.body.dataset."
                             "survey}}-{}`]).order.join(' ').split(' ').sort().join()",
                             number))
                         .get<std::string>());
    }
    EXPECT_EQ(lists.size(), 2U);
}

TEST_F(SurveyCommand, OnlyOnRequestDoRecordingsDifferByInstrument) {
    SKIP_WITHOUT_FLUIDSYNTH();
    for (const std::string sound : {"piano", "instruments"}) {
        fs::remove_all(folder / "study");
        ASSERT_EQ(build({"--songs", "1", "--seconds", "1", "--sound", sound}).status, 0);
        const std::string page = read_file(folder / "study/survey.html");
        const auto recording = [&](const std::string& id) {
            const std::size_t start = page.find('>', page.find("id=\"song-" + id));
            return page.substr(start, page.find('<', start) - start);
        };
        EXPECT_GT(recording("s01").size(), 10000U);
        // Both systems open with the same note.
        EXPECT_EQ(recording("s01") == recording("s02"), sound == "piano");
    }
}

TEST_F(SurveyCommand, ListenersTellHumanFromMachineOnRecordedSound) {
    SKIP_WITHOUT_BROWSER();
    SKIP_WITHOUT_FLUIDSYNTH();
    const Outcome built = build({"--task", "human", "--human", "wren", "--songs", "2", "--seconds",
                                 "2", "--sound", "piano"});
    ASSERT_EQ(built.status, 0) << built.err;
    const auto system_of = systems();
    Browser browser(folder.path());
    browser.open(folder / "study/survey.html");
    const double level = browser.evaluate(R"(new OfflineAudioContext(2, 1, 44100)
        .decodeAudioData(Uint8Array.from(atob(document.getElementById('song-s01').textContent), (c) => c.charCodeAt(0)).buffer)
        .then((sound) => Math.sqrt(sound.getChannelData(0).slice(0, 88200).reduce((sum, x) => sum + x * x, 0) / 88200)))");
    EXPECT_NEAR(level, 0.05, 0.015);
    browser.evaluate("navigator.audioSession ||= {}");
    browser.click("#sound-test button");
    EXPECT_TRUE(browser.eventually("document.getElementById('sound-test').dataset.position > 0.2"));
    EXPECT_EQ(browser.evaluate("navigator.audioSession.type"), "playback");
    begin(browser);
    for (int step = 0; step < 4; ++step) {
        const std::string system = system_of.at(browser.evaluate("trial.dataset.song"));
        browser.click("#trial .player button");
        browser.click(fmt::format("#trial input[value={}]", system == "wren" ? "yes" : "no"));
        browser.click("#next");
    }
    finish(browser);
    const Value machine = analyze().json()["questions"].items().at(0)["systems"].items().at(1);
    EXPECT_EQ(machine["name"], "owl");
    EXPECT_EQ(machine["all"]["mean"].number(), 0);
    EXPECT_EQ(machine["accuracy"]["mean"].number(), 1);
    for (const std::string& complaint : browser.complaints())
        EXPECT_TRUE(complaint.starts_with("request for data:audio/mpeg")) << complaint;
}

} // namespace
} // namespace rostrum::test

// The page of a report, as a reader uses it.
#include "browser.hpp"
#include "invented.hpp"

#include <nlohmann/json.hpp>

namespace rostrum::test::invented {
namespace {

using Json = nlohmann::json;

/// In the page, `one` and `all` find elements, and `asked` is what the synthesiser last got.
void open_report(Browser& browser, const Scratch& folder, const Value& results) {
    browser.open(folder.write("report.html", run_report("html_report", results).at("report.html")));
    browser.evaluate(R"({
        window.one = (selector) => document.querySelector(selector);
        window.all = (selector) => [...document.querySelectorAll(selector)];
        const play = synthesiser.play;
        synthesiser.play = (text, from, to, listener) => {
            const numbers = text.split(",").map(Number);
            const keys = [...new Set(numbers.filter((_, i) => i % 4 == 2))].sort((a, b) => a - b);
            window.asked = { numbers, keys, from, to };
            play(text, from, to, listener);
        };
        0; })");
}

TEST(ReportPage, PlaysMutesAndMarksAPassage) {
    SKIP_WITHOUT_BROWSER();
    const Scratch folder;
    Browser browser(folder.path());
    open_report(browser, folder, invented_results(hostile));
    EXPECT_EQ(browser.evaluate("one('h1').textContent"), "2 systems against " + hostile + " real");
    EXPECT_EQ(browser.evaluate("[document.images.length, document.scripts.length]"), Json({0, 1}));

    // A copy stands above its source, and a fault beside a real passage.
    browser.evaluate("window.boxes = all('#system-1 .roll').map((roll) => "
                     "roll.getBoundingClientRect()), 0");
    EXPECT_TRUE(browser.evaluate("boxes[0].x == boxes[1].x && boxes[0].bottom < boxes[1].y"));
    EXPECT_TRUE(browser.evaluate("boxes[2].y == boxes[3].y && boxes[2].right < boxes[3].x"));

    // Bar 6 is shown among bars 4 to 7, which last two seconds each.
    browser.evaluate("all('#system-1 .player')[2].id = 'fault'");
    EXPECT_EQ(browser.evaluate("one('#fault .barlines').getAttribute('d').match(/M\\d+/g)"),
              Json({"M0", "M2000", "M4000", "M6000"}));
    EXPECT_EQ(browser.evaluate("one('#fault text').textContent"), "4");
    EXPECT_EQ(browser.evaluate("['x', 'width'].map((a) => one('#fault .fault').getAttribute(a))"),
              Json({"50%", "25%"}));

    browser.evaluate("all('#system-1 .player')[3].id = 'real'");
    EXPECT_EQ(browser.evaluate("loudness()"), 0);
    browser.click("#real .play");
    EXPECT_TRUE(browser.eventually("one('#real').dataset.position > 0.1 && loudness() > 0.01"));
    // The first note is drawn for its four seconds, and the pedal holds it for a fifth.
    EXPECT_EQ(browser.evaluate("asked.numbers.slice(0, 4)"), Json({0, 5000, 60, 100}));
    EXPECT_EQ(browser.evaluate("one('#real [data-track]').getAttribute('d')"),
              "m0 -60h4000m0 -4h4000");
    EXPECT_EQ(browser.evaluate("asked.keys"), Json({60, 64, 164, 166, 170}));
    browser.click("#real .tracks button");
    EXPECT_EQ(browser.evaluate("asked.keys"), Json({164, 166, 170}));
    EXPECT_TRUE(browser.evaluate("asked.from > 0.1"));
    EXPECT_EQ(browser.evaluate("one('#real .tracks button').ariaPressed"), "false");
    browser.click("#real .timeline");
    EXPECT_NEAR(browser.evaluate("asked.from").get<double>(), 4, 0.05);
    browser.click("#real .play");
    EXPECT_EQ(browser.evaluate("all('.playing').length"), 0);

    browser.resize(360, 700);
    browser.evaluate("all('details').forEach((fold) => (fold.open = true))");
    EXPECT_TRUE(browser.eventually("all('.play').length == all('.player').length"));
    EXPECT_LE(browser.evaluate("document.documentElement.scrollWidth"), 360);
    EXPECT_TRUE(browser.evaluate("all('.tracks button').some((mute) => mute.textContent == " +
                                 Json(hostile + ".mid").dump() + ")"));
    EXPECT_EQ(browser.complaints(), std::vector<std::string>());
}

TEST(ReportPage, SortsAndPlaysPiecesByKeyboard) {
    SKIP_WITHOUT_BROWSER();
    const Scratch folder;
    Browser browser(folder.path());
    open_report(browser, folder, with_more_systems(std::vector<std::string>(20, "twin")));
    const auto press = [&](const std::string& selector, const std::string& key = "Enter") {
        browser.evaluate("one(`" + selector + "`).focus()");
        browser.press(key);
    };
    const auto listed = [&] {
        return browser.evaluate("all('#table-pieces-n-cold tbody tr:not([hidden])')"
                                ".map((row) => row.textContent[0]).join('')");
    };
    EXPECT_EQ(listed(), "na");
    browser.click("#table-pieces-n-cold input");
    EXPECT_EQ(listed(), "nca");
    press("#table-pieces-n-cold th:last-child button");
    EXPECT_EQ(listed(), "can");
    browser.press("Enter");
    EXPECT_EQ(listed(), "nac");

    press("#table-pieces-n-cold a");
    const std::string shown = "#table-pieces-n-cold .player:not([hidden])";
    EXPECT_EQ(browser.evaluate("all('" + shown + " li').map((item) => item.textContent)"),
              Json({"1Bars 3–4, n: n stumbles. It leaps.", "Throughout: It is dull."}));
    press(shown + " li button");
    EXPECT_EQ(browser.evaluate("[asked.from, asked.to]"), Json({4, 8}));
    press(shown + " .timeline", "ArrowRight");
    EXPECT_TRUE(browser.evaluate("asked.from >= 6 && asked.to == 16"));
    browser.press("Escape");
    EXPECT_EQ(browser.evaluate("all('.playing').length"), 0);

    // The ceiling stays below the systems, and a name leads into two folds.
    press("#table-aspects th button");
    EXPECT_EQ(browser.evaluate("all('#table-aspects tr').at(-1).cells[0].textContent"), "Ceiling");
    press("#table-aspects a[href='#system-22']");
    EXPECT_TRUE(browser.eventually("one('#system-22 .play')?.checkVisibility()"));
    // Its rolls were packed, and come out as those of the first system.
    const auto rolls = [&](const std::string& id) {
        return browser.evaluate("all('#" + id + " .roll').map((roll) => roll.outerHTML)");
    };
    EXPECT_EQ(rolls("system-22").size(), 4U);
    EXPECT_EQ(rolls("system-22"), rolls("system-1"));
    EXPECT_EQ(browser.evaluate("document.activeElement.parentNode.id"), "system-22");
    EXPECT_EQ(browser.complaints(), std::vector<std::string>());
}

} // namespace
} // namespace rostrum::test::invented

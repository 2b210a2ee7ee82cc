// The pages' own synthesiser, played into an offline context.
#include "browser.hpp"
#include "signal.hpp"
#include "support/places.hpp"

#include <support/files.hpp>

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

namespace rostrum::test {
namespace {

/// Each call gets a synthesiser of its own, whose timer fires once in each second of its sound.
constexpr auto recorder = R"(
    async function record(notes, from, seconds) {
        const context = new OfflineAudioContext(1, seconds * 44100, 44100);
        const resume = context.resume.bind(context);
        context.resume = () => {};
        const everySecond = (advance) => {
            for (let at = 1; at < seconds; ++at) context.suspend(at).then(() => { advance(); resume(); });
        };
        window.device = {audioSession: {type: "auto"}};
        new Function("AudioContext", "setInterval", "navigator", source.textContent + "return synthesiser;")(
            function () { return context; }, everySecond, device).play(notes, from, seconds, {moved() {}, stopped() {}});
        return Array.from((await context.startRendering()).getChannelData(0), (sample) => Math.round(sample * 1e4)).join(" ");
    })";

/// The player starts this long after it is asked to.
constexpr double lead = 0.08;

Signal record(Browser& browser, const std::string& notes, int seconds, double from = 0) {
    const std::string text =
        browser.evaluate(fmt::format("record('{}', {}, {})", notes, from, seconds));
    Signal signal;
    for (char* next = const_cast<char*>(text.c_str()); *next != 0;)
        signal.samples.push_back(static_cast<float>(std::strtol(next, &next, 10)) / 1e4F);
    return signal;
}

void check_pitches_and_onsets(Browser& browser) {
    const std::vector pitches{36, 48, 60, 69, 84, 96};
    std::string notes;
    for (int i = 0; const int pitch : pitches)
        notes += fmt::format(",{},250,{},80", 200 + (750 * i++), pitch);
    const Signal sound = record(browser, notes.substr(1), 5);
    const double first = sound.onset(0.2);
    EXPECT_NEAR(first, 0.2 + lead, 0.01);
    for (int i = 0; const int pitch : pitches) {
        const double start = first + (0.75 * i++);
        EXPECT_NEAR(sound.pitch(start + 0.1), pitch, 0.05);
        EXPECT_NEAR(sound.onset(start - 0.05), start, 0.002) << pitch;
    }
}

void check_levels(Browser& browser) {
    const Signal two = record(browser, "300,200,60,50,1300,200,60,100", 2);
    EXPECT_GT(two.peak(1, 2), 2 * two.peak(0, 1));
    EXPECT_GT(two.peak(), 0.1);
    for (const int count : {8, 30, 88, 400}) {
        for (const int step : {0, 1}) {
            std::string notes = "0,10,60,1";
            for (int i = 0; i < count; ++i)
                notes += fmt::format(",500,300,{},127", 30 + (step * i % 70));
            const double peak = record(browser, notes, 1).peak();
            EXPECT_LT(peak, 0.95) << count << " notes, a step of " << step;
            EXPECT_GT(peak, 0.3);
        }
    }
    EXPECT_LT(
        record(browser, "300,9,163,127,300,9,164,127,300,9,166,127,300,9,169,127,300,9,177,127", 1)
            .peak(),
        0.95);
}

void check_drums_and_passages(Browser& browser) {
    const Signal drums = record(browser, "0,100,164,80,1000,100,170,80", 2);
    EXPECT_LT(drums.brightness(lead, 0.2), 200);
    EXPECT_GT(drums.brightness(1 + lead, 1.2), 6000);
    const Signal passage = record(browser, "0,500,72,80,0,1500,60,80", 2, 1);
    EXPECT_NEAR(passage.pitch(0.3), 60, 0.05);
    EXPECT_LT(passage.peak(1.2), 0.001);
}

// One browser serves all the checks, since it takes longer to start than they do.
TEST(PagePlayer, IsInTuneInTimeAndNeverClips) {
    SKIP_WITHOUT_BROWSER();
    const Scratch folder;
    Browser browser(folder.path());
    browser.open(folder.write(
        "page.html",
        fmt::format("<script id=source type=text/plain>{}</script><script>{}</script>",
                    read_file(source_dir() / "plugins/reports/assets/synthesiser.js"), recorder)));
    check_pitches_and_onsets(browser);
    check_levels(browser);
    check_drums_and_passages(browser);
    EXPECT_EQ(browser.evaluate("device.audioSession.type"), "playback");
}

} // namespace
} // namespace rostrum::test

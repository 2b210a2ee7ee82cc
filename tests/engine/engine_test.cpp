#include "support/errors.hpp"
#include "support/places.hpp"

#include <rostrum/builder.hpp>
#include <rostrum/engine.hpp>
#include <rostrum/random.hpp>

#include <csignal>
#include <future>
#include <latch>
#include <set>

namespace rostrum::test {
namespace {

std::vector<Score> melodies(std::size_t count, std::uint64_t seed) {
    Random random(seed);
    std::vector<Score> pieces;
    while (pieces.size() < count) {
        PieceBuilder tune;
        for (std::size_t note = 0; note < 32 + pieces.size(); ++note)
            tune.note(60 + static_cast<int>(random.uniform() * 12));
        pieces.push_back(tune.build());
    }
    return pieces;
}

CompareRequest on_own_thread(std::size_t pieces, bool waits) {
    const Value metric =
        Value::object({{"use", "own_thread"}, {"params", Value::object({{"waits", waits}})}});
    return {.reference = {melodies(10, 1)},
            .candidates = {{melodies(pieces, 2)}},
            .params = Value::object({{"metrics", Value::list({"pitch_count", metric})}})};
}

/// An engine that keeps its warnings, and tells when the plugin has begun to wait.
struct Watched {
    explicit Watched(int threads)
        : engine({.threads = threads,
                  .plugin_path = {OWN_THREAD_PLUGIN},
                  .log = {.message = [this](LogLevel level, std::string_view text) {
                      if (level == LogLevel::warning) warnings.emplace(text);
                      if (text.ends_with("waiting")) is_waiting.count_down();
                  }}}) {}

    std::future<Outcome> start(std::size_t pieces) {
        return std::async(std::launch::async,
                          [this, pieces] { return engine.compare(on_own_thread(pieces, true)); });
    }

    std::set<std::string> warnings;
    std::latch is_waiting{1};
    Engine engine;
};

TEST(Engine, TwoWorkAtOnceWithTheirOwnLogsThreadsAndCancelling) {
    Watched one(1);
    Watched two(2);
    auto first = one.start(5);
    auto second = two.start(7);
    one.is_waiting.wait();
    two.is_waiting.wait();

    one.engine.cancel();
    EXPECT_THROW(first.get(), Cancelled);
    EXPECT_EQ(one.engine.compare(on_own_thread(5, false)).results.size(), 1);
    EXPECT_EQ(second.wait_for(std::chrono::milliseconds(50)), std::future_status::timeout);
    two.engine.cancel();
    EXPECT_THROW(second.get(), Cancelled);

    EXPECT_EQ(one.warnings, std::set<std::string>{"compare: 5 pieces on 1 threads"});
    EXPECT_EQ(two.warnings, std::set<std::string>{"compare: 7 pieces on 2 threads"});
}

TEST(Engine, MeasuresPiecesInMemoryInOrderOnItsOwnThreads) {
    std::vector<double> counts;
    std::atomic<bool> left_this_thread = false;
    Engine({.threads = 1})
        .measure({{{melodies(200, 1)}}, Value::object({{"metrics", "note_count"}})},
                 {.format =
                      [&, caller = std::this_thread::get_id()](const PieceRow&) {
                          if (std::this_thread::get_id() != caller) left_this_thread = true;
                          return "";
                      },
                  .row = [&](PieceRow&& row) { counts.push_back(row.values.at(0)); }});
    ASSERT_EQ(counts.size(), 200);
    for (std::size_t i = 0; i < counts.size(); ++i) EXPECT_EQ(counts[i], 32 + i);
    EXPECT_FALSE(left_this_thread);
}

TEST(Engine, GeneratesWithoutAFolderWhatItWouldWriteToOne) {
    const Scratch here;
    Engine engine({.cache = here / "cache"});
    engine.train({.generator = "markov",
                  .corpus = Pieces{melodies(20, 1)},
                  .options = {.out = here / "model"}});
    EXPECT_EQ(engine.list_cache().size(), 1);
    GenerateRequest request{.model = here / "model",
                            .params = Value::object({{"count", 6}}),
                            .options = {.uses_cache = false}};
    const Outcome kept = engine.generate(request);
    ASSERT_EQ(kept.pieces.size(), 6);
    EXPECT_TRUE(kept.written.empty());
    request.options.out = here / "pieces";
    EXPECT_TRUE(engine.generate(request).pieces.empty());

    std::array<std::vector<double>, 2> rows;
    engine.measure({{{kept.pieces}, {here / "pieces"}},
                    Value::object({{"metrics", "note_count,pitch_class_histogram"}})},
                   {.row = [&](PieceRow&& row) {
                       std::ranges::copy(row.values, std::back_inserter(rows.at(row.set)));
                   }});
    EXPECT_EQ(rows[0].size(), 6 * 13);
    EXPECT_EQ(rows[0], rows[1]);
}

TEST(Engine, WritesReportsOnlyIfGivenAFolder) {
    const Scratch here;
    Engine engine;
    CompareRequest request{.reference = {melodies(10, 1)}, .candidates = {{melodies(10, 2), "a"}}};
    const Outcome silent = engine.compare(request);
    EXPECT_TRUE(silent.written.empty());
    EXPECT_EQ(silent.results.at(0).results->ranked().at(0).set.name, "a");
    request.options.out = here.path();
    EXPECT_EQ(std::ranges::count(engine.compare(request).written, here.path() / "results.json"), 1);
    request.params["metrcs"] = "pitch_count";
    EXPECT_TRUE(holds(message_of<UsageError>([&] { engine.compare(request); }), {"'metrics'"}));
}

TEST(Engine, LeavesTheSignalsOfTheProcessAlone) {
    const auto settings = [] {
        stack_t stack{};
        sigaltstack(nullptr, &stack);
        std::vector<void*> found{stack.ss_sp};
        for (const int signal : {SIGINT, SIGTERM, SIGALRM, SIGSEGV, SIGABRT, SIGXFSZ}) {
            struct sigaction action{};
            sigaction(signal, nullptr, &action);
            found.push_back(reinterpret_cast<void*>(action.sa_handler));
        }
        return found;
    };
    // A new process, since the other tests may have run before.
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    const auto compare_and_exit = [&] {
        const auto before = settings();
        Engine().compare({.reference = {melodies(10, 1)}, .candidates = {{melodies(10, 2)}}});
        std::_Exit(settings() == before ? 0 : 1);
    };
    EXPECT_EXIT(compare_and_exit(), testing::ExitedWithCode(0), "");
}

} // namespace
} // namespace rostrum::test

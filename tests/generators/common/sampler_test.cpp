#include "kit/sampling/sampler.hpp"
#include "kit/tokens/melody.hpp"
#include "kit/tokens/performance.hpp"

#include <rostrum/error.hpp>

#include <gtest/gtest.h>

#include <cmath>
#include <numeric>

namespace rostrum::generators {
namespace {

using Odds = std::function<float(const Tokens& history, Token next)>;

/// Keeps each row's history, so a sampler that mixes up rows gets the wrong odds.
class Oracle final : public Decoder {
public:
    Oracle(std::size_t rows, int vocabulary, Odds odds)
        : histories_(rows), vocabulary_(vocabulary), odds_(std::move(odds)) {}

    std::span<float> step(std::span<const Token> latest) override {
        logits_.clear();
        for (std::size_t row = 0; row < latest.size(); ++row) {
            if (latest[row] != no_token) histories_.at(row).push_back(latest[row]);
            for (Token next = 0; next < vocabulary_; ++next)
                logits_.push_back(std::log(odds_(histories_[row], next)));
        }
        return logits_;
    }
    void keep(std::span<const std::size_t> rows) override {
        histories_ = keep_rows(histories_, 1, rows);
    }

private:
    std::vector<Tokens> histories_;
    int vocabulary_;
    Odds odds_;
    std::vector<float> logits_;
};

std::vector<Tokens> draw(int vocabulary, const Odds& odds, std::span<const Request> requests,
                         const Sampling& sampling = {}, const Batching& batching = {}) {
    return sample_sequences(
        [&](auto rows) { return std::make_unique<Oracle>(rows.size(), vocabulary, odds); },
        requests, sampling, batching);
}

std::vector<Request> seeded(std::size_t count, const Request& request) {
    std::vector<Request> requests(count, request);
    for (std::size_t i = 0; i < count; ++i) requests[i].seed = i;
    return requests;
}

float by_sum(const Tokens& history, Token next) {
    return static_cast<float>(1 + (std::accumulate(history.begin(), history.end(), 0) + next) % 5);
}

TEST(Sampler, TemperatureRaisesTheOddsToAPower) {
    const Odds odds = [](const Tokens&, Token next) { return std::array{1.F, 0.F, 3.F}[next]; };
    for (const auto [temperature, share] : {std::array{1.0, 0.75}, {0.5, 0.9}}) {
        const Tokens tokens =
            draw(3, odds, seeded(1, {.length = 10'000}), {.temperature = temperature})[0];
        EXPECT_NEAR(std::ranges::count(tokens, 2) / 1e4, share, 0.015);
        EXPECT_EQ(std::ranges::count(tokens, 1), 0);
    }
}

TEST(Sampler, TopKAndTopPKeepTheLikeliestTokensInTheirOdds) {
    const Odds odds = [](const Tokens&, Token next) {
        return std::array{1.F, 4.F, 2.F, 3.F}[next];
    };
    const auto expect_shares = [&](const Sampling& sampling, std::array<double, 4> shares) {
        const Tokens tokens = draw(4, odds, seeded(1, {.length = 10'000}), sampling)[0];
        for (Token token = 0; const double share : shares)
            EXPECT_NEAR(std::ranges::count(tokens, token++) / 1e4, share, share > 0 ? 0.015 : 0);
    };
    expect_shares({.top_k = 2}, {0, 4 / 7.0, 0, 3 / 7.0});
    expect_shares({.top_k = 9}, {0.1, 0.4, 0.2, 0.3});
    expect_shares({.top_p = 0.75}, {0, 4 / 9.0, 2 / 9.0, 3 / 9.0});
    expect_shares({.top_p = 0}, {0, 1, 0, 0});
    expect_shares({.top_k = 2, .top_p = 0.55}, {0, 1, 0, 0});
}

TEST(Sampler, APieceDependsOnItsSeedAloneAndKeepsItsPrefix) {
    std::vector<Request> requests = seeded(23, {});
    for (std::size_t i = 0; i < requests.size(); ++i) {
        requests[i].prefix.assign(i % 7, 3);
        requests[i].length = 4 + i * 5 % 17;
    }
    for (const Sampling& sampling : {Sampling{}, Sampling{1, 3, 2, 4}}) {
        const auto together = draw(5, by_sum, requests, sampling, {.rows = 13, .threads = 3});
        for (std::size_t i = 0; i < requests.size(); ++i) {
            EXPECT_EQ(together[i], draw(5, by_sum, std::span(requests).subspan(i, 1), sampling)[0]);
            EXPECT_EQ(together[i].size(), std::max(requests[i].length, i % 7));
            EXPECT_TRUE(
                std::ranges::equal(std::span(together[i]).first(i % 7), requests[i].prefix));
        }
    }
}

TEST(Sampler, AWideBeamFindsTheLikeliestSequenceWhereGreedFails) {
    // 0 is the likelier start, but only 1 is followed by a certainty.
    const Odds odds = [](const Tokens& history, Token next) {
        if (history.empty()) return std::array{0.6F, 0.4F, 0.F}[next];
        return history[0] == 0 || next == 2 ? 1.F : 0.F;
    };
    for (const Tokens& tokens :
         draw(3, odds, seeded(20, {.length = 4}),
              {.beam_size = 16, .branch_factor = 2, .steps_per_iteration = 2})) {
        EXPECT_EQ(tokens, (Tokens{1, 2, 2, 2}));
    }
}

TEST(Sampler, StopsOnCancellationAndOnBrokenLogits) {
    const auto requests = seeded(8, {.length = 500});
    EXPECT_THROW(
        draw(5, by_sum, requests, {}, {.threads = 1, .poll = [](double) { throw Cancelled(); }}),
        Cancelled);
    EXPECT_THROW(draw(5, [](const Tokens&, Token) { return -1.F; }, requests, {}, {.threads = 2}),
                 std::runtime_error);
}

TEST(Guides, AModelThatOnlyHoldsStillWritesNotes) {
    const Odds odds = [](const Tokens&, Token next) {
        return next == MelodyEncoding::hold ? 1 : 1e-9F;
    };
    for (const Tokens& tokens :
         draw(38, odds, seeded(10, {.length = 160, .guide = melody_guide(8)}))) {
        const auto notes = MelodyEncoding().decode(tokens);
        ASSERT_GE(notes.size(), 4);
        EXPECT_LT(notes[0].start, 8);
        for (const StepNote& note : notes) EXPECT_LE(note.end - note.start, 32);
    }
}

TEST(Guides, AModelThatNeverLetsGoLeavesNoHangingNote) {
    const Odds odds = [](const Tokens&, Token next) { return next / 128 == 1 ? 1e-9F : 1; };
    for (const Tokens& tokens :
         draw(388, odds, seeded(3, {.length = 5000, .guide = performance::guide(20)}))) {
        EXPECT_NEAR(performance::duration(tokens), 20.5, 0.5);
        const auto notes = performance::decode(tokens);
        EXPECT_EQ(std::ssize(notes),
                  std::ranges::count_if(tokens, [](Token token) { return token < 128; }));
        for (const auto& note : notes) EXPECT_LE(note.end - note.start, 5 + 1e-9);
    }
}

} // namespace
} // namespace rostrum::generators

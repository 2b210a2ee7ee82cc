#include "kit/sampling/sampler.hpp"

#include "kit/kernels/vector_math.hpp"

#include <rostrum/random.hpp>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <future>
#include <numeric>
#include <stdexcept>
#include <utility>

namespace rostrum::generators {
namespace {

struct Draw {
    Token token;
    float probability;
};

/// Draws tokens from logits, in buffers that it reuses.
class TokenDrawer {
public:
    explicit TokenDrawer(const Sampling& sampling)
        : sharpness_(static_cast<float>(1 / sampling.temperature)),
          top_k_(static_cast<std::size_t>(sampling.top_k)),
          top_p_(static_cast<float>(sampling.top_p)) {}

    Draw operator()(std::span<const float> logits, const Guide* guide, Random& random) {
        weights_.assign(logits.begin(), logits.end());
        if (guide != nullptr) {
            guide->forbid(weights_);
        }
        float total = softmax_weights(weights_, sharpness_, weights_.data());
        if (!(total > 0)) {
            throw std::runtime_error(
                "the model gives no token a chance; its weights may not be finite");
        }
        if (top_k_ > 0 || top_p_ < 1) total = truncate();
        float left = static_cast<float>(random.uniform()) * total;
        std::size_t token = 0;
        while (token + 1 < weights_.size() && left >= weights_[token]) {
            left -= weights_[token++];
        }
        while (weights_[token] == 0) { // Rounding can carry the search past the last possible token
            --token;
        }
        return {static_cast<Token>(token), weights_[token] / total};
    }

private:
    /// Keeps the `top_k` likeliest tokens, and of those the fewest that hold `top_p` of their
    /// weight. Returns the weight that is left.
    float truncate() {
        ranked_.clear();
        for (std::size_t token = 0; token < weights_.size(); ++token) {
            if (weights_[token] > 0) ranked_.emplace_back(-weights_[token], token);
        }
        if (top_k_ > 0 && top_k_ < ranked_.size()) {
            std::ranges::nth_element(ranked_,
                                     ranked_.begin() + static_cast<std::ptrdiff_t>(top_k_));
            ranked_.resize(top_k_);
        }
        std::ranges::sort(ranked_);
        float wanted = 0;
        for (const auto& [negated, token] : ranked_) wanted -= top_p_ * negated;
        std::ranges::fill(weights_, 0);
        float kept = 0;
        for (const auto& [negated, token] : ranked_) {
            kept += weights_[token] = -negated;
            if (kept >= wanted) break;
        }
        return kept;
    }

    float sharpness_;
    std::size_t top_k_;
    float top_p_;
    std::vector<float> weights_;
    /// Weights are negated, so that the likeliest sorts first and ties go to the lower token.
    std::vector<std::pair<float, std::size_t>> ranked_;
};

/// The beam search for one request.
class Search {
public:
    Search(const Request& request, const Sampling& sampling, std::size_t row)
        : request_(&request), sampling_(&sampling), random_(request.seed) {
        beams_.push_back({.row = row, .guide = request.guide ? request.guide->clone() : nullptr});
    }

    /// Adds the token at `position` to each open beam. Appends those still open to the decoder's
    /// next rows.
    void advance(std::size_t position, std::span<const float> logits, std::size_t vocabulary,
                 TokenDrawer& draw, std::vector<std::size_t>& rows, Tokens& latest) {
        const bool given = position < request_->prefix.size();
        if (!given && (position == request_->prefix.size() || starts_round(position))) {
            branch(position == request_->prefix.size()
                       ? sampling_->beam_size * sampling_->branch_factor
                       : sampling_->branch_factor);
        }
        for (Beam& beam : beams_) {
            if (beam.open) {
                extend(beam, position,
                       given ? Draw{request_->prefix[position], 1}
                             : draw(logits.subspan(beam.row * vocabulary, vocabulary),
                                    beam.guide.get(), random_));
            }
        }
        if (starts_round(position + 1) && std::ssize(beams_) > sampling_->beam_size) {
            std::ranges::stable_sort(beams_, std::greater{}, &Beam::score);
            beams_.resize(static_cast<std::size_t>(sampling_->beam_size));
        }
        for (Beam& beam : beams_) {
            if (beam.open) {
                rows.push_back(std::exchange(beam.row, rows.size()));
                latest.push_back(history_[beam.last].token);
            }
        }
    }

    [[nodiscard]] Tokens best() const {
        Tokens tokens;
        for (std::size_t at = std::ranges::max_element(beams_, {}, &Beam::score)->last; at != 0;
             at = history_[at].before) {
            tokens.push_back(history_[at].token);
        }
        std::ranges::reverse(tokens);
        return tokens;
    }

private:
    struct Beam {
        std::size_t row = 0;
        std::size_t last = 0; ///< This is the index of its latest token in the history.
        double score = 0;
        bool open = true;
        std::unique_ptr<Guide> guide;
    };

    /// Beams share their past as a tree, so a branch copies no tokens.
    struct Link {
        Token token = no_token;
        std::size_t before = 0;
    };

    /// Rounds are counted from the end, so the first takes what is left over.
    [[nodiscard]] bool starts_round(std::size_t position) const {
        return (request_->length - position) %
                   static_cast<std::size_t>(sampling_->steps_per_iteration) ==
               0;
    }

    void branch(int copies) {
        const std::size_t count = beams_.size();
        for (std::size_t i = 0; i < count; ++i) {
            for (int copy = 1; copy < copies && beams_[i].open; ++copy) {
                const Beam& beam = beams_[i];
                beams_.push_back({beam.row, beam.last, beam.score, true,
                                  beam.guide ? beam.guide->clone() : nullptr});
            }
        }
    }

    void extend(Beam& beam, std::size_t position, Draw draw) {
        history_.push_back({draw.token, std::exchange(beam.last, history_.size())});
        beam.score += static_cast<double>(std::log(draw.probability));
        const bool wanted = !beam.guide || beam.guide->accept(draw.token);
        beam.open =
            position + 1 < request_->prefix.size() || (wanted && position + 1 < request_->length);
    }

    const Request* request_;
    const Sampling* sampling_;
    Random random_;
    std::vector<Beam> beams_;
    std::vector<Link> history_{Link{}};
};

/// Writes one batch of requests. `proceed` is asked now and then whether to go on.
void sample_batch(Decoder& decoder, std::span<const Request> requests,
                  std::span<const std::size_t> batch, const Sampling& sampling,
                  const std::function<bool()>& proceed, std::vector<Tokens>& results) {
    std::vector<Search> searches;
    searches.reserve(batch.size());
    for (const std::size_t request : batch) {
        searches.emplace_back(requests[request], sampling, searches.size());
    }
    TokenDrawer draw(sampling);
    Tokens latest(batch.size(), no_token);
    std::vector<std::size_t> rows;
    constexpr std::size_t rows_between_polls = 512;
    std::size_t rows_since_poll = rows_between_polls;
    for (std::size_t position = 0; !latest.empty(); ++position) {
        if (rows_since_poll >= rows_between_polls) {
            if (!proceed()) return;
            rows_since_poll = 0;
        }
        // A step of a few rows still reads all the weights, so it counts as more.
        rows_since_poll += std::max<std::size_t>(latest.size(), 32);
        const std::span<const float> logits = decoder.step(latest);
        const std::size_t count = latest.size();
        rows.clear();
        latest.clear();
        for (Search& search : searches) {
            search.advance(position, logits, logits.size() / count, draw, rows, latest);
        }
        const bool unmoved = rows.size() == count &&
                             std::ranges::adjacent_find(rows, std::greater_equal{}) == rows.end();
        if (!rows.empty() && !unmoved) {
            decoder.keep(rows);
        }
    }
    for (std::size_t i = 0; i < batch.size(); ++i) {
        results[batch[i]] = searches[i].best();
    }
}

} // namespace

std::vector<Tokens> sample_sequences(const DecoderFactory& make_decoder,
                                     std::span<const Request> requests, const Sampling& sampling,
                                     const Batching& batching) {
    std::vector<Tokens> results(requests.size());
    std::vector<std::size_t> order;
    for (std::size_t i = 0; i < requests.size(); ++i) {
        if (requests[i].length > requests[i].prefix.size()) {
            order.push_back(i);
        } else {
            results[i] = requests[i].prefix;
        }
    }
    // Sequences of like length keep a batch full to its end.
    std::ranges::stable_sort(order, std::greater{},
                             [&](std::size_t i) { return requests[i].length; });

    const auto threads =
        std::clamp<std::size_t>(order.size(), 1, static_cast<std::size_t>(batching.threads));
    const auto beams = static_cast<std::size_t>(sampling.beam_size) *
                       static_cast<std::size_t>(sampling.branch_factor);
    const std::size_t rounds =
        hwy::DivCeil(order.size(), threads * std::max<std::size_t>(batching.rows / beams, 1));
    const std::size_t batch_size =
        hwy::DivCeil(order.size(), std::max<std::size_t>(threads * rounds, 1));

    std::atomic<std::size_t> taken = 0;
    std::atomic<std::size_t> written = 0;
    std::atomic<bool> failed = false;
    const auto work = [&] {
        const auto proceed = [&] {
            if (batching.poll) {
                batching.poll(static_cast<double>(written) / static_cast<double>(order.size()));
            }
            return !failed;
        };
        try {
            for (std::size_t first = taken.fetch_add(batch_size); first < order.size() && !failed;
                 first = taken.fetch_add(batch_size)) {
                const auto batch =
                    std::span(order).subspan(first, std::min(batch_size, order.size() - first));
                sample_batch(*make_decoder(batch), requests, batch, sampling, proceed, results);
                written += batch.size();
            }
        } catch (...) {
            failed = true;
            throw;
        }
    };
    std::vector<std::future<void>> helpers(threads - 1);
    std::ranges::generate(helpers, [&] { return std::async(std::launch::async, work); });
    work();
    for (std::future<void>& helper : helpers) {
        helper.get();
    }
    return results;
}

} // namespace rostrum::generators

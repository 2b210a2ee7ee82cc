#include "markov/chain.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace rostrum::generators {

Chain::Chain(std::span<const Tokens> sequences, int vocabulary, int order, const Host& host)
    : vocabulary_(static_cast<std::size_t>(vocabulary)), order_(static_cast<std::size_t>(order)),
      spectra_(order_ + 1) {
    std::vector<std::uint32_t> positions;
    for (const Tokens& sequence : sequences) {
        text_.push_back(no_token);
        for (const Token token : sequence) {
            positions.push_back(static_cast<std::uint32_t>(text_.size()));
            text_.push_back(token);
        }
    }
    count({&root_, 1}, std::array{Run(positions)}, 0, host);
    for (const auto& spectra : spectra_)
        discounts_.push_back(
            {estimate_discounts(spectra[occurrences]), estimate_discounts(spectra[contexts])});
}

/// Counts some neighbouring contexts of one depth, and all below them. Sorting a context's run by
/// the token one further back splits it among the children.
void Chain::count(std::span<Context> level, std::span<const Run> runs, std::size_t depth,
                  const Host& host) {
    constexpr std::ptrdiff_t most_for_one_task = 8192;
    const bool is_large = runs.back().end() - runs.front().begin() > most_for_one_task;
    if (is_large) host.throw_if_cancelled();
    if (is_large && runs.size() > 1) {
        const std::array<std::size_t, 3> bounds{0, runs.size() / 2, runs.size()};
        return host.parallel_for(2, [&](std::size_t half) {
            const std::size_t size = bounds.at(half + 1) - bounds.at(half);
            count(level.subspan(bounds.at(half), size), runs.subspan(bounds.at(half), size), depth,
                  host);
        });
    }
    const auto before = [&](std::uint32_t position) { return text_[position - depth - 1]; };
    Block block;
    std::vector<Run> child_runs;
    for (std::size_t index = 0; Run run : runs) {
        Context& context = level[index++];
        const bool at_start = depth > 0 && context.earliest == no_token;
        if (!at_start && !std::ranges::is_sorted(run, {}, before))
            std::ranges::sort(run, {}, before);
        add_followers(context, run, depth, block.followers);
        for (; !at_start && depth < order_ && !run.empty(); ++context.child_count) {
            const Token earliest = before(run.front());
            block.children.push_back({.earliest = earliest});
            child_runs.emplace_back(run.begin(),
                                    std::ranges::upper_bound(run, earliest, {}, before));
            run = run.subspan(child_runs.back().size());
        }
    }
    block.children.shrink_to_fit();
    block.followers.shrink_to_fit();
    const Context* child = block.children.data();
    const Follower* follower = block.followers.data();
    for (Context& context : level) {
        context.first_child = std::exchange(child, child + context.child_count);
        context.first_follower = std::exchange(follower, follower + context.follower_count);
    }
    if (!child_runs.empty()) count(block.children, child_runs, depth + 1, host);
    keep(std::move(block), depth);
}

void Chain::add_followers(Context& context, Run run, std::size_t depth,
                          std::vector<Follower>& followers) const {
    const bool at_start = depth > 0 && context.earliest == no_token;
    const std::size_t first = followers.size();
    std::array<Token, 256> seen_after; // Each is set when its follower is added
    for (const std::uint32_t position : run) {
        const auto own = std::span(followers).subspan(first);
        const auto slot = static_cast<std::size_t>(
            std::ranges::find(own, text_[position], &Follower::token) - own.begin());
        const Token before = at_start ? no_token : text_[position - depth - 1];
        const bool is_new = slot == own.size();
        if (is_new) {
            followers.push_back({.token = text_[position]});
            ++context.follower_count;
        }
        Follower& follower = followers[first + slot];
        ++follower.tallies[occurrences];
        follower.tallies[contexts] += is_new || at_start || seen_after.at(slot) != before ? 1 : 0;
        seen_after.at(slot) = before;
    }
}

void Chain::keep(Block block, std::size_t depth) {
    const std::scoped_lock lock(keeping_);
    for (const Follower& follower : block.followers) {
        for (const Tally tally : {occurrences, contexts})
            ++spectra_[depth].at(tally).at(std::min(follower.tallies.at(tally), 5U));
    }
    blocks_.push_back(std::move(block));
}

Chain::Discounts Chain::estimate_discounts(const Spectrum& spectrum) {
    // One more of each, so that a tiny corpus divides by no zero.
    std::array<float, 6> with_count{};
    std::ranges::transform(spectrum, with_count.begin(),
                           [](std::uint32_t count) { return static_cast<float>(count + 1); });
    const float base = with_count[1] / (with_count[1] + (2 * with_count[2]));
    Discounts discounts{};
    for (std::size_t count = 1; count < discounts.size(); ++count) {
        const auto n = static_cast<float>(count);
        // Repeated strains make even counts commoner than the formula expects, and can drive it
        // below zero.
        discounts.at(count) =
            std::max(n - ((n + 1) * base * with_count.at(count + 1) / with_count.at(count)), base);
    }
    return discounts;
}

const Chain::Context* Chain::Context::child(Token earlier) const {
    const std::span children(first_child, child_count);
    const auto found = std::ranges::lower_bound(children, earlier, {}, &Context::earliest);
    return found == children.end() || found->earliest != earlier ? nullptr : &*found;
}

template <class Visit>
float Chain::share_out(const Context& context, std::size_t depth, Tally tally, Visit visit) const {
    std::uint32_t total = 0;
    for (const Follower& follower : context.followers()) total += follower.tallies.at(tally);
    const float unit = 1 / static_cast<float>(total);
    float spared = 0;
    for (const Follower& follower : context.followers()) {
        const std::uint32_t count = follower.tallies.at(tally);
        const float discount = discounts_[depth].at(tally).at(std::min(count, 3U));
        visit(follower.token, (static_cast<float>(count) - discount) * unit);
        spared += discount;
    }
    return spared * unit;
}

void Chain::predict(std::span<const Token> history, std::span<float> probabilities) const {
    std::array<const Context*, highest_order + 1> path{&root_};
    std::size_t known = 1;
    for (; known <= std::min(order_, history.size()); ++known) {
        path.at(known) = path.at(known - 1)->child(history[history.size() - known]);
        if (path.at(known) == nullptr) break;
    }
    // The longest context comes first, so that each touches its own followers alone.
    std::ranges::fill(probabilities, 0);
    float weight = 1;
    for (std::size_t depth = known; depth-- > 0;) {
        weight *= share_out(*path.at(depth), depth, depth == order_ ? occurrences : contexts,
                            [&](Token token, float share) {
                                probabilities[static_cast<std::size_t>(token)] += weight * share;
                            });
    }
    for (float& probability : probabilities)
        probability += weight / static_cast<float>(vocabulary_);
}

/// The orders differ only in where they stop, so one walk serves them all.
void Chain::add_nlls(std::span<const Token> history, Token next, std::span<double> sums) const {
    double shorter = 1 / static_cast<double>(vocabulary_);
    const Context* context = &root_;
    for (std::size_t depth = 0; depth <= order_; ++depth) {
        const auto probability = [&](Tally tally) {
            if (context == nullptr) return shorter;
            double own = 0;
            const double spared = share_out(*context, depth, tally, [&](Token token, float share) {
                own = token == next ? share : own;
            });
            return own + spared * shorter;
        };
        sums[depth] -= std::log(probability(occurrences));
        shorter = probability(contexts);
        if (context != nullptr)
            context = depth < history.size() ? context->child(history[history.size() - 1 - depth])
                                             : nullptr;
    }
}

std::array<double, Chain::highest_order + 1> Chain::nats_by_order(const Tokens& sequence) const {
    std::array<double, highest_order + 1> sums{};
    Tokens history{no_token};
    for (const Token token : sequence) {
        add_nlls(history, token, sums);
        history.push_back(token);
    }
    return sums;
}

std::vector<double> Chain::nll_by_order(std::span<const Tokens> sequences, const Host& host) const {
    std::vector<std::array<double, highest_order + 1>> sums(sequences.size());
    host.parallel_for(sequences.size(), [&](std::size_t index) {
        host.throw_if_cancelled();
        sums[index] = nats_by_order(sequences[index]);
    });
    double tokens = 0;
    for (const Tokens& sequence : sequences) tokens += static_cast<double>(sequence.size());
    std::vector<double> means(order_ + 1);
    for (const auto& sum : sums) {
        for (std::size_t order = 0; order <= order_; ++order)
            means[order] += sum.at(order) / tokens;
    }
    return means;
}

} // namespace rostrum::generators

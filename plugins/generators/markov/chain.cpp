#include "markov/chain.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace rostrum::generators {

Chain::Chain(std::span<const Tokens> sequences, int vocabulary, int order)
    : vocabulary_(static_cast<std::size_t>(vocabulary)) {
    Tokens text;
    std::vector<std::uint32_t> positions;
    for (const Tokens& sequence : sequences) {
        text.push_back(no_token);
        for (const Token token : sequence) {
            positions.push_back(static_cast<std::uint32_t>(text.size()));
            text.push_back(token);
        }
    }
    count(text, std::move(positions), order);
}

/// Goes one depth at a time. Each context owns the run of positions that it precedes, and sorting
/// that run by the token one further back splits it among the children.
void Chain::count(std::span<const Token> text, std::vector<std::uint32_t> positions, int order) {
    contexts_.emplace_back();
    std::vector<std::span<std::uint32_t>> runs{positions};
    for (std::size_t depth = 0; std::cmp_less_equal(depth, order); ++depth) {
        const std::size_t first_follower = followers_.size();
        std::size_t index = contexts_.size() - runs.size();
        for (std::span<std::uint32_t> run : std::exchange(runs, {})) {
            Context context = contexts_[index];
            const bool at_start = depth > 0 && context.earliest == no_token;
            const auto before = [&](std::uint32_t position) { return text[position - depth - 1]; };
            if (!at_start) {
                std::ranges::sort(run, {}, before);
            }
            add_followers(context, text, run, depth);
            context.first_child = static_cast<std::uint32_t>(contexts_.size());
            for (; !at_start && std::cmp_less(depth, order) && !run.empty(); ++context.children) {
                const Token earliest = before(run.front());
                contexts_.push_back({.earliest = earliest});
                runs.emplace_back(run.begin(), std::ranges::upper_bound(run, earliest, {}, before));
                run = run.subspan(runs.back().size());
            }
            contexts_[index++] = context;
        }
        discounts_.push_back({estimate_discounts(first_follower, occurrences),
                              estimate_discounts(first_follower, contexts)});
    }
}

void Chain::add_followers(Context& context, std::span<const Token> text,
                          std::span<const std::uint32_t> positions, std::size_t depth) {
    const bool at_start = depth > 0 && context.earliest == no_token;
    context.first_follower = static_cast<std::uint32_t>(followers_.size());
    std::array<Token, 256> seen_after; // Each is set when its follower is added
    for (const std::uint32_t position : positions) {
        const auto own = std::span(followers_).subspan(context.first_follower);
        const auto slot = static_cast<std::size_t>(
            std::ranges::find(own, text[position], &Follower::token) - own.begin());
        const Token before = at_start ? no_token : text[position - depth - 1];
        const bool is_new = slot == own.size();
        if (is_new) {
            followers_.push_back({.token = text[position]});
            ++context.followers;
        }
        Follower& follower = followers_[context.first_follower + slot];
        ++follower.tallies[occurrences];
        follower.tallies[contexts] += is_new || at_start || seen_after.at(slot) != before ? 1 : 0;
        seen_after.at(slot) = before;
    }
}

Chain::Discounts Chain::estimate_discounts(std::size_t first_follower, Tally tally) const {
    // How many followers have each count, starting from 1 so that a tiny corpus divides by no zero.
    std::array<float, 6> with_count{1, 1, 1, 1, 1, 1};
    for (const Follower& follower : std::span(followers_).subspan(first_follower)) {
        ++with_count.at(std::min(follower.tallies.at(tally), 5U));
    }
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

void Chain::predict(std::span<const Token> history, int order,
                    std::span<float> probabilities) const {
    std::ranges::fill(probabilities, 1 / static_cast<float>(vocabulary_));
    const Context* context = contexts_.data();
    for (std::size_t depth = 0;; ++depth) {
        const Tally tally = std::cmp_equal(depth, order) ? occurrences : contexts;
        const auto followers =
            std::span(followers_).subspan(context->first_follower, context->followers);
        const auto discount = [&](const Follower& follower) {
            return discounts_[depth].at(tally).at(std::min(follower.tallies.at(tally), 3U));
        };
        float total = 0;
        float spared = 0;
        for (const Follower& follower : followers) {
            total += static_cast<float>(follower.tallies.at(tally));
            spared += discount(follower);
        }
        for (float& probability : probabilities) {
            probability *= spared / total;
        }
        for (const Follower& follower : followers) {
            probabilities[static_cast<std::size_t>(follower.token)] +=
                (static_cast<float>(follower.tallies.at(tally)) - discount(follower)) / total;
        }
        if (tally == occurrences || depth == history.size()) {
            return;
        }
        const Token earlier = history[history.size() - 1 - depth];
        const auto children = std::span(contexts_).subspan(context->first_child, context->children);
        const auto child = std::ranges::lower_bound(children, earlier, {}, &Context::earliest);
        if (child == children.end() || child->earliest != earlier) {
            return;
        }
        context = &*child;
    }
}

double Chain::nll(std::span<const Tokens> sequences, int order) const {
    std::vector<float> probabilities(vocabulary_);
    double total = 0;
    std::size_t count = 0;
    for (const Tokens& sequence : sequences) {
        Tokens history{no_token};
        for (const Token token : sequence) {
            predict(history, order, probabilities);
            total -= std::log(static_cast<double>(probabilities[static_cast<std::size_t>(token)]));
            history.push_back(token);
        }
        count += sequence.size();
    }
    return total / static_cast<double>(count);
}

} // namespace rostrum::generators

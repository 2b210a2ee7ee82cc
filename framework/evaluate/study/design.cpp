#include "evaluate/study/design.hpp"

#include "stats/choice.hpp"

#include <results/study_wording.hpp>

#include <map>
#include <numeric>

namespace rostrum::evaluate {
namespace {

using results::wording::Irregularity;
using Irregularities = std::map<Irregularity, std::vector<std::string>>;

template <class Item> std::size_t place_among(std::vector<Item>& items, const Item& item) {
    const auto place = static_cast<std::size_t>(std::ranges::find(items, item) - items.begin());
    if (place == items.size()) items.push_back(item);
    return place;
}

/// The sets of one system, by seed and checkpoint.
class SystemGrid {
public:
    SystemGrid(StudyPlace place, std::span<const ScoredCandidate> scored)
        : place_(std::move(place)), scored_(scored) {}

    void add(const StudyPlace& place, std::size_t candidate) {
        cells_[{place_among(seeds_, place.seed), place_among(checkpoints_, place.checkpoint)}]
            .push_back(candidate);
    }

    std::size_t checkpoint_count() const { return checkpoints_.size(); }

    Replicates at(std::size_t checkpoint) const {
        Replicates found = without_sets();
        for (const std::string& key : checkpoints_[checkpoint].keys())
            found.labels[key] = checkpoints_[checkpoint][key];
        for (std::size_t seed = 0; seed < seeds_.size(); ++seed) {
            if (has(seed, checkpoint)) found.seeds.push_back(cells_.at({seed, checkpoint}));
        }
        return found;
    }

    Replicates best(Irregularities& irregular) const {
        std::vector<std::size_t> seeds(seeds_.size());
        std::iota(seeds.begin(), seeds.end(), std::size_t{0});
        if (!common_to(seeds).empty()) {
            note_gaps(common_to(seeds), irregular);
            const stats::Choice choice = choose(seeds, irregular);
            Replicates chosen = at(choice.best);
            chosen.optimism = choice.optimism;
            return chosen;
        }
        // Runs that stop early each end at a checkpoint of their own.
        irregular[Irregularity::own_checkpoints].push_back(place_.system);
        Replicates chosen = without_sets();
        for (const std::size_t seed : seeds) {
            const stats::Choice choice = choose({seed}, irregular);
            chosen.seeds.push_back(cells_.at({seed, choice.best}));
            chosen.optimism += choice.optimism / static_cast<double>(seeds.size());
        }
        return chosen;
    }

private:
    bool has(std::size_t seed, std::size_t checkpoint) const {
        return cells_.contains({seed, checkpoint});
    }

    Replicates without_sets() const {
        return {
            .system = place_.system, .labels = place_.labels, .is_trained = !place_.seed.is_null()};
    }

    std::string name_of(std::size_t checkpoint, std::optional<std::size_t> seed = {}) const {
        Value labels = Value::object();
        if (seed) labels[seed_label] = seeds_[*seed];
        for (const std::string& key : checkpoints_[checkpoint].keys())
            labels[key] = checkpoints_[checkpoint][key];
        return place_.system + " " + results::wording::label_list(labels);
    }

    /// The checkpoints that most of `seeds` have. A rarer one would stand on a lucky seed or two.
    std::vector<std::size_t> common_to(const std::vector<std::size_t>& seeds) const {
        std::vector<std::size_t> common;
        for (std::size_t checkpoint = 0; checkpoint < checkpoints_.size(); ++checkpoint) {
            const auto has_it = [&](std::size_t seed) { return has(seed, checkpoint); };
            if (2 * std::ranges::count_if(seeds, has_it) > std::ssize(seeds))
                common.push_back(checkpoint);
        }
        return common;
    }

    void note_gaps(const std::vector<std::size_t>& common, Irregularities& irregular) const {
        for (std::size_t checkpoint = 0; checkpoint < checkpoints_.size(); ++checkpoint) {
            if (!std::ranges::binary_search(common, checkpoint)) {
                irregular[Irregularity::rare].push_back(name_of(checkpoint));
                continue;
            }
            for (std::size_t seed = 0; seed < seeds_.size(); ++seed) {
                if (!has(seed, checkpoint))
                    irregular[Irregularity::missing].push_back(name_of(checkpoint, seed));
            }
        }
    }

    bool copies(const std::vector<std::size_t>& seeds, std::size_t checkpoint) const {
        const auto is_flagged = [&](std::size_t set) { return !scored_[set].flag.empty(); };
        return std::ranges::any_of(seeds, [&](std::size_t seed) {
            return has(seed, checkpoint) &&
                   std::ranges::any_of(cells_.at({seed, checkpoint}), is_flagged);
        });
    }

    stats::Choice choose(const std::vector<std::size_t>& seeds, Irregularities& irregular) const {
        std::vector<std::size_t> open = common_to(seeds);
        const auto is_copy = [&](std::size_t checkpoint) { return copies(seeds, checkpoint); };
        // A system that copies at every checkpoint keeps its best, and its flag.
        if (!std::ranges::all_of(open, is_copy)) {
            const auto copying = std::ranges::stable_partition(open, std::not_fn(is_copy));
            for (const std::size_t checkpoint : copying)
                irregular[Irregularity::copies].push_back(name_of(checkpoint));
            open.erase(copying.begin(), copying.end());
        }
        std::vector<std::vector<stats::Estimate>> scores;
        for (const std::size_t seed : seeds) {
            Replicates row;
            for (const std::size_t checkpoint : open)
                row.seeds.push_back(has(seed, checkpoint) ? cells_.at({seed, checkpoint})
                                                          : std::vector<std::size_t>());
            scores.push_back(
                by_seed(row, [&](std::size_t set) { return scored_[set].score.score; }));
        }
        const auto [best, optimism] = stats::choose_best(scores);
        return {open[best], optimism};
    }

    StudyPlace place_;
    std::span<const ScoredCandidate> scored_;
    std::vector<Value> seeds_;
    std::vector<Value> checkpoints_;
    std::map<std::pair<std::size_t, std::size_t>, std::vector<std::size_t>> cells_;
};

} // namespace

std::vector<std::size_t> Replicates::sets() const {
    std::vector<std::size_t> all;
    for (const auto& seed : seeds) all.insert(all.end(), seed.begin(), seed.end());
    return all;
}

std::vector<stats::Estimate> by_seed(const Replicates& replicates, const FigureOfSet& figure) {
    std::vector<stats::Estimate> seeds;
    for (const std::vector<std::size_t>& sets : replicates.seeds) {
        std::vector<stats::Estimate> samples(sets.size());
        std::ranges::transform(sets, samples.begin(), figure);
        seeds.push_back(stats::mean_over(samples).estimate);
    }
    return seeds;
}

StudyDesign::StudyDesign(const Evaluation& evaluation, std::span<const ScoredCandidate> scored) {
    std::vector<std::string> names;
    std::vector<SystemGrid> grids;
    for (std::size_t i = 0; i < evaluation.candidates.size(); ++i) {
        const LabelledSet& set = evaluation.candidates[i];
        const StudyPlace place = set.place.value_or(StudyPlace{set.name, set.labels});
        const std::size_t system = place_among(names, place.system);
        if (system == grids.size()) grids.emplace_back(place, scored);
        grids[system].add(place, i);
    }
    Irregularities irregular;
    for (const SystemGrid& grid : grids) {
        Replicates& best = systems.emplace_back(grid.best(irregular));
        best.scores = by_seed(best, [&](std::size_t set) { return scored[set].score.score; });
        for (std::size_t i = 0; i < grid.checkpoint_count(); ++i) checkpoints.push_back(grid.at(i));
    }
    if (checkpoints.size() > systems.size() && evaluation.choose) {
        notes.push_back(
            results::wording::best_checkpoints(*evaluation.choose, evaluation.is_audited()));
    }
    const bool has_spread =
        std::ranges::any_of(systems, [](const Replicates& each) { return each.seeds.size() > 1; });
    if (!has_spread) notes.push_back(results::wording::no_second_seed());
    for (const Replicates& system : systems) {
        if (has_spread && system.is_trained && system.seeds.size() == 1)
            irregular[Irregularity::one_seed].push_back(system.system);
    }
    for (const auto& [kind, items] : irregular)
        notes.push_back(results::wording::irregular(kind, items));
}

} // namespace rostrum::evaluate

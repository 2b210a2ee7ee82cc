#include <rostrum/random.hpp>
#include <vectors/comparison.hpp>

#include <algorithm>

namespace rostrum::vectors {
namespace {

constexpr std::size_t split_count = 3;

/// Groups stay together, so that a split seldom parts the pieces of one origin.
std::vector<std::size_t> shuffled_rows(const Cloud& cloud, Random& random) {
    std::vector<std::size_t> rows(cloud.size());
    std::iota(rows.begin(), rows.end(), 0);
    random.shuffle(rows);
    if (cloud.groups() == 0) return rows;
    const std::uint64_t seed = random.next();
    std::ranges::stable_sort(rows, {},
                             [&](std::size_t row) { return mix_seed(seed, cloud.group_of(row)); });
    return rows;
}

std::size_t fewest_left(const Cloud& cloud) {
    std::size_t fewest = cloud.size();
    for (std::size_t group = 0; group < cloud.groups(); ++group)
        fewest = std::min(fewest, cloud.size_without(group));
    return fewest;
}

std::vector<Replicates> measure_whole(const SetJob& job, const Cloud& real, const Cloud& made,
                                      const Measure& measure) {
    if (std::min(real.size(), made.size()) < measure.least_pieces) return {};
    if (std::min(fewest_left(real), fewest_left(made)) >= measure.least_pieces)
        return measure.figures(job, real, made);
    return measure.figures(job, {real.columns, real.values}, {made.columns, made.values});
}

} // namespace

std::size_t baseline_size(const Cloud& real, const Cloud& made) {
    return std::min(made.size(), real.size() / 2);
}

std::vector<Figure> compare(const SetJob& job, const Cloud& real, const Cloud& made,
                            const Measure& measure) {
    const std::size_t part = baseline_size(real, made);
    // The whole sets first; then for each split, real music and the candidate against the rest.
    std::vector<std::vector<Replicates>> runs(1 + (2 * split_count));
    job.host().parallel_for(runs.size(), [&](std::size_t run) {
        if (run == 0) {
            runs[0] = measure_whole(job, real, made, measure);
            return;
        }
        Random random(mix_seed(job.seed(), (run - 1) % split_count));
        const std::vector<std::size_t> real_rows = shuffled_rows(real, random);
        const std::vector<std::size_t> made_rows = shuffled_rows(made, random);
        runs[run] =
            measure_whole(job, real.subset(std::span(real_rows).first(real.size() - part)),
                          run <= split_count ? real.subset(std::span(real_rows).last(part))
                                             : made.subset(std::span(made_rows).first(part)),
                          measure);
    });

    std::vector<Figure> figures;
    for (std::size_t figure = 0; figure < measure.names.size(); ++figure) {
        const auto mean_of = [&](std::size_t first, std::size_t count) {
            double sum = 0;
            for (const auto& run : std::span(runs).subspan(first, count))
                sum += run.empty() ? NAN : run[figure].back();
            return sum / static_cast<double>(count);
        };
        figures.push_back({.value = mean_of(0, 1),
                           .baseline = mean_of(1, split_count),
                           .matched = mean_of(1 + split_count, split_count)});
        if (!runs[0].empty())
            figures.back().replicates.assign(runs[0][figure].begin(), runs[0][figure].end() - 1);
    }
    return figures;
}

} // namespace rostrum::vectors

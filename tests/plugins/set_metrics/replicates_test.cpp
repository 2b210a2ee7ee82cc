#include "evaluate/set_metrics.hpp"
#include "stats/tables.hpp"

#include <vectors/comparison.hpp>

#include <gtest/gtest.h>

namespace rostrum::test {
namespace {

vectors::Cloud grouped_cloud(std::size_t rows, std::size_t columns, std::uint64_t seed) {
    Random random(seed);
    const stats::GroupStarts starts = stats::even_groups(rows);
    return {
        columns,
        stats::testing::drawn(rows, columns, [&] { return stats::testing::normal(random); }).values,
        {starts.begin(), starts.end()}};
}

vectors::Cloud without_group(const vectors::Cloud& cloud, std::size_t group) {
    std::vector<std::size_t> kept;
    for (std::size_t row = 0; row < cloud.size(); ++row) {
        if (cloud.group_of(row) != group) kept.push_back(row);
    }
    return cloud.subset(kept);
}

TEST(VectorMeasures, AReplicateIsTheFigureWithoutItsGroup) {
    const registry::Services services;
    const rostrum_host host = registry::lend(services);
    const rostrum_set_job raw{
        .size = sizeof(rostrum_set_job), .host = &host, .distances = evaluate::lend_distances};
    const SetJob job(raw);
    // Many rows in few columns, the reverse, and fewer rows than groups.
    for (const auto& [real_rows, made_rows, columns] :
         {std::array{600, 150, 5}, std::array{45, 70, 130}, std::array{30, 7, 3}}) {
        const vectors::Cloud real = grouped_cloud(real_rows, columns, 1);
        const vectors::Cloud made = grouped_cloud(made_rows, columns, 2);
        for (const auto& measure :
             {vectors::frechet(), vectors::kernel(3), vectors::precision_recall(3)}) {
            const auto all = measure.figures(job, real, made);
            for (std::size_t group = 0; group <= stats::group_count; ++group) {
                const auto plain =
                    measure.figures(job, without_group(real, group), without_group(made, group));
                for (std::size_t figure = 0; figure < plain.size(); ++figure)
                    EXPECT_NEAR(all[figure].at(group), plain[figure].at(0), 2e-5) << group;
            }
        }
    }
}

} // namespace
} // namespace rostrum::test

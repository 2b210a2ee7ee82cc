#include "evaluate/assignment.hpp"
#include "evaluate/fixtures.hpp"
#include "evaluate/roles.hpp"

#include <rostrum/music/roles.hpp>

#include <gtest/gtest.h>

#include <numeric>
#include <set>

namespace rostrum::evaluate {

TEST(Assignment, IsTheCheapestOfAllPairings) {
    Random random(1);
    for (int round = 0; round < 200; ++round) {
        const std::size_t rows = random.below(6);
        const std::size_t columns = random.below(6);
        std::vector costs(rows, std::vector<double>(columns));
        for (auto& row : costs) std::ranges::generate(row, [&] { return random.between(-3, 9); });
        std::vector<std::size_t> order(std::max(rows, columns));
        std::iota(order.begin(), order.end(), 0);
        double least = 1e9;
        do {
            double sum = 0;
            for (std::size_t row = 0; row < rows; ++row)
                sum += order[row] < columns ? costs[row][order[row]] : 0;
            least = std::min(least, sum);
        } while (std::ranges::next_permutation(order).found);

        double sum = 0;
        std::set<std::size_t> taken;
        const auto found = assign(costs);
        for (std::size_t row = 0; row < rows; ++row) {
            if (const auto column = found[row]; column && taken.insert(*column).second)
                sum += costs[row][*column];
        }
        EXPECT_EQ(taken.size(), std::min(rows, columns));
        EXPECT_EQ(sum, least);
    }
}

TEST(Roles, AreFoundInRealSongsFromTheNotesAlone) {
    SKIP_WITHOUT_SHARED();
    std::vector<Ensemble> reference;
    test::shared_set("pop909/0*.mid").pieces.for_each([&](const Piece& piece) {
        reference.push_back(ensemble_of(piece));
    });
    const Roles roles(reference);
    double songs = 0;
    double melodies = 0;
    double assignments = 0;
    test::shared_set("pop909/[5-9]*.mid").pieces.for_each([&](const Piece& piece) {
        const Ensemble ensemble = ensemble_of(piece);
        ++songs;
        melodies += melody_by_notes(piece)->name() == "MELODY" ? 1 : 0;
        assignments +=
            roles.complete(ensemble, RoleAssignment(ensemble.size())) == roles.by_name(ensemble)
                ? 1
                : 0;
    });
    EXPECT_GT(melodies / songs, 0.95);
    EXPECT_GT(assignments / songs, 0.95);
}

} // namespace rostrum::evaluate

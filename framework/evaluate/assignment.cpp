#include "evaluate/assignment.hpp"

#include <limits>

namespace rostrum::evaluate {
namespace {

/// The Hungarian method, for `rows <= columns`. Returns each column's row.
template <class Cost>
std::vector<std::optional<std::size_t>> hungarian(std::size_t rows, std::size_t columns,
                                                  Cost cost) {
    constexpr double unreached = std::numeric_limits<double>::infinity();
    // The row being placed waits in one more column, from which a path leads to a free one.
    const std::size_t entry = columns;
    std::vector<std::optional<std::size_t>> row_in(columns + 1);
    std::vector<double> row_potential(rows);
    std::vector<double> column_potential(columns + 1);
    std::vector<std::size_t> came_from(columns);
    for (std::size_t placed = 0; placed < rows; ++placed) {
        row_in[entry] = placed;
        std::vector<double> slack(columns + 1, unreached);
        std::vector<bool> is_visited(columns + 1);
        std::size_t at = entry;
        while (const auto row = row_in[at]) {
            is_visited[at] = true;
            std::size_t next = entry;
            for (std::size_t column = 0; column < columns; ++column) {
                if (is_visited[column]) continue;
                const double reduced =
                    cost(*row, column) - row_potential[*row] - column_potential[column];
                if (reduced < slack[column]) {
                    slack[column] = reduced;
                    came_from[column] = at;
                }
                if (slack[column] < slack[next]) next = column;
            }
            const double step = slack[next];
            for (std::size_t column = 0; column <= columns; ++column) {
                if (const auto holder = row_in[column]; holder && is_visited[column]) {
                    row_potential[*holder] += step;
                    column_potential[column] -= step;
                } else {
                    slack[column] -= step;
                }
            }
            at = next;
        }
        for (; at != entry; at = came_from[at]) row_in[at] = row_in[came_from[at]];
    }
    row_in.pop_back();
    return row_in;
}

} // namespace

std::vector<std::optional<std::size_t>> assign(const std::vector<std::vector<double>>& costs) {
    const std::size_t height = costs.size();
    const std::size_t width = costs.empty() ? 0 : costs[0].size();
    if (height >= width)
        return hungarian(width, height, [&](std::size_t x, std::size_t y) { return costs[y][x]; });
    const auto row_in =
        hungarian(height, width, [&](std::size_t y, std::size_t x) { return costs[y][x]; });
    std::vector<std::optional<std::size_t>> column_of(height);
    for (std::size_t column = 0; column < width; ++column) {
        if (const auto row = row_in[column]) column_of[*row] = column;
    }
    return column_of;
}

} // namespace rostrum::evaluate

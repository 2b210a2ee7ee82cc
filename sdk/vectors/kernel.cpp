#include <vectors/measures.hpp>

#include <algorithm>

namespace rostrum::vectors {
namespace {

/// The mean kernel between two clouds or, if they are one, between its distinct rows.
Replicates mean_kernel(const SetJob& job, const Cloud& first, const Cloud& second, double width) {
    const auto squared_width = static_cast<float>(width * width);
    std::vector<float> kernels;
    double total = 0;
    // The sum over the pairs that leaving out each group takes away.
    Replicates lost(first.groups() + 1);
    const auto visit = [&](std::size_t row, std::size_t column, std::span<const float> distances) {
        if (row % 256 == 0) job.host().throw_if_cancelled();
        kernels.resize(distances.size());
        std::ranges::transform(distances, kernels.begin(), [=](float distance) {
            return squared_width / (squared_width + (distance * distance));
        });
        if (first.groups() == 0) total += std::reduce(kernels.begin(), kernels.end());
        const std::size_t own = first.group_of(row);
        const std::size_t end = column + kernels.size();
        for (std::size_t at = column; first.groups() > 0 && at < end;) {
            const std::size_t group = second.group_of(at);
            const std::size_t next = std::min(end, second.starts[group + 1]);
            const double sum =
                std::reduce(kernels.data() + (at - column), kernels.data() + (next - column));
            total += sum;
            lost[own] += sum;
            if (group != own) lost[group] += sum;
            at = next;
        }
    };
    const bool is_within = &first == &second;
    is_within ? job.for_each_distance(first.rows(), visit)
              : job.for_each_distance(first.rows(), second.rows(), visit);
    Replicates means;
    for (std::size_t group = 0; group < lost.size(); ++group) {
        const std::size_t rows = first.size_without(group);
        const std::size_t pairs =
            is_within ? rows * (rows - 1) / 2 : rows * second.size_without(group);
        means.push_back((total - lost[group]) / static_cast<double>(pairs));
    }
    return means;
}

} // namespace

Measure kernel(double width) {
    const auto figures = [width](const SetJob& job, const Cloud& real, const Cloud& made) {
        Replicates distances = mean_kernel(job, real, made, width);
        const Replicates within_real = mean_kernel(job, real, real, width);
        const Replicates within_made = mean_kernel(job, made, made, width);
        for (std::size_t i = 0; i < distances.size(); ++i)
            distances[i] = within_real[i] + within_made[i] - (2 * distances[i]);
        return std::vector<Replicates>{distances};
    };
    return {.names = {"value"}, .least_pieces = 2, .figures = figures};
}

} // namespace rostrum::vectors

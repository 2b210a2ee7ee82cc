#include <vectors/measures.hpp>

#include <algorithm>
#include <bit>
#include <limits>

namespace rostrum::vectors {
namespace {

/// A bit for each of `Replicates`.
using Mask = std::uint32_t;

template <class Visit> void for_each_bit(Mask mask, Visit visit) {
    for (; mask != 0; mask &= mask - 1) visit(static_cast<std::size_t>(std::countr_zero(mask)));
}

/// For each piece and replicate, a ball that reaches its k-th nearest neighbour in its own set.
class Balls {
public:
    Balls(const SetJob& job, const Cloud& cloud, std::size_t k)
        : widest(cloud.size(), far), k_(k), replicates_(cloud.groups() + 1),
          nearest_(cloud.size() * replicates_ * k, far) {
        const Mask all = ~Mask{0} >> (32 - replicates_);
        for (std::size_t piece = 0; piece < cloud.size(); ++piece)
            present.push_back(cloud.groups() == 0 ? all : all ^ (Mask{1} << cloud.group_of(piece)));
        job.for_each_distance(cloud.rows(), [&](std::size_t row, std::size_t column,
                                                std::span<const float> distances) {
            if (row % 256 == 0) job.host().throw_if_cancelled();
            for (const float distance : distances) {
                if (distance < widest[row]) offer(row, column, distance);
                if (distance < widest[column]) offer(column, row, distance);
                ++column;
            }
        });
    }

    /// Adds to `found` the replicates in which the piece's ball holds a point at that distance.
    void cover(std::size_t piece, float distance, Mask& found) const {
        for_each_bit(present[piece] & ~found, [&](std::size_t replicate) {
            if (distance <= nearest_[heap_at(piece, replicate)]) found |= Mask{1} << replicate;
        });
    }

    /// The replicates that have each piece.
    std::vector<Mask> present;
    /// Each piece's largest radius.
    std::vector<float> widest;

private:
    static constexpr float far = std::numeric_limits<float>::infinity();

    std::size_t heap_at(std::size_t piece, std::size_t replicate) const {
        return ((piece * replicates_) + replicate) * k_;
    }

    void offer(std::size_t piece, std::size_t neighbour, float distance) {
        widest[piece] = 0;
        for_each_bit(present[piece], [&](std::size_t replicate) {
            const auto heap = std::span(nearest_).subspan(heap_at(piece, replicate), k_);
            if (distance < heap.front() && (present[neighbour] >> replicate & 1U) != 0) {
                std::ranges::pop_heap(heap);
                heap.back() = distance;
                std::ranges::push_heap(heap);
            }
            widest[piece] = std::max(widest[piece], heap.front());
        });
    }

    std::size_t k_;
    std::size_t replicates_;
    std::vector<float> nearest_;
};

Replicates shares_covered(const Cloud& cloud, const Balls& own, const std::vector<Mask>& covered) {
    Replicates shares(cloud.groups() + 1);
    for (std::size_t piece = 0; piece < covered.size(); ++piece)
        for_each_bit(covered[piece] & own.present[piece], [&](std::size_t bit) { ++shares[bit]; });
    for (std::size_t group = 0; group < shares.size(); ++group)
        shares[group] /= static_cast<double>(cloud.size_without(group));
    return shares;
}

std::vector<Replicates> precision_and_recall(const SetJob& job, const Cloud& real,
                                             const Cloud& made, std::size_t k) {
    const Balls real_balls(job, real, k);
    const Balls made_balls(job, made, k);
    std::vector<Mask> realistic(made.size());
    std::vector<Mask> recalled(real.size());
    job.for_each_distance(real.rows(), made.rows(),
                          [&](std::size_t row, std::size_t column, std::span<const float> run) {
                              if (row % 256 == 0) job.host().throw_if_cancelled();
                              const float own = real_balls.widest[row];
                              for (const float distance : run) {
                                  if (distance <= own) [[unlikely]]
                                      real_balls.cover(row, distance, realistic[column]);
                                  if (distance <= made_balls.widest[column]) [[unlikely]]
                                      made_balls.cover(column, distance, recalled[row]);
                                  ++column;
                              }
                          });
    const Replicates precision = shares_covered(made, made_balls, realistic);
    const Replicates recall = shares_covered(real, real_balls, recalled);
    Replicates means(precision.size());
    std::ranges::transform(precision, recall, means.begin(),
                           [](double a, double b) { return a + b > 0 ? 2 * a * b / (a + b) : 0; });
    return {means, precision, recall};
}

} // namespace

Measure precision_recall(std::size_t k) {
    return {.names = {"value", "precision", "recall"},
            .least_pieces = k + 1,
            .figures = [k](const SetJob& job, const Cloud& real, const Cloud& made) {
                return precision_and_recall(job, real, made, k);
            }};
}

} // namespace rostrum::vectors

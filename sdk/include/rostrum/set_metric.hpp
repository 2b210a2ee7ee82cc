#pragma once

#include <rostrum/host.hpp>
#include <rostrum/plugin.hpp>

#include <numeric>

/// A set metric is a struct with `about`, optional `params`, and one of these:
///
///     Value operator()(const SetJob&, const Set& candidate) const;
///     std::vector<Value> operator()(const SetJob&) const;  // all candidates, to share an index
///
/// Each `Value` is an object, stored with the comparison under the metric's name.
namespace rostrum {

class Set {
public:
    explicit Set(const rostrum_set& raw) : raw_(&raw) {}

    Corpus pieces() const { return Corpus(*raw_->pieces); }
    /// How many columns each of the run's metrics takes in a row.
    std::span<const std::size_t> feature_widths() const {
        return {raw_->feature_widths, raw_->feature_count};
    }
    std::size_t columns() const {
        return std::accumulate(feature_widths().begin(), feature_widths().end(), std::size_t{0});
    }
    /// One for each piece, or for a seeded sample of them past the pair limit.
    std::size_t rows() const { return raw_->row_count; }
    /// A piece's features side by side, NaN where undefined.
    std::span<const double> row(std::size_t index) const {
        return {raw_->features + index * columns(), columns()};
    }

private:
    const rostrum_set* raw_;
};

/// A row-major table of finite numbers.
struct FeatureRows {
    std::span<const double> values;
    std::size_t columns = 0;

    std::size_t size() const { return columns == 0 ? 0 : values.size() / columns; }
};

class SetJob {
public:
    explicit SetJob(const rostrum_set_job& raw) : raw_(&raw) {}

    Host host() const { return Host(*raw_->host); }
    std::uint64_t seed() const { return raw_->seed; }
    Set reference() const { return Set(*raw_->reference); }
    std::vector<Set> candidates() const {
        std::vector<Set> all;
        for (const auto* set : std::span(raw_->candidates, raw_->candidate_count))
            all.emplace_back(*set);
        return all;
    }
    /// Always there if `about.needs_training_set`.
    std::optional<Corpus> train() const {
        return raw_->train ? std::optional(Corpus(*raw_->train)) : std::nullopt;
    }

    /// Calls `visit(row, other, std::span<const float> distances)`, with the Euclidean distances
    /// from a row of `first` to the rows of `second` from `other` on, until each pair has met.
    /// The host vectorises this; it runs on the calling thread.
    template <class Visit>
    void for_each_distance(FeatureRows first, FeatureRows second, Visit visit) const {
        if (first.columns != second.columns) throw Error("distances need rows of one length");
        visit_distances(first, second, false, visit);
    }
    /// The same for each unordered pair of `rows`, once.
    template <class Visit> void for_each_distance(FeatureRows rows, Visit visit) const {
        visit_distances(rows, {}, true, visit);
    }

private:
    template <class Visit>
    void visit_distances(FeatureRows first, FeatureRows second, bool within, Visit& visit) const {
        const rostrum_distance_job job{sizeof(rostrum_distance_job),
                                       first.columns,
                                       first.values.data(),
                                       first.size(),
                                       second.values.data(),
                                       second.size(),
                                       within ? 1 : 0,
                                       &visit,
                                       [](void* self, std::size_t row, std::size_t other,
                                          const float* run, std::size_t count) {
                                           return to_status([&] {
                                               (*static_cast<Visit*>(self))(row, other,
                                                                            std::span(run, count));
                                           });
                                       }};
        if (!raw_->distances) throw Error("this host lends no distances");
        throw_if_failed(raw_->distances(&job));
    }

    const rostrum_set_job* raw_;
};

namespace detail {

template <class M>
concept SetMetric = std::is_invocable_v<const M&, const SetJob&> ||
                    std::is_invocable_v<const M&, const SetJob&, const Set&>;

template <SetMetric M> struct Adapter<M> {
    static constexpr int kind = ROSTRUM_SET_METRIC;
    using Instance = M;

    static Value measure(const M& metric, const SetJob& job) {
        if constexpr (std::is_invocable_v<const M&, const SetJob&>) {
            return metric(job);
        } else {
            Value results = Value::list();
            for (const Set& candidate : job.candidates()) results.push_back(metric(job, candidate));
            return results;
        }
    }

    static const void* table() {
        static const rostrum_set_metric table{
            sizeof(rostrum_set_metric), [](const void* self, const rostrum_set_job* job) {
                return to_status([&] {
                    const Value results = measure(*static_cast<const M*>(self), SetJob(*job));
                    throw_if_failed(job->finish(job->context, AbiValue(results).get()));
                });
            }};
        return &table;
    }
};

} // namespace detail
} // namespace rostrum

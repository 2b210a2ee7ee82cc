#include "feature_space.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <rostrum/random.hpp>

namespace rostrum::feature_space {
namespace {

constexpr std::size_t split_count = 3;
constexpr double negligible_spread = 1e-9;

using Row = std::span<const double>;

struct Axis {
    std::size_t column;
    double mean;
    double scale;
};

std::vector<Row> rows_of(const Set& set) {
    std::vector<Row> rows;
    rows.reserve(set.rows());
    for (std::size_t index = 0; index < set.rows(); ++index) rows.push_back(set.row(index));
    return rows;
}

void add_axes(std::vector<Row> rows, std::size_t first, std::size_t width,
              std::vector<Axis>& axes) {
    const std::size_t pieces = rows.size();
    std::erase_if(rows, [&](Row row) { return std::isnan(row[first]); });
    if (rows.size() < 2 || 2 * rows.size() < pieces) return;
    const auto count = static_cast<double>(rows.size());
    std::vector<double> means(width);
    for (const Row row : rows) {
        for (std::size_t i = 0; i < width; ++i) means[i] += row[first + i] / count;
    }
    double scatter = 0;
    for (const Row row : rows) {
        for (std::size_t i = 0; i < width; ++i)
            scatter += (row[first + i] - means[i]) * (row[first + i] - means[i]);
    }
    const double spread = std::sqrt(scatter / (count - 1));
    const double size =
        std::sqrt(std::inner_product(means.begin(), means.end(), means.begin(), 0.0));
    // A feature that is constant in the reference keeps its own units.
    const double scale = spread > negligible_spread * size ? 1 / spread : 1;
    for (std::size_t i = 0; i < width; ++i) axes.push_back({first + i, means[i], scale});
}

std::vector<Axis> axes_of(const Set& reference) {
    std::vector<Axis> axes;
    std::size_t first = 0;
    for (const std::size_t width : reference.feature_widths()) {
        add_axes(rows_of(reference), first, width, axes);
        first += width;
    }
    return axes;
}

std::vector<Row> complete_rows(const Set& set, const std::vector<Axis>& axes) {
    std::vector<Row> rows = rows_of(set);
    std::erase_if(rows, [&](Row row) {
        return axes.empty() || std::ranges::any_of(axes, [&](const Axis& axis) {
                   return std::isnan(row[axis.column]);
               });
    });
    return rows;
}

Cloud cloud_of(std::span<const Row> rows, const std::vector<Axis>& axes) {
    Cloud cloud{.columns = axes.size(), .values = std::vector<double>(rows.size() * axes.size())};
    auto value = cloud.values.begin();
    for (const Row row : rows) {
        for (const Axis& axis : axes) *value++ = (row[axis.column] - axis.mean) * axis.scale;
    }
    return cloud;
}

} // namespace

Value compare(const SetJob& job, const Set& candidate, const Measure& measure) {
    const std::vector<Axis> axes = axes_of(job.reference());
    const std::vector<Row> real = complete_rows(job.reference(), axes);
    const std::vector<Row> made = complete_rows(candidate, axes);
    const std::size_t part = std::min(made.size(), real.size() / 2);

    // The whole sets first; then for each split, real music and the candidate against the rest.
    std::vector<std::vector<double>> figures(1 + (2 * split_count),
                                             std::vector<double>(measure.names.size(), NAN));
    job.host().parallel_for(figures.size(), [&](std::size_t run) {
        std::vector<Row> reference = real;
        std::vector<Row> other = made;
        if (run > 0) {
            Random random(mix_seed(job.seed(), (run - 1) % split_count));
            random.shuffle(reference);
            random.shuffle(other);
            if (run <= split_count) other.assign(reference.rbegin(), reference.rend());
            other.resize(part);
            reference.resize(real.size() - part);
        }
        if (std::min(reference.size(), other.size()) >= measure.least_pieces) {
            figures[run] = measure.figures(cloud_of(reference, axes), cloud_of(other, axes));
        }
    });

    Value result = Value::object();
    for (std::size_t figure = 0; figure < measure.names.size(); ++figure) {
        const auto mean_from = [&](std::size_t first) {
            double sum = 0;
            for (const auto& run : std::span(figures).subspan(first, split_count))
                sum += run[figure];
            return sum / split_count;
        };
        const std::string& name = measure.names[figure];
        const std::string suffix = figure == 0 ? "" : "_" + name;
        result[name] = figures[0][figure];
        result["baseline" + suffix] = mean_from(1);
        result["matched" + suffix] = mean_from(1 + split_count);
    }
    result["pieces"] = made.size();
    result["baseline_pieces"] = part;
    return result;
}

} // namespace rostrum::feature_space

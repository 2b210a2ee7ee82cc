#include "feature_space.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <vectors/comparison.hpp>

namespace rostrum::feature_space {
namespace {

constexpr double negligible_spread = 1e-9;

using vectors::Cloud;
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

Value compare(const SetJob& job, const Set& candidate, const vectors::Measure& measure) {
    const std::vector<Axis> axes = axes_of(job.reference());
    const Cloud real = cloud_of(complete_rows(job.reference(), axes), axes);
    const Cloud made = cloud_of(complete_rows(candidate, axes), axes);
    const std::vector<vectors::Figure> figures = vectors::compare(job, real, made, measure);
    Value result = Value::object();
    for (std::size_t i = 0; i < figures.size(); ++i) {
        const std::string& name = measure.names[i];
        const std::string suffix = i == 0 ? "" : "_" + name;
        result[name] = figures[i].value;
        result["baseline" + suffix] = figures[i].baseline;
        result["matched" + suffix] = figures[i].matched;
    }
    result["pieces"] = made.size();
    result["baseline_pieces"] = vectors::baseline_size(real, made);
    return result;
}

} // namespace rostrum::feature_space

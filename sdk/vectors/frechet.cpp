#include "products.hpp"

#include <vectors/measures.hpp>

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>

namespace rostrum::vectors {
namespace {

using Eigen::Index;
/// Padded with zeros to a multiple of `column_multiple` columns, which changes no distance.
using Matrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using Row = Eigen::RowVectorXd;
/// The first row that is left out, and the end of those.
using Gap = std::pair<Index, Index>;

Index padded(Index columns) {
    constexpr auto multiple = static_cast<Index>(column_multiple);
    return (columns + multiple - 1) / multiple * multiple;
}

Matrix transposed_product(const Matrix& a, const Matrix& b, bool lower_only) {
    Matrix product = Matrix::Zero(a.cols(), b.cols());
    add_product(a.data(), a.cols(), b.data(), b.cols(), a.rows(), lower_only, product.data());
    return product;
}

/// The Gaussians of a cloud with some rows left out. Those rows are subtracted from the whole.
class Gaussians {
public:
    /// One that gives only `root` needs no scatter matrix if it has few rows.
    Gaussians(FeatureRows rows, bool only_root)
        : points_(rows.values.data(), static_cast<Index>(rows.size()),
                  static_cast<Index>(rows.columns)),
          mean_(sum({0, points_.rows()}) / static_cast<double>(points_.rows())) {
        if (!only_root || points_.rows() > points_.cols()) scatter_ = scatter({0, points_.rows()});
    }

    Row mean(Gap gap) const { return mean_ + shift(gap); }

    Matrix covariance(Gap gap) const {
        Matrix lower = scatter_;
        if (gap.first < gap.second) {
            const Row moved = shift(gap);
            lower -= scatter(gap);
            lower.topLeftCorner(moved.size(), moved.size()).noalias() -=
                count(gap) * moved.transpose() * moved;
        }
        lower /= count(gap) - 1;
        return lower.selfadjointView<Eigen::Lower>();
    }

    /// An R whose RR' is the covariance. It has few columns if the cloud has few rows.
    Matrix root(Gap gap) const {
        if (scatter_.size() > 0) {
            Matrix square = covariance(gap);
            // Shares that sum to 1 make it singular, which the factorisation must not meet.
            square.diagonal().array() += (1e-14 * scatter_.trace() / count(gap)) + 1e-300;
            return square.llt().matrixL();
        }
        Matrix columns = Matrix::Zero(padded(points_.cols()), padded(points_.rows()));
        columns.topLeftCorner(points_.cols(), points_.rows()) =
            (points_.rowwise() - mean(gap)).transpose() / std::sqrt(count(gap) - 1);
        columns.middleCols(gap.first, gap.second - gap.first).setZero();
        return columns;
    }

private:
    double count(Gap gap) const {
        return static_cast<double>(points_.rows() - (gap.second - gap.first));
    }
    Row sum(Gap rows) const {
        Row total = Row::Zero(points_.cols());
        for (Index row = rows.first; row < rows.second; ++row) total += points_.row(row);
        return total;
    }
    Row shift(Gap gap) const {
        return (static_cast<double>(gap.second - gap.first) * mean_ - sum(gap)) / count(gap);
    }
    /// About the mean of all rows. Only the lower triangle is whole.
    Matrix scatter(Gap rows) const {
        constexpr Index cached_rows = 128;
        const Index width = padded(points_.cols());
        Matrix total = Matrix::Zero(width, width);
        Matrix centred = Matrix::Zero(cached_rows, width);
        for (Index first = rows.first; first < rows.second; first += cached_rows) {
            const Index taken = std::min(cached_rows, rows.second - first);
            centred.topLeftCorner(taken, points_.cols()) =
                points_.middleRows(first, taken).rowwise() - mean_;
            add_product(centred.data(), width, centred.data(), width, taken, true, total.data());
        }
        return total;
    }

    Eigen::Map<const Matrix> points_;
    Row mean_;
    Matrix scatter_;
};

/// With A = RR', the product AB has the eigenvalues of the symmetric R'BR.
double distance_between(const Gaussians& smaller, Gap smaller_gap, const Gaussians& larger,
                        Gap larger_gap) {
    const Matrix root = smaller.root(smaller_gap);
    const Matrix other = larger.covariance(larger_gap);
    const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(
        transposed_product(root, transposed_product(other, root, false), true),
        Eigen::EigenvaluesOnly);
    const double trace_of_root = solver.eigenvalues().cwiseMax(0).cwiseSqrt().sum();
    return std::max(0.0, (smaller.mean(smaller_gap) - larger.mean(larger_gap)).squaredNorm() +
                             root.squaredNorm() + other.trace() - (2 * trace_of_root));
}

std::vector<Replicates> replicates_of(const SetJob& job, const Cloud& real, const Cloud& made) {
    const Cloud& few = made.size() < real.size() ? made : real;
    const Cloud& many = made.size() < real.size() ? real : made;
    const Gaussians smaller(few.rows(), true);
    const Gaussians larger(many.rows(), false);
    Replicates distances(real.groups() + 1);
    job.host().parallel_for(distances.size(), [&](std::size_t group) {
        distances[group] = distance_between(smaller, few.bounds(group), larger, many.bounds(group));
    });
    return {distances};
}

} // namespace

Measure frechet() {
    return {.names = {"value"}, .least_pieces = 2, .figures = replicates_of};
}

double frechet_distance(FeatureRows real, FeatureRows made) {
    if (made.size() < real.size()) std::swap(real, made);
    return distance_between(Gaussians(real, true), {}, Gaussians(made, false), {});
}

} // namespace rostrum::vectors

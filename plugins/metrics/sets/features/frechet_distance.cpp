#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>

#include "feature_space.hpp"
#include "products.hpp"

namespace rostrum::feature_space {
namespace {

using Matrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// Padded with zeros to a multiple of `column_multiple`, which changes no distance.
struct Gaussian {
    Eigen::RowVectorXd mean;
    Matrix covariance;
};

Gaussian fit(const Cloud& cloud) {
    constexpr Eigen::Index cached_rows = 128;
    const auto pieces = static_cast<Eigen::Index>(cloud.size());
    const auto columns = static_cast<Eigen::Index>(cloud.columns);
    const auto padded = static_cast<Eigen::Index>((cloud.columns + column_multiple - 1) /
                                                  column_multiple * column_multiple);
    const Eigen::Map<const Matrix> points(cloud.values.data(), pieces, columns);
    Eigen::RowVectorXd mean = Eigen::RowVectorXd::Zero(columns);
    for (Eigen::Index piece = 0; piece < pieces; ++piece) mean += points.row(piece);
    mean /= static_cast<double>(pieces);
    Matrix scatter = Matrix::Zero(padded, padded);
    Matrix centred = Matrix::Zero(cached_rows, padded);
    for (Eigen::Index first = 0; first < pieces; first += cached_rows) {
        const Eigen::Index rows = std::min(cached_rows, pieces - first);
        centred.topLeftCorner(rows, columns) = points.middleRows(first, rows).rowwise() - mean;
        add_product(centred.data(), centred.data(), rows, padded, true, scatter.data());
    }
    scatter /= static_cast<double>(pieces - 1);
    return {mean, scatter.selfadjointView<Eigen::Lower>()};
}

Matrix transposed_product(const Matrix& a, const Matrix& b, bool lower_only) {
    Matrix product = Matrix::Zero(a.cols(), a.cols());
    add_product(a.data(), b.data(), a.rows(), a.cols(), lower_only, product.data());
    return product;
}

/// The trace of (AB)^(1/2). With A = RR', AB has the eigenvalues of the symmetric R'BR.
double trace_of_root(Matrix a, const Matrix& b) {
    // Shares that sum to 1 make A singular, which the factorisation must not meet.
    a.diagonal().array() += 1e-14 * (a.trace() + b.trace()) + 1e-300;
    const Matrix root = a.llt().matrixL();
    const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(
        transposed_product(root, transposed_product(b, root, false), true), Eigen::EigenvaluesOnly);
    return solver.eigenvalues().cwiseMax(0).cwiseSqrt().sum();
}

std::vector<double> frechet(const Cloud& reference, const Cloud& candidate) {
    const Gaussian a = fit(reference);
    const Gaussian b = fit(candidate);
    return {std::max(0.0, (a.mean - b.mean).squaredNorm() + a.covariance.trace() +
                              b.covariance.trace() -
                              (2 * trace_of_root(a.covariance, b.covariance)))};
}

struct FrechetDistance {
    static constexpr About about{
        .name = "frechet_distance",
        .version = 1,
        .summary =
            "Squared Frechet distance between Gaussians fitted to the standardised features.",
        .details = "|m1 - m2|^2 + tr(C1 + C2 - 2 (C1 C2)^(1/2)); lower is closer. It is biased "
                   "upward in small sets, "
                   "so read `matched` against `baseline`. Needs two pieces a side. After Dowson "
                   "and Landau (1982) and "
                   "Heusel et al. (2017).",
        .groups = "set_metrics",
        .position = 1};

    Value operator()(const SetJob& job, const Set& candidate) const {
        return compare(job, candidate, {.names = {"value"}, .least_pieces = 2, .figures = frechet});
    }
};

} // namespace
} // namespace rostrum::feature_space

ROSTRUM_PLUGINS(rostrum::feature_space::FrechetDistance)

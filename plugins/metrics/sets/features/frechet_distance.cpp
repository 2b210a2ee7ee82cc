#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>

#include "feature_space.hpp"

namespace rostrum::feature_space {
namespace {

struct Gaussian {
    Eigen::VectorXd mean;
    Eigen::MatrixXd covariance;
};

Gaussian fit(const Cloud& cloud) {
    const auto columns = static_cast<Eigen::Index>(cloud.columns);
    const auto pieces = static_cast<Eigen::Index>(cloud.size());
    const Eigen::Map<const Eigen::MatrixXd> points(cloud.values.data(), columns, pieces);
    Gaussian gaussian{.mean = points.rowwise().mean(),
                      .covariance = Eigen::MatrixXd::Zero(columns, columns)};
    const Eigen::MatrixXd centred = points.colwise() - gaussian.mean;
    gaussian.covariance.selfadjointView<Eigen::Lower>().rankUpdate(
        centred, 1 / static_cast<double>(pieces - 1));
    gaussian.covariance = gaussian.covariance.selfadjointView<Eigen::Lower>();
    return gaussian;
}

/// The trace of (AB)^(1/2). With A = RR', AB has the eigenvalues of the symmetric R'BR.
double trace_of_root(const Eigen::MatrixXd& a, const Eigen::MatrixXd& b) {
    // Shares that sum to 1 make A singular, which the factorisation must not meet.
    const double ridge = 1e-14 * (a.trace() + b.trace()) + 1e-300;
    const Eigen::MatrixXd root =
        (a + ridge * Eigen::MatrixXd::Identity(a.rows(), a.cols())).llt().matrixL();
    const Eigen::MatrixXd half = b * root;
    const Eigen::MatrixXd product = root.transpose() * half;
    return Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd>(product, Eigen::EigenvaluesOnly)
        .eigenvalues()
        .cwiseMax(0)
        .cwiseSqrt()
        .sum();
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

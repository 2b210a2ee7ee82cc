#pragma once

#include <Eigen/Core>

#include <numbers>

namespace rostrum::metrics {

/// A point in the tonal space of Harte, Sandler and Gasser (2006).
using Centroid = Eigen::Vector<double, 6>;

/// Places each pitch class on the circles of fifths, minor thirds and major thirds.
inline Eigen::Matrix<double, 6, 12> place_pitch_classes() {
    Eigen::Matrix<double, 6, 12> places;
    for (int pitch_class = 0; pitch_class < 12; ++pitch_class) {
        const double fifths = std::numbers::pi * pitch_class * 7 / 6;
        const double minor = std::numbers::pi * pitch_class * 3 / 2;
        const double major = std::numbers::pi * pitch_class * 2 / 3;
        places.col(pitch_class) << std::sin(fifths), std::cos(fifths), std::sin(minor),
            std::cos(minor), std::sin(major) / 2, std::cos(major) / 2;
    }
    return places;
}

} // namespace rostrum::metrics

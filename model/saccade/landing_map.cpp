#include "model/saccade/landing.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>

namespace looknext {
namespace {

double sum_of(std::span<const float> weights) {
    return std::reduce(weights.begin(), weights.end(), 0.0,
                       [](double a, double b) { return a + b; });
}

/// What each pixel of one axis, from `first` on, adds to the density at a coordinate.
struct Kernel {
    int first = 0;
    std::vector<double> per_deg;
};

/// `offset_deg` counts from the middle of the axis, in the direction of the pixels.
Kernel kernel_at(std::optional<double> offset_deg, double error_deg, int size_px,
                 double pixels_per_degree) {
    constexpr double reach_sds = 6;
    if (!offset_deg) {
        return {0, std::vector<double>(size_px, 1)};
    }
    const double at_px = size_px / 2.0 + *offset_deg * pixels_per_degree;
    const double sd_px = error_deg * pixels_per_degree;
    const auto clamped = [&](double px) {
        return static_cast<int>(std::clamp<double>(std::floor(px), 0, size_px));
    };
    const auto below = [&](int edge) {
        return 0.5 * std::erfc((at_px - edge) / (sd_px * std::numbers::sqrt2));
    };
    Kernel kernel{clamped(at_px - reach_sds * sd_px)};
    for (int i = kernel.first; i < clamped(at_px + reach_sds * sd_px + 1); ++i) {
        kernel.per_deg.push_back(pixels_per_degree * (sd_px > 0 ? below(i + 1) - below(i) : 1));
    }
    return kernel;
}

}  // namespace

LandingMap::LandingMap(int width_px, double pixels_per_degree, std::vector<float> weights)
    : width_px_(width_px), pixels_per_degree_(pixels_per_degree), weights_(std::move(weights)) {
    for (int row = 0; row < std::ssize(weights_) / width_px; ++row) {
        total_ += row_sums_.emplace_back(sum_of(row_of(row)));
    }
}

std::span<const float> LandingMap::row_of(int row) const {
    return std::span(weights_).subspan(static_cast<std::size_t>(row) * width_px_, width_px_);
}

PointDeg LandingMap::to_deg(double x_px, double y_px) const {
    return 1 / pixels_per_degree_ * PointDeg{x_px - width_px_ / 2.0, height_px() / 2.0 - y_px};
}

PointDeg LandingMap::sample(RandomStream& random) const {
    const auto row = static_cast<int>(random.weighted(row_sums_));
    const auto column =
        static_cast<int>(random.weighted(std::vector<double>(std::from_range, row_of(row))));
    const double x_px = column + random.uniform();
    return to_deg(x_px, row + random.uniform());
}

double LandingMap::density(const ObservedLanding& observed, double error_deg) const {
    const Kernel across = kernel_at(observed.x_deg, error_deg, width_px_, pixels_per_degree_);
    const Kernel down = kernel_at(observed.y_deg.transform(std::negate()), error_deg, height_px(),
                                  pixels_per_degree_);
    double sum = 0;
    for (int row = down.first; const double factor : down.per_deg) {
        sum += factor * std::inner_product(across.per_deg.begin(), across.per_deg.end(),
                                           row_of(row++).begin() + across.first, 0.0);
    }
    return sum / total_;
}

// Each other place takes the half-plane beyond the bisector, so a stretch of each row is left.
double LandingMap::share_nearest(std::span<const PointDeg> places) const {
    double sum = 0;
    for (int row = 0; row < height_px(); ++row) {
        double first = 0;
        double end = width_px_;
        for (const PointDeg other : places.subspan(1)) {
            const PointDeg away = other - places[0];
            const double room =
                pixels_per_degree_ * dot(away, places[0] + 0.5 * away - to_deg(0.5, row + 0.5));
            if (away.x > 0) {
                end = std::min(end, std::ceil(room / away.x));
            } else if (away.x < 0) {
                first = std::max(first, std::ceil(room / away.x));
            } else if (room < 0) {
                end = 0;
            }
        }
        if (first < end) {
            sum += sum_of(row_of(row).subspan(static_cast<std::size_t>(first),
                                              static_cast<std::size_t>(end - first)));
        }
    }
    return sum / total_;
}

}  // namespace looknext

#include "model/saccade/landing.hpp"

#include <algorithm>

namespace looknext {
namespace {

// Keeps the density of a noiseless or line-like landing finite.
constexpr double min_variance_deg2 = 1e-8;

double normal_density(double offset, double variance) {
    variance = std::max(variance, min_variance_deg2);
    return std::exp(-0.5 * square(offset) / variance) / std::sqrt(2 * pi * variance);
}

double gaussian_density(const Landing& landing, const ObservedLanding& observed, double error_deg) {
    const Covariance s = landing.scatter + Covariance{square(error_deg), 0, square(error_deg)};
    if (!observed.x_deg) {
        return observed.y_deg ? normal_density(*observed.y_deg - landing.mean.y, s.yy) : 1;
    }
    const double dx = *observed.x_deg - landing.mean.x;
    if (!observed.y_deg) {
        return normal_density(dx, s.xx);
    }
    // p(x, y) = p(x) p(y | x)
    const double xx = std::max(s.xx, min_variance_deg2);
    const double slope = s.xy / xx;
    const double rest = std::max(s.yy - slope * s.xy, min_variance_deg2);
    const double exponent =
        square(dx) / xx + square(*observed.y_deg - landing.mean.y - slope * dx) / rest;
    return std::exp(-0.5 * exponent) / (2 * pi * std::sqrt(xx * rest));
}

double uniform_density(std::optional<double> coordinate, double half_extent) {
    if (!coordinate) {
        return 1;
    }
    return std::abs(*coordinate) <= half_extent ? 0.5 / half_extent : 0;
}

double uniform_part(const LandingMixture& mixture, const ObservedLanding& observed) {
    if (mixture.uniform_weight == 0) {
        return 0;
    }
    return mixture.uniform_weight * uniform_density(observed.x_deg, mixture.half_extent.x) *
           uniform_density(observed.y_deg, mixture.half_extent.y);
}

}  // namespace

Covariance Covariance::along(PointDeg axis, double along_deg, double across_deg) {
    const double base = square(across_deg);
    const double extra = square(along_deg) - base;
    return {base + extra * axis.x * axis.x, extra * axis.x * axis.y,
            base + extra * axis.y * axis.y};
}

double LandingMixture::total_weight() const {
    double total = uniform_weight + (map ? 1 : 0);
    for (const Landing& landing : landings) {
        total += landing.weight;
    }
    return total;
}

LandingMixture::Draw LandingMixture::sample(RandomStream& random) const {
    std::vector<double> weights;
    weights.reserve(landings.size() + 1);
    std::ranges::transform(landings, std::back_inserter(weights), &Landing::weight);
    weights.push_back(uniform_weight + (map ? 1 : 0));
    const std::size_t winner = random.weighted(weights);
    if (winner == landings.size()) {
        const PointDeg position = map && random.chance(1 / weights.back())
                                      ? map->sample(random)
                                      : PointDeg{random.uniform(-half_extent.x, half_extent.x),
                                                 random.uniform(-half_extent.y, half_extent.y)};
        return {position, aim_at_point(position)};
    }
    // The Cholesky factor of the scatter turns two standard normals into the offset.
    const Landing& landing = landings[winner];
    const double xx = std::sqrt(landing.scatter.xx);
    const double yx = xx > 0 ? landing.scatter.xy / xx : 0;
    const double yy = std::sqrt(std::max(0.0, landing.scatter.yy - square(yx)));
    const double z1 = random.normal();
    const double z2 = random.normal();
    return {landing.mean + PointDeg{xx * z1, yx * z1 + yy * z2}, landing.aim};
}

double LandingMixture::density(const ObservedLanding& observed, double error_deg) const {
    double sum = uniform_part(*this, observed) + (map ? map->density(observed, error_deg) : 0);
    for (const Landing& landing : landings) {
        sum += landing.weight * gaussian_density(landing, observed, error_deg);
    }
    return sum > 0 ? sum / total_weight() : 0;
}

Ellipse LandingMixture::likeliest_aim(PointDeg position) const {
    const ObservedLanding observed{position.x, position.y};
    Ellipse aim = aim_at_point(position);
    double best = uniform_part(*this, observed);
    for (const Landing& landing : landings) {
        const double support = landing.weight * gaussian_density(landing, observed, 0);
        if (support > best) {
            best = support;
            aim = landing.aim;
        }
    }
    return aim;
}

}  // namespace looknext

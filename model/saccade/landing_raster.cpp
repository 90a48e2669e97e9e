#include "model/saccade/landing_raster.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>
#include <utility>

#include <opencv2/imgproc.hpp>

namespace looknext {
namespace {

// Cell i of level n lies on pixel 2^n (i - margin). Enlarging spoils the cells at the rim.
constexpr int margin = 3;
constexpr double least_sd_cells = 1.5;
constexpr double reach_sds = 5;

/// What enlarging from this level adds, in square pixels: one square cell of each finer level.
double variance_of_enlarging(std::size_t level) {
    return (std::ldexp(1, 2 * static_cast<int>(level)) - 1) / 3;
}

/// The variance along the minor axis.
double narrowest_of(const Covariance& s) {
    return std::midpoint(s.xx, s.yy) - std::hypot((s.xx - s.yy) / 2, s.xy);
}

}  // namespace

LandingRaster::LandingRaster(const Screen& screen) : screen_(screen) {
    levels_.push_back({screen.width_px() + 2 * margin, screen.height_px() + 2 * margin});
    while (std::max(levels_.back().columns, levels_.back().rows) > 4 * margin) {
        levels_.push_back({(levels_.back().columns + margin) / 2 + margin,
                           (levels_.back().rows + margin) / 2 + margin});
    }
}

float* LandingRaster::values_of(std::size_t level) {
    auto& [columns, rows, values] = levels_[level];
    values.resize(static_cast<std::size_t>(columns) * rows);
    return values.data();
}

void LandingRaster::add(const LandingMixture& mixture, double weight) {
    const double total = mixture.total_weight();
    if (!(total > 0)) {
        return;
    }
    const double unit = weight / total;
    for (const Landing& landing : mixture.landings) {
        if (landing.weight > 0) {
            gather(landing, unit * landing.weight);
        }
    }
    uniform_ += unit * mixture.uniform_weight / screen_.width_px() / screen_.height_px();
    for (int y = 0; mixture.map && y < screen_.height_px(); ++y) {
        float* row = values_of(0) + std::ptrdiff_t{y + margin} * levels_[0].columns + margin;
        for (int x = 0; x < screen_.width_px(); ++x) {
            row[x] += static_cast<float>(unit * mixture.map->share(x, y));
        }
    }
}

// Those that share a key differ by under a tenth in variance, and an eighth of an SD in place.
void LandingRaster::gather(const Landing& landing, double weight) {
    const double floor_deg2 = 1 / (12 * square(screen_.pixels_per_degree()));
    const Covariance s = landing.scatter + Covariance{floor_deg2, 0, floor_deg2};
    const double step_deg = std::exp2(std::floor(std::log2(narrowest_of(s)) / 2)) / 8;
    Landing& sum = alike_[{std::round(8 * std::log2(s.xx)), std::round(8 * std::log2(s.yy)),
                           std::round(16 * std::atanh(s.xy / std::sqrt(s.xx * s.yy))),
                           step_deg * std::round(landing.mean.x / step_deg),
                           step_deg * std::round(landing.mean.y / step_deg)}];
    const double share = weight > 0 ? weight / (sum.weight += weight) : 0;
    sum.mean = sum.mean + share * (landing.mean - sum.mean);
    for (const auto part : {&Covariance::xx, &Covariance::xy, &Covariance::yy}) {
        sum.scatter.*part = std::lerp(sum.scatter.*part, landing.scatter.*part, share);
    }
}

void LandingRaster::draw(const Landing& landing) {
    // The mean over a pixel adds 1/12 px^2. Anything narrower would fall between the pixels.
    constexpr double least_variance_px2 = 0.3;
    const double scale = square(screen_.pixels_per_degree());
    const Covariance& own = landing.scatter;
    const double narrowest = scale * narrowest_of(own);
    std::size_t level = 0;
    while (level + 1 < levels_.size() &&
           narrowest >= std::ldexp(square(least_sd_cells), 2 * static_cast<int>(level + 1))) {
        ++level;
    }
    const double cell_px = std::ldexp(1, static_cast<int>(level));
    const double extra =
        std::max(1.0 / 12, least_variance_px2 - narrowest) - variance_of_enlarging(level);

    // From here on in cells, with y down.
    const Covariance s{(scale * own.xx + extra) / square(cell_px),
                       -scale * own.xy / square(cell_px),
                       (scale * own.yy + extra) / square(cell_px)};
    const PointPx mean_px = screen_.to_px(landing.mean);
    const double mean_x = (mean_px.x - 0.5) / cell_px + margin;
    const double mean_y = (mean_px.y - 0.5) / cell_px + margin;
    const auto cells = [](double center, double reach, int count) {
        return std::pair{static_cast<int>(std::clamp<double>(std::ceil(center - reach), 0, count)),
                         static_cast<int>(std::clamp<double>(std::ceil(center + reach), 0, count))};
    };
    // p(x, y) = p(y) p(x | y)
    const double slope = s.xy / s.yy;
    const double rest = s.xx - slope * s.xy;
    const double peak = landing.weight / (2 * pi * std::sqrt(s.yy * rest) * square(cell_px));
    const double curvature = std::exp(-1 / rest);
    float* values = values_of(level);
    const auto [top, bottom] = cells(mean_y, reach_sds * std::sqrt(s.yy), levels_[level].rows);
    for (int y = top; y < bottom; ++y) {
        const double z2 = square(y - mean_y) / s.yy;
        const double center = mean_x + slope * (y - mean_y);
        const auto [left, right] =
            cells(center, std::sqrt(std::max(0.0, square(reach_sds) - z2) * rest),
                  levels_[level].columns);
        // Along a row, the ratio of neighbours changes by a constant factor.
        double value = peak * std::exp(-0.5 * (z2 + square(left - center) / rest));
        double ratio = std::exp((center - left - 0.5) / rest);
        float* row = values + std::ptrdiff_t{y} * levels_[level].columns;
        for (int x = left; x < right; ++x, value *= ratio, ratio *= curvature) {
            row[x] += static_cast<float>(value);
        }
    }
}

std::optional<std::vector<double>> LandingRaster::shares() {
    for (const auto& [_, landing] : std::exchange(alike_, {})) {
        draw(landing);
    }
    cv::Mat1f sum;
    for (const auto& [columns, rows, values] : levels_ | std::views::reverse) {
        if (!sum.empty()) {
            cv::Mat1f larger;
            cv::pyrUp(sum, larger);
            sum = larger(cv::Rect(margin, margin, columns, rows));
        }
        if (!values.empty()) {
            const cv::Mat own = cv::Mat(values).reshape(1, rows);
            sum.empty() ? own.copyTo(sum) : cv::add(sum, own, sum);
        }
    }
    const cv::Rect screen(margin, margin, screen_.width_px(), screen_.height_px());
    const double total = uniform_ * screen.area() + (sum.empty() ? 0 : cv::sum(sum(screen))[0]);
    if (!(total > 0)) {
        return std::nullopt;
    }
    // Row by row, so that the result's memory is written only once.
    std::vector<double> shares;
    shares.reserve(screen.area());
    std::vector<double> row(screen.width, uniform_ / total);
    for (int y = 0; y < screen.height; ++y) {
        if (!sum.empty()) {
            sum(screen).row(y).convertTo(row, CV_64F, 1 / total, uniform_ / total);
        }
        shares.append_range(row);
    }
    return shares;
}

}  // namespace looknext

#include "analysis/statistics/descriptive.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/statistics/distributions.hpp"
#include "core/units.hpp"

namespace looknext {

double mean_of(Sample values) {
    if (values.empty()) {
        return std::nan("");
    }
    // Measured from the first value, so that equal values have exactly that mean and no variance.
    double sum = 0;
    for (const double value : values) {
        sum += value - values[0];
    }
    return values[0] + sum / static_cast<double>(values.size());
}

double variance_of(Sample values) {
    if (values.size() < 2) {
        return std::nan("");
    }
    const double mean = mean_of(values);
    double sum = 0;
    for (const double value : values) {
        sum += square(value - mean);
    }
    return sum / static_cast<double>(values.size() - 1);
}

double quantile_of(std::span<double> values, double probability) {
    if (values.empty()) {
        return std::nan("");
    }
    const double place = probability * static_cast<double>(values.size() - 1);
    const auto below = values.begin() + static_cast<long>(place);
    std::nth_element(values.begin(), below, values.end());
    const double share = place - std::floor(place);
    return share == 0 ? *below
                      : std::lerp(*below, *std::min_element(below + 1, values.end()), share);
}

// The least and the greatest of each of some parts bound both quantiles, which leaves few values to
// sort. With k + 2 parts, the k + 2 least values lie at or below the greatest of those minima.
Interval central_range(Sample values, double tail) {
    const double place = tail * static_cast<double>(values.size() - 1);
    const auto rank = static_cast<std::size_t>(place);
    const std::size_t parts = rank + 2;
    if (values.size() < 2 * parts) {
        std::vector<double> all(values.begin(), values.end());
        return {quantile_of(all, tail), quantile_of(all, 1 - tail)};
    }
    std::vector<double> beyond(values.size());
    const auto end_of = [&](double sign) {
        std::vector<double> minima(parts, infinity);
        for (std::size_t first = 0; first + parts <= values.size(); first += parts) {
            for (std::size_t i = 0; i < parts; ++i) {
                minima[i] = std::min(minima[i], sign * values[first + i]);
            }
        }
        const double bound = std::ranges::max(minima);
        std::size_t count = 0;
        for (const double value : values) {
            beyond[count] = sign * value;
            count += static_cast<std::size_t>(sign * value < bound);
        }
        const auto nth = [&](std::size_t n) {
            const auto found = beyond.begin() + static_cast<long>(n);
            return n < count ? (std::nth_element(beyond.begin(), found,
                                                 beyond.begin() + static_cast<long>(count)),
                                *found)
                             : bound;
        };
        const double low = nth(rank);
        return sign * std::lerp(low, nth(rank + 1), place - std::floor(place));
    };
    return {end_of(1), end_of(-1)};
}

Estimate estimate_of(Sample values) {
    const auto count = static_cast<double>(values.size());
    const double mean = mean_of(values);
    const double sd = std::sqrt(variance_of(values));
    const double sem = sd / std::sqrt(count);
    const double reach = sem * t_quantile(0.975, count - 1);
    return {values.size(), mean, sd, sem, {mean - reach, mean + reach}};
}

std::vector<std::size_t> spread_over(std::size_t total, std::size_t count) {
    std::vector<std::size_t> places;
    for (std::size_t i = 0; i < std::min(total, count); ++i) {
        places.push_back(total <= count || i == 0 ? i : i * (total - 1) / (count - 1));
    }
    return places;
}

}  // namespace looknext

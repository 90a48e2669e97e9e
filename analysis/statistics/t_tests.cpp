#include "analysis/statistics/t_tests.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/statistics/distributions.hpp"
#include "core/units.hpp"

namespace looknext {
namespace {

double hedges_factor(double df) {
    return df > 1 ? 1 - 3 / (4 * df - 1) : std::nan("");
}

}  // namespace

double TTest::p() const {
    return standard_error > 0 ? 2 * t_upper_tail(std::abs(t()), df) : std::nan("");
}

Interval TTest::interval() const {
    const double reach = standard_error == 0 ? 0 : standard_error * t_quantile(0.975, df);
    return {difference - reach, difference + reach};
}

double TTest::equivalence_p(Interval bounds) const {
    const double margin = std::min(difference - bounds.low, bounds.high - difference);
    return standard_error > 0 ? t_upper_tail(margin / standard_error, df) : std::nan("");
}

TTest welch_test(Sample a, Sample b) {
    const auto na = static_cast<double>(a.size());
    const auto nb = static_cast<double>(b.size());
    const double va = variance_of(a);
    const double vb = variance_of(b);
    const double difference = mean_of(a) - mean_of(b);
    // Welch-Satterthwaite, for the variance of the difference and for the mean variance.
    const auto df_of_sum = [&](double x, double y) {
        return square(x + y) / (x * x / (na - 1) + y * y / (nb - 1));
    };
    return {difference, std::sqrt(va / na + vb / nb), df_of_sum(va / na, vb / nb),
            difference / std::sqrt((va + vb) / 2) * hedges_factor(df_of_sum(va, vb))};
}

TTest paired_test(Sample a, Sample b) {
    std::vector<double> differences(a.size());
    std::ranges::transform(a, b, differences.begin(), std::minus{});
    const auto count = static_cast<double>(a.size());
    const double mean = mean_of(differences);
    const double sd = std::sqrt(variance_of(differences));
    return {mean, sd / std::sqrt(count), count - 1, mean / sd * hedges_factor(count - 1)};
}

std::vector<double> holm_adjusted(Sample p_values) {
    std::vector<std::size_t> order;
    for (std::size_t i = 0; i < p_values.size(); ++i) {
        if (!std::isnan(p_values[i])) {
            order.push_back(i);
        }
    }
    std::ranges::sort(order, {}, [&](std::size_t i) { return p_values[i]; });
    std::vector<double> adjusted(p_values.begin(), p_values.end());
    auto remaining = static_cast<double>(order.size());
    double highest = 0;
    for (const std::size_t i : order) {
        highest = std::max(highest, std::min(1.0, p_values[i] * remaining--));
        adjusted[i] = highest;
    }
    return adjusted;
}

}  // namespace looknext

#include "analysis/statistics/bootstrap.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <Eigen/Core>

#include "analysis/statistics/distributions.hpp"
#include "analysis/statistics/t_tests.hpp"

namespace looknext {
namespace {

constexpr long resamples = 2000;

}  // namespace

Bootstrap::Bootstrap(std::uint64_t seed)
    : seed_(seed),
      counts_(64UL << 20, [](const auto& counts) { return counts->size() * sizeof(float); }) {}

void Bootstrap::add_resampled_errors(Sample values, int sign, std::vector<float>& errors) const {
    const auto n = static_cast<long>(values.size());
    const auto counts = counts_.get({n, sign}, [&] {
        auto drawn = std::make_shared<std::vector<float>>(resamples * n);
        RandomStream random(seed_, n, sign > 0 ? 0 : 1, "bootstrap");
        for (long draw = 0; draw < resamples * n; ++draw) {
            ++(*drawn)[random.below(n) * resamples + draw / n];
        }
        return drawn;
    });
    const auto count = static_cast<double>(n);
    const double mean = mean_of(values);
    const double scale = sign * std::sqrt(count / (count - 1)) / count;
    for (long i = 0; i < n; ++i) {
        Eigen::ArrayXf::Map(errors.data(), resamples) +=
            static_cast<float>(scale * (values[i] - mean)) *
            Eigen::ArrayXf::Map(&(*counts)[i * resamples], resamples);
    }
}

Interval Bootstrap::interval(Sample a, Sample b, bool paired) const {
    const TTest test = paired ? paired_test(a, b) : welch_test(a, b);
    if (!(test.standard_error > 0)) {
        return test.interval();
    }
    std::vector<float> errors(resamples);
    if (paired) {
        std::vector<double> differences(a.size());
        std::ranges::transform(a, b, differences.begin(), std::minus{});
        add_resampled_errors(differences, 1, errors);
    } else {
        add_resampled_errors(a, 1, errors);
        add_resampled_errors(b, -1, errors);
    }
    const double tail = std::erfc(t_quantile(0.975, test.df) / std::numbers::sqrt2) / 2;
    const auto [low, high] = central_range(std::vector<double>(errors.begin(), errors.end()), tail);
    return {test.difference + low, test.difference + high};
}

}  // namespace looknext

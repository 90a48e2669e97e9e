#include "experiments/power/resampling.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/statistics/distributions.hpp"

namespace looknext {
namespace {

using Samples = std::vector<std::vector<double>>;

void add(Samples& samples, const SubjectScore& score) {
    if (!std::isnan(score.value)) {
        samples[score.sample].push_back(score.value);
    }
}

TTest weighted_test(const Samples& samples, const std::vector<double>& weights) {
    double sum = 0;
    double variance = 0;
    double variance_of_variance = 0;
    for (std::size_t i = 0; i < samples.size(); ++i) {
        const auto count = static_cast<double>(samples[i].size());
        const double share = square(weights[i]) * variance_of(samples[i]) / count;
        sum += weights[i] * mean_of(samples[i]);
        variance += share;
        variance_of_variance += square(share) / (count - 1);
    }
    return {sum, std::sqrt(variance), square(variance) / variance_of_variance, missing};
}

// Where every subject shows the very same effect, t is infinite.
bool is_significant(const TTest& test, double alpha) {
    return test.standard_error == 0 ? test.difference != 0 : test.p() < alpha;
}

// Wilson's interval for a share seen in `count` independent tries, `z` standard errors wide.
Interval wilson_interval(double share, double count, double z) {
    const double pull = z * z / count;
    const double center = (share + pull / 2) / (1 + pull);
    const double reach = std::sqrt(pull * share * (1 - share) + pull * pull / 4) / (1 + pull);
    return {std::clamp(center - reach, 0.0, share), std::clamp(center + reach, share, 1.0)};
}

}  // namespace

TTest test_of_all(const ScorePool& pool) {
    Samples samples(pool.weights.size());
    for (const std::vector<SubjectScore>& group : pool.groups) {
        std::ranges::for_each(group, [&](const SubjectScore& score) { add(samples, score); });
    }
    return weighted_test(samples, pool.weights);
}

// No experiment holds a subject twice, so each is a true random sample of the population, and the
// share that is significant is unbiased (a U-statistic) however often subjects are reused. Drawing
// with replacement would take the pool's chance effect for a real one.
Share power_of(const ScorePool& pool, std::size_t subjects, double alpha, RandomStream random) {
    constexpr std::size_t draws = 500;
    const std::size_t part_size = pool.groups.front().size() / pool_parts;
    std::vector<std::vector<SubjectScore>> groups = pool.groups;
    Samples samples(pool.weights.size());
    std::vector<double> shares;
    for (std::size_t part = 0; part < pool_parts; ++part) {
        double significant = 0;
        for (std::size_t draw = 0; draw < draws; ++draw) {
            std::ranges::for_each(samples, [](std::vector<double>& sample) { sample.clear(); });
            for (std::vector<SubjectScore>& group : groups) {
                const std::span own = std::span(group).subspan(part * part_size, part_size);
                for (std::size_t i = 0; i < subjects; ++i) {
                    std::swap(own[i], own[i + random.below(part_size - i)]);
                    add(samples, own[i]);
                }
            }
            significant += is_significant(weighted_test(samples, pool.weights), alpha) ? 1 : 0;
        }
        shares.push_back(significant / draws);
    }
    // The estimate is worth at least the separate experiments that the pool could fill, and at most
    // the draws. Within that, the parts tell how many (Korn & Graubard's effective sample size).
    const Estimate estimate = estimate_of(shares);
    const std::size_t separate = pool_parts * std::min(draws, part_size / subjects);
    const double worth =
        estimate.sem > 0 ? estimate.mean * (1 - estimate.mean) / square(estimate.sem) : 0;
    return {estimate.mean, wilson_interval(estimate.mean,
                                           std::clamp<double>(worth, static_cast<double>(separate),
                                                              pool_parts * draws),
                                           t_quantile(0.975, pool_parts - 1))};
}

}  // namespace looknext

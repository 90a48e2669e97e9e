#include "analysis/measures/time_course.hpp"

#include <algorithm>

#include "analysis/statistics/distributions.hpp"

namespace looknext {
namespace {

constexpr double most_points = 60;
constexpr double reach_sds = 4;
// A point needs as much weight as this many trials at its very latency have.
constexpr double least_weight = 3;

// With fewer, in effect, an interval would dwarf the curve.
constexpr double least_subjects = 2.5;

// One subject's sums over trials, of the kernel and of the kernel times the value.
struct Sums {
    double weight = 0;
    double weighted = 0;
};

// Subjects count by their weight w, which adds up to 1. The variance of the mean is
// sum w^2 (y - mean)^2 n / (n - 1), with Kish's effective number of subjects n = 1 / sum w^2.
Estimate weighted_estimate(std::span<const Sums> subjects) {
    Sums all;
    for (const Sums& own : subjects) {
        all = {all.weight + own.weight, all.weighted + own.weighted};
    }
    const double mean = all.weight >= least_weight ? all.weighted / all.weight : missing;
    double squares = 0;
    double variance = 0;
    for (const Sums& own : subjects) {
        squares += square(own.weight / all.weight);
        variance += square((own.weighted - own.weight * mean) / all.weight);
    }
    const double n = 1 / squares;
    const double sem = n >= least_subjects ? std::sqrt(variance * n / (n - 1)) : missing;
    const double reach = n >= least_subjects ? sem * t_quantile(0.975, n - 1) : missing;
    return {subjects.size(), mean, sem * std::sqrt(n), sem, {mean - reach, mean + reach}};
}

}  // namespace

bool can_be_smoothed(const Measure& measure) {
    return measure.statistic == Statistic::mean && measure.of_events == nullptr &&
           !is_whole_curve(measure.name);
}

double kernel_sd_ms(std::span<const TrialGroup> groups) {
    std::vector<double> latencies;
    for (const TrialGroup& group : groups) {
        latencies.append_range(trial_values(measure_named("latency_ms"), group.trials));
    }
    const double range_ms = quantile_of(latencies, 0.75) - quantile_of(latencies, 0.25);
    return std::fmax(10, std::round(range_ms / 5));
}

// After van Leeuwen, Smeets and Belopolsky (2019): each subject's trials are smoothed by a
// Gaussian, and at each latency a subject counts by how many trials they have there.
std::vector<TimePoint> time_course(const Measure& measure, const TrialGroup& group, double sd_ms) {
    std::vector<double> latencies = trial_values(measure_named("latency_ms"), group.trials);
    if (latencies.empty()) {
        return {};
    }
    const double first_ms = std::round(quantile_of(latencies, 0.025));
    const double range_ms = quantile_of(latencies, 0.975) - first_ms;
    const double step_ms = std::max(2.0, std::ceil(range_ms / (most_points - 1)));
    std::vector<std::vector<Sums>> points(
        static_cast<std::size_t>(std::max(0.0, range_ms) / step_ms) + 1);
    const auto time_of = [&](std::size_t i) { return first_ms + step_ms * static_cast<double>(i); };
    for (const auto own : by_subject(group)) {
        std::vector<Sums> sums(points.size());
        for (const Record* trial : own) {
            const double value = measure.of_trial(*trial, measure.n);
            for (std::size_t i = 0; !std::isnan(value) && i < sums.size(); ++i) {
                if (const double z = (trial->latency_ms - time_of(i)) / sd_ms;
                    std::abs(z) < reach_sds) {
                    const double weight = std::exp(-z * z / 2);
                    sums[i] = {sums[i].weight + weight, sums[i].weighted + weight * value};
                }
            }
        }
        for (std::size_t i = 0; i < sums.size(); ++i) {
            if (sums[i].weight > 0) {
                points[i].push_back(sums[i]);
            }
        }
    }
    std::vector<TimePoint> course;
    for (std::size_t i = 0; i < points.size(); ++i) {
        if (const Estimate estimate = weighted_estimate(points[i]); !std::isnan(estimate.mean)) {
            course.push_back({time_of(i), estimate});
        }
    }
    return course;
}

}  // namespace looknext

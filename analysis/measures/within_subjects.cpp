#include "analysis/measures/within_subjects.hpp"

#include <algorithm>

namespace looknext {

// A subject's deviation from a cell's mean loses the mean of their m deviations, and is scaled by
// sqrt(m / (m - 1)) for the variance that this takes away. With complete data that is Morey's
// interval, and it stays unbiased where a subject lacks a cell.
std::optional<std::vector<Estimate>> within_subject_estimates(
    std::span<const SubjectValues> cells) {
    struct Offset {
        double sum = 0;
        double cells = 0;
    };
    std::vector<Offset> offsets;
    for (const SubjectValues& cell : cells) {
        const double mean = mean_of(cell.values);
        for (std::size_t i = 0; i < cell.values.size(); ++i) {
            offsets.resize(std::max<std::size_t>(offsets.size(), cell.subjects[i] + 1));
            offsets[cell.subjects[i]].sum += cell.values[i] - mean;
            ++offsets[cell.subjects[i]].cells;
        }
    }
    if (std::ranges::none_of(offsets, [](const Offset& offset) { return offset.cells > 1; })) {
        return std::nullopt;
    }
    std::vector<Estimate> estimates;
    for (const SubjectValues& cell : cells) {
        const double mean = mean_of(cell.values);
        std::vector<double> residuals;
        for (std::size_t i = 0; i < cell.values.size(); ++i) {
            if (const auto [sum, m] = offsets[cell.subjects[i]]; m > 1) {
                residuals.push_back((cell.values[i] - mean - sum / m) * std::sqrt(m / (m - 1)));
            }
        }
        const Estimate spread = estimate_of(residuals);
        const double reach = spread.interval.high - spread.mean;
        estimates.push_back(
            {cell.values.size(), mean, spread.sd, spread.sem, {mean - reach, mean + reach}});
    }
    return estimates;
}

}  // namespace looknext

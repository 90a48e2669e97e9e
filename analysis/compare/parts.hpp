#pragma once

#include "analysis/compare/families.hpp"
#include "analysis/compare/simulated_experiments.hpp"

/// The parts of a comparison. Each fills in its tables.
namespace looknext::comparing {

/// Where the reference's means fall among one source's simulated experiments.
struct Placement {
    std::vector<Interval> ranges;  ///< of the middle 95%, for each cell
    std::vector<double> percentiles;
    std::size_t placed = 0;
    std::size_t inside = 0;
    /// The share of experiments whose means are farther from the source's own, in RMS.
    double predictive_p = missing;
};

using Placements = std::map<std::size_t, Placement>;

inline constexpr std::size_t max_plotted_cells = 24;

struct Details {
    Details(const std::vector<TrialSource>& sources, const CompareOptions& options,
            Progress& progress)
        : compared(sources, options, progress) {}

    Compared compared;
    Families families{compared};
    /// The families that are small enough for a figure, with the placements by source.
    std::vector<std::pair<Family, Placements>> plotted;
    /// What weakens the predictive check.
    Names caveats;
};

/// A quantity of single trials, whose distribution is tested.
struct Variable {
    const char* name;
    const char* measure;  ///< whose trials give it
    const char* label;
};
inline constexpr std::array<Variable, 5> variables{{
    {"pair_position", "pair_position", "Landing (0 = item 1, 1 = item 2)"},
    {"latency_ms", "latency_ms", "Latency (ms)"},
    {"amplitude_deg", "amplitude_deg", "Amplitude (°)"},
    {"error_along_deg", "landing_sd_along_deg", "Landing error along the saccade (°)"},
    {"error_across_deg", "landing_sd_across_deg", "Landing error across the saccade (°)"},
}};

/// The columns of these factors, then `own`. A factor with one of those names gets "factor_" in
/// front.
Table table_by(Names factors, const Names& own);

/// Where the reference falls among each other source's simulated experiments.
class PredictiveCheck {
public:
    /// Gives `result` the columns of its two tables.
    PredictiveCheck(const Compared& compared, Names& caveats, Comparison& result);
    Placements add(const Family& family) const;

private:
    const Compared& compared_;
    Comparison& result_;
    std::map<std::size_t, SimulatedExperiments> experiments_;
};

/// Gives `result` the columns of its differences, ANOVAs and contrasts.
void begin_tests(const Compared& compared, Comparison& result);
void add_tests(const Compared& compared, const Family& family, Comparison& result);
Table distributions_of(const Compared& compared);
Table scanpath_table(const Compared& compared);

}  // namespace looknext::comparing

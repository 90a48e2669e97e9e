#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "analysis/measures/measure_table.hpp"
#include "experiments/experiment.hpp"
#include "report/report.hpp"

/// How often an experiment on virtual subjects finds an effect. docs/power.md gives the method.
namespace looknext {

inline constexpr int power_format = 2;

/// A further factor of an interaction: the effect at its second level minus that at its first.
struct CrossedFactor {
    std::string name;
    /// Empty if it has just two.
    Levels levels;
};

struct PowerRequest {
    Experiment experiment;
    std::string measure;
    /// A factor, latency_quantile or the axis of a curve.
    std::string factor;
    /// The slope over the factor's values. Otherwise the second of two levels minus the first.
    bool trend = false;
    /// Empty for all that the factor has.
    Levels levels;
    Where where;
    /// In each group of the design.
    std::vector<std::size_t> subjects{4, 6, 8, 12, 16, 24, 32};
    /// Of each cell. Empty for a quarter, a half and all of the experiment's own.
    std::vector<std::size_t> repeats;
    double alpha = 0.05;
    /// The pool of subjects fills this many separate experiments of the largest size.
    std::size_t experiments = 100;
    std::vector<CrossedFactor> crossed;
    /// The smallest effect of interest, in place of the model's. The model gives the variability.
    std::optional<double> effect;
};

/// A share with its 95% interval.
struct Share {
    double value = 0;
    Interval interval{};
};

struct PowerPoint {
    std::size_t subjects = 0;
    std::size_t repeats = 0;
    /// For each subject, in all cells of the design; the most of any group.
    std::size_t trials = 0;
    Share power;
    /// If PowerResult::unfitted varied between subjects. NaN without any.
    double power_with_spread = missing;
};

/// A parameter that the effect rests on, and that is the same in all virtual subjects.
struct UnfittedSpread {
    std::string parameter;
    /// A spread that would be ordinary for it, as [observer.spread] takes it.
    double spread = 0;
    /// The SD that this spread gives to the subjects' scores.
    double score_sd = 0;
};

struct PowerResult {
    RunInfo info;
    /// With the grid and the levels filled in.
    PowerRequest request;
    /// Whether no factor of the test is within subjects.
    bool between_subjects = false;
    /// Whether some of an interaction's factors are, and some not.
    bool mixed = false;
    std::size_t groups = 1;
    std::size_t simulated_subjects = 0;
    /// In the whole pool, with the most repeats.
    double effect = 0;
    Interval effect_interval{};
    /// By repeats, then by subjects.
    std::vector<PowerPoint> points;
    /// The strongest first.
    std::vector<UnfittedSpread> unfitted;

    /// The points, as power.csv has them.
    Table table() const;
};

/// Sets the factors and levels of a request from FACTOR or FACTOR=A,B, or from several of those
/// with colons between them.
void set_tested_factors(PowerRequest& request, std::string_view typed);

PowerResult estimate_power(PowerRequest request, const Monitor& monitor = {});

/// With power.json and power.csv.
Report report_on(const PowerResult& result);

}  // namespace looknext

#pragma once

#include "analysis/measures/measure_table.hpp"
#include "data/table.hpp"

namespace looknext {

/// Every measure in every condition, over subjects: summary.csv.
Table summary_table(const MeasureTable& table);

/// A row for each subject and condition, and a column for each measure: subject_means.csv.
Table subject_means_table(const MeasureTable& table);

/// The measures that say most about trials of this kind, the most telling first.
std::vector<Measure> main_measures(const MeasureTable& table);

/// The plain measures and those of labels that suit the trials or that a figure asks for, without
/// the slopes.
std::vector<Measure> condition_measures(const MeasureTable& table);
/// The same for curves.
std::vector<const MeasureCurve*> summary_curves(const MeasureTable& table);
/// Whether such a curve gets a figure, unasked.
bool is_telling(const MeasureTable& table, const MeasureCurve& curve);
bool suits_latency_quantiles(const Measure& measure);
/// The measures that are slopes over the set size, where the trials have them.
std::vector<Measure> slope_measures(const MeasureTable& table);

/// An InputError if the plan names a measure or a factor that does not exist.
void check_figure_plan(const FigurePlan& plan, const std::vector<std::string>& factors);

/// The conditions that vary, by how much of the differences in a measure each accounts for, alone
/// or in interactions.
Names factors_by_effect(const MeasureTable& table, const std::string& measure);

/// Figures of the main measures over the conditions, for a run without a plan.
std::vector<FigurePlan> default_figures(const MeasureTable& table);

}  // namespace looknext

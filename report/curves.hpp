#pragma once

#include "analysis/measures/measure_table.hpp"
#include "report/figure.hpp"

/// The figures that draw a measure over a factor.
namespace looknext {

/// What one observer, or one group of people, has for a figure.
struct Curves {
    std::string label;
    /// Their levels are those of the plan's `by`, and last that of its `x`.
    std::vector<SubjectValues> cells;
    /// Why there are no cells.
    std::string absence;
    bool people = false;
    /// A smooth curve has these, one for each cell, in place of subjects' values.
    std::vector<Estimate> smoothed;
    double kernel_sd_ms = 0;
};
Curves curves_of(const MeasureTable& table, const FigurePlan& plan, std::string label);

/// The levels that say which curve a cell lies on.
inline Levels series_of(const SubjectValues& cell) {
    return {cell.levels.begin(), cell.levels.end() - 1};
}

/// The values that the cells have at one place of their levels.
LevelSet levels_in(const Curves& curves, std::size_t part);

/// The series of a reference curve, spelled as these curves have it.
Levels series_named(const ReferenceCurve& reference, const Curves& curves);

/// The error bars that a plan asks for or, if it does not, that suit it: within-subject intervals
/// for repeated measures, unless the curves are set against other subjects'.
std::string error_bars_for(const FigurePlan& plan, std::span<const Curves> sources);

/// Means with error bars, and the plan's reference curves. The first source stands out. `caption`
/// gains what the bars are, and what is not drawn.
Figure curve_figure(const FigurePlan& plan, std::span<const Curves> sources, const Wording& wording,
                    Names& caption);
/// The same in one panel, with intervals between subjects.
Plot curve_plot(FigurePlan plan, std::span<const Curves> sources);

}  // namespace looknext

#pragma once

#include "analysis/measures/measure_table.hpp"
#include "data/table.hpp"

/// What a report says first of some trials. It needs no figure, so it is quick.
namespace looknext {

/// Whether they are simulated, how many they are, and where they come from.
std::string banner_of(const MeasureTable& table);

/// What makes their measures doubtful.
Names warnings_on(const MeasureTable& table);

/// A row for each of the first conditions, with the mean and, if asked, the SEM of each measure and
/// of its companions. A star marks a mean of few trials.
Table table_of_means(const MeasureTable& table, const Names& by, std::span<const Measure> chosen,
                     std::size_t max_rows, bool with_sem);
/// As much of that as fits on a terminal.
Table first_means(const MeasureTable& table, const Names& by, std::span<const Measure> chosen);

bool has_star(const Table& means, std::size_t factors);
inline const std::string star_legend = "* rests on few trials: under half of them, or under ten.";

}  // namespace looknext

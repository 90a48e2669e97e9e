#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/units.hpp"

/// What people put around a table's data: units above, and totals below.
namespace looknext {

/// "ms", "s", "us", "px", "deg" and so on for a unit in any usual spelling, or else nothing.
std::string unit_named(std::string_view text);
/// "Time" and "ms" for "Time (ms)" or "Time [ms]". Without brackets, the second is empty.
std::pair<std::string_view, std::string_view> name_and_unit(std::string_view header);

/// Such as "Total", "Mean:" or "p1 total".
bool is_totals_label(std::string_view cell);
/// Such as "SD" or "Max", which may as well be a subject.
bool is_statistic_label(std::string_view cell);
/// Of a row that is not empty.
const std::string& first_filled(const std::vector<std::string>& cells);

class ColumnTotals {
public:
    void add(double value);
    /// Whether this is the sum of several values, or the rounded mean of different ones.
    bool has(double value) const;

private:
    double count_ = 0;
    double sum_ = 0;
    double least_ = infinity;
    double most_ = -infinity;
};

}  // namespace looknext

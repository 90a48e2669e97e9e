#pragma once

#include "analysis/measures/measure_table.hpp"
#include "analysis/statistics/t_tests.hpp"

namespace looknext {

/// Two samples of subjects' values, to be tested as `a` minus `b`.
struct Contrast {
    std::vector<double> a;
    std::vector<double> b;
    bool paired = false;

    TTest test() const { return paired ? paired_test(a, b) : welch_test(a, b); }
};

/// Of two groups whose subjects are numbered alike. If two or more subjects are in both, it pairs
/// those; otherwise the groups are independent.
Contrast contrast_of(const SubjectValues& a, const SubjectValues& b);

}  // namespace looknext

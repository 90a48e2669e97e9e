#pragma once

#include "analysis/statistics/descriptive.hpp"

namespace looknext {

struct DipTest {
    /// The largest gap between the cumulative distribution and the nearest one with a single peak.
    double dip;
    /// Small if there is more than one peak. It comes from 2000 uniform samples.
    double p;
};

/// Hartigan and Hartigan's test, on sorted values. Equal values are first spread evenly over the
/// smallest step in the data, or rounding to whole milliseconds would pass for many peaks. Fewer
/// than four values, or only equal ones, give NaN.
DipTest dip_test(Sample sorted);

/// The same for times in ms, which a tracker may have sampled at any rate from 30 Hz up.
DipTest dip_test_of_times(Sample sorted_ms);

}  // namespace looknext

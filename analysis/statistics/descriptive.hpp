#pragma once

#include <cstddef>
#include <span>
#include <vector>

/// Too few values give NaN.
namespace looknext {

using Sample = std::span<const double>;

double mean_of(Sample values);
/// With n - 1 in the denominator.
double variance_of(Sample values);
/// Linear between the order statistics, the default of R (type 7) and NumPy. Reorders `values`.
double quantile_of(std::span<double> values, double probability);

struct Interval {
    double low;
    double high;
};

/// The quantiles `tail` and 1 - `tail` of at least one value. It is quick for a small tail.
Interval central_range(Sample values, double tail);

struct Estimate {
    std::size_t count;
    double mean;
    double sd;
    double sem;
    Interval interval;  ///< 95%, from Student's t
};
Estimate estimate_of(Sample values);

/// At most `count` of the places 0 .. total - 1, evenly spread from the first to the last.
std::vector<std::size_t> spread_over(std::size_t total, std::size_t count);

}  // namespace looknext

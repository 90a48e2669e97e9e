#pragma once

/// Tails and quantiles of the test distributions. Arguments outside their domain give NaN.
namespace looknext {

/// P(T > t) for Student's t.
double t_upper_tail(double t, double df);
double t_quantile(double probability, double df);
/// P(F > f)
double f_upper_tail(double f, double df1, double df2);

}  // namespace looknext

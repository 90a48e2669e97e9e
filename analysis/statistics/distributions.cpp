#include "analysis/statistics/distributions.hpp"

#include <cmath>

#include <boost/math/distributions/fisher_f.hpp>
#include <boost/math/distributions/students_t.hpp>

namespace looknext {
namespace {

namespace policies = boost::math::policies;
using Policy = policies::policy<policies::domain_error<policies::ignore_error>,
                                policies::overflow_error<policies::ignore_error>,
                                policies::promote_double<false>>;
using StudentsT = boost::math::students_t_distribution<double, Policy>;
using FisherF = boost::math::fisher_f_distribution<double, Policy>;

}  // namespace

double t_upper_tail(double t, double df) {
    return cdf(complement(StudentsT(df), t));
}

double t_quantile(double probability, double df) {
    return quantile(StudentsT(df), probability);
}

double f_upper_tail(double f, double df1, double df2) {
    return std::isinf(f) && f > 0 ? 0 : cdf(complement(FisherF(df1, df2), f));
}

}  // namespace looknext

#pragma once

#include "core/parameters.hpp"

namespace looknext {

/// The factor i(o_p) of thesis Sec. 8.3, its account of the proximity effect: linear in the number
/// of samples, from 1 / i_x at p_min to 1 at p_max. As constructed, it is 1 everywhere.
struct Inhomogeneity {
    double i_x = 1;
    int p_min = 0;
    int p_max = 0;

    /// Eqs. 8.5 and 8.6.
    double operator()(int samples) const {
        const double slope = p_max > p_min ? (1 - 1 / i_x) / (p_max - p_min) : 0;
        return 1 - (p_max - samples) * slope;
    }
};

/// The factor of an observer with these parameters: 1 everywhere if it has no `i_x`.
inline Inhomogeneity inhomogeneity_of(const ParameterSet& parameters) {
    if (!parameters.has("i_x")) {
        return {};
    }
    return {parameters.number("i_x"), parameters.integer("p_min"), parameters.integer("p_max")};
}

}  // namespace looknext

#pragma once

#include "model/timed/options.hpp"
#include "model/timed/percept.hpp"

namespace looknext::timed {

/// What salience and the task make of one object.
struct Guidance {
    double early = 0;  ///< its weight before the task has taken over
    double late = 0;   ///< and after
    /// The chance that, once it is inspected, it is accepted as a target.
    double p_accepted = 0;
    /// How much reason it gives to go on searching, within [0, 1].
    double promise = 0;
};

Guidance guidance(const FigurePercept& percept, std::size_t i, const Situation& situation,
                  const Options& options);

}  // namespace looknext::timed

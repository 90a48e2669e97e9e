#pragma once

#include "model/observers/timed/answer.hpp"
#include "model/observers/timed/drives.hpp"

namespace looknext::timed {

/// What the subject's files call for under its instruction.
struct Plan {
    /// Only its courses, candidates and fixation activity are set.
    Phase phase;
    /// The share of the goal drive that began before this fixation.
    double pending = 0;
    Answer answer;
};

Plan plan_for(const ObjectFiles& memory, const Instruction& instruction, const ObserverInput& input,
              const Options& options);

}  // namespace looknext::timed

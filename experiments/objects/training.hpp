#pragma once

#include <span>

#include "model/learning/learned_objects.hpp"

namespace looknext {

/// collect_examples() on the grid of `parameters`, with a progress bar.
Examples examples_with_progress(std::span<const ObjectPicture> pictures, const ObserverKind& kind,
                                const ParameterSet& parameters, Positions which);

/// learn_objects() with a progress bar.
Training learn_with_progress(const Examples& examples, const LearningOptions& options);

}  // namespace looknext

#include "experiments/objects/training.hpp"

#include "core/progress.hpp"

namespace looknext {

Examples examples_with_progress(std::span<const ObjectPicture> pictures, const ObserverKind& kind,
                                const ParameterSet& parameters, Positions which) {
    ProgressBar bar(which == Positions::trained ? "looking at objects" : "looking at new positions",
                    pictures.size());
    return collect_examples(*kind.make(parameters), pictures, position_grid(parameters), which,
                            [&] { bar.advance(); });
}

Training learn_with_progress(const Examples& examples, const LearningOptions& options) {
    ProgressBar bar("learning", options.learning_steps);
    return learn_objects(examples, options, [&] { bar.advance(); });
}

}  // namespace looknext

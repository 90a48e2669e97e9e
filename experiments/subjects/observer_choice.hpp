#pragma once

#include "core/lists.hpp"
#include "data/table.hpp"
#include "experiments/experiment.hpp"
#include "experiments/subjects/population.hpp"

/// The [observer] table, as a command without an experiment file gives it.
namespace looknext {

/// Without the `observer.` that a typed key may have in front.
std::string_view observer_key(std::string_view key);

/// Applies typed `KEY=VALUE` to [observer]. Lists need no brackets or quotes: `features=rg,by`.
void apply_to_observer(Experiment& experiment, const Names& settings);

/// One subject, with the population's means. `evidence` serves for an observer that has such a
/// parameter, unless the settings give it.
Population choose_observer(const Names& settings, const std::string& evidence = "");
/// The same with the network as its evidence. An observer that cannot learn is an InputError.
Population choose_learner(const Names& settings);

/// A row for each parameter, as `looknext list OBSERVER` shows them.
Table parameter_reference(const ObserverKind& kind);

}  // namespace looknext

#pragma once

#include <span>
#include <string>
#include <string_view>

#include "model/observer.hpp"

namespace looknext {

/// An observer as a command without an experiment file names it.
struct ChosenObserver {
    const ObserverKind& kind;
    ParameterSet parameters;

    std::unique_ptr<Observer> make() const { return kind.make(parameters); }
};

/// KEY and VALUE of a typed `KEY=VALUE` or `observer.KEY=VALUE`.
std::pair<std::string, std::string> split_setting(std::string_view setting);

/// Applies typed settings, of which a later one wins. The fallbacks serve for `model` and, if
/// the observer has it, for `evidence`.
ChosenObserver choose_observer(std::span<const std::string> settings,
                               std::string_view fallback_model,
                               std::string_view fallback_evidence = {});

/// The same with the network as its evidence. An observer that cannot learn is an InputError.
ChosenObserver choose_learner(std::span<const std::string> settings,
                              std::string_view fallback_model);

}  // namespace looknext

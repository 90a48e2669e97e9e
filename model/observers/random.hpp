#pragma once

#include "model/observer.hpp"

namespace looknext {

/// The chance floor: it sees nothing, and every saccade lands anywhere on the screen.
ObserverKind random_observer();

}  // namespace looknext

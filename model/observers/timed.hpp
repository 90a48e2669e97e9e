#pragma once

#include "model/observer.hpp"

namespace looknext {

/// The thesis's stages with figure-ground segmentation, time, fusion, motor error and recognition.
/// docs/timed.md gives the equations.
ObserverKind timed_observer();

}  // namespace looknext

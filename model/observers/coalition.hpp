#pragma once

#include "model/observer.hpp"

namespace looknext {

/// The model of Ramström & Christensen (2005): feature nodes agree on large backgrounds, and the
/// eye goes to what stands out from them. Its Percept::objects are the figures of the close-ups.
ObserverKind coalition_observer();

}  // namespace looknext

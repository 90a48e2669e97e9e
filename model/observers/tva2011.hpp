#pragma once

#include "model/observer.hpp"

namespace looknext {

/// The model of Wischnewski (2011) as published. Its Percept::objects are the first-level
/// proto-objects, and its priority map holds those of the second level.
ObserverKind tva2011_observer();

}  // namespace looknext

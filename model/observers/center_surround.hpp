#pragma once

#include "model/observer.hpp"

namespace looknext {

/// CS-search, the saliency model that Ramström & Christensen (2005) compare theirs with. Its
/// Percept::objects are circles on the peaks, without features.
ObserverKind center_surround_observer();

}  // namespace looknext

#pragma once

#include <optional>

#include "core/instruction.hpp"
#include "model/observers/timed/traits.hpp"

namespace looknext::timed {

/// What its nearest neighbours make of an object.
struct Surround {
    /// How hard they crowd it: 1 for one at the edge of the crowding zone, and far more within.
    float flankers = 0;
    /// The share of them that is not symmetric about the vertical.
    float asymmetry = 0;
    /// Their variance about their own mean, by how much they crowd it.
    PerDimension variance{};
    /// Its squared difference from the one most like it. Zero for a lone object.
    PerDimension oddness{};
    /// The same in what the instruction names, in units of the view noise.
    float named_oddness = 0;
};

/// The objects run from left to right. Each has its traits, and a factor on the view noise.
std::vector<Surround> surrounds_of(std::span<const ProtoObject> objects,
                                   std::span<const Traits> traits, std::span<const double> noise,
                                   PointDeg gaze, OddIn odd_in, const AppearanceOptions& options);

}  // namespace looknext::timed

#pragma once

#include "model/observer.hpp"
#include "python/native/arrays.hpp"

namespace looknext::python {

/// What a user's function is given.
struct View {
    Array image;
    double pixels_per_degree = 0;
    std::vector<std::pair<double, double>> history;
    std::vector<Array> targets;
};

/// Gives a weight for each pixel of the view, or none if all are 0. It runs on the caller's thread.
using WeightFunction = std::function<std::vector<float>(View)>;

/// An observer that lands in proportion to those weights, after a fixed time.
ObserverKind function_observer(std::string name, WeightFunction weights);

}  // namespace looknext::python

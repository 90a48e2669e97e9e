#pragma once

#include <functional>
#include <span>
#include <vector>

#include "core/random.hpp"

/// The classifier of thesis Chapter 7: Fermi units in the hidden layers, linear outputs, softmax.
/// A batch is stored a column at a time: value j of example i is at [j * examples + i].
namespace looknext {

struct Network {
    /// Inputs, the hidden layers (if any), classes.
    std::vector<int> layer_sizes;
    /// The slope of the Fermi function 1 / (1 + exp(-beta x)).
    double beta = 1;
    /// Layer by layer and unit by unit: a weight for each input, then the bias.
    std::vector<float> weights;
};

std::size_t weight_count(std::span<const int> layer_sizes);

/// Weights drawn uniformly from [-r, r].
Network random_network(std::vector<int> layer_sizes, double beta, double r, RandomStream& random);

/// p(c | F) of Eq. 7.1 for a batch of inputs.
std::vector<float> class_probabilities(const Network& network, std::span<const float> inputs);

/// The most probable class of one of the `examples` of such a batch.
std::size_t likeliest_class(std::span<const float> probabilities, std::size_t examples,
                            std::size_t example);

struct ErrorGradient {
    double error = 0;              ///< the cross entropy E of Eq. 7.3, summed over the batch
    std::vector<double> gradient;  ///< by weight
};

/// Back-propagation over the whole batch, on all threads. The result does not depend on how many.
ErrorGradient error_gradient(const Network& network, std::span<const float> inputs,
                             std::span<const int> labels);

/// Full-batch Rprop. Returns E before the first step and after each.
std::vector<double> train(Network& network, std::span<const float> inputs,
                          std::span<const int> labels, int steps,
                          const std::function<void()>& after_step = {});

}  // namespace looknext

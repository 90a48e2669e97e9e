#include "model/learning/learned_objects.hpp"

#include <algorithm>

#include "core/error.hpp"

namespace looknext {
namespace {

// A feature that all examples share, such as the colour of a set of white shapes, varies only by
// rounding. Scaling that up to an SD of 1 would teach the network noise.
constexpr double least_sd = 0.02;
constexpr std::size_t max_hidden_weights = 250'000;

LearnedObjects::Input standardised(int feature, std::span<const ProtoObject> objects) {
    double sum = 0;
    double squares = 0;
    for (const ProtoObject& object : objects) {
        sum += object.features[feature];
        squares += square(object.features[feature]);
    }
    const auto count = static_cast<double>(objects.size());
    const double variance = std::max(squares / count - square(sum / count), square(least_sd));
    return {feature, static_cast<float>(sum / count), static_cast<float>(std::sqrt(variance))};
}

std::vector<float> input_batch(std::span<const LearnedObjects::Input> inputs,
                               std::span<const ProtoObject> objects) {
    std::vector<float> batch;
    batch.reserve(inputs.size() * objects.size());
    for (const LearnedObjects::Input& input : inputs) {
        for (const ProtoObject& object : objects) {
            batch.push_back((object.features[input.feature] - input.mean) / input.sd);
        }
    }
    return batch;
}

}  // namespace

bool LearnedObjects::knows_of(const std::string& name) const {
    return std::ranges::count(names, name) + std::ranges::count(unseen, name) > 0;
}

std::vector<float> LearnedObjects::probabilities(std::span<const ProtoObject> objects) const {
    if (names.size() < 2 || objects.empty()) {
        std::vector<float> certain(names.size() * objects.size(), 1);
        return certain;
    }
    return class_probabilities(network, input_batch(inputs, objects));
}

ParameterTable learning_parameters() {
    const LearningOptions standard;
    return joined({
        {
            {"features", "", feature_names(), 0, 0, "the network's inputs", true, false,
             feature_names()},
            {"hidden", "units", std::vector<double>{10}, 1, 1000,
             "the size of each hidden layer; [] for none", true, true},
            {"r", "1", standard.r, 0.001, 10, "the first weights are drawn from [-r, r]", true},
            {"beta", "1", standard.beta, 0.01, 100, "the slope of the Fermi function", true},
            {"learning_steps", "1", 1.0 * standard.learning_steps, 0, 100000,
             "passes over all examples", true, true},
            {"learning_seed", "1", 1.0 * standard.learning_seed, 0, 1e9,
             "the seed of the first weights", true, true},
        },
        grid_parameters(),
    });
}

std::vector<int> feature_indices(const ParameterSet& parameters, std::string_view name) {
    const std::vector<std::string>& words = parameters.words(name);
    if (words.empty()) {
        throw InputError("{} = []: at least one feature is needed", name);
    }
    std::vector<int> indices;
    for (const std::string& word : words) {
        if (std::ranges::count(words, word) > 1) {
            throw InputError("{} = {}: '{}' is there twice", name, format_value(words), word);
        }
        indices.push_back(
            static_cast<int>(std::ranges::find(feature_names(), word) - feature_names().begin()));
    }
    return indices;
}

LearningOptions learning_options(const ParameterSet& parameters) {
    LearningOptions options{feature_indices(parameters, "features"),
                            {},
                            parameters.number("r"),
                            parameters.number("beta"),
                            parameters.integer("learning_steps"),
                            parameters.integer("learning_seed")};
    for (const double units : parameters.numbers("hidden")) {
        options.hidden.push_back(static_cast<int>(units));
    }
    if (weight_count(options.hidden) > max_hidden_weights) {
        throw InputError("hidden = {}: more than the limit of {} weights between hidden layers",
                         format_value(parameters.value("hidden")), max_hidden_weights);
    }
    return options;
}

Training learn_objects(const Examples& examples, const LearningOptions& options,
                       const std::function<void()>& after_step) {
    Training training;
    LearnedObjects& learned = training.learned;

    std::vector<bool> seen(examples.names.size());
    for (const int label : examples.labels) {
        seen[label] = true;
    }
    std::vector<int> output_of_label;
    for (std::size_t label = 0; label < seen.size(); ++label) {
        output_of_label.push_back(static_cast<int>(learned.names.size()));
        (seen[label] ? learned.names : learned.unseen).push_back(examples.names[label]);
    }
    if (learned.names.size() < 2) {
        return training;
    }
    std::vector<int> outputs;
    for (const int label : examples.labels) {
        outputs.push_back(output_of_label[label]);
    }
    for (const int feature : options.features) {
        learned.inputs.push_back(standardised(feature, examples.objects));
    }

    std::vector<int> layer_sizes{static_cast<int>(learned.inputs.size())};
    layer_sizes.insert(layer_sizes.end(), options.hidden.begin(), options.hidden.end());
    layer_sizes.push_back(static_cast<int>(learned.names.size()));
    RandomStream random(options.learning_seed, 0, 0, "network weights");
    learned.network = random_network(std::move(layer_sizes), options.beta, options.r, random);
    training.errors = train(learned.network, input_batch(learned.inputs, examples.objects), outputs,
                            options.learning_steps, after_step);
    return training;
}

}  // namespace looknext

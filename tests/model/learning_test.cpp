#include <algorithm>

#include <tbb/task_arena.h>
#include <boost/test/unit_test.hpp>

#include "model/learning/discriminability.hpp"

using namespace looknext;
namespace tt = boost::test_tools;

namespace {

RandomStream stream(std::uint64_t seed) {
    return {seed, 0, 0, "learning test"};
}

/// Clouds about the corners of a square in the features rg and area. Opposite corners share a
/// class, so no straight line separates the two.
Examples crossed_clouds(int count) {
    RandomStream random = stream(1);
    Examples examples{{"same", "different"}, {}, {}};
    for (int i = 0; i < count; ++i) {
        ProtoObject object;
        object.features[feature::rg] =
            static_cast<float>(0.4 + 0.2 * (i % 2) + 0.01 * random.normal());
        object.features[feature::area] = static_cast<float>(50.0 * (i % 4 > 1) + random.normal());
        examples.objects.push_back(object);
        examples.labels.push_back(i % 4 == 0 || i % 4 == 3 ? 0 : 1);
    }
    return examples;
}

LearningOptions with_hidden(std::vector<int> hidden) {
    return {{feature::rg, feature::area}, std::move(hidden)};
}

}  // namespace

BOOST_AUTO_TEST_SUITE(learning_test)

BOOST_AUTO_TEST_CASE(probabilities_follow_the_fermi_function_and_the_softmax) {
    const Network network{{1, 1, 2}, 2, {0.5F, -0.25F, 3, 0, -1, 1}};
    const std::vector<float> p = class_probabilities(network, std::vector<float>{2, -1});
    for (const auto& [example, x] : {std::pair{0, 2.0}, std::pair{1, -1.0}}) {
        const double h = 1 / (1 + std::exp(-2 * (0.5 * x - 0.25)));
        const double first = std::exp(3 * h) / (std::exp(3 * h) + std::exp(1 - h));
        BOOST_TEST(p[example] == first, tt::tolerance(1e-5));
        BOOST_TEST(p[2 + example] == 1 - first, tt::tolerance(1e-5));
    }
}

BOOST_AUTO_TEST_CASE(gradients_agree_with_finite_differences) {
    constexpr int count = 300;  // more than one chunk
    for (const std::vector<int>& sizes :
         {std::vector{3, 4}, std::vector{3, 5, 4}, std::vector{3, 1, 4}, std::vector{3, 4, 2, 4}}) {
        RandomStream random = stream(sizes.size());
        Network network = random_network(sizes, 1.7, 1, random);
        std::vector<float> inputs(std::size_t{3} * count);
        std::ranges::generate(inputs, [&] { return static_cast<float>(random.normal()); });
        std::vector<int> labels(count);
        std::ranges::generate(labels, [&] { return static_cast<int>(random.below(4)); });

        const std::vector<double> gradient = error_gradient(network, inputs, labels).gradient;
        const auto error_of = [&](std::size_t i, float change) {
            Network moved = network;
            moved.weights[i] += change;
            const std::vector<float> p = class_probabilities(moved, inputs);
            double error = 0;
            for (int example = 0; example < count; ++example) {
                error -= std::log(p[labels[example] * count + example]);  // Eq. 7.3
            }
            return error;
        };
        BOOST_TEST(error_gradient(network, inputs, labels).error == error_of(0, 0),
                   tt::tolerance(1e-5));
        for (std::size_t i = 0; i < gradient.size(); ++i) {
            const double slope = (error_of(i, 0.01F) - error_of(i, -0.01F)) / 0.02;
            BOOST_TEST(std::abs(gradient[i] - slope) < 0.005 + 0.001 * std::abs(slope));
        }
    }
}

BOOST_AUTO_TEST_CASE(crossed_classes_need_a_hidden_layer) {
    const Examples examples = crossed_clouds(400);
    const Training linear = learn_objects(examples, with_hidden({}));
    BOOST_TEST(linear.errors.back() == 400 * std::log(2), tt::tolerance(0.01));
    BOOST_TEST(discriminability(linear.learned, examples, {}).mu_alpha() > 0.95);
    for (const std::vector<int>& hidden : {std::vector{6}, std::vector{6, 4}}) {
        const Training deep = learn_objects(examples, with_hidden(hidden));
        BOOST_TEST(deep.errors.size() == 101U);
        BOOST_TEST(discriminability(deep.learned, examples, {}).mu_alpha() < 0.01);
    }
}

BOOST_AUTO_TEST_CASE(weights_depend_on_the_seed_and_not_on_the_threads) {
    const Examples examples = crossed_clouds(5000);
    LearningOptions options = with_hidden({5});
    options.learning_steps = 20;
    const auto weights_on = [&](int threads) {
        return tbb::task_arena(threads).execute(
            [&] { return learn_objects(examples, options).learned.network.weights; });
    };
    const std::vector<float> alone = weights_on(1);
    BOOST_TEST(weights_on(2) == alone);
    options.learning_seed = 2;
    BOOST_TEST(weights_on(1) != alone);
}

BOOST_AUTO_TEST_CASE(a_class_without_examples_gets_no_output) {
    Examples examples = crossed_clouds(40);
    examples.names.insert(examples.names.begin(), "invisible");
    std::ranges::for_each(examples.labels, [](int& label) { ++label; });
    const LearnedObjects learned = learn_objects(examples, with_hidden({6})).learned;
    BOOST_TEST(learned.unseen == std::vector<std::string>{"invisible"});
    BOOST_TEST((learned.names == std::vector<std::string>{"same", "different"}));
    BOOST_TEST(discriminability(learned, examples, {}).confusion[1][1] == 1);
}

BOOST_AUTO_TEST_CASE(alpha_is_the_ratio_of_mean_weights) {
    // p(a | o) = 1 / (1 + exp(-rg)): 0.9, 0.5 and 0.2 for the three examples.
    const LearnedObjects learned{{"a", "b"}, {}, {{feature::rg, 0, 1}}, {{1, 2}, 1, {1, 0, 0, 0}}};
    Examples examples{{"b", "a"}, std::vector<ProtoObject>(3), {1, 1, 0}};
    examples.objects[0] = {.samples = 200, .features = {std::log(9.0F)}};
    examples.objects[1] = {.samples = 100, .features = {0}};
    examples.objects[2] = {.samples = 200, .features = {std::log(0.25F)}};
    const Discriminability result = discriminability(learned, examples, {2, 100, 200});
    const double a_among_b = 0.2 / ((0.9 + 0.5 * 0.5) / 2);
    const double b_among_a = ((0.1 + 0.5 * 0.5) / 2) / 0.8;
    BOOST_TEST(result.alpha(0, 1) == a_among_b, tt::tolerance(1e-5));
    BOOST_TEST(result.mu_alpha(1) == b_among_a, tt::tolerance(1e-5));
    BOOST_TEST(result.mu_alpha() == (a_among_b + b_among_a) / 2, tt::tolerance(1e-5));
}

BOOST_AUTO_TEST_CASE(grids_span_what_they_should) {
    const std::vector<PointDeg> thesis = grid_positions({39, 29, 0.5}, Positions::trained, {});
    BOOST_TEST(thesis.size() == 1131U);
    BOOST_TEST((thesis.front() == PointDeg{-9.5, 7}));
    BOOST_TEST((thesis.back() == PointDeg{9.5, -7}));
    const std::vector<PointDeg> between = grid_positions({39, 29, 0.5}, Positions::between, {});
    BOOST_TEST(between.size() == 38U * 28);
    BOOST_TEST((between.front() == PointDeg{-9.25, 6.75}));
    BOOST_TEST((grid_positions({4, 2, 0}, Positions::trained, {16, 12})[0] == PointDeg{-12, 6}));
}

BOOST_AUTO_TEST_SUITE_END()

#include "core/random.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <vector>

#include <boost/test/unit_test.hpp>

using namespace looknext;

BOOST_AUTO_TEST_SUITE(random_test)

BOOST_AUTO_TEST_CASE(each_key_changes_the_stream) {
    const std::set<std::uint64_t> first_draws{
        RandomStream(1, 2, 3, "a").bits(), RandomStream(9, 2, 3, "a").bits(),
        RandomStream(1, 9, 3, "a").bits(), RandomStream(1, 2, 9, "a").bits(),
        RandomStream(1, 2, 3, "b").bits(), RandomStream(2, 1, 3, "a").bits(),
        RandomStream(1, 3, 2, "a").bits()};
    BOOST_TEST(first_draws.size() == 7U);
    BOOST_TEST(first_draws.contains(RandomStream(1, 2, 3, "a").bits()));
}

// Kolmogorov-Smirnov at alpha = 0.01: D < 1.63 / sqrt(n). One draw from each of n streams, as
// trials use them.
BOOST_AUTO_TEST_CASE(first_normals_of_successive_trials_are_normal) {
    constexpr int count = 20000;
    std::vector<double> draws(count);
    for (int trial = 0; trial < count; ++trial) {
        draws[trial] = RandomStream(1, 1, trial, "test").normal();
    }
    std::ranges::sort(draws);
    double largest_gap = 0;
    for (int i = 0; i < count; ++i) {
        const double expected = 0.5 * std::erfc(-draws[i] / std::sqrt(2.0));
        largest_gap = std::max(largest_gap, std::abs(expected - (i + 0.5) / count));
    }
    BOOST_TEST(largest_gap < 1.63 / std::sqrt(count));
}

BOOST_AUTO_TEST_CASE(weighted_draws_follow_the_weights_and_skip_zeros) {
    RandomStream random(1, 0, 0, "test");
    const std::array weights{0.0, 1.0, 0.0, 3.0, 0.0};
    std::array<int, 5> counts{};
    for (int i = 0; i < 40000; ++i) {
        ++counts[random.weighted(weights)];
    }
    BOOST_TEST(counts[1] + counts[3] == 40000);
    BOOST_TEST(std::abs(counts[1] - 10000) < 350);  // 4 SD
}

BOOST_AUTO_TEST_CASE(shuffle_reaches_every_order) {
    RandomStream random(1, 0, 0, "test");
    std::set<std::array<int, 4>> orders;
    for (int i = 0; i < 500; ++i) {
        std::array order{1, 2, 3, 4};
        random.shuffle(order);
        orders.insert(order);
    }
    BOOST_TEST(orders.size() == 24U);
}

BOOST_AUTO_TEST_SUITE_END()

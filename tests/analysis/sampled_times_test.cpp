#include "analysis/statistics/dip.hpp"

#include <algorithm>

#include <boost/test/unit_test.hpp>

#include "core/random.hpp"

using namespace looknext;

namespace {

enum class Clock { exact, whole_ms, jittered };

// The share of 20 samples in which the test finds several peaks.
double share_found(double rate_hz, Clock clock, std::size_t count,
                   double (*latency_ms)(RandomStream&)) {
    constexpr int samples = 20;
    RandomStream random(1, static_cast<std::uint64_t>(rate_hz), count, "sampled latencies");
    double found = 0;
    for (int sample = 0; sample < samples; ++sample) {
        std::vector<double> times(count);
        for (double& time : times) {
            time = std::ceil(latency_ms(random) * rate_hz / 1000) * 1000 / rate_hz;
            time = clock == Clock::whole_ms   ? std::round(time)
                   : clock == Clock::jittered ? time + 0.4 * random.normal()
                                              : time;
        }
        std::ranges::sort(times);
        found += dip_test_of_times(times).p < 0.05 ? 1 : 0;
    }
    return found / samples;
}

double normal(RandomStream& random) {
    return 220 + 30 * random.normal();
}

double skewed(RandomStream& random) {
    return 150 + 12 * random.normal() - 50 * std::log(random.uniform());
}

double express_and_regular(RandomStream& random) {
    return random.uniform() < 0.4 ? 105 + 10 * random.normal() : 205 + 22 * random.normal();
}

}  // namespace

BOOST_AUTO_TEST_SUITE(sampled_times_test)

BOOST_AUTO_TEST_CASE(no_sampling_rate_makes_peaks_or_hides_them) {
    for (const double rate_hz : {30, 50, 60, 90, 120, 144, 250, 300, 600, 900, 1200, 2000}) {
        for (const Clock clock : {Clock::exact, Clock::whole_ms, Clock::jittered}) {
            BOOST_TEST_CONTEXT(rate_hz << " Hz, clock " << static_cast<int>(clock)) {
                BOOST_TEST(share_found(rate_hz, clock, 30, normal) <= 0.05);
                BOOST_TEST(share_found(rate_hz, clock, 400, normal) <= 0.05);
                BOOST_TEST(share_found(rate_hz, clock, 2000, skewed) <= 0.05);
                BOOST_TEST(share_found(rate_hz, clock, 400, express_and_regular) >= 0.9);
            }
        }
    }
}

BOOST_AUTO_TEST_CASE(times_from_a_fine_clock_are_tested_as_they_are) {
    RandomStream random(1, 0, 0, "fine");
    std::vector<double> times(300);
    std::ranges::generate(times, [&] { return express_and_regular(random); });
    std::ranges::sort(times);
    BOOST_TEST(dip_test_of_times(times).dip == dip_test(times).dip);
}

BOOST_AUTO_TEST_SUITE_END()

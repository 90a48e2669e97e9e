#include <algorithm>
#include <cmath>
#include <map>

#include <boost/test/unit_test.hpp>

#include "analysis/statistics/anova.hpp"
#include "analysis/statistics/bootstrap.hpp"
#include "analysis/statistics/dip.hpp"
#include "analysis/statistics/t_tests.hpp"
#include "analysis/statistics/two_samples.hpp"
#include "tests/support/close.hpp"

// The expected values are those of R 4.2.2 (t.test, p.adjust, quantile, ks.test, diptest::dip.test,
// car::Anova with type = 3) and, for the Wasserstein distance, of SciPy 1.10.1.

using namespace looknext;

namespace {

using Values = std::vector<double>;
constexpr double percent = 1e-7;

const Values first{212, 198, 240, 225, 205, 231, 219, 250};
const Values again{201, 195, 221, 228, 190, 215, 216, 229};
const Values other{188, 260, 197, 171, 243};

template <class Formula>
Values sorted_values(int count, const Formula& formula) {
    Values values;
    for (int i = 1; i <= count; ++i) {
        values.push_back(formula(static_cast<double>(i * i)));
    }
    std::ranges::sort(values);
    return values;
}

Values wave(int count) {
    return sorted_values(count, [](double x) { return std::sin(x); });
}

Values narrow_wave(int count) {
    return sorted_values(count, [](double x) { return 0.8 * std::sin(2 * x) + 0.1; });
}

// Eleven subjects in groups of 4, 4 and 3, each in 2 by 3 conditions.
std::vector<AnovaValue> mixed_table() {
    std::vector<AnovaValue> table;
    for (int s = 1; s <= 11; ++s) {
        for (int k = 1; k <= 6; ++k) {
            table.push_back({static_cast<std::size_t>(s),
                             {s > 8   ? "c"
                              : s > 4 ? "b"
                                      : "a",
                              k > 3 ? "2" : "1", std::to_string((k - 1) % 3)},
                             10 * std::sin(s * s + k * k * s) * (1 + k / 3.0) + 2 * k +
                                 5 * std::sin(s) + (s > 4 ? k : 0)});
        }
    }
    return table;
}

AnovaEffect effect(const Anova& result, const std::string& name) {
    const auto found = std::ranges::find(result.effects, name, &AnovaEffect::name);
    BOOST_REQUIRE(found != result.effects.end());
    return *found;
}

Values normals(RandomStream& random, std::size_t count, double mean = 0, double sd = 1) {
    Values values(count);
    std::ranges::generate(values, [&] { return mean + sd * random.normal(); });
    return values;
}

Values sorted(Values values) {
    std::ranges::sort(values);
    return values;
}

// Within three standard errors of the rate.
template <class Rejects>
void check_false_positives(const char* name, int runs, const Rejects& rejects, double rate = 0.05) {
    RandomStream random(1, 0, 0, name);
    double count = 0;
    for (int run = 0; run < runs; ++run) {
        count += rejects(random) ? 1 : 0;
    }
    BOOST_CHECK_MESSAGE(std::abs(count / runs - rate) < 3 * std::sqrt(rate * (1 - rate) / runs),
                        name << ": " << count / runs << " of " << runs);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(statistics_test)

BOOST_AUTO_TEST_CASE(t_tests_equal_r) {
    const TTest welch = welch_test(first, other);
    CHECK_CLOSE(welch.t(), 0.592536403725, percent);
    CHECK_CLOSE(welch.df, 5.098621048721, percent);
    CHECK_CLOSE(welch.p(), 0.578793790811, percent);
    CHECK_CLOSE(welch.interval().low, -35.450704220634, percent);
    const TTest paired = paired_test(first, again);
    CHECK_CLOSE(paired.p(), 0.0105383221425, percent);
    CHECK_CLOSE(paired.interval().high, 17.8849507260025, percent);
    CHECK_CLOSE(paired.equivalence_p({-5, 20}), 0.00924575869619, percent);
    CHECK_CLOSE(paired.effect_size, 3.4606478227445 / std::sqrt(8) * (1 - 3.0 / 27), percent);
    BOOST_CHECK(std::isnan(welch_test(first, Values{1}).p()));
}

BOOST_AUTO_TEST_CASE(holm_and_quantiles_equal_r) {
    const Values adjusted = holm_adjusted(Values{0.01, 0.04, std::nan(""), 0.03, 0.005, 0.6});
    for (const auto& [i, expected] :
         std::map<int, double>{{0, 0.04}, {1, 0.09}, {3, 0.09}, {4, 0.025}, {5, 0.6}}) {
        CHECK_CLOSE(adjusted[i], expected, percent);
    }
    BOOST_CHECK(std::isnan(adjusted[2]));
    Values values = first;
    CHECK_CLOSE(quantile_of(values, 0.1), 202.9, percent);
    CHECK_CLOSE(quantile_of(values, 0.9), 243, percent);
}

BOOST_AUTO_TEST_CASE(distances_between_distributions_equal_r_and_scipy) {
    CHECK_CLOSE(ks_distance(sorted(first), sorted(other)), 0.6, percent);
    CHECK_CLOSE(ks_p_value(0.6, 8, 5), 0.164724164724, percent);
    CHECK_CLOSE(ks_p_value(ks_distance(wave(40), narrow_wave(55)), 40, 55), 0.0483210094379,
                percent);
    CHECK_CLOSE(ks_p_value(ks_distance(wave(150), narrow_wave(120)), 150, 120), 0.000923949797472,
                1e-4);
    CHECK_CLOSE(wasserstein_distance(wave(150), narrow_wave(120)), 0.1497451827365291, percent);
    CHECK_CLOSE(wasserstein_distance(Values{1, 2, 2, 5}, Values{2, 2, 3}), 5.0 / 6, percent);
    CHECK_CLOSE(ks_distance(Values{1, 2, 2, 5}, Values{2, 2, 3}), 0.25, percent);
}

BOOST_AUTO_TEST_CASE(the_dip_equals_r) {
    CHECK_CLOSE(dip_test(sorted(first)).dip, 0.0625, percent);
    CHECK_CLOSE(dip_test(wave(30)).dip, 0.0886271711116, percent);
    BOOST_CHECK_SMALL(dip_test(wave(30)).p - 0.0483, 0.015);
    CHECK_CLOSE(dip_test(wave(150)).dip, 0.065647767439681, percent);
    CHECK_CLOSE(
        dip_test(sorted_values(500, [](double x) { return std::sin(x) + std::sin(2 * x); })).dip,
        0.032697195132190, percent);
    const DipTest skewed = dip_test(sorted_values(
        77, [](double x) { return std::sin(3 * x) + 1.1 * std::pow(std::sin(5 * x), 3); }));
    CHECK_CLOSE(skewed.dip, 0.0436733606511, percent);
    BOOST_CHECK_SMALL(skewed.p - 0.3436, 0.04);
}

BOOST_AUTO_TEST_CASE(rounding_does_not_pass_for_several_peaks) {
    RandomStream random(1, 0, 0, "rounded");
    Values latencies = normals(random, 120, 200, 20);
    std::ranges::transform(latencies, latencies.begin(),
                           [](double x) { return 17 * std::round(x / 17); });
    BOOST_CHECK_GT(dip_test(sorted(latencies)).p, 0.2);
}

BOOST_AUTO_TEST_CASE(mixed_anova_equals_r) {
    const Anova result = anova({"g", "A", "B"}, mixed_table());
    BOOST_CHECK_EQUAL(result.effects.size(), 7);
    CHECK_CLOSE(effect(result, "g").p, 0.4332660073017, percent);
    CHECK_CLOSE(effect(result, "A").f, 0.889180153840, percent);
    CHECK_CLOSE(effect(result, "B").greenhouse_geisser_epsilon, 0.570738016369, percent);
    CHECK_CLOSE(effect(result, "B").huynh_feldt_p, 0.1489851678968, percent);
    CHECK_CLOSE(effect(result, "g x B").greenhouse_geisser_p, 0.3661283227537, percent);
    CHECK_CLOSE(effect(result, "g x A x B").f, 2.726288803073, percent);
    CHECK_CLOSE(effect(result, "g x A x B").huynh_feldt_p, 0.0663594155771, percent);
    CHECK_CLOSE(effect(result, "g").partial_eta_squared, 466.479073914 / 2472.242851354, percent);
}

BOOST_AUTO_TEST_CASE(repeated_measures_anova_equals_r_and_copes_with_gaps) {
    std::vector<AnovaValue> table = mixed_table();
    for (AnovaValue& observation : table) {
        observation.levels[0].clear();
    }
    table.push_back({99, {"", "1", "1"}, 1000});
    const Anova result = anova({"g", "A", "B"}, table);
    BOOST_CHECK(result.subjects == 11 && result.incomplete_subjects == 1);
    CHECK_CLOSE(effect(result, "B").greenhouse_geisser_p, 0.144613522655, percent);
    CHECK_CLOSE(effect(result, "A x B").p, 0.23877159098697, percent);
    std::erase_if(
        table, [](const AnovaValue& row) { return row.levels[1] == "2" && row.levels[2] == "0"; });
    BOOST_CHECK_EQUAL(effect(anova({"g", "A", "B"}, table), "A + B").df, 4);
}

BOOST_AUTO_TEST_CASE(tests_of_means_reject_a_true_null_one_time_in_twenty) {
    check_false_positives("Welch", 4000, [](RandomStream& random) {
        const Values few = normals(random, 6, 0, 3);
        return welch_test(few, normals(random, 40)).p() < 0.05;
    });
    check_false_positives("paired", 4000, [](RandomStream& random) {
        const Values before = normals(random, 8);
        return paired_test(before, normals(random, 8)).p() < 0.05;
    });
    check_false_positives("TOST at its bound", 4000, [](RandomStream& random) {
        const Values shifted = normals(random, 30, 1);
        return welch_test(shifted, normals(random, 30)).equivalence_p({-1, 1}) < 0.05;
    });
    check_false_positives("Holm", 4000, [](RandomStream& random) {
        Values p(8);
        std::ranges::generate(p, [&] { return random.uniform(); });
        return std::ranges::min(holm_adjusted(p)) < 0.05;
    });
    // With eight subjects the method is a little liberal: plain resampling gives 5.8% of 12,000.
    check_false_positives(
        "bootstrap", 4000,
        [](RandomStream& random) {
            const Values few = normals(random, 8, 0, 2);
            const Interval interval =
                Bootstrap(random.bits()).interval(few, normals(random, 20), false);
            return interval.low > 0 || interval.high < 0;
        },
        0.058);
    check_false_positives("mixed ANOVA without sphericity", 1500, [](RandomStream& random) {
        std::vector<AnovaValue> table;
        for (std::size_t subject = 0; subject < 20; ++subject) {
            for (const int k : {1, 2, 3, 8}) {
                table.push_back(
                    {subject, {subject < 8 ? "a" : "b", std::to_string(k)}, k * random.normal()});
            }
        }
        return anova({"g", "k"}, table).effects.at(2).greenhouse_geisser_p < 0.05;
    });
}

BOOST_AUTO_TEST_CASE(tests_of_distributions_reject_a_true_null_one_time_in_twenty) {
    check_false_positives("KS", 2000, [](RandomStream& random) {
        const Values a = sorted(normals(random, 41));
        return ks_p_value(ks_distance(a, sorted(normals(random, 56))), 41, 56) < 0.05;
    });
    check_false_positives("KS with subjects who differ", 600, [](RandomStream& random) {
        std::vector<Values> a;
        std::vector<Values> b;
        for (int subject = 0; subject < 16; ++subject) {
            (subject < 6 ? a : b).push_back(normals(random, 15, random.normal()));
        }
        return ks_cluster_p_value(a, b, random) <= 0.05;
    });
    check_false_positives("dip", 1500, [](RandomStream& random) {
        Values values(160);
        std::ranges::generate(values, [&] { return random.uniform(); });
        return dip_test(sorted(values)).p < 0.05;
    });
}

BOOST_AUTO_TEST_CASE(a_central_range_is_two_quantiles) {
    RandomStream random(1, 0, 0, "range");
    for (int round = 0; round < 300; ++round) {
        Values values = normals(random, 1 + random.below(round % 2 == 0 ? 12 : 2000));
        if (round % 3 == 0) {
            std::ranges::transform(values, values.begin(),
                                   [](double value) { return std::round(value); });
        }
        const double tail = round % 10 == 0 ? 0 : random.uniform(0, 0.4);
        const Interval range = central_range(values, tail);
        BOOST_TEST(std::abs(range.low - quantile_of(values, tail)) < 1e-9);
        BOOST_TEST(std::abs(range.high - quantile_of(values, 1 - tail)) < 1e-9);
    }
}

BOOST_AUTO_TEST_SUITE_END()

#include <boost/math/distributions/non_central_t.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <boost/test/unit_test.hpp>

#include "data/csv_line.hpp"
#include "experiments/power/scores.hpp"
#include "tests/support/close.hpp"
#include "tests/support/command.hpp"

using namespace looknext;
using namespace looknext::test;

namespace {

// Normal scores with an SD of 1: one sample about `effect`, or two samples that far apart.
ScorePool normal_pool(std::uint64_t seed, std::size_t size, double effect, bool between) {
    RandomStream random(seed, 0, 0, "pool");
    ScorePool pool{.weights = between ? std::vector<double>{1, -1} : std::vector<double>{1}};
    for (std::size_t sample = 0; sample < pool.weights.size(); ++sample) {
        pool.groups.emplace_back();
        for (std::size_t i = 0; i < size; ++i) {
            pool.groups.back().push_back({random.normal() + (sample == 0 ? effect : 0), sample});
        }
    }
    return pool;
}

PowerRequest request_for(const std::string& measure, const std::string& factor) {
    return {.experiment = "time-pressure",
            .measure = measure,
            .factor = factor,
            .subjects = {4, 8},
            .repeats = {1, 4}};
}

// Of a two-sided t test at alpha = 0.05.
double noncentral_t_power(double df, double noncentrality) {
    const double critical = quantile(boost::math::students_t(df), 0.975);
    const boost::math::non_central_t t(df, noncentrality);
    return 1 - cdf(t, critical) + cdf(t, -critical);
}

// A 2 x 2 design in which the first `between` factors make groups of `size`. Values have an SD of 1
// about large main effects, and the last cell has the interaction.
Scoring::Subjects two_by_two(int between, std::size_t size, double interaction) {
    RandomStream random(1, between, 0, "two by two");
    Scoring::Subjects subjects;
    const int cells_each = 4 >> between;
    for (int first = 0; first < 4; first += cells_each) {
        for (std::size_t i = 0; i < size; ++i) {
            const double own = between < 2 ? 5 * random.normal() : 0;
            std::vector<double>& values = subjects.emplace_back(4, missing);
            for (int cell = first; cell < first + cells_each; ++cell) {
                values[cell] = own + 3 * cell + (cell == 3 ? interaction : 0) + random.normal();
            }
        }
    }
    return subjects;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(power_test)

// The true powers are those of the noncentral t distribution: 0.5645 for one sample of 20 with
// d = 0.5, and 0.5620 for two samples of 10 with d = 1, from which Welch's test loses about 0.005.
BOOST_AUTO_TEST_CASE(small_pools_give_the_true_power_on_average_and_intervals_that_hold_it) {
    struct Case {
        double effect;
        bool between;
        std::size_t subjects;
        double truth;
        double tolerance;
    };
    for (const Case& known : {Case{0, false, 20, 0.05, 0.01}, Case{0.5, false, 20, 0.5645, 0.025},
                              Case{1, true, 10, 0.557, 0.025}}) {
        constexpr int pools = 30;
        double mean = 0;
        int held = 0;
        for (std::uint64_t seed = 0; seed < pools; ++seed) {
            const Share power =
                power_of(normal_pool(seed, 60 * known.subjects, known.effect, known.between),
                         known.subjects, 0.05, {seed, 0, 0, "test"});
            mean += power.value / pools;
            held += power.interval.low < known.truth && known.truth < power.interval.high ? 1 : 0;
        }
        BOOST_CHECK_SMALL(mean - known.truth, known.tolerance);
        BOOST_CHECK_GE(held, 25);
    }
}

BOOST_AUTO_TEST_CASE(a_null_contrast_gives_five_percent_within_and_between_subjects) {
    // Left and right are mirror images, and the two groups differ in nothing that sets latency.
    PowerRequest between = request_for("latency_ms", "group");
    between.experiment.set("observer.task_midpoint_ms", 200);
    for (const PowerRequest& request : {request_for("latency_ms", "target_angle_deg"), between}) {
        const PowerResult result = estimate_power(request);
        BOOST_CHECK_EQUAL(result.between_subjects, request.factor == "group");
        for (const PowerPoint& point : result.points) {
            BOOST_CHECK_SMALL(point.power.value - 0.05, 0.02);
        }
    }
}

// In each design the interaction's standard error is 2 / sqrt(n), with n - 1 degrees of freedom for
// each group.
BOOST_AUTO_TEST_CASE(the_power_of_an_interaction_is_that_of_the_noncentral_t) {
    constexpr std::size_t n = 16;
    for (const int between : {0, 1, 2}) {
        const std::size_t groups = 1U << between;
        for (const double interaction : {0.0, 1.2}) {
            const Scoring::Subjects subjects = two_by_two(between, 4000 * n, interaction);
            const Scoring scoring({-1, 1}, 1, subjects);
            BOOST_TEST(scoring.has_within() == (between < 2));
            BOOST_TEST(scoring.has_between() == (between > 0));
            const ScorePool pool = scoring.scores_of(subjects, groups);
            const auto check = [&](const ScorePool& scores, double effect) {
                const double truth = noncentral_t_power(static_cast<double>(groups * (n - 1)),
                                                        effect * std::sqrt(n) / 2);
                const double power = power_of(scores, n, 0.05, {1, 0, 0, "test"}).value;
                BOOST_TEST_MESSAGE(between << " between, effect " << effect << ": " << power
                                           << " for " << truth);
                // Three standard errors of 10,000 experiments from 4,000 separate ones.
                BOOST_CHECK_SMALL(power - truth, 3 * std::sqrt(truth * (1 - truth) / 4000));
            };
            check(pool, interaction);
            check(with_effect(pool, 1.2 - interaction), 1.2 - interaction);
        }
    }
}

BOOST_AUTO_TEST_CASE(a_null_interaction_of_virtual_subjects_gives_five_percent) {
    for (const std::string tested :
         {"pace:target_angle_deg", "group=controls,patients:target_angle_deg"}) {
        PowerRequest request = request_for("latency_ms", "");
        request.subjects = {8};
        request.repeats = {2};
        set_tested_factors(request, tested);
        const PowerResult result = estimate_power(request);
        BOOST_TEST(result.mixed == tested.starts_with("group"));
        BOOST_TEST_MESSAGE(tested << ": " << result.points[0].power.value);
        BOOST_CHECK_SMALL(result.points[0].power.value - 0.05, 0.02);
    }
}

BOOST_AUTO_TEST_CASE(an_effect_that_rests_on_a_parameter_without_a_spread_says_so) {
    PowerRequest request{
        .experiment = "gap", .measure = "latency_ms", .subjects = {4}, .repeats = {10}};
    set_tested_factors(request, "fixation_offset_ms=-200,400");
    const PowerResult result = estimate_power(request);
    BOOST_TEST_REQUIRE(!result.unfitted.empty());
    BOOST_TEST(result.points[0].power_with_spread < result.points[0].power.value);
    const std::string strongest = result.unfitted[0].parameter;
    BOOST_TEST(strongest == "fovea_slowing");
    BOOST_TEST(contains(report_on(result).text, "rests on " + strongest));
    request.experiment.set("observer.spread." + strongest, 0.25);
    BOOST_TEST(!contains(report_on(estimate_power(request)).text, strongest));
}

BOOST_AUTO_TEST_CASE(power_grows_with_subjects_and_trials) {
    PowerRequest request = request_for("p_target", "rate");
    request.trend = true;
    request.repeats = {2, 12};
    request.where = {{"group", "patients"}};
    request.experiments = 40;
    const PowerResult result = estimate_power(request);
    BOOST_CHECK(!result.between_subjects);
    BOOST_CHECK_LT(result.effect_interval.high, 0);
    BOOST_CHECK_EQUAL(result.points.at(0).trials, 8);
    BOOST_CHECK_LT(result.points[1].power.value, result.points[3].power.value);
    BOOST_CHECK_LT(result.points[2].power.value, result.points[3].power.value);

    // Over the levels 4 and 6, the slope is half the contrast.
    request.trend = false;
    CHECK_CLOSE(estimate_power(request).effect, 2 * result.effect, 1e-6);

    const Report report = report_on(result);
    BOOST_CHECK(contains(report.text, "resembles people"));
    BOOST_CHECK(contains(report.files.back().content, "resembles people"));
    BOOST_CHECK(contains(csv_text(result.table()), "\n8,12,48,0."));
}

BOOST_AUTO_TEST_CASE(a_test_that_cannot_be_made_is_refused_with_its_cause) {
    const auto refusal = [](const PowerRequest& request) {
        return input_error_of([&] { estimate_power(request); });
    };
    BOOST_CHECK(contains(refusal(request_for("latency", "pace")), "latency_ms"));
    BOOST_CHECK(contains(refusal(request_for("latency_ms", "pase")), "did you mean 'pace'"));
    BOOST_CHECK(
        contains(refusal(request_for("rt_slope_ms_per_item", "pace")), "no subject has a value"));
    PowerRequest request = request_for("latency_ms", "pace");
    request.levels = {"relaxed", "hurry"};
    BOOST_CHECK(contains(refusal(request), "no such level"));
    request.levels = {"relaxed", "Relaxed"};
    BOOST_CHECK(contains(refusal(request), "levels that differ"));
    for (const auto& [tested, cause] : {std::pair("pace:pace", "named once"),
                                        {"pace:grop", "did you mean 'group'"},
                                        {"pace:group=patients", "two of its levels"},
                                        {"pace=1:2,1:3", "pace = 1:2: no such level"}}) {
        set_tested_factors(request, tested);
        BOOST_TEST(contains(refusal(request), cause), tested);
    }
    set_tested_factors(request, "pace");
    request.trend = true;
    BOOST_CHECK(contains(refusal(request), "a trend needs numbers"));
}

BOOST_AUTO_TEST_CASE(a_label_is_a_measure_and_a_mistyped_one_names_the_others) {
    PowerRequest request{.experiment = "onset-capture",
                         .measure = "p_first_target",
                         .factor = "onset",
                         .subjects = {2},
                         .repeats = {1},
                         .experiments = 20};
    const double by_label = estimate_power(request).effect;
    request.measure = "p_target";
    BOOST_TEST((by_label != 0 && by_label == estimate_power(request).effect));
    request.measure = "p_first_traget";
    BOOST_TEST(contains(input_error_of([&] { estimate_power(request); }), "the labels are"));
}

BOOST_AUTO_TEST_SUITE_END()

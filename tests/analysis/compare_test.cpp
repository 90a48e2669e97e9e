#include "analysis/compare/compare.hpp"

#include <algorithm>

#include <boost/test/unit_test.hpp>

#include "analysis/compare/scanpaths/fixation_map.hpp"
#include "analysis/compare/scanpaths/multimatch.hpp"
#include "analysis/compare/scanpaths/sequences.hpp"
#include "analysis/compare/simulated_experiments.hpp"
#include "core/text.hpp"
#include "report/report.hpp"
#include "tests/support/close.hpp"
#include "tests/support/command.hpp"
#include "tests/support/made_trials.hpp"

using namespace looknext;
using namespace looknext::test;

namespace {

std::vector<Fixation> path(const std::vector<PointDeg>& places) {
    return trial_through(nullptr, places).fixations;
}

// Subjects look at the distractor and then at the target, or the other way round. Their latencies
// differ by an SD of 10 ms, and are 20 ms longer on the right.
std::vector<Trial> study(int subjects, int repeats, double latency_ms, bool target_first,
                         RandomStream random) {
    std::vector<Trial> trials;
    for (int subject = 1; subject <= subjects; ++subject) {
        const double own_ms = latency_ms + 10 * random.normal();
        for (int i = 0; i < 2 * repeats; ++i) {
            const double x = i % 2 == 0 ? -8 : 8;
            const auto near = [&](double y) {
                return PointDeg{x + 0.3 * random.normal(), y + 0.3 * random.normal()};
            };
            const double y = target_first ? 5 : -5;
            trials.push_back(trial_through(discs_at({{x, 5}, {x, -5}}, 1), {near(y), near(-y)},
                                           own_ms + 20 * (i % 2) + 15 * random.normal()));
            trials.back().subject = std::to_string(subject);
            trials.back().number = i + 1;
            trials.back().factors = {x < 0 ? "left" : "right"};
        }
    }
    return trials;
}

TrialSource source_of(const char* name, bool simulated, std::vector<Trial> trials) {
    return {{.name = name,
             .simulated = simulated,
             .source = name,
             .factors = {"side"},
             .conditions = {"side"}},
            std::move(trials)};
}

struct Sources {
    TrialSource people = source_of("people", false, study(8, 10, 200, false, {1, 0, 0, ""}));
    TrialSource alike = source_of("alike", true, study(40, 10, 200, false, {2, 0, 0, ""}));
    Comparison result;
};

// From the first row with these values.
double value(Table table, const std::string& column, const Where& where) {
    for (const auto& [name, text] : where) {
        table = table.where(name, {text});
    }
    return table.number(0, column);
}

std::string page_of(const Comparison& comparison) {
    return report_on(comparison).files.back().content;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(compare_test)

BOOST_AUTO_TEST_CASE(multimatch_is_symmetric_and_a_path_matches_itself) {
    RandomStream random(1, 0, 0, "paths");
    const auto random_path = [&] {
        std::vector<PointDeg> places(1 + random.below(12));
        std::ranges::generate(
            places, [&] { return PointDeg{random.uniform(-9, 9), random.uniform(-9, 9)}; });
        return path(places);
    };
    for (int i = 0; i < 300; ++i) {
        const auto fixations = random_path();
        const VectorPath a(fixations, Simplification{.amplitude_deg = 6});
        const VectorPath b(random_path());
        const MultiMatch self = multimatch(a, a, 30).value();
        BOOST_CHECK_EQUAL(
            self.vector + self.direction + self.length + self.position + self.duration, 5);
        BOOST_CHECK_EQUAL(multimatch(a, b, 30)->position, multimatch(b, a, 30)->position);
        const PointDeg end = a.steps().back().start + a.steps().back().vector;
        BOOST_CHECK_SMALL(distance_deg(end, fixations.back().position), 1e-9);
    }
}

BOOST_AUTO_TEST_CASE(short_and_collinear_paths_have_stated_results) {
    const VectorPath right(path({{3, 0}}));
    BOOST_CHECK(!multimatch(VectorPath(path({})), right, 30));
    const MultiMatch opposite = multimatch(VectorPath(path({{-6, 0}})), right, 30).value();
    BOOST_CHECK(opposite.direction == 0 && opposite.position == 1);
    CHECK_CLOSE(opposite.vector, 1 - 9.0 / 60, 1e-9);
    const VectorPath merged(path({{1, 0}, {2, 0}, {2, 0}, {3, 0}}),
                            Simplification{.amplitude_deg = 5});
    BOOST_CHECK_EQUAL(multimatch(merged, right, 30)->vector, 1);
}

BOOST_AUTO_TEST_CASE(sequence_measures_match_worked_examples) {
    // Regions are 2 degrees wide. Two pairs align: one in the same region, one a region apart.
    const auto regions = [](const std::vector<PointDeg>& places, double bin_ms) {
        return region_sequence(std::span<const Fixation>(path(places)).subspan(1), {12, 8}, bin_ms);
    };
    CHECK_CLOSE(scanmatch(regions({{1, 1}, {-11, -7}, {9, 1}}, 0), regions({{1, 1}, {11, 1}}, 0)),
                (3.5 + 2.5) / (3 * 3.5), 1e-9);
    BOOST_CHECK_EQUAL(regions({{99, 99}}, 50).size(), 3);
    BOOST_CHECK_EQUAL(warping_distance_deg(path({{4, 0}, {5, 0}, {9, 0}}), path({{4, 0}, {9, 3}})),
                      4);
    const Trial trial =
        trial_through(discs_at({{5, 0}, {0, 5}}), {{0, 5}, {0, 4.5}, {9, 9}, {5, 0}});
    BOOST_CHECK(item_sequence(trial, {}) == (std::vector{2, 1}));
    BOOST_CHECK_EQUAL(edit_similarity({1, 2, 3, 4}, {2, 3, 5}), 0.5);
}

BOOST_AUTO_TEST_CASE(map_scores_match_the_closed_forms_for_one_gaussian) {
    const std::vector<Fixation> peak{{{0.25, 0.25}}};
    FixationMap map({10, 10}, 1);
    map.add(peak);
    // On 400 square degrees, the map's mean is 2 pi / 400 and its mean square pi / 400.
    const double mean = 2 * pi / 400;
    const MapScore top = map.scores(peak)[0];
    CHECK_CLOSE(top.nss, (1 - mean) / std::sqrt(pi / 400 - mean * mean), 0.01);
    CHECK_CLOSE(top.information_gain_bits, std::log2(0.9 / mean + 0.1), 0.01);
    CHECK_CLOSE(map.scores(path({{3.25, 0.25}}))[1].auc, 1 - 9 * pi / 400, 0.3);
    map.add(peak, -1);
    BOOST_CHECK(map.scores(peak)[0].nss == 0 && map.scores(peak)[0].auc == 0.5);
}

BOOST_AUTO_TEST_CASE(people_from_the_models_population_fall_outside_one_time_in_twenty) {
    constexpr int runs = 400;
    const Measure latency = measure_named("latency_ms");
    double outside = 0;
    for (std::uint64_t run = 0; run < runs; ++run) {
        const MeasureTable people = table_of({}, study(10, 2, 200, false, {run, 0, 0, "people"}));
        const MeasureTable model = table_of({}, study(30, 10, 200, false, {run, 0, 0, "model"}));
        const SubjectValues own = people.measure(latency.name, {})[0];
        RandomStream random(run, 0, 0, "trials");
        const auto means = SimulatedExperiments(10, 30, {run, 0, 0, "subjects"})
                               .means(latency, own, model.groups({})[0], random);
        outside += std::abs(share_below(means, mean_of(own.values)) - 0.5) > 0.475 ? 1 : 0;
    }
    BOOST_TEST_MESSAGE("outside: " << outside / runs);
    BOOST_CHECK_SMALL(outside / runs - 0.05, 3 * std::sqrt(0.05 * 0.95 / runs));
}

BOOST_FIXTURE_TEST_CASE(a_model_like_people_is_told_from_one_that_is_not, Sources) {
    const TrialSource unlike = source_of("unlike", true, study(40, 10, 260, true, {3, 0, 0, ""}));
    result = compare({alike, unlike, people}, {.equivalence = {{"latency_ms", {-25, 25}}}});
    const Where good{{"measure", "latency_ms"}, {"folder", "alike"}};
    const Where bad{{"measure", "latency_ms"}, {"folder", "unlike"}};
    BOOST_CHECK_GT(value(result.agreement, "farther", good), 0.01);
    BOOST_CHECK_EQUAL(value(result.agreement, "farther", bad), 0);
    BOOST_CHECK_EQUAL(value(result.predictive_check, "percentile", bad), 0);
    BOOST_CHECK_SMALL(value(result.differences, "difference", bad) - 60, 12.0);
    BOOST_CHECK_LT(value(result.differences, "tost_holm_p", good), 0.05);
    BOOST_CHECK_GT(value(result.differences, "tost_p", bad), 0.95);
    BOOST_CHECK_SMALL(value(result.contrasts, "difference", good) - 20, 4.0);
    BOOST_CHECK_LT(
        value(result.anova, "gg_p",
              {{"measure", "latency_ms"}, {"folders", "people and unlike"}, {"effect", "folder"}}),
        1e-6);
    BOOST_CHECK_SMALL(value(result.distributions, "wasserstein",
                            {{"variable", "latency_ms"}, {"folder", "unlike"}}) -
                          60,
                      12.0);
    for (const char* measure :
         {"multimatch_mean", "scanmatch", "edit_similarity", "dtw_deg", "nss", "auc"}) {
        BOOST_CHECK_SMALL(value(result.scanpaths, "share_of_ceiling",
                                {{"measure", measure}, {"folder", "alike"}}) -
                              1,
                          0.05);
    }
    BOOST_CHECK_EQUAL(
        value(result.scanpaths, "mean", {{"measure", "edit_similarity"}, {"folder", "unlike"}}), 0);
    BOOST_CHECK_EQUAL(value(result.scanpaths, "floor", {{"measure", "auc"}}), 0.5);
    BOOST_CHECK(contains(page_of(result), "SIMULATED data: alike, unlike"));
}

BOOST_FIXTURE_TEST_CASE(the_ceiling_leaves_the_subject_out, Sources) {
    std::vector<Trial> trials = study(2, 1, 200, false, {1, 0, 0, ""});
    trials[2].fixations = trials[3].fixations = path({{0, 9}});
    result = compare({source_of("two", false, trials)});
    BOOST_CHECK_LT(value(result.scanpaths, "ceiling", {{"measure", "nss"}}), 0);
    BOOST_CHECK_EQUAL(value(result.scanpaths, "ceiling", {{"measure", "edit_similarity"}}), 0);
}

BOOST_FIXTURE_TEST_CASE(exclusions_apply_to_both_sides_and_results_repeat, Sources) {
    const CompareOptions options{.exclusions = {.latency_ms = {0, 210}}, .paired = true};
    result = compare({people, alike}, options);
    for (const auto& [name, trials] :
         {std::pair("people", study(8, 10, 200, false, {1, 0, 0, ""})),
          std::pair("alike", study(40, 10, 200, false, {2, 0, 0, ""}))}) {
        BOOST_CHECK_EQUAL(
            value(result.exclusions, "trials", {{"folder", name}, {"reason", "latency too long"}}),
            std::ranges::count_if(
                trials, [](const Trial& trial) { return trial.saccades[0].onset_ms > 210; }));
    }
    BOOST_CHECK_EQUAL(
        value(result.differences, "df", {{"measure", "latency_ms"}, {"test", "paired"}}), 7);
    const std::string first = page_of(result);
    result = compare({people, alike}, options);
    BOOST_CHECK(first == page_of(result));
}

BOOST_FIXTURE_TEST_CASE(where_keeps_any_of_the_listed_values, Sources) {
    result = compare({people}, {.where = {{"side", "up, Left"}}});
    BOOST_CHECK_EQUAL(value(result.exclusions, "trials", {{"reason", "kept"}}), 80);
}

BOOST_FIXTURE_TEST_CASE(what_cannot_be_compared_is_named, Sources) {
    const auto error = [&](const TrialSource& other, const CompareOptions& options) {
        return input_error_of([&] { result = compare({people, other}, options); });
    };
    std::vector<Trial> trials = study(1, 1, 200, false, {1, 0, 0, ""});
    trials[0].factors = trials[1].factors = {"up"};
    BOOST_CHECK(contains(error(source_of("up", true, trials), {}), "no condition in common"));
    BOOST_CHECK(contains(error(alike, {.match = {"sied"}}), "side"));
    BOOST_CHECK(contains(error(alike, {.exclusions = {.max_start_error_deg = -1}}), "leave none"));
    BOOST_CHECK(contains(input_error_of([] { compare({}); }), "nothing to compare"));
}

BOOST_FIXTURE_TEST_CASE(sources_of_one_name_are_told_apart, Sources) {
    result = compare({alike, alike, people});
    BOOST_TEST(result.sources.text(1, "folder") == "alike (2)");
    BOOST_TEST(result.sources.text(2, "folder") == "alike (3)");
}

BOOST_AUTO_TEST_CASE(fixations_off_the_screen_are_counted_and_are_in_no_map) {
    const auto compared = [](const std::vector<PointDeg>& lost) {
        std::vector<Trial> trials;
        for (const int subject : {1, 2, 3}) {
            std::vector<PointDeg> places{{-9 + 0.2 * subject, 6}};
            places.append_range(lost);
            trials.push_back(trial_through(discs_at({{-9, 6}}), places));
            trials.back().subject = std::to_string(subject);
            trials.back().factors = {"left"};
        }
        return compare({source_of("people", false, trials)});
    };
    const Comparison clean = compared({});
    // The second is near enough for its blur to reach the screen.
    const Comparison lost = compared({{-118, 114}, {16.5, 0}});
    for (const char* measure : {"nss", "auc", "information_gain_bits"}) {
        BOOST_TEST(value(lost.scanpaths, "mean", {{"measure", measure}}) ==
                   value(clean.scanpaths, "mean", {{"measure", measure}}));
    }
    BOOST_TEST(contains(report_on(lost).text, "6 of 9 fixations are off the screen"));
    BOOST_TEST(!contains(report_on(clean).text, "off the screen"));
}

// Everyone looks left for a cup and right for a clock, so only pooling lowers the similarity.
BOOST_AUTO_TEST_CASE(tasks_on_one_picture_are_never_pooled) {
    const auto source = [](const char* name, const std::string& factor, bool with_scenes) {
        std::vector<Trial> trials;
        for (int i = 0; i < 8; ++i) {
            const PointDeg place{i % 2 == 0 ? -9.0 : 9.0, 0};
            const auto scene = discs_at({place}, 1);
            scene->backdrop = {"room.png", 100};
            scene->items[0].look.shape = Shape::area;
            trials.push_back(trial_through(with_scenes ? scene : nullptr, {place}));
            trials.back().subject = std::to_string(i / 2);
            trials.back().factors = {"room.png", i % 2 == 0 ? "cup" : "clock"};
        }
        return TrialSource({.name = name,
                            .source = name,
                            .factors = {"image", factor},
                            .input_hashes = {{"room.png", "0"}}},
                           trials);
    };
    const auto distance_deg = [](const Comparison& result, const char* folder) {
        return value(result.scanpaths, "mean", {{"measure", "dtw_deg"}, {"folder", folder}});
    };
    const char* ceiling = "ceiling: other subjects";
    for (const auto& [factor, with_scenes] : {std::pair("task", false), {"block", true}}) {
        const Comparison result =
            compare({source("a", factor, with_scenes), source("b", factor, with_scenes)},
                    {.match = {"image"}});
        BOOST_TEST(distance_deg(result, ceiling) == 0);
        BOOST_TEST(distance_deg(result, "b") == 0);
    }
    // A model that knows of no task is scored on each, and does not make people's a single one.
    const Comparison untold = compare({source("a", "task", false), source("b", "block", false)});
    BOOST_TEST(distance_deg(untold, ceiling) == 0);
    CHECK_CLOSE(distance_deg(untold, "b"), 9, 1e-6);
    const Comparison unknown = compare({source("a", "block", false), source("b", "task", false)});
    BOOST_TEST(contains(join(unknown.notes, ""), "The scanpaths of b are not compared"));
}

BOOST_AUTO_TEST_SUITE_END()

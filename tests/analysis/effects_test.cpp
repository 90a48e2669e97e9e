#include "analysis/effects.hpp"

#include <boost/test/unit_test.hpp>

#include "analysis/measures/time_course.hpp"
#include "analysis/measures/within_subjects.hpp"
#include "analysis/summary.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "io/results/csv_reader.hpp"
#include "tests/support/close.hpp"
#include "tests/support/command.hpp"
#include "tests/support/made_trials.hpp"

using namespace looknext;
using namespace looknext::test;

namespace {

// One of the tables that afex/make.R wrote: subject, the factors, value.
struct Design {
    explicit Design(const std::string& name) {
        CsvReader file(source_file("tests/analysis/afex/" + name + ".csv"));
        factors = {file.columns().begin() + 1, file.columns().end() - 1};
        std::map<Levels, SubjectValues> by_levels;
        while (file.next()) {
            Levels levels;
            for (const std::string& factor : factors) {
                levels.emplace_back(file.text(file.column(factor)));
            }
            SubjectValues& cell =
                by_levels.try_emplace(levels, SubjectValues{levels}).first->second;
            cell.subjects.push_back(static_cast<std::uint32_t>(file.number(0)));
            cell.values.push_back(file.number(file.column("value")));
        }
        for (const auto& entry : by_levels) {
            cells.push_back(entry.second);
        }
    }

    Names factors;
    std::vector<SubjectValues> cells;
};

// By effect and `at`, then by statistic.
using Expected = std::map<std::pair<std::string, std::string>, std::map<std::string, double>>;

Expected found_by_r(const std::string& design) {
    Expected expected;
    for (CsvReader file(source_file("tests/analysis/afex/expected.csv")); file.next();) {
        if (file.text(0) == design) {
            expected[{std::string(file.text(1)), std::string(file.text(2))}]
                    [std::string(file.text(3))] = file.number(4);
        }
    }
    return expected;
}

// Subjects whose gain is `gain_at` their latency, plus noise.
MeasureTable gains_over_latency(double (*gain_at)(double), RandomStream random) {
    std::vector<Trial> trials;
    for (int subject = 0; subject < 12; ++subject) {
        const double own = 0.05 * random.normal();
        for (int i = 0; i < 100; ++i) {
            const double latency_ms = random.uniform(100, 300);
            const double gain = gain_at(latency_ms) + own + 0.05 * random.normal();
            trials.push_back(trial_through(discs_at({{10, 0}}, 1), {{10 * gain, 0}}, latency_ms));
            trials.back().subject = std::to_string(subject);
        }
    }
    return table_of({}, trials);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(effects_test)

BOOST_AUTO_TEST_CASE(anovas_simple_effects_and_contrasts_equal_afex_and_emmeans) {
    for (const std::string name : {"within", "mixed", "between"}) {
        const Design design(name);
        const Expected expected = found_by_r(name);
        const Effects effects = effects_in("value", design.factors, design.cells);
        BOOST_TEST(effects.anova.size() == (1U << design.factors.size()) - 1);
        BOOST_TEST(effects.incomplete_subjects == (name == "mixed" ? 1U : 0U));
        BOOST_TEST(effects.simple.size() >= 5U);
        std::size_t compared = 0;
        const auto check = [&](const Table& table, std::size_t row, const std::string& effect) {
            const auto found = expected.find({effect, table.text(row, "at")});
            BOOST_TEST_REQUIRE((found != expected.end()),
                               effect << " at " << table.text(row, "at"));
            for (const auto& [statistic, value] : found->second) {
                BOOST_TEST_CONTEXT(name << ": " << statistic << " of " << effect << " at "
                                        << table.text(row, "at")) {
                    CHECK_CLOSE(table.number(row, statistic), value, 1e-6);
                }
                ++compared;
            }
        };
        const Table anova = anova_table({&effects, 1});
        for (std::size_t row = 0; row < anova.size(); ++row) {
            check(anova, row, anova.text(row, "effect"));
        }
        const Table contrasts = contrast_table({&effects, 1});
        for (std::size_t row = 0; row < contrasts.size(); ++row) {
            check(contrasts, row,
                  fmt::format("{} {} - {}", contrasts.text(row, "factor"),
                              contrasts.text(row, "level"), contrasts.text(row, "against")));
        }
        BOOST_TEST_MESSAGE(name << ": " << compared << " numbers");
        BOOST_TEST(compared > 100U);
    }
}

BOOST_AUTO_TEST_CASE(within_subject_intervals_equal_afex) {
    const Design design("within");
    const Expected expected = found_by_r("within");
    const std::vector<Estimate> estimates = within_subject_estimates(design.cells).value();
    for (std::size_t i = 0; i < estimates.size(); ++i) {
        CHECK_CLOSE(estimates[i].interval.low,
                    expected.at({"bar", join(design.cells[i].levels, ", ")}).at("low"), 1e-7);
    }
    BOOST_TEST(!within_subject_estimates(Design("between").cells));
}

BOOST_AUTO_TEST_CASE(what_cannot_be_tested_says_why) {
    Design design("within");
    BOOST_TEST(contains(effects_in("", design.factors, std::span(design.cells).first(1)).obstacle,
                        "one condition"));
    design.cells[0].values.resize(1);
    BOOST_TEST(
        contains(effects_in("", design.factors, design.cells).obstacle, "9 of 10 subjects lack"));
}

// A Gaussian kernel leaves a straight line as it is, away from the ends.
BOOST_AUTO_TEST_CASE(the_band_of_a_smooth_curve_holds_the_true_line) {
    const auto line = [](double latency_ms) { return 0.5 + 0.002 * latency_ms; };
    double points = 0;
    double held = 0;
    double width = 0;
    for (std::uint64_t seed = 0; seed < 100; ++seed) {
        const MeasureTable table = gains_over_latency(line, {seed, 0, 0, "course"});
        for (const auto& [latency_ms, estimate] :
             time_course(measure_named("gain"), table.groups({})[0], 10)) {
            if (std::abs(latency_ms - 200) < 60) {
                ++points;
                held += estimate.interval.low < line(latency_ms) &&
                                line(latency_ms) < estimate.interval.high
                            ? 1
                            : 0;
                width += estimate.sem;
            }
        }
    }
    BOOST_CHECK_SMALL(held / points - 0.95, 0.045);
    CHECK_CLOSE(width / points, 0.05 / std::sqrt(12), 15);
}

// `strong` acts only in an interaction with `partner`, so pooling either would hide both.
BOOST_AUTO_TEST_CASE(default_figures_show_the_largest_effects) {
    std::vector<Trial> trials;
    for (int i = 0; i < 3 * 48; ++i) {
        const int idle = i % 4;
        const int strong = i / 4 % 2;
        const int partner = i / 8 % 2;
        const int weak = i / 16 % 3;
        const int subject = i / 48;
        trials.push_back(
            trial_through(nullptr, {{8, 0}}, 200 + 60 * (strong ^ partner) + 9 * weak + subject));
        trials.back().subject = std::to_string(subject);
        trials.back().factors = {std::to_string(idle), std::to_string(weak),
                                 strong != 0 ? "a" : "b", partner != 0 ? "a" : "b"};
    }
    const FigurePlan plan =
        default_figures(table_of({"idle", "weak", "strong", "partner"}, trials)).at(0);
    BOOST_TEST(plan.x == "weak");
    BOOST_TEST((plan.by.size() == 2 && holds(plan.by, "strong") && holds(plan.by, "partner")));
    BOOST_TEST(plan.panels.size() == 1U);
}

BOOST_AUTO_TEST_SUITE_END()

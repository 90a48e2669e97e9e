#include <set>

#include <boost/test/unit_test.hpp>

#include "analysis/measures/measure_table.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "io/results/results.hpp"
#include "tests/support/command.hpp"

using namespace looknext;
using namespace looknext::test;
namespace fs = std::filesystem;

namespace {

/// A copy of the experiments in summaries/, as the current folder.
struct Desk {
    Desk() {
        fs::copy(source_file("tests/cli/summaries"), scratch.path());
        fs::current_path(scratch.path());
    }
    ~Desk() { fs::current_path(before); }

    static std::string succeeds(const std::string& command) {
        const ProcessResult result = run_looknext(split(command, ' '));
        BOOST_TEST_REQUIRE(result.status == 0, command << ": " << result.errors);
        return result.output + result.errors;
    }
    static std::string refusal(const std::string& command) {
        const ProcessResult result = run_looknext(split(command, ' '));
        BOOST_TEST(result.status == 2, command);
        return result.errors;
    }
    static double mean(const fs::path& folder, const char* measure, const Where& where = {}) {
        return MeasureTable(folder).measure(measure, {}, where).at(0).estimate().mean;
    }
    static bool summarises(const fs::path& folder, const std::string& measure) {
        return contains(read_file(folder / "summary.csv"), measure + ",");
    }
    static Levels column(const fs::path& folder, const std::string& factor) {
        const TrialSource trials = open_results(folder);
        Levels levels;
        trials.for_each([&](Trial&& trial) {
            levels.push_back(pick_levels(trials.info().factors, trial.factors, {factor})[0]);
        });
        return levels;
    }

    fs::path before = fs::current_path();
    ScratchFolder scratch;
};

const std::string short_search =
    "run long-search.toml --subjects 1 --set repeats=3 --set factors.n=[20,100] ";

}  // namespace

BOOST_FIXTURE_TEST_SUITE(summaries_test, Desk)

BOOST_AUTO_TEST_CASE(letters_of_two_cases_are_two_conditions) {
    succeeds("run letter-case.toml --out r");
    BOOST_TEST(std::abs(mean("r", "amplitude_deg", {{"letter", "A"}}) - 4) < 1);
    BOOST_TEST(std::abs(mean("r", "amplitude_deg", {{"letter", "a"}}) - 10) < 1);
    BOOST_TEST(contains(read_file("r/summary.csv"), "\na,gain,"));
    succeeds("run letter-case.toml --trials-from r --out again");
    succeeds("compare r again --out both");
    BOOST_TEST((contains(read_file("both/differences.csv"), "\nA,") &&
                contains(read_file("both/differences.csv"), "\na,")));
    succeeds("compare r again --where letter=a --out one");
    BOOST_TEST(!contains(read_file("one/differences.csv"), "\nA,"));
    BOOST_TEST(contains(succeeds("power letter-case.toml --measure amplitude_deg --contrast "
                                 "letter=A,a --subjects 2 --repeats 2 --experiments 20"),
                        "minus that at A: 5."));
}

BOOST_AUTO_TEST_CASE(a_comparison_keeps_the_conditions_that_another_folder_only_has_as_factors) {
    succeeds("run letter-case.toml --out by-letter");
    succeeds("run letter-case.toml --set measures.by=['e'] --out by-place");
    BOOST_TEST(contains(succeeds("compare by-letter by-place"), "matched by letter"));
}

BOOST_AUTO_TEST_CASE(loose_matches_join_sources_unless_they_are_ambiguous) {
    for (const auto& [name, levels] :
         {std::pair("two", "['None','none']"), {"one", "['NONE']"}, {"other", "['none']"}}) {
        succeeds(fmt::format("run levels.toml --set factors.cue={} --out {}", levels, name));
    }
    succeeds("compare one other --out joined");
    BOOST_TEST(contains(read_file("joined/differences.csv"), "\nNONE,"));
    succeeds("compare two other --out exact");
    BOOST_TEST(!contains(read_file("exact/differences.csv"), "\nNone,"));
    BOOST_TEST(contains(refusal("compare two one"), "ambiguous"));
    BOOST_TEST(contains(refusal("compare one two"), "ambiguous"));
    BOOST_TEST(contains(refusal("compare two --where cue=NONE"), "ambiguous"));
    BOOST_TEST(
        contains(refusal("power levels.toml --measure gain --contrast cue=NONE,NA"), "ambiguous"));
}

BOOST_AUTO_TEST_CASE(levels_return_from_exports_and_conditions_files) {
    succeeds("run levels.toml --subjects 1 --out r");
    const Levels levels = column("r", "cue");
    BOOST_TEST(std::set(levels.begin(), levels.end()).size() == 5U);
    for (const std::string format : {"asc", "bids", "psychopy"}) {
        succeeds(fmt::format("export r --format {0} --out {0}", format));
    }
    succeeds("import asc/simulated-1.asc --out from-asc");
    succeeds("import bids --out from-bids");
    BOOST_TEST((column("from-asc", "cue") == levels && column("from-bids", "cue") == levels));

    const std::string display =
        "subjects = 1\nshuffle = false\n[trial]\nmax_saccades = 1\n[display]\nparadigm = "
        "'eccentricity'\neccentricity_deg = ";
    scratch.write("back.toml", "conditions = 'psychopy/conditions.csv'\n" + display + "6\n");
    succeeds("run back.toml --out back");
    BOOST_TEST((column("back", "cue") == levels));

    scratch.write("rows.csv", "e,on\n4.5,TRUE\n4.50,true\n007,1\n");
    scratch.write("rows.toml", "conditions = 'rows.csv'\n" + display + "'$e * $on'\n");
    succeeds("run rows.toml --out rows");
    succeeds("run --trials-from rows --out again");
    for (const char* folder : {"rows", "again"}) {
        BOOST_TEST(join(concat(column(folder, "e"), column(folder, "on")), " ") ==
                   "4.5 4.50 007 TRUE true 1");
    }
}

BOOST_AUTO_TEST_CASE(a_long_search_has_the_slope_of_one_without_limits) {
    BOOST_TEST(!contains(succeeds(short_search + "--out default"), "p_cut_off"));
    succeeds(short_search +
             "--set trial.max_saccades=10000 --set trial.time_limit_ms=3600000 --out free");
    BOOST_TEST((read_file("default/summary.csv") == read_file("free/summary.csv")));
    BOOST_TEST(mean("default", "saccades", {{"n", "100"}, {"present", "false"}}) > 50);
    BOOST_TEST(mean("default", "p_cut_off") == 0);

    const std::string text = succeeds(short_search + "--set trial.max_saccades=4 --out cut");
    BOOST_TEST(mean("cut", "p_cut_off", {{"n", "100"}, {"present", "false"}}) == 1);
    for (const std::string& shown : {text, read_file("cut/report.html")}) {
        BOOST_TEST((contains(shown, "p_cut_off") && contains(shown, "A limit cut trials off")));
    }
    BOOST_TEST(contains(succeeds("compare default cut"), "cut: A limit cut trials off"));
}

BOOST_AUTO_TEST_CASE(trials_that_nothing_can_end_have_a_length_and_no_cut_off) {
    const std::string guessing = short_search + "--set observer.model=random ";
    succeeds(guessing + "--out plain");
    BOOST_TEST(mean("plain", "saccades") <= 50);
    succeeds(guessing + "--set trial.time_limit_ms=60000 --out viewing");
    BOOST_TEST(mean("viewing", "saccades") > 80);
    succeeds(short_search + "--set trial.max_saccades=1 --out first");
    for (const char* folder : {"plain", "viewing", "first"}) {
        for (const char* measure :
             {"p_cut_off", "error_rate", "rt_ms", "fixations_slope_per_item"}) {
            BOOST_TEST(!summarises(folder, measure), folder << ": " << measure);
        }
    }
    succeeds(guessing + "--set trial.stop_at_target=true --out stopped");
    BOOST_TEST(mean("stopped", "p_cut_off", {{"present", "true"}}) < 0.2);
    BOOST_TEST(mean("stopped", "saccades", {{"present", "false"}}) <= 50);
    BOOST_TEST(!summarises("stopped", "error_rate"));
}

BOOST_AUTO_TEST_CASE(people_who_gave_no_response_have_no_error_rate) {
    const fs::path trials = shared_file("human/mahon2018/trials.csv");
    BOOST_TEST(
        run_looknext({"import", trials, "--experiment", "no-responses.toml", "--out", "people"})
            .status == 0);
    BOOST_TEST((summarises("people", "p_target") && !summarises("people", "error_rate")));
}

BOOST_AUTO_TEST_CASE(averaging_with_an_invisible_distractor_is_at_its_baseline) {
    const std::string text = succeeds(
        "run three-factors.toml --set display.second.color=\"#808080\" --set "
        "factors.distractor_size=1 --subjects 12 --out r");
    const Where close{{"separation", "15"}};
    BOOST_TEST(mean("r", "p_averaging", close) > 0.1);
    BOOST_TEST(std::abs(mean("r", "p_averaging", close) -
                        mean("r", "p_averaging_baseline", close)) < 0.04);
    BOOST_TEST(contains(text, "p_averaging  p_averaging_baseline"));
    BOOST_TEST(contains(read_file("r/report.html"), "p_averaging_baseline"));
    BOOST_TEST(
        contains(read_file("r/figures/01-p_averaging-by-separation.svg"), "motor noise alone"));
}

BOOST_AUTO_TEST_SUITE_END()

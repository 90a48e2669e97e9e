#include <boost/test/unit_test.hpp>

#include "analysis/statistics/descriptive.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "io/results/csv_reader.hpp"
#include "tests/support/close.hpp"
#include "tests/support/command.hpp"

using namespace looknext;
using namespace looknext::test;
namespace fs = std::filesystem;

namespace {

const std::string design = R"(
    subjects = 6
    repeats = 3
    factors = { ecc_deg = [4, 9], gap_ms = [-200, 200], size = [0.5, 2], angle = [90, 180] }
    trial.max_saccades = 1
    measures.by = ["ecc_deg", "gap_ms", "size"]
    fixation.offset_ms = "$gap_ms"
    [display]
    paradigm = "eccentricity"
    eccentricity_deg = "$ecc_deg"
    angle_deg = "$angle"
    item.size_deg = "$size"
)";

const std::string plan = R"toml(
    [report]
    tests = ["latency_ms"]
    titles = { latency_ms = "Reaction <time> (ms)", size = "Diameter (°)" }
    levels.gap_ms = { -200 = "Gap", 200 = "Overlap" }
    [[report.figures]]
    measure = "latency_ms"
    x = "ecc_deg"
    by = "gap_ms"
    panels = "size"
    x_title = "Distance"
    y_range = [0, 600]
    width_mm = 120
    height_mm = 60
)toml";

struct Study {
    Study() {
        const ProcessResult run =
            run_looknext({"run", scratch.write("e.toml", design), "--out", folder});
        BOOST_TEST_REQUIRE(run.status == 0, run.errors);
    }
    ProcessResult report_with(const std::string& report) const {
        return run_looknext(
            {"report", folder, "--experiment", scratch.write("f.toml", design + report)});
    }
    /// The figure whose name ends so.
    fs::path figure(const std::string& end) const {
        for (const auto& file : fs::directory_iterator(folder / "figures")) {
            if (file.path().string().ends_with(end)) {
                return file;
            }
        }
        throw std::runtime_error("no figure ends in " + end);
    }

    ScratchFolder scratch;
    fs::path folder = scratch / "r";
};

std::vector<double> numbers_in(const fs::path& file, const std::string& column,
                               const std::map<std::string, std::string>& where) {
    std::vector<double> numbers;
    for (CsvReader table(file); table.next();) {
        if (std::ranges::all_of(where, [&](const auto& wanted) {
                return table.text(table.column(wanted.first)) == wanted.second;
            })) {
            numbers.push_back(table.number(table.column(column)));
        }
    }
    return numbers;
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(paper_test, Study)

BOOST_AUTO_TEST_CASE(a_run_gives_the_numbers_figures_and_statistics_of_a_paper) {
    std::map<std::string, std::string> cell{{"ecc_deg", "9"}, {"gap_ms", "-200"}, {"size", "2"}};
    const auto means = numbers_in(folder / "subject_means.csv", "latency_ms", cell);
    BOOST_TEST_REQUIRE(means.size() == 6U);
    CHECK_CLOSE(numbers_in(figure("latency_ms-by-ecc_deg.csv"), "mean", cell).at(0), mean_of(means),
                1e-3);
    cell["subject"] = "2";
    CHECK_CLOSE(means[1], mean_of(numbers_in(folder / "trials.csv", "latency_ms", cell)), 1e-3);

    // The targets were above and to the left.
    const fs::path landings = figure("landings.csv");
    const std::map<std::string, std::string> far{{"panel", "9°, -200 ms, 2"},
                                                 {"series", "landing"}};
    BOOST_CHECK_SMALL(mean_of(numbers_in(landings, "x", far)) - 9, 1.5);
    BOOST_CHECK_SMALL(mean_of(numbers_in(landings, "y", far)), 0.5);
    BOOST_TEST(contains(read_file(figure("distribution-of-latency_ms.svg")), "gap = -200 ms"));
    BOOST_TEST(contains(read_file(figure("display-4-minus200-0.5.pdf")), "/Font"));

    const std::string page = read_file(folder / "report.html");
    BOOST_TEST(page.find("Finding") < page.find("<figure"));
    BOOST_TEST(contains(page, "within-subject intervals"));
    const std::string text = read_file(folder / "statistics/results.txt");
    for (const char* part :
         {"SIMULATED", "Mean latency (ms) depended on gap, F(1, 5) = ", "1024 × 768 pixels",
          "the seed 1", "ecc (4°, 9°; within subjects)", "pooled over angle", "Morey, R. D."}) {
        BOOST_TEST(contains(text, part), part);
    }
}

BOOST_AUTO_TEST_CASE(a_figure_gets_the_users_words_and_size_without_a_new_run) {
    const std::string trials = read_file(folder / "trials.csv");
    BOOST_TEST(contains(report_with(plan).output, "Reaction <time> (ms) depended on gap"));
    const std::string svg = read_file(figure("01-latency_ms-by-ecc_deg.svg"));
    for (const char* part :
         {R"(width="120mm" height="60mm")", ">Distance<", ">Reaction &lt;time&gt; (ms)<",
          ">Overlap<", ">Diameter = 0.5°<", ">Diameter = 2°<", " 600<", ">simulated<"}) {
        BOOST_TEST(contains(svg, part), part);
    }
    const std::string pdf = read_file(figure("01-latency_ms-by-ecc_deg.pdf"));
    BOOST_TEST((contains(pdf, "/MediaBox [ 0 0 340.15") && contains(pdf, "/ToUnicode") &&
                !contains(pdf, "Date")));
    BOOST_TEST((read_file(folder / "trials.csv") == trials));

    const std::string stored = read_file(folder / "run.json");
    const std::string gain = "[[report.figures]]\nmeasure = 'gain'\n";
    for (const auto& [report, cause] : std::map<std::string, std::string>{
             {"[report]\ntitles.siz = 'S'", "did you mean 'size'"},
             {"[report]\ntests = ['p_found']", "needs x = 'fixations'"},
             {gain + "y_range = [2, 1]", "LOW below HIGH"},
             {gain + "panels = 'sise'", "panels = 'sise'"},
             {gain + "x = 'latency_ms'\nexpect = 'rises'", "a smooth curve takes no"}}) {
        const ProcessResult refused = report_with(report);
        BOOST_TEST((refused.status == 2 && contains(refused.errors, cause)), refused.errors);
    }
    BOOST_TEST((read_file(folder / "run.json") == stored));
    const ProcessResult odd =
        report_with("[report]\nlevels.size = { 3 = 'Big' }\n" + gain + "y_range = [5, 6]");
    BOOST_TEST(contains(odd.output, "names '3', which no trial has"));
    BOOST_TEST(contains(read_file(folder / "report.html"), "not drawn: 1 point."));
}

BOOST_AUTO_TEST_CASE(added_columns_stay_in_the_subjects_means_and_withdrawn_measures_go) {
    const fs::path file = folder / "subject_means.csv";
    BOOST_TEST_REQUIRE(report_with("[report]\ntests = ['p_latency_190']").status == 0);
    Names lines = split(trim(read_file(file)), '\n');
    BOOST_TEST(contains(lines[0], "p_latency_190"));
    for (std::string& line : lines) {
        line += &line == lines.data() ? ",age" : ",2" + line.substr(0, 1);
    }
    write_file(file, join(lines, "\n"));
    BOOST_TEST_REQUIRE(report_with("").status == 0);
    BOOST_TEST(numbers_in(file, "age", {{"subject", "3"}}) == std::vector<double>(8, 23));
    BOOST_TEST(!contains(read_file(file), "p_latency_190"));
}

BOOST_AUTO_TEST_SUITE_END()

#include "cli/command.hpp"
#include "cli/options/compare_options.hpp"
#include "cli/options/rule_options.hpp"
#include "cli/terminal.hpp"
#include "io/results/results.hpp"
#include "report/report.hpp"

namespace looknext::cli {
namespace {

void run_compare(const Arguments& arguments) {
    std::vector<TrialSource> sources;
    Paths inputs;
    for (const std::string& folder : arguments.operands()) {
        std::ranges::copy(files_of(sources.emplace_back(open_results(folder))),
                          std::back_inserter(inputs));
    }
    const Output place = arguments.output(Output::Kind::comparison, inputs);
    const Report report =
        report_on(compare(sources, compare_options(sources, arguments), terminal()));
    print_report(report.text, write_files(place, report.files, "compare"));
}

}  // namespace

Command compare_command() {
    return {
        .name = "compare",
        .operands = "DIR [DIR...]",
        .summary = "test results against people's: measures, distributions and scanpaths",
        .options = with_rule_options({
            {"out", "DIR", "where the tables and the report go (a fresh folder under results/)"},
            {"force", "", "replace what looknext wrote there before"},
            {"by", "FACTOR",
             "a factor that makes the conditions, or 'none' (those that all folders share)", true},
            {"where", "FACTOR=VALUE",
             "keep only this value (or values A,B), in the folders that have the factor", true},
            {"match", "FACTOR", "a factor that says which display a trial showed (equal scenes)",
             true},
            {"latency-ms", "MIN,MAX", "exclude trials whose primary saccade has another latency"},
            {"amplitude-deg", "MIN,MAX",
             "exclude trials whose primary saccade has another amplitude"},
            {"start-within-deg", "DEG",
             "exclude trials that start farther from the fixation point"},
            {"paired", "", "subjects with the same label are the same subject"},
            {"equivalence", "MEASURE=BOUND",
             "test that the difference is within this bound, or within LOW,HIGH", true},
            {"found-only", "", "compare only the scanpaths that reach the target"},
            {"simplify", "", "merge short and collinear saccades before MultiMatch"},
            {"scanmatch-bin-ms", "MS",
             "let ScanMatch count a fixation once for each such time (order only)"},
            {"map-sigma-deg", "DEG", "the blur of fixation maps (1)"},
            {"seed", "N", "for resampling (1)"},
        }),
        .run = run_compare,
    };
}

}  // namespace looknext::cli

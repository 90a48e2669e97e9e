#include <fmt/core.h>

#include "cli/command.hpp"
#include "cli/options/rule_options.hpp"
#include "cli/terminal.hpp"
#include "experiments/run/runner.hpp"
#include "io/results/results.hpp"

namespace looknext::cli {
namespace {

// Returns the folder's comparison observers, as opening it again may read all its tables.
Names rescore_if_changed(const std::filesystem::path& folder, const Arguments& arguments) {
    const RunInfo stored = open_results(folder).info();
    if (const MeasureRules rules = changed_rules(stored.rules, arguments); rules != stored.rules) {
        rescore_results(folder, rules);
    }
    return stored.report.comparison_observers;
}

void report(const Arguments& arguments) {
    const std::filesystem::path folder = arguments.operands()[0];
    if (arguments.has("experiment")) {
        replace_report_plan(folder, arguments.text("experiment"));
    }
    const Names observers = rescore_if_changed(folder, arguments);
    for (const std::filesystem::path name : observers) {
        // Only a folder within this one is ours to change.
        if (name == name.filename() && name != ".." && exists(folder / name / "run.json")) {
            rescore_if_changed(folder / name, arguments);
            if (exists(folder / name / "summary.csv")) {
                write_report(folder / name);
            }
        }
    }
    print_report(write_report(folder), folder);
}

}  // namespace

Command report_command() {
    return {
        .name = "report",
        .operands = "DIR",
        .summary =
            "rebuild the summary and the report of a results folder, perhaps under new rules",
        .options = with_rule_options(
            {{"experiment", "FILE",
              "take the figures, titles and tests from this file's [report], without a new run"}}),
        .run = report,
    };
}

}  // namespace looknext::cli

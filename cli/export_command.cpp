#include <cstdio>

#include <fmt/core.h>

#include "cli/command.hpp"
#include "cli/options/export_options.hpp"
#include "cli/terminal.hpp"
#include "io/results/results.hpp"

namespace looknext::cli {
namespace {

void run_export(const Arguments& arguments) {
    const TrialSource trials = open_results(arguments.operands()[0]);
    const Exported done = export_trials(trials, export_options(arguments), terminal());
    fmt::print(stderr, "Wrote {} as {} in {}\n",
               count_of(done.trials, trials.info().simulated ? "simulated trial" : "trial"),
               count_of(done.files, "file"), arguments.text("out"));
}

}  // namespace

Command export_command() {
    return {"export",
            "DIR",
            "write results as EyeLink ASC or BIDS, or their displays for PsychoPy",
            {{"format", "NAME", "asc, bids or psychopy"},
             {"out", "DIR", "the folder to write"},
             {"subject", "S", "only this subject (default: all)", true},
             {"force", "", "replace an earlier export in that folder"}},
            run_export};
}

}  // namespace looknext::cli

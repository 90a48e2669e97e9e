#include "cli/run_request.hpp"
#include "experiments/run/runner.hpp"

namespace looknext::cli {
namespace {

void run(const Arguments& arguments) {
    const RunOutput output{arguments.text_or("out", ""), arguments.has("force"),
                           arguments.text_or("only", ""), arguments.has("window")};
    const RunResult result = run_experiment(run_request(arguments), output);
    fmt::print("{}", result.table);
    std::fflush(stdout);
    fmt::print(stderr, "\nreport: {}\n", (result.folder / "report.html").string());
}

const Registration registration{
    {"run", "[FILE_OR_NAME]", "run an experiment on virtual subjects",
     experiment_options(
         {{"out", "DIR", "the results folder (default: a fresh one under results/)"},
          {"force", "", "replace the results that the folder holds"},
          {"window", "", "watch the trials in the gaze window"},
          {"only", "SUBJECT:TRIAL", "run this one trial, exactly as in the whole run"}}),
     run}};

}  // namespace
}  // namespace looknext::cli

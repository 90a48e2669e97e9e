#include "cli/run_request.hpp"
#include "experiments/run/check.hpp"

namespace looknext::cli {
namespace {

void check(const Arguments& arguments) {
    fmt::print("{}", check_experiment(run_request(arguments), arguments.text_or("out", ""),
                                      arguments.has("force")));
}

const Registration registration{
    {"check", "FILE_OR_NAME", "validate an experiment, count its trials and draw each condition",
     experiment_options(
         {{"out", "DIR", "the folder for the pictures (default: a fresh one under results/)"},
          {"force", "", "replace pictures that are there"}}),
     check}};

}  // namespace
}  // namespace looknext::cli

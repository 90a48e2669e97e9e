#include "cli/command.hpp"
#include "cli/run_result.hpp"
#include "experiments/batch/merge.hpp"

namespace looknext::cli {
namespace {

void merge(const Arguments& arguments) {
    print_result(merge_shards({arguments.operands().begin(), arguments.operands().end()},
                              arguments.text_or("out", ""), arguments.has("force")));
}

const Registration registration{
    {"merge",
     "DIR...",
     "join shards, or a folder of shards, into the results of a single run",
     {{"out", "DIR", "the results folder (default: a fresh one under results/)"},
      {"force", "", "replace the results that the folder holds"}},
     merge}};

}  // namespace
}  // namespace looknext::cli

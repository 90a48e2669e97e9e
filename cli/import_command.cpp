#include <cstdio>

#include "cli/command.hpp"
#include "cli/options/import_options.hpp"
#include "cli/terminal.hpp"
#include "experiments/run/runner.hpp"

namespace looknext::cli {
namespace {

void print_account(const Imported& imported) {
    const auto counts = [&](const std::string& stage) {
        const Table rows = imported.account.where("stage", {stage});
        Names parts;
        for (std::size_t i = 0; i < rows.size(); ++i) {
            parts.push_back(fmt::format("{}: {}", rows.text(i, "what"), rows.number(i, "count")));
        }
        return parts.empty() ? "nothing" : join(parts, "; ");
    };
    const RunInfo& info = imported.trials.info();
    fmt::print(stderr,
               "Format    {}{}\nRead      {}\nDropped   {}\nImported  {}\nSummary   by {}\n",
               join(imported.formats, ", "), info.simulated ? ", simulated" : "", counts("read"),
               counts("dropped"), counts("imported"),
               info.conditions.empty() ? "no factor" : join(info.conditions, ", "));
}

void run_import(const Arguments& arguments) {
    const Output place = arguments.output(Output::Kind::results);
    const std::string named = arguments.text_or("study", arguments.text_or("experiment", ""));
    const Imported imported =
        import_operands(arguments, named.empty() ? Experiment() : Experiment(named), terminal());
    const RunResult result = save_with_report({imported.trials}, place);
    print_account(imported);
    print_report(result.table, result.folder);
}

}  // namespace

Command import_command() {
    return {"import", "FILE...", "read eye trackers' files and gaze tables into a results folder",
            import_options(), run_import};
}

}  // namespace looknext::cli

#include "cli/run_request.hpp"
#include "cli/terminal.hpp"
#include "experiments/power/power.hpp"

namespace looknext::cli {
namespace {

void power(const Arguments& arguments) {
    const PowerRequest request = power_request(arguments.operands()[0], arguments);
    const Output place = arguments.output(Output::Kind::power, request.experiment.files());
    const Report report = report_on(estimate_power(request, terminal()));
    print_report(report.text, write_files(place, report.files, request.experiment.name + "-power"));
}

}  // namespace

Command power_command() {
    return {
        "power", "FILE_OR_NAME", "estimate how many subjects and trials an effect needs",
        setting_options(
            {{"measure", "NAME", "the measure that is tested, such as latency_ms"},
             {"contrast", "FACTOR=A,B",
              "test B minus A; a factor with two levels needs only its name, and FACTOR:OTHER is "
              "an interaction"},
             {"trend", "FACTOR", "test the slope over a factor's values, or over FACTOR=A,B,C"},
             {"effect", "SIZE",
              "the smallest effect of interest, in the measure's unit (default: the model's "
              "effect)"},
             {"where", "FACTOR=VALUE", "use only these trials", true},
             {"subjects", "A,B", "numbers of subjects in each group (default: 4,6,8,12,16,24,32)"},
             {"repeats", "A,B",
              "numbers of trials of each cell (default: a quarter, half and all of the file's)"},
             {"alpha", "P", "the level of the two-sided test (default: 0.05)"},
             {"experiments", "N",
              "simulate enough subjects for N separate experiments of the largest size (default: "
              "100)"},
             {"seed", "N", "the seed of every random draw"},
             {"out", "DIR",
              "the folder of the table and plot (default: a fresh one under results/)"},
             {"force", "", "replace the results that the folder holds"}}),
        power};
}

}  // namespace looknext::cli

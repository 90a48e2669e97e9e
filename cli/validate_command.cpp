#include <string>

#include "cli/command.hpp"
#include "cli/run_request.hpp"
#include "cli/terminal.hpp"
#include "core/files.hpp"
#include "experiments/validate/calibrate.hpp"
#include "experiments/validate/validate.hpp"
#include "io/output/delivery.hpp"

namespace looknext::cli {
namespace {

void run_validate(const Arguments& arguments) {
    const ValidateRequest request =
        validate_request({arguments.operands().begin(), arguments.operands().end()}, arguments);
    const Output place =
        arguments.output(Output::Kind::scorecard, inputs_of(request.settings, request.studies));
    const Report report = report_on(validate(request, terminal()));
    print_report(report.text, write_files(place, report.files, "scorecard"));
}

void run_calibration(const Arguments& arguments) {
    CalibrateRequest request{.studies = {arguments.operands().begin(), arguments.operands().end()},
                             .settings = with_settings({}, arguments),
                             .data_sets = arguments.text_or("data", ""),
                             .free = arguments.list("free")};
    request.rounds = arguments.integer_or("rounds", 1, 100, static_cast<long>(request.rounds));
    std::filesystem::path file =
        arguments.output_file(inputs_of(request.settings, request.studies));
    const Calibration result = calibrate(request, terminal());
    if (file.empty()) {
        file = make_folder({}, "calibration") / "parameters.toml";
    }
    write_file(file, format_calibration_file(result));
    fmt::print("{}", format_calibration(result));
    std::fflush(stdout);
    fmt::print(stderr, "\nparameters: {}\n", file.string());
}

}  // namespace

Command calibrate_command() {
    return {"calibrate", "[FILE_OR_NAME]...",
            "set an observer's parameters against people's mean curves, by simulation",
            setting_options(
                {{"free", "A,B", "the parameters to set (needed)", true},
                 {"data", "DIR",
                  "a folder of the public data sets: adds the studies on their pictures"},
                 {"rounds", "N", "how often their slopes are measured, at most (default: 5)"},
                 {"seed", "N", "the seed of every random draw"},
                 {"out", "FILE",
                  "the parameter file to write (default: in a fresh folder under results/)"},
                 {"force", "", "replace that file"}}),
            run_calibration};
}

Command validate_command() {
    return {
        "validate", "[FILE_OR_NAME]...",
        "score an observer against people's effects, in all bundled studies or in these",
        setting_options(
            {{"observer", "NAME", "the observer to score; the same as --set observer.model"},
             {"subjects", "N", "virtual subjects in every study (default: each study's own)"},
             {"seed", "N", "the seed of every random draw"},
             {"data", "DIR", "a folder of the public data sets: adds likelihoods and pictures"},
             {"out", "DIR", "the folder of the scorecard (default: a fresh one under results/)"},
             {"force", "", "replace the scorecard that the folder holds"}}),
        run_validate};
}

}  // namespace looknext::cli

#include "analysis/statistics/descriptive.hpp"
#include "cli/run_request.hpp"
#include "cli/terminal.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "data/csv_line.hpp"
#include "experiments/fit/fit.hpp"
#include "io/output/delivery.hpp"
#include "io/results/results.hpp"

namespace looknext::cli {
namespace {

void run_fit(const Arguments& arguments) {
    const std::vector<std::string>& operands = arguments.operands();
    if (operands.size() % 2 != 0) {
        throw InputError("each experiment needs the results folder of its people after it");
    }
    std::vector<FitRequest::Study> studies;
    for (std::size_t i = 0; i < operands.size(); i += 2) {
        studies.push_back({operands[i], open_results(operands[i + 1])});
    }
    const FitRequest request = fit_request(std::move(studies), arguments);
    std::filesystem::path file = arguments.output_file(inputs_of(request.studies));
    const FitResult result = fit(request, terminal());
    if (file.empty()) {
        file = make_folder({}, "fit") / "parameters.toml";
    }
    write_file(file, format_fit_file(result));
    fmt::print("{}", format_fit_table(result));
    std::fflush(stdout);
    fmt::print(stderr, "\nparameters: {}\n", file.string());
}

void run_score(const Arguments& arguments) {
    const Experiment experiment = with_settings(arguments.operands()[0], arguments);
    const TrialSource people = open_results(arguments.operands()[1]);
    std::filesystem::path file = arguments.output_file(inputs_of({{experiment, people}}));
    const ScoreResult result = score(experiment, people, lapse_of(arguments), terminal());
    if (file.empty()) {
        file = make_folder({}, "score") / "scores.csv";
    }
    write_file(file, csv_text(result.saccades));
    fmt::print("{} on {}, in bits above chance\n", result.observer,
               count_of(result.saccades.size(), "saccade"));
    for (const char* column : {"latency_bits", "landing_bits"}) {
        auto bits = std::get<std::vector<double>>(
            result.saccades.columns()[result.saccades.column(column)].values);
        std::erase_if(bits, [](double value) { return std::isnan(value); });
        fmt::print("mean {}: {}\n", column,
                   bits.empty() ? "not scored" : fmt::format("{:.3f}", mean_of(bits)));
    }
    for (const std::string& note : result.notes) {
        fmt::print("note: {}\n", note);
    }
    std::fflush(stdout);
    fmt::print(stderr, "\nscores: {}\n", file.string());
}

}  // namespace

Command score_command() {
    return {
        "score", "EXPERIMENT HUMAN",
        "give an observer's likelihood for each of people's saccades, without fitting",
        setting_options(
            {{"lapse", "P", "the share of saccades that is put down to chance (default: 0.02)"},
             {"out", "FILE", "the CSV file to write (default: in a fresh folder under results/)"},
             {"force", "", "replace that file"}}),
        run_score};
}

Command fit_command() {
    return {
        "fit", "EXPERIMENT HUMAN [EXPERIMENT] [HUMAN]...",
        "fit an observer's parameters to people's saccades",
        setting_options(
            {{"free", "A,B",
              "parameters to fit to each subject, or `none` (default: those that differ between "
              "subjects)",
              true},
             {"shared", "A,B", "parameters to fit to all subjects at once", true},
             {"separately", "", "fit each subject alone, without the pull of the population"},
             {"folds", "N", "folds of the cross-validation; 0 for none (default: 5)"},
             {"lapse", "P", "the share of saccades that is put down to chance (default: 0.02)"},
             {"against", "A,B", "other observers to fit and score on the same landings", true},
             {"out", "FILE",
              "the parameter file to write (default: in a fresh folder under results/)"},
             {"force", "", "replace that file"}}),
        run_fit};
}

}  // namespace looknext::cli

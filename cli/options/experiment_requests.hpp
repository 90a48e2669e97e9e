#pragma once

#include "cli/options/arguments.hpp"
#include "experiments/fit/fit.hpp"
#include "experiments/power/power.hpp"
#include "experiments/run/run.hpp"
#include "experiments/validate/validate.hpp"

namespace looknext::cli {

/// With --set, --parameters and --seed applied.
Experiment with_settings(Experiment experiment, const Arguments& arguments);

// Each of these applies those to its experiments, and reads the other options of its command.

RunRequest run_request(Experiment experiment, std::optional<TrialSource> trials_from,
                       const Arguments& arguments);
FitRequest fit_request(std::vector<FitRequest::Study> studies, const Arguments& arguments);
PowerRequest power_request(Experiment experiment, const Arguments& arguments);
ValidateRequest validate_request(std::vector<Experiment> studies, const Arguments& arguments);

double lapse_of(const Arguments& arguments);

// For Output::inputs.
Paths inputs_of(const std::vector<FitRequest::Study>& studies);
Paths inputs_of(const Experiment& settings, const std::vector<Experiment>& studies);

}  // namespace looknext::cli

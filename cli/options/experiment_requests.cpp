#include "cli/options/experiment_requests.hpp"

#include "core/error.hpp"
#include "experiments/design/trial_plan.hpp"
#include "io/results/results.hpp"

namespace looknext::cli {
namespace {

std::vector<std::string> names_in(const Arguments& arguments, std::string_view option) {
    std::vector<std::string> names = arguments.list(option);
    std::erase(names, "none");
    return names;
}

std::vector<std::size_t> counts_in(const Arguments& arguments, std::string_view option, long least,
                                   long most) {
    const std::vector<long> counts = arguments.integers(option, least, most);
    return {counts.begin(), counts.end()};
}

}  // namespace

Experiment with_settings(Experiment experiment, const Arguments& arguments) {
    experiment.apply(arguments.all("set"));
    if (arguments.has("parameters")) {
        experiment.apply({"observer.parameters=" + to_json({arguments.text("parameters")})});
    }
    if (arguments.has("seed")) {
        experiment.set("seed", arguments.integer("seed", 0, (1L << 53) - 1));
    }
    return experiment;
}

RunRequest run_request(Experiment experiment, std::optional<TrialSource> trials_from,
                       const Arguments& arguments) {
    RunRequest request{.experiment = with_settings(std::move(experiment), arguments),
                       .trials_from = std::move(trials_from)};
    if (!request.trials_from && request.experiment.blank) {
        throw InputError("name an experiment file or a bundled study; `looknext list` shows those");
    }
    if (arguments.has("subjects")) {
        request.subjects = arguments.integer("subjects", 1, max_subjects);
    }
    return request;
}

FitRequest fit_request(std::vector<FitRequest::Study> studies, const Arguments& arguments) {
    FitRequest request{.studies = std::move(studies),
                       .shared = names_in(arguments, "shared"),
                       .separately = arguments.has("separately"),
                       .lapse = lapse_of(arguments),
                       .rivals = names_in(arguments, "against")};
    for (FitRequest::Study& study : request.studies) {
        study.experiment = with_settings(study.experiment, arguments);
    }
    if (arguments.has("free")) {
        request.free = names_in(arguments, "free");
    }
    request.folds = arguments.integer_or("folds", 0, 100, static_cast<long>(request.folds));
    return request;
}

PowerRequest power_request(Experiment experiment, const Arguments& arguments) {
    if (arguments.has("trend") == arguments.has("contrast")) {
        throw InputError("give either --contrast FACTOR=A,B or --trend FACTOR");
    }
    PowerRequest request{.experiment = with_settings(std::move(experiment), arguments),
                         .measure = arguments.text("measure"),
                         .trend = arguments.has("trend")};
    set_tested_factors(request, arguments.text(request.trend ? "trend" : "contrast"));
    if (arguments.has("effect")) {
        request.effect = arguments.number("effect", -1e9, 1e9);
    }
    for (const auto& [name, level] : arguments.assignments("where")) {
        if (!request.where.emplace(name, level).second) {
            throw InputError("--where {}={}: allowed: FACTOR=VALUE, once for each factor", name,
                             level);
        }
    }
    if (arguments.has("subjects")) {
        request.subjects = counts_in(arguments, "subjects", 2, 10'000);
    }
    if (arguments.has("repeats")) {
        request.repeats = counts_in(arguments, "repeats", 1, max_trials_per_subject);
    }

    request.alpha = arguments.number_or("alpha", 1e-6, 0.5, request.alpha);
    request.experiments =
        arguments.integer_or("experiments", 20, 100'000, static_cast<long>(request.experiments));
    return request;
}

ValidateRequest validate_request(std::vector<Experiment> studies, const Arguments& arguments) {
    ValidateRequest request{.studies = std::move(studies),
                            .settings = with_settings({}, arguments),
                            .data_sets = arguments.text_or("data", "")};
    if (arguments.has("observer")) {
        request.settings.apply({"observer.model=" + to_json({arguments.text("observer")})},
                               origin_of({"--observer"}));
    }
    if (arguments.has("subjects")) {
        request.subjects = arguments.integer("subjects", 2, max_subjects);
    }
    return request;
}

double lapse_of(const Arguments& arguments) {
    return arguments.number_or("lapse", 1e-6, 0.5, FitRequest{}.lapse);
}

Paths inputs_of(const std::vector<FitRequest::Study>& studies) {
    Paths inputs;
    for (const auto& [experiment, people] : studies) {
        inputs.append_range(experiment.files());
        inputs.append_range(files_of(people));
    }
    return inputs;
}

Paths inputs_of(const Experiment& settings, const std::vector<Experiment>& studies) {
    Paths inputs = settings.files();
    for (const Experiment& study : studies) {
        inputs.append_range(study.files());
    }
    return inputs;
}

}  // namespace looknext::cli

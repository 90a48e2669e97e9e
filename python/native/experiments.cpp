#include "python/native/binding.hpp"

#include "cli/options/experiment_requests.hpp"
#include "cli/options/import_options.hpp"
#include "core/error.hpp"
#include "data/pictures.hpp"
#include "experiments/bundled.hpp"
#include "experiments/run/prepared_run.hpp"
#include "stimuli/overview.hpp"
#include "stimuli/render.hpp"

// What is done with an experiment.
namespace looknext::python {
namespace {

namespace fs = std::filesystem;

// The lines of a text that stands for a dict mean nothing to the user.
Experiment from_dict(const std::string& toml) {
    Experiment experiment = Experiment::from_toml(toml);
    for_each_node(experiment.root, [](Node& node) { node.line = 0; });
    return experiment;
}

RunRequest request_for(const Call& call, const Experiment& experiment, const Run* trials_from) {
    return cli::run_request(
        experiment,
        trials_from != nullptr ? std::optional(call.stoppable(trials_from->trials)) : std::nullopt,
        call.arguments());
}

std::pair<Run, RunRequest> run_in_memory(const Call& call, const Experiment& experiment,
                                         const Run* trials_from) {
    const RunRequest request = request_for(call, experiment, trials_from);
    return {PreparedRun(request, call.monitor()).run_own_observer(), request};
}

std::vector<Run> run_others(const Call& call, const RunRequest& request) {
    return PreparedRun(request, call.monitor()).run_comparison_observers();
}

fs::path run_into_folder(const Call& call, const Experiment& experiment, const Run* trials_from) {
    const cli::Arguments& arguments = call.arguments();
    return run_experiment(request_for(call, experiment, trials_from),
                          {.folder = arguments.text("out"),
                           .force = arguments.has("force"),
                           .resume = arguments.has("resume")},
                          call.monitor())
        .folder;
}

std::pair<Run, Columns> import_files(const Call& call, const Experiment& experiment) {
    const Imported imported = cli::import_operands(call.arguments(), experiment, call.monitor());
    return {Run{imported.trials}, columns_of(imported.account)};
}

struct Fit {
    std::string text;
    std::string file;
    Names notes;
    Paths inputs;
};

std::pair<Fit, Tables> fit_to(const Call& call,
                              const std::vector<std::pair<Experiment, const Run*>>& pairs) {
    std::vector<FitRequest::Study> studies;
    for (const auto& [experiment, people] : pairs) {
        studies.push_back({experiment, call.stoppable(people->trials)});
    }
    const FitRequest request = cli::fit_request(std::move(studies), call.arguments());
    const FitResult result = fit(request, call.monitor());
    return {{format_fit_table(result), format_fit_file(result), result.notes,
             cli::inputs_of(request.studies)},
            {{"parameters", columns_of(result.parameters)},
             {"subjects", columns_of(result.subjects)},
             {"scores", columns_of(result.scores)}}};
}

fs::path save_fit(const Call& call, const Fit& fit) {
    fs::path file = call.arguments().output_file(fit.inputs);
    write_file(file, fit.file);
    return file;
}

std::tuple<Columns, std::string, Names> score_on(const Call& call, const Experiment& experiment,
                                                 const Run& people) {
    const ScoreResult result =
        score(cli::with_settings(experiment, call.arguments()), call.stoppable(people.trials),
              cli::lapse_of(call.arguments()), call.monitor());
    return {columns_of(result.saccades), result.observer, result.notes};
}

/// Checks the folder that --out names, if it names one, before the work. Returns the report's text.
template <class Work>
auto with_report(const Call& call, Output::Kind kind, const Paths& inputs, const Work& work) {
    const auto place = call.arguments().has("out")
                           ? std::optional(call.arguments().output(kind, inputs))
                           : std::nullopt;
    auto result = work();
    Report report = report_on(result);
    if (place) {
        write_files(*place, report.files);
    }
    return std::pair(std::move(result), std::move(report.text));
}

std::pair<Columns, std::string> power_of(const Call& call, const Experiment& experiment) {
    const PowerRequest request = cli::power_request(experiment, call.arguments());
    const auto [result, text] =
        with_report(call, Output::Kind::power, request.experiment.files(),
                    [&] { return estimate_power(request, call.monitor()); });
    return {columns_of(result.table()), text};
}

std::tuple<Columns, Columns, Names, std::string> scorecard(const Call& call,
                                                           const std::vector<Experiment>& studies) {
    const ValidateRequest request = cli::validate_request(studies, call.arguments());
    const auto [card, text] = with_report(call, Output::Kind::scorecard,
                                          cli::inputs_of(request.settings, request.studies),
                                          [&] { return validate(request, call.monitor()); });
    return {columns_of(card.effects), columns_of(card.likelihoods), card.notes, text};
}

/// A trial that was imported without its display has none.
struct Scenes {
    std::vector<std::shared_ptr<const Scene>> all;

    void add(std::shared_ptr<const Scene> scene, const Names& levels, Table& table) {
        table.add(levels, {scene ? scene->screen.pixels_per_degree() : missing});
        all.push_back(std::move(scene));
    }
    const Scene& at(std::size_t index) const {
        if (!all.at(index)) {
            throw InputError("this trial has no display; import it with --experiment or --items");
        }
        return *all[index];
    }
};

std::pair<Scenes, Columns> scenes_of_conditions(const Call& call, const Experiment& experiment) {
    const Laboratory lab(request_for(call, experiment, nullptr), call.monitor());
    const Names& conditions = lab.plan().conditions;
    Scenes scenes;
    Table table(concat(conditions, {"pixels_per_degree"}), Table::Precision::exact);
    for (const PlannedTrial& trial : lab.plan().examples()) {
        scenes.add(lab.displays().of(trial)->scene, trial.texts(conditions), table);
    }
    return {std::move(scenes), columns_of(table)};
}

std::pair<Scenes, Columns> scenes_of_trials(const Call& call, const Run& run) {
    PictureCheck pictures(run.trials.info());
    Scenes scenes;
    Table table({"subject", "trial", "pixels_per_degree"}, Table::Precision::exact);
    call.stoppable(run.trials).for_each([&](Trial&& trial) {
        pictures.check(trial.scene.get());
        scenes.add(trial.scene, {trial.subject, std::to_string(trial.number)}, table);
    });
    return {std::move(scenes), columns_of(table)};
}

Array draw(const Call& /*call*/, const Scenes& scenes, std::size_t index,
           std::optional<double> time_ms) {
    const Scene& scene = scenes.at(index);
    return array_of(time_ms ? render(scene, *time_ms) : render(overview_of(scene).scene, 0));
}

std::vector<Array> draw_targets(const Call& /*call*/, const Scenes& scenes, std::size_t index) {
    const Scene& scene = scenes.at(index);
    std::vector<Array> targets;
    for (const SoughtObject& sought : scene.sought) {
        targets.push_back(array_of_object(render_alone(sought.look, scene.screen)));
    }
    return targets;
}

}  // namespace

void bind_experiments(py::module_& module) {
    py::class_<Experiment>(module, "Experiment")
        .def(py::init())
        .def(py::init<const fs::path&>())
        .def_static("from_dict", from_dict)
        .def_readonly("name", &Experiment::name);
    py::class_<RunRequest> request(module, "RunRequest");
    py::class_<Scenes> scenes(module, "Scenes");
    py::class_<Fit>(module, "Fit")
        .def_readonly("text", &Fit::text)
        .def_readonly("file", &Fit::file)
        .def_readonly("notes", &Fit::notes);
    module.def("study", bundled_study);
    module.def("studies", [] {
        std::map<std::string, std::string> summaries;
        for (const auto& [name, text] : bundled_studies()) {
            summaries[name] = split(header_comment(text), '\n').at(0);
        }
        return summaries;
    });
    define(module, "run", run_in_memory);
    define(module, "run_others", run_others);
    define(module, "run_into_folder", run_into_folder);
    define(module, "import_files", import_files);
    define(module, "fit", fit_to);
    define(module, "save_fit", save_fit);
    define(module, "score", score_on);
    define(module, "power", power_of);
    define(module, "validate", scorecard);
    define(module, "scenes_of_conditions", scenes_of_conditions);
    define(module, "scenes_of_trials", scenes_of_trials);
    define(module, "draw", draw);
    define(module, "draw_targets", draw_targets);
}

}  // namespace looknext::python

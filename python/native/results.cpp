#include "python/native/binding.hpp"

#include "analysis/effects.hpp"
#include "analysis/summary.hpp"
#include "cli/options/compare_options.hpp"
#include "cli/options/export_options.hpp"
#include "cli/options/video_options.hpp"
#include "core/error.hpp"
#include "experiments/run/runner.hpp"
#include "io/results/results.hpp"
#include "report/gist.hpp"
#include "report/report.hpp"
#include "report/table_text.hpp"
#include "report/verdicts.hpp"

// What is done with trials, of people or of a model.
namespace looknext::python {
namespace {

namespace fs = std::filesystem;

Run load(const Call& /*call*/, const fs::path& folder) {
    return open_run(folder);
}

Columns table_of_trials(const Call& call, const Run& run, const std::string& name) {
    static const std::map<std::string, Table TrialTables::*> tables{
        {"trials", &TrialTables::trials},
        {"fixations", &TrialTables::fixations},
        {"saccades", &TrialTables::saccades},
        {"items", &TrialTables::items}};
    return columns_of(name == "subjects"
                          ? run.subjects
                          : trial_table(call.stoppable(run.trials), tables.at(name)));
}

MeasureTable measure(const Call& call, const Run& run) {
    return MeasureTable(call.stoppable(run.trials), factors_of(run.trials.info().report));
}

Columns summary(const Call& /*call*/, const MeasureTable& measures) {
    return columns_of(summary_table(measures));
}

Columns subject_means(const Call& /*call*/, const MeasureTable& measures) {
    return columns_of(subject_means_table(measures));
}

std::pair<Columns, Columns> statistics(const Call& /*call*/, const MeasureTable& measures) {
    const std::vector<Effects> effects = effects_in(measures);
    return {columns_of(anova_table(effects)), columns_of(contrast_table(effects))};
}

/// The banner, the main means as lines of cells and as text, and what should be said below them.
std::tuple<std::string, std::vector<Names>, std::string, Names> gist(const Call& /*call*/,
                                                                     const MeasureTable& measures) {
    const Names& conditions = measures.info().conditions;
    const Table means = first_means(measures, conditions, main_measures(measures));
    return {banner_of(measures), lines_of(means), plain_text(means),
            concat(has_star(means, conditions.size()) ? Names{star_legend} : Names{},
                   warnings_on(measures))};
}

Report report(const Call& call, const Run& run, const std::map<std::string, Run>& others) {
    return report_on(call.stoppable(run.trials), {[&](const std::string& name) {
                         if (!others.contains(name)) {
                             throw InputError("{}: its results are not there", name);
                         }
                         return call.stoppable(others.at(name).trials);
                     }});
}

fs::path save(const Call& call, const Run& run, const std::vector<Run>& others) {
    const Output place = call.arguments().output(Output::Kind::results);
    return save_with_report({call.stoppable(run.trials), run.subjects, others}, place,
                            run.trials.info().seed ? &call.monitor() : nullptr)
        .folder;
}

std::size_t export_as(const Call& call, const Run& run) {
    return export_trials(call.stoppable(run.trials), cli::export_options(call.arguments()),
                         call.monitor())
        .files;
}

long video(const Call& call, const Run& run, const Run* beside) {
    return cli::write_as_asked(
               call.stoppable(run.trials),
               beside != nullptr ? std::optional(call.stoppable(beside->trials)) : std::nullopt,
               call.arguments(), call.monitor())
        .frames;
}

std::pair<Comparison, Tables> compare_runs(const Call& call, const std::vector<const Run*>& runs) {
    std::vector<TrialSource> sources;
    for (const Run* run : runs) {
        sources.push_back(call.stoppable(run->trials));
    }
    Comparison result =
        compare(sources, cli::compare_options(sources, call.arguments()), call.monitor());
    Tables tables{{"sources", columns_of(result.sources)},
                  {"exclusions", columns_of(result.exclusions)},
                  {"agreement", columns_of(result.agreement)},
                  {"typicality", columns_of(result.predictive_check)},
                  {"differences", columns_of(result.differences)},
                  {"anova", columns_of(result.anova)},
                  {"contrasts", columns_of(result.contrasts)},
                  {"distributions", columns_of(result.distributions)},
                  {"scanpaths", columns_of(result.scanpaths)}};
    return {std::move(result), std::move(tables)};
}

Report comparison_report(const Call& /*call*/, const Comparison& comparison) {
    return report_on(comparison);
}

fs::path save_comparison(const Call& call, const Report& report,
                         const std::vector<const Run*>& runs) {
    Paths inputs;
    for (const Run* run : runs) {
        inputs.append_range(files_of(run->trials));
    }
    return write_files(call.arguments().output(Output::Kind::comparison, inputs), report.files,
                       "compare");
}

}  // namespace

void bind_results(py::module_& module) {
    py::class_<RunInfo>(module, "RunInfo")
        .def_readonly("name", &RunInfo::name)
        .def_readonly("simulated", &RunInfo::simulated)
        .def_readonly("source", &RunInfo::source)
        .def_readonly("seed", &RunInfo::seed)
        .def_readonly("factors", &RunInfo::factors)
        .def_readonly("conditions", &RunInfo::conditions)
        .def_readonly("notes", &RunInfo::notes)
        .def_property_readonly("comparison_observers", [](const RunInfo& info) {
            return info.report.comparison_observers;
        });
    py::class_<Run>(module, "Run")
        .def_property_readonly("info",
                               [](const Run& run) -> const RunInfo& { return run.trials.info(); })
        .def_property_readonly("label", [](const Run& run) { return run.trials.label(); })
        .def_property_readonly("comparison_observers",
                               [](const Run& run) { return run.comparison_observers; });
    py::class_<MeasureTable> measures(module, "Measures");
    py::class_<Comparison>(module, "Comparison").def_readonly("notes", &Comparison::notes);
    py::class_<Report>(module, "Report")
        .def_readonly("text", &Report::text)
        .def_property_readonly("files", [](const Report& report) {
            py::dict files;
            for (const auto& [name, content] : report.files) {
                files[py::str(name)] = py::bytes(content);
            }
            return files;
        });
    define(module, "load", load);
    define(module, "table_of_trials", table_of_trials);
    define(module, "measure", measure);
    define(module, "summary", summary);
    define(module, "subject_means", subject_means);
    define(module, "statistics", statistics);
    define(module, "gist", gist);
    define(module, "report", report);
    define(module, "save", save);
    define(module, "export", export_as);
    define(module, "video", video);
    define(module, "compare", compare_runs);
    define(module, "comparison_report", comparison_report);
    define(module, "save_comparison", save_comparison);
}

}  // namespace looknext::python

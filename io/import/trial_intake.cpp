#include "io/import/trial_intake.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "io/import/time_zero.hpp"
#include "io/tables/row_reader.hpp"

namespace looknext {
namespace {

const Scene& display_of_visits(const RecordedTrial& trial) {
    if (!trial.scene) {
        throw InputError(
            "{}: the table lists visited items, and no positions; say where the items were with "
            "--experiment or --items",
            trial.origin);
    }
    return *trial.scene;
}

/// Ends the saccade on the centre of its item. False if the display has no such item.
bool place_landing(RecordedTrial& trial) {
    const std::vector<Item>& items = display_of_visits(trial).items;
    const auto item = std::ranges::find(items, trial.landing_item, &Item::number);
    if (item != items.end()) {
        trial.saccades[0].end = trial.fixations[1].position = item->position;
    }
    return item != items.end();
}

/// Gives each visit of a table without coordinates the centre of its item.
void place_visits(RecordedTrial& trial) {
    const Scene& scene = display_of_visits(trial);
    if (scene.fixation_point) {
        trial.fixations[0].position = scene.fixation_point->position;
    }
    for (std::size_t visit = 0; visit < trial.visited_items.size(); ++visit) {
        const auto item = std::ranges::find(scene.items, trial.visited_items[visit], &Item::number);
        if (item == scene.items.end()) {
            throw InputError("{}: item {} was visited, but the trial's display has no such item",
                             trial.origin, trial.visited_items[visit]);
        }
        trial.fixations[visit + 1].position = item->position;
    }
}

void apply_experiment(const DisplaySource& experiment, bool with_display, RecordedTrial& trial) {
    DisplaySource::Values values;
    for (const auto* factors : {&experiment.needed_factors, &experiment.info.factors}) {
        for (const std::string& factor : *factors) {
            if (const std::string* value = trial.variables.find(factor)) {
                values[factor] = *value;
            }
        }
    }
    if (with_display) {
        trial.scene = experiment.scene(values);
    } else if (trial.scene && experiment.instructed) {
        trial.scene = std::make_shared<const Scene>(experiment.instructed(*trial.scene, values));
    }
    if (!experiment.derived_factors.empty()) {
        std::vector<std::string> derived = experiment.derived(values);
        for (std::size_t i = 0; i < derived.size(); ++i) {
            if (trial.variables.find(experiment.derived_factors[i]) == nullptr) {
                trial.variables.append(experiment.derived_factors[i], std::move(derived[i]));
            }
        }
    }
}

}  // namespace

void TrialIntake::rename_variables(RecordedTrial& trial) {
    std::vector<RecordedVariables::Entry> renamed;
    for (const ColumnMapping& mapping : context_.options.mappings) {
        if (const std::string* value = trial.variables.find(mapping.column)) {
            renamed.push_back({mapping.name, *value});
            found_columns_.insert(mapping.column);
        }
    }
    for (const ColumnMapping& mapping : context_.options.mappings) {
        trial.variables.take(mapping.column);
    }
    for (auto& [name, value] : renamed) {
        if (same_name(name, "subject")) {
            trial.subject = value.empty() ? trial.subject : value;
        } else if (same_name(name, "trial")) {
            trial.label = value;
        } else {
            trial.variables.take(name);
            trial.variables.append(name, std::move(value));
        }
    }
}

void TrialIntake::number(RecordedTrial& trial) {
    Subject& subject = subjects_[trial.subject];
    trial.number = ++subject.trials;
    has_labels_ = has_labels_ || !trial.label.empty();
    const auto label = parse_ordinal(trial.label);
    labels_are_numbers_ = labels_are_numbers_ && label && subject.labels.insert(*label).second;
}

bool TrialIntake::passes_filters(const RecordedTrial& trial) {
    bool passes = true;
    for (const RowFilter& filter : context_.options.filters) {
        auto value = value_of(trial, filter.column);
        for (const ColumnMapping& mapping : context_.options.mappings) {
            if (!value && same_name(mapping.column, filter.column)) {
                value = value_of(trial, mapping.name);
            }
        }
        if (value) {
            found_columns_.insert(filter.column);
        }
        passes = passes && (context_.filtered_columns.contains(filter.column) ||
                            context_.keeps(filter.column, value.value_or("")));
    }
    return passes;
}

// A value of another kind stays a variable: `correct` may well hold the right key.
void TrialIntake::take_response(RecordedTrial& trial) const {
    for (const auto& [name, ms_per_unit] : {std::pair{"rt_s", 1000.0}, {"rt_ms", 1.0}}) {
        const std::string* value = trial.variables.find(name);
        if (value != nullptr && (is_missing_value(*value) || parse_number(*value))) {
            const double rt_ms = parse_number(*value).value_or(missing) * ms_per_unit;
            trial.rt_ms = rt_ms >= 0 ? rt_ms : missing;
            trial.variables.take(name);
        }
    }
    const std::string* correct = trial.variables.find("correct");
    if (correct != nullptr && (is_missing_value(*correct) || parse_truth(*correct))) {
        trial.correct = parse_truth(*correct);
        trial.variables.take("correct");
    }
    if (const std::string* word = trial.variables.find("outcome")) {
        const auto known = std::ranges::find(outcome_names(), *word);
        if (known != outcome_names().end()) {
            trial.outcome = static_cast<Outcome>(known - outcome_names().begin());
            trial.variables.take("outcome");
        }
    }
}

void TrialIntake::attach_display(RecordedTrial& trial) {
    const ImportOptions& options = context_.options;
    if (!options.item_table.empty()) {
        if (!item_table_) {
            const auto screen = context_.screen_if_known();
            item_table_.emplace(context_,
                                screen ? *screen : context_.screen(options.item_table.string()));
        }
        trial.scene = item_table_->scene_of(trial);
    }
    if (options.experiment) {
        try {
            apply_experiment(*options.experiment, options.item_table.empty(), trial);
        } catch (const InputError& error) {
            throw InputError(
                "{}: cannot build this trial's display: {}\nThe trial's variables are: {}. --map "
                "FACTOR=VARIABLE gives one the experiment's name.",
                trial.origin, error.what(), join(trial.variables.names(), ", "));
        }
    }
}

void TrialIntake::read(const std::filesystem::path& file,
                       void (*reader)(const std::filesystem::path&, ImportContext&)) {
    if (const std::string& pattern = context_.options.file_pattern; !pattern.empty()) {
        from_file_name_ = Pattern(pattern, "--file-pattern").of_file(file);
    }
    context_.read.add("files");
    context_.spread = {};
    reader(file, context_);
    if (const auto screen = context_.screen_if_known()) {
        context_.spread.check(file.string(), *screen);
    }
}

bool TrialIntake::complete(RecordedTrial& trial) {
    set_variables(from_file_name_, trial);
    context_.read.add("trials");
    if (trial.variables.entries().size() > known_variables_.size()) {
        known_variables_ = trial.variables.names();
    }
    rename_variables(trial);
    number(trial);
    if (!context_.options.logs.empty()) {
        logs_.join(trial, context_.source.file_index);
        known_variables_ = trial.variables.names();
        rename_variables(trial);
    }
    const bool is_wanted = passes_filters(trial);
    if (trial.variables.find(context_.options.onset_delay) != nullptr) {
        found_columns_.insert(context_.options.onset_delay);
    }
    const double zero_ms = time_zero_ms(trial, context_);
    if (!is_wanted) {
        context_.dropped.add("trials left out by --where");
        return false;
    }
    if (!trial.fault.empty() ||
        (!trial.take_events && trial.fixations.empty() && trial.saccades.empty())) {
        context_.dropped.add(trial.fault.empty() ? "trials without a fixation" : trial.fault);
        return false;
    }
    if (trial.shown) {
        trial.scene = trial.shown(zero_ms, trial.clock.keep_from_ms == infinity);
    }
    attach_display(trial);
    if (!trial.visited_items.empty()) {
        place_visits(trial);
    }
    count_from(zero_ms, trial, context_);
    if (trial.fixations.empty()) {
        context_.dropped.add("trials without a fixation");
        return false;
    }
    take_response(trial);
    if (trial.landing_item && !place_landing(trial)) {
        context_.dropped.add("landings on no item, whose latency is kept");
    }
    return true;
}

void TrialIntake::check_options() const {
    logs_.check_counts();
    const auto check = [&](std::string_view option, const std::string& column) {
        if (!found_columns_.contains(column) && !context_.mapped_columns.contains(column) &&
            !context_.filtered_columns.contains(column)) {
            throw InputError("{}: no trial has a variable or column '{}'; {}", option, column,
                             suggestion(column, known_variables_));
        }
    };
    for (const ColumnMapping& mapping : context_.options.mappings) {
        check("--map", mapping.column);
    }
    for (const RowFilter& filter : context_.options.filters) {
        check("--where", filter.column);
    }
    if (const std::string& delay = context_.options.onset_delay;
        !delay.empty() && !parse_number(delay)) {
        check("--onset-delay-ms", delay);
    }
    for (const Pattern& pattern : context_.message_patterns) {
        if (!pattern.has_matched) {
            throw InputError("--message-pattern '{}': no message fits it", pattern.text());
        }
    }
}

}  // namespace looknext

#include "io/import/trial_log.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "io/recording/markers.hpp"
#include "io/tables/row_reader.hpp"

namespace looknext {

std::optional<std::string> value_of(const RecordedTrial& trial, std::string_view name) {
    if (const std::string* value = trial.variables.find(name)) {
        return *value;
    }
    if (same_name(name, "subject")) {
        return trial.subject;
    }
    if (same_name(name, "trial") || same_name(name, "trial_label")) {
        return trial.label.empty() ? std::to_string(trial.number) : trial.label;
    }
    return std::nullopt;
}

TrialLogs::TrialLogs(ImportContext& context) : context_(context) {
    for (std::size_t index = 0; index < context.options.logs.size(); ++index) {
        read(index);
    }
}

void TrialLogs::read(std::size_t file_index) {
    const ImportOptions& options = context_.options;
    RowReader reader(options.logs[file_index], options.encoding);
    context_.other_inputs.insert(options.logs[file_index]);
    std::optional<std::size_t> subject_column;
    for (const char* name : {"RECORDING_SESSION_LABEL", "subject_nr", "participant", "subject"}) {
        subject_column = reader.find(name) ? reader.find(name) : subject_column;
    }
    // PsychoPy also writes rows for instructions and breaks. In a trial's row, a loop is counting.
    std::vector<std::size_t> counters;
    for (std::size_t column = 0; column < reader.columns().size(); ++column) {
        if (reader.columns()[column].ends_with(".thisN")) {
            counters.push_back(column);
        }
    }
    const bool lists_messages = reader.find("CURRENT_MSG_TIME").has_value();
    const std::optional<ColumnMapping> link =
        lists_messages ? options.log_key.value_or(ColumnMapping{"trial", "TRIAL_INDEX"})
                       : options.log_key;
    const std::size_t key_column = link ? reader.require(link->column, "--log-key") : 0;
    std::map<std::string, std::size_t> places;
    while (reader.next()) {
        const auto is_empty = [&](std::size_t column) { return reader.raw(column).empty(); };
        if (link ? is_empty(key_column)
                 : !counters.empty() && std::ranges::all_of(counters, is_empty)) {
            context_.dropped.add("log rows that are no trial");
            continue;
        }
        const std::string subject = subject_column ? reader.text(*subject_column) : "";
        if (places.try_emplace(subject, logs_.size()).second) {
            logs_.push_back({reader.file_name(), file_index, subject});
            logs_.back().is_export = reader.is_export();
            logs_.back().link = link;
            logs_.back().lists_messages = lists_messages;
            subjects_.add(subject);
        }
        Rows& log = logs_[places[subject]];
        context_.read.add("log rows");
        if (link) {
            const auto earlier = log.by_key.find(reader.text(key_column));
            if (lists_messages && earlier != log.by_key.end()) {
                add_message(reader, log.rows[earlier->second]);
                continue;
            }
            log.by_key.emplace(reader.text(key_column), log.rows.size());
            log.keys.add(reader.text(key_column));
        }
        RecordedVariables& row = log.rows.emplace_back();
        for (std::size_t column = 0; column < reader.columns().size(); ++column) {
            const std::string& name = reader.columns()[column];
            const bool is_variable =
                !lists_messages || !(name.starts_with("CURRENT_MSG_") || column == subject_column ||
                                     column == key_column);
            if (is_variable && !same_name(name, "subject")) {
                row.append(name, reader.text(column));
            }
        }
        if (lists_messages) {
            add_message(reader, row);
        }
    }
    if (places.empty()) {
        throw InputError("{}: the log holds no trials", reader.file_name());
    }
    context_.note(reader.notes());
}

// The time of a message becomes the variable that --onset or --onset-delay-ms names by its text.
void TrialLogs::add_message(const RowReader& reader, RecordedVariables& row) {
    const ImportOptions& options = context_.options;
    const std::size_t time = reader.require("CURRENT_MSG_TIME", "the messages");
    const auto text = reader.find("CURRENT_MSG_TEXT");
    const std::string message = text ? reader.text(*text) : "";
    for (const std::string& name : {options.onset, options.onset_delay}) {
        const std::string* known = row.find(name);
        if (same_name(name, "CURRENT_MSG_TIME")) {
            if (known != nullptr) {
                throw reader.error(time,
                                   "this trial has several messages; give --onset the text of one");
            }
            row.set(name, reader.text(time));
        } else if (const auto delay_ms = delay_if_onset(message, name);
                   delay_ms && known == nullptr) {
            row.set(name, format_number(reader.number(time) + *delay_ms));
        }
    }
    for (Pattern& pattern : context_.message_patterns) {
        for (auto& [name, value] : pattern.of_message(message)) {
            row.set(name, std::move(value));
        }
    }
}

TrialLogs::Rows& TrialLogs::rows_of(const RecordedTrial& trial, std::size_t file_index) {
    const ImportOptions& options = context_.options;
    std::vector<Rows*> named;
    std::vector<Rows*> paired;
    const auto subject = subjects_.find(trial.subject, "the logs' subjects");
    for (Rows& log : logs_) {
        if (log.subject == subject) {
            named.push_back(&log);
        }
        if (options.logs.size() == options.files.size()
                ? log.file_index == file_index
                : logs_.size() == 1 && log.subject.empty()) {
            paired.push_back(&log);
        }
    }
    if (named.size() == 1) {
        return *named[0];
    }
    // A log that names its subject cannot serve a second one.
    if (paired.size() == 1 && (paired[0]->subject.empty() || paired[0]->trials.empty() ||
                               paired[0]->trials.contains(trial.subject))) {
        context_.note(
            fmt::format("subject {} takes its variables from {}", trial.subject, paired[0]->file));
        return *paired[0];
    }
    throw InputError(
        "{}: cannot tell which log is subject {}'s; pass one --log for each file in the same "
        "order, or logs whose participant column holds the subjects' names",
        trial.origin, trial.subject);
}

void TrialLogs::join(RecordedTrial& trial, std::size_t file_index) {
    if (context_.options.logs.empty()) {
        return;
    }
    Rows& log = rows_of(trial, file_index);
    trial.clock.has_markers = trial.clock.has_markers || log.lists_messages;
    context_.source.is_export = context_.source.is_export || log.is_export;
    std::size_t row = log.trials[trial.subject]++;
    if (const auto& key = log.link) {
        const auto value = value_of(trial, key->name);
        if (!value) {
            throw InputError("{}: no variable '{}' for --log-key; {}", trial.origin, key->name,
                             suggestion(key->name, trial.variables.names()));
        }
        const auto own = log.keys.find(*value, log.file);
        const std::size_t matches = own ? log.by_key.count(*own) : 0;
        if (matches != 1) {
            throw InputError("{}: {} has {} rows with {} = '{}'; --log-key needs exactly one",
                             trial.origin, log.file, matches, key->column, *value);
        }
        row = log.by_key.find(*own)->second;
    }
    if (row >= log.rows.size()) {
        throw InputError(
            "{}: subject {} has more trials than the {} rows of {}; name the variable that links "
            "them with --log-key",
            trial.origin, trial.subject, log.rows.size(), log.file);
    }
    for (const auto& [name, value] : log.rows[row].entries()) {
        const std::string* recorded = trial.variables.find(name);
        if (recorded == nullptr) {
            trial.variables.append(name, value);
        } else if (!same_level(*recorded, value)) {
            context_.note(
                fmt::format("{} and the recording disagree on '{}'; the recording's value is kept",
                            log.file, name));
        }
    }
}

void TrialLogs::check_counts() const {
    for (const Rows& log : logs_) {
        for (const auto& [subject, trials] : log.trials) {
            if (!log.link && trials != log.rows.size()) {
                throw InputError(
                    "{}: {} rows, but subject {} has {} trials; name the variable that links them "
                    "with --log-key",
                    log.file, log.rows.size(), subject, trials);
            }
        }
    }
}

}  // namespace looknext

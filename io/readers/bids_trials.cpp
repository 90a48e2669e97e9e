#include "io/readers/bids_trials.hpp"

#include <algorithm>

#include "data/csv_line.hpp"
#include "io/readers/bids_files.hpp"
#include "io/readers/fields.hpp"
#include "io/tables/exact_text.hpp"

namespace looknext {
namespace fs = std::filesystem;
namespace {

struct TaskEvent : Message {
    std::size_t line = 0;
    std::shared_ptr<RecordedTrial> facts;
    double end_ms = infinity;
};

std::shared_ptr<RecordedTrial> facts_of_run(const fs::path& physio, std::string origin) {
    auto trial = std::make_shared<RecordedTrial>();
    trial->origin = std::move(origin);
    for (const auto& [key, name] :
         {std::pair{"ses", "session"}, {"task", "bids_task"}, {"run", "run"}}) {
        if (std::string value = bids_entity(physio, key); !value.empty()) {
            trial->variables.append(name, std::move(value));
        }
    }
    return trial;
}

std::string level_in(const RowReader& row, std::size_t column, const ImportContext& context) {
    if (row.raw(column) == "n/a") {
        return "";
    }
    return context.source.is_export ? from_exact_text(unguarded(row.raw(column)))
                                    : row.text(column);
}

std::vector<TaskEvent> task_events(const fs::path& physio, ImportContext& context) {
    std::vector<TaskEvent> events;
    const auto file = bids_task_events(physio);
    if (!file) {
        return events;
    }
    context.other_inputs.insert(*file);
    RowReader row(*file, context.options.encoding);
    const Field onset{row.require("onset", "the events' times"), 1000};
    const Field duration{row.require("duration", "the events' times"), 1000};
    const Field type{row.find("trial_type")};
    while (row.next()) {
        context.read.add("task events");
        const double time_ms = in_whole_us(onset.read(row));
        if (std::isnan(time_ms)) {
            context.dropped.add("task events without an onset");
            continue;
        }
        const auto facts = facts_of_run(physio, fmt::format("{}:{}", row.file_name(), row.line()));
        facts->clock.start_ms = time_ms;
        for (std::size_t column = 0; column < row.columns().size(); ++column) {
            if (column != onset.column && column != duration.column) {
                facts->variables.set(row.columns()[column], level_in(row, column, context));
            }
        }
        facts->label = facts->variables.take("trial").value_or("");
        events.push_back(
            {{time_ms, type.text(row)},
             row.line(),
             facts,
             duration.read(row) > 0 ? in_whole_us(time_ms + duration.read(row)) : infinity});
    }
    context.note(row.notes());
    return events;
}

}  // namespace

void add_bids_markers(const fs::path& physio, double period_ms, std::vector<Message> messages,
                      Recording& recording, ImportContext& context) {
    const ImportOptions& options = context.options;
    if (const std::string subject = bids_entity(physio, "sub");
        !subject.empty() && options.subject.empty()) {
        recording.subject = subject;
    }
    std::vector<TaskEvent> events = task_events(physio, context);
    const auto run = facts_of_run(physio, physio.string());
    const auto lasts = [](const TaskEvent& event) { return event.end_ms != infinity; };
    if (options.trial_start.empty() && std::ranges::none_of(events, lasts)) {
        context.note(
            "no task event has a duration, so each run is one trial; --trial-start names "
            "the trial_type that opens one");
        recording.open_section(-infinity, run);
    }
    for (Message& message : messages) {
        events.push_back({std::move(message), 0, run});
    }
    std::ranges::stable_sort(events, {}, &TaskEvent::time_ms);
    double free_from_ms = -infinity;
    for (const TaskEvent& event : events) {
        if (options.trial_start.empty() && lasts(event)) {
            if (event.time_ms < free_from_ms - period_ms) {
                throw InputError(
                    "{}: this event overlaps the one before, so they are not both trials; name the "
                    "trial_type of trials with --trial-start",
                    event.facts->origin);
            }
            recording.open_section(event.time_ms, event.facts, free_from_ms = event.end_ms);
        }
        recording.add_message(event.time_ms, event.text, event.line, event.facts, event.end_ms);
    }
}

}  // namespace looknext

#pragma once

#include "io/readers/fields.hpp"

namespace looknext {

/// What every table of gaze has in common: the subject, the trial, the display's onset, and the
/// columns that are left over as variables.
class GazeTable {
public:
    GazeTable(const std::filesystem::path& file, ImportContext& import);

    /// Once a reader has claimed its fields: takes the rest as variables.
    void settle_variables();
    /// A trial without gaze, with the current row's subject, label and variables.
    RecordedTrial begin_trial() const;
    std::string subject_of_row() const;
    bool has_onset_column() const { return static_cast<bool>(onset_); }

    ImportContext& context;
    RowReader rows;
    Fields fields;
    const Field subject;
    const Field label;
    std::vector<std::size_t> variable_columns;

private:
    std::string file_subject_;
    Field onset_;
    Field start_;
};

/// Tables with one row a trial.
void read_first_saccades(GazeTable& table);
void read_visited_items(GazeTable& table);
/// Tables with one row an event.
void read_fixations(GazeTable& table);
void read_saccades(GazeTable& table);
/// Tables with one row a sample. The first gives their column of times, if the table is one.
Field sample_times(const std::filesystem::path& file, GazeTable& table);
void read_samples(GazeTable& table, const Field& time);

/// With the options' encoding, separator and header row.
RowReader open_rows(const std::filesystem::path& file, const ImportOptions& options);

}  // namespace looknext

#pragma once

#include <unordered_map>
#include <unordered_set>

#include "io/import/item_table.hpp"
#include "io/import/trial_log.hpp"

namespace looknext {

/// The steps from a reader's trial to ours, the same for every format: renaming, numbering,
/// filtering, joining it to its log row and its display, and counting from time 0.
class TrialIntake {
public:
    explicit TrialIntake(ImportContext& context) : context_(context), logs_(context) {}

    /// Lets a reader send the file's trials to the context. Gaze that cannot be on these axes is an
    /// InputError.
    void read(const std::filesystem::path& file,
              void (*reader)(const std::filesystem::path&, ImportContext&));
    /// Whether the trial is kept. Its number becomes its position among the subject's trials.
    bool complete(RecordedTrial& trial);
    /// After the last trial: an option that named a variable which never came is an InputError.
    void check_options() const;
    /// Whether the files' own labels are whole numbers from 1 that no subject has twice.
    bool labels_are_numbers() const { return labels_are_numbers_; }
    bool has_labels() const { return has_labels_; }

private:
    struct Subject {
        int trials = 0;
        std::unordered_set<int> labels;
    };
    void rename_variables(RecordedTrial& trial);
    void number(RecordedTrial& trial);
    bool passes_filters(const RecordedTrial& trial);
    void take_response(RecordedTrial& trial) const;
    void attach_display(RecordedTrial& trial);

    ImportContext& context_;
    TrialLogs logs_;
    std::optional<ItemTable> item_table_;
    /// What --file-pattern takes from the name of the file that is being read.
    Pattern::Values from_file_name_;
    std::unordered_map<std::string, Subject> subjects_;
    bool labels_are_numbers_ = true;
    bool has_labels_ = false;
    /// The columns of --map and --where that some trial had.
    std::set<std::string> found_columns_;
    std::vector<std::string> known_variables_;
};

}  // namespace looknext

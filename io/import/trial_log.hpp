#pragma once

#include <map>

#include "io/import/context.hpp"

namespace looknext {

class RowReader;

/// The logs of PsychoPy or OpenSesame, or Data Viewer's message reports, whose rows give recorded
/// trials their variables.
class TrialLogs {
public:
    explicit TrialLogs(ImportContext& context);

    /// Adds the variables of the trial's row: the one with the same --log-key, or else the one at
    /// the trial's position. `file_index` counts the imported files.
    void join(RecordedTrial& trial, std::size_t file_index);
    /// Rows that were paired by position must be as many as the trials.
    void check_counts() const;

private:
    struct Rows {
        std::string file;
        std::size_t file_index = 0;
        std::string subject;  ///< empty if the log does not say
        std::vector<RecordedVariables> rows;
        std::multimap<std::string, std::size_t> by_key;
        RowKeys keys;
        /// The trials' variable and the column that link them, unless the order does.
        std::optional<ColumnMapping> link;
        bool is_export = false;
        bool lists_messages = false;
        /// By subject: one log without names may serve several.
        std::map<std::string, std::size_t> trials;
    };
    void read(std::size_t file_index);
    void add_message(const RowReader& reader, RecordedVariables& row);
    Rows& rows_of(const RecordedTrial& trial, std::size_t file_index);

    ImportContext& context_;
    std::vector<Rows> logs_;
    RowKeys subjects_;
};

/// The trial's variable, where `subject` is its subject and `trial` its label, or else its number.
std::optional<std::string> value_of(const RecordedTrial& trial, std::string_view name);

}  // namespace looknext

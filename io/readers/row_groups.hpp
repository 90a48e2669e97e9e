#pragma once

#include <unordered_map>

#include "io/readers/gaze_table.hpp"

namespace looknext {

/// Goes through the rows of events or samples that --where keeps, and tells their trials apart. A
/// trial ends where the subject, the label or a block column changes, or where the index or the
/// time falls back by more than `slack`.
class RowGroups {
public:
    RowGroups(GazeTable& table, const Field& index, const Field& time, double slack = 0);

    bool next();
    bool begins_trial() const { return begins_trial_; }
    /// The row's index or, without one, its time.
    double order() const { return order_; }

private:
    struct Cell {
        std::size_t column = 0;
        std::string text;
    };
    bool is_kept() const;
    bool continues_trial();
    void begin_trial(std::string key);
    std::string key_of_row() const;
    void refuse_unsorted(const std::string& key);
    void mark_varying_columns();

    GazeTable& table_;
    Field index_;
    Field time_;
    double slack_;
    std::vector<std::size_t> block_columns_;
    std::optional<std::size_t> eye_column_;
    std::vector<std::pair<std::string, std::size_t>> filters_;
    bool begins_trial_ = false;
    double order_ = missing;
    double last_order_ = missing;
    std::size_t rows_of_trial_ = 0;
    /// As in the trial's first row: what identifies it, and the variables that have not changed.
    std::string key_;
    std::vector<Cell> key_cells_;
    std::vector<Cell> steady_cells_;
    std::string eye_;
    std::unordered_map<std::string, double> last_orders_;
};

}  // namespace looknext

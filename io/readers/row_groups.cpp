#include "io/readers/row_groups.hpp"

#include <algorithm>

namespace looknext {

RowGroups::RowGroups(GazeTable& table, const Field& index, const Field& time, double slack)
    : table_(table),
      index_(index),
      time_(time),
      slack_(slack),
      eye_column_(table.rows.find("eye")) {
    for (const char* name : {"session", "block", "run"}) {
        if (const auto column = table.rows.find(table.context.column_for(name))) {
            block_columns_.push_back(*column);
            key_cells_.push_back({*column});
        }
    }
    for (const Field& field : {table.subject, table.label}) {
        if (field) {
            key_cells_.push_back({*field.column});
        }
    }
    for (const RowFilter& filter : table.context.options.filters) {
        if (const auto column = table.rows.find(table.context.column_for(filter.column))) {
            filters_.emplace_back(filter.column, *column);
            table.context.filtered_columns.insert(filter.column);
        }
    }
}

bool RowGroups::next() {
    while (table_.rows.next()) {
        if (is_kept()) {
            order_ = (index_ ? index_ : time_).read(table_.rows);
            begins_trial_ = !continues_trial();
            return true;
        }
        table_.context.dropped.add("rows left out by --where");
    }
    return false;
}

bool RowGroups::is_kept() const {
    return std::ranges::all_of(filters_, [&](const auto& filter) {
        return table_.context.keeps(filter.first, table_.rows.text(filter.second));
    });
}

std::string RowGroups::key_of_row() const {
    std::string key = table_.subject_of_row() + '\n' + table_.label.text(table_.rows);
    for (const std::size_t column : block_columns_) {
        key += '\n' + table_.rows.raw(column);
    }
    return key;
}

bool RowGroups::continues_trial() {
    const RowReader& row = table_.rows;
    const auto is_unchanged = [&](const Cell& cell) { return row.raw(cell.column) == cell.text; };
    const bool is_same =
        !key_.empty() && (std::ranges::all_of(key_cells_, is_unchanged) || key_of_row() == key_);
    if (is_same && eye_column_ && row.raw(*eye_column_) != eye_) {
        throw row.error(*eye_column_, "a trial holds both eyes; choose one with --where eye=VALUE");
    }
    const bool falls_back = order_ < last_order_ - slack_ || (index_ && order_ == last_order_ &&
                                                              !table_.fields.maker().repeats_rows);
    if (!is_same || falls_back) {
        begin_trial(key_of_row());
        return false;
    }
    last_order_ = std::isnan(order_) ? last_order_ : order_;
    mark_varying_columns();
    ++rows_of_trial_;
    return true;
}

void RowGroups::begin_trial(std::string key) {
    const RowReader& row = table_.rows;
    if (table_.label) {
        refuse_unsorted(key);
    }
    key_ = std::move(key);
    last_order_ = order_;
    rows_of_trial_ = 1;
    eye_ = eye_column_ ? row.raw(*eye_column_) : "";
    for (Cell& cell : key_cells_) {
        cell.text = row.raw(cell.column);
    }
    steady_cells_.clear();
    for (const std::size_t column : table_.variable_columns) {
        steady_cells_.push_back({column, row.raw(column)});
    }
}

// A label may come again in a later block, but then its trial must start from the beginning.
void RowGroups::refuse_unsorted(const std::string& key) {
    last_orders_[key_] = last_order_;
    const auto earlier = last_orders_.find(key);
    const bool may_come_again = table_.fields.maker().repeats_rows || slack_ > 0;
    if (earlier != last_orders_.end() && (may_come_again ? key == key_
                                          : index_ ? order_ > 1 || order_ > earlier->second
                                                   : key == key_ || order_ > earlier->second)) {
        throw table_.rows.error(
            *table_.label.column,
            "this trial's rows are apart or out of order; sort the table by subject, trial and "
            "time, or, if trial numbers restart, pass --map block=COLUMN");
    }
}

void RowGroups::mark_varying_columns() {
    std::erase_if(steady_cells_, [&](const Cell& first) {
        const std::string& cell = table_.rows.raw(first.column);
        if (cell.empty() || cell == first.text || as_level(cell) == as_level(first.text)) {
            return false;
        }
        const std::string& name = table_.rows.columns()[first.column];
        // With nothing else to go by, a file is one scanpath. A column of runs speaks against that.
        if (!table_.label && !index_ && !time_ && rows_of_trial_ > 1) {
            throw table_.rows.error(
                first.column, fmt::format("nothing tells the trials apart; if this column does, "
                                          "pass --map trial={}, and else add a column trial",
                                          name));
        }
        table_.context.varying_columns.insert(name);
        return true;
    });
}

}  // namespace looknext

#pragma once

#include <map>

#include "io/import/context.hpp"

namespace looknext {

/// A table with one row for each item that a trial showed.
class ItemTable {
public:
    ItemTable(ImportContext& context, const Screen& screen);

    /// The items of the rows that agree with the trial in every column that is one of its
    /// variables, or null if there are none.
    std::shared_ptr<const Scene> scene_of(const RecordedTrial& trial);

private:
    struct Row {
        Item item;
        std::optional<Rule> rule;
        GoSignal go = GoSignal::display;
        double go_ms = infinity;
        std::vector<std::string> keys;  ///< one for each of `key_columns_`
    };
    void group_by(const std::vector<bool>& used);

    ImportContext& context_;
    std::string file_;
    Screen screen_;
    std::vector<std::string> key_columns_;
    std::vector<RowKeys> keys_;  ///< of each of those
    std::vector<Row> rows_;
    std::vector<bool> used_columns_;
    std::map<std::vector<std::string>, std::shared_ptr<Scene>> scenes_;
};

}  // namespace looknext

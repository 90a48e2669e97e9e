#pragma once

#include "core/lists.hpp"
#include "io/import/options.hpp"
#include "io/tables/row_reader.hpp"

namespace looknext {

/// What another program calls the columns of its table of fixations or samples.
struct TableMaker {
    /// Ours and theirs. A table is the program's if it has the first three. A name that ends in a
    /// bracket may go on in any way.
    std::vector<std::pair<std::string_view, std::string_view>> names;
    Axes axes;
    /// How the names of its other columns about single events begin.
    std::vector<std::string_view> passed_over;
    bool lists_samples = false;
    /// Its times say nothing of trials, so time 0 is the first of them.
    bool has_own_clock = false;
    /// It may write a fixation in several rows.
    bool repeats_rows = false;
    Names cautions;

    std::optional<std::size_t> column_for(std::string_view name, const RowReader& table) const;
    bool passes_over(std::string_view column) const;
};

/// One without names if no known program wrote the table.
const TableMaker& maker_of(const RowReader& table, bool prefers_samples);

}  // namespace looknext

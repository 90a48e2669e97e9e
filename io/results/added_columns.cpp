#include "io/results/added_columns.hpp"

#include <map>

#include "core/files.hpp"
#include "data/csv_line.hpp"
#include "data/levels.hpp"
#include "io/results/csv_reader.hpp"

namespace looknext {
namespace {

Names cells_of(const CsvReader& row, const Names& columns) {
    Names cells;
    for (const std::string& name : columns) {
        cells.emplace_back(holds(row.columns(), name) ? row.text(row.column(name)) : "");
    }
    return cells;
}

}  // namespace

void carry_added_columns(const std::filesystem::path& old, const std::filesystem::path& fresh,
                         const Names& keys, const Names& users,
                         bool (*is_withdrawn)(const std::string&)) {
    if (!exists(old) || is_empty(old)) {
        return;
    }
    CsvReader to(fresh);
    CsvReader from(old, to.columns().at(0) + ',');
    std::vector<std::size_t> added;
    Names names = from.columns();
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (holds(users, names[i])) {
            while (holds(to.columns(), names[i]) || holds(from.columns(), names[i])) {
                names[i].insert(0, "own_");
            }
        }
        if (!holds(to.columns(), names[i]) &&
            !(is_withdrawn != nullptr && is_withdrawn(names[i]))) {
            added.push_back(i);
        }
    }
    if (added.empty()) {
        return;
    }
    const auto added_cells = [&](bool of_header) {
        Names cells;
        for (const std::size_t i : added) {
            cells.emplace_back(of_header ? names[i] : from.text(i));
        }
        return cells;
    };
    std::map<Levels, Names> by_key;
    while (!keys.empty() && from.next()) {
        by_key.emplace(cells_of(from, keys), added_cells(false));
    }
    const Draft draft(fresh);
    std::ofstream out(draft.path(), std::ios::binary);
    std::string line;
    CsvLine(line).texts(to.columns()).texts(added_cells(true)).end();
    for (out << line; to.next(); out << line) {
        Names cells = !keys.empty() ? by_key[cells_of(to, keys)]
                      : from.next() ? added_cells(false)
                                    : Names{};
        cells.resize(added.size());
        line.clear();
        CsvLine row(line);
        for (std::size_t i = 0; i < to.columns().size(); ++i) {
            row.text(to.text(i));
        }
        row.texts(cells).end();
    }
    if (out.close(); !out) {
        throw std::system_error(errno, std::generic_category(), "cannot write " + old.string());
    }
    draft.deliver();
}

}  // namespace looknext

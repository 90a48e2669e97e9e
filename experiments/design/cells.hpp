#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "experiments/file/section.hpp"

namespace looknext {

inline constexpr std::size_t max_cells = 100'000;

/// The rows of `conditions` crossed with the [factors]. Every cell has the same keys in the same
/// order, and the last factor varies fastest.
struct Cells {
    std::vector<Variables> cells;
    std::vector<std::string> notes;
    std::vector<std::filesystem::path> input_files;
};

Cells read_cells(const Section& root);

/// Refuses a name that the results tables use, or that `taken` has already.
void check_factor_name(const Node::Entry& factor, const Variables& taken);

/// A stored trial's factors, and the lists and tables that its row of inline conditions holds,
/// which the results have no column for. Its row is the one that agrees with it on the most
/// factors.
Variables with_row_of(Variables factors, const Node& root);

}  // namespace looknext

#pragma once

#include <filesystem>

#include "core/lists.hpp"

namespace looknext {

/// Appends to the table `fresh` the columns that only `old` has, which a user added. Rows belong
/// together by their place or, if `keys` are given, by their cells in those columns. The columns of
/// `old` that `users` names are a user's even if `fresh` has them, and get "own_" in front then.
/// A column that `is_withdrawn` was looknext's own, and is not carried.
void carry_added_columns(const std::filesystem::path& old, const std::filesystem::path& fresh,
                         const Names& keys = {}, const Names& users = {},
                         bool (*is_withdrawn)(const std::string& column) = nullptr);

}  // namespace looknext

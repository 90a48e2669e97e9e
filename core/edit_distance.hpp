#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <vector>

namespace looknext {

/// Levenshtein distance: the fewest insertions, deletions and substitutions from `a` to `b`.
template <class Sequence>
std::size_t edit_distance(const Sequence& a, const Sequence& b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), std::size_t{0});
    for (const auto& element : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 0; j < b.size(); ++j) {
            const std::size_t substitution = diagonal + (element == b[j] ? 0 : 1);
            diagonal = row[j + 1];
            row[j + 1] = std::min({substitution, row[j] + 1, row[j + 1] + 1});
        }
    }
    return row.back();
}

}  // namespace looknext

#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

namespace looknext::perception {

/// Union-find in which a set is named by its least member, so that the order of results does not
/// depend on the order of the unions.
class DisjointSets {
public:
    void reset(std::size_t members) {
        parents_.resize(members);
        std::iota(parents_.begin(), parents_.end(), 0);
    }
    std::uint32_t root(std::uint32_t member) {
        while (parents_[member] != member) {
            member = parents_[member] = parents_[parents_[member]];
        }
        return member;
    }
    /// Of all members. A parent precedes its child, so one pass finds them.
    void roots(std::vector<std::uint32_t>& all) {
        for (std::uint32_t& parent : parents_) {
            parent = parents_[parent];
        }
        all = parents_;
    }
    void unite(std::uint32_t a, std::uint32_t b) {
        a = root(a);
        b = root(b);
        parents_[std::max(a, b)] = std::min(a, b);
    }

private:
    std::vector<std::uint32_t> parents_;
};

}  // namespace looknext::perception

#include "model/priority/identity_merging.hpp"

#include <algorithm>
#include <numeric>

namespace looknext {

std::vector<Candidate> merge_by_identity(const Segmentation& first_level,
                                         std::span<const int> identities,
                                         std::span<const double> weights) {
    // Union-find in which the root of a group is its first member.
    std::vector<int> parents(first_level.objects.size());
    std::iota(parents.begin(), parents.end(), 0);
    const auto root_of = [&](int member) {
        while (parents[member] != member) {
            member = parents[member] = parents[parents[member]];
        }
        return member;
    };
    for (const auto& [a, b] : first_level.touching) {
        if (identities[a] != no_identity && identities[a] == identities[b]) {
            const int root_a = root_of(a);
            const int root_b = root_of(b);
            parents[std::max(root_a, root_b)] = std::min(root_a, root_b);
        }
    }

    struct Group {
        ProtoObject whole;
        double weight_sum = 0;
        int parts = 0;
    };
    std::vector<Group> groups(parents.size());
    for (int i = 0; i < std::ssize(parents); ++i) {
        Group& group = groups[root_of(i)];
        const ProtoObject& part = first_level.objects[i];
        group.whole = group.parts == 0 ? part : united(group.whole, part);
        group.weight_sum += weights[i];
        ++group.parts;
    }
    std::vector<Candidate> merged;
    for (const Group& group : groups) {
        if (group.parts > 0) {
            merged.push_back({group.whole.ellipse, group.weight_sum / group.parts});
        }
    }
    return merged;
}

}  // namespace looknext

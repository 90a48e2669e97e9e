#include "model/perception/segmentation/merging.hpp"

#include <utility>

namespace looknext::perception {

float Merger::squared_distance(Label a, Label b) const {
    const float rg = means_[a][0] - means_[b][0];
    const float by = means_[a][1] - means_[b][1];
    const float bw = means_[a][2] - means_[b][2];
    return rg * rg + by * by + bw * bw;
}

void Merger::set_mean(Label label, const Tally& tally) {
    for (int c = 0; c < 3; ++c) {
        means_[label][c] = static_cast<float>(tally.color[c] / std::max(1.0, tally.samples));
    }
}

// Leaves one entry for each pair of regions, found through a hash table with linear probing.
void Merger::add_up(std::vector<Overlap>& overlaps) {
    const int bits = std::bit_width(overlaps.size()) + 1;
    slots_.assign(std::size_t{1} << bits, -1);
    int kept = 0;
    for (const Overlap overlap : overlaps) {
        const Label first = sets_.root(overlap.a);
        const Label second = sets_.root(overlap.b);
        if (first == second) {
            continue;
        }
        const Label a = std::min(first, second);
        const Label b = std::max(first, second);
        std::size_t slot = (std::uint64_t{a} << 32 | b) * 0x9e3779b97f4a7c15U >> (64 - bits);
        while (slots_[slot] >= 0 &&
               (overlaps[slots_[slot]].a != a || overlaps[slots_[slot]].b != b)) {
            slot = (slot + 1) & (slots_.size() - 1);
        }
        if (slots_[slot] < 0) {
            slots_[slot] = kept;
            overlaps[kept++] = {a, b, overlap.filters};
        } else {
            overlaps[slots_[slot]].filters += overlap.filters;
        }
    }
    overlaps.resize(kept);
}

void Merger::merge(Labeling& labeling, const RegionOptions& options) {
    std::vector<Tally>& tallies = labeling.tallies;
    sets_.reset(tallies.size());
    means_.resize(tallies.size());
    for (Label label = 0; label < tallies.size(); ++label) {
        set_mean(label, tallies[label]);
    }
    const auto limit = static_cast<float>(square(options.d_max2));
    do {
        add_up(labeling.overlaps);
        eligible_.clear();
        for (const auto [a, b, filters] : labeling.overlaps) {
            if (filters <= options.m_thr) {  // Eq. 5.12
                continue;
            }
            if (const float distance = squared_distance(a, b); distance <= limit) {  // Eq. 5.11
                // The bits of floats that are not negative sort as they do.
                eligible_.emplace_back(
                    std::uint64_t{std::bit_cast<std::uint32_t>(distance)} << 32 | a, b);
            }
        }
        std::ranges::sort(eligible_);
        for (const auto& [key, other] : eligible_) {
            const Label first = sets_.root(static_cast<Label>(key));
            const Label second = sets_.root(other);
            if (first != second && squared_distance(first, second) <= limit) {
                sets_.unite(first, second);
                Tally& kept = tallies[std::min(first, second)];
                const Tally gone = std::exchange(tallies[std::max(first, second)], {});
                kept.samples += gone.samples;
                for (int c = 0; c < 3; ++c) {
                    kept.color[c] += gone.color[c];
                }
                set_mean(std::min(first, second), kept);
            }
        }
    } while (!eligible_.empty());
}

std::vector<std::pair<int, int>> touching(std::span<const Overlap> overlaps,
                                          std::span<const int> object_of) {
    const auto of_objects = [&](const Overlap& overlap) {
        return (object_of[overlap.a] | object_of[overlap.b]) >= 0;
    };
    std::vector<std::pair<int, int>> pairs;
    pairs.reserve(std::ranges::count_if(overlaps, of_objects));
    for (const Overlap& overlap : overlaps) {
        if (of_objects(overlap)) {
            pairs.emplace_back(object_of[overlap.a], object_of[overlap.b]);
        }
    }
    std::ranges::sort(pairs);
    return pairs;
}

}  // namespace looknext::perception

#include "analysis/compare/scanpaths/fixation_map.hpp"

#include <algorithm>

#include "analysis/statistics/descriptive.hpp"

namespace looknext {
namespace {

constexpr double uniform_share = 0.1;
constexpr double reach_sigmas = 4;

int cell_count(double half_deg, double sigma_deg) {
    return static_cast<int>(std::clamp(std::ceil(4 * half_deg / sigma_deg), 2.0, 256.0));
}

int cell_at(double place_deg, double half_deg, int count) {
    return static_cast<int>(std::clamp((place_deg / half_deg + 1) / 2 * count, 0.0, count - 1.0));
}

// The Gaussian along one axis, from the cell `first` on.
struct Profile {
    Profile(double place_deg, double half_deg, int count, double sigma_deg)
        : first(cell_at(place_deg - reach_sigmas * sigma_deg, half_deg, count)) {
        const int last = cell_at(place_deg + reach_sigmas * sigma_deg, half_deg, count);
        for (int i = first; i <= last; ++i) {
            const double offset_deg = ((2 * i + 1.0) / count - 1) * half_deg - place_deg;
            // Multiples of 2^-16 and their products add exactly, so taking out leaves no residue.
            weights.push_back(std::round(65536 * std::exp(-square(offset_deg / sigma_deg) / 2)) /
                              65536);
        }
    }

    int first;
    std::vector<double> weights;
};

}  // namespace

FixationMap::FixationMap(PointDeg half_extent, double sigma_deg)
    : half_extent_(half_extent),
      sigma_deg_(sigma_deg),
      columns_(cell_count(half_extent.x, sigma_deg)),
      rows_(cell_count(half_extent.y, sigma_deg)),
      cells_(static_cast<std::size_t>(columns_) * rows_) {}

void FixationMap::add(std::span<const Fixation> fixations, double weight) {
    for (const Fixation& fixation : fixations) {
        const Profile across(fixation.position.x, half_extent_.x, columns_, sigma_deg_);
        const Profile up(fixation.position.y, half_extent_.y, rows_, sigma_deg_);
        for (std::size_t row = 0; row < up.weights.size(); ++row) {
            double* cell = &cells_[(up.first + row) * columns_ + across.first];
            for (const double value : across.weights) {
                *cell++ += weight * up.weights[row] * value;
            }
        }
    }
}

std::vector<MapScore> FixationMap::scores(std::span<const Fixation> fixations) const {
    const auto count = static_cast<double>(cells_.size());
    const double mean = mean_of(cells_);
    const double sd = std::sqrt(variance_of(cells_) * (count - 1) / count);
    std::vector<MapScore> all(fixations.size());
    for (std::size_t i = 0; sd > 0 && i < all.size(); ++i) {
        const PointDeg place = fixations[i].position;
        const double value = cells_[cell_at(place.y, half_extent_.y, rows_) * columns_ +
                                    cell_at(place.x, half_extent_.x, columns_)];
        long halves_lower = 0;
        for (const double cell : cells_) {
            halves_lower += static_cast<long>(cell < value) + static_cast<long>(cell <= value);
        }
        all[i] = {(value - mean) / sd, static_cast<double>(halves_lower) / (2 * count),
                  std::log2((1 - uniform_share) * value / mean + uniform_share)};
    }
    return all;
}

}  // namespace looknext

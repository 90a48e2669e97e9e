#pragma once

#include <array>
#include <map>
#include <optional>
#include <vector>

#include "core/screen.hpp"
#include "model/saccade/landing.hpp"

namespace looknext {

/// A sum of landing distributions, on the pixels of a screen that is uniform in degrees.
///
/// A Gaussian is sampled on a grid that is as coarse as its width allows, and the grids are then
/// enlarged into each other. That adds a known variance, which is taken off first. So each costs
/// about the same, however wide it is.
class LandingRaster {
public:
    explicit LandingRaster(const Screen& screen);

    /// Its map, if it has one, must have the screen's pixels.
    void add(const LandingMixture& mixture, double weight);
    /// Top row first, with the sum 1. Nothing, if no landing is on the screen.
    std::optional<std::vector<double>> shares();

private:
    /// Cells of 2^n pixels, with a margin. Its values are empty until it is used.
    struct Level {
        int columns = 0;
        int rows = 0;
        std::vector<float> values;
    };

    void gather(const Landing& landing, double weight);
    void draw(const Landing& landing);
    float* values_of(std::size_t level);

    Screen screen_;
    std::vector<Level> levels_;
    /// Gaussians are drawn last, as most come again at another latency, all but unchanged. The key
    /// is their shape and place, roughly, and the value their weighted mean.
    std::map<std::array<double, 5>, Landing> alike_;
    double uniform_ = 0;  ///< of each pixel
};

}  // namespace looknext

#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "stimuli/picture.hpp"
#include "stimuli/raster/light.hpp"

namespace looknext::raster {

/// A picture scaled by area averaging in linear light, ready to be laid over pixels.
class Texture {
public:
    /// At about this size. Beyond its own size and 2048 px, interpolation does the enlarging.
    Texture(const Picture& picture, double width_px, double height_px);

    std::size_t bytes() const { return texels_.size() * sizeof(Texel); }

    /// The texture over a pixel, at a point that runs from 0 to 1 across (u) and down (v) it.
    /// Interpolation is bilinear, which keeps a picture's total light and its centroid.
    Pixel over(Pixel under, double u, double v, const Transfer& transfer) const {
        const double x = u * width_ + 0.5;
        const double y = v * height_ + 0.5;
        if (!(x > 0 && y > 0 && x < width_ + 1 && y < height_ + 1)) {
            return under;
        }
        const auto column = static_cast<int>(x);
        const auto row = static_cast<int>(y);
        const auto right = static_cast<float>(x - column);
        const auto down = static_cast<float>(y - row);
        const Texel* upper = &texels_[static_cast<std::size_t>(row) * (width_ + 2) + column];
        const Texel* lower = upper + width_ + 2;
        if ((upper[0][3] | upper[1][3] | lower[0][3] | lower[1][3]) == 0) {
            return under;
        }
        std::array<float, 4> sum{};
        for (int i = 0; i < 4; ++i) {
            const auto along = [&](const Texel* line) {
                return static_cast<float>(line[0][i]) +
                       right * static_cast<float>(line[1][i] - line[0][i]);
            };
            sum[i] = ((1 - down) * along(upper) + down * along(lower)) * (1 / full);
        }
        return transfer.pixel(Light{sum[0], sum[1], sum[2]} + (1 - sum[3]) * transfer.light(under));
    }

private:
    /// Red, green and blue times alpha, then alpha.
    using Texel = std::array<std::uint16_t, 4>;
    static constexpr float full = 65535;

    int width_;
    int height_;
    std::vector<Texel> texels_;  ///< with a transparent border of one
};

}  // namespace looknext::raster

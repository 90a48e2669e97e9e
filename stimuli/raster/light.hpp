#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "core/image.hpp"

namespace looknext::raster {

/// A colour in linear light. Partly covered pixels are mixed in this space, so that a thin line
/// gives off as much light as its area says.
struct Light {
    float r = 0;
    float g = 0;
    float b = 0;

    friend Light operator+(Light x, Light y) { return {x.r + y.r, x.g + y.g, x.b + y.b}; }
    friend Light operator*(float k, Light x) { return {k * x.r, k * x.g, k * x.b}; }
};

/// The sRGB transfer function as tables. Every pixel value survives the round trip.
class Transfer {
public:
    static const Transfer& tables() {
        static const Transfer shared;
        return shared;
    }

    Light light(Pixel pixel) const {
        const Color color = to_color(pixel);
        return {linear_[color.r], linear_[color.g], linear_[color.b]};
    }
    Pixel pixel(Light light) const {
        return to_pixel({encoded(light.r), encoded(light.g), encoded(light.b)});
    }
    /// `share` of the way from the pixel's light to `over`.
    Pixel mix(Pixel under, Light over, float share) const {
        return pixel((1 - share) * light(under) + share * over);
    }

private:
    static constexpr int steps = 1 << 14;  ///< five to the darkest step of sRGB

    Transfer() {
        for (std::size_t value = 0; value < linear_.size(); ++value) {
            linear_[value] = linear_from_srgb(static_cast<std::uint8_t>(value));
        }
        for (int step = 0; step <= steps; ++step) {
            encoded_[step] = srgb_from_linear((step + 0.5) / steps);
        }
    }
    std::uint8_t encoded(float light) const {
        return encoded_[std::clamp(static_cast<int>(light * steps), 0, steps)];
    }

    std::array<float, 256> linear_{};
    std::array<std::uint8_t, steps + 1> encoded_{};
};

}  // namespace looknext::raster

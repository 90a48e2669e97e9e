#pragma once

#include "core/image.hpp"

namespace looknext::test {

/// Of the light that an image adds to its background, with white counting as 1.
struct Moments {
    double area_deg2 = 0;
    PointDeg centroid;
    double variance_x = 0;
};

inline Moments moments(const Image& image) {
    const double dark = luminance(image.background());
    double mass = 0;
    PointDeg first;
    double second = 0;
    for (int y = 0; y < image.height_px(); ++y) {
        for (int x = 0; x < image.width_px(); ++x) {
            if (image.at(x, y) != to_pixel(image.background())) {
                const double share = (luminance(to_color(image.at(x, y))) - dark) / (1 - dark);
                const PointDeg at = image.to_deg({x + 0.5, y + 0.5});
                mass += share;
                first = first + share * at;
                second += share * square(at.x);
            }
        }
    }
    const PointDeg centroid = 1 / mass * first;
    return {mass / square(image.pixels_per_degree()), centroid, second / mass - square(centroid.x)};
}

}  // namespace looknext::test

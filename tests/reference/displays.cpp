#include "tests/reference/displays.hpp"

#include <algorithm>

namespace looknext::reference {

Image dead_leaves(int width_px, int height_px, bool gray, RandomStream& random) {
    std::vector<std::array<float, 3>> rgb(static_cast<std::size_t>(width_px) * height_px,
                                          {128, 128, 128});
    for (int leaf = 0; leaf < 3000; ++leaf) {
        // The density of radii falls with their cube, so that each scale covers the same area.
        const double radius = std::min(0.2, 0.006 / std::sqrt(random.uniform())) * width_px;
        const PointPx center{random.uniform(0, width_px), random.uniform(0, height_px)};
        const double light = random.uniform(20, 235);
        const double tint = gray ? 0 : 0.25 * light;
        const std::array color{light + random.uniform(-tint, tint), light,
                               light + random.uniform(-tint, tint)};
        const PointPx shading{random.uniform(-25, 25) / radius, random.uniform(-25, 25) / radius};
        for (int y = std::max(0, static_cast<int>(center.y - radius - 1));
             y < std::min<double>(height_px, center.y + radius + 1); ++y) {
            for (int x = std::max(0, static_cast<int>(center.x - radius - 1));
                 x < std::min<double>(width_px, center.x + radius + 1); ++x) {
                const PointDeg from{x - center.x, y - center.y};
                const double cover = std::clamp((radius - length_deg(from)) / 2 + 0.5, 0.0, 1.0);
                auto& pixel = rgb[static_cast<std::size_t>(y) * width_px + x];
                for (int c = 0; c < 3; ++c) {
                    pixel[c] += static_cast<float>(
                        cover * (color[c] + dot(from, {shading.x, shading.y}) - pixel[c]));
                }
            }
        }
    }
    std::vector<Pixel> rows;
    for (const auto& pixel : rgb) {
        const double grain = random.uniform(-5, 5);
        const auto byte = [&](int c) {
            return static_cast<std::uint8_t>(std::clamp(pixel[c] + grain, 0.0, 255.0));
        };
        rows.push_back(to_pixel({byte(0), byte(1), byte(2)}));
    }
    return {width_px, height_px, width_px / 32.0, {}, rows};
}

PointDeg random_gaze(const Image& frame, RandomStream& random) {
    const PointDeg half = frame.half_extent();
    return {random.uniform(-half.x, half.x), random.uniform(-half.y, half.y)};
}

void Agreement::add(const Segmentation& plain, const Segmentation& fast) {
    expected += static_cast<int>(plain.objects.size());
    found += static_cast<int>(fast.objects.size());
    if (plain.objects.size() == fast.objects.size()) {
        std::vector<std::pair<int, int>> differing;
        std::ranges::set_symmetric_difference(plain.touching, fast.touching,
                                              std::back_inserter(differing));
        other_touching += static_cast<int>(differing.size());
    }
    for (const ProtoObject& a : plain.objects) {
        const auto same = std::ranges::find_if(fast.objects, [&](const ProtoObject& b) {
            const auto close = [&](int n) {
                return std::abs(a.features[n] - b.features[n]) < 1e-3;
            };
            return a.samples == b.samples &&
                   distance_deg(a.ellipse.center, b.ellipse.center) < 1e-3 &&
                   std::abs(b.mass / a.mass - 1) < 1e-3 &&
                   std::abs(b.ellipse.major_deg / a.ellipse.major_deg - 1) < 1e-3 &&
                   close(feature::rg) && close(feature::by) && close(feature::bw);
        });
        if (same == fast.objects.end()) {
            continue;
        }
        ++identical;
        const auto note = [&](double first, double second, double counts = 1) {
            worst_feature = std::max(worst_feature, counts * std::abs(first - second));
        };
        // Orientation counts as far as there is one. A sample on the border of a sector may fall
        // either way, so the densities count only from 400 samples on.
        for (int n = feature::orient_x; n < feature::count; ++n) {
            note(a.features[n], same->features[n],
                 n < feature::axes                        ? 1 - a.features[feature::axes]
                 : n == feature::axes || a.samples >= 400 ? 1
                                                          : 0);
        }
        note(a.contrast, same->contrast);
        note(a.texture, same->texture);
        note(a.grain, same->grain);
        for (int n = 0; n < 4; ++n) {
            note(a.contour[n], same->contour[n]);
        }
    }
}

double Agreement::share() const {
    return expected + found == 0 ? 1 : 1.0 * identical / std::max(expected, found);
}

}  // namespace looknext::reference

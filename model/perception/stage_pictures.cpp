#include "model/perception/stage_pictures.hpp"

#include <algorithm>

namespace looknext::perception {
namespace {

SeenSample nearest(const Rings& rings, PointDeg from_gaze,
                   const std::function<SeenSample(int, int)>& sample_at) {
    const auto ring = std::ranges::lower_bound(
        rings.begin(), rings.end() - 1, length_deg(from_gaze), {},
        [](const Ring& each) { return each.eccentricity_deg + each.step_deg / 2; });
    const auto index = std::lround((direction_deg(from_gaze) / 360 + 1) * ring->count);
    return sample_at(static_cast<int>(ring - rings.begin()), static_cast<int>(index % ring->count));
}

std::vector<Pixel> mean_colors(const Rings& rings, int objects,
                               const std::function<SeenSample(int, int)>& sample_at) {
    std::vector<std::array<long, 4>> sums(objects);
    for (int ring = 0; ring < std::ssize(rings); ++ring) {
        for (int index = 0; index < rings[ring].count; ++index) {
            if (const SeenSample sample = sample_at(ring, index); sample.object >= 0) {
                const Color color = to_color(sample.color);
                auto& sum = sums[sample.object];
                sum = {sum[0] + color.r, sum[1] + color.g, sum[2] + color.b, sum[3] + 1};
            }
        }
    }
    std::vector<Pixel> means;
    for (const auto& sum : sums) {
        const auto mean = [&](int c) { return static_cast<std::uint8_t>(sum[c] / sum[3]); };
        means.push_back(to_pixel({mean(0), mean(1), mean(2)}));
    }
    return means;
}

}  // namespace

std::vector<StagePicture> stage_pictures(
    const Image& frame, PointDeg gaze, const Rings& rings, int objects,
    const std::function<SeenSample(int ring, int index)>& sample_at) {
    const std::vector<Pixel> means = mean_colors(rings, objects, sample_at);
    const int stripe_px = std::max(4, frame.width_px() / 256);
    std::vector<Pixel> retina;
    std::vector<Pixel> regions;
    for (int y = 0; y < frame.height_px(); ++y) {
        for (int x = 0; x < frame.width_px(); ++x) {
            const SeenSample sample =
                nearest(rings, frame.to_deg({x + 0.5, y + 0.5}) - gaze, sample_at);
            const Pixel hatching = (x + y) / stripe_px % 2 == 0 ? 0x5c6470 : 0x6c7480;
            retina.push_back(sample.color);
            regions.push_back(sample.object >= 0 ? means[sample.object] : hatching);
        }
    }
    const auto picture = [&](const std::vector<Pixel>& rows) {
        return Image(frame.width_px(), frame.height_px(), frame.pixels_per_degree(),
                     frame.background(), rows);
    };
    return {{"retina", picture(retina)}, {"regions", picture(regions)}};
}

}  // namespace looknext::perception

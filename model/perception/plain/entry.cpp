#include "model/perception/plain/plain_stages.hpp"
#include "model/perception/stage_pictures.hpp"

namespace looknext {
namespace {

std::vector<StagePicture> draw(const Image& frame, PointDeg gaze, const RegionOptions& options,
                               const reference::Seen& seen) {
    const auto& grid =
        reference::layers_for(perception::field_for(frame, gaze, options.f_map, options.k))[0];
    return perception::stage_pictures(
        frame, gaze, grid.rings, static_cast<int>(seen.segmentation.objects.size()),
        [&](int ring, int index) {
            const int i = grid.ring_start[ring] + index;
            const auto byte = [&](int c) {
                return static_cast<std::uint8_t>(std::lround(255 * seen.rgb[i][c]));
            };
            return perception::SeenSample{to_pixel({byte(0), byte(1), byte(2)}), seen.owners[i]};
        });
}

}  // namespace

Segmentation segment_regions(const Image& frame, PointDeg gaze, const RegionOptions& options) {
    return reference::see_regions(frame, gaze, options).segmentation;
}

std::vector<StagePicture> draw_regions(const Image& frame, PointDeg gaze,
                                       const RegionOptions& options) {
    return draw(frame, gaze, options, reference::see_regions(frame, gaze, options));
}

Segmentation segment_figures(const Image& frame, PointDeg gaze, const FigureOptions& options) {
    return reference::see_figures(frame, gaze, options).segmentation;
}

std::vector<StagePicture> draw_figures(const Image& frame, PointDeg gaze,
                                       const FigureOptions& options) {
    return draw(frame, gaze, options.regions, reference::see_figures(frame, gaze, options));
}

}  // namespace looknext

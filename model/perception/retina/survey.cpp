#include "model/perception/retina/survey.hpp"

namespace looknext::perception {

void Survey::take(const Grid& grid, const Canvas& canvas, const View& view, Pixel background,
                  Sampling sampling, const GroundMap* grounds) {
    blocks.clear(grid.layer.size());
    colors.resize(grid.layer.size());
    // A patch reads cells up to one and a half of their widths away, and they are at most 4/3 as
    // wide as it is.
    const float least_px = sampling == Sampling::patch ? 1.6F : 0.1F;
    const float px_per_step = sampling == Sampling::patch ? 2.01F * view.pixels_per_degree : 0;
    const auto within = [&](const Box& box) {
        return canvas.uniformity().within(
            view.to_px(box).grown(std::max(least_px, px_per_step * box.step_deg)));
    };
    const auto empty = [&](const Box& box, Pixel color) {
        return color == background &&
               (grounds == nullptr || grounds->is_ground(view.to_px(box), color));
    };
    for (const Sector& sector : grid.sectors) {
        const Uniformity::Answer whole = within(sector.box);
        if (empty(sector.box, whole.color)) {
            continue;
        }
        const bool settled = whole.color != mixed || whole.all_detail;
        for (const auto& [block, box] :
             std::span(grid.sector_blocks).subspan(sector.first, sector.count)) {
            colors[block] = settled ? whole.color : within(box).color;
            blocks.insert_if(block, !empty(box, colors[block]));
        }
    }
    to_sample.clear();
    blocks.for_each([&](int block) {
        if (colors[block] == mixed) {
            to_sample.push_back(block);
        }
    });
}

}  // namespace looknext::perception

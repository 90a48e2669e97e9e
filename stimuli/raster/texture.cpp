#include "stimuli/raster/texture.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace looknext::raster {
namespace {

int texture_side(double wanted_px, int own_px) {
    return static_cast<int>(std::lround(std::clamp<double>(wanted_px, 1, std::max(own_px, 2048))));
}

// Cuts a line into `from` cells and into `to` cells, and calls visit(i, j, share) in order for
// each overlap: old cell i makes up that share of new cell j.
template <class Visit>
void for_each_overlap(int from, int to, const Visit& visit) {
    long done = 0;
    const float unit = 1 / static_cast<float>(from);
    for (int i = 0, j = 0; i < from;) {
        const long old_end = (i + 1L) * to;
        const long new_end = (j + 1L) * from;
        const long end = std::min(old_end, new_end);
        visit(i, j, static_cast<float>(end - done) * unit);
        done = end;
        i += old_end == end ? 1 : 0;
        j += new_end == end ? 1 : 0;
    }
}

}  // namespace

// cv::resize would need the whole picture in linear light, and averages by area only when both
// sides shrink. This holds two lines at a time.
Texture::Texture(const Picture& picture, double width_px, double height_px)
    : width_(texture_side(width_px, picture.width_px)),
      height_(texture_side(height_px, picture.height_px)),
      texels_(static_cast<std::size_t>(width_ + 2) * (height_ + 2)) {
    using Sum = std::array<float, 4>;
    const Transfer& transfer = Transfer::tables();
    std::vector<Sum> line(width_);
    std::vector<Sum> total(width_);
    int line_number = -1;
    int total_number = -1;
    for_each_overlap(picture.height_px, height_, [&](int y, int row, float row_share) {
        if (y != std::exchange(line_number, y)) {
            std::ranges::fill(line, Sum{});
            const auto* pixels = &picture.argb[static_cast<std::size_t>(y) * picture.width_px];
            for_each_overlap(picture.width_px, width_, [&](int x, int column, float share) {
                const float alpha = share * static_cast<float>(pixels[x] >> 24) * (full / 255);
                const Light light = transfer.light(pixels[x]);
                const Sum part{light.r, light.g, light.b, 1};
                for (int i = 0; i < 4; ++i) {
                    line[column][i] += alpha * part[i];
                }
            });
        }
        const float kept = row == std::exchange(total_number, row) ? 1 : 0;
        Texel* out = &texels_[(row + 1UL) * (width_ + 2) + 1];
        for (int column = 0; column < width_; ++column) {
            for (int i = 0; i < 4; ++i) {
                total[column][i] = kept * total[column][i] + row_share * line[column][i];
                out[column][i] =
                    static_cast<std::uint16_t>(std::min(total[column][i] + 0.5F, full));
            }
        }
    });
}

}  // namespace looknext::raster

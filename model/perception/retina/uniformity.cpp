#include "model/perception/retina/uniformity.hpp"

#include <cstring>

namespace looknext::perception {

void Uniformity::index(std::span<const std::uint32_t> tiles, int columns, Pixel background) {
    const int rows = static_cast<int>(tiles.size()) / columns;
    last_column_ = static_cast<float>(columns + 1);
    last_row_ = static_cast<float>(rows + 1);
    stride_ = columns + 3;
    const auto stride = static_cast<std::size_t>(stride_);
    tiles_.resize(stride * (rows + 3));
    sums_.resize(tiles_.size());
    std::fill_n(tiles_.begin(), stride + 1, background);
    for (int row = 0; row < rows; ++row) {
        const auto end =
            std::copy_n(&tiles[1L * row * columns], columns, &tiles_[(row + 1) * stride + 1]);
        std::fill_n(end, 3, background);
    }
    std::fill_n(&tiles_[(rows + 1) * stride], 2 * stride, background);
    std::fill_n(sums_.begin(), stride, 0);
    for (int row = 0; row < rows + 2; ++row) {
        const std::uint32_t* own = &tiles_[row * stride];
        const int* above = &sums_[row * stride];
        int* sums = &sums_[(row + 1) * stride];
        // Most rows of a lab display are of one colour with the next.
        if (std::memcmp(own, own + 1, (2 * stride - 1) * sizeof *own) == 0) {
            std::copy_n(above, stride, sums);
            continue;
        }
        sums[0] = 0;
        for (int column = 0, in_row = 0; column < columns + 2; ++column) {
            const std::uint32_t tile = own[column];
            const auto other_color = [&](std::uint32_t next) {
                return static_cast<int>(next != tile) & static_cast<int>(next < Image::detailed);
            };
            in_row += static_cast<int>(tile >= Image::detailed) | other_color(own[column + 1]) |
                      other_color(own[column + stride]);
            sums[column + 1] = above[column + 1] + in_row;
        }
    }
}

}  // namespace looknext::perception

#pragma once

#include <span>
#include <vector>

#include "core/image.hpp"
#include "model/perception/retina/blocks.hpp"

namespace looknext::perception {

struct BoxPx {
    float left = 0;
    float right = 0;
    float top = 0;
    float bottom = 0;

    BoxPx grown(float by) const { return {left - by, right + by, top - by, bottom + by}; }
};

/// Tells in constant time whether a box is of one colour, from a summed-area table of the tiles
/// that hold detail or border on another colour.
class Uniformity {
public:
    /// `tiles` is like Image::tile_table(), with the background all around.
    void index(std::span<const std::uint32_t> tiles, int columns, Pixel background);

    struct Answer {
        Pixel color = mixed;
        bool all_detail = false;  ///< no smaller box within it is of one colour either
    };

    [[gnu::always_inline]] Answer within(const BoxPx& box) const {
        const auto tile = [](float px, float last) {
            return static_cast<int>(
                std::min(std::max(px * (1.0F / Image::tile_px) + 1, 0.0F), last));
        };
        const int left = tile(box.left, last_column_);
        const int right = tile(box.right, last_column_) + 1;
        const int top = tile(box.top, last_row_);
        const int bottom = tile(box.bottom, last_row_) + 1;
        const int* above = &sums_[static_cast<std::size_t>(top) * stride_];
        const int* below = &sums_[static_cast<std::size_t>(bottom) * stride_];
        const int breaks = below[right] - below[left] - above[right] + above[left];
        return {breaks == 0 ? tiles_[top * stride_ + left] : mixed,
                breaks == (right - left) * (bottom - top)};
    }

private:
    int stride_ = 0;
    float last_column_ = 0;
    float last_row_ = 0;
    std::vector<std::uint32_t> tiles_;  ///< with a border of background
    std::vector<int> sums_;
};

}  // namespace looknext::perception

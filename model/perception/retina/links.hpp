#pragma once

#include <span>
#include <vector>

#include "model/perception/retina/grid.hpp"

namespace looknext::perception {

/// Links from the lanes of a block to one ring of another layer. Lane i is linked to the
/// `lengths[i]` members from `start + offsets[i]` on. The offsets rise slowly enough that a vector
/// of any width finds its values in one or two vectors of that ring, so it permutes and need not
/// gather.
struct Window {
    std::array<std::uint8_t, block_lanes> offsets{};
    std::array<std::uint8_t, block_lanes> lengths{};
    int start = 0;            ///< a lane of the other layer's planes
    std::uint8_t taps = 0;    ///< the greatest length
    std::uint8_t blocks = 0;  ///< that the links reach, from first_block() on

    int first_block() const { return start >> std::countr_zero(unsigned{block_lanes}); }
};

/// The windows of each block of a layer. Each lane meets its links in rising order.
struct Links {
    std::span<const Window> of(int block) const {
        return {windows.data() + first_window[block], windows.data() + first_window[block + 1]};
    }
    /// Adds the blocks that `block` is linked to.
    void mark(int block, BlockSet& linked) const {
        for (const Window& window : of(block)) {
            linked.insert(window.first_block(), window.blocks);
        }
    }
    /// The value that all linked blocks have, or `mixed`.
    std::uint32_t common(int block, const std::vector<std::uint32_t>& values) const {
        const std::span<const Window> linked = of(block);
        const std::uint32_t value = values[linked[0].first_block()];
        for (const Window& window : linked) {
            for (int i = 0; i < window.blocks; ++i) {
                if (values[window.first_block() + i] != value) {
                    return mixed;
                }
            }
        }
        return value;
    }

    std::vector<int> first_window;
    std::vector<Window> windows;
    bool complete = true;  ///< every lane in use has a link
};

/// The Gaussian pyramid of Sec. 5.2.1 over a field. It never changes, and threads share it.
struct Wiring {
    explicit Wiring(const Field& field);

    struct Level {
        Layer layer;
        Links inputs;   ///< the members of the layer below within each filter's 2 sigma
        Links parents;  ///< the filters above that have each member as an input
        /// p_w of each tap of each window of `inputs`, zero beyond a lane's length.
        std::vector<Lanes<float>> weights;
        std::vector<int> first_weight;  ///< by block
    };

    std::vector<Level> levels;  ///< the samples first
    int most_taps = 0;          ///< of the inputs of one block
};

}  // namespace looknext::perception

#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <vector>

namespace looknext::perception {

/// Samples and filters are stored and processed in blocks of so many neighbours on a ring,
/// whatever the width of the processor's vectors.
inline constexpr int block_lanes = 16;

/// One bit for each lane of a block.
using LaneSet = std::uint32_t;

/// std::popcount, which is a library call outside the kernels.
constexpr int count_of(LaneSet lanes) {
    lanes -= lanes >> 1 & 0x5555;
    lanes = (lanes & 0x3333) + (lanes >> 2 & 0x3333);
    lanes = (lanes + (lanes >> 4)) & 0x0f0f;
    return static_cast<int>((lanes + (lanes >> 8)) & 31);
}

template <class T>
struct alignas(block_lanes * sizeof(T)) Lanes : std::array<T, block_lanes> {};

/// One value for each lane of each block of a layer, in one run of memory.
template <class T>
class Plane {
public:
    Plane() = default;
    /// A vector load that starts at any lane stays within the spare blocks at the end.
    explicit Plane(std::size_t blocks) : blocks_(blocks + 3) {}

    T* at(std::size_t block) { return reinterpret_cast<T*>(blocks_.data() + block); }
    const T* at(std::size_t block) const {
        return reinterpret_cast<const T*>(blocks_.data() + block);
    }
    void fill(std::size_t block, T value) { blocks_[block].fill(value); }

private:
    std::vector<Lanes<T>> blocks_;
};

struct Block {
    int ring = 0;
    std::uint16_t lanes = 0;  ///< in use: the last block of a ring is not full
    std::uint16_t count = 0;
};

/// A set of the blocks of a layer.
class BlockSet {
public:
    void clear(std::size_t blocks) { words_.assign(blocks / 64 + 1, 0); }
    bool contains(int block) const { return (words_[block >> 6] >> (block & 63) & 1) != 0; }
    void insert(int block) { words_[block >> 6] |= std::uint64_t{1} << (block & 63); }
    void insert_if(int block, bool wanted) {
        words_[block >> 6] |= static_cast<std::uint64_t>(wanted) << (block & 63);
    }
    /// From `first` up to `end`, which is greater.
    void insert(int first, int end) {
        std::uint64_t bits = all_bits << (first & 63);
        const int last = end - 1;
        for (int word = first >> 6; word < last >> 6; ++word, bits = all_bits) {
            words_[word] |= bits;
        }
        words_[last >> 6] |= bits & all_bits >> (63 - (last & 63));
    }
    void insert(const BlockSet& other) {
        for (std::size_t i = 0; i < words_.size(); ++i) {
            words_[i] |= other.words_[i];
        }
    }
    void erase(const BlockSet& other) {
        for (std::size_t i = 0; i < words_.size(); ++i) {
            words_[i] &= ~other.words_[i];
        }
    }
    /// In rising order.
    template <class Visit>
    void for_each(const Visit& visit) const {
        for (std::size_t i = 0; i < words_.size(); ++i) {
            for (std::uint64_t word = words_[i]; word != 0; word &= word - 1) {
                visit(static_cast<int>(64 * i) + std::countr_zero(word));
            }
        }
    }

    void list(std::vector<int>& blocks) const {
        blocks.clear();
        for_each([&](int block) { blocks.push_back(block); });
    }
    /// Calls visit(first, end) for each run of consecutive blocks.
    template <class Visit>
    void for_each_run(const Visit& visit) const {
        int first = 0;
        std::uint64_t carry = 0;
        for (std::size_t i = 0; i < words_.size(); ++i) {
            const std::uint64_t word = words_[i];
            for (std::uint64_t edges = word ^ (word << 1 | carry); edges != 0; edges &= edges - 1) {
                const int edge = static_cast<int>(64 * i) + std::countr_zero(edges);
                if ((word & edges & -edges) != 0) {
                    first = edge;
                } else {
                    visit(first, edge);
                }
            }
            carry = word >> 63;
        }
    }

private:
    static constexpr std::uint64_t all_bits = ~std::uint64_t{0};

    std::vector<std::uint64_t> words_;  ///< the last bit is never set
};

/// Has some memory fetched into the cache while other work goes on.
inline void prefetch(const void* line) {
    __builtin_prefetch(line);
    asm volatile("");  // GCC drops calls to a function that does nothing but prefetch.
}

inline void prefetch(const void* first, const void* end) {
    for (const char* line = static_cast<const char*>(first); line < end; line += 64) {
        prefetch(line);
    }
}

/// Stands for the colour or the label of a block whose lanes differ.
inline constexpr std::uint32_t mixed = ~std::uint32_t{0};

}  // namespace looknext::perception

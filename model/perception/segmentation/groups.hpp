#pragma once

#include <numeric>
#include <span>
#include <vector>

#include "model/perception/kernels/kernels.hpp"

namespace looknext::perception {

/// The pieces of each of some proto-objects.
class Groups {
public:
    /// A counting sort, which also joins the pieces of one block and group. `group_of` is by the
    /// pieces' labels, with -1 for those to leave out.
    void sort(std::span<const Piece> pieces, std::span<const int> group_of, int groups) {
        ranges_.assign(groups, {});
        for (const Piece& piece : pieces) {
            if (const int group = group_of[piece.label]; group >= 0) {
                ++ranges_[group].end;
            }
        }
        int total = 0;
        for (Range& range : ranges_) {
            const int room = range.end;
            range = {total, total};
            total += room;
        }
        sorted_.resize(std::max<std::size_t>(sorted_.size(), total));
        for (const Piece& piece : pieces) {
            if (const int group = group_of[piece.label]; group >= 0) {
                Range& range = ranges_[group];
                if (range.last_block == piece.block) {
                    sorted_[range.end - 1].lanes |= piece.lanes;
                } else {
                    sorted_[range.end++] = piece;
                    range.last_block = piece.block;
                }
            }
        }
    }

    int size() const { return static_cast<int>(ranges_.size()); }
    std::span<const Piece> operator[](int group) const {
        return {sorted_.data() + ranges_[group].begin, sorted_.data() + ranges_[group].end};
    }

private:
    struct Range {
        int begin = 0;
        int end = 0;
        int last_block = -1;
    };

    std::vector<Range> ranges_;
    std::vector<Piece> sorted_;
};

}  // namespace looknext::perception

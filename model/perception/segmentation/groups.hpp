#pragma once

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
        // Which pieces are kept and joined is unpredictable, so no branch depends on it.
        ranges_.assign(groups, {});
        kept_.resize(std::max(kept_.size(), pieces.size()));
        std::size_t count = 0;
        for (const Piece& piece : pieces) {
            const int group = group_of[piece.label];
            kept_[count] = {piece.block, piece.lanes, static_cast<Label>(group)};
            count += static_cast<std::size_t>(group >= 0);
        }
        const std::span<const Piece> kept(kept_.data(), count);
        for (const Piece& piece : kept) {
            ++ranges_[piece.label].end;
        }
        int total = 0;
        for (Range& range : ranges_) {
            const int room = range.end;
            range = {total, total};
            total += room;
        }
        sorted_.resize(std::max(sorted_.size(), count));
        for (const Piece& piece : kept) {
            Range& range = ranges_[piece.label];
            const auto joins = static_cast<LaneSet>(range.last_block == piece.block);
            range.last_lanes = (range.last_lanes & -joins) | piece.lanes;
            range.last_block = piece.block;
            range.end += static_cast<int>(1 - joins);
            sorted_[range.end - 1] = {piece.block, range.last_lanes, piece.label};
        }
    }

    void drop(int group) { ranges_[group].end = ranges_[group].begin; }

    int size() const { return static_cast<int>(ranges_.size()); }
    std::span<const Piece> operator[](int group) const {
        return {sorted_.data() + ranges_[group].begin, sorted_.data() + ranges_[group].end};
    }

private:
    struct Range {
        int begin = 0;
        int end = 0;
        int last_block = -1;
        LaneSet last_lanes = 0;
    };

    std::vector<Range> ranges_;
    std::vector<Piece> kept_;
    std::vector<Piece> sorted_;
};

}  // namespace looknext::perception

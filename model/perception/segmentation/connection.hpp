#pragma once

#include <span>
#include <vector>

#include "model/perception/kernels/kernels.hpp"
#include "model/perception/segmentation/disjoint_sets.hpp"

namespace looknext::perception {

/// Joins samples into figures. Two are linked if they are at most a gap apart, or one and a half
/// steps of the grid where that is more. A thin frame does not join what it surrounds across the
/// gap. It works on runs along the rings.
class Connector {
public:
    void begin();
    /// Blocks come in rising order.
    void add(const RingLayer& layer, int block, LaneSet lanes);
    void connect(const SamplingGrid& grid, double gap_deg);

    /// Each is labelled with its figure. Figures are numbered in order of their first samples.
    std::span<const Piece> pieces() const { return pieces_; }
    std::span<const double> areas_deg2() const { return areas_deg2_; }

private:
    struct Run {
        int first = 0;  ///< on its ring
        int last = 0;
        float from = 0;  ///< the same in turns
        float to = 0;
        int figure = 0;
    };
    struct RingRuns {
        int ring = 0;
        int begin = 0;
        int end = 0;
    };

    /// Samples that are joined without the gap.
    struct Stroke {
        Box box{1e9F, -1e9F, 1e9F, -1e9F};
        double area_deg2 = 0;
    };

    void link(const Rings& rings, double gap_deg);
    void find_frames(const SamplingGrid& grid);
    void link_along(const RingRuns& own, float turns);
    void link_across(const RingRuns& own, const RingRuns& other, float turns);

    std::vector<Piece> pieces_;
    std::vector<Run> runs_;
    std::vector<RingRuns> rings_;
    DisjointSets sets_;
    /// By run: the first run of its stroke and of its figure. Only those have the next two.
    std::vector<std::uint32_t> stroke_of_;
    std::vector<std::uint32_t> first_of_;
    std::vector<Stroke> strokes_;
    std::vector<int> frame_of_;  ///< a figure's frame, as a stroke, or -1
    std::vector<int> numbers_;
    std::vector<double> areas_deg2_;
};

}  // namespace looknext::perception

#include "model/perception/segmentation/connection.hpp"
#include <algorithm>
#include <utility>

namespace looknext::perception {

void Connector::begin() {
    pieces_.clear();
    runs_.clear();
    rings_.clear();
    areas_deg2_.clear();
}

void Connector::add(const RingLayer& layer, int block, LaneSet lanes) {
    const int ring = layer.blocks[block].ring;
    const int offset = (block - layer.first_block[ring]) * block_lanes;
    while (lanes != 0) {
        const LaneSet carried = lanes + (lanes & -lanes);
        const int first = offset + std::countr_zero(lanes);
        const int last = offset + std::countr_zero(carried) - 1;
        const auto runs = static_cast<int>(runs_.size());
        if (rings_.empty() || rings_.back().ring != ring) {
            rings_.push_back({ring, runs, runs});
        }
        if (rings_.back().begin < runs && runs_.back().last + 1 == first) {
            runs_.back().last = last;
        } else {
            runs_.push_back({first, last});
            ++rings_.back().end;
        }
        pieces_.push_back({block, lanes & ~carried, static_cast<Label>(runs_.size() - 1)});
        lanes &= carried;
    }
}

void Connector::link_along(const RingRuns& own, float turns) {
    for (int run = own.begin + 1; run < own.end; ++run) {
        if (runs_[run].from - runs_[run - 1].to <= turns) {
            sets_.unite(run - 1, run);
        }
    }
    if (runs_[own.begin].from + 1 - runs_[own.end - 1].to <= turns) {
        sets_.unite(own.begin, own.end - 1);
    }
}

void Connector::link_across(const RingRuns& own, const RingRuns& other, float turns) {
    for (int run = own.begin, first = other.begin; run < own.end; ++run) {
        while (first < other.end && runs_[first].to < runs_[run].from - turns) {
            ++first;
        }
        for (int near = first; near < other.end && runs_[near].from <= runs_[run].to + turns;
             ++near) {
            sets_.unite(run, near);
        }
    }
    if (runs_[own.begin].from + 1 - runs_[other.end - 1].to <= turns) {
        sets_.unite(own.begin, other.end - 1);
    }
    if (runs_[other.begin].from + 1 - runs_[own.end - 1].to <= turns) {
        sets_.unite(other.begin, own.end - 1);
    }
}

void Connector::link(const Rings& rings, double gap_deg) {
    for (int n = 0; n < std::ssize(rings_); ++n) {
        const RingRuns& own = rings_[n];
        const Ring& ring = rings[own.ring];
        const float per_sample = 1 / static_cast<float>(ring.count);
        for (Run& run : std::span(runs_).subspan(own.begin, own.end - own.begin)) {
            run.from = static_cast<float>(run.first) * per_sample;
            run.to = static_cast<float>(run.last) * per_sample;
        }
        const double reach_deg = std::max(gap_deg, 1.5 * ring.step_deg);
        for (int inner = n; inner >= 0 && own.ring > 0; --inner) {
            const double other_deg = rings[rings_[inner].ring].eccentricity_deg;
            const double spare = square(reach_deg) - square(ring.eccentricity_deg - other_deg);
            if (spare < 0) {
                break;
            }
            // What is left of the reach, as an arc halfway between the rings.
            // It spans at least a step, so that runs which face each other are linked.
            const auto turns = static_cast<float>(
                std::max(std::sqrt(spare) / (pi * (ring.eccentricity_deg + other_deg)),
                         0.51 / rings[rings_[inner].ring].count));
            if (inner == n) {
                link_along(own, turns);
            } else {
                link_across(own, rings_[inner], turns);
            }
        }
    }
}

// A frame covers under half of its box, and that box holds the rest of the figure, which is no
// speck.
void Connector::find_frames(const SamplingGrid& grid) {
    frame_of_.assign(runs_.size(), -1);
    if (stroke_of_ == first_of_) {
        return;
    }
    strokes_.assign(runs_.size(), {});
    for (const Piece& piece : pieces_) {
        Stroke& stroke = strokes_[stroke_of_[piece.label]];
        for (const int lane :
             {std::countr_zero(piece.lanes), static_cast<int>(std::bit_width(piece.lanes)) - 1}) {
            const float x = grid.x.at(piece.block)[lane];
            const float y = grid.y.at(piece.block)[lane];
            stroke.box = {std::min(stroke.box.left, x), std::max(stroke.box.right, x),
                          std::min(stroke.box.bottom, y), std::max(stroke.box.top, y)};
        }
        stroke.area_deg2 +=
            1.0 * count_of(piece.lanes) * grid.area_deg2[grid.layer.blocks[piece.block].ring];
    }
    const auto span_deg2 = [&](int stroke) {
        const Box& box = strokes_[stroke].box;
        return (box.right - box.left) * (box.top - box.bottom);
    };
    const auto each_stroke = [&](const auto& visit) {
        for (int run = 0; run < std::ssize(runs_); ++run) {
            if (std::cmp_equal(stroke_of_[run], run)) {
                visit(run, first_of_[run], frame_of_[first_of_[run]]);
            }
        }
    };
    each_stroke([&](int stroke, std::uint32_t, int& frame) {
        frame = frame < 0 || span_deg2(stroke) > span_deg2(frame) ? stroke : frame;
    });
    std::vector<double> held_deg2(strokes_.size());
    each_stroke([&](int stroke, std::uint32_t figure, int frame) {
        const Box& inner = strokes_[stroke].box;
        const Box& outer = strokes_[frame].box;
        const bool within = inner.left > outer.left && inner.right < outer.right &&
                            inner.bottom > outer.bottom && inner.top < outer.top;
        held_deg2[figure] += stroke == frame ? 0 : within ? strokes_[stroke].area_deg2 : -infinity;
    });
    for (std::size_t figure = 0; figure < runs_.size(); ++figure) {
        int& frame = frame_of_[figure];
        if (frame >= 0 && !(2 * strokes_[frame].area_deg2 < span_deg2(frame) &&
                            10 * held_deg2[figure] > strokes_[frame].area_deg2)) {
            frame = -1;
        }
    }
}

void Connector::connect(const SamplingGrid& grid, double gap_deg) {
    sets_.reset(runs_.size());
    link(grid.layer.rings, 0);
    sets_.roots(stroke_of_);
    link(grid.layer.rings, gap_deg);
    sets_.roots(first_of_);
    find_frames(grid);
    numbers_.assign(2 * runs_.size(), -1);
    for (const RingRuns& own : rings_) {
        for (int n = own.begin; n < own.end; ++n) {
            Run& run = runs_[n];
            const bool is_frame = std::cmp_equal(frame_of_[first_of_[n]], stroke_of_[n]);
            int& number = numbers_[2 * std::size_t{first_of_[n]} + (is_frame ? 1 : 0)];
            if (number < 0) {
                number = static_cast<int>(areas_deg2_.size());
                areas_deg2_.push_back(0);
            }
            run.figure = number;
            areas_deg2_[run.figure] += (run.last - run.first + 1.0) * grid.area_deg2[own.ring];
        }
    }
    for (Piece& piece : pieces_) {
        piece.label = runs_[piece.label].figure;
    }
}

}  // namespace looknext::perception

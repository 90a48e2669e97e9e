#include "model/observers/coalition/mean_shift.hpp"

#include <algorithm>

#include <opencv2/core.hpp>
#include <opencv2/core/hal/intrin.hpp>
#include <opencv2/imgproc.hpp>

namespace looknext::saliency {
namespace {

using Lanes = cv::v_float32x4;
constexpr int lanes = 4;
constexpr int max_steps = 8;
// A climb ends when it stays on its cell and its features move by less than this share of the
// range.
constexpr float settled_share = 0.1F;
// Beyond the map: out of any range, with a square that is still finite.
constexpr float far_away = 1e9F;

template <int channels>
class Climber {
public:
    using CellFeature = cv::Vec<float, channels>;

    Climber(const FeatureMap& map, int spatial, double range)
        : spatial_(spatial), range2_(static_cast<float>(square(range))) {
        for (int c = 0; c < channels; ++c) {
            cv::copyMakeBorder(cv::Mat(map.channels[c]).reshape(1, map.grid.rows), padded_[c],
                               spatial, spatial, spatial, spatial + lanes, cv::BORDER_CONSTANT,
                               far_away);
        }
    }

    CellFeature mode_from(cv::Point cell) const {
        CellFeature feature;
        for (int c = 0; c < channels; ++c) {
            feature[c] = padded_[c](cell.y + spatial_, cell.x + spatial_);
        }
        for (int step = 0; step < max_steps && shift(cell, feature); ++step) {
        }
        return feature;
    }

private:
    // Moves to the mean of the cells under the kernel, and tells whether that was a real step.
    bool shift(cv::Point& cell, CellFeature& feature) const {
        const int side = 2 * spatial_ + 1;
        const Lanes one = cv::v_setall_f32(1);
        Lanes count = cv::v_setzero_f32();
        Lanes sum_x = count;
        Lanes sum_y = count;
        std::array<Lanes, channels> sum;
        std::array<Lanes, channels> center;
        for (int c = 0; c < channels; ++c) {
            sum[c] = count;
            center[c] = cv::v_setall_f32(feature[c]);
        }
        const auto reach = static_cast<float>(spatial_);
        for (int x = 0; x < side; x += lanes) {
            const Lanes dx = Lanes(0, 1, 2, 3) + cv::v_setall_f32(static_cast<float>(x) - reach);
            const Lanes limit = cv::v_select(dx <= cv::v_setall_f32(reach),
                                             cv::v_setall_f32(range2_), cv::v_setall_f32(-1));
            Lanes dy = cv::v_setall_f32(-reach);
            for (int y = 0; y < side; ++y, dy += one) {
                std::array<Lanes, channels> offset;
                Lanes distance2 = cv::v_setzero_f32();
#pragma GCC unroll 4
                for (int c = 0; c < channels; ++c) {
                    offset[c] = cv::v_load(padded_[c][cell.y + y] + cell.x + x) - center[c];
                    distance2 += offset[c] * offset[c];
                }
                const Lanes inside = distance2 <= limit;
                count += one & inside;
                sum_x += dx & inside;
                sum_y += dy & inside;
#pragma GCC unroll 4
                for (int c = 0; c < channels; ++c) {
                    sum[c] += offset[c] & inside;
                }
            }
        }
        const float share = 1 / std::max(cv::v_reduce_sum(count), 1.0F);
        const cv::Point move(cvRound(cv::v_reduce_sum(sum_x) * share),
                             cvRound(cv::v_reduce_sum(sum_y) * share));
        CellFeature change;
        for (int c = 0; c < channels; ++c) {
            change[c] = cv::v_reduce_sum(sum[c]) * share;
        }
        cell += move;
        feature += change;
        return move != cv::Point() || change.dot(change) > settled_share * settled_share * range2_;
    }

    int spatial_;
    float range2_;
    std::array<cv::Mat1f, channels> padded_;
};

// Cells lie on the even rows and columns, and what lies between two says whether they are linked.
template <int channels>
cv::Mat1b linked_cells(const FeatureMap& map, int spatial, double range) {
    using CellFeature = cv::Vec<float, channels>;
    const Climber<channels> climber(map, spatial, range);
    const auto alike = [&](const CellFeature& a, const CellFeature& b) {
        return (a - b).dot(a - b) < square(range / 2);
    };
    cv::Mat1b links(2 * map.grid.rows - 1, 2 * map.grid.columns - 1, std::uint8_t{0});
    std::vector<CellFeature> modes(map.grid.columns);  // of this row so far, then of the row above
    for (int y = 0; y < map.grid.rows; ++y) {
        for (int x = 0; x < map.grid.columns; ++x) {
            const CellFeature mode = climber.mode_from({x, y});
            links(2 * y, 2 * x) = 1;
            if (x > 0) {
                links(2 * y, 2 * x - 1) = alike(mode, modes[x - 1]);
            }
            if (y > 0) {
                links(2 * y - 1, 2 * x) = alike(mode, modes[x]);
            }
            modes[x] = mode;
        }
    }
    return links;
}

}  // namespace

std::vector<Mask> mean_shift_segments(const FeatureMap& map, int spatial, double range, int count,
                                      int min_cells) {
    if (map.channels.empty()) {
        return {};
    }
    const auto link = map.channels.size() == 1   ? linked_cells<1>
                      : map.channels.size() == 2 ? linked_cells<2>
                                                 : linked_cells<max_channels>;
    cv::Mat1i doubled;
    std::vector<int> areas(cv::connectedComponents(link(map, spatial, range), doubled, 4));
    std::vector<int> labels;
    labels.reserve(map.grid.cells());
    for (int y = 0; y < map.grid.rows; ++y) {
        for (int x = 0; x < map.grid.columns; ++x) {
            ++areas[labels.emplace_back(doubled(2 * y, 2 * x))];
        }
    }
    std::vector<Mask> segments;
    while (std::ssize(segments) < count) {
        const auto largest = std::ranges::max_element(areas);
        if (*largest < std::max(min_cells, 1)) {
            break;
        }
        *largest = 0;
        std::ranges::transform(labels, segments.emplace_back(labels.size()).begin(),
                               [&](int label) { return label == largest - areas.begin(); });
    }
    return segments;
}

}  // namespace looknext::saliency

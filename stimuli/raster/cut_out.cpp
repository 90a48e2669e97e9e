#include "stimuli/raster/cut_out.hpp"

#include <algorithm>
#include <cstdlib>
#include <vector>

#include <opencv2/imgproc.hpp>

namespace looknext::raster {
namespace {

// In steps of a colour channel. A border that varies more is a scene, not a backdrop.
constexpr int widest_border_spread = 24;
// As shares of the picture: smaller islands are noise, and smaller holes belong to the object.
constexpr double least_island = 0.002;
constexpr double least_hole = 0.004;

int channel(std::uint32_t argb, int place) {
    return static_cast<int>(argb >> (8 * place) & 0xff);
}

int difference(std::uint32_t a, std::uint32_t b) {
    return std::max({std::abs(channel(a, 0) - channel(b, 0)),
                     std::abs(channel(a, 1) - channel(b, 1)),
                     std::abs(channel(a, 2) - channel(b, 2))});
}

std::vector<std::uint32_t> border_of(const Picture& picture, cv::Rect box) {
    std::vector<std::uint32_t> border;
    for (int y = box.y; y < box.br().y; ++y) {
        const bool whole = y == box.y || y == box.br().y - 1 || box.width == 1;
        for (int x = box.x; x < box.br().x; x += whole ? 1 : box.width - 1) {
            border.push_back(picture.argb[static_cast<std::size_t>(y) * picture.width_px + x]);
        }
    }
    return border;
}

template <class Measure>
int quantile(const std::vector<std::uint32_t>& pixels, double share, const Measure& measure) {
    std::vector<int> values(pixels.size());
    std::ranges::transform(pixels, values.begin(), measure);
    const auto place =
        values.begin() + static_cast<long>(share * static_cast<double>(values.size()));
    std::ranges::nth_element(values, place);
    return *place;
}

// Clears the connected parts of `mask` for which `goes(box, share of the picture)` holds.
template <class Goes>
void clear_parts(Picture& picture, const cv::Mat1b& mask, int connectivity, const Goes& goes) {
    cv::Mat1i labels;
    cv::Mat1i stats;
    cv::Mat centroids;
    const int count =
        cv::connectedComponentsWithStats(mask, labels, stats, centroids, connectivity);
    std::vector<bool> cleared(count);
    for (int label = 1; label < count; ++label) {
        const cv::Rect box(stats(label, cv::CC_STAT_LEFT), stats(label, cv::CC_STAT_TOP),
                           stats(label, cv::CC_STAT_WIDTH), stats(label, cv::CC_STAT_HEIGHT));
        cleared[label] =
            goes(box, stats(label, cv::CC_STAT_AREA) / static_cast<double>(mask.total()));
    }
    for (std::size_t i = 0; i < picture.argb.size(); ++i) {
        if (cleared[labels(static_cast<int>(i))]) {
            picture.argb[i] &= 0xffffffU;
        }
    }
}

}  // namespace

void cut_out_backdrop(Picture& picture) {
    const std::vector<std::uint32_t> border =
        border_of(picture, {0, 0, picture.width_px, picture.height_px});
    std::uint32_t backdrop = 0;
    for (int place = 0; place < 4; ++place) {
        const int median = quantile(border, 0.5, [&](auto argb) { return channel(argb, place); });
        backdrop |= static_cast<std::uint32_t>(median) << (8 * place);
    }
    const auto deviation = [&](std::uint32_t argb) { return difference(argb, backdrop); };
    int spread = quantile(border, 0.7, deviation);
    if (channel(backdrop, 3) == 0 || spread > widest_border_spread) {
        return;
    }
    const auto where = [&](const auto& holds) {
        cv::Mat1b mask(picture.height_px, picture.width_px);
        std::ranges::transform(picture.argb, mask.data, holds);
        return mask;
    };
    const auto within = [&](int tolerance) {
        return where([&](auto argb) { return deviation(argb) <= tolerance; });
    };
    // Callers are already spread over the cores.
    [[maybe_unused]] static const bool serial = (cv::setNumThreads(0), true);
    // A photograph may have been padded with one colour, as in COIL: its noise begins farther in.
    std::vector<std::uint32_t> inner = border_of(picture, cv::boundingRect(where(deviation)));
    const std::size_t inner_length = inner.size();
    std::erase_if(inner, [&](auto argb) { return deviation(argb) > widest_border_spread; });
    if (4 * inner.size() > inner_length) {
        spread = std::max(spread, quantile(inner, 0.7, deviation));
    }
    // A photographed backdrop is noisy and catches light near the object; a painted one is exact.
    const int tolerance = spread == 0 ? 1 : 8 + 2 * spread;
    clear_parts(picture, within(tolerance), 4, [&](cv::Rect box, double /*share*/) {
        return box.x == 0 || box.y == 0 || box.br().x == picture.width_px ||
               box.br().y == picture.height_px;
    });
    clear_parts(picture, within(spread), 4,
                [](cv::Rect /*box*/, double share) { return share >= least_hole; });
    clear_parts(picture, where([](auto argb) { return channel(argb, 3) != 0; }), 8,
                [](cv::Rect /*box*/, double share) { return share < least_island; });
}

}  // namespace looknext::raster

#include "model/observers/timed/pattern.hpp"

#include <algorithm>

#include <opencv2/imgproc.hpp>

#include <atomic>
#include "core/memo.hpp"

namespace looknext::timed {
namespace {

constexpr double max_cells = 250'000;

std::atomic<std::uint64_t> patterns_made;

/// A part of an image at the resolution of the cells, as planes of B, G and R in [0, 1].
struct Planes {
    Planes(const Image& image, const std::vector<Pixel>& rows, cv::Rect part, cv::Size size) {
        const cv::Mat pixels(image.height_px(), image.width_px(), CV_8UC4,
                             const_cast<Pixel*>(rows.data()));
        cv::Mat small;
        cv::resize(pixels(part), small, size, 0, 0, cv::INTER_AREA);
        small.convertTo(small, CV_32F, 1.0 / 255);
        cv::split(small, colors);
        grey = (colors[0] + colors[1] + colors[2]) / 3;
    }

    std::vector<cv::Mat> colors;
    cv::Mat grey;
};

cv::Size size_in_cells(cv::Size pixels, double cell_px) {
    return {std::max(1, cvRound(pixels.width / cell_px)),
            std::max(1, cvRound(pixels.height / cell_px))};
}

cv::Mat correlated(const cv::Mat& plane, const cv::Mat& kernel) {
    cv::Mat sums;
    cv::matchTemplate(plane, kernel, sums, cv::TM_CCORR);
    return sums;
}

/// What the mean colour and the SD of BW of a window say about it, as of a proto-object.
ProtoObject summary_of(const Planes& planes, cv::Rect window, const cv::Mat& weights) {
    const auto mean = [&](const cv::Mat& plane) {
        return static_cast<float>(plane(window).dot(weights));
    };
    const cv::Mat grey = planes.grey(window);
    ProtoObject summary{.covered_deg2 = 1};
    const float bw = mean(planes.grey);
    summary.features[feature::bw] = bw;
    summary.lab = lab_of({mean(planes.colors[2]), mean(planes.colors[1]), mean(planes.colors[0])});
    summary.texture =
        static_cast<float>(std::sqrt(std::max(0.0, grey.mul(grey).dot(weights) - square(bw))));
    return summary;
}

}  // namespace

struct Pattern::Cells {
    double cell_deg = 0;
    /// The share of the target that each cell holds.
    cv::Mat weights;
    /// The weights times the cells' BW less its mean.
    cv::Mat kernel;
    ProtoObject summary;
};

Pattern::Pattern(const Image& picture, AppearanceOptions options)
    : options_(std::move(options)), identity_(++patterns_made) {
    const std::vector<Pixel> rows = picture.rows();
    const cv::Mat pixels(picture.height_px(), picture.width_px(), CV_32S,
                         const_cast<Pixel*>(rows.data()));
    const cv::Mat covered = pixels != static_cast<int>(to_pixel(picture.background()));
    const cv::Rect box = cv::boundingRect(covered);
    if (box.empty()) {
        return;
    }
    const int longer_px = std::max(box.width, box.height);
    const double cell_px = std::max({1.0, longer_px / options_.pattern_cells,
                                     std::sqrt(static_cast<double>(rows.size()) / max_cells)});
    const Planes planes(picture, rows, box, size_in_cells(box.size(), cell_px));
    Cells cells{cell_px / picture.pixels_per_degree()};
    covered(box).convertTo(cells.weights, CV_32F, 1.0 / 255);
    cv::resize(cells.weights, cells.weights, planes.grey.size(), 0, 0, cv::INTER_AREA);
    cv::Scalar mean;
    cv::Scalar within;
    cv::meanStdDev(planes.grey, mean, within, cells.weights > 0.999);
    cv::pow(cells.weights, options_.pattern_edge_power,
            cells.weights);  // a cell on the edge is partly background
    cells.weights /= cv::sum(cells.weights)[0];
    cells.summary = summary_of(planes, {{}, planes.grey.size()}, cells.weights);
    cells.kernel = cells.weights.mul(planes.grey - cells.summary.features[feature::bw]);
    if (within[0] > options_.pattern_faint) {  // else any plain area would match
        cells_ = std::make_shared<const Cells>(std::move(cells));
    }
    radius_deg_ = longer_px / (2 * picture.pixels_per_degree());
}

std::shared_ptr<const std::vector<TemplateMatch>> Pattern::matches(const Image& frame) const {
    static const Memo<std::pair<std::uint64_t, std::uint64_t>,
                      std::shared_ptr<const std::vector<TemplateMatch>>>
        kept(1024);
    return kept.get({identity_, frame.identity()}, [&] {
        return std::make_shared<const std::vector<TemplateMatch>>(find(frame));
    });
}

// r = (cov + c) / sqrt((var_window + c) (var_target + c)), with c = faint^2: the correlation, made
// defined for a target or a window of one colour.
std::vector<TemplateMatch> Pattern::find(const Image& frame) const {
    const double faint = options_.pattern_faint;
    const cv::Size whole(frame.width_px(), frame.height_px());
    const cv::Size size =
        cells_ ? size_in_cells(whole, cells_->cell_deg * frame.pixels_per_degree()) : cv::Size();
    if (!cells_ || size.width < cells_->kernel.cols || size.height < cells_->kernel.rows) {
        return {};
    }
    const Planes planes(frame, frame.rows(), {{}, whole}, size);
    const cv::Mat mean = correlated(planes.grey, cells_->weights);
    const cv::Mat variance =
        cv::max(correlated(planes.grey.mul(planes.grey), cells_->weights) - mean.mul(mean), 0);
    cv::Mat scale;
    cv::sqrt((variance + square(faint)) * (square(cells_->summary.texture) + square(faint)), scale);
    const cv::Mat correlation = (correlated(planes.grey, cells_->kernel) + square(faint)) / scale;
    // Of equally correlated windows, the one of the target's brightness is the better.
    const cv::Mat score = correlation - cv::abs(mean - cells_->summary.features[feature::bw]);
    cv::Mat best_nearby;
    cv::dilate(score, best_nearby,
               cv::Mat(cells_->kernel.rows | 1, cells_->kernel.cols | 1, CV_8U, cv::Scalar(1)));
    std::vector<cv::Point> peaks;
    cv::findNonZero(score >= best_nearby, peaks);
    std::ranges::stable_sort(peaks, std::greater(),
                             [&](cv::Point at) { return score.at<float>(at); });
    peaks.resize(std::min<std::size_t>(peaks.size(), options_.pattern_matches));

    std::vector<TemplateMatch> found;
    for (const cv::Point corner : peaks) {
        const cv::Rect window(corner, cells_->kernel.size());
        PerDimension squares = Traits(summary_of(planes, window, cells_->weights))
                                   .squared_distance(Traits(cells_->summary));
        squares[dimension::pattern] = static_cast<float>(square(1 - correlation.at<float>(corner)));
        found.push_back(
            {frame.to_deg({(window.x + window.width / 2.0) * whole.width / size.width,
                           (window.y + window.height / 2.0) * whole.height / size.height}),
             beyond_noise(squares, 1, options_)});
    }
    return found;
}

}  // namespace looknext::timed

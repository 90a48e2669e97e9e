#include "sim/viewer/frame/bitmaps.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

#include <opencv2/imgproc.hpp>

#include "sim/viewer/frame/bitmap_mat.hpp"

namespace looknext::viewer {
namespace {

constexpr int field_step_px = 3;

const cv::Mat4b& viridis() {
    static const cv::Mat4b colors = [] {
        cv::Mat1b levels(1, 256);
        std::iota(levels.data, levels.data + levels.cols, 0);
        cv::Mat table;
        cv::applyColorMap(levels, table, cv::COLORMAP_VIRIDIS);
        cv::cvtColor(table, table, cv::COLOR_BGR2RGBA);
        return table;
    }();
    return colors;
}

}  // namespace

Bitmap to_bitmap(const Image& image) {
    Bitmap bitmap;
    resized(bitmap, {image.width_px(), image.height_px()});
    std::uint8_t* out = bitmap.rgba.data();
    for (const Pixel pixel : image.rows()) {
        const Color color = to_color(pixel);
        *out++ = color.r;
        *out++ = color.g;
        *out++ = color.b;
        *out++ = 255;
    }
    return bitmap;
}

Image to_image(const Bitmap& bitmap) {
    std::vector<Pixel> rows(bitmap.rgba.size() / 4);
    for (std::size_t i = 0; i < rows.size(); ++i) {
        rows[i] = to_pixel({bitmap.rgba[4 * i], bitmap.rgba[4 * i + 1], bitmap.rgba[4 * i + 2]});
    }
    return {bitmap.size.width, bitmap.size.height, 1, {}, rows};
}

// Scaled to the viewport's central scale first, so that the warp never skips pixels.
Bitmap projected(const Image& image, const Viewport& viewport) {
    const Screen& screen = viewport.screen();
    constexpr double most_enlarged = 4;  // a cropped view would need a huge picture
    const double scale =
        std::min(screen.pixels_per_degree() / image.pixels_per_degree(), most_enlarged);
    const auto side = [&](int px) {
        return static_cast<int>(std::clamp<double>(std::round(scale * px), 1, max_side_px));
    };
    cv::Mat4b scaled;
    cv::resize(as_mat(to_bitmap(image)), scaled, {side(image.width_px()), side(image.height_px())},
               0, 0, cv::INTER_AREA);
    Bitmap bitmap;
    cv::Mat4b out = resized(bitmap, {screen.width_px(), screen.height_px()});
    if (!screen.physical() && scale < most_enlarged && scaled.size() == out.size()) {
        scaled.copyTo(out);
        return bitmap;
    }
    cv::Mat2f sources(out.size());
    for (int y = 0; y < out.rows; ++y) {
        for (int x = 0; x < out.cols; ++x) {
            const PointPx at = image.to_px(screen.to_deg({x + 0.5, y + 0.5}));
            sources(y, x) = {static_cast<float>(at.x * scaled.cols / image.width_px() - 0.5),
                             static_cast<float>(at.y * scaled.rows / image.height_px() - 0.5)};
        }
    }
    cv::remap(scaled, out, sources, cv::noArray(), cv::INTER_LINEAR, cv::BORDER_REPLICATE);
    return bitmap;
}

DensityMap::DensityMap(const Viewport& viewport)
    : screen_(viewport.screen()),
      size_{screen_.width_px() / field_step_px + 1, screen_.height_px() / field_step_px + 1},
      values_(static_cast<std::size_t>(size_.width) * size_.height) {
    places_.reserve(values_.size());
    for (int y = 0; y < size_.height; ++y) {
        for (int x = 0; x < size_.width; ++x) {
            places_.push_back(screen_.to_deg({(x + 0.5) * screen_.width_px() / size_.width,
                                              (y + 0.5) * screen_.height_px() / size_.height}));
        }
    }
}

void DensityMap::add(PointDeg mean, Covariance scatter, double height) {
    constexpr double reach_sigmas = 3.5;
    // A Gaussian narrower than the grid would fall between its points.
    const double least_variance = square(field_step_px / screen_.pixels_per_degree());
    scatter = scatter + Covariance{least_variance, 0, least_variance};
    const PointDeg reach = reach_sigmas * PointDeg{std::sqrt(scatter.xx), std::sqrt(scatter.yy)};
    cv::Rect box;
    for (const double x : {-reach.x, 0.0, reach.x}) {
        for (const double y : {-reach.y, 0.0, reach.y}) {
            const PointPx at = screen_.to_px(mean + PointDeg{x, y});
            const auto cell = [](double share, int cells) {
                return static_cast<int>(std::clamp(share * cells, 0.0, cells - 1.0));
            };
            box |= cv::Rect(cell(at.x / screen_.width_px(), size_.width),
                            cell(at.y / screen_.height_px(), size_.height), 1, 1);
        }
    }
    const double falloff = -0.5 / (scatter.xx * scatter.yy - square(scatter.xy));
    for (int y = box.y; y < box.br().y; ++y) {
        for (int i = y * size_.width + box.x; i < y * size_.width + box.br().x; ++i) {
            const PointDeg d = places_[i] - mean;
            const double form =
                scatter.yy * d.x * d.x - 2 * scatter.xy * d.x * d.y + scatter.xx * d.y * d.y;
            values_[i] += static_cast<float>(height) * std::exp(static_cast<float>(falloff * form));
        }
    }
}

void DensityMap::add_everywhere(double height) {
    for (float& value : values_) {
        value += static_cast<float>(height);
    }
}

void DensityMap::add(const LandingMap& map, double weight) {
    // The mean over a cell of the grid misses no narrow peak.
    cv::Mat1f shares(map.height_px(), map.width_px());
    shares.forEach(
        [&](float& share, const int* at) { share = static_cast<float>(map.share(at[1], at[0])); });
    const double pixels_per_degree = map.pixels_per_degree();
    const int cell_px = static_cast<int>(std::min<double>(
        std::ceil(field_step_px * pixels_per_degree / screen_.pixels_per_degree()), shares.cols));
    cv::blur(shares, shares, {cell_px, cell_px});
    for (auto&& [value, place] : std::views::zip(values_, places_)) {
        const cv::Point at(cvFloor(shares.cols / 2.0 + place.x * pixels_per_degree),
                           cvFloor(shares.rows / 2.0 - place.y * pixels_per_degree));
        if (at.inside(cv::Rect({}, shares.size()))) {
            value += static_cast<float>(weight * square(pixels_per_degree)) * shares(at);
        }
    }
}

double DensityMap::peak() const {
    return std::ranges::max(values_);
}

Bitmap DensityMap::over(const Bitmap& display, double full) const {
    const cv::Mat4b& colors = viridis();
    cv::Mat1b coarse;
    cv::Mat(values_).reshape(1, size_.height).convertTo(coarse, CV_8U, full > 0 ? 255 / full : 0);
    cv::Mat1b levels;
    cv::resize(coarse, levels, {display.size.width, display.size.height});
    Bitmap bitmap = display;
    for (std::size_t i = 0; i < levels.total(); ++i) {
        std::uint8_t* pixel = &bitmap.rgba[4 * i];
        const int grey = std::max({pixel[0], pixel[1], pixel[2]}) * 5 / 8;
        const int opacity = std::min(6 * levels.data[i], 190);
        const cv::Vec4b& color = colors(levels.data[i]);
        for (int channel = 0; channel < 3; ++channel) {
            pixel[channel] =
                static_cast<std::uint8_t>((color[channel] * opacity + grey * (256 - opacity)) >> 8);
        }
    }
    return bitmap;
}

std::shared_ptr<const Bitmap> color_scale(SizePx size) {
    auto bar = std::make_shared<Bitmap>();
    cv::resize(viridis(), resized(*bar, size), {size.width, size.height});
    return bar;
}

Bitmap priority_map(const LandingMixture& priority, const Bitmap& display,
                    const Viewport& viewport) {
    DensityMap field(viewport);
    const double total = priority.total_weight();
    if (total > 0) {
        for (const Landing& landing : priority.landings) {
            if (landing.weight > 1e-4 * total) {
                field.add(landing.mean, landing.scatter, landing.weight / total);
            }
        }
        // The share that falls on one square degree.
        if (priority.map) {
            field.add(*priority.map, 1 / total);
        }
        if (priority.uniform_weight > 0) {
            field.add_everywhere(priority.uniform_weight / total /
                                 (4 * priority.half_extent.x * priority.half_extent.y));
        }
    }
    return field.over(display, field.peak());
}

Bitmap inhibition_map(std::span<const Inhibition> inhibition, const Bitmap& display,
                      const Viewport& viewport) {
    DensityMap field(viewport);
    for (const Inhibition& part : inhibition) {
        const Ellipse& area = part.area;
        field.add(area.center,
                  Covariance::along(polar(1, area.orientation_deg), area.major_deg, area.minor_deg),
                  part.strength);
    }
    return field.over(display, 1);
}

}  // namespace looknext::viewer

#include "model/rivals/pictures.hpp"

#include <algorithm>
#include <functional>

#include <fmt/core.h>

#include "model/rivals/close_up.hpp"

namespace looknext::rivals {
namespace {

constexpr double longest_side_px = 640;
constexpr Pixel black = 0;
constexpr Pixel white = 0xffffff;
// For the backgrounds, in the order in which they won (Okabe and Ito's colours).
constexpr std::array<Pixel, 6> hues{0xe69f00, 0x56b4e9, 0x009e73, 0xcc79a7, 0xf0e442, 0x0072b2};

Pixel rgb(double red, double green, double blue) {
    const auto byte = [](double share) {
        return static_cast<std::uint8_t>(std::lround(255 * std::clamp(share, 0.0, 1.0)));
    };
    return to_pixel({byte(red), byte(green), byte(blue)});
}

Pixel gray(double share) {
    return rgb(share, share, share);
}

Pixel mixed(Pixel from, Pixel to, double share) {
    const Color a = to_color(from);
    const Color b = to_color(to);
    return rgb(std::lerp(a.r, b.r, share) / 255, std::lerp(a.g, b.g, share) / 255,
               std::lerp(a.b, b.b, share) / 255);
}

// Colour has V as red and U as blue. Level edges are red, upright ones blue, oblique ones green.
Pixel feature_color(const FeatureMap& map, int cell) {
    const auto at = [&](int channel) { return 0.25 * map.channels[channel][cell]; };
    switch (map.channels.size()) {
        case 0:
            return gray(0.5);
        case 1:
            return gray(0.5 + at(0));
        case 2:
            return rgb(0.5 + at(1), 0.5 - (at(0) + at(1)) / 2, 0.5 + at(0));
        default:
            return rgb(0.2 + 2 * at(0), 0.2 + at(1) + at(3), 0.2 + 2 * at(2));
    }
}

/// Collects pictures of the frame's extent.
class Painter {
public:
    /// It begins with the camera's picture and the feature maps.
    Painter(const Image& frame, const CameraPicture& picture, std::span<const FeatureMap> maps)
        : grid_(picture.grid),
          scale_(longest_side_px / std::max(frame.width_px(), frame.height_px())),
          blank_(scaled(frame.width_px()), scaled(frame.height_px()),
                 scale_ * frame.pixels_per_degree(), frame.background()) {
        add_rows("retina", stretched(picture.pixels, cell_px));
        for (const Dimension node : {color, intensity, orientation}) {
            add(fmt::format("{} map{}", dimension_names[node],
                            maps[node].channels.empty() ? " (no contrast)" : ""),
                [&](int cell) { return feature_color(maps[node], cell); });
        }
    }

    void add(std::string name, const std::function<Pixel(int cell)>& color_of) {
        std::vector<Pixel> cells;
        cells.reserve(grid_.cells());
        for (int cell = 0; cell < grid_.cells(); ++cell) {
            cells.push_back(color_of(cell));
        }
        add_rows(std::move(name), stretched(cells, 1));
    }

    void add_plane(std::string name, const Plane& plane, double highest) {
        add(std::move(name),
            [&](int cell) { return gray(highest > 0 ? plane[cell] / highest : 0); });
    }

    /// Over the dimmed camera picture, each view's ground is paled and its figure is left as it is.
    void add_close_ups(std::span<const CloseUp> views) {
        std::vector<Pixel> rows = stages[0].image.rows();
        for (Pixel& pixel : rows) {
            pixel = pixel >> 2 & 0x3f3f3f;
        }
        for (const bool figure : {false, true}) {
            for (const CloseUp& view : views) {
                paste(view, figure, rows);
            }
        }
        add_rows("close-ups: figure and ground", rows);
    }

    std::vector<StagePicture> stages;

private:
    int scaled(int side_px) const {
        return std::max(1, static_cast<int>(std::lround(scale_ * side_px)));
    }

    std::vector<Pixel> stretched(const std::vector<Pixel>& small, int per_cell) const {
        const int columns = per_cell * grid_.columns;
        const int rows = per_cell * grid_.rows;
        std::vector<Pixel> large;
        for (int y = 0; y < blank_.height_px(); ++y) {
            const int row = (2 * y + 1) * rows / (2 * blank_.height_px());
            for (int x = 0; x < blank_.width_px(); ++x) {
                large.push_back(
                    small[row * columns + (2 * x + 1) * columns / (2 * blank_.width_px())]);
            }
        }
        return large;
    }

    void paste(const CloseUp& view, bool figure, std::vector<Pixel>& rows) const {
        const PointPx corner = blank_.to_px(view.to_deg(-0.5, -0.5));
        const double width_px = view.width_deg * blank_.pixels_per_degree();
        const auto first = [](double from) {
            return std::max(0, static_cast<int>(std::ceil(from)));
        };
        for (int y = first(corner.y); y < blank_.height_px() && y - corner.y < width_px; ++y) {
            for (int x = first(corner.x); x < blank_.width_px() && x - corner.x < width_px; ++x) {
                const auto sample = [&](double offset_px) {
                    return std::min(static_cast<int>(offset_px / width_px * view.side),
                                    view.side - 1);
                };
                const int at = sample(y - corner.y) * view.side + sample(x - corner.x);
                if ((view.figure[at] != 0) == figure) {
                    rows[y * blank_.width_px() + x] =
                        figure ? view.samples[at] : mixed(view.samples[at], 0x5c6470, 0.8);
                }
            }
        }
    }

    void add_rows(std::string name, const std::vector<Pixel>& rows) {
        stages.push_back(
            {std::move(name), Image(blank_.width_px(), blank_.height_px(),
                                    blank_.pixels_per_degree(), blank_.background(), rows)});
    }

    Grid grid_;
    double scale_;
    Image blank_;
};

// The hue of the background that claims the cell most; of equals, the first.
Pixel background_color(std::span<const Background> backgrounds,
                       const std::function<double(const Background&)>& claim) {
    const auto strongest = std::ranges::max_element(backgrounds, {}, claim);
    return strongest == backgrounds.end()
               ? black
               : mixed(black, hues[(strongest - backgrounds.begin()) % hues.size()],
                       claim(*strongest));
}

void add_segments(const FeatureMap& map, Dimension node, const NodeOptions& options,
                  Painter& painter) {
    const std::vector<Segment> segments = redundant_segments(map, options);
    Plane covering(map.grid.cells());
    for (const Segment& segment : segments) {
        std::ranges::transform(covering, segment.mask, covering.begin(), std::plus<float>{});
    }
    painter.add_plane(
        fmt::format("{} {} segments, overlaid", segments.size(), dimension_names[node]), covering,
        static_cast<double>(options.spatial_scales.size() * options.feature_ranges.size()));
}

}  // namespace

std::vector<StagePicture> draw_search(const Image& frame, const CameraPicture& picture,
                                      const CoalitionSearch& search,
                                      const CoalitionOptions& options) {
    Painter painter(frame, picture, search.maps);
    for (const Dimension node : {color, intensity, orientation}) {
        add_segments(search.maps[node], node, options.node, painter);
    }
    const auto add_backgrounds = [&](std::string name, const auto& claim) {
        painter.add(std::move(name), [&](int cell) {
            return background_color(search.backgrounds,
                                    [&](const Background& each) { return claim(each, cell); });
        });
    };
    std::string winners;
    for (const Background& background : search.backgrounds) {
        winners +=
            fmt::format("{} {}", winners.empty() ? ":" : ",", dimension_names[background.node]);
    }
    add_backgrounds("weighted masks" + winners,
                    [](const Background& each, int cell) { return each.weights[cell]; });
    add_backgrounds("masks against the Gaussian mixture",
                    [](const Background& each, int cell) { return each.mask[cell]; });
    const Mask expected = options.spatial_template.mask(picture.grid);
    painter.add("completed masks, and the template in white", [&](int cell) {
        const Pixel hue = background_color(
            search.backgrounds, [&](const Background& each) { return each.completed[cell]; });
        return mixed(hue, white, 0.3 * expected[cell]);
    });
    add_backgrounds("regions", [](const Background& each, int cell) {
        return each.of_interest ? each.completed[cell] : 0;
    });
    painter.add("outliers: colour red, intensity green, orientation blue", [&](int cell) {
        return rgb(search.conspicuous[color][cell], search.conspicuous[intensity][cell],
                   search.conspicuous[orientation][cell]);
    });
    painter.add_plane("saliency", search.saliency, std::ranges::max(search.saliency));
    std::vector<CloseUp> views;
    for (const Peak& peak : search.peaks) {
        views.push_back(close_up(frame, picture.grid, peak.position, search.size_deg));
    }
    painter.add_close_ups(views);
    return std::move(painter.stages);
}

std::vector<StagePicture> draw_search(const Image& frame, const CameraPicture& picture,
                                      const CsSearch& search) {
    Painter painter(frame, picture, search.maps);
    float highest = 0;
    for (const Plane& contrast : search.contrasts) {
        highest = std::max(highest, std::ranges::max(contrast));
    }
    for (const Dimension node : {color, intensity, orientation}) {
        painter.add_plane(fmt::format("{}: centre against surround", dimension_names[node]),
                          search.contrasts[node], highest);
    }
    painter.add_plane("regions", search.saliency, std::ranges::max(search.saliency));
    return std::move(painter.stages);
}

}  // namespace looknext::rivals

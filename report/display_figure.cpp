#include "report/display_figure.hpp"

#include <algorithm>
#include <array>
#include <ranges>

#include <fmt/core.h>

#include "core/error.hpp"
#include "core/palette.hpp"
#include "data/framing.hpp"
#include "data/pictures.hpp"
#include "stimuli/overview.hpp"
#include "stimuli/picture.hpp"
#include "stimuli/render.hpp"

namespace looknext {
namespace {

constexpr double figure_px = one_column_mm * px_per_mm;

constexpr double smallest_visible_px = 6;

// A photograph gets few pixels, which keeps the report small.
Image small_picture(Scene scene) {
    const Screen screen = scene.screen;
    const double longest_px = std::max(screen.width_px(), screen.height_px());
    const double scale =
        scene.backdrop ? std::min(1.0, figure_px / longest_px) : 1.5 * figure_px / longest_px;
    scene.screen = screen.scaled(scale);
    if (scene.backdrop) {
        scene.backdrop->width_px *= scale;
    }
    return render_on_screen(scene, 0);
}

struct Projection {
    const Screen& screen;
    double scale = figure_px / std::max(screen.width_px(), screen.height_px());

    PointPx at(PointDeg point) const {
        const PointPx pixel = screen.to_px(point);
        return {scale * pixel.x, scale * pixel.y};
    }
};

std::string scanpath_svg(const std::vector<Fixation>& fixations, const Projection& projection,
                         std::string_view color) {
    std::string line;
    std::string marks;
    for (std::size_t i = 0; i < fixations.size(); ++i) {
        if (!is_known(fixations[i].position)) {
            continue;
        }
        const PointPx point = projection.at(fixations[i].position);
        const double duration_ms = fixations[i].duration_ms;
        line += fmt::format("{:.1f},{:.1f} ", point.x, point.y);
        marks += fmt::format(
            R"(<circle cx="{0:.1f}" cy="{1:.1f}" r="{2:.1f}"/><text x="{3:.1f}" y="{4:.1f}" )"
            R"(fill="{5}" stroke="black" stroke-width="2" font-weight="bold" paint-order="stroke">{6}</text>)",
            point.x, point.y,
            duration_ms > 0 ? std::clamp(std::sqrt(duration_ms) / 3, 2.0, 10.0) : 4, point.x + 6,
            point.y - 5, color, i);
    }
    // A dark edge keeps the line visible on a light picture.
    return fmt::format(R"(<g fill="none" stroke="{0}" stroke-width="1.3" stroke-linejoin="round">)"
                       R"(<polyline points="{1}" stroke="black" stroke-width="2.8" opacity="0.6"/>)"
                       R"(<polyline points="{1}"/>{2}</g>)"
                       "\n",
                       color, line, marks);
}

std::string areas_svg(const Scene& scene, const Projection& projection) {
    std::string svg;
    for (const Item& item : scene.items) {
        if (item.look.shape == Shape::area) {
            const PointPx a = projection.at(item.position - half_extent(item.look));
            const PointPx b = projection.at(item.position + half_extent(item.look));
            svg += fmt::format(
                R"(<path d="M{0:.1f} {1:.1f}H{2:.1f}V{3:.1f}H{0:.1f}Z" fill="none" )"
                R"(stroke="{4}" stroke-width="1.5" stroke-dasharray="4 2"/>)",
                a.x, a.y, b.x, b.y,
                format_color(item.role == Role::target ? palette::green : palette::purple));
        }
    }
    return svg;
}

// A ring about each item that would be hard to see.
std::string small_items_svg(const Scene& scene, const Projection& projection) {
    std::string svg;
    for (const Item& item : scene.items) {
        if (item.role != Role::background && item.look.shape != Shape::area &&
            item.look.size_deg * projection.scale * scene.screen.pixels_per_degree() <
                smallest_visible_px) {
            const PointPx at = projection.at(item.position);
            svg += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="9" fill="none" stroke="{}"/>)",
                               at.x, at.y, format_color(palette::orange));
        }
    }
    return svg;
}

Table numbers_of(const Scene& scene, std::span<const std::vector<Fixation>> scanpaths) {
    Table table({"series", "number", "x_deg", "y_deg", "size_deg", "duration_ms"});
    for (const Item& item : scene.items) {
        table.add({label_of(item), static_cast<long>(item.number), item.position.x, item.position.y,
                   item.look.size_deg, missing});
    }
    for (std::size_t path = 0; path < scanpaths.size(); ++path) {
        for (std::size_t i = 0; i < scanpaths[path].size(); ++i) {
            const Fixation& fixation = scanpaths[path][i];
            table.add({fmt::format("scanpath {}", path + 1), i, fixation.position.x,
                       fixation.position.y, missing, fixation.duration_ms});
        }
    }
    return table;
}

std::string display_svg(const Scene& scene, std::span<const std::vector<Fixation>> scanpaths,
                        std::string_view stamp) {
    const Projection projection{scene.screen};
    const double width = std::round(projection.scale * scene.screen.width_px());
    const double height = std::round(projection.scale * scene.screen.height_px());
    std::string svg = fmt::format(
        R"(<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" )"
        R"(viewBox="0 0 {4} {2}" font-family="Arial, sans-serif" font-size="12">)"
        "\n"
        R"(<rect width="{4}" height="{2}" fill="white"/>)"
        R"(<image width="{0}" height="{1}" xlink:href="data:image/png;base64,{3}"/>)"
        R"(<rect width="{0}" height="{1}" fill="none" stroke="#888"/>)",
        width, height, height + 16, base64(encode_png(small_picture(overview_of(scene).scene))),
        figure_px);
    svg += areas_svg(scene, projection) + small_items_svg(scene, projection);
    const bool has_start =
        !scanpaths.empty() && !scanpaths[0].empty() && is_known(scanpaths[0][0].position);
    for (const PointDeg place :
         mirror_places(scene, has_start ? scanpaths[0][0].position : PointDeg{})) {
        const PointPx at = projection.at(place);
        svg += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="13" fill="none" stroke="{}" )"
                           R"(stroke-width="1.5" stroke-dasharray="4 2"/>)",
                           at.x, at.y, format_color(palette::green));
    }
    constexpr std::array colors{palette::yellow, palette::sky_blue, palette::orange,
                                palette::purple};
    for (std::size_t i = 0; i < scanpaths.size(); ++i) {
        svg += scanpath_svg(scanpaths[i], projection, format_color(colors[i % colors.size()]));
    }
    const double bar_deg = scene.screen.half_extent().x > 8 ? 5 : 1;
    const double bar_px = projection.scale * bar_deg * scene.screen.pixels_per_degree();
    return svg +
           fmt::format(R"(<path d="M1 {0}h{1:.1f}" stroke="black" stroke-width="2"/>)"
                       R"(<text x="{2:.1f}" y="{3}">{4}°</text>)"
                       R"(<text x="{5}" y="{3}" text-anchor="end" fill="#666">{6}</text></svg>)"
                       "\n",
                       height + 8, bar_px, bar_px + 5, height + 12, bar_deg, width - 1,
                       xml_escaped(stamp));
}

}  // namespace

void add_display_figure(Page& page, std::string_view name, const RunInfo& info, const Scene& scene,
                        std::span<const std::vector<Fixation>> scanpaths, std::string_view stamp,
                        std::vector<std::string> caption) {
    if (const std::string task = instruction_text(scene); !task.empty()) {
        caption.push_back(fmt::format(
            "Task: {}.{}", task,
            mirror_places(scene, {}).empty() ? "" : " The dashed ring is the mirror place."));
    }
    try {
        PictureCheck(info).check(&scene);
        if (overview_of(scene).joins_frames) {
            caption.emplace_back("Items of different times are drawn together.");
        }
        Scene shown = scene;
        const auto fixations = scanpaths | std::views::join | std::ranges::to<std::vector>();
        shown.screen = cropped(scene.screen, framing_of(reach_of(scene, fixations)));
        if (shown.screen.width_px() < scene.screen.width_px() ||
            shown.screen.height_px() < scene.screen.height_px()) {
            const PointDeg half = shown.screen.half_extent();
            caption.push_back(
                fmt::format("The middle {:.0f}° × {:.0f}° of the screen.", 2 * half.x, 2 * half.y));
        }
        if (!small_items_svg(shown, {shown.screen}).empty()) {
            caption.emplace_back("Orange rings mark small items, and were not shown.");
        }
        page.figure(name, display_svg(shown, scanpaths, stamp), caption,
                    numbers_of(scene, scanpaths));
    } catch (const InputError& error) {
        caption.push_back(fmt::format("The display cannot be drawn: {}", error.what()));
        page.figure(name, display_svg({.screen = scene.screen}, scanpaths, stamp), caption,
                    numbers_of(scene, scanpaths));
    }
}

}  // namespace looknext

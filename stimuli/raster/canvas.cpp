#include "stimuli/raster/canvas.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "core/memo.hpp"
#include "stimuli/picture.hpp"
#include "stimuli/raster/file_version.hpp"
#include "stimuli/raster/light.hpp"
#include "stimuli/raster/outline.hpp"
#include "stimuli/raster/texture.hpp"
#include "stimuli/raster/tiles.hpp"

namespace looknext::raster {
namespace {

constexpr std::size_t texture_cache_bytes = 128UL << 20;
constexpr std::size_t backdrop_cache_bytes = 48UL << 20;
constexpr std::size_t bytes_per_entry = 512;

Image blank_image(const Screen& screen, Coordinates coordinates) {
    // Margins are trimmed in whole pixels, so both kinds of image have their centre at the same
    // place in a pixel.
    const auto side = [&](int screen_px, double half_deg) {
        const double margin_px = screen_px / 2.0 - half_deg * screen.pixels_per_degree();
        return screen_px -
               (coordinates == Coordinates::degrees ? 2 * static_cast<int>(margin_px) : 0);
    };
    const PointDeg half = screen.half_extent();
    return {side(screen.width_px(), half.x), side(screen.height_px(), half.y),
            screen.pixels_per_degree(), screen.background()};
}

Image draw_backdrop(const Screen& screen, Coordinates coordinates, const Backdrop& backdrop) {
    const auto picture = load_picture(backdrop.picture);
    const bool unwarped = coordinates == Coordinates::screen_pixels || !screen.physical();
    const double width = std::max(1.0, std::round(backdrop.width_px));
    const double height = std::max(1.0, std::round(backdrop.stretch * backdrop.width_px *
                                                   picture->height_px / picture->width_px));
    if (unwarped && width == picture->width_px && height == picture->height_px &&
        width == screen.width_px() && height == screen.height_px()) {
        return picture_as_image(*picture, width / screen.pixels_per_degree(), screen.background());
    }
    // A monitor shows a picture on whole pixels.
    const PointPx corner{std::floor((screen.width_px() - width) / 2),
                         std::floor((screen.height_px() - height) / 2)};
    Image image = blank_image(screen, coordinates);
    const BoxPx everything{{0, 0}, {infinity, infinity}};
    const Texture texture(*picture, width, height);
    const Transfer& transfer = Transfer::tables();
    TileRange(image, everything).for_each([&](int column, int row) {
        shade_tile(image, column, row, [&](Pixel under, PointPx at) {
            at = unwarped ? at : screen.to_px(image.to_deg(at));
            if (at.x < 0 || at.y < 0 || at.x > screen.width_px() || at.y > screen.height_px()) {
                return under;
            }
            return texture.over(under, (at.x - corner.x) / width, (at.y - corner.y) / height,
                                transfer);
        });
    });
    return image;
}

Image backdrop_image(const Screen& screen, Coordinates coordinates, const Backdrop& backdrop) {
    using Key = std::tuple<FileVersion, double, double, int, int, double, Pixel, bool>;
    static const Memo<Key, std::shared_ptr<const Image>> cache(
        backdrop_cache_bytes, [](const auto& image) {
            return image->tile_table().size_bytes() + image->detailed_tiles().size_bytes();
        });
    // Such a picture comes once, and would only crowd out the files.
    if (held_picture(backdrop.picture)) {
        return draw_backdrop(screen, coordinates, backdrop);
    }
    const Key key{version_of(backdrop.picture),
                  backdrop.width_px,
                  backdrop.stretch,
                  screen.width_px(),
                  screen.height_px(),
                  screen.pixels_per_degree(),
                  to_pixel(screen.background()),
                  coordinates == Coordinates::degrees && screen.physical()};
    return *cache.get(key, [&] {
        return std::make_shared<const Image>(draw_backdrop(screen, coordinates, backdrop));
    });
}

struct ScaledPicture {
    double aspect;  ///< height over width
    Texture texture;
};

std::shared_ptr<const ScaledPicture> scaled_picture(const Appearance& look, double px_per_deg) {
    using Key = std::tuple<FileVersion, bool, double, double>;
    static const Memo<Key, std::shared_ptr<const ScaledPicture>> cache(
        texture_cache_bytes,
        [](const auto& scaled) { return bytes_per_entry + scaled->texture.bytes(); });
    const double size_px = std::round(look.size_deg * px_per_deg);
    const double height_px = std::ceil(look.height_deg * px_per_deg);
    return cache.get({version_of(look.picture), look.cut_out, size_px, height_px}, [&] {
        const auto picture = load_picture(look.picture, look.cut_out);
        const double scale = size_px / std::max(picture->width_px, picture->height_px);
        return std::make_shared<const ScaledPicture>(ScaledPicture{
            static_cast<double>(picture->height_px) / picture->width_px,
            height_px > 0
                ? Texture(*picture, size_px, height_px)
                : Texture(*picture, scale * picture->width_px, scale * picture->height_px)});
    });
}

// What averaging over a pixel leaves of a wave with this many cycles per pixel.
double sinc(double cycles) {
    return cycles == 0 ? 1 : std::sin(pi * cycles) / (pi * cycles);
}

}  // namespace

Canvas::Canvas(const Screen& screen, Coordinates coordinates, const Backdrop* backdrop)
    : screen_(screen),
      warped_(coordinates == Coordinates::screen_pixels && screen.physical()),
      image_(backdrop != nullptr ? backdrop_image(screen, coordinates, *backdrop)
                                 : blank_image(screen, coordinates)) {}

void Canvas::draw(const Appearance& look, PointDeg position) {
    if (look.shape == Shape::area || look.size_deg <= 0) {
        return;
    }
    if (look.shape == Shape::picture) {
        draw_picture(look, position);
    } else if (look.shape == Shape::gaussian || look.shape == Shape::gabor) {
        draw_blob(look, position);
    } else {
        draw_shape(look, position);
    }
}

void Canvas::draw_shape(const Appearance& look, PointDeg position) {
    // What is straight in degrees bends on a flat screen, but not visibly within this length.
    constexpr double straight_deg = 0.25;
    std::vector<ContourPx> contours;
    for (const Contour& contour : outline(look, image_.pixels_per_degree())) {
        ContourPx& points = contours.emplace_back();
        points.reserve(contour.size());
        PointDeg from = contour.back();
        for (const PointDeg to : contour) {
            const double parts =
                warped_ ? std::min(std::ceil(distance_deg(from, to) / straight_deg), 1000.0) : 1;
            for (int part = 1; part < parts; ++part) {
                points.push_back(to_px(position + from + part / parts * (to - from)));
            }
            points.push_back(to_px(position + to));
            from = to;
        }
    }
    fill_polygon(image_, contours, look.color);
}

template <class Shade>
void Canvas::shade_disc(PointDeg center, double radius_deg, const Shade& shade) {
    // No pixel spans more degrees than the central one, so this reach errs on the safe side.
    const double deg_per_px = 1 / image_.pixels_per_degree();
    const double reach_deg = radius_deg + tile_radius_px * deg_per_px;
    BoxPx box;
    for (const double x : {-radius_deg, 0.0, radius_deg}) {
        for (const double y : {-radius_deg, 0.0, radius_deg}) {
            box.add(to_px(center + PointDeg{x, y}));
        }
    }
    const PointPx middle = image_.to_px(center);
    TileRange(image_, box).for_each([&](int column, int row) {
        if (distance_deg(to_deg(tile_center(column, row)), center) > reach_deg) {
            return;
        }
        shade_tile(image_, column, row, [&](Pixel under, PointPx at) {
            const PointDeg offset = warped_
                                        ? screen_.to_deg(at) - center
                                        : deg_per_px * PointDeg{at.x - middle.x, middle.y - at.y};
            return dot(offset, offset) < square(radius_deg) ? shade(under, offset) : under;
        });
    });
}

// light = under + (colour - under) exp(-r^2 / 2 sigma^2) cos(2 pi f v + phase), where v runs
// across the stripes. Averaging over a pixel adds 1/12 px^2 to the variance and damps the wave.
void Canvas::draw_blob(const Appearance& look, PointDeg position) {
    // Farther out, not even white on black changes a pixel value.
    constexpr double visible_sigmas = 4.2;
    const double deg_per_px = 1 / image_.pixels_per_degree();
    const double sigma_deg = look.size_deg / 6;
    const double variance = square(sigma_deg) + square(deg_per_px) / 12;
    const bool striped = look.shape == Shape::gabor;
    const PointDeg wave = polar(striped ? look.cycles_per_deg : 0, look.orientation_deg + 90);
    const auto peak = static_cast<float>(square(sigma_deg) / variance * sinc(wave.x * deg_per_px) *
                                         sinc(wave.y * deg_per_px));
    const double falloff = -0.5 / variance;
    const double phase_rad = radians(look.phase_deg);
    const Transfer& transfer = Transfer::tables();
    const Light light = transfer.light(to_pixel(look.color));
    shade_disc(position, visible_sigmas * std::sqrt(variance), [&](Pixel under, PointDeg offset) {
        float share = peak * std::exp(static_cast<float>(falloff * dot(offset, offset)));
        if (striped) {
            share *= std::cos(static_cast<float>(2 * pi * dot(wave, offset) + phase_rad));
        }
        return transfer.mix(under, light, share);
    });
}

void Canvas::draw_picture(const Appearance& look, PointDeg position) {
    const auto scaled = scaled_picture(look, image_.pixels_per_degree());
    const bool stretched = look.height_deg > 0;
    const double width_deg = look.size_deg / (stretched ? 1 : std::max(1.0, scaled->aspect));
    const double height_deg = stretched ? look.height_deg : width_deg * scaled->aspect;
    const PointDeg across = polar(1 / width_deg, look.orientation_deg);
    const PointDeg down = polar(1 / height_deg, look.orientation_deg - 90);
    const Transfer& transfer = Transfer::tables();
    const double radius_deg =
        std::hypot(width_deg, height_deg) / 2 + 1 / image_.pixels_per_degree();
    shade_disc(position, radius_deg, [&](Pixel under, PointDeg offset) {
        return scaled->texture.over(under, 0.5 + dot(offset, across), 0.5 + dot(offset, down),
                                    transfer);
    });
}

}  // namespace looknext::raster

#include "stimuli/raster/outline.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "stimuli/picture.hpp"
#include "stimuli/raster/font.hpp"
#include "stimuli/render.hpp"

namespace looknext::raster {
namespace {

using std::numbers::sqrt2;

struct Polygon {
    Contour corners;
    /// A stroke this thick leaves no hole.
    double solid_stroke_deg = 0;
};

double thickness_deg(const Appearance& look) {
    return look.thickness_deg > 0 ? look.thickness_deg : look.size_deg / 5;
}

void turn(Contour& contour, double angle_deg) {
    if (angle_deg != 0) {
        const PointDeg x_axis = polar(1, angle_deg);
        for (PointDeg& point : contour) {
            point = point.x * x_axis + point.y * PointDeg{-x_axis.y, x_axis.x};
        }
    }
}

Polygon rectangle(PointDeg half) {
    const auto [x, y] = half;
    return {{{-x, -y}, {x, -y}, {x, y}, {-x, y}}, std::min(x, y)};
}

Polygon regular_polygon(double radius, int sides) {
    Polygon polygon{.solid_stroke_deg = radius * std::cos(pi / sides)};
    for (int i = 0; i < sides; ++i) {
        polygon.corners.push_back(polar(radius, 90 + 360.0 * i / sides));
    }
    return polygon;
}

// What lies at least `depth` inside a half disc, about the centre of the whole one's box.
Contour half_disc(double radius, double depth, int chords) {
    const double first_deg = degrees(std::asin(depth / (radius - depth)));
    Contour points;
    for (int i = 0; i <= chords; ++i) {
        points.push_back(polar(radius - depth, first_deg + (180 - 2 * first_deg) * i / chords) -
                         PointDeg{0, radius / 2});
    }
    return points;
}

Polygon cross(double length, double thickness) {
    const double h = length / 2;
    const double t = std::min(thickness, length) / 2;
    Contour points{{t, -t}, {h, -t}, {h, t}};
    for (int i = 0; i < 9; ++i) {
        points.push_back({-points[i].y, points[i].x});
    }
    return {points, t};
}

// A seven-segment 2 whose two cells are square. Its lower half is the upper one turned by 180.
Polygon digit_two(double height, double thickness) {
    const double t = std::min(thickness, height / 3);
    const double h = height / 2;
    const double w = (height + t) / 4;
    Contour points{{w, -t / 2}, {w, h}, {-w, h}, {-w, h - t}, {w - t, h - t}, {w - t, t / 2}};
    for (int i = 0; i < 6; ++i) {
        points.push_back(-1 * points[i]);
    }
    return {points, t / 2};
}

Polygon upright_polygon(const Appearance& look) {
    const double size = look.size_deg;
    const double h = size / 2;
    const double t = std::min(thickness_deg(look), size);
    switch (look.shape) {
        case Shape::semicircle:  // its corners, and points of its arc within 0.01% of the radius
            return {half_disc(h, 0, 128)};
        case Shape::polygon:
            require_drawable(look);
            return regular_polygon(h, look.sides);
        case Shape::triangle: {  // the incircle's radius is area / half the perimeter
            const double up = half_box(look).y;
            return {{{-h, -up}, {h, -up}, {0, up}}, size * up / (h + std::hypot(h, 2 * up))};
        }
        case Shape::diamond:
            return {{{0, -h}, {h, 0}, {0, h}, {-h, 0}}, h / sqrt2};
        case Shape::plus:
            return cross(size, t);
        case Shape::x: {  // a turned cross is (length + thickness) / sqrt 2 wide
            const double limb = std::min(t, size / sqrt2);
            Polygon polygon = cross(sqrt2 * size - limb, limb);
            turn(polygon.corners, 45);
            return polygon;
        }
        case Shape::letter_t: {
            const double u = t / 2;
            const double y = h - t;
            return {{{-u, -h}, {u, -h}, {u, y}, {h, y}, {h, h}, {-h, h}, {-h, y}, {-u, y}}, u};
        }
        case Shape::letter_l:
            return {{{-h, -h}, {h, -h}, {h, t - h}, {t - h, t - h}, {t - h, h}, {-h, h}}, t / 2};
        case Shape::digit_2:
            return digit_two(size, t);
        case Shape::digit_5: {
            Polygon polygon = digit_two(size, t);
            for (PointDeg& point : polygon.corners) {
                point.x = -point.x;
            }
            std::ranges::reverse(polygon.corners);
            return polygon;
        }
        default:
            return rectangle(half_box(look));
    }
}

// Each side moved inward by `depth`. Where the sides' normals are m and n, their corner moves by
// depth (m + n) / (1 + m.n). Limbs so thick that they merge leave sides of no length.
Contour hole_within(Contour corners, double depth) {
    const auto same = [&](PointDeg a, PointDeg b) { return distance_deg(a, b) < 1e-9 * depth; };
    corners.erase(std::unique(corners.begin(), corners.end(), same), corners.end());
    if (same(corners.front(), corners.back())) {
        corners.pop_back();
    }
    const std::size_t count = corners.size();
    const auto inward = [&](std::size_t side) {
        const PointDeg along = corners[(side + 1) % count] - corners[side % count];
        return (1 / length_deg(along)) * PointDeg{-along.y, along.x};
    };
    Contour hole(count);
    for (std::size_t i = 0; i < count; ++i) {
        const PointDeg m = inward(i + count - 1);
        const PointDeg n = inward(i);
        hole[count - 1 - i] = corners[i] + depth / (1 + dot(m, n)) * (m + n);
    }
    return hole;
}

// n chords fall r (pi / n)^2 / 2 short of a circle. A multiple of 8 keeps the symmetries of the
// pixel grid.
int chords_of_circle(double radius_px) {
    constexpr double sag_px = 0.03;
    const double chords = pi * std::sqrt(radius_px / (2 * sag_px));
    return 8 * static_cast<int>(std::clamp(std::ceil(chords / 8), 2.0, 1024.0));
}

// The polygon of n chords has the area r^2 n sin(2 pi / n) / 2.
Contour circle(double radius_deg, double pixels_per_degree, bool clockwise) {
    const int count = chords_of_circle(radius_deg * pixels_per_degree);
    const double step_rad = (clockwise ? -2 : 2) * pi / count;
    const PointDeg step{std::cos(step_rad), std::sin(step_rad)};
    Contour points(count);
    PointDeg point{radius_deg * std::sqrt(step_rad / step.y), 0};
    for (PointDeg& corner : points) {
        corner = point;
        point = {step.x * point.x - step.y * point.y, step.y * point.x + step.x * point.y};
    }
    return points;
}

std::vector<Contour> round_outline(const Appearance& look, double pixels_per_degree) {
    const double outer = look.size_deg / 2;
    const double inner = look.shape == Shape::ring ? outer - thickness_deg(look) : -infinity;
    const double stroke = look.stroke_deg;
    const std::vector<double> radii =
        stroke > 0 && inner + stroke < outer - stroke
            ? std::vector{outer, outer - stroke, inner > 0 ? inner + stroke : 0, inner}
            : std::vector{outer, inner};
    std::vector<Contour> contours;
    for (const double radius : radii) {
        if (radius > 0) {
            contours.push_back(circle(radius, pixels_per_degree, contours.size() % 2 == 1));
        }
    }
    return contours;
}

std::vector<Contour> upright_outline(const Appearance& look, double pixels_per_degree) {
    const double stroke = look.stroke_deg;
    if (look.shape == Shape::text) {
        return text_outline(look.text, look.size_deg, pixels_per_degree);
    }
    std::vector<Contour> contours;
    if (look.shape == Shape::semicircle) {
        const double radius = look.size_deg / 2;
        const int chords = chords_of_circle(radius * pixels_per_degree);
        contours.push_back(half_disc(radius, 0, chords));
        if (stroke > 0 && stroke < radius / 2) {
            std::ranges::reverse(contours.emplace_back(half_disc(radius, stroke, chords)));
        }
        return contours;
    }
    Polygon polygon = upright_polygon(look);
    contours.push_back(std::move(polygon.corners));
    if (stroke > 0 && stroke < polygon.solid_stroke_deg) {
        contours.push_back(hole_within(contours.front(), stroke));
    }
    return contours;
}

}  // namespace

bool is_round(Shape shape) {
    return shape == Shape::disc || shape == Shape::ring || shape == Shape::gaussian ||
           shape == Shape::gabor;
}

PointDeg half_extent_of(const Contour& points) {
    PointDeg half;
    for (const PointDeg point : points) {
        half = {std::max(half.x, std::abs(point.x)), std::max(half.y, std::abs(point.y))};
    }
    return half;
}

Contour corners(const Appearance& look) {
    Contour points = upright_polygon(look).corners;
    turn(points, look.orientation_deg);
    return points;
}

std::vector<Contour> outline(const Appearance& look, double pixels_per_degree) {
    if (is_round(look.shape)) {
        return round_outline(look, pixels_per_degree);
    }
    std::vector<Contour> contours = upright_outline(look, pixels_per_degree);
    for (Contour& contour : contours) {
        turn(contour, look.orientation_deg);
    }
    return contours;
}

}  // namespace looknext::raster

looknext::PointDeg looknext::half_box(const Appearance& look) {
    const double half = look.size_deg / 2;
    switch (look.shape) {
        case Shape::bar:
            return {half, raster::thickness_deg(look) / 2};
        case Shape::semicircle:
            return {half, half / 2};
        case Shape::triangle:
            return {half, look.height_deg > 0 ? look.height_deg / 2 : half};
        case Shape::text:
            return look.size_deg * raster::text_half_box(look.text);
        case Shape::area: {
            const double height = look.height_deg > 0 ? look.height_deg : look.thickness_deg;
            return {half, height > 0 ? height / 2 : half};
        }
        case Shape::picture: {
            if (look.height_deg > 0) {
                return {half, look.height_deg / 2};
            }
            const PictureSize picture = picture_size(look.picture);
            const double scale = half / std::max(picture.width_px, picture.height_px);
            return {scale * picture.width_px, scale * picture.height_px};
        }
        case Shape::polygon:
        case Shape::digit_2:
        case Shape::digit_5:
            return raster::half_extent_of(raster::upright_polygon(look).corners);
        default:
            return {half, half};
    }
}

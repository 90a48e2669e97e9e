#include <boost/test/unit_test.hpp>

#include <algorithm>
#include <cmath>

#include "core/random.hpp"
#include "model/saccade/landing_raster.hpp"

using namespace looknext;

namespace {

constexpr int width_px = 40;
constexpr int height_px = 30;
constexpr double pixels_per_degree = 4;

LandingMap random_map(RandomStream& random) {
    std::vector<float> weights(std::size_t{width_px} * height_px);
    std::ranges::generate(
        weights, [&] { return random.chance(0.3) ? static_cast<float>(random.uniform()) : 0; });
    return {width_px, pixels_per_degree, weights};
}

/// The sum over the pixels of their share times a function of their centre.
template <class Function>
double mean_over(const LandingMap& map, const Function& function) {
    const Screen screen(width_px, height_px, pixels_per_degree, {});
    double sum = 0;
    for (int y = 0; y < height_px; ++y) {
        for (int x = 0; x < width_px; ++x) {
            sum += map.share(x, y) * function(screen.to_deg({x + 0.5, y + 0.5}));
        }
    }
    return sum;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(landing_pixels_test)

BOOST_AUTO_TEST_CASE(a_maps_density_is_a_sum_over_its_pixels) {
    RandomStream random(1, 0, 0, "map");
    const LandingMap map = random_map(random);
    for (int i = 0; i < 50; ++i) {
        const PointDeg at{random.uniform(-6, 6), random.uniform(-5, 5)};
        const auto box = [](double offset) {
            return std::abs(offset) * pixels_per_degree < 0.5 ? pixels_per_degree : 0;
        };
        const auto blurred = [](double offset) {
            constexpr double scale = 0.7 * std::numbers::sqrt2;
            constexpr double half = 0.5 / pixels_per_degree;
            return pixels_per_degree / 2 *
                   (std::erf((offset + half) / scale) - std::erf((offset - half) / scale));
        };
        const auto near = [&](double density, const auto& plain) {
            return std::abs(density - mean_over(map, plain)) < 1e-9;
        };
        BOOST_TEST(near(map.density({at.x, at.y}, 0),
                        [&](PointDeg p) { return box(p.x - at.x) * box(p.y - at.y); }));
        BOOST_TEST(near(map.density({{}, at.y}, 0), [&](PointDeg p) { return box(p.y - at.y); }));
        BOOST_TEST(
            near(map.density({at.x, {}}, 0.7), [&](PointDeg p) { return blurred(p.x - at.x); }));
        BOOST_TEST(near(map.density({at.x, at.y}, 0.7),
                        [&](PointDeg p) { return blurred(p.x - at.x) * blurred(p.y - at.y); }));
    }
}

BOOST_AUTO_TEST_CASE(each_pixel_counts_for_its_nearest_item) {
    RandomStream random(2, 0, 0, "map");
    const LandingMap map = random_map(random);
    for (std::size_t count = 1; count < 30; ++count) {
        std::vector<PointDeg> places(count);
        for (PointDeg& place : places) {
            place = {count % 3 == 0 ? 1 : random.uniform(-6, 6), random.uniform(-5, 5)};
        }
        const double plain = mean_over(map, [&](PointDeg pixel) {
            return std::ranges::min_element(places, {}, [&](PointDeg place) {
                       return distance_deg(place, pixel);
                   }) == places.begin();
        });
        BOOST_TEST(std::abs(map.share_nearest(places) - plain) < 1e-9);
    }
}

BOOST_AUTO_TEST_CASE(a_raster_has_the_density_of_its_mixtures) {
    RandomStream random(3, 0, 0, "raster");
    for (int round = 0; round < 40; ++round) {
        const Screen screen(100 + static_cast<int>(random.below(200)),
                            100 + static_cast<int>(random.below(100)), 20, {});
        const PointDeg half = screen.half_extent();
        const double sd_deg = 0.3 * std::exp(random.uniform(0, 3));
        const Landing usual{1,
                            {random.uniform(-half.x, half.x), random.uniform(-half.y, half.y)},
                            Covariance::along(polar(1, random.uniform(0, 180)),
                                              sd_deg * random.uniform(1, 3), sd_deg)};
        LandingMixture mixture{.uniform_weight = round % 2 == 0 ? 0 : 0.5, .half_extent = half};
        for (int i = 0; i < 6; ++i) {
            mixture.landings.push_back(usual);
            mixture.landings.back().weight = random.uniform();
            mixture.landings.back().mean.x += sd_deg * random.uniform(0, 0.3);
        }
        LandingRaster raster(screen);
        raster.add(mixture, 0.3);
        const std::vector<double> shares = raster.shares().value();
        std::vector<double> exact;
        double total = 0;
        for (int y = 0; y < screen.height_px(); ++y) {
            for (int x = 0; x < screen.width_px(); ++x) {
                const PointDeg at = screen.to_deg({x + 0.5, y + 0.5});
                total += exact.emplace_back(mixture.density({at.x, at.y}));
            }
        }
        double worst = 0;
        for (std::size_t i = 0; i < exact.size(); ++i) {
            worst = std::max(worst, std::abs(shares.at(i) * total - exact[i]));
        }
        BOOST_TEST(worst < 0.01 * std::ranges::max(exact));
    }
}

BOOST_AUTO_TEST_CASE(a_raster_keeps_a_point_and_knows_when_it_is_empty) {
    const Screen screen(9, 7, 2, {});
    LandingRaster raster(screen);
    raster.add({.landings = {{1, {80, 0}, {1, 0, 1}}}}, 1);
    BOOST_TEST(!raster.shares());
    raster.add({.landings = {{1, {1, 0.5}, {}}}}, 1);
    const std::vector<double> shares = raster.shares().value();
    BOOST_TEST(shares[2 * 9 + 6] == std::ranges::max(shares));
}

BOOST_AUTO_TEST_SUITE_END()

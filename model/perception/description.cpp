#include "model/perception/moments.hpp"
#include "model/perception/workspace.hpp"

namespace looknext::perception {
namespace {

float single(double value) {
    return static_cast<float>(value);
}

void add_figure_measures(const Moments& moments, ProtoObject& object) {
    const auto mean = [&](Moments::Sum sum) { return moments.sums[sum] / object.mass; };
    object.features[feature::orient_x] *= 1 - object.features[feature::axes];
    object.features[feature::orient_y] *= 1 - object.features[feature::axes];
    object.covered_deg2 = single(object.mass);
    object.contrast = single(mean(Moments::contrast));
    object.texture =
        single(std::sqrt(std::max(0.0, mean(Moments::bw_bw) - square(mean(Moments::bw)))));
    const float xx = moments.sums[Moments::gx_gx];
    const float xy = moments.sums[Moments::gx_gy];
    const float yy = moments.sums[Moments::gy_gy];
    const float both = 2 * (xx + yy);
    constexpr double full_step = 2 * 3 * 255;  // two rows of cells, three channels
    object.grain = single(std::sqrt((xx + yy) / object.mass) / full_step);
    object.contour = both > 0
                         ? std::array{xx / both, 0.25F + xy / both, yy / both, 0.25F - xy / both}
                         : std::array{0.25F, 0.25F, 0.25F, 0.25F};
}

// A figure whose BW is its ground's has no edges in BW, and gets none from the rounding of pixels.
void add_form(const Harmonics& harmonics, const Triple& ground_rgb, double inertia_deg2,
              ProtoObject& object) {
    const auto& sums = harmonics.sums;
    Triple plain{};
    Triple covered{};
    for (int c = 0; c < 3; ++c) {
        plain[c] = sums[Harmonics::red + c] / sums[Harmonics::area];
        covered[c] = std::clamp(ground_rgb[c] + (plain[c] - ground_rgb[c]) * sums[Harmonics::area] /
                                                    object.covered_deg2,
                                0.0F, 1.0F);
    }
    object.lab = lab_of(covered);
    object.lab[0] = lab_of(plain)[0];

    const auto moment = single(object.mass * inertia_deg2);
    for (int m = 0; m < Harmonics::of_area; ++m) {
        object.outline[m] = {sums[Harmonics::angular + 2 * m] / moment,
                             sums[Harmonics::angular + 2 * m + 1] / moment};
    }
    object.reach = sums[Harmonics::r4] / (moment * single(inertia_deg2));
    constexpr float rounding = 0.5;  // steps of R + G + B
    const float energy = sums[Harmonics::edge] + rounding * sums[Harmonics::area];
    for (int m = 0; m < Harmonics::of_edges; ++m) {
        object.edges[m] = {sums[Harmonics::edges + 2 * m] / energy,
                           sums[Harmonics::edges + 2 * m + 1] / energy};
    }
    object.roundness = sums[Harmonics::radial] / energy;
}

}  // namespace

ProtoObject Workspace::describe(Members members, PointDeg gaze) {
    const Kernels& kernel = kernels();
    weights_.resize(std::max(weights_.size(), members.pieces.size()));
    members.weights = weights_.data();
    const Moments moments = kernel.moments(members);
    ProtoObject object{moments.samples, moments.sums[Moments::mass]};
    const double per_mass = 1 / object.mass;
    const auto mean = [&](Moments::Sum sum) { return moments.sums[sum] * per_mass; };

    // Eq. 6.6-6.8. A figure is no thinner than one of its samples, and a region not quite a line.
    const bool figure = members.patches != nullptr;
    const int ring = members.grid->layer.blocks[members.pieces[0].block].ring;
    const double min_deg2 = figure ? members.grid->area_deg2[ring] / 12 : 1e-8;
    const PointDeg offset{mean(Moments::x), mean(Moments::y)};
    const PointDeg center = moments.pivot + offset;
    const Axes axes(
        {mean(Moments::xx) - offset.x * offset.x, mean(Moments::xy) - offset.x * offset.y,
         mean(Moments::yy) - offset.y * offset.y},
        min_deg2);
    object.ellipse = axes.ellipse(gaze + center);

    Features& features = object.features;
    features[feature::rg] = single(mean(Moments::rg));  // Eq. 6.3-6.5
    features[feature::by] = single(mean(Moments::by));
    features[feature::bw] = single(mean(Moments::bw) + moments.pivot_bw);
    features[feature::area] =
        single(pi * object.ellipse.major_deg * object.ellipse.minor_deg);  // Eq. 6.9
    features[feature::orient_x] = single(axes.doubled.x);                  // Eq. 6.11-6.13
    features[feature::orient_y] = single(axes.doubled.y);
    features[feature::axes] = single(axes.minor_deg2 / axes.major_deg2);  // Eq. 6.14

    const Covariance inverse =
        Axes(1 / axes.major_deg2, 1 / axes.minor_deg2, axes.doubled).inertia();
    const Densities densities = kernel.densities(
        members, center, {single(inverse.xx), single(inverse.xy), single(inverse.yy)});
    features[feature::ring] =
        single(std::max(0.0, 1 - 4 * densities.back() * per_mass));  // Eq. 6.18
    for (int n = 0; n < 8; ++n) {
        features[feature::sector0 + n] = single(4 * densities[n] * per_mass);  // Eq. 6.21
    }
    if (figure) {
        add_figure_measures(moments, object);
        add_form(kernel.harmonics(members, center), members.ground_rgb,
                 axes.major_deg2 + axes.minor_deg2, object);
    }
    return object;
}

}  // namespace looknext::perception

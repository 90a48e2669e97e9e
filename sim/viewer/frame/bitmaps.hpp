#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/image.hpp"
#include "model/observer.hpp"
#include "sim/viewer/frame/viewport.hpp"

/// The pixels under the marks, each at the size of its viewport.
namespace looknext::viewer {

Bitmap to_bitmap(const Image& image);
Image to_image(const Bitmap& bitmap);

/// An image that is uniform in degrees, as it lies on the viewport's screen.
Bitmap projected(const Image& image, const Viewport& viewport);

/// A sum of Gaussians over a viewport, on a grid of a few pixels.
class DensityMap {
public:
    explicit DensityMap(const Viewport& viewport);

    /// A Gaussian that is `height` at its mean.
    void add(PointDeg mean, Covariance scatter, double height);
    /// Its density per square degree, times `weight`.
    void add(const LandingMap& map, double weight);
    void add_everywhere(double height);
    double peak() const;

    /// From 0 to `full` in the colours of viridis, over a grey and dimmed copy of the display.
    Bitmap over(const Bitmap& display, double full) const;

private:
    Screen screen_;
    SizePx size_;
    std::vector<PointDeg> places_;
    std::vector<float> values_;
};

/// The colours of a DensityMap, rising from left to right.
std::shared_ptr<const Bitmap> color_scale(SizePx size);

/// Each place that the eye may go to, as high as its weight and as wide as its scatter.
Bitmap priority_map(const LandingMixture& priority, const Bitmap& display,
                    const Viewport& viewport);
/// From none to complete inhibition.
Bitmap inhibition_map(std::span<const Inhibition> inhibition, const Bitmap& display,
                      const Viewport& viewport);

}  // namespace looknext::viewer

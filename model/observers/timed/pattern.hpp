#pragma once

#include <memory>
#include <vector>

#include "core/image.hpp"
#include "model/observers/timed/traits.hpp"

namespace looknext::timed {

/// A place in a frame that is more like the target than the places around it.
struct TemplateMatch {
    PointDeg position;
    /// Squared, in colour, brightness, texture and pattern. The other dimensions are zero.
    PerDimension mismatch{};
};

/// A coarse picture of a target. In clutter an object falls into parts that look nothing like the
/// whole, so the observer compares windows of the target's size with this instead.
class Pattern {
public:
    /// `picture` shows the target alone on its background.
    Pattern(const Image& picture, AppearanceOptions options);

    /// Half the target's longer side. Zero if the picture is blank.
    double radius_deg() const { return radius_deg_; }
    /// The local maxima of the correlation with the frame, best first. They do not depend on the
    /// gaze, so they are kept from one fixation to the next.
    std::shared_ptr<const std::vector<TemplateMatch>> matches(const Image& frame) const;

private:
    std::vector<TemplateMatch> find(const Image& frame) const;

    struct Cells;
    std::shared_ptr<const Cells> cells_;
    AppearanceOptions options_;
    /// Tells it from every other pattern.
    std::uint64_t identity_;
    double radius_deg_ = 0;
};

}  // namespace looknext::timed

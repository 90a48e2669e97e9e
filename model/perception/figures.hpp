#pragma once

#include <vector>

#include "model/perception/regions.hpp"

namespace looknext {

struct FigureOptions {
    RegionOptions regions;  ///< p_min and p_max play no part
    /// A homogeneous region that covers this much is ground.
    double ground_area_deg2 = 30;
    /// A sample stands out when its colour is this far from its ground's, in RG/BY/BW.
    double figure_contrast = 0.02;
};

/// The rows of an observer's table that FigureOptions is read from.
ParameterTable figure_parameters();
FigureOptions figure_options(const ParameterSet& parameters);

/// Figure against ground. Each sample averages its patch of the frame; large homogeneous regions
/// are ground; connected samples that stand out from their ground form a proto-object, however
/// thin, small or textured. Samples are weighted by the area they cover.
Segmentation segment_figures(const Image& frame, PointDeg gaze, const FigureOptions& options);

/// The stages "retina" and "regions" of the same.
std::vector<StagePicture> draw_figures(const Image& frame, PointDeg gaze,
                                       const FigureOptions& options);

}  // namespace looknext

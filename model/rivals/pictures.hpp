#pragma once

#include "model/rivals/coalition_search.hpp"
#include "model/rivals/cs_search.hpp"
#include "model/stage_picture.hpp"

/// The stages as pictures. The gaze window shows two of them: "retina" is the camera's picture,
/// and "regions" the backgrounds of interest or, for CS-search, the saliency map.
namespace looknext::rivals {

std::vector<StagePicture> draw_search(const Image& frame, const CameraPicture& picture,
                                      const CoalitionSearch& search,
                                      const CoalitionOptions& options);

std::vector<StagePicture> draw_search(const Image& frame, const CameraPicture& picture,
                                      const CsSearch& search);

}  // namespace looknext::rivals

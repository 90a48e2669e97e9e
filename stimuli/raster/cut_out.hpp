#pragma once

#include "stimuli/picture.hpp"

namespace looknext::raster {

/// Makes the backdrop of an object's photograph transparent: all that has the colour of the
/// picture's border and is connected to it, and holes of that colour, as in a cup's handle. A
/// picture whose border is transparent or has no one colour stays as it is.
void cut_out_backdrop(Picture& picture);

}  // namespace looknext::raster

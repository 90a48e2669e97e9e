#pragma once

#include "core/screen.hpp"
#include "experiments/file/section.hpp"

namespace looknext {

Screen read_screen(const Section& section);

}  // namespace looknext

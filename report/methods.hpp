#pragma once

#include "analysis/effects.hpp"

namespace looknext {

/// The methods section of a paper, with a paragraph on each line.
struct Methods {
    std::string text;
    std::string references;
};

/// `figure_captions` tell which methods the figures used.
Methods methods_of(const MeasureTable& table, std::span<const Effects> effects,
                   const std::string& figure_captions);

}  // namespace looknext

#pragma once

#include <array>

#include "core/color.hpp"

/// The colours of Okabe and Ito, which stay apart for colour-blind viewers.
namespace looknext::viewer::palette {

inline constexpr Color sky_blue{86, 180, 233};
inline constexpr Color orange{230, 159, 0};
inline constexpr Color green{0, 158, 115};
inline constexpr Color yellow{240, 228, 66};
inline constexpr Color purple{204, 121, 167};
inline constexpr Color vermilion{213, 94, 0};
inline constexpr Color blue{0, 114, 178};
inline constexpr std::array subjects{sky_blue, orange, green, purple, yellow, vermilion, blue};

constexpr Color of_subject(std::size_t index) {
    return subjects[index % subjects.size()];
}

inline constexpr Color black{0, 0, 0};
inline constexpr Color white{255, 255, 255};
inline constexpr Color page{30, 32, 36};
inline constexpr Color rule{84, 88, 96};
inline constexpr Color quiet_text{184, 188, 196};

}  // namespace looknext::viewer::palette

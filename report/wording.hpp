#pragma once

#include "analysis/measures/measure.hpp"
#include "core/lists.hpp"
#include "data/levels.hpp"
#include "data/run_info.hpp"

/// Factors, levels and measures as a reader meets them: in the user's words, or else made from the
/// design's names.
namespace looknext {

/// For an axis: "gap_ms" becomes "Gap (ms)". The axis of a curve has a title of its own.
std::string factor_title(const Wording& wording, std::string factor, std::string_view measure = "");
/// For a sentence: "gap".
std::string factor_noun(const Wording& wording, const std::string& factor);
std::string measure_title(const Wording& wording, const std::string& measure);

/// An empty level is "none".
std::string level_name(const Wording& wording, const std::string& factor, const std::string& level);
/// "gap = 200 ms, side = left". A level that the user has named stands alone.
std::string condition_text(const Wording& wording, const Names& factors, const Levels& levels);
/// "200 ms, left"
std::string levels_text(const Wording& wording, const Names& factors, const Levels& levels);

/// "a, b and c"
std::string listed(const Names& words);

}  // namespace looknext

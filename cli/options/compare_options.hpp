#pragma once

#include "analysis/compare/compare.hpp"
#include "cli/options/arguments.hpp"

namespace looknext::cli {

CompareOptions compare_options(const std::vector<TrialSource>& sources, const Arguments& arguments);

}  // namespace looknext::cli

#pragma once

#include "analysis/effects.hpp"
#include "report/page.hpp"

/// Statistics in the words and tables of a paper.
namespace looknext {

/// "F(1.82, 41.90) = 12.34, p < .001, ηp² = .35", with Greenhouse and Geisser's correction.
std::string apa_text(const AnovaEffect& test);

/// A line for each of the largest significant effects, or one that says that there is none. Empty
/// without an ANOVA.
std::string finding_of(const Effects& effects, const RunInfo& info);

/// A paragraph on all effects of a measure, in APA form.
std::string results_text(const Effects& effects, const Wording& wording);

/// That paragraph, and the tables of the ANOVA and its contrasts. `in_full` adds simple effects.
void add_effects(Page& page, const Effects& effects, const Wording& wording, bool in_full);

}  // namespace looknext

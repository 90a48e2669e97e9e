#pragma once

#include "analysis/compare/families.hpp"
#include "analysis/compare/sheet.hpp"

/// The parts of a comparison. Each adds its section of the report and its tables.
namespace looknext::compare {

struct Findings {
    Page page;
    std::string terminal;
    std::map<std::string, std::string> files;
    /// For the corner of each figure: which curves are simulated.
    std::string stamp;
};

/// The most rows of a table in the report.
inline constexpr std::size_t report_rows = 48;

void add_typicality(const Comparison& comparison, const Families& families, Findings& findings);
void add_differences(const Comparison& comparison, const Families& families, Findings& findings);
void add_effects(const Comparison& comparison, const Families& families, Findings& findings);
void add_distributions(const Comparison& comparison, Findings& findings);
void add_scanpath_scores(const Comparison& comparison, Findings& findings);

}  // namespace looknext::compare

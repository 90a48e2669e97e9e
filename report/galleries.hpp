#pragma once

#include "analysis/measures/measure_table.hpp"
#include "report/page.hpp"

namespace looknext {

/// A small figure for each of a few conditions, spread over the design.
class Galleries {
public:
    /// `table` holds the trials of `source`.
    Galleries(const TrialSource& source, const MeasureTable& table);

    void add_displays(Page& page) const;
    /// Where the primary saccade landed: along a pair of items, and in the plane.
    void add_landings(Page& page) const;
    void add_scanpaths(Page& page) const;

private:
    struct Condition {
        TrialGroup group;
        std::vector<Trial> samples;  // its first trials
    };
    void add_display(Page& page, std::string_view kind, const Condition& condition,
                     std::span<const std::vector<Fixation>> scanpaths,
                     const std::string& caption) const;

    /// Without panels yet.
    Figure blank_figure() const;
    std::string title_of(const Condition& condition) const;
    void add_pair_histograms(Page& page) const;
    void add_clouds(Page& page) const;
    bool turns_landings() const;
    std::vector<Series> turned_clouds() const;
    std::size_t condition_of(const Trial& trial) const;

    const TrialSource& source_;
    const RunInfo& info_;
    std::string stamp_;
    std::string selection_;
    std::vector<Condition> conditions_;
    std::map<Levels, std::size_t> places_;
};

}  // namespace looknext

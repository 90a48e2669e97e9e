#pragma once

#include <deque>

#include "analysis/compare/sources.hpp"

namespace looknext::comparing {

/// For each of the reference's groups, that of each source, which may be empty.
std::vector<std::vector<TrialGroup>> matched_groups(const Compared& compared,
                                                    const std::vector<std::string>& by);

/// A measure in one condition that the reference has, for each source.
struct Cell {
    Measure measure;
    Levels levels;         ///< of the comparison's conditions; empty for one that a slope spans
    std::string quantile;  ///< empty for all trials
    std::vector<const TrialGroup*> groups;
    std::vector<SubjectValues> values;
};

/// The cells of one measure or curve. Holm's correction and the RMS error run over a family.
struct Family {
    std::string name;
    /// latency_quantile, the axis of a curve, or empty.
    std::string split;
    std::vector<Cell> cells;
};

/// Every measure that the reference has, the main ones first.
class Families {
public:
    explicit Families(const Compared& compared);

    /// Works out one after the other, as all at once would take 50 kB for each condition.
    void for_each(const std::function<void(Family)>& visit) const;
    /// The names of the few that the report shows.
    const std::vector<std::string>& main() const { return main_; }

private:
    struct Grouping {
        std::vector<std::string> by;
        std::vector<std::vector<TrialGroup>> groups;
    };
    const Grouping& group_by(const std::vector<std::string>& by);
    void add(const std::string& name, const std::string& split, const Grouping& grouping,
             std::vector<Measure> measures) {
        plans_.push_back({name, split, &grouping, std::move(measures)});
    }

    const Compared& compared_;
    std::deque<Grouping> groupings_;
    struct Plan {
        std::string name;
        std::string split;
        const Grouping* grouping;
        std::vector<Measure> measures;
    };
    std::vector<Plan> plans_;
    std::vector<std::string> main_;
};

}  // namespace looknext::comparing

#include "analysis/compare/families.hpp"

#include <algorithm>

#include "analysis/parallel.hpp"
#include "analysis/summary.hpp"

namespace looknext::comparing {
namespace {

constexpr std::size_t max_main_measures = 5;

}  // namespace

std::vector<std::vector<TrialGroup>> matched_groups(const Compared& compared,
                                                    const std::vector<std::string>& by) {
    std::vector<std::vector<TrialGroup>> matched;
    std::map<Levels, std::size_t> place_of;
    for (std::size_t source = 0; source < compared.sources.size(); ++source) {
        for (TrialGroup& group : compared.sources[source].table.groups(by)) {
            if (source == 0) {
                place_of[group.levels] = matched.size();
                matched.emplace_back(compared.sources.size());
            }
            if (const auto found = place_of.find(group.levels); found != place_of.end()) {
                matched[found->second][source] = std::move(group);
            }
        }
    }
    return matched;
}

Families::Families(const Compared& compared) : compared_(compared) {
    const MeasureTable& reference = compared.reference().table;
    for (const Measure& measure : main_measures(reference)) {
        if (main_.size() < max_main_measures) {
            main_.push_back(measure.name);
        }
    }
    for (const auto& bounded : compared.options.equivalence) {
        if (!holds(main_, bounded.first)) {
            main_.push_back(bounded.first);
        }
    }
    std::vector<Measure> measures = condition_measures(reference);
    std::ranges::stable_sort(measures, {}, [&](const Measure& measure) {
        return std::ranges::find(main_, measure.name);
    });
    std::vector<std::string> by = compared.matching.conditions();
    const Grouping& conditions = group_by(by);
    for (const Measure& measure : measures) {
        add(measure.name, "", conditions, {measure});
    }
    for (const MeasureCurve* curve : summary_curves(reference)) {
        std::vector<Measure> points;
        for (const int n : reference.points_of(*curve)) {
            points.push_back(curve->at(n));
        }
        if (points.size() > 1) {
            add(curve->whole.name, curve->x, conditions, points);
            if (is_telling(reference, *curve)) {
                add_once(main_, curve->whole.name);
            }
        }
    }
    for (const Measure& slope : slope_measures(reference)) {
        add(slope.name, "", group_by(reference.conditions_for_slopes()), {slope});
    }
    by.push_back(latency_quantile);
    const Grouping& quantiles = group_by(by);
    for (const Measure& measure : measures) {
        if (compared.rules.latency_quantiles > 1 && suits_latency_quantiles(measure)) {
            add(measure.name, latency_quantile, quantiles, {measure});
        }
    }
}

const Families::Grouping& Families::group_by(const std::vector<std::string>& by) {
    return groupings_.emplace_back(Grouping{by, matched_groups(compared_, by)});
}

void Families::for_each(const std::function<void(Family)>& visit) const {
    for (const Plan& plan : plans_) {
        const Grouping& grouping = *plan.grouping;
        std::vector<Cell> cells(grouping.groups.size() * plan.measures.size());
        for_each_index(cells.size(), [&](std::size_t i) {
            const std::vector<TrialGroup>& groups = grouping.groups[i / plan.measures.size()];
            Cell& cell = cells[i];
            cell.measure = plan.measures[i % plan.measures.size()];
            cell.levels =
                pick_levels(grouping.by, groups[0].levels, compared_.matching.conditions());
            cell.quantile = pick_levels(grouping.by, groups[0].levels, {latency_quantile})[0];
            for (const TrialGroup& group : groups) {
                cell.groups.push_back(&group);
                cell.values.push_back(subject_values(cell.measure, group));
            }
        });
        std::erase_if(cells, [](const Cell& cell) { return cell.values[0].values.empty(); });
        if (!cells.empty()) {
            visit({plan.name, plan.split, std::move(cells)});
        }
    }
}

}  // namespace looknext::comparing

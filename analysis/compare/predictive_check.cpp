#include <algorithm>
#include <numeric>
#include <ranges>

#include <fmt/core.h>

#include "analysis/compare/parts.hpp"
#include "analysis/compare/simulated_experiments.hpp"
#include "analysis/parallel.hpp"
#include "core/error.hpp"

namespace looknext::comparing {
namespace {

constexpr std::size_t least_virtual_subjects = 5;
constexpr std::size_t enough_virtual_subjects = 50;

// The RMS difference between each reference subject's values and a prediction of them, averaged
// over the subjects.
template <class Predict>
double subject_rms(const Family& family, const Predict& prediction_for) {
    std::map<std::uint32_t, std::vector<double>> squares;
    for (const Cell& cell : family.cells) {
        const SubjectValues& people = cell.values[0];
        const auto predict = prediction_for(cell);
        for (std::size_t i = 0; i < people.values.size(); ++i) {
            if (const double error = predict(people.values[i]) - people.values[i];
                std::isfinite(error)) {
                squares[people.subjects[i]].push_back(square(error));
            }
        }
    }
    std::vector<double> errors;
    for (const auto& subject : squares) {
        errors.push_back(std::sqrt(mean_of(subject.second)));
    }
    return mean_of(errors);
}

double subject_rms_of(const Family& family, std::size_t source) {
    return subject_rms(family, [&](const Cell& cell) {
        return [mean = mean_of(cell.values[source].values)](double /*own*/) { return mean; };
    });
}

// Each subject is predicted by the mean of the others.
double ceiling_subject_rms(const Family& family) {
    return subject_rms(family, [](const Cell& cell) {
        const auto count = static_cast<double>(cell.values[0].values.size());
        return [count, mean = mean_of(cell.values[0].values)](double own) {
            return count > 1 ? (count * mean - own) / (count - 1) : missing;
        };
    });
}

template <class Error>
double rms_over_cells(const Family& family, const Error& error_of) {
    std::vector<double> squares;
    for (const Cell& cell : family.cells) {
        if (const double error = error_of(cell); !std::isnan(error)) {
            squares.push_back(square(error));
        }
    }
    return std::sqrt(mean_of(squares));
}

double rms_of_means(const Family& family, std::size_t source) {
    return rms_over_cells(family, [&](const Cell& cell) {
        return mean_of(cell.values[source].values) - mean_of(cell.values[0].values);
    });
}

Placement place_among(const SimulatedExperiments& experiments, const Family& family,
                      std::size_t source, std::uint64_t seed) {
    Placement placement{std::vector<Interval>(family.cells.size(), {missing, missing}),
                        std::vector<double>(family.cells.size(), missing)};
    // For each part of the cells, the squared distance of each experiment, and then of the people.
    const std::size_t parts = std::min<std::size_t>(64, family.cells.size());
    std::vector<std::vector<double>> squares(parts,
                                             std::vector<double>(SimulatedExperiments::count + 1));
    for_each_index(parts, [&](std::size_t part) {
        for (std::size_t i = part; i < family.cells.size(); i += parts) {
            const Cell& cell = family.cells[i];
            RandomStream random(seed, hash_text(family.name, hash_text(family.split)), i,
                                "compare: trials");
            const std::vector<double> means =
                experiments.means(cell.measure, cell.values[0], *cell.groups[source], random);
            if (means.empty()) {
                continue;
            }
            const double center = mean_of(means);
            const double own = mean_of(cell.values[0].values);
            squares[part].back() += square(own - center);
            std::ranges::transform(
                means, squares[part], squares[part].begin(),
                [&](double mean, double sum) { return sum + square(mean - center); });
            placement.percentiles[i] = 100 * share_below(means, own);
            placement.ranges[i] = central_range(means, 0.025);
        }
    });
    for (const auto& [cell, range] : std::views::zip(family.cells, placement.ranges)) {
        const double own = mean_of(cell.values[0].values);
        placement.placed += std::isnan(range.low) ? 0 : 1;
        placement.inside += own >= range.low - 1e-9 && own <= range.high + 1e-9 ? 1 : 0;
    }
    std::vector<double>& distances = squares[0];
    for (const std::vector<double>& more : squares | std::views::drop(1)) {
        std::ranges::transform(distances, more, distances.begin(), std::plus());
    }
    if (placement.placed > 0) {
        placement.predictive_p =
            1 -
            share_below(std::span(distances).first(SimulatedExperiments::count), distances.back());
    }
    return placement;
}

void add_rows(const Compared& compared, const Family& family, std::size_t source,
              const Placement* placement, Comparison& result) {
    const std::string& label = compared.sources[source].label;
    const double noise =
        rms_over_cells(family, [](const Cell& cell) { return cell.values[0].estimate().sem; });
    const bool placed = placement != nullptr && placement->placed > 0;
    result.agreement.add(
        {family.name, family.split, label,
         placed ? fmt::format("{} of {}", placement->inside, placement->placed) : "",
         placed ? placement->predictive_p : missing, rms_of_means(family, source), noise,
         rms_of_means(family, compared.chance()), subject_rms_of(family, source),
         ceiling_subject_rms(family), subject_rms_of(family, compared.chance())});
    for (std::size_t i = 0; placed && i < family.cells.size(); ++i) {
        const Cell& cell = family.cells[i];
        result.predictive_check.add(
            cell.levels,
            {cell.measure.name, cell.quantile, label, cell.values[0].values.size(),
             mean_of(cell.values[0].values), mean_of(cell.values[source].values),
             placement->ranges[i].low, placement->ranges[i].high, placement->percentiles[i]});
    }
}

}  // namespace

PredictiveCheck::PredictiveCheck(const Compared& compared, Names& caveats, Comparison& result)
    : compared_(compared), result_(result) {
    if (compared.chance() == 1) {
        return;
    }
    const MeasureTable& people = compared.reference().table;
    for (std::size_t source = 1; source < compared.chance(); ++source) {
        const ScoredSource& other = compared.sources[source];
        const std::size_t subjects = other.table.subjects().size();
        if (subjects < least_virtual_subjects) {
            caveats.push_back(
                fmt::format("{} has fewer than {} subjects, too few to draw experiments from.",
                            other.label, least_virtual_subjects));
            continue;
        }
        if (subjects < enough_virtual_subjects) {
            caveats.push_back(
                fmt::format("{} has only {} subjects, so its ranges are wide and rough. {} or more "
                            "give steady ones.",
                            other.label, subjects, enough_virtual_subjects));
        }
        if (1.5 * static_cast<double>(other.table.records().size() * people.subjects().size()) <
            static_cast<double>(people.records().size() * subjects)) {
            caveats.push_back(
                fmt::format("The subjects of {} have fewer trials than those of {}, so its ranges "
                            "are wider than "
                            "for a true repeat. `run --trials-from` gives them the same trials.",
                            other.label, compared.reference().label));
        }
        experiments_.try_emplace(source, people.subjects().size(), subjects,
                                 RandomStream(compared.options.seed, 0, 0, "compare: subjects"));
    }
    result.agreement = Table({"measure", "split", "folder", "inside", "farther", "rms", "noise_rms",
                              "chance_rms", "subject_rms", "ceiling_rms", "floor_rms"});
    result.predictive_check = table_by(
        result.conditions, {"measure", "latency_quantile", "folder", "subjects", "reference_mean",
                            "mean", "simulated_low", "simulated_high", "percentile"});
}

Placements PredictiveCheck::add(const Family& family) const {
    Placements placements;
    for (std::size_t source = 1; source < compared_.chance(); ++source) {
        const auto found = experiments_.find(source);
        add_rows(compared_, family, source,
                 found == experiments_.end()
                     ? nullptr
                     : &(placements[source] =
                             place_among(found->second, family, source, compared_.options.seed)),
                 result_);
    }
    return placements;
}

}  // namespace looknext::comparing

#include "analysis/compare/scanpaths/multimatch.hpp"

#include <algorithm>
#include <array>

#include "analysis/statistics/descriptive.hpp"

namespace looknext {
namespace {

using Step = VectorPath::Step;

// Left to right: a step that `joins` the next takes it in, and keeps its own start and duration.
// Returns whether the last step came through as it was.
template <class Joins>
bool merge_pairs(std::vector<Step>& steps, const Joins& joins) {
    std::size_t kept = 0;
    bool merged = false;
    for (std::size_t i = 0; i < steps.size(); ++i) {
        Step step = steps[i];
        merged = i + 1 < steps.size() && joins(step, steps[i + 1]);
        if (merged) {
            step.vector = step.vector + steps[++i].vector;
        }
        steps[kept++] = step;
    }
    steps.resize(kept);
    return !merged;
}

void simplify(std::vector<Step>& steps, double last_duration_ms, const Simplification& limits) {
    // A fixation of unknown duration does not hold saccades apart.
    const auto brief = [&](double duration_ms) { return !(duration_ms >= limits.duration_ms); };
    const auto negligible = [&](const Step& step, double next_duration_ms) {
        return length_deg(step.vector) < limits.amplitude_deg &&
               (brief(step.duration_ms) || brief(next_duration_ms));
    };
    for (std::size_t before = 0; steps.size() > 1 && before != steps.size();) {
        before = steps.size();
        merge_pairs(steps, [&](const Step& a, const Step& b) {
            const double turn_deg = wrap_deg(direction_deg(a.vector) - direction_deg(b.vector));
            return std::abs(turn_deg) < limits.direction_deg && brief(b.duration_ms);
        });
        const bool last_is_single = merge_pairs(
            steps, [&](const Step& a, const Step& b) { return negligible(a, b.duration_ms); });
        if (last_is_single && steps.size() > 1 && negligible(steps.back(), last_duration_ms)) {
            Step& previous = steps[steps.size() - 2];
            previous.vector = previous.vector + steps.back().vector;
            steps.pop_back();
        }
    }
}

}  // namespace

VectorPath::VectorPath(std::span<const Fixation> fixations,
                       const std::optional<Simplification>& simplification) {
    for (std::size_t i = 1; i < fixations.size(); ++i) {
        const Fixation& from = fixations[i - 1];
        steps_.push_back({from.position, fixations[i].position - from.position, from.duration_ms});
    }
    if (simplification && !steps_.empty()) {
        simplify(steps_, fixations.back().duration_ms, *simplification);
    }
    for (Step& step : steps_) {
        step.length_deg = length_deg(step.vector);
        step.direction_rad = std::atan2(step.vector.y, step.vector.x);
    }
}

std::optional<MultiMatch> multimatch(const VectorPath& a, const VectorPath& b,
                                     double screen_diagonal_deg) {
    const std::span<const Step> rows = a.steps();
    const std::span<const Step> columns = b.steps();
    if (rows.empty() || columns.empty()) {
        return std::nullopt;
    }
    // cost[i][j] is that of the cheapest alignment of the first i and the first j saccades.
    thread_local std::vector<double> cost;
    const std::size_t width = columns.size() + 1;
    cost.resize(std::max(cost.size(), (rows.size() + 1) * width));
    double* cell = cost.data();
    *cell = 0;
    cell = std::fill_n(cell + 1, columns.size(), infinity);
    for (const Step& row : rows) {
        double left = *cell++ = infinity;
        for (const Step& column : columns) {
            const double from_above = std::min(*(cell - width), *(cell - width - 1));
            left = std::min(left, from_above) + distance_deg(row.vector, column.vector);
            *cell++ = left;
        }
    }

    thread_local std::array<std::vector<double>, 5> scratch;
    auto& [vectors, directions, lengths, positions, durations] = scratch;
    for (std::vector<double>& differences : scratch) {
        differences.clear();
    }
    for (std::size_t i = rows.size(), j = columns.size(); i > 0 && j > 0;) {
        const Step& p = rows[i - 1];
        const Step& q = columns[j - 1];
        const double turn = std::abs(p.direction_rad - q.direction_rad);
        vectors.push_back(distance_deg(p.vector, q.vector));
        directions.push_back(std::min(turn, 2 * pi - turn));
        lengths.push_back(std::abs(p.length_deg - q.length_deg));
        positions.push_back(distance_deg(p.start, q.start));
        if (const double gap = std::abs(p.duration_ms - q.duration_ms); !std::isnan(gap)) {
            durations.push_back(gap == 0 ? 0 : gap / std::max(p.duration_ms, q.duration_ms));
        }
        // Of equally cheap routes the diagonal is taken, so a path aligns with itself.
        const double* here = &cost[i * width + j];
        const double up = *(here - width);
        const double left = *(here - 1);
        const bool diagonal = *(here - width - 1) <= std::min(up, left);
        i -= diagonal || up <= left ? 1 : 0;
        j -= diagonal || up > left ? 1 : 0;
    }
    const auto median = [](std::vector<double>& values) { return quantile_of(values, 0.5); };
    return MultiMatch{1 - median(vectors) / (2 * screen_diagonal_deg), 1 - median(directions) / pi,
                      1 - median(lengths) / screen_diagonal_deg,
                      1 - median(positions) / screen_diagonal_deg, 1 - median(durations)};
}

}  // namespace looknext

#include "analysis/measures/measure_table.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <ranges>
#include <set>
#include <utility>

#include "analysis/measures/answers.hpp"
#include "analysis/measures/motor_noise.hpp"
#include "analysis/measures/scoring.hpp"
#include "analysis/measures/single_item.hpp"
#include "analysis/measures/trial_details.hpp"
#include "core/error.hpp"
#include "core/lists.hpp"

namespace looknext {
namespace {

BasicScore<float> narrowed(const BasicScore<double>& score) {
    constexpr std::size_t count = sizeof(score) / sizeof(double);
    std::array<float, count> fields{};
    std::ranges::transform(std::bit_cast<std::array<double, count>>(score), fields.begin(),
                           [](double value) { return static_cast<float>(value); });
    return std::bit_cast<BasicScore<float>>(fields);
}

template <class Key>
std::uint32_t intern(const Key& key, std::map<Key, std::uint32_t>& known, std::vector<Key>& list) {
    const auto [place, is_new] = known.try_emplace(key, list.size());
    if (is_new) {
        list.push_back(key);
    }
    return place->second;
}

// The trial with rank r of n belongs to quantile ceil(r q / n), and ties keep the order of the
// trials. This reproduces the quartiles of the reference curves for Mahon et al. (2018).
std::vector<TrialGroup> split_by_latency(const TrialGroup& group, std::size_t place, int count) {
    std::vector<TrialGroup> parts(count, {group.levels, {}});
    for (const auto own : by_subject(group)) {
        std::vector<const Record*> timed;
        std::ranges::copy_if(own, std::back_inserter(timed),
                             [](const Record* trial) { return !std::isnan(trial->latency_ms); });
        std::ranges::stable_sort(timed, {}, [](const Record* trial) { return trial->latency_ms; });
        for (std::size_t rank = 1; rank <= timed.size(); ++rank) {
            parts[(rank * count - 1) / timed.size()].trials.push_back(timed[rank - 1]);
        }
    }
    for (int i = 0; i < count; ++i) {
        parts[i].levels.insert(parts[i].levels.begin() + static_cast<long>(place),
                               std::to_string(i + 1));
    }
    std::erase_if(parts, [](const TrialGroup& part) { return part.trials.empty(); });
    return parts;
}

// The gaze is the bulk of a folder, and a design of one saccade needs none of it. The first trial
// that does need it starts the reading again.
MeasureTable read_table(const TrialSource& source, const std::vector<std::string>& more_factors) {
    Names asked = source.info().report.tests;
    std::ranges::transform(source.info().report.figures, std::back_inserter(asked),
                           &FigurePlan::measure);
    bool needs_gaze = std::ranges::any_of(
        asked, [](const std::string& name) { return name.starts_with("dwell_"); });
    for (;;) {
        const bool has_gaze = needs_gaze;
        MeasureTable table(source.info(), more_factors, [&](const MeasureTable::Add& add) {
            const auto reader =
                source.read(has_gaze ? TrialSource::Gaze::read : TrialSource::Gaze::skip);
            while (std::optional<Trial> trial = reader->next()) {
                const TrialScore score = score_of(*reader, *trial, source.info().rules);
                if (!has_gaze && !is_single_saccade(*trial, score)) {
                    needs_gaze = true;
                    return;
                }
                add(*trial, score);
            }
        });
        if (has_gaze == needs_gaze) {
            return table;
        }
    }
}

}  // namespace

MeasureTable::MeasureTable(RunInfo info, const std::vector<std::string>& more_factors,
                           const std::function<void(const Add&)>& feed)
    : info_(std::move(info)), factors_(info_.conditions) {
    for (const std::string& factor : info_.factors) {
        if (holds(more_factors, factor) && !holds(factors_, factor)) {
            factors_.push_back(factor);
        }
    }
    std::vector<std::size_t> columns;
    for (const std::string& factor : factors_) {
        columns.push_back(std::ranges::find(info_.factors, factor) - info_.factors.begin());
    }
    std::map<Levels, std::uint32_t> known_cells;
    std::map<std::string, std::uint32_t> known_subjects;
    Levels cell(columns.size());
    feed([&](const Trial& trial, const TrialScore& score) {
        std::ranges::transform(columns, cell.begin(),
                               [&](std::size_t column) { return trial.factors.at(column); });
        Record record{narrowed(score)};
        record.subject = intern(trial.subject, known_subjects, subjects_);
        record.cell = intern(cell, known_cells, cells_);
        describe_ending(trial, score, record);
        record.details = details_->add(score.details);
        records_.push_back(record);
        traits_ |= score.traits;
        for (std::size_t i = 0; i < score.labels.size() && labels_.size() <= max_labels; ++i) {
            labels_.insert(score.labels[i]);
        }
        ++outcomes_[static_cast<std::size_t>(trial.outcome)];
    });
    if (!std::ranges::is_sorted(records_, {}, &Record::subject)) {
        std::ranges::stable_sort(records_, {}, &Record::subject);
    }
    drop_unasked_answers(records_, cells_.size());
    refer_to_single_items(records_, cells_, info_.conditions.size());
    add_averaging_baselines(records_);
}

MeasureTable::MeasureTable(const TrialSource& source, const std::vector<std::string>& more_factors)
    : MeasureTable(read_table(source, more_factors)) {}

bool MeasureTable::has(const Measure& measure) const {
    return std::ranges::any_of(records_,
                               [&](const Record& record) { return measure.has_value_in(record); });
}

std::size_t MeasureTable::index_of(const std::string& factor) const {
    const auto found = std::ranges::find(factors_, factor);
    if (found == factors_.end()) {
        throw InputError("'{}' is not a factor that the trials of '{}' can be grouped by; {}",
                         factor, info_.name, suggestion(factor, factors_));
    }
    return found - factors_.begin();
}

std::vector<bool> MeasureTable::cells_that_count(const Where& where) const {
    std::map<std::size_t, std::optional<std::string>> chosen;
    for (const auto& [factor, typed] : where) {
        const std::size_t column = index_of(factor);
        LevelSet known;
        for (const Levels& cell : cells_) {
            known.add(cell[column]);
        }
        chosen[column] = known.find(typed, factor);
    }
    std::vector<bool> counted;
    for (const Levels& cell : cells_) {
        counted.push_back(std::ranges::all_of(
            chosen, [&](const auto& wanted) { return cell[wanted.first] == wanted.second; }));
    }
    return counted;
}

Levels MeasureTable::levels_of(const std::string& factor, const Where& where) const {
    std::set<std::string> distinct;
    for (const auto& [cell, counts] : std::views::zip(cells_, cells_that_count(where))) {
        if (counts) {
            distinct.insert(cell[index_of(factor)]);
        }
    }
    Levels levels(distinct.begin(), distinct.end());
    std::ranges::sort(levels, level_before);
    return levels;
}

std::vector<TrialGroup> MeasureTable::groups_of_factors(const std::vector<std::string>& by,
                                                        const Where& where) const {
    std::map<Levels, TrialGroup> by_key;
    std::vector<TrialGroup*> group_of_cell;
    for (const auto& [cell, counts] : std::views::zip(cells_, cells_that_count(where))) {
        Levels levels;
        for (const std::string& factor : by) {
            levels.push_back(cell[index_of(factor)]);
        }
        group_of_cell.push_back(
            counts ? &by_key.try_emplace(levels, TrialGroup{levels, {}}).first->second : nullptr);
    }
    // Lists that grow leave holes in the heap, which count with a million trials.
    std::vector<std::size_t> cell_sizes(cells_.size());
    for (const Record& record : records_) {
        ++cell_sizes[record.cell];
    }
    std::map<TrialGroup*, std::size_t> sizes;
    for (std::size_t cell = 0; cell < cells_.size(); ++cell) {
        if (group_of_cell[cell] != nullptr) {
            sizes[group_of_cell[cell]] += cell_sizes[cell];
        }
    }
    for (const auto& [group, size] : sizes) {
        group->trials.reserve(size);
    }
    for (const Record& record : records_) {
        if (TrialGroup* group = group_of_cell[record.cell]) {
            group->trials.push_back(&record);
        }
    }
    std::vector<TrialGroup> all;
    for (auto& entry : by_key) {
        all.push_back(std::move(entry.second));
    }
    return all;
}

std::vector<TrialGroup> MeasureTable::groups(const std::vector<std::string>& by,
                                             const Where& where) const {
    const std::size_t place = std::ranges::find(by, latency_quantile) - by.begin();
    std::vector<std::string> factors = by;
    std::erase(factors, latency_quantile);
    std::vector<TrialGroup> all = groups_of_factors(factors, where);
    if (place < by.size()) {
        for (TrialGroup& whole : std::exchange(all, {})) {
            std::ranges::move(
                split_by_latency(std::exchange(whole, {}), place, info_.rules.latency_quantiles),
                std::back_inserter(all));
        }
    }
    std::ranges::sort(all, levels_before, &TrialGroup::levels);
    return all;
}

std::vector<SubjectValues> MeasureTable::measure(std::string_view name,
                                                 const std::vector<std::string>& by,
                                                 const Where& where) const {
    const MeasureCurve* curve = curve_of(name, by);
    std::vector<SubjectValues> all;
    if (curve == nullptr) {
        const Measure plain = measure_named(name);
        for (const TrialGroup& group : groups(by, where)) {
            all.push_back(subject_values(plain, group));
        }
    } else {
        std::vector<std::string> factors = by;
        std::erase(factors, curve->x);
        const long place = std::ranges::find(by, curve->x) - by.begin();
        const std::vector<int> points = points_of(*curve);
        for (const TrialGroup& group : groups(factors, where)) {
            for (const int n : points) {
                Levels& levels = all.emplace_back(subject_values(curve->at(n), group)).levels;
                levels.insert(levels.begin() + place, std::to_string(n));
            }
        }
        std::ranges::sort(all, levels_before, &SubjectValues::levels);
    }
    std::erase_if(all, [](const SubjectValues& cell) { return cell.values.empty(); });
    return all;
}

std::vector<int> MeasureTable::points_of(const MeasureCurve& curve) const {
    std::vector<int> points = curve.points;
    if (curve.reach == nullptr) {
        std::erase_if(points, [&](int n) { return !has(curve.at(n)); });
        return points;
    }
    double last = 0;
    for (const Record& record : records_) {
        if (!std::isnan(curve.whole.of_trial(record, 1))) {
            last = std::max(last, curve.reach(record));
        }
    }
    std::erase_if(points, [&](int n) { return n > last; });
    return points;
}

std::vector<std::string> MeasureTable::conditions_for_slopes() const {
    // A factor sets the number of items if each of its values has its own. One item more or less,
    // such as a target that may be absent, is allowed for.
    const auto sets_item_count = [&](const std::string& factor) {
        const std::vector<TrialGroup> levels = groups({factor});
        std::set<float> counts;
        for (const TrialGroup& level : levels) {
            const auto [fewest, most] =
                std::ranges::minmax(level.trials, {}, &Record::scored_items);
            if (most->scored_items - fewest->scored_items <= 1) {
                counts.insert(most->scored_items);
            }
        }
        return counts.size() == levels.size() && counts.size() > 1 &&
               *counts.rbegin() - *counts.begin() >= 2;
    };
    std::vector<std::string> conditions = info_.conditions;
    std::erase_if(conditions, sets_item_count);
    return conditions;
}

std::vector<std::string> MeasureTable::conditions_for(const Measure& measure) const {
    return measure.is_slope() ? conditions_for_slopes() : info_.conditions;
}

}  // namespace looknext

#include "experiments/power/subject_pool.hpp"

#include <algorithm>
#include <set>

#include "analysis/cautions.hpp"
#include "analysis/measures/scoring.hpp"
#include "experiments/run/in_order.hpp"

namespace looknext {
namespace {

struct PoolTrial {
    std::string subject;
    Levels cell;
    Levels factors;
    /// Unset for a trial that was not simulated.
    std::optional<TrialScore> score;
    Outcome outcome = Outcome::recorded;
};

// Such a measure also rests on trials outside the conditions that are compared.
bool refers_to_single_items(const Measure& measure) {
    Record record;
    record.latency_cost_ms = 0;
    record.pair_position_calibrated = 0;
    record.averaging_baseline = record.calibrated_baseline = SmallShare(0);
    return !std::isnan(measure.of_trial(record, measure.n));
}

class TrialFilter {
public:
    TrialFilter(const RunInfo& info, const PowerRequest& request) {
        if (refers_to_single_items(measure_named(request.measure))) {
            return;
        }
        for (std::size_t column = 0; column < info.factors.size(); ++column) {
            if (const auto wanted = request.where.find(info.factors[column]);
                wanted != request.where.end()) {
                allowed_.emplace_back(column, Levels{wanted->second});
            }
            if (info.factors[column] == request.factor && !request.levels.empty()) {
                allowed_.emplace_back(column, request.levels);
            }
            for (const CrossedFactor& crossed : request.crossed) {
                if (info.factors[column] == crossed.name) {
                    allowed_.emplace_back(column, crossed.levels);
                }
            }
        }
    }
    bool passes(const Levels& factors) const {
        return std::ranges::all_of(allowed_, [&](const auto& allowed) {
            return holds(allowed.second, factors[allowed.first]);
        });
    }

private:
    std::vector<std::pair<std::size_t, Levels>> allowed_;
};

// Takes trials in the order of the plan, and reduces each subject's as soon as they are all there.
class PoolMaker {
public:
    PoolMaker(const RunInfo& info, const PowerRequest& request)
        : request_(request),
          info_{.name = info.name,
                .factors = info.factors,
                .conditions = info.conditions,
                .rules = info.rules} {
        pool_.levels = request.levels;
        pool_.values.resize(request.repeats.size());
    }

    void add(PoolTrial trial) {
        if (!trials_.empty() && trials_.back().subject != trial.subject) {
            reduce_subject();
        }
        trials_.push_back(std::move(trial));
    }

    SubjectPool finish() {
        reduce_subject();
        expect_a_value();
        return std::move(pool_);
    }

private:
    void reduce_subject() {
        std::map<Levels, std::vector<const PoolTrial*>> cells;
        for (const PoolTrial& trial : trials_) {
            cells[trial.cell].push_back(&trial);
        }
        for (std::size_t r = 0; r < request_.repeats.size(); ++r) {
            std::vector<const PoolTrial*> kept;
            for (const auto& [cell, own] : cells) {
                const std::size_t count =
                    own.size() * request_.repeats[r] / request_.repeats.back();
                std::copy_if(own.begin(), own.begin() + static_cast<long>(count),
                             std::back_inserter(kept),
                             [](const PoolTrial* trial) { return trial->score.has_value(); });
            }
            // Latency quantiles break ties by the order of the trials.
            std::ranges::sort(kept);
            pool_.values[r].push_back(values_of(kept, r + 1 == request_.repeats.size()));
        }
        constexpr std::size_t enough_to_tell = 200;
        if (std::ranges::any_of(trials_,
                                [](const PoolTrial& trial) { return trial.score.has_value(); }) &&
            ++subjects_run_ == enough_to_tell) {
            expect_a_value();
        }
        pool_.trials_per_subject = std::max(pool_.trials_per_subject, trials_.size());
        pool_.subjects.push_back(trials_.empty() ? "" : trials_[0].subject);
        trials_.clear();
    }

    std::vector<double> values_of(const std::vector<const PoolTrial*>& trials, bool are_all) {
        const MeasureTable table(info_, info_.factors, [&](const MeasureTable::Add& take) {
            Trial named;
            for (const PoolTrial* trial : trials) {
                named.factors = trial->factors;
                named.outcome = trial->outcome;
                take(named, *trial->score);
            }
        });
        if (are_all) {
            pool_.simulated += trials.size();
            pool_.anticipated += anticipations_in(table);
            labels_.insert(table.labels().begin(), table.labels().end());
            pool_.cut_off += std::ranges::count_if(
                table.records(), [](const Record& trial) { return trial.cut_off; });
        }
        // The request has the design's own spelling, so a level that is only like it must not stand
        // in.
        for (const auto& wanted : request_.where) {
            const std::size_t column = place_in(info_.factors, wanted.first);
            if (std::ranges::none_of(trials, [&](const PoolTrial* trial) {
                    return trial->factors[column] == wanted.second;
                })) {
                return {};
            }
        }
        std::vector<double> values;
        for (const SubjectValues& cell :
             table.measure(request_.measure, tested_factors(request_), request_.where)) {
            const std::size_t level = place_in(pool_.levels, cell.levels[0]);
            if (level == pool_.levels.size()) {
                if (!request_.levels.empty() || cell.levels[0].empty()) {
                    continue;
                }
                add_level(cell.levels[0]);
            }
            std::size_t place = level;
            bool is_tested = true;
            for (std::size_t i = 0; i < request_.crossed.size(); ++i) {
                const std::size_t bit = place_in(request_.crossed[i].levels, cell.levels[i + 1]);
                is_tested = is_tested && bit < 2;
                place = 2 * place + bit;
            }
            if (is_tested) {
                values.resize(std::max(values.size(), place + 1), missing);
                values[place] = cell.values[0];
                has_value_ = true;
            }
        }
        return values;
    }

    void add_level(const std::string& level) {
        constexpr std::size_t most_levels = 200;
        if (pool_.levels.size() == most_levels) {
            throw InputError("{} has more than {} values; choose a factor with a few",
                             request_.factor, most_levels);
        }
        pool_.levels.push_back(level);
    }

    void expect_a_value() const {
        if (!has_value_) {
            throw InputError("no subject has a value of {} in the trials that were chosen{}",
                             request_.measure, hint_at_labels(request_.measure, labels_));
        }
    }

    const PowerRequest& request_;
    RunInfo info_;
    SubjectPool pool_;
    std::set<std::string> labels_;
    std::vector<PoolTrial> trials_;
    std::size_t subjects_run_ = 0;
    bool has_value_ = false;
};

}  // namespace

Names tested_factors(const PowerRequest& request) {
    Names factors{request.factor};
    std::ranges::transform(request.crossed, std::back_inserter(factors), &CrossedFactor::name);
    return factors;
}

SubjectPool simulate_pool(const Laboratory& lab, const PowerRequest& request) {
    const TrialPlan& plan = lab.plan();
    const TrialFilter filter(lab.info(), request);
    PoolMaker maker(lab.info(), request);
    Progress progress(lab.monitor(), "simulating subjects", plan.size());
    work_in_order({0, plan.size()}, [&](TrialRange batch) {
        auto trials = std::make_shared<std::vector<PoolTrial>>();
        for (std::size_t index = batch.first; index < batch.end; ++index) {
            const PlannedTrial planned = plan.trial(index);
            trials->push_back(
                {planned.subject, planned.texts(plan.conditions), planned.texts(plan.factors)});
            if (filter.passes(trials->back().factors)) {
                const Trial trial = lab.simulate(index);
                trials->back().score = score_trial(trial, lab.info().rules);
                trials->back().outcome = trial.outcome;
            }
        }
        return [&, trials] {
            for (PoolTrial& trial : *trials) {
                maker.add(std::move(trial));
            }
            progress.advance(trials->size());
        };
    });
    return maker.finish();
}

}  // namespace looknext

#include "experiments/power/power.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "analysis/cautions.hpp"
#include "core/text.hpp"
#include "experiments/power/subject_pool.hpp"
#include "experiments/power/unfitted_spread.hpp"

namespace looknext {
namespace {

void sort_unique(std::vector<std::size_t>& numbers) {
    std::ranges::sort(numbers);
    numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
}

void fill_grid(PowerRequest& request) {
    if (request.repeats.empty()) {
        const std::size_t own = FixedSection(request.experiment.root)
                                    .integer("repeats", {1, max_trials_per_subject}, 1);
        request.repeats = {(own + 3) / 4, (own + 1) / 2, own};
    }
    sort_unique(request.repeats);
    sort_unique(request.subjects);
    request.experiments = (request.experiments + pool_parts - 1) / pool_parts * pool_parts;
    if (request.experiments * request.subjects.back() > max_subjects) {
        throw InputError("{} experiments of {} subjects are more than the limit of {} subjects",
                         request.experiments, request.subjects.back(), max_subjects);
    }
}

// The values that the design gives a factor. Those of a variable are known only once it is drawn.
Levels designed_levels(const TrialPlan& plan, const std::string& factor) {
    Levels levels;
    if (holds(plan.conditions, factor)) {
        for (const PlannedTrial& trial : plan.examples()) {
            const std::string level = trial.texts({&factor, 1})[0];
            if (!level.empty() && !holds(levels, level)) {
                levels.push_back(level);
            }
        }
    }
    return levels;
}

// The levels of the design or, failing that, of a sample of its trials.
Levels known_levels(const TrialPlan& plan, const std::string& factor) {
    constexpr std::size_t sampled_trials = 2000;
    Levels levels = designed_levels(plan, factor);
    if (levels.empty() && holds(plan.factors, factor)) {
        for (const std::size_t index : spread_over(plan.size(), sampled_trials)) {
            add_once(levels, plan.trial(index).texts({&factor, 1})[0]);
        }
        std::ranges::sort(levels, level_before);
    }
    return levels;
}

// A typed value, as the trials spell it.
std::string level_named(const TrialPlan& plan, const std::string& factor,
                        const std::string& typed) {
    const Levels designed = designed_levels(plan, factor);
    const LevelSet known(known_levels(plan, factor));
    if (const auto found = known.find(typed, factor)) {
        return *found;
    }
    if (!designed.empty() && !typed.empty()) {
        throw InputError("{} = {}: no such level; {}", factor, typed, suggestion(typed, designed));
    }
    return parse_number(typed) ? level_key(typed) : typed;
}

// Each level's weight in the effect. A trend's is that of least squares: (x - mean) / sum of
// squares.
std::vector<double> weights_of(const PowerRequest& request, const Levels& levels) {
    if (levels.size() < 2 || std::set(levels.begin(), levels.end()).size() < levels.size()) {
        throw InputError("{} = {}: a test needs levels that differ", request.factor,
                         join(levels, ", "));
    }
    if (!request.trend) {
        if (levels.size() != 2) {
            throw InputError(
                "{0} has the levels {1}; name two, as in --contrast {0}={2},{3}{4}, or use --trend",
                request.factor, join(levels, ", "), levels.front(), levels.back(),
                request.crossed.empty() ? "" : ':' + request.crossed[0].name);
        }
        return {-1, 1};
    }
    std::vector<double> weights;
    for (const std::string& level : levels) {
        const std::optional<double> x = level_number(level);
        if (!x) {
            throw InputError("{} = {}: a trend needs numbers; use --contrast", request.factor,
                             level);
        }
        weights.push_back(*x);
    }
    const double mean = mean_of(weights);
    const double squares = variance_of(weights) * static_cast<double>(weights.size() - 1);
    for (double& weight : weights) {
        weight = (weight - mean) / squares;
    }
    return weights;
}

void check_crossed(const TrialPlan& plan, const Names& axes, PowerRequest& request) {
    constexpr std::size_t most_crossed = 3;
    if (request.crossed.size() > most_crossed) {
        throw InputError("an interaction may have up to {} factors", most_crossed + 1);
    }
    const Names tested = tested_factors(request);
    for (auto& [name, levels] : request.crossed) {
        if (!holds(axes, name)) {
            throw InputError("{}: no such factor; {}", name, suggestion(name, axes));
        }
        if (std::ranges::count(tested, name) > 1 || request.where.contains(name)) {
            throw InputError("{}: a factor of an interaction may be named once, and not in --where",
                             name);
        }
        for (std::string& level : levels) {
            level = level_named(plan, name, level);
        }
        if (levels.empty()) {
            levels = known_levels(plan, name);
        }
        if (levels.size() != 2 || levels[0] == levels[1]) {
            throw InputError(
                "{0}{1:.200}: an interaction takes two of its levels, as in {2}:{0}={3},{4}", name,
                levels.empty() ? "" : " = " + join(levels, ", "), request.factor,
                levels.size() > 2 ? levels.front() : "A", levels.size() > 2 ? levels.back() : "B");
        }
    }
}

// What can be refused without a trial is refused before the pool is made.
void check_against_design(PowerRequest& request) {
    const Laboratory lab({request.experiment, 1});
    const TrialPlan& plan = lab.plan();
    for (auto& [factor, level] : request.where) {
        if (!holds(plan.factors, factor)) {
            throw InputError("--where {}: no such factor; {}", factor,
                             suggestion(factor, plan.factors));
        }
        level = level_named(plan, factor, level);
    }
    std::vector<std::string> axes = plan.factors;
    axes.push_back(latency_quantile);
    measure_named(request.measure);
    if (curve_of(request.measure, {&request.factor, 1}) == nullptr &&
        !holds(axes, request.factor)) {
        throw InputError("{}: no such factor; {}", request.factor,
                         suggestion(request.factor, axes));
    }
    check_crossed(plan, axes, request);
    for (std::string& level : request.levels) {
        level = level_named(plan, request.factor, level);
    }
    const Levels known =
        request.levels.empty() ? designed_levels(plan, request.factor) : request.levels;
    if (!known.empty()) {
        weights_of(request, known);
    }
    if (!request.trend) {
        request.levels = known;
    }
}

bool has_value(double value) {
    return !std::isnan(value);
}

// Levels that were met as they came are put in their natural order.
void sort_levels(SubjectPool& pool, std::size_t cells_per_level) {
    const Levels met = pool.levels;
    std::ranges::sort(pool.levels, level_before);
    for (std::vector<double>& values : pool.values | std::views::join) {
        values.resize(met.size() * cells_per_level, missing);
        const std::vector<double> before = std::exchange(values, {});
        for (const std::string& level : pool.levels) {
            values.append_range(
                std::span(before).subspan(place_in(met, level) * cells_per_level, cells_per_level));
        }
    }
}

void add_trial_notes(const SubjectPool& pool, const std::string& measure, Names& notes) {
    if (50 * pool.cut_off > pool.simulated && is_biased_by_limits(measure_named(measure))) {
        notes.push_back(
            fmt::format("A limit cut off {} of {} trials before the answer, which biases {}. "
                        "trial.max_saccades and trial.time_limit_ms set the limits.",
                        pool.cut_off, pool.simulated, measure));
    }
    if (pool.anticipated > 0 && measure != "p_anticipated") {
        notes.push_back(
            fmt::format("{} of {} trials have a saccade before the go signal, and are left out.",
                        pool.anticipated, pool.simulated));
    }
}

void check_spreads(const Laboratory& lab, const Scoring& scoring, const ScorePool& scores,
                   PowerResult& result) {
    if (std::ranges::all_of(lab.inventory().members, [](const Inventory::Member& member) {
            return member.population->varied().empty();
        })) {
        result.info.notes.emplace_back(
            "These virtual subjects do not differ from each other, as people do, so the power is "
            "too high. [observer.spread] makes them differ.");
        return;
    }
    try {
        result.unfitted = find_unfitted_spreads(lab, result.request, scoring, scores);
    } catch (const InputError& error) {
        result.info.notes.push_back(fmt::format(
            "The power is too high if the effect rests on parameters that have no spread between "
            "subjects. That could not be tried: {}",
            error.what()));
    }
}

void add_points(const ScorePool& scores, std::size_t repeats, std::size_t trials,
                PowerResult& result) {
    const PowerRequest& request = result.request;
    const std::uint64_t seed = *result.info.seed;
    double variance = 0;
    for (const UnfittedSpread& unfitted : result.unfitted) {
        variance += square(unfitted.score_sd);
    }
    std::optional<ScorePool> wider;
    if (variance > 0) {
        wider = with_effect(with_spread(scores, std::sqrt(variance), {seed, 0, 0, "power: spread"}),
                            test_of_all(scores).difference);
    }
    for (const std::size_t subjects : request.subjects) {
        const RandomStream random(seed, subjects, repeats, "power");
        Share power = power_of(scores, subjects, request.alpha, random);
        // Where no experiment failed the parts cannot disagree, but power is at least that of
        // fewer subjects.
        if (power.value == 1 && subjects != request.subjects.front()) {
            power.interval.low =
                std::max(power.interval.low, result.points.back().power.interval.low);
        }
        result.points.push_back(
            {subjects, repeats, trials, power,
             wider ? power_of(*wider, subjects, request.alpha, random).value : missing});
    }
}

void note_left_out(const ScorePool& scores, PowerResult& result) {
    std::size_t places = 0;
    std::size_t left_out = 0;
    for (const std::vector<SubjectScore>& group : scores.groups) {
        const std::size_t lacking =
            group.size() - std::ranges::count_if(group, has_value, &SubjectScore::value);
        // A group without any value is one that the test is not about.
        if (lacking < group.size()) {
            places += group.size();
            left_out += lacking;
        }
    }
    if (left_out > 0) {
        result.info.notes.push_back(
            fmt::format("With the fewest repeats, {} of {} subjects lack a value that the test "
                        "needs. They count as "
                        "recruited and are left out of the test.",
                        left_out, places));
    }
}

}  // namespace

// A level may hold a colon too, so after a level one counts only before the name of a factor.
void set_tested_factors(PowerRequest& request, std::string_view typed) {
    Names parts;
    std::optional<Names> factors;
    const auto names_factor = [&](const std::string& part) {
        if (!factors) {
            factors =
                concat(Laboratory({request.experiment, 1}).plan().factors, {latency_quantile});
        }
        return part.contains('=') || holds(*factors, trim(part));
    };
    for (const std::string& part : split(typed, ':')) {
        if (parts.empty() || !parts.back().contains('=') || names_factor(part)) {
            parts.push_back(part);
        } else {
            parts.back() += ':' + part;
        }
    }
    request.crossed.clear();
    for (const std::string& part : parts) {
        const std::optional<Assignment> with_levels = parse_assignment(part);
        request.crossed.push_back({with_levels ? with_levels->key : std::string(trim(part)),
                                   with_levels ? comma_list(with_levels->value) : Levels{}});
    }
    request.factor = request.crossed.at(0).name;
    request.levels = request.crossed[0].levels;
    request.crossed.erase(request.crossed.begin());
}

PowerResult estimate_power(PowerRequest request, const Monitor& monitor) {
    fill_grid(request);
    check_against_design(request);
    const std::size_t pool_size = request.experiments * request.subjects.back();
    Laboratory lab(
        {Experiment(request.experiment).set("repeats", request.repeats.back()), pool_size},
        monitor);
    lab.instruct_observers();
    SubjectPool pool = simulate_pool(lab, request);
    if (request.levels.empty()) {
        sort_levels(pool, 1UZ << request.crossed.size());
    }
    const Scoring scoring(weights_of(request, request.levels = pool.levels), request.crossed.size(),
                          pool.values.back());

    PowerResult result{.info = lab.info(),
                       .request = request,
                       .between_subjects = !scoring.has_within(),
                       .mixed = scoring.has_within() && scoring.has_between(),
                       .groups = lab.plan().subjects / pool_size,
                       .simulated_subjects = lab.plan().subjects};
    add_trial_notes(pool, request.measure, result.info.notes);
    const ScorePool fullest = scoring.scores_of(pool.values.back(), result.groups);
    const TTest effect = test_of_all(fullest);
    if (std::isnan(effect.standard_error)) {
        throw InputError(
            "too few subjects have a value of {} at {} = {}{}; name the levels that have, or add "
            "repeats",
            request.measure, request.factor, join(request.levels, ", "),
            request.crossed.empty() ? "" : " with each level of the other factors");
    }
    result.effect = effect.difference;
    result.effect_interval = effect.interval();
    check_spreads(lab, scoring, fullest, result);
    for (std::size_t r = 0; r < request.repeats.size(); ++r) {
        const ScorePool scores = scoring.scores_of(pool.values[r], result.groups);
        if (r == 0) {
            note_left_out(scores, result);
        }
        add_points(request.effect ? with_effect(scores, *request.effect) : scores,
                   request.repeats[r],
                   pool.trials_per_subject * request.repeats[r] / request.repeats.back(), result);
    }
    return result;
}

}  // namespace looknext

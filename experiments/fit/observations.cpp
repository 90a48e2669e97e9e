#include "experiments/fit/observations.hpp"

#include <algorithm>

#include "analysis/measures/scoring.hpp"
#include "core/lists.hpp"
#include "data/levels.hpp"
#include "data/pictures.hpp"
#include "experiments/display/display.hpp"
#include "experiments/recorded_displays.hpp"
#include "experiments/run/in_order.hpp"
#include "experiments/run/sections.hpp"
#include "experiments/subjects/task_sets.hpp"

namespace looknext {
namespace {

std::optional<double> known(double value) {
    return std::isnan(value) ? std::nullopt : std::optional(value);
}

/// The scored items that are on show at a moment: the nearest to `landing`, then the others by
/// their distance from it.
std::vector<PointDeg> items_about(const Scene& scene, PointDeg landing, double time_ms) {
    std::vector<PointDeg> places;
    for (const Item& item : scene.items) {
        if (item.role != Role::background && !(item.removed_ms < time_ms)) {
            places.push_back(item.position);
        }
    }
    if (!places.empty()) {
        const PointDeg chosen = std::ranges::min(
            places, {}, [&](PointDeg place) { return distance_deg(place, landing); });
        std::ranges::stable_sort(places, {},
                                 [&](PointDeg place) { return distance_deg(place, chosen); });
    }
    return places;
}

/// A fit keeps every percept, and a score is done with each at once.
enum class Use { fit, score };

class Replayer {
public:
    Replayer(const Experiment& experiment, const TrialSource& people, Use use,
             const Monitor& monitor)
        : experiment_(experiment),
          monitor_(monitor),
          info_(people.info()),
          objects_(experiment),
          subjects_(experiment),
          percepts_(use == Use::fit ? FirstPercepts(std::numeric_limits<std::size_t>::max())
                                    : FirstPercepts()) {
        data_.name = people.label();
        data_.simulated = info_.simulated;
        read_settings(use == Use::score);
        std::map<std::string, std::shared_ptr<const Scene>> distinct;
        PictureCheck pictures(people.info());
        const auto reader = people.read();
        while (std::optional<Trial> trial = reader->next()) {
            std::string id = reader->scene_id();
            if (id.empty()) {
                trial->scene = display_for(*trial);
                id = scene_id_of(*trial->scene, people.info().input_hashes);
            }
            // Trials that share a Scene object share their first percepts.
            std::shared_ptr<const Scene>& scene = distinct[id];
            if (!scene) {
                scene = trial->scene ? trial->scene : reader->scene();
                pictures.check(scene.get());
                practice_.add(display_of(scene));
            }
            trial->scene = scene;
            trials_.push_back(std::move(*trial));
        }
    }

    DataSet replay_each(const TrialWork& work) {
        const TaskSets task_sets(practice_, objects_, monitor_);
        if (!trials_.empty()) {
            task_sets.train(*subject_, *trials_[0].scene);
        }
        Progress progress(monitor_, "perceiving", trials_.size());
        work_in_order({0, trials_.size()}, [&](TrialRange range) {
            std::vector<std::function<void()>> steps;
            Names dropped;
            for (std::size_t i = range.first; i < range.end; ++i) {
                monitor_.stop_if_asked();
                ObservedTrial observed =
                    replayed(trials_[i], task_sets.instruct(*subject_, *trials_[i].scene), dropped);
                if (!observed.observations.empty()) {
                    steps.push_back(work(data_, trials_[i], std::move(observed)));
                }
            }
            progress.advance(range.end - range.first);
            return [this, steps = std::move(steps), dropped = std::move(dropped)] {
                for (const std::string& reason : dropped) {
                    ++data_.dropped[reason];
                }
                for (const std::function<void()>& step : steps) {
                    step();
                }
            };
        });
        return std::move(data_);
    }

    DataSet keep_all(std::size_t folds) {
        DataSet data =
            replay_each([&](const DataSet& /*data*/, const Trial& trial, ObservedTrial&& observed) {
                return [this, folds, &trial, observed = std::move(observed)]() mutable {
                    keep(trial, std::move(observed), folds);
                };
            });
        if (data.people.empty() || data.people.size() > max_fitted_subjects) {
            throw InputError("{}: {} subjects have a saccade to score; allowed: 1 to {}", data.name,
                             data.people.size(), max_fitted_subjects);
        }
        std::ranges::for_each(data.people, group_by_input);
        return data;
    }

private:
    void read_settings(bool all_by_default) {
        const FixedSection root(experiment_.root);
        read_analysis(root, Factors::recorded, info_);
        const FitSettings fit = read_fit(root);
        data_.scored = {fit.score != "landings" && fit.score != "items",
                        fit.score.ends_with("items")};
        data_.tracker_error = fit.tracker_error;
        all_saccades_ = fit.saccades.empty() ? all_by_default : fit.saccades == "all";
        data_.per_data_set = fit.apart;
        data_.fitted_parameters = fit.informs;
        if (!fit.folds_by.empty()) {
            fold_factor_ = root.section("fit").choice("folds_by", info_.factors);
        }
        if (!subjects_.variables_used().empty()) {
            root.fail(
                "observer",
                fmt::format("a fit needs one observer for all trials, but this depends on ${}",
                            subjects_.variables_used()[0]));
        }
        data_.population = subjects_.population({});
        const Population& population = *data_.population;
        subject_.emplace(VirtualSubject{data_.population, population.mean,
                                        population.kind->make(population.mean),
                                        population.kind->name});
    }

    // Trials that were imported without their displays get them from the experiment.
    std::shared_ptr<const Scene> display_for(const Trial& trial) {
        if (!display_source_) {
            display_source_ = display_source(experiment_);
        }
        DisplaySource::Values values;
        for (std::size_t i = 0; i < info_.factors.size(); ++i) {
            values[info_.factors[i]] = trial.factors[i];
        }
        return display_source_->scene(values);
    }

    /// The fixations from the primary saccade's start on. The gaze counts as there since the trial
    /// began.
    std::vector<Fixation> scored_path(const Trial& trial, const Saccade& primary) const {
        const double start_ms = start_time_ms(*trial.scene);
        std::vector<Fixation> path{{primary.start, start_ms, primary.onset_ms - start_ms},
                                   {primary.end, primary.onset_ms + primary.duration_ms}};
        const auto landed = std::ranges::find_if(trial.fixations, [&](const Fixation& fixation) {
            return &fixation != trial.fixations.data() && !(fixation.onset_ms < primary.onset_ms);
        });
        if (all_saccades_ && landed != trial.fixations.end()) {
            path.back() = {primary.end, landed->onset_ms, landed->duration_ms};
            path.insert(path.end(), landed + 1, trial.fixations.end());
        }
        return path;
    }

    ObservedTrial replayed(const Trial& trial, const InstructedObserver& subject,
                           Names& dropped) const {
        const std::optional<Saccade> primary = primary_saccade(trial, info_.rules);
        if (!primary) {
            dropped.emplace_back("trials with no primary saccade, or one before the go signal");
            return {};
        }
        const std::vector<Saccade> saccades = saccades_of(trial);
        const std::vector<Fixation> path = scored_path(trial, *primary);
        const Trial led{.scene = trial.scene, .fixations = {path.begin(), path.end() - 1}};
        ObservedTrial observed{trial.scene};
        long number = 0;
        for (ReplayedFixation& fixation : replay(led, subject, &percepts_)) {
            observed.history.push_back(fixation.visit);
            const Fixation& next = path[observed.history.size()];
            // The last saccade that began before that fixation, as far as the times are known.
            const double until_ms = number == 0 ? primary->onset_ms : next.onset_ms - 1e-3;
            for (++number;
                 number < std::ssize(saccades) && saccades[number].onset_ms <= until_ms;) {
                ++number;
            }
            const PointDeg end = next.position;
            Observation& observation = observed.observations.emplace_back(Observation{
                std::move(fixation.seen), fixation.latency_ms, {known(end.x), known(end.y)}});
            if (std::isnan(end.x) && std::isnan(end.y)) {
                dropped.emplace_back("saccades with no landing position");
            } else if (distance_deg(fixation.visit.gaze, end) < info_.rules.min_amplitude_deg) {
                dropped.emplace_back("later saccades below min_amplitude_deg");
            } else {
                observation.saccade = number;
                if (data_.scored.item) {
                    observation.items = items_about(
                        *trial.scene, {known(end.x).value_or(0), known(end.y).value_or(0)},
                        next.onset_ms);
                }
            }
        }
        while (!observed.observations.empty() && observed.observations.back().saccade == 0) {
            observed.observations.pop_back();
        }
        return observed;
    }

    std::string condition_of(const Trial& trial, bool first) const {
        const std::string levels = typed_levels(
            info_.conditions, pick_levels(info_.factors, trial.factors, info_.conditions));
        return !all_saccades_ ? levels
                              : levels + (levels.empty() ? "" : ", ") +
                                    (first ? "first saccade" : "later saccades");
    }

    void keep(const Trial& trial, ObservedTrial&& observed, std::size_t folds) {
        const std::size_t person = add_once(labels_, trial.subject);
        data_.people.resize(labels_.size());
        data_.people[person].label = trial.subject;
        const std::size_t group =
            fold_factor_ ? add_once(fold_groups_, trial.factors[*fold_factor_]) : trials_kept_++;
        observed.fold = group % std::max<std::size_t>(1, folds);
        for (Observation& observation : observed.observations) {
            if (observation.saccade != 0) {
                observation.condition =
                    add_once(data_.conditions,
                             condition_of(trial, &observation == observed.observations.data()));
            }
        }
        data_.people[person].trials.push_back(std::move(observed));
    }

    static void group_by_input(Person& person) {
        const auto input_of = [](const ObservedTrial& trial) {
            return trial.observations[0].seen.back().percept.get();
        };
        std::map<const Percept*, std::size_t> first_use;
        for (const ObservedTrial& trial : person.trials) {
            first_use.try_emplace(input_of(trial), first_use.size());
        }
        std::ranges::stable_sort(person.trials, {}, [&](const ObservedTrial& trial) {
            return first_use.at(input_of(trial));
        });
    }

    const Experiment& experiment_;
    const Monitor& monitor_;
    RunInfo info_;

    ObjectSection objects_;
    Subjects subjects_;
    std::optional<VirtualSubject> subject_;
    std::optional<DisplaySource> display_source_;
    bool all_saccades_ = false;
    std::optional<std::size_t> fold_factor_;
    std::vector<Trial> trials_;
    Practice practice_;
    FirstPercepts percepts_;
    std::vector<std::string> labels_;
    std::vector<std::string> fold_groups_;
    std::size_t trials_kept_ = 0;
    DataSet data_;
};

}  // namespace

DataSet observe(const Experiment& experiment, const TrialSource& people, std::size_t folds,
                const Monitor& monitor) {
    return Replayer(experiment, people, Use::fit, monitor).keep_all(folds);
}

DataSet observe_each(const Experiment& experiment, const TrialSource& people, const TrialWork& work,
                     const Monitor& monitor) {
    return Replayer(experiment, people, Use::score, monitor).replay_each(work);
}

}  // namespace looknext

#include "experiments/run/sight.hpp"

#include <array>
#include <cmath>
#include <tuple>

#include "core/text.hpp"
#include "data/levels.hpp"
#include "experiments/run/remedies.hpp"
#include "experiments/run/sections.hpp"
#include "sim/task.hpp"
#include "stimuli/render.hpp"

namespace looknext {
namespace {

// Of types, and again of pairs of them.
constexpr std::size_t most_tried = 32;
constexpr std::size_t most_explained = 4;

/// An item of a trial.
struct Showing {
    const PlannedTrial* trial = nullptr;
    std::shared_ptr<const Scene> scene;
    std::size_t index = 0;
    PointDeg gaze;
    bool one_saccade = false;

    const Item& item() const { return scene->items[index]; }
    double eccentricity_deg() const { return distance_deg(item().position, gaze); }
};

/// What is asked of the eye is the same under every rule: to see the items, and to tell the targets
/// from the rest. So items are tried in a plain search, with no signal to wait for.
Scene plain_search(const Scene& scene) {
    return {.screen = scene.screen, .sought = scene.sought};
}

/// When the subject can first choose a target. What has gone by then, as a cue has, is no rival.
double choice_time_ms(const Scene& scene) {
    double onset_ms = infinity;
    for (const Item& item : scene.items) {
        onset_ms = item.role == Role::target ? std::min(onset_ms, item.onset_ms) : onset_ms;
    }
    return std::isfinite(onset_ms) ? onset_ms : 0;
}

/// A word is wider than its size.
double width_of(const Appearance& look) {
    return look.shape == Shape::text ? std::max(look.size_deg, 2 * half_box(look).x)
                                     : look.size_deg;
}

/// An item type before one kind of viewer. With `target`, it is a distractor in the search for
/// that.
struct Case {
    Appearance look;
    std::optional<Appearance> target;
    Showing nearest;
    Showing farthest;
};

/// Low for what is small, thin, faint and far, or for a pair that is alike.
double ease_of(const Case& one) {
    const Appearance& look = one.look;
    if (one.target) {
        return color_distance(look.color, one.target->color) / 255.0 +
               std::abs(std::log(look.size_deg / one.target->size_deg));
    }
    const double width_deg = look.shape == Shape::text                         ? look.size_deg / 7
                             : look.stroke_deg > 0                             ? look.stroke_deg
                             : has_limbs(look.shape) && look.thickness_deg > 0 ? look.thickness_deg
                                                                               : look.size_deg;
    const double contrast =
        look.shape == Shape::picture
            ? 128
            : color_distance(look.color, one.farthest.scene->screen.background());
    // What is not scored comes last.
    return width_deg * contrast / (1 + one.farthest.eccentricity_deg()) +
           (one.farthest.item().role == Role::background ? 1e6 : 0);
}

std::string name_of(Appearance look) {
    look.picture = std::filesystem::path(look.picture).filename();
    look.size_deg = std::round(look.size_deg * 1e4) / 1e4;  // 6 * 0.3 is to read 1.8
    return describe(look);
}

/// An empty screen in the colour of what the item lies on. A photograph has no one colour, so there
/// the item gets the benefit of the doubt.
Screen ground_of(const Showing& showing) {
    const Screen& screen = showing.scene->screen;
    const Item& item = showing.item();
    Scene under{screen};
    for (const Item& other : std::span(showing.scene->items).first(showing.index)) {
        if (other.look.size_deg > item.look.size_deg &&
            distance_deg(other.position, item.position) < other.look.size_deg) {
            under.items.push_back(other);
        }
    }
    Color color = screen.background();
    if (showing.scene->backdrop && item.look.shape != Shape::picture) {
        color = opposite_of(item.look.color);
    } else if (!under.items.empty()) {
        const Image image = render(under, item.onset_ms);
        const PointPx at = image.to_px(item.position);
        color = to_color(image.at(std::clamp(static_cast<int>(at.x), 0, image.width_px() - 1),
                                  std::clamp(static_cast<int>(at.y), 0, image.height_px() - 1)));
    }
    return screen.with_background(color);
}

class Examiner {
public:
    Examiner(const Subjects& subjects, const TaskSets& tasks, bool may_train)
        : subjects_(subjects), tasks_(tasks), may_train_(may_train) {}

    void add(const Display& display, Showing showing) {
        constexpr std::size_t most_cases = 5000;
        const Scene& scene = *showing.scene;
        const std::string viewer = TaskSets::key(subject_of(showing), Scene{scene.screen});
        if (const VirtualSubject& subject = subject_of(showing);
            !subject.population->kind->takes_sight_test || subject.observer->cannot_follow({})) {
            return;
        }
        const double choice_ms = choice_time_ms(scene);
        std::map<std::tuple<std::size_t, Role, bool>, std::vector<Case*>> known;
        for (showing.index = 0; showing.index < scene.items.size(); ++showing.index) {
            const std::size_t type = display.type_of_item[showing.index];
            if (type >= display.item_types.size()) {
                continue;
            }
            const Item& item = showing.item();
            const bool is_rival = item.role == Role::distractor && item.offset_ms > choice_ms;
            const auto [cases, fresh] = known.try_emplace({type, item.role, is_rival});
            const std::size_t targets = is_rival ? scene.sought.size() : 0;
            for (std::size_t i = 0; fresh && i <= targets && cases_.size() < most_cases; ++i) {
                const Case one{display.item_types[type],
                               i > 0 ? std::optional(scene.sought[i - 1].look) : std::nullopt,
                               showing, showing};
                const std::string key = fmt::format("{}\n{}\n{}", viewer, describe(one.look),
                                                    one.target ? describe(*one.target) : "");
                cases->second.push_back(&cases_.try_emplace(key, one).first->second);
            }
            for (Case* one : cases->second) {
                if (showing.eccentricity_deg() < one->nearest.eccentricity_deg()) {
                    one->nearest = showing;
                } else if (showing.eccentricity_deg() > one->farthest.eccentricity_deg()) {
                    one->farthest = showing;
                }
            }
        }
    }

    Sight finish() {
        for (const bool pairs : {false, true}) {
            std::vector<const Case*> cases;
            for (const auto& [key, one] : cases_) {
                if (one.target.has_value() == pairs) {
                    cases.push_back(&one);
                }
            }
            std::ranges::stable_sort(cases, {}, [](const Case* one) { return ease_of(*one); });
            failures_ = 0;
            for (const Case* one : std::span(cases).first(std::min(cases.size(), most_tried))) {
                pairs ? try_pair(*one) : try_type(*one);
            }
            const std::string untried =
                cases.size() > most_tried
                    ? fmt::format(" Of {}, only the {} most at risk were tried.", cases.size(),
                                  most_tried)
                    : "";
            if (failures_ > most_explained) {
                sight_.notes.push_back(fmt::format(
                    "The same holds for {} more {}.{}", failures_ - most_explained,
                    pairs ? "of the pairs of a target and a distractor" : "of the item types",
                    untried));
            } else if (failures_ > 0) {
                sight_.notes.back() += untried;
            }
        }
        return std::move(sight_);
    }

private:
    const VirtualSubject& subject_of(const Showing& showing) {
        const std::shared_ptr<const Population> population =
            subjects_.population(showing.trial->variables);
        auto found = means_.find(population.get());
        if (found == means_.end()) {
            const auto& [kind, mean] = std::tie(population->kind, population->mean);
            found = means_
                        .emplace(population.get(),
                                 VirtualSubject{population, mean, kind->make(mean),
                                                kind->name + '\n' + mean.perception_key()})
                        .first;
        }
        return found->second;
    }

    std::string who(const Showing& showing) {
        const std::string& model = subject_of(showing).population->kind->name;
        Names factors;
        Levels levels;
        for (const auto& [name, node] : showing.trial->variables) {
            if (holds(subjects_.variables_used(), name) && node.is_scalar() &&
                node.text() != model) {
                factors.push_back(name);
                levels.push_back(node.text());
            }
        }
        return "The observer " + model +
               (factors.empty() ? "" : ", with " + describe_levels(factors, levels) + ",");
    }

    /// Records a failure. False for one that is known from another setting, or is one too many to
    /// explain.
    bool is_worth_explaining(const Case& one) {
        return failed_.insert(failure_key(one, one.look, one.target)).second &&
               ++failures_ <= most_explained;
    }

    std::string failure_key(const Case& one, const Appearance& look,
                            const std::optional<Appearance>& target = {}) {
        return subject_of(one.nearest).population->kind->name + '\n' + describe(look) +
               (target ? '\n' + describe(*target) : "");
    }

    /// The subject in the trial's task, or viewing freely if it has not learned the items yet.
    InstructedObserver instructed(const Showing& showing, bool freely = false) {
        const VirtualSubject& subject = subject_of(showing);
        return tasks_.instruct(subject,
                               freely || (subject.observer->learns_objects() && !may_train_)
                                   ? Scene{showing.scene->screen}
                                   : plain_search(*showing.scene));
    }

    static bool is_seen(const InstructedObserver& viewer, const Showing& showing,
                        const Screen& ground, const Appearance& look, double eccentricity_deg) {
        return sees(viewer, {ground, showing.gaze}, look,
                    showing.gaze + polar(eccentricity_deg,
                                         direction_deg(showing.item().position - showing.gaze)));
    }

    /// A changed target is also sought as it then looks, and a classifier has to learn the change.
    Names remedies_for(const Case& one, const Showing& showing, const Screen& ground,
                       bool seen_freely) {
        const VirtualSubject& subject = subject_of(showing);
        const bool learns = subject.observer->learns_objects();
        int trainings_left = tasks_.learns_quickly() ? 8 : 0;
        return remedies_for_unseen(
            one.look, showing.eccentricity_deg(), ground.background(),
            [&](const Appearance& look, double eccentricity_deg) {
                if (look == one.look || (learns && !seen_freely)) {
                    return is_seen(instructed(showing, learns && !seen_freely), showing, ground,
                                   look, eccentricity_deg);
                }
                Scene task = plain_search(*showing.scene);
                for (SoughtObject& sought : task.sought) {
                    sought.look = sought.look == one.look ? look : sought.look;
                }
                return (!learns || trainings_left-- > 0) &&
                       is_seen(tasks_.with(one.look, look).instruct(subject, task), showing, ground,
                               look, eccentricity_deg);
            });
    }

    /// A distractor that the task all but rules out may still draw the eye from another of its
    /// places.
    bool is_seen_elsewhere(const Showing& showing, const Screen& ground) {
        int tries_left = 8;
        return std::ranges::any_of(showing.scene->items, [&](const Item& item) {
            return item.look == showing.item().look &&
                   distance_deg(item.position, showing.gaze) > showing.eccentricity_deg() - 0.5 &&
                   tries_left-- > 0 &&
                   sees(instructed(showing), {ground, showing.gaze}, item.look, item.position);
        });
    }

    /// Such as `random`: no item is to blame.
    bool heeds_nothing(const Showing& showing, const Screen& ground) {
        return std::ranges::none_of(std::array{0.5, 1.0, 2.0, 4.0}, [&](double size_deg) {
            return is_seen(instructed(showing, true), showing, ground,
                           {.size_deg = size_deg, .color = opposite_of(ground.background())}, 4);
        });
    }

    void try_type(const Case& one) {
        const std::string& model = subject_of(one.nearest).population->kind->name;
        const auto fails = [&](const Showing& showing) {
            return !is_seen(instructed(showing), showing, ground_of(showing), one.look,
                            showing.eccentricity_deg());
        };
        if (holds(blind_, model)) {
            return;
        }
        const bool near_fails = fails(one.nearest);
        // A texture may well fade towards its rim.
        if (!near_fails && (one.farthest.item().role == Role::background || !fails(one.farthest))) {
            return;
        }
        const Showing& showing = near_fails ? one.nearest : one.farthest;
        const Screen ground = ground_of(showing);
        const bool seen_freely = is_seen(instructed(showing, true), showing, ground, one.look,
                                         showing.eccentricity_deg());
        if ((seen_freely && is_seen_elsewhere(showing, ground)) || !is_worth_explaining(one)) {
            return;
        }
        const Names remedies = remedies_for(one, showing, ground, seen_freely);
        // What is too large to be an object is ground, as a background item may be meant to be.
        if (showing.item().role == Role::background && !remedies.empty() &&
            remedies[0].starts_with("too large")) {
            --failures_;
            return;
        }
        if (remedies.empty() && heeds_nothing(showing, ground)) {
            blind_.push_back(model);
            sight_.notes.push_back(who(showing) +
                                   " sees no item at all, not even a plain disc at full contrast.");
            return;
        }
        sight_.unseen.push_back(describe(one.look));
        const Role role = showing.item().role;
        sight_.notes.push_back(fmt::format(
            "{} cannot see the {} '{}' at {:.3g} deg from the gaze{}: {}.", who(showing),
            role == Role::background ? "background item" : role_names()[static_cast<int>(role)],
            name_of(one.look), showing.eccentricity_deg(),
            seen_freely ? " while it searches, so that it draws no saccade even when alone (in "
                          "free viewing it does)"
                        : "",
            remedies.empty() ? "no one change of its size, thickness, colour or eccentricity helps"
                             : "it is " + join(remedies, ", or ")));
    }

    void try_pair(const Case& one) {
        const Showing& showing = one.nearest;
        const VirtualSubject& subject = subject_of(showing);
        const bool learns = subject.observer->learns_objects();
        if (holds(blind_, subject.population->kind->name) ||
            failed_.contains(failure_key(one, one.look)) ||
            failed_.contains(failure_key(one, *one.target))) {
            return;
        }
        if (learns && !may_train_) {
            add_once(sight_.notes,
                     fmt::format("Only a run shows whether the observer {} can tell the targets "
                                 "from the distractors, as it has many item types to learn first.",
                                 subject.population->kind->name));
            return;
        }
        const Screen ground = ground_of(showing);
        const InstructedObserver searcher = instructed(showing);
        const double size_deg = std::max(width_of(one.look), width_of(*one.target));
        const Contest contest{*one.target, one.look,
                              std::max(size_deg + 1, std::min(showing.eccentricity_deg(),
                                                              ground.half_extent().x - size_deg))};
        // One that may look again and gives answers is judged by those, and any other by its
        // saccade.
        const bool answers =
            !showing.one_saccade && chance_of_found(searcher, ground, contest, true) > 0.5;
        const auto is_told_apart = [&](const Contest& tried) {
            if (tried.target != contest.target && learns) {
                return false;  // it would have to be trained again
            }
            InstructedObserver told = searcher;
            if (tried.target != contest.target) {
                told = tasks_.instruct(
                    subject, {.screen = showing.scene->screen, .sought = {{tried.target}}});
            }
            return answers ? chance_of_found(told, ground, tried, false) < 0.05
                           : share_to_target(told, ground, tried) > 0.7;
        };
        // A failure has to be plain, and so has a remedy.
        const double score = answers ? chance_of_found(searcher, ground, contest, false)
                                     : share_to_target(searcher, ground, contest);
        if ((answers ? score < 0.1 : score > 0.55) || !is_worth_explaining(one)) {
            return;
        }
        const Names remedies = remedies_for_confused(contest, ground.background(), is_told_apart);
        sight_.notes.push_back(fmt::format(
            "{} cannot tell the target '{}' from the distractor '{}': {}. {}.", who(showing),
            name_of(contest.target), name_of(one.look),
            answers
                ? fmt::format("it takes that for the target on {:.0f}% of its looks at it",
                              100 * score)
                : fmt::format(
                      "with one of each at {:.3g} deg, {:.0f}% of its saccades go to the target",
                      contest.eccentricity_deg, 100 * score),
            remedies.empty() ? "No one change of colour, size or eccentricity helps"
                             : "They are " + join(remedies, ", or ")));
    }

    const Subjects& subjects_;
    const TaskSets& tasks_;
    bool may_train_;
    std::map<const Population*, VirtualSubject> means_;
    std::map<std::string, Case> cases_;
    std::set<std::string> failed_;
    std::size_t failures_ = 0;
    Names blind_;
    Sight sight_;
};

}  // namespace

bool Sight::covers(const std::string& note) const {
    return std::ranges::any_of(unseen, [&](const std::string& name) {
        const std::size_t at = note.find(name);
        return at != std::string::npos && note.compare(at + name.size(), 1, ",") != 0;
    });
}

std::vector<PlannedTrial> sample_of(const TrialPlan& plan, std::span<const PlannedTrial> examples) {
    constexpr std::size_t most_examples = 256;
    constexpr std::size_t first_trials = 32;
    // A prime stride does not keep step with the levels of a factor.
    const std::size_t stride = examples.size() > most_examples ? 1'000'003 : 1;
    std::vector<PlannedTrial> sample;
    for (std::size_t i = 0; i < std::min(examples.size(), most_examples); ++i) {
        sample.push_back(examples[i * stride % examples.size()]);
    }
    for (std::size_t i = 0; i < std::min(plan.size(), first_trials); ++i) {
        sample.push_back(plan.trial(i));
    }
    return sample;
}

Sight examine_sight(const Experiment& experiment, std::span<const PlannedTrial> sample,
                    const Displays& displays, const Subjects& subjects, const TaskSets& tasks,
                    bool may_train) {
    Examiner examiner(subjects, tasks, may_train);
    for (const PlannedTrial& trial : sample) {
        const std::shared_ptr<const Display> display = displays.of(trial);
        Scope scope{trial.variables};
        const TrialRules rules = read_trial_rules(
            Section(experiment.root, "", scope).section("trial"), display->scene, {});
        examiner.add(*display,
                     {&trial, display->scene, 0, trial.start.value_or(rules.start),
                      rules.max_saccades == 1 || display->scene->instruction.rule == Rule::away});
    }
    return examiner.finish();
}

}  // namespace looknext

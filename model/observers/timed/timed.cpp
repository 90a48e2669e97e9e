#include <algorithm>

#include <toml++/toml.h>

#include "model/observers/built_in.hpp"
#include "model/observers/timed/hazard.hpp"
#include "model/observers/timed/landings.hpp"
#include "model/observers/timed/priority.hpp"

namespace looknext {
namespace {

using namespace timed;

constexpr std::string_view fitted_toml =
#include "timed_fitted.inc"
    ;

class Timed final : public Observer {
public:
    explicit Timed(const ParameterSet& parameters)
        : options_(options_from<Options>(parameters)), readiness_(options_) {}

    std::optional<std::string> cannot_follow(const Instruction& /*instruction*/) const override {
        return std::nullopt;
    }

    bool learns_objects() const override { return options_.evidence.network(); }

    std::shared_ptr<const Goal> take_task(const Task& task) const override {
        return study_examples(task, non_targets_, options_);
    }

    std::shared_ptr<const Percept> perceive(const Image& frame, PointDeg gaze,
                                            const Goal& goal) const override {
        return perceive_figures(frame, gaze, dynamic_cast<const TimedGoal&>(goal), options_);
    }

    std::vector<StagePicture> draw_stages(const Image& frame, PointDeg gaze,
                                          const Goal& goal) const override {
        return draw_figures(frame, gaze, dynamic_cast<const TimedGoal&>(goal).figures);
    }

    NextSaccade next_saccade(const ObserverInput& input) const override {
        const FixationRecord now = input.history.back();
        const Instruction& instruction =
            static_cast<const FigurePercept&>(*input.seen[0].percept).instruction;
        static const ObjectFiles nothing;
        const ObjectFiles* known =
            input.memory != nullptr ? static_cast<const ObjectFiles*>(input.memory) : &nothing;
        NextSaccade next;
        std::vector<Phase> phases;
        double released = 0;
        double released_ms = -infinity;
        double pending = 0;
        bool answered = false;
        for (std::size_t frame = 0; frame < input.seen.size(); ++frame) {
            const double onset_ms = input.seen[frame].onset_ms;
            auto files = std::make_shared<ObjectFiles>();
            const FrameNews news = take_in(input, frame, *known, *files, options_);
            files->decision = known->decision;
            known = files.get();
            next.memory = files;
            if (news.released > options_.least_available) {
                released = news.released;
                released_ms = onset_ms;
            }
            if (frame + 1 < input.seen.size() && input.seen[frame + 1].onset_ms <= now.onset_ms) {
                continue;
            }
            Plan plan = plan_for(*known, instruction, input, options_);
            pending = phases.empty() ? plan.pending : pending;
            if (plan.answer.p_decided() < 0.5) {
                files->decision = nullptr;
            } else if (!files->decision) {
                files->decision = std::make_shared<const Answer>(plan.answer);
            }
            // The answer is that of the first frame that offers anything.
            if (!answered && std::isfinite(known->go_ms) &&
                (!plan.phase.candidates.empty() || plan.answer.chances().either() > 0)) {
                answered = true;
                set_answer(std::move(plan.answer), files->decision, now.onset_ms, next);
            }
            Phase& phase = phases.emplace_back(std::move(plan.phase));
            phase.onset_ms = onset_ms;
            phase.restarts = phases.size() > 1 && onset_ms <= known->go_ms;
            phase.change = news.change;
            phase.released_activity = released;
            phase.released_ms = released_ms;
        }
        auto shared = std::make_shared<const std::vector<Phase>>(std::move(phases));
        next.latency = saccade_latency(shared, now.onset_ms, pending, readiness_, options_);
        next.landing = [this, now, all = std::move(shared)](double latency_ms) {
            // The hazard runs straight between its steps, so it may begin a step before any drive.
            LandingMixture mixture;
            for (const double shift_ms : {0.0, hazard_step_ms, -hazard_step_ms}) {
                const double time_ms = now.onset_ms + latency_ms + shift_ms;
                const auto later =
                    std::upper_bound(all->begin() + 1, all->end(), time_ms - options_.dead_time_ms,
                                     [](double moment_ms, const Phase& phase) {
                                         return moment_ms < phase.onset_ms;
                                     });
                mixture = landings(*(later - 1), now.gaze, time_ms, options_);
                if (!mixture.landings.empty()) {
                    break;
                }
            }
            return mixture;
        };
        return next;
    }

    std::vector<Inhibition> inhibition(std::span<const FixationRecord> history) const override {
        std::vector<Inhibition> places = inhibition_map(history, options_.inhibition);
        for (std::size_t age = 0; age < places.size(); ++age) {
            places[age].area = {history[history.size() - 1 - age].gaze,
                                options_.inspection_radius_deg, options_.inspection_radius_deg};
        }
        return places;
    }

private:
    // The hand sets off when the mind is made up, which may have been some saccades ago.
    void set_answer(Answer answer, std::shared_ptr<const Answer> decision, double onset_ms,
                    NextSaccade& next) const {
        const auto [found, absent] = answer.chances();
        next.p_found = std::lerp(found, absent, options_.answer_lapse);
        next.p_give_up = std::lerp(absent, found, options_.answer_lapse);
        next.answer_latency_ms = [this, onset_ms, earlier = std::move(decision),
                                  present = std::move(answer)](RandomStream& random) {
            const double decided_ms = (earlier ? *earlier : present).sample_time_ms(random);
            const double hand_ms =
                options_.key_press_ms * std::exp(options_.key_press_variation * random.normal());
            return std::max(hazard_step_ms, decided_ms + hand_ms - onset_ms);
        };
    }

    Options options_;
    KnownKinds non_targets_{256};
    Readiness readiness_;
};

}  // namespace

ObserverKind timed_observer() {
    ObserverKind kind{"timed",
                      "a race between the objects of the same stages, with memory and "
                      "instructions, fitted to people",
                      parameters_of<Options>(),
                      [](const ParameterSet& set) { return std::make_unique<Timed>(set); }};
    kind.retired = {
        "evidence_memory",      "later_guidance", "early_guidance",   "remote_distance_deg",
        "fusion_narrowing",     "evidence_power", "acuity_half_deg",  "scrutiny_radius_deg",
        "scrutiny_memory",      "crowding",       "give_up_evidence", "response_ms",
        "early_proximity_power"};
    for (const std::string of :
         {"color", "brightness", "size", "solidity", "elongation", "orientation", "slant",
          "outline", "corners", "texture", "grain", "contour", "pattern"}) {
        kind.retired.push_back(of + "_sensitivity");
    }
    const toml::table fitted = toml::parse(fitted_toml);
    kind.fitted_on = fitted["fitted_on"].value_or("");
    for (Parameter& row : kind.parameters) {
        if (const auto mean = fitted["mean"][row.name].value<double>()) {
            row.default_value = *mean;
        }
        if (const auto sd = fitted["spread"][row.name].value<double>()) {
            kind.spread[row.name] = *sd;
        }
    }
    return kind;
}

}  // namespace looknext

#include "model/observers/timed.hpp"

#include <algorithm>
#include <optional>

#include "model/timed/decision.hpp"
#include "model/timed/percept.hpp"

namespace looknext {
namespace {

class Timed final : public Observer {
public:
    explicit Timed(const ParameterSet& parameters)
        : figures_(figure_options(parameters)), options_(timed::decision_options(parameters)) {
        if (parameters.word("evidence") != "template") {
            evidence_ = evidence_options(parameters);
        }
    }

    bool learns_objects() const override { return evidence_ && evidence_->network; }

    std::shared_ptr<const Goal> take_task(const Task& task) const override {
        return timed::study_targets(task, figures_, evidence_ ? &*evidence_ : nullptr);
    }

    std::shared_ptr<const Percept> perceive(const Image& frame, PointDeg gaze,
                                            const Goal& goal) const override {
        return timed::perceive_figures(frame, gaze, figures_,
                                       dynamic_cast<const timed::TimedGoal&>(goal));
    }

    std::vector<StagePicture> draw_stages(const Image& frame, PointDeg gaze,
                                          const Goal& /*goal*/) const override {
        return draw_figures(frame, gaze, figures_);
    }

    NextSaccade next_saccade(const Situation& situation) const override {
        const Visit now = situation.history.back();
        std::vector<timed::PriorityMap> maps = timed::priority_maps(situation, options_);
        // Before the first saccade, the race waits for something to look at.
        const bool first_fixation = situation.history.size() == 1;
        while (first_fixation && maps.size() > 1 && maps[0].candidates.empty() &&
               maps[0].p_recognized == 0) {
            maps.erase(maps.begin());
        }
        NextSaccade next{race(maps, now.onset_ms)};
        answer(maps[0], first_fixation, next);
        next.landing = [this, now, maps = std::move(maps)](double latency_ms) {
            const double time_ms = now.onset_ms + latency_ms;
            // The eye goes by the last frame that had anything to offer, even if that has gone.
            const timed::PriorityMap* current = maps.data();
            for (const timed::PriorityMap& map : maps) {
                current = map.onset_ms + options_.dead_time_ms <= time_ms && !map.candidates.empty()
                              ? &map
                              : current;
            }
            return timed::landings(*current, now.gaze, time_ms, options_);
        };
        return next;
    }

    std::vector<Inhibition> inhibition(std::span<const Visit> history) const override {
        return timed::inspected_places(history, options_);
    }

private:
    Latency race(const std::vector<timed::PriorityMap>& maps, double now_ms) const {
        std::vector<Latency::Stretch> stretches;
        for (const timed::PriorityMap& map : maps) {
            const double start_ms = std::max(now_ms, map.onset_ms);
            stretches.push_back(
                {start_ms - now_ms + (stretches.empty() ? 0 : options_.dead_time_ms),
                 timed::race_rate_per_s(map, start_ms, options_)});
        }
        return Latency::race(std::move(stretches), options_.rate_variation);
    }

    // A subject looks at least once before giving up, and then does so with the chance
    // 1 / (1 + (promise / give_up_evidence)^5).
    void answer(const timed::PriorityMap& map, bool first_fixation, NextSaccade& next) const {
        double p_quit = 0;
        if (map.promise >= 0 && !first_fixation) {
            p_quit =
                map.candidates.empty()
                    ? 1
                    : 1 / (1 + std::pow(map.promise / (options_.give_up_evidence + 1e-300), 5));
        }
        const double p_absent = (1 - map.p_recognized) * p_quit;
        next.p_found = std::lerp(map.p_recognized, p_absent, options_.answer_lapse);
        next.p_give_up = std::lerp(p_absent, map.p_recognized, options_.answer_lapse);
        next.response_ms = options_.response_ms;
    }

    FigureOptions figures_;
    timed::Options options_;
    std::optional<EvidenceOptions> evidence_;
};

}  // namespace

ObserverKind timed_observer() {
    ParameterTable table =
        joined({timed::decision_parameters(), figure_parameters(), evidence_parameters()});
    Parameter& evidence = *std::ranges::find(table, "evidence", &Parameter::name);
    evidence.choices.insert(evidence.choices.begin(), "template");
    evidence.standard.emplace<std::string>(evidence.choices[0]);
    evidence.meaning =
        "what guides search: the likeness to a picture of the target, the thesis's network, or the "
        "Gaussians of 2010";
    // Faint blobs differ from their ground by a few steps of 255.
    std::ranges::find(table, "figure_contrast", &Parameter::name)->standard.emplace<double>(0.006);
    return {"timed",
            "the same stages with time, figure-ground, fusion and recognition, fitted to people",
            std::move(table), [](const ParameterSet& set) { return std::make_unique<Timed>(set); }};
}

}  // namespace looknext

#include "model/observers/random.hpp"

#include "model/priority/choice.hpp"

namespace looknext {
namespace {

class RandomObserver : public Observer {
public:
    explicit RandomObserver(const ParameterSet& parameters)
        : fixation_ms_(parameters.number("fixation_ms")) {}

    std::shared_ptr<const Percept> perceive(const Image& /*frame*/, PointDeg /*gaze*/,
                                            const Goal& /*goal*/) const override {
        return std::make_shared<Percept>();
    }

    NextSaccade next_saccade(const Situation& situation) const override {
        return {Latency::fixed(fixation_ms_), [extent = situation.half_extent](double /*latency*/) {
                    return LandingMixture{.uniform_weight = 1, .half_extent = extent};
                }};
    }

private:
    double fixation_ms_;
};

}  // namespace

ObserverKind random_observer() {
    return {"random",
            "lands anywhere on the screen: the chance floor",
            {fixation_parameter()},
            [](const ParameterSet& set) { return std::make_unique<RandomObserver>(set); }};
}

}  // namespace looknext

#include "python/native/function_observer.hpp"

#include "model/priority/choice.hpp"
#include "python/native/call.hpp"

namespace looknext::python {
namespace {

using Targets = std::vector<Array>;

struct PicturedGoal : Goal {
    std::shared_ptr<const Targets> targets;
};

// The function needs the history, which comes only with next_saccade(), so the frame is kept.
struct FramePercept : Percept {
    FramePercept(const Image& seen, std::shared_ptr<const Targets> sought)
        : frame(seen), targets(std::move(sought)) {
        pixel_bytes = frame.tile_table().size_bytes() + frame.detailed_tiles().size_bytes();
    }

    Image frame;
    std::shared_ptr<const Targets> targets;
};

class FunctionObserver : public Observer {
public:
    FunctionObserver(WeightFunction weights, const ParameterSet& parameters)
        : weights_(std::move(weights)),
          fixation_ms_(options_from<FixedDuration>(parameters).fixation_ms) {}

    // It is not told the rule, and only `away` asks for more than to look at what matters most.
    std::optional<std::string> cannot_follow(const Instruction& instruction) const override {
        return Observer::cannot_follow(
            {.rule = instruction.rule == Rule::away ? Rule::away : Rule::find,
             .go = instruction.go});
    }

    std::shared_ptr<const Goal> take_task(const Task& task) const override {
        Targets targets;
        for (const Task::Target& target : task.targets) {
            targets.push_back(array_of_object(*target.picture.image));
        }
        auto goal = std::make_shared<PicturedGoal>();
        goal->targets = std::make_shared<const Targets>(std::move(targets));
        return goal;
    }

    std::shared_ptr<const Percept> perceive(const Image& frame, PointDeg /*gaze*/,
                                            const Goal& goal) const override {
        return std::make_shared<FramePercept>(frame,
                                              dynamic_cast<const PicturedGoal&>(goal).targets);
    }

    NextSaccade next_saccade(const ObserverInput& input) const override {
        return saccade_to_first_offer(input, fixation_ms_, [&](const Percept& percept) {
            return LandingMixture{
                .map = map_for(dynamic_cast<const FramePercept&>(percept), input.history)};
        });
    }

private:
    std::shared_ptr<const LandingMap> map_for(const FramePercept& seen,
                                              std::span<const FixationRecord> history) const {
        std::vector<std::pair<double, double>> gazes;
        for (const FixationRecord& fixation : history) {
            gazes.emplace_back(fixation.gaze.x, fixation.gaze.y);
        }
        Call& call = Call::current();
        const Image& frame = seen.frame;
        return call.maps.get({frame.identity(), seen.targets, gazes}, [&] {
            View view{array_of(frame), frame.pixels_per_degree(), gazes, *seen.targets};
            std::vector<float> weights;
            call.on_caller([&] { weights = weights_(std::move(view)); });
            return weights.empty()
                       ? nullptr
                       : std::make_shared<const LandingMap>(
                             frame.width_px(), frame.pixels_per_degree(), std::move(weights));
        });
    }

    WeightFunction weights_;
    double fixation_ms_;
};

}  // namespace

ObserverKind function_observer(std::string name, WeightFunction weights) {
    return {.name = std::move(name),
            .summary = "a Python function that gives a weight to each pixel",
            .parameters = parameters_of<FixedDuration>(),
            .make =
                [weights = std::move(weights)](const ParameterSet& set) {
                    return std::make_unique<FunctionObserver>(weights, set);
                },
            .takes_sight_test = false};
}

}  // namespace looknext::python

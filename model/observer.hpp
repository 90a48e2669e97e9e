#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/image.hpp"
#include "core/instruction.hpp"
#include "core/parameters.hpp"
#include "model/perception/proto_object.hpp"
#include "model/saccade/next_saccade.hpp"
#include "model/stage_picture.hpp"

/// The one contract between a virtual subject and the laboratory. An observer gets timed frames of
/// pixels and a task, and nothing else. It holds no state but its parameters, so one object serves
/// every thread, and simulation, fitting and replay call the same functions.
namespace looknext {

struct LearnedObjects;

/// A picture of an object alone at the centre of the screen.
struct ObjectPicture {
    std::string name;
    std::shared_ptr<const Image> image;
};

struct Task {
    struct Target {
        ObjectPicture picture;
        double pertinence = 1;  ///< within [0, 1]
        /// Where the target varies, as in size or orientation: examples in small steps from one
        /// extreme to the other.
        std::vector<ObjectPicture> variants;
    };
    /// Empty under the rules `free` and `odd_one`.
    std::vector<Target> targets;
    /// For an observer that learns_objects(): a classifier with a class for each target's name.
    std::shared_ptr<const LearnedObjects> learned;
    Instruction instruction;
    /// What else practice has shown the displays to hold. It need not be complete.
    std::vector<ObjectPicture> non_targets;
};

/// What an observer has made of a task. Observers derive their own.
struct Goal {
    virtual ~Goal() = default;
    /// What the user should know, such as that a target cannot be seen at all.
    std::vector<std::string> notes;
};

/// What an observer has made of one frame from one gaze position. Observers derive their own.
struct Percept {
    virtual ~Percept() = default;
    std::vector<ProtoObject> objects;
    /// What the nodes of a distributed model told each other to arrive at it. Runs log it.
    std::optional<std::size_t> bytes_exchanged;
    /// The size of any pixels that it keeps, which limits how many percepts are remembered.
    std::size_t pixel_bytes = 0;
};

struct TimedPercept {
    double onset_ms = 0;  ///< of the frame, on the trial's clock
    std::shared_ptr<const Percept> percept;
};

/// A fixation as the observer remembers it.
struct FixationRecord {
    PointDeg gaze;
    double onset_ms = 0;
    /// What the saccade was aimed at. The first fixation has a circle of 1 degree about the gaze.
    Ellipse aim;
};

/// All that the next saccade may depend on.
struct ObserverInput {
    /// The frames as seen from the present gaze, by rising onset: the one on the screen when the
    /// fixation began, any that gave way shortly before, and those still to come. A decision at
    /// some moment may use only those that have begun by then.
    std::span<const TimedPercept> seen;
    /// Oldest first; the last is the present fixation.
    std::span<const FixationRecord> history;
    /// Half the width and height of the screen.
    PointDeg half_extent;
    /// A subject notices when its view is limited to a window about the gaze, or has a hole.
    double window_radius_deg = infinity;
    double scotoma_radius_deg = 0;
    /// What NextSaccade::memory was in the fixation before, or null.
    const Memory* memory = nullptr;
};
/// Its name in version 0.1.0.
using Situation = ObserverInput;

/// One Gaussian of the inhibition-of-return map. The semi-axes are its standard deviations.
struct Inhibition {
    Ellipse area;
    double strength = 0;
};

class Observer {
public:
    virtual ~Observer() = default;

    /// The part of an instruction that it cannot follow, such as `rule = "away"`, if any. The
    /// laboratory then refuses the experiment. Unless it says otherwise, an observer finds a target
    /// or views freely, from time 0.
    virtual std::optional<std::string> cannot_follow(const Instruction& instruction) const;

    // These four depend only on the parameters that are marked as changing perception, so their
    // results are shared between subjects and between the steps of a fit.

    /// Whether a task with targets needs Task::learned.
    virtual bool learns_objects() const { return false; }
    virtual std::shared_ptr<const Goal> take_task(const Task& /*task*/) const {
        return std::make_shared<Goal>();
    }
    /// `goal` comes from take_task().
    virtual std::shared_ptr<const Percept> perceive(const Image& frame, PointDeg gaze,
                                                    const Goal& goal) const = 0;
    virtual std::vector<StagePicture> draw_stages(const Image& /*frame*/, PointDeg /*gaze*/,
                                                  const Goal& /*goal*/) const {
        return {};
    }

    /// The result may refer to the observer and the percepts, and must not outlive them.
    virtual NextSaccade next_saccade(const ObserverInput& input) const = 0;
    /// For drawing.
    virtual std::vector<Inhibition> inhibition(std::span<const FixationRecord> /*history*/) const {
        return {};
    }
};

struct ObserverKind {
    std::string name;
    std::string summary;
    ParameterTable parameters;
    /// Parameters that contradict each other are an InputError.
    std::function<std::unique_ptr<Observer>(const ParameterSet&)> make;
    /// Standard deviations between subjects, by name, on each parameter's own scale. The defaults
    /// in `parameters` are their means.
    std::map<std::string, double> spread;
    /// The data that those were fitted to, if any.
    std::string fitted_on;
    /// Parameters of earlier releases that it no longer has. Stored files may still name them.
    std::vector<std::string> retired;
    /// Whether it is shown each item alone before a run, to warn of those that it cannot see.
    bool takes_sight_test = true;
};

/// An unknown name is an InputError that suggests the nearest. The reference stays valid.
const ObserverKind& find_observer(std::string_view name);
std::vector<std::string> observer_names();
/// The observer that serves when none is named: the first of observer_names().
const ObserverKind& default_observer();
/// Adds an observer of your own. A name that is taken is a std::invalid_argument.
void register_observer(ObserverKind kind);

}  // namespace looknext

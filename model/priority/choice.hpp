#pragma once

#include <span>
#include <vector>

#include "model/observer.hpp"
#include "model/priority/inhibition.hpp"

/// From weighted ellipses to the next saccade (thesis Sec. 9.3-9.6), for any observer that has no
/// model of time.
namespace looknext {

/// One entry of the attention priority map.
struct Candidate {
    Ellipse area;
    /// Within [0, 1], since inhibition of up to 1 is subtracted from it.
    double weight = 0;
};

struct PriorityPercept : Percept {
    std::vector<Candidate> priority_map;
};

/// For an observer that has no model of time.
struct FixedDuration {
    double fixation_ms = 250;

    void declare(ParameterBinder bind);
};

struct ChoiceOptions {
    InhibitionOptions inhibition;
    double sd_s = 1.0 / 3;  ///< landing SDs as a share of the semi-axes
    FixedDuration duration;

    void declare(ParameterBinder bind);
};

/// The rows that the table of a PriorityObserver needs, and their values.
inline constexpr auto choice_parameters = parameters_of<ChoiceOptions>;
inline constexpr auto choice_options = options_from<ChoiceOptions>;

/// Eq. 9.5 and Sec. 9.6: a Gaussian on each candidate that keeps some weight after inhibition.
LandingMixture landings_on(std::span<const Candidate> priority_map,
                           std::span<const Inhibition> inhibition, double sd_s);

/// Chooses from the frame that is on the screen when the fixation begins. If that offers nothing,
/// it waits for the first frame that does.
NextSaccade saccade_to_first_offer(const ObserverInput& input, double fixation_ms,
                                   const std::function<LandingMixture(const Percept&)>& offer);

/// An observer that chooses in that way, and whose perceive() returns a PriorityPercept.
class PriorityObserver : public Observer {
public:
    explicit PriorityObserver(const ChoiceOptions& options) : options_(options) {}

    NextSaccade next_saccade(const ObserverInput& input) const override;
    std::vector<Inhibition> inhibition(std::span<const FixationRecord> history) const override;

private:
    ChoiceOptions options_;
};

}  // namespace looknext

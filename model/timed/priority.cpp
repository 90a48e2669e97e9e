#include "model/timed/priority.hpp"

#include <algorithm>
#include <numeric>

#include "model/timed/percept.hpp"

namespace looknext::timed {
namespace {

/// Less of an object than this left uninhibited, and it is no candidate.
constexpr double least_available = 0.01;

double logistic(double x) {
    return 1 / (1 + std::exp(-x));
}

const FigurePercept& figures_of(const TimedPercept& frame) {
    return static_cast<const FigurePercept&>(*frame.percept);
}

// The collicular map (Ottes, Van Gisbergen & Eggermont 1986) has the metric
// (de^2 + e^2 dtheta^2) / (e + 3 deg)^2.
void place_on_map(Candidate& candidate, double eccentricity_deg, double direction_deg) {
    constexpr double foveal_constant_deg = 3;
    candidate.map_radius_deg = degrees(std::log1p(eccentricity_deg / foveal_constant_deg));
    candidate.map_angle_deg = direction_deg;
    candidate.map_breadth = eccentricity_deg / (eccentricity_deg + foveal_constant_deg);
}

const ProtoObject* counterpart(const ProtoObject& object, const Percept& earlier) {
    const auto found = std::ranges::find_if(earlier.objects, [&](const ProtoObject& other) {
        const double reach_deg =
            std::max(0.25, std::min(object.ellipse.major_deg, other.ellipse.major_deg));
        const PointDeg step = object.ellipse.center - other.ellipse.center;
        return dot(step, step) < square(reach_deg) && object.covered_deg2 < 4 * other.covered_deg2;
    });
    return found != earlier.objects.end() ? &*found : nullptr;
}

bool recolored(const ProtoObject& a, const ProtoObject& b) {
    constexpr float noticeable = 0.01F;
    const PerDimension apart = differences(a, b);
    return apart[dimension::color] + apart[dimension::brightness] > noticeable;
}

/// Works out the maps of one fixation, frame after frame.
class MapMaker {
public:
    MapMaker(const Situation& situation, const Options& options)
        : situation_(situation),
          options_(options),
          now_(situation.history.back()),
          inhibition_(inspected_places(situation.history, options)) {}

    std::vector<PriorityMap> make() {
        std::vector<PriorityMap> maps;
        for (std::size_t frame = 0; frame < situation_.seen.size(); ++frame) {
            const double end_ms =
                frame + 1 < situation_.seen.size() ? situation_.seen[frame + 1].onset_ms : infinity;
            note_changes(frame);
            const double hold = foveal_hold(situation_.seen[frame]);
            if (end_ms > now_.onset_ms) {
                maps.push_back(map_of(situation_.seen[frame]));
                // What has gone holds the eye less and less; it is judged halfway through a race.
                constexpr double mid_race_ms = 100;
                const double since_ms = std::max(now_.onset_ms, situation_.seen[frame].onset_ms) +
                                        mid_race_ms - held_until_ms_;
                maps.back().foveal_hold =
                    std::max(hold, past_hold_ * std::exp(-since_ms / options_.fovea_decay_ms));
            }
            if (hold > least_available) {
                past_hold_ = hold;
                held_until_ms_ = end_ms;
            }
        }
        return maps;
    }

private:
    /// How far an object counts as inspected from `gaze`, within [0, 1].
    double inspected(const Ellipse& area, PointDeg gaze) const {
        constexpr double largest_radius_deg = 2;
        constexpr double softness_deg = 0.15;
        const double reach_deg =
            options_.inspection_radius_deg + situation_.scotoma_radius_deg +
            std::min(largest_radius_deg, std::sqrt(area.major_deg * area.minor_deg));
        const double inside = (reach_deg - distance_deg(area.center, gaze)) / softness_deg;
        return inside < -12 ? 0 : logistic(inside);
    }

    double strength(const ProtoObject& object) const {
        return object.contrast / (object.contrast + options_.half_contrast + 1e-12);
    }

    double foveal_hold(const TimedPercept& frame) const {
        double hold = 0;
        for (const ProtoObject& object : frame.percept->objects) {
            hold = std::max(hold, inspected(object.ellipse, now_.gaze) * strength(object));
        }
        return hold;
    }

    // An object is an onset if nothing was in its place before the latest change of the display.
    void note_changes(std::size_t frame) {
        const Percept& percept = *situation_.seen[frame].percept;
        std::vector<char> onsets(percept.objects.size());
        std::vector<char> still_onsets(onsets.size());
        bool changed = false;
        for (std::size_t i = 0; frame > 0 && i < onsets.size(); ++i) {
            const Percept& earlier = *situation_.seen[frame - 1].percept;
            const ProtoObject* before = counterpart(percept.objects[i], earlier);
            onsets[i] = static_cast<char>(before == nullptr);
            still_onsets[i] =
                before != nullptr ? onsets_[before - earlier.objects.data()] : char{0};
            changed = changed || before == nullptr || recolored(percept.objects[i], *before);
        }
        changed_ms_ = changed ? std::max(0.0, situation_.seen[frame].onset_ms) : changed_ms_;
        onsets_ = changed ? std::move(onsets) : std::move(still_onsets);
    }

    /// What is left of an object's priority after inhibition of return.
    double available(const Ellipse& area) const {
        double left = 1;
        for (const Inhibition& place : inhibition_) {
            left *= 1 - place.strength * inspected(area, place.area.center);
        }
        return left;
    }

    /// What all fixations so far have yielded on an object.
    struct Exposure {
        double looks = 0;     ///< in foveal looks
        double scrutiny = 0;  ///< the chance that its details have been taken in
    };

    Exposure exposure(PointDeg position, double reach) const {
        Exposure sum;
        for (const Visit& visit : situation_.history) {
            sum = {sum.looks * options_.evidence_memory, sum.scrutiny * options_.evidence_memory};
            const double eccentricity_deg = distance_deg(position, visit.gaze);
            if (eccentricity_deg < situation_.window_radius_deg || &visit == &now_) {
                sum.looks +=
                    1 / (1 + square(eccentricity_deg / (reach * options_.acuity_half_deg)));
                sum.scrutiny += (1 - sum.scrutiny) *
                                std::exp(-square(square(eccentricity_deg /
                                                        (reach * options_.scrutiny_radius_deg))));
            }
        }
        return sum;
    }

    // Minus the logarithm of eta = (1 + S)^-evidence_power, with S the weighted sum of differences.
    double evidence_against(const PerDimension& mismatch, double looks) const {
        const double sum = looks * std::inner_product(mismatch.begin(), mismatch.end(),
                                                      options_.sensitivity.begin(), 0.0);
        return options_.evidence_power * std::log1p(sum);
    }

    // Falls from 95% to 5% between 0.7 and 1.45 times the criterion.
    double acceptance(const PerDimension& mismatch) const {
        return 1 /
               (1 + square(square(square(scrutinized(mismatch) / options_.recognition_criterion))));
    }

    /// Whether an object may go on behind the edge of a window, so that only its colour is known.
    bool cut_by_mask(const Ellipse& area) const {
        const double eccentricity_deg = distance_deg(area.center, now_.gaze);
        return eccentricity_deg > options_.inspection_radius_deg &&
               eccentricity_deg + area.major_deg > situation_.window_radius_deg;
    }

    struct Guidance {
        double early = 0;
        double late = 0;
        double p_accepted = 0;
    };

    Guidance guidance(const FigurePercept& percept, std::size_t i) const {
        const double salience = std::exp(options_.salience_power * percept.extras[i].log_salience);
        const std::size_t targets = percept.pertinences.size();
        Guidance guide{salience, salience};
        if (targets > 0) {
            guide = {};
            const auto [looks, scrutiny] = exposure(percept.objects[i].ellipse.center,
                                                    percept.cluttered ? options_.crowding : 1);
            for (std::size_t t = 0; t < targets; ++t) {
                PerDimension mismatch = percept.mismatches[i * targets + t];
                if (cut_by_mask(percept.objects[i].ellipse)) {
                    std::fill(mismatch.begin() + dimension::size, mismatch.end(), 0);
                }
                const double pertinence = percept.pertinences[t];
                const double against = evidence_against(mismatch, looks);
                const double accepted = acceptance(mismatch);
                guide.early += pertinence * salience * std::exp(-options_.early_guidance * against);
                guide.late += pertinence * std::exp(-against) * (1 - scrutiny * (1 - accepted));
                guide.p_accepted = std::max(guide.p_accepted, pertinence > 0 ? accepted : 0);
            }
        }
        if (!percept.evidence_weights.empty()) {
            guide.early = salience * std::pow(percept.evidence_weights[i], options_.early_guidance);
            guide.late = percept.evidence_weights[i] * (targets > 0 ? 1 : salience);
        }
        return guide;
    }

    PriorityMap map_of(const TimedPercept& frame) const {
        // A distractor that is certainly none is still looked at if there is nothing else.
        constexpr double least_weight = 1e-30;
        const FigurePercept& percept = figures_of(frame);
        PriorityMap map{frame.onset_ms, changed_ms_};
        map.promise = percept.pertinences.empty() ? -1 : 0;
        map.candidates.reserve(percept.objects.size());
        std::vector<std::size_t> abrupt;
        const double highest_pertinence =
            percept.pertinences.empty() ? 1 : std::max(1e-9, std::ranges::max(percept.pertinences));
        for (std::size_t i = 0; i < percept.objects.size(); ++i) {
            const ProtoObject& object = percept.objects[i];
            const FigurePercept::Extra& extra = percept.extras[i];
            const Guidance guide = guidance(percept, i);
            // What was at the start position all along is the fixation point, not a find.
            if (situation_.history.size() > 1 || onsets_[i] != 0) {
                map.p_recognized = std::max(
                    map.p_recognized, inspected(object.ellipse, now_.gaze) * guide.p_accepted);
            }
            const double left = available(object.ellipse);
            if (left < least_available) {
                continue;
            }
            Candidate& candidate = map.candidates.emplace_back(Candidate{object.ellipse});
            place_on_map(candidate, extra.eccentricity_deg, extra.direction_deg);
            candidate.scatter = Scatter::along(polar(1, object.ellipse.orientation_deg),
                                               options_.sd_s * object.ellipse.major_deg,
                                               options_.sd_s * object.ellipse.minor_deg);
            candidate.strength = strength(object);
            candidate.log_scale = extra.log_scale;
            candidate.log_base = options_.energy_power * extra.log_energy -
                                 2 * options_.proximity_power * extra.log_scale +
                                 options_.horizontal_bias * extra.horizontality +
                                 options_.downward_bias * extra.lowness + std::log(left);
            candidate.early = guide.early + least_weight;
            if (onsets_[i] != 0) {
                abrupt.push_back(map.candidates.size() - 1);
            }
            candidate.late = guide.late + least_weight;
            map.promise += percept.pertinences.empty()
                               ? 0
                               : left * std::max(guide.late / highest_pertinence, guide.p_accepted);
        }
        add_capture(abrupt, map.candidates);
        add_unseen_places(map);
        return map;
    }

    // Onsets share their pull, and lose some of it far from what the task favours. Among many, each
    // has too little for its place to matter.
    void add_capture(std::span<const std::size_t> abrupt,
                     std::vector<Candidate>& candidates) const {
        constexpr std::size_t many = 8;
        const double pull = options_.onset_gain *
                            std::pow(static_cast<double>(abrupt.size()), -options_.onset_sharing);
        for (const std::size_t i : abrupt) {
            double favor = 0;
            double remote_favor = 0;
            for (std::size_t j = 0; abrupt.size() <= many && j < candidates.size(); ++j) {
                favor += candidates[j].late;
                remote_favor +=
                    candidates[j].late * remoteness(candidates[i], candidates[j], options_);
            }
            candidates[i].early +=
                pull * (1 - options_.onset_focus * (favor > 0 ? remote_favor / favor : 1));
        }
    }

    // Through a moving window, any place that it has not yet shown may hold the target.
    void add_unseen_places(PriorityMap& map) const {
        constexpr double most_across = 24;
        constexpr double human_k = 0.4;
        constexpr double objects_per_screen = 20;  // what a hidden screen is taken to promise
        const double radius_deg = situation_.window_radius_deg;
        const PointDeg edge = situation_.half_extent;
        if (radius_deg > length_deg(edge) + length_deg(now_.gaze)) {
            return;
        }
        const double spacing_deg = std::clamp(
            radius_deg, 2 * std::max(edge.x, edge.y) / most_across, std::max(edge.x, edge.y) / 2);
        const int columns = static_cast<int>(std::ceil(2 * edge.x / spacing_deg));
        const int rows = static_cast<int>(std::ceil(2 * edge.y / spacing_deg));
        const double weight = options_.unseen_weight / (columns * rows);
        for (int cell = 0; cell < columns * rows && weight > 0; ++cell) {
            const int row = cell / columns;
            const PointDeg place{edge.x * ((2.0 * (cell % columns) + 1) / columns - 1),
                                 edge.y * ((2.0 * row + 1) / rows - 1)};
            if (std::ranges::any_of(situation_.history, [&](const Visit& visit) {
                    return distance_deg(visit.gaze, place) < std::max(radius_deg, spacing_deg);
                })) {
                continue;
            }
            const double eccentricity_deg = distance_deg(place, now_.gaze);
            Candidate& candidate = map.candidates.emplace_back(Candidate{aim_at_point(place)});
            place_on_map(candidate, eccentricity_deg, direction_deg(place - now_.gaze));
            candidate.log_scale = std::log1p(human_k * eccentricity_deg);
            candidate.log_base = -2 * options_.proximity_power * candidate.log_scale;
            candidate.early = candidate.late = weight;
            map.promise += map.promise < 0 ? 0 : objects_per_screen / (columns * rows);
        }
    }

    const Situation& situation_;
    const Options& options_;
    const Visit& now_;
    std::vector<Inhibition> inhibition_;
    std::vector<char> onsets_;
    double changed_ms_ = 0;
    double past_hold_ = 0;
    double held_until_ms_ = -infinity;
};

}  // namespace

double map_distance_deg(const Candidate& a, const Candidate& b) {
    const double turn_deg = std::abs(a.map_angle_deg - b.map_angle_deg);
    return std::sqrt(square(a.map_radius_deg - b.map_radius_deg) +
                     a.map_breadth * b.map_breadth * square(std::min(turn_deg, 360 - turn_deg)));
}

double remoteness(const Candidate& a, const Candidate& b, const Options& options) {
    return 1 - std::exp(-0.5 * square(map_distance_deg(a, b) / options.remote_distance_deg));
}

std::vector<double> PriorityMap::weights(double time_ms, const Options& options) const {
    const double early_share =
        logistic((options.task_midpoint_ms - (time_ms - changed_ms)) / options.task_scale_ms);
    const double early_power = 2 * options.early_proximity_power * early_share;
    std::vector<double> all;
    all.reserve(candidates.size());
    for (const Candidate& candidate : candidates) {
        all.push_back(std::exp(candidate.log_base - early_power * candidate.log_scale) *
                      (early_share * candidate.early + (1 - early_share) * candidate.late));
    }
    return all;
}

std::vector<PriorityMap> priority_maps(const Situation& situation, const Options& options) {
    return MapMaker(situation, options).make();
}

std::vector<Inhibition> inspected_places(std::span<const Visit> history, const Options& options) {
    std::vector<Inhibition> places = inhibition_map(history, options.inhibition);
    for (std::size_t age = 0; age < places.size(); ++age) {
        places[age].area = {history[history.size() - 1 - age].gaze, options.inspection_radius_deg,
                            options.inspection_radius_deg};
    }
    return places;
}

}  // namespace looknext::timed

#include "model/observers/tva2011.hpp"

#include "model/evidence/evidence.hpp"
#include "model/perception/regions.hpp"
#include "model/priority/choice.hpp"
#include "model/priority/identity_merging.hpp"
#include "model/priority/inhomogeneity.hpp"

namespace looknext {
namespace {

struct TvaGoal : Goal {
    std::unique_ptr<const Evidence> evidence;
};

class Tva2011 : public PriorityObserver {
public:
    explicit Tva2011(const ParameterSet& parameters)
        : PriorityObserver(choice_options(parameters)),
          regions_(region_options(parameters)),
          evidence_(evidence_options(parameters)),
          inhomogeneity_(inhomogeneity_of(parameters)),
          m_thr2_(parameters.number("m_thr2")) {}

    bool learns_objects() const override { return evidence_.network; }

    std::shared_ptr<const Goal> take_task(const Task& task) const override {
        const auto segment = [this](const Image& picture, PointDeg gaze) {
            return segment_regions(picture, gaze, regions_).objects;
        };
        auto goal = std::make_shared<TvaGoal>();
        goal->evidence = make_evidence(task, segment, evidence_);
        goal->notes = goal->evidence->notes();
        return goal;
    }

    std::shared_ptr<const Percept> perceive(const Image& frame, PointDeg gaze,
                                            const Goal& goal) const override {
        Segmentation first_level = segment_regions(frame, gaze, regions_);
        SensoryEvidence sensed =
            dynamic_cast<const TvaGoal&>(goal).evidence->on(first_level.objects);
        std::vector<int> identities(first_level.objects.size());
        for (std::size_t i = 0; i < identities.size(); ++i) {
            sensed.weight[i] *= inhomogeneity_(first_level.objects[i].samples);  // Eq. 8.3
            const auto [likeliest, probability] = sensed.identity[i];
            identities[i] = probability > m_thr2_ ? likeliest : no_identity;  // Eq. 9.1
        }
        auto percept = std::make_shared<PriorityPercept>();
        percept->priority_map = merge_by_identity(first_level, identities, sensed.weight);
        percept->objects = std::move(first_level.objects);
        return percept;
    }

    std::vector<StagePicture> draw_stages(const Image& frame, PointDeg gaze,
                                          const Goal& /*goal*/) const override {
        return draw_regions(frame, gaze, regions_);
    }

private:
    RegionOptions regions_;
    EvidenceOptions evidence_;
    Inhomogeneity inhomogeneity_;
    double m_thr2_;
};

}  // namespace

ObserverKind tva2011_observer() {
    // These two shape the priority map, which is part of the percept.
    const ParameterTable weighting{
        {"i_x", "1", 2.0, 1, 1000,
         "the weight of a proto-object of p_max samples over that of one of p_min", true},
        {"m_thr2", "1", 0.5, 0, 1,
         "the class probability above which touching proto-objects of one class merge", true},
    };
    return {"tva2011", "the proto-object model of Wischnewski (2011), as published",
            joined({region_parameters(), evidence_parameters(), weighting, choice_parameters()}),
            [](const ParameterSet& set) { return std::make_unique<Tva2011>(set); }};
}

}  // namespace looknext

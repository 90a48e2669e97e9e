#include "model/observers/coalition.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "model/rivals/close_up.hpp"
#include "model/rivals/peak_observer.hpp"
#include "model/rivals/pictures.hpp"

namespace looknext {
namespace {

using namespace rivals;

constexpr std::size_t max_list_length = 10;

ParameterTable coalition_parameters() {
    const CoalitionOptions all;
    const NodeOptions& node = all.node;
    return {
        {"spatial_scales", "cells", node.spatial_scales, 1, 16,
         "the reaches of the mean-shift kernel in space (M_s)", true, true},
        {"feature_ranges", "SD", node.feature_ranges, 0.01, 10,
         "the reaches of the mean-shift kernel in the features (M_r)", true},
        {"largest_segments", "1", 1.0 * node.largest_segments, 1, 10,
         "how many segments of each segmentation are kept (N)", true, true},
        {"min_segment_share", "1", node.min_segment_share, 0.001, 1,
         "the least share of the screen that a segment covers", true},
        {"similarity_threshold", "1", node.similarity_threshold, 0, 0.249,
         "the similarity above which segments join a coalition (th); equal ones have 0.25", true},
        {"min_coalition_value", "1", all.min_coalition_value, 0, 25,
         "the negotiation ends when no coalition is worth this much", true},
        {"max_backgrounds", "1", 1.0 * all.max_backgrounds, 1, 20, "the most rounds of negotiation",
         true, true},
        {"mixture_components", "1", 1.0 * node.mixture_components, 1, 20,
         "the Gaussians that model all that is not the background", true, true},
        {"template_overlap", "1", all.template_overlap, 0, 0.99,
         "a background is searched if more than this share of it lies in the template", true},
        {"confidences", "1", node.confidences, 0.01, 1,
         "the confidences at which outliers are sought, from the lowest up (gamma)", true},
        {"max_outlier_share", "1", node.max_outlier_share, 0.001, 1,
         "a node's outliers must be fewer than this share of the background (q)", true},
        {"kernel_share", "1", all.kernel_share, 0.1, 2,
         "the SD of the saliency map's blur, as a share of the expected width", true},
        {"peak_threshold", "1", all.peak_threshold, 0, 10,
         "the least height of a peak; 1 is an object of the expected size that one node sees",
         true},
    };
}

std::vector<double> rising_list(const ParameterSet& parameters, std::string_view name) {
    std::vector<double> values = parameters.numbers(name);
    if (values.empty() || values.size() > max_list_length) {
        throw InputError("{} = {}: allowed: 1 to {} numbers", name, format_value(values),
                         max_list_length);
    }
    std::ranges::sort(values);
    return values;
}

CoalitionOptions coalition_options(const ParameterSet& parameters) {
    return {.node = {.spatial_scales = rising_list(parameters, "spatial_scales"),
                     .feature_ranges = rising_list(parameters, "feature_ranges"),
                     .largest_segments = parameters.integer("largest_segments"),
                     .min_segment_share = parameters.number("min_segment_share"),
                     .similarity_threshold = parameters.number("similarity_threshold"),
                     .mixture_components = parameters.integer("mixture_components"),
                     .confidences = rising_list(parameters, "confidences"),
                     .max_outlier_share = parameters.number("max_outlier_share")},
            .max_backgrounds = parameters.integer("max_backgrounds"),
            .min_coalition_value = parameters.number("min_coalition_value"),
            .spatial_template = spatial_template(parameters),
            .template_overlap = parameters.number("template_overlap"),
            .kernel_share = parameters.number("kernel_share"),
            .peak_threshold = parameters.number("peak_threshold")};
}

class Coalition final : public PeakObserver {
public:
    explicit Coalition(const ParameterSet& parameters)
        : PeakObserver(parameters), options_(coalition_options(parameters)) {}

private:
    PriorityPercept look(const Image& frame, const CameraPicture& picture,
                         double target_size_deg) const override {
        const CoalitionSearch search = coalition_search(picture, target_size_deg, options_);
        PriorityPercept percept = percept_of(search.peaks, search.size_deg);
        for (const Peak& peak : search.peaks) {
            percept.objects.push_back(
                described(close_up(frame, picture.grid, peak.position, search.size_deg)));
        }
        percept.bytes_exchanged = search.bytes_exchanged;
        return percept;
    }

    std::vector<StagePicture> draw(const Image& frame, const CameraPicture& picture,
                                   double target_size_deg) const override {
        return draw_search(frame, picture, coalition_search(picture, target_size_deg, options_),
                           options_);
    }

    CoalitionOptions options_;
};

}  // namespace

ObserverKind coalition_observer() {
    return {"coalition",
            "what stands out from large backgrounds, after Ramström & Christensen (2005)",
            joined({peak_observer_parameters(), coalition_parameters(), choice_parameters()}),
            [](const ParameterSet& set) { return std::make_unique<Coalition>(set); }};
}

}  // namespace looknext

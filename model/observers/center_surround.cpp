#include "model/observers/center_surround.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "model/rivals/close_up.hpp"
#include "model/rivals/peak_observer.hpp"
#include "model/rivals/pictures.hpp"

namespace looknext {
namespace {

using namespace rivals;

constexpr std::size_t max_pairs = 24;

ParameterTable cs_parameters() {
    const CsOptions standard;
    return {
        {"center_px", "px", standard.center_px, cell_px, 1024,
         "the widths of the centres, in the camera's pixels (rc)", true},
        {"surround_px", "px", standard.surround_px, cell_px, 2048,
         "the width of the surround of each centre (rs)", true},
        {"peak_share", "1", standard.peak_share, 0.01, 1,
         "the least height of a peak, as a share of the highest", true},
    };
}

CsOptions cs_options(const ParameterSet& parameters) {
    CsOptions options{parameters.numbers("center_px"), parameters.numbers("surround_px"),
                      spatial_template(parameters), parameters.number("peak_share")};
    if (options.center_px.empty() || options.center_px.size() > max_pairs ||
        !std::ranges::equal(options.center_px, options.surround_px, std::less{})) {
        throw InputError(
            "center_px = {}, surround_px = {}: allowed: 1 to {} centres, each with a wider "
            "surround",
            format_value(options.center_px), format_value(options.surround_px), max_pairs);
    }
    return options;
}

class CenterSurround final : public PeakObserver {
public:
    explicit CenterSurround(const ParameterSet& parameters)
        : PeakObserver(parameters), options_(cs_options(parameters)) {}

private:
    PriorityPercept look(const Image& /*frame*/, const CameraPicture& picture,
                         double target_size_deg) const override {
        const CsSearch search = cs_search(picture, target_size_deg, options_);
        PriorityPercept percept = percept_of(search.peaks, search.size_deg);
        for (const Peak& peak : search.peaks) {
            percept.objects.push_back(undescribed(peak.position, search.size_deg));
        }
        percept.bytes_exchanged = search.bytes_exchanged;
        return percept;
    }

    std::vector<StagePicture> draw(const Image& frame, const CameraPicture& picture,
                                   double target_size_deg) const override {
        return draw_search(frame, picture, cs_search(picture, target_size_deg, options_));
    }

    CsOptions options_;
};

}  // namespace

ObserverKind center_surround_observer() {
    return {"center-surround",
            "centre-surround saliency: the CS-search of Ramström & Christensen (2005)",
            joined({peak_observer_parameters(), cs_parameters(), choice_parameters()}),
            [](const ParameterSet& set) { return std::make_unique<CenterSurround>(set); }};
}

}  // namespace looknext

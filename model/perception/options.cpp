#include "core/error.hpp"
#include "model/perception/figures.hpp"
#include "model/perception/regions.hpp"
#include "model/perception/retina/rings.hpp"

namespace looknext {
namespace {

Parameter number(const char* name, const char* unit, double standard, double least, double most,
                 const char* meaning) {
    return {name, unit, standard, least, most, meaning, true};
}

Parameter whole(const char* name, const char* unit, int standard, int least, int most,
                const char* meaning) {
    Parameter row = number(name, unit, standard, least, most, meaning);
    row.whole = true;
    return row;
}

ParameterTable segmentation_parameters(const RegionOptions& standard) {
    return {
        number("f_map", "1/deg", standard.f_map, 0.5, 128,
               "density of the samples: they lie 0.75/f_map degrees apart at the fovea"),
        number("k", "1/deg", standard.k, 0, 2,
               "growth of the samples' spacing with eccentricity; 0 is a homogeneous grid"),
        number("d_max1", "1", standard.d_max1, 0.001, 2,
               "colour distance beyond which a filter rejects an input and passes on no label"),
        number("c_min", "1", standard.c_min, 0, 0.999,
               "share of a filter's weight that must agree for it to be confident"),
        whole("i_num", "1", standard.i_num, 0, 20, "reweighted means after a filter's plain one"),
        number("d_max2", "1", standard.d_max2, 0, 2,
               "colour distance up to which overlapping regions merge"),
        whole("m_thr", "filters", standard.m_thr, 0, perception::max_samples,
              "regions merge only if they share more first-layer filters than this"),
    };
}

RegionOptions segmentation_options(const ParameterSet& parameters) {
    return {.f_map = parameters.number("f_map"),
            .k = parameters.number("k"),
            .d_max1 = parameters.number("d_max1"),
            .c_min = parameters.number("c_min"),
            .i_num = parameters.integer("i_num"),
            .d_max2 = parameters.number("d_max2"),
            .m_thr = parameters.integer("m_thr")};
}

}  // namespace

ParameterTable region_parameters() {
    const RegionOptions standard;
    return joined({segmentation_parameters(standard),
                   {whole("p_min", "samples", standard.p_min, 1, perception::max_samples,
                          "a smaller region is dropped as an artefact"),
                    whole("p_max", "samples", standard.p_max, 1, perception::max_samples,
                          "a larger region is dropped as background")}});
}

RegionOptions region_options(const ParameterSet& parameters) {
    RegionOptions options = segmentation_options(parameters);
    options.p_min = parameters.integer("p_min");
    options.p_max = parameters.integer("p_max");
    if (options.p_min > options.p_max) {
        throw InputError("p_min = {}: it may not exceed p_max = {}", options.p_min, options.p_max);
    }
    return options;
}

ParameterTable figure_parameters() {
    const FigureOptions standard;
    return joined(
        {segmentation_parameters(standard.regions),
         {number("ground_area_deg2", "deg^2", standard.ground_area_deg2, 1, 10000,
                 "a homogeneous area this large is ground; a figure this large is split"),
          number("figure_contrast", "1", standard.figure_contrast, 0.001, 1,
                 "RMS difference in R, G and B from which a sample stands out from its ground"),
          number("figure_gap_deg", "deg", standard.figure_gap_deg, 0, 2,
                 "samples that stand out belong to one figure across a gap this wide"),
          whole("max_parts", "1", standard.max_parts, 1, 10000,
                "the most proto-objects that are made of the parts of large figures")}});
}

FigureOptions figure_options(const ParameterSet& parameters) {
    return {.regions = segmentation_options(parameters),
            .ground_area_deg2 = parameters.number("ground_area_deg2"),
            .figure_contrast = parameters.number("figure_contrast"),
            .figure_gap_deg = parameters.number("figure_gap_deg"),
            .max_parts = parameters.integer("max_parts")};
}

}  // namespace looknext

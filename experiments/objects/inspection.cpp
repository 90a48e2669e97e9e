#include "experiments/objects/inspection.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"
#include "experiments/objects/instructed_picture.hpp"
#include "experiments/subjects/observer_choice.hpp"
#include "sim/viewer/sheet.hpp"
#include "stimuli/picture.hpp"

namespace looknext {
namespace {

using Words = std::vector<std::string>;

constexpr std::size_t max_sweep_values = 6;
// More numbers than this hide the ellipses that they stand for.
constexpr std::size_t max_labels = 40;

// The first key runs across a figure and the second down. The captions give every value but the
// outer ones of f_map and the largest of d_max2 in Fig. 5.11.
const std::vector<std::pair<std::string, Words>> bundled_sweeps{
    {"fig5.8", {"k=0,0.4"}},
    {"fig5.9", {"c_min=0.55,0.65,0.75", "d_max1=0.1,0.15,0.2"}},
    {"fig5.10", {"p_min=50,100,200", "p_max=750,10000,25000"}},
    {"fig5.11", {"f_map=32,64,128", "d_max2=0.05,0.15,0.25"}},
    {"fig5.12", {"i_num=0,3,6"}},
};

struct SweptKey {
    std::string key;
    Words values;
};

SweptKey axis_of(const std::string& sweep) {
    const Assignment typed = parse_assignment(sweep).value();
    SweptKey axis{std::string(observer_key(typed.key)), comma_list(typed.value)};
    if (axis.values.empty() || axis.values.size() > max_sweep_values) {
        throw InputError("--sweep {}: allowed: 1 to {} values", sweep, max_sweep_values);
    }
    return axis;
}

std::vector<SweptKey> axes_of(std::span<const std::string> sweeps) {
    std::vector<SweptKey> axes;
    for (const std::string& sweep : sweeps) {
        const auto bundled = std::ranges::find(bundled_sweeps, lower_case(sweep),
                                               &std::pair<std::string, Words>::first);
        if (bundled != bundled_sweeps.end()) {
            std::ranges::transform(bundled->second, std::back_inserter(axes), axis_of);
        } else if (parse_assignment(sweep)) {
            axes.push_back(axis_of(sweep));
        } else {
            throw InputError("--sweep {}: write KEY=A,B,C or a bundled name; {}", sweep,
                             suggestion(sweep, bundled_sweep_names()));
        }
    }
    if (axes.size() > 2 || (axes.size() == 2 && axes[0].key == axes[1].key)) {
        throw InputError("--sweep {}: allowed: one parameter, or two different ones",
                         join(sweeps, " --sweep "));
    }
    return axes;
}

Table proto_object_table(const Words& first_columns) {
    Words columns = concat(first_columns, {"x_deg", "y_deg", "samples", "rg", "by", "bw",
                                           "area_deg2", "axes", "orient_x", "orient_y", "ring"});
    columns.insert(columns.end(), feature_names().begin() + feature::sector0,
                   feature_names().end());
    return Table(concat(columns, {"major_deg", "minor_deg", "orientation_deg", "object"}),
                 Table::Precision::six_decimals);
}

void append_rows(Table& table, const Words& first_cells, std::span<const ProtoObject> objects) {
    long number = 0;
    for (const ProtoObject& object : objects) {
        const Ellipse& ellipse = object.ellipse;
        Table::Row row{ellipse.center.x, ellipse.center.y, static_cast<double>(object.samples)};
        for (const int index : {feature::rg, feature::by, feature::bw, feature::area, feature::axes,
                                feature::orient_x, feature::orient_y, feature::ring}) {
            row.emplace_back(double{object.features[index]});
        }
        for (int sector = feature::sector0; sector < feature::count; ++sector) {
            row.emplace_back(double{object.features[sector]});
        }
        row.insert(row.end(),
                   {ellipse.major_deg, ellipse.minor_deg, ellipse.orientation_deg, ++number});
        table.add(first_cells, row);
    }
}

/// One fixation on the picture.
class Look {
public:
    Look(const PictureTask& task, const Monitor& monitor)
        : instructed(instruct(task, monitor)),
          gaze_(task.gaze),
          display_(picture_as_image(*load_picture(task.image.path()), task.width_deg,
                                    instructed.scene->screen.background())),
          percept_(observer().perceive(display_, gaze_, *instructed.subject.goal)) {}

    const std::vector<ProtoObject>& objects() const { return percept_->objects; }

    /// The display, then the observer's stages.
    std::vector<viewer::SheetPanel> stage_panels() const {
        std::vector<viewer::SheetPanel> panels{
            {.title = "display", .image = display_, .gaze = gaze_}};
        for (StagePicture& stage :
             observer().draw_stages(display_, gaze_, *instructed.subject.goal)) {
            panels.push_back({.title = stage.name, .image = std::move(stage.image)});
        }
        return panels;
    }

    viewer::SheetPanel objects_panel(const Image& under, bool numbered) const {
        viewer::SheetPanel panel{
            fmt::format("{} proto-object{}", objects().size(), objects().size() == 1 ? "" : "s"),
            under};
        for (const ProtoObject& object : objects()) {
            const bool labeled = numbered && objects().size() <= max_labels;
            panel.ellipses.push_back(
                {object.ellipse, labeled ? std::to_string(panel.ellipses.size() + 1) : ""});
        }
        return panel;
    }

    /// Where the first saccade goes at its median latency.
    viewer::SheetPanel priority_panel() const {
        const std::vector<TimedPercept> seen{{0, percept_}};
        const std::vector<FixationRecord> history{{gaze_, 0, aim_at_point(gaze_)}};
        const NextSaccade next = observer().next_saccade({seen, history, display_.half_extent()});
        return {.title = "priority: the chance of the next saccade",
                .image = display_,
                .priority = next.landing(next.latency.median_ms()),
                .gaze = gaze_};
    }

    const InstructedPicture instructed;

private:
    const Observer& observer() const { return *instructed.subject.observer; }

    PointDeg gaze_;
    Image display_;
    std::shared_ptr<const Percept> percept_;
};

std::string caption(const PictureTask& task, const std::string& model) {
    return fmt::format("{}, {} degrees wide, as the model {} sees it from ({}, {})",
                       task.image.path().filename().string(), task.width_deg, model, task.gaze.x,
                       task.gaze.y);
}

}  // namespace

Inspection inspect(const PictureTask& task, bool with_sheet, const Monitor& monitor) {
    const Look look(task, monitor);
    Inspection inspection{proto_object_table({})};
    append_rows(inspection.objects, {}, look.objects());
    if (with_sheet) {
        std::vector<viewer::SheetPanel> panels = look.stage_panels();
        panels.push_back(look.objects_panel(panels[0].image, true));
        panels.push_back(look.priority_panel());
        inspection.sheet = viewer::paint_sheet(panels, caption(task, look.instructed.model));
    }
    return inspection;
}

std::vector<StagePicture> stages_of(const PictureTask& task, const Monitor& monitor) {
    std::vector<StagePicture> stages;
    for (viewer::SheetPanel& panel : Look(task, monitor).stage_panels()) {
        stages.push_back({panel.title, std::move(panel.image)});
    }
    return stages;
}

std::vector<std::string> bundled_sweep_names() {
    Words names;
    for (const auto& sweep : bundled_sweeps) {
        names.push_back(sweep.first);
    }
    return names;
}

Inspection inspect_sweep(const PictureTask& task, std::span<const std::string> sweeps,
                         bool with_sheet, const Monitor& monitor) {
    const std::vector<SweptKey> axes = axes_of(sweeps);
    Words keys;
    std::ranges::transform(axes, std::back_inserter(keys), &SweptKey::key);
    const std::size_t columns = axes.at(0).values.size();
    const std::size_t rows = axes.size() > 1 ? axes[1].values.size() : 1;

    Inspection inspection{proto_object_table(keys)};
    std::vector<viewer::SheetPanel> panels;
    std::string model;
    for (std::size_t cell = 0; cell < columns * rows; ++cell) {
        Words values;
        Words settings;
        for (const SweptKey& axis : axes) {
            values.push_back(axis.values[values.empty() ? cell % columns : cell / columns]);
            settings.push_back(axis.key + " = " + values.back());
        }
        PictureTask varied = task;
        varied.settings.insert(varied.settings.end(), settings.begin(), settings.end());
        const Look look(varied, Monitor([&](const Event& event) {
                            const std::string text =
                                fmt::format("{}: {}", join(settings, ", "), event.text);
                            monitor.report({event.kind, text, event.done, event.total});
                            return true;
                        }));
        append_rows(inspection.objects, values, look.objects());
        model = holds(keys, "model") ? "of each panel" : look.instructed.model;

        if (with_sheet) {
            panels.push_back(look.objects_panel(look.stage_panels().back().image, false));
            panels.back().title = join(settings, ", ") + ": " + panels.back().title;
        }
    }
    if (with_sheet) {
        inspection.sheet =
            viewer::paint_sheet(panels, caption(task, model), static_cast<int>(columns));
    }
    return inspection;
}

}  // namespace looknext

#include "sim/viewer/frame/composer.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "core/lists.hpp"
#include "core/text.hpp"
#include "data/framing.hpp"
#include "sim/viewer/frame/bitmaps.hpp"
#include "sim/viewer/frame/grid.hpp"
#include "sim/viewer/frame/lettering.hpp"
#include "sim/viewer/frame/palette.hpp"
#include "stimuli/render.hpp"

namespace looknext::viewer {
namespace {

// Captions are measured in the size of their text, which follows the frame's width.
int caption_px(SizePx size) {
    return std::clamp(std::min(size.width / 60, size.height / 24), 12, 64);
}

struct Margins {
    explicit Margins(SizePx size) : text_px(caption_px(size)) {}

    RectPx first_line(SizePx size) const {
        return {gap_px, gap_px / 2, size.width - 2 * gap_px, line_px};
    }

    int text_px;
    int gap_px = text_px / 2;
    int line_px = text_px * 3 / 2;
    int heading_px = gap_px + 2 * line_px;
    int bar_px = std::max(4, text_px / 3);
};

// Groups make the rows and views the columns; with one of either, whatever gives the largest
// panels.
PanelGrid grid_for(int groups, int views, double aspect, SizePx room, const Margins& margins) {
    PanelGrid best{groups * views, views, aspect, margins.line_px, margins.gap_px};
    if (groups == 1 || views == 1) {
        PanelGrid grid = best;
        for (grid.columns = 1; grid.columns <= grid.count; ++grid.columns) {
            if (grid.panel_width_px(room) > best.panel_width_px(room)) {
                best = grid;
            }
        }
    }
    return best;
}

double aspect_of(const Screen& screen) {
    return static_cast<double>(screen.height_px()) / screen.width_px();
}

std::string who(const Overlay& group) {
    const Trial& trial = group.trials[0];
    return group.trials.size() == 1
               ? fmt::format("{} · subject {} · trial {}", group.recording->origin(), trial.subject,
                             trial.number)
               : fmt::format("{} · {} subjects", group.recording->origin(), group.trials.size());
}

// Beside another folder, each panel says where its gaze is from, and first, so that no long title
// can push that out.
std::string panel_title(const Overlay& group, View view, std::size_t index, bool beside,
                        const FrameOptions& options) {
    const Names& own = options.titles.panels;
    if (!beside) {
        return index < own.size() ? own[index] : std::string(view_title(view));
    }
    const std::string origin = group.recording->origin();
    return index < own.size()         ? origin + " · " + own[index]
           : view != options.views[0] ? fmt::format("{} · {}", view_title(view), origin)
           : options.titles.heading   ? origin
                                      : who(group);
}

// A plate keeps a caption legible over a bright picture, and cannot be seen on the page.
void add_caption(Layer& layer, const Stamp& text) {
    const SizePx size = text.bitmap->size;
    layer.marks.emplace_back(
        Patch{corners({text.left - 2, text.top + 1, size.width + 4, size.height - 2}),
              {palette::page, 0.7}});
    layer.marks.emplace_back(text);
}

void write(Layer& layer, std::string_view text, RectPx line, Color color) {
    if (text.empty()) {
        return;
    }
    const Stamp stamp = lettering(text, {1.0 * line.left, line.top + line.height / 2.0},
                                  {(2 * line.height + 1) / 3, color, 0, std::max(line.width, 1)});
    add_caption(layer, stamp);
}

// From the bottom of a panel upward.
void add_notes(Layer& layer, RectPx panel, std::span<const std::string> notes,
               const Margins& margins) {
    RectPx line{panel.left + margins.gap_px, panel.bottom() - margins.gap_px,
                panel.width - 2 * margins.gap_px, margins.line_px * 5 / 6};
    for (const std::string& note : notes) {
        line.top -= line.height;
        write(layer, note, line, palette::orange);
    }
}

// With more subjects than colours, a key would mislead.
void add_subject_key(Layer& layer, RectPx panel, const Overlay& group, const Margins& margins) {
    if (group.trials.size() == 1 || group.trials.size() > palette::subjects.size()) {
        return;
    }
    for (std::size_t i = 0; i < group.trials.size(); ++i) {
        const RectPx line{panel.left + margins.gap_px,
                          panel.top + static_cast<int>(i) * margins.line_px, panel.width / 2,
                          margins.line_px * 5 / 6};
        write(layer, "● " + group.trials[i].subject, line, palette::of_subject(i));
    }
}

// Small pictures of what is sought, from the right end of a line. Returns where they begin.
int add_targets(Layer& layer, RectPx line, const Scene& scene) {
    constexpr std::size_t most_targets = 4;
    int left = line.right();
    for (std::size_t i = std::min(scene.sought.size(), most_targets); i-- > 0;) {
        const Appearance& look = scene.sought[i].look;
        const PointDeg half = half_extent(look);
        const double scale = 0.4 * line.height / std::max({half.x, half.y, 1e-3});
        const Screen icon(line.height, line.height, scale, scene.screen.background());
        left -= line.height + 2;
        layer.marks.emplace_back(
            Stamp{std::make_shared<Bitmap>(to_bitmap(render_alone(look, icon))), left, line.top});
        layer.marks.emplace_back(Line{
            corners({left, line.top, line.height, line.height}), true, 1, {palette::quiet_text}});
    }
    if (scene.sought.empty()) {
        return left;
    }
    const Stamp label = lettering("target ", {1.0 * left, line.top + line.height / 2.0},
                                  {line.height * 5 / 9, palette::white, 1});
    add_caption(layer, label);
    return label.left;
}

}  // namespace

std::string factor_text(const RunInfo& info, const Trial& trial) {
    std::vector<std::string> parts;
    for (std::size_t i = 0; i < std::min(info.factors.size(), trial.factors.size()); ++i) {
        parts.push_back(info.factors[i] + " = " + trial.factors[i]);
    }
    return join(parts, ", ");
}

Composer::Composer(std::vector<Overlay> groups, std::optional<PointDeg> half_extent)
    : half_extent_(half_extent) {
    for (Overlay& group : groups) {
        for (const GazeTrack& track : groups_.emplace_back(std::move(group)).tracks()) {
            duration_ms_ = std::max(duration_ms_, track.end_ms() - track.start_ms());
        }
    }
}

Screen Composer::screen_of(const GroupPanels& group) const {
    return half_extent_ ? cropped(group.scene().screen, *half_extent_) : group.scene().screen;
}

std::vector<std::string> Composer::notes(double time_ms) const {
    Names all;
    for (const GroupPanels& group : groups_) {
        add_new(all, group.notes(time_ms));
    }
    return all;
}

SizePx Composer::natural_size(std::size_t view_count, bool framed, int max_width_px) const {
    const Screen screen = screen_of(first());
    const double aspect = std::clamp(aspect_of(screen), 0.2, 2.0);
    const auto even = [](double px) { return 2 * static_cast<int>(std::lround(px / 2)); };
    const auto count = static_cast<int>(view_count * groups_.size());
    if (count == 1) {
        // What is cropped is enlarged to the height of the whole screen.
        const double own_px =
            half_extent_ ? first().scene().screen.height_px() / aspect : screen.width_px();
        const double width = std::min<double>(std::max(own_px, 640.0), max_width_px);
        const Margins margins({even(width), max_side_px});
        return {even(width),
                even(width * aspect + (framed ? margins.heading_px + margins.bar_px : 0))};
    }
    const int columns = groups_.size() > 1 && view_count > 1 ? static_cast<int>(view_count)
                        : count == 4                         ? 2
                                                             : std::min(count, 3);
    const Margins margins({max_width_px, max_side_px});
    const PanelGrid grid{count, columns, aspect, margins.line_px, margins.gap_px};
    return {even(max_width_px),
            even(margins.heading_px + margins.bar_px +
                 grid.height_px(grid.panel_width_px({max_width_px, max_side_px})))};
}

void Composer::add_heading(Layer& layer, RectPx line, double time_ms, const FrameOptions& options) {
    const Overlay& group = first().group();
    const Trial& trial = group.trials[0];
    const bool alone = groups_.size() == 1 && group.trials.size() == 1;
    std::vector<std::string> clock;
    if (alone && !options.titles.heading && time_ms >= end_ms() &&
        trial.outcome != Outcome::recorded) {
        clock.push_back(outcome_names()[static_cast<std::size_t>(trial.outcome)]);
        std::ranges::replace(clock.back(), '_', ' ');
    }
    if (const Scene& scene = first().scene();
        scene.instruction.go != GoSignal::display && time_ms < end_ms()) {
        clock.emplace_back(time_ms < go_time_ms(scene) ? "wait" : "GO");
    }
    if (!options.status.empty()) {
        clock.push_back(options.status);
    }
    // Figure spaces keep what stands before the digits in its place.
    clock.push_back(fmt::format("{:\u2007>4} ms", std::llround(std::min(time_ms, end_ms()))));
    const Stamp time =
        lettering(join(clock, " · "), {1.0 * line.right(), line.top + line.height / 2.0},
                  {(2 * line.height + 1) / 3, palette::white, 1, line.width / 2});
    add_caption(layer, time);
    const std::optional<std::string>& own = options.titles.heading;
    write(layer, own.value_or(groups_.size() == 1 ? who(group) : group.recording->info().name),
          {line.left, line.top, time.left - line.left - line.height / 2, line.height},
          palette::white);

    line.top += line.height;
    line.width = add_targets(layer, line, first().scene()) - line.left - line.height / 2;
    line.height = line.height * 5 / 6;
    const bool is_lone_stage =
        groups_.size() * options.views.size() == 1 && options.views[0] != View::display;
    std::vector<std::string> details{is_lone_stage ? std::string(view_title(options.views[0])) : "",
                                     instruction_text(first().scene()),
                                     factor_text(group.recording->info(), trial)};
    if (own) {
        details = {groups_.size() == 1 ? group.recording->origin() : ""};
    }
    std::erase(details, "");
    write(layer, join(details, " · "), line, palette::white);
}

void Composer::add_time_bar(Layer& layer, RectPx bar, double time_ms, double lead_ms) const {
    const auto span = [&](double from_ms, double to_ms, Ink ink) {
        const auto x = [&](double ms) {
            const double share =
                (ms - start_ms() + lead_ms) / std::max(duration_ms_ + lead_ms, 1.0);
            return static_cast<int>(std::lround(std::clamp(share, 0.0, 1.0) * bar.width));
        };
        layer.marks.emplace_back(Patch{
            corners({bar.left + x(from_ms), bar.top, x(to_ms) - x(from_ms), bar.height}), ink});
    };
    span(-infinity, infinity, {palette::rule});
    span(-infinity, time_ms, {palette::sky_blue});
    // Gaps mark the saccades, where there is room for them.
    const auto& stops = first().tracks()[0].stops();
    for (std::size_t i = 1; i < stops.size() && std::ssize(stops) < bar.width / 8; ++i) {
        span(std::min(stops[i - 1].end_ms(), stops[i].onset_ms), stops[i].onset_ms,
             {palette::page, 0.7});
    }
    if (const Scene& scene = first().scene(); scene.instruction.go != GoSignal::display) {
        const double half_ms = 2.5 * (duration_ms_ + lead_ms) / bar.width;
        span(go_time_ms(scene) - half_ms, go_time_ms(scene) + half_ms, {palette::yellow});
    }
}

double Composer::lead_in_ms(bool with_gap) const {
    constexpr double margin_ms = 150;
    constexpr double longest_ms = 10'000;
    const Scene& scene = first().scene();
    double first_ms = with_gap ? margin_ms : 0;
    const auto include = [&](double time_ms) {
        first_ms = time_ms >= -longest_ms ? std::min(first_ms, time_ms) : first_ms;
    };
    for (const Item& item : scene.items) {
        include(item.onset_ms);
        include(item.offset_ms);
    }
    if (scene.backdrop) {
        include(scene.backdrop->onset_ms);
    }
    if (scene.fixation_point && (with_gap || scene.instruction.go == GoSignal::fixation_offset)) {
        include(scene.fixation_point->offset_ms);
    }
    return with_gap || first_ms < 0 ? margin_ms - first_ms : 0;
}

Drawing Composer::frame(double time_ms, const FrameOptions& options) {
    const SizePx size = options.size;
    const Margins margins(size);
    const auto views = static_cast<int>(options.views.size());
    const bool tiled = views * groups_.size() > 1;
    const RectPx whole{0, 0, size.width, size.height};
    const RectPx room{0, margins.heading_px, size.width,
                      size.height - margins.heading_px - margins.bar_px};
    const PanelGrid grid =
        grid_for(static_cast<int>(groups_.size()), views, aspect_of(screen_of(first())),
                 {room.width, room.height}, margins);
    Drawing drawing{size, palette::page};
    Layer captions{whole};
    int index = 0;
    for (GroupPanels& group : groups_) {
        const double own_time_ms = time_ms - start_ms() + group.tracks()[0].start_ms();
        for (const View view : options.views) {
            const RectPx cell = tiled ? grid.panel(index++, room) : options.framed ? room : whole;
            drawing.layers.push_back(group.layer(view, {screen_of(group), cell}, own_time_ms));
            if (tiled) {
                const std::string title =
                    panel_title(group.group(), view, index - 1, groups_.size() > 1, options);
                const int height = margins.line_px * 5 / 6;
                write(captions, title, {cell.left, cell.top - height, cell.width, height},
                      palette::quiet_text);
            }
            if (view == options.views[0]) {
                add_notes(captions, cell, options.with_notes ? group.notes(time_ms) : Names{},
                          margins);
                const int top = tiled ? cell.top + margins.gap_px : margins.heading_px;
                add_subject_key(captions, {cell.left, top, cell.width}, group.group(), margins);
            }
        }
    }
    add_heading(captions, margins.first_line(size), time_ms, options);
    if (time_ms != whole_trial) {
        add_time_bar(captions, {0, room.bottom(), size.width, margins.bar_px}, time_ms,
                     options.lead_ms);
    }
    drawing.layers.push_back(std::move(captions));
    return drawing;
}

Drawing captioned(Layer panel, SizePx size, const std::string& heading, const std::string& detail) {
    const Margins margins(size);
    Layer captions{{0, 0, size.width, size.height}};
    const RectPx line = margins.first_line(size);
    write(captions, heading, line, palette::white);
    write(captions, detail, {line.left, line.bottom(), line.width, line.height * 5 / 6},
          palette::white);
    return {size, palette::page, {std::move(panel), std::move(captions)}};
}

}  // namespace looknext::viewer

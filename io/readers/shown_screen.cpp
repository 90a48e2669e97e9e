#include "io/readers/shown_screen.hpp"

#include <algorithm>
#include <functional>

#include "io/readers/asc_words.hpp"
#include "io/tables/row_reader.hpp"
#include "stimuli/labels.hpp"
#include "stimuli/paradigms/layouts.hpp"
#include "stimuli/picture.hpp"

namespace looknext {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t max_areas = 10000;

/// A message about the display may come this long after the marker of its onset.
constexpr double lag_ms = 100;
constexpr double frame_ms = 20;

bool is_plausible(const Item& item) {
    return length_deg(item.position) < 180 && item.look.size_deg > 0 && item.look.size_deg < 180 &&
           item.look.thickness_deg < 180;
}

/// The corners of a RECTANGLE or an ELLIPSE, or the `x,y` points of a FREEHAND area.
std::vector<PointPx> outline_of(std::string_view shape, AscWords& words) {
    std::vector<PointPx> points;
    if (same_name(shape, "RECTANGLE") || same_name(shape, "ELLIPSE")) {
        for (int corner = 0; corner < 2; ++corner) {
            const auto x = words.number();
            const auto y = words.number();
            if (!x || !y) {
                return {};
            }
            points.push_back({*x, *y});
        }
    }
    while (same_name(shape, "FREEHAND")) {
        AscWords ahead = words;
        const std::vector<std::string> parts = split(ahead.next(), ',');
        if (parts.size() != 2 || !parse_number(parts[0]) || !parse_number(parts[1])) {
            break;
        }
        points.push_back({*parse_number(parts[0]), *parse_number(parts[1])});
        words = ahead;
    }
    return points;
}

}  // namespace

void count_passed_message(std::string_view keyword, ImportContext& context) {
    constexpr std::size_t most_kinds = 40;
    const bool is_named = context.dropped.counts().size() < most_kinds;
    context.dropped.add(fmt::format("Data Viewer messages that were passed over ({})",
                                    is_named ? excerpt(keyword) : "others"));
}

Item area_item(const Screen& screen, raster::BoxPx box, Role role, int number) {
    const auto [left, top] = box.min;
    const auto [right, bottom] = box.max;
    const PointPx center{(left + right) / 2, (top + bottom) / 2};
    const auto span_deg = [&](PointPx from, PointPx to) {
        return distance_deg(screen.to_deg(from), screen.to_deg(to));
    };
    return {.look = {.shape = Shape::area,
                     .size_deg = span_deg({left, center.y}, {right, center.y}),
                     .thickness_deg = span_deg({center.x, top}, {center.x, bottom})},
            .position = screen.to_deg(center),
            .role = role,
            .number = number};
}

ShownScreen::ShownScreen(ImportContext& context, const fs::path& recording, const GazeFrame& frame)
    : context_(context),
      folders_{recording.parent_path()},
      frame_(frame),
      scene_{.screen = frame.screen()},
      ground_(frame.screen().background()) {
    if (!context.options.pictures.empty()) {
        folders_.insert(folders_.begin(), context.options.pictures);
    }
}

std::optional<fs::path> ShownScreen::locate(std::string_view name, std::string_view what) {
    const fs::path path = join(split(name, '\\'), "/");
    for (const fs::path& folder : folders_) {
        for (const fs::path& candidate : {folder / path, folder / path.filename()}) {
            std::error_code unusable;
            if (fs::is_regular_file(candidate, unusable)) {
                return *context_.other_inputs.insert(fs::canonical(candidate)).first;
            }
        }
    }
    context_.drop(fmt::format("{} that were not found", what),
                  fmt::format("{} such as {} were not found; --pictures names their folder", what,
                              excerpt(path.filename().string())));
    return std::nullopt;
}

void ShownScreen::read_list(std::string_view name, std::string_view what,
                            const std::function<void(std::string_view)>& take) {
    const auto file = locate(name, what);
    if (!file) {
        return;
    }
    folders_.push_back(file->parent_path());
    TextInput input(*file, context_.options.encoding);
    while (const auto line = input.next_line()) {
        // A line may begin with the times at which its part comes and goes.
        AscWords words(*line);
        while (words.number()) {
        }
        if (!words.rest().empty() && !line->starts_with('#')) {
            take(words.rest());
        }
    }
    folders_.pop_back();
}

void ShownScreen::draw(std::string_view command, double time_ms) {
    now_ms_ = time_ms;
    AscWords words(command);
    const std::string_view keyword = words.next();
    if (AscWords file = words; same_name(keyword, "IAREA") && same_name(file.next(), "FILE")) {
        read_list(file.rest(), "interest-area files",
                  [&](std::string_view line) { add_shape(line); });
    } else if (same_name(keyword, "IAREA")) {
        add_shape(words.rest());
    } else if (same_name(keyword, "IMGLOAD")) {
        load_image(words.rest());
    } else if (same_name(keyword, "CLEAR")) {
        clear(words.rest());
    } else if (same_name(keyword, "DRAW_LIST") && !is_in_list_) {
        is_cleared_ = is_in_list_ = true;
        read_list(words.rest(), "draw lists", [&](std::string_view line) { draw(line, time_ms); });
        is_in_list_ = false;
    } else {
        count_passed_message(keyword, context_);
    }
}

void ShownScreen::add_shape(std::string_view description) {
    AscWords words(description);
    while (words.number()) {
    }
    const std::string_view shape = words.next();
    const int number = parse_ordinal(words.next()).value_or(0);
    raster::BoxPx box;
    for (const PointPx point : outline_of(shape, words)) {
        box.add(frame_.to_px(point.x, point.y));
    }
    const bool is_target =
        lower_case(words.rest()).starts_with(lower_case(context_.options.target_area));
    const std::size_t colon =
        context_.source.is_export ? words.rest().find(':') : std::string_view::npos;
    add_area(box, is_target ? Role::target : Role::distractor, number,
             std::string(colon == std::string_view::npos ? "" : words.rest().substr(colon + 1)));
}

void ShownScreen::add_area(raster::BoxPx box, Role role, int number, std::string label) {
    Item item = area_item(scene_.screen, box, role, number);
    item.label = std::move(label);
    LabelCheck().check(item);
    if (!is_plausible(item) || !(box.max.y > box.min.y) || scene_.items.size() == max_areas) {
        context_.dropped.add("interest areas that are malformed, empty or above the limit");
    } else if (number > 0 && std::ranges::count(scene_.items, number, &Item::number) > 0) {
        context_.dropped.add("interest areas whose number the trial already has");
    } else {
        scene_.items.push_back(item);
    }
}

void ShownScreen::clear(std::string_view color) {
    AscWords words(color);
    for (std::uint8_t* channel : {&ground_.r, &ground_.g, &ground_.b}) {
        *channel =
            static_cast<std::uint8_t>(std::clamp(words.number().value_or(*channel), 0.0, 255.0));
    }
    const bool is_first = !std::exchange(is_cleared_, true);
    if (!scene_.backdrop && pictures_.empty() && (is_first || !(now_ms_ > lag_ms))) {
        scene_.screen = scene_.screen.with_background(ground_);
    }
}

bool ShownScreen::admits_picture() {
    const bool has_picture = scene_.backdrop || !pictures_.empty();
    if (has_picture && !is_cleared_) {
        return true;
    }
    if (has_picture && now_ms_ > (shown_since_ms_ < -frame_ms ? lag_ms : frame_ms)) {
        context_.dropped.add("pictures of screens after the one at time 0");
        return false;
    }
    context_.dropped.add("pictures of screens before the one at time 0",
                         pictures_.size() + (scene_.backdrop ? 1 : 0));
    scene_.screen = scene_.screen.with_background(ground_);
    scene_.backdrop.reset();
    pictures_.clear();
    is_cleared_ = false;
    shown_since_ms_ = now_ms_;
    return true;
}

void ShownScreen::load_image(std::string_view description) {
    AscWords words(description);
    const std::string placement = lower_case(words.next());
    std::string name(words.next());
    while (!words.rest().empty() && (placement == "fill" || !AscWords(words).number())) {
        name += fmt::format(" {}", words.next());
    }
    const Screen& screen = frame_.screen();
    if (placement == "fill") {
        add_picture(name, screen.to_px({}), true,
                    {1.0 * screen.width_px(), 1.0 * screen.height_px()});
        return;
    }
    const bool is_centered = placement == "center";
    const auto x = words.number();
    const auto y = words.number();
    const double width = words.number().value_or(missing);
    const double height = words.number().value_or(missing);
    add_picture(name,
                x && y        ? frame_.to_px(*x, *y)
                : is_centered ? screen.to_px({})
                              : PointPx{},
                is_centered, frame_.size_px(width, height));
}

void ShownScreen::add_picture(std::string_view name, PointPx anchor, bool anchor_is_center,
                              PointPx size_px) {
    const auto file = locate(name, "pictures");
    if (!file) {
        return;
    }
    const auto picture = load_picture(*file);
    const Screen screen = frame_.screen();
    const double width = size_px.x > 0 ? size_px.x : picture->width_px;
    const double own_height = width * picture->height_px / picture->width_px;
    const double height =
        size_px.y > 0 && std::abs(size_px.y - own_height) > 0.5 ? size_px.y : own_height;
    const PointPx corner =
        anchor_is_center ? PointPx{anchor.x - width / 2, anchor.y - height / 2} : anchor;
    Item item =
        area_item(screen, {corner, {corner.x + width, corner.y + height}}, Role::background, 0);
    if (!is_plausible(item) || pictures_.size() == max_areas) {
        context_.dropped.add("pictures with no possible place or size");
        return;
    }
    const bool covers_screen =
        !is_cleared_ && (scene_.backdrop || !pictures_.empty()) && width >= screen.width_px() &&
        height >= screen.height_px() &&
        std::ranges::all_of(picture->argb, [](std::uint32_t argb) { return argb >> 24 == 0xff; });
    is_cleared_ = is_cleared_ || covers_screen;
    if (!admits_picture()) {
        return;
    }
    if (!scene_.backdrop && pictures_.empty() &&
        length_deg(item.position) * screen.pixels_per_degree() <= 1) {
        scene_.backdrop = {.picture = *file, .width_px = width, .stretch = height / own_height};
    } else {
        item.look = {.shape = Shape::picture,
                     .size_deg = item.look.size_deg,
                     .height_deg = item.look.thickness_deg,
                     .picture = *file};
        pictures_.push_back(item);
    }
}

void ShownScreen::set_task(std::string_view description) {
    AscWords words(description);
    const auto next_among = [&](const std::vector<std::string>& names) {
        const auto found = std::ranges::find(names, words.next());
        if (found == names.end()) {
            throw InputError("the message 'task_rule {}' names no rule and go signal",
                             excerpt(description));
        }
        return found - names.begin();
    };
    scene_.instruction.rule = static_cast<Rule>(next_among(rule_names()));
    scene_.instruction.go = static_cast<GoSignal>(next_among(go_signal_names()));
}

void ShownScreen::give_go_signal(double time_ms) {
    if (scene_.instruction.go == GoSignal::fixation_offset) {
        scene_.fixation_point = standard_fixation_point(time_ms);
        return;
    }
    for (Item& item : scene_.items) {
        item.onset_ms = item.role == Role::target ? time_ms : std::min(time_ms, 0.0);
    }
}

void ShownScreen::remove_area(std::string_view number, double time_ms) {
    const auto item = std::ranges::find(scene_.items, parse_ordinal(number), &Item::number);
    if (item != scene_.items.end()) {
        item->removed_ms = time_ms;
        scene_.remove_found = true;
    }
}

std::shared_ptr<const Scene> ShownScreen::scene() const {
    if (!scene_.backdrop && scene_.items.empty() && pictures_.empty()) {
        return nullptr;
    }
    auto scene = std::make_shared<Scene>(scene_);
    int number =
        scene_.items.empty() ? 0 : std::ranges::max(scene_.items, {}, &Item::number).number;
    scene->items.append_range(pictures_);
    for (Item& item : scene->items) {
        item.number = item.number > 0 ? item.number : ++number;
    }
    return scene;
}

}  // namespace looknext

#include "stimuli/scene.hpp"
#include <algorithm>
#include <array>
#include <cmath>

namespace looknext {
namespace {

constexpr std::array continuous_attributes{&Appearance::size_deg,   &Appearance::orientation_deg,
                                           &Appearance::stroke_deg, &Appearance::thickness_deg,
                                           &Appearance::height_deg, &Appearance::cycles_per_deg,
                                           &Appearance::phase_deg};
constexpr std::array color_channels{&Color::r, &Color::g, &Color::b};

}  // namespace

const std::vector<std::string>& shape_names() {
    static const std::vector<std::string> names{
        "disc", "square",   "bar",   "ring",    "triangle", "diamond",    "plus",
        "x",    "T",        "L",     "2",       "5",        "semicircle", "polygon",
        "text", "gaussian", "gabor", "picture", "area"};
    return names;
}

const std::vector<std::string>& role_names() {
    static const std::vector<std::string> names{"target", "distractor", "background"};
    return names;
}

Appearance scaled(Appearance look, double factor) {
    look.size_deg *= factor;
    look.thickness_deg *= factor;
    look.height_deg *= factor;
    return look;
}

void allow_for(const Appearance& instance, SoughtObject& sought) {
    if (instance == sought.look) {
        return;
    }
    sought.extremes.resize(2, sought.look);
    const auto widen = [](auto value, auto& least, auto& most) {
        least = std::min(least, value);
        most = std::max(most, value);
    };
    for (const auto member : continuous_attributes) {
        widen(instance.*member, sought.extremes[0].*member, sought.extremes[1].*member);
    }
    for (const auto channel : color_channels) {
        widen(instance.color.*channel, sought.extremes[0].color.*channel,
              sought.extremes[1].color.*channel);
    }
}

std::vector<Appearance> variants_of(const SoughtObject& sought) {
    if (sought.extremes.size() != 2) {
        return {};
    }
    const Appearance& least = sought.extremes[0];
    Appearance most = sought.extremes[1];
    most.orientation_deg = std::min(most.orientation_deg, least.orientation_deg + 360);
    constexpr double largest_turn_deg = 10;
    const int steps =
        std::max(4, static_cast<int>(std::ceil((most.orientation_deg - least.orientation_deg) /
                                               largest_turn_deg)));
    std::vector<Appearance> variants(steps + 1, least);
    for (int step = 0; step <= steps; ++step) {
        const double share = static_cast<double>(step) / steps;
        for (const auto member : continuous_attributes) {
            variants[step].*member = std::lerp(least.*member, most.*member, share);
        }
        for (const auto channel : color_channels) {
            variants[step].color.*channel = static_cast<std::uint8_t>(
                std::lround(std::lerp(least.color.*channel, most.color.*channel, share)));
        }
    }
    return variants;
}

double shown_until_ms(const Item& item) {
    return std::min(item.offset_ms, item.removed_ms);
}

const std::string& label_of(const Item& item) {
    return item.label.empty() ? role_names()[static_cast<std::size_t>(item.role)] : item.label;
}

double go_time_ms(const Scene& scene) {
    if (scene.instruction.go == GoSignal::display) {
        return 0;
    }
    if (scene.instruction.go == GoSignal::fixation_offset) {
        return scene.fixation_point ? scene.fixation_point->offset_ms : infinity;
    }
    double time_ms = infinity;
    for (const Item& item : scene.items) {
        time_ms = item.role == Role::target ? std::min(time_ms, item.onset_ms) : time_ms;
    }
    return time_ms;
}

Scene without_removals(Scene scene) {
    for (Item& item : scene.items) {
        item.removed_ms = infinity;
    }
    return scene;
}

}  // namespace looknext

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/color.hpp"
#include "core/instruction.hpp"
#include "core/screen.hpp"
#include "core/units.hpp"

namespace looknext {

enum class Shape {
    disc,
    square,
    bar,
    ring,
    triangle,
    diamond,
    plus,
    x,
    letter_t,
    letter_l,
    digit_2,
    digit_5,
    semicircle,  ///< upright, it rests on its straight side
    polygon,     ///< regular, with a corner on top
    text,
    gaussian,
    gabor,
    picture,
    area,  ///< draws nothing: a box that is scored, such as an object within a photograph
};

/// Background items are drawn but not scored.
enum class Role { target, distractor, background };

/// The names users write, in the order of the enumerators.
const std::vector<std::string>& shape_names();
const std::vector<std::string>& role_names();

/// What an item looks like, wherever it is.
struct Appearance {
    Shape shape = Shape::disc;
    /// The full width before rotation: a bar's length, 6 sigma of a Gaussian or a Gabor, the
    /// longer side of a picture, the height of a triangle's box, of a character or of a text's
    /// capitals, the diameter of the circle through a polygon's corners.
    double size_deg = 1;
    Color color{255, 255, 255};
    double orientation_deg = 0;
    /// Above zero, only an outline this thick is drawn, inside the shape's edge.
    double stroke_deg = 0;
    /// Of a bar, of the band of a ring, and of the limbs of a cross or a character; the height of
    /// an area. Zero stands for a fifth of the size (for an area, the whole size).
    double thickness_deg = 0;
    /// Of an area or a picture, whose width is then `size_deg`. Zero leaves an area square, and a
    /// picture in its own proportions.
    double height_deg = 0;
    int sides = 0;              ///< of a polygon
    std::string text;           ///< of the shape `text`
    double cycles_per_deg = 2;  ///< Gabor
    double phase_deg = 0;       ///< Gabor
    std::string picture;        ///< absolute path
    /// The picture's near-uniform backdrop is made transparent.
    bool cut_out = false;

    friend bool operator==(const Appearance&, const Appearance&) = default;
};

struct Item {
    Appearance look;
    PointDeg position;
    Role role = Role::distractor;
    /// From 1, in the order of the experiment file. Items that are not shown leave a gap.
    int number = 0;
    double onset_ms = 0;
    double offset_ms = infinity;
    /// With this, the item is there before its onset, in this colour.
    std::optional<Color> preview_color;
    /// What the measures call it. Empty stands for its role.
    std::string label;
    /// When it was taken off the screen for having been found. That belongs to one trial's gaze:
    /// whoever repeats the display starts without it.
    double removed_ms = infinity;

    friend bool operator==(const Item&, const Item&) = default;
};

/// A picture under the items, centred, with straight edges on the screen.
struct Backdrop {
    std::string picture;  ///< absolute path
    double width_px = 0;  ///< on the screen
    double onset_ms = 0;
    double offset_ms = infinity;
    /// Its height on the screen, over the height that its own proportions would give.
    double stretch = 1;

    friend bool operator==(const Backdrop&, const Backdrop&) = default;
};

/// What the subject is told to look for.
struct SoughtObject {
    Appearance look;
    double pertinence = 1;
    /// Where its instances vary: the look with each attribute at its least, and at its most.
    std::vector<Appearance> extremes;

    friend bool operator==(const SoughtObject&, const SoughtObject&) = default;
};

/// Limits on vision that move with the gaze. What they hide takes the background colour.
struct GazeMask {
    double window_radius_deg = infinity;
    double scotoma_radius_deg = 0;

    friend bool operator==(const GazeMask&, const GazeMask&) = default;
};

/// Everything that one trial shows and asks for: enough to draw, score, replay and export it.
struct Scene {
    Screen screen;
    std::optional<Backdrop> backdrop;
    std::vector<Item> items;  ///< drawn in order
    /// Drawn on top, from before the trial (its onset is minus infinity) until its offset.
    std::optional<Item> fixation_point;
    /// Empty under the rules `free` and `odd_one`. A sought object need not be among the items.
    std::vector<SoughtObject> sought;
    GazeMask mask;
    Instruction instruction;
    /// A target goes off the screen once it is fixated.
    bool remove_found = false;

    friend bool operator==(const Scene&, const Scene&) = default;
};

/// The same look at `factor` times the size. An outline keeps its thickness.
Appearance scaled(Appearance look, double factor);

/// Widens the extremes, where need be, to take in an instance.
void allow_for(const Appearance& instance, SoughtObject& sought);

/// Looks in small steps from its one extreme to the other. None if it does not vary.
std::vector<Appearance> variants_of(const SoughtObject& sought);

/// When it goes: at its offset, or when it was found and removed.
double shown_until_ms(const Item& item);

/// Its label or, without one, the name of its role.
const std::string& label_of(const Item& item);

/// When the go signal is given: infinity on a catch trial, which has none. Latencies count from it.
double go_time_ms(const Scene& scene);

/// The scene as it was planned, before any target was found and removed.
Scene without_removals(Scene scene);

}  // namespace looknext

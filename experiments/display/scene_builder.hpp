#pragma once

#include <set>
#include <string>

#include "experiments/display/display.hpp"

namespace looknext {

inline constexpr Range any_angle{-3600, 3600};
inline constexpr Range any_position{-180, 180};
inline constexpr Range any_distance{0, 180};

/// The keys of an item's table: what it looks like and when, and where it is.
Keys item_keys();
Keys position_keys();
/// The keys of [display] that only some paradigms and layouts take.
Keys paradigm_keys();

/// Reads the keys that finish the look's shape, such as its thickness, sides or text.
void read_form(const Section& section, Appearance& look);

/// What a table says about an item, apart from its place.
struct ItemSpec {
    Item item;
    /// Its look with every continuous draw at its centre.
    Appearance type;
    /// Of a target: its looks with those draws at their ends.
    std::vector<Appearance> extremes;
    bool visible = true;
    double pertinence = 1;
    /// Where that is written, if the use of keys is being recorded.
    const Node* pertinence_key = nullptr;
    double jitter_deg = 0;
    double orientation_jitter_deg = 0;
    double size_jitter = 0;
    /// Whether reading it drew anything, so that another instance may differ.
    bool drawn = false;
};

/// By `x_deg, y_deg` or by `eccentricity_deg, angle_deg`.
PointDeg read_position(const Section& section);
/// A key's picture file, once it has proved readable.
std::string read_picture(const Section& section, std::string_view key);

/// Collects the items of one trial's display.
class SceneBuilder {
public:
    SceneBuilder(const Screen& screen, const ObjectSection& objects, const LabelCheck& labels);

    ItemSpec read_item(const Section& section, Role standard_role);
    /// For an entry with `count = 0`, whose keys are judged as if it were shown.
    void leave_out(const Section& section, Role standard_role);
    /// Makes an item's type known, and sought if it is a target. Gives its place among the types.
    std::size_t declare(const ItemSpec& spec);
    /// Declares a target of [task]. Later items that look like it are targets by default.
    void name_target(const ItemSpec& spec);
    /// Declares the item and, if it is visible, puts one jittered instance of it on the screen. A
    /// fault is reported against `origin`.
    void place(const ItemSpec& spec, PointDeg position, const Section& origin);

    Scene& scene() { return scene_; }
    Display finish(const Scope& scope);

private:
    void choose_object(const Section& section, ItemSpec& spec);

    const ObjectSection& objects_;
    const LabelCheck& labels_;
    Scene scene_;
    std::vector<Appearance> types_;
    std::vector<std::size_t> type_of_item_;
    std::vector<Appearance> named_targets_;
    /// The targets that have a `pertinence_key`.
    std::vector<ItemSpec> weighted_;
    std::set<std::size_t> objects_used_;
    int placed_ = 0;
};

/// The paradigms. Each first refuses the keys of [display] that no paradigm has.
void add_pair(const Section& display, Keys common, SceneBuilder& builder);
void add_eccentricity(const Section& display, Keys common, SceneBuilder& builder);
void add_array(const Section& display, Keys common, SceneBuilder& builder);

}  // namespace looknext

#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "experiments/display/display.hpp"
#include "experiments/file/node.hpp"

namespace looknext {

/// An experiment's classifier has a class for each item type, up to this many.
inline constexpr std::size_t max_item_types = 500;

/// What practice on an experiment's displays teaches a subject: the types of item that there are,
/// and which of them are not targets while each set of targets is sought.
class Practice {
public:
    Practice() = default;
    /// That which store() left in an experiment's root.
    explicit Practice(const Node& root);

    void add(const Display& display);
    void add(const Practice& later);
    void store(Node& root) const;

    /// In the order of first use. Collecting stops one past max_item_types.
    std::span<const Appearance> item_types() const { return item_types_; }
    /// Of all the displays with these targets, up to 64.
    std::vector<Appearance> non_targets(std::span<const SoughtObject> sought) const;
    void replace(const Appearance& type, const Appearance& changed);

private:
    /// Places in `item_types_`.
    using Types = std::vector<std::size_t>;

    Types add_types(std::span<const Appearance> types);
    void add_non_targets(Types targets, const Types& others);

    std::vector<Appearance> item_types_;
    std::map<Types, Types> non_targets_;
};

}  // namespace looknext

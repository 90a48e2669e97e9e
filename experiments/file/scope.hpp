#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/random.hpp"
#include "experiments/file/key_use.hpp"

namespace looknext {

/// The factors and variables of one trial.
using Variables = Node::Table;

/// A cell of a user's table as a value: empty, a truth value, a number or literal text.
Node cell_value(std::string_view cell, const SharedOrigin& origin, std::size_t line);

/// A row of a user's table as variables.
Variables row_variables(std::span<const std::string> columns, std::span<const std::string> cells,
                        const SharedOrigin& origin);

/// The `$names` anywhere within a value.
std::set<std::string> names_used(const Node& node);
/// The same for some tables of an experiment file, and for the rows of conditions that they may
/// refer to.
std::vector<std::string> names_used(const Node& root,
                                    std::initializer_list<std::string_view> tables);

/// Text that is equal for two trials only if the named variables are.
std::string fingerprint(const Variables& variables, std::span<const std::string> names);

/// The defaults that readers fell back on, by the table that lacked them.
class Defaults {
public:
    void note(const Node* table, std::string_view key, Node value);
    /// An empty table to note the defaults of one that `parent` lacks.
    const Node& stand_in(const Node* parent, std::string_view key);
    /// A copy of `root` with them filled in, but for those that differ between conditions.
    Node filled(const Node& root) const;

private:
    std::map<const Node*, Node::Table> noted_;
    std::map<const Node*, std::map<std::string, Node>> stand_ins_;
};

/// What the values of a file are worked out in.
struct Scope {
    const Variables& variables;
    /// Null where a value may not be drawn.
    RandomStream* random = nullptr;
    Defaults* defaults = nullptr;
    /// Continuous draws give their centre at 0, and their ends at -1 and 1: the type of an item and
    /// how far it varies, not this instance of it.
    std::optional<double> pinned;
    /// Whether anything was drawn so far.
    bool drawn = false;
    /// Null unless the reading is done to find keys that have no effect.
    KeyUse* use = nullptr;

    // These throw an InputError that holds only the cause; the caller knows the place.

    const Node& variable(std::string_view name) const;
    RandomStream& draw();
    /// Follows a lone "$name" and picks from `{ choice = [...] }`.
    const Node& resolve(const Node& node);
    /// Replaces each `$name` or `${name}` in a text, and `$$` by `$`.
    std::string interpolate(std::string_view text) const;
    /// Arithmetic on `$names`, with the draws uniform, normal, integer and choice. It may give a
    /// 'word' or a truth value too, and is empty where it has no number.
    Node evaluate(const Node& expression);
};

/// A `$name` or `${name}` within a text.
struct Reference {
    std::size_t begin = 0;
    std::size_t end = 0;
    std::string_view name;  ///< empty for `$$`
};
std::optional<Reference> next_reference(std::string_view text, std::size_t from);

/// Whether text that may be meant as it stands is `test ? a : b` or `choice(a, b)` instead.
bool chooses_a_value(const Node& text);

/// A number, a truth value, or text that spells one.
std::optional<double> numeric_value(const Node& node);

}  // namespace looknext

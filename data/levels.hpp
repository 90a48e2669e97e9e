#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

/// The values of factors, which are text. Within one source, they are equal only as written.
namespace looknext {

/// One value for each of some factors.
using Levels = std::vector<std::string>;

/// The one loose rule, for joining two sources or a typed value to a source: the keys are equal for
/// 45 and 45.0, for Left and left, and for true, yes and 1. LevelSet applies it.
std::string level_key(std::string_view level);
inline bool same_level(std::string_view a, std::string_view b) {
    return level_key(a) == level_key(b);
}

/// The distinct values of one factor in one source.
class LevelSet {
public:
    LevelSet() = default;
    explicit LevelSet(const Levels& levels);

    void add(const std::string& level);
    Levels all() const;

    /// The level that a typed value names: itself, or else the only one that is the same_level().
    /// Several of those are an InputError, which begins with `what`.
    std::optional<std::string> find(const std::string& typed, std::string_view what) const;
    /// The same for a level of `other`, or that level if it has no partner here. No two levels of
    /// `other` get the same answer.
    std::string partner_of(const std::string& level, const LevelSet& other,
                           std::string_view what) const;
    /// The partner of each level of `other`. Those without one are added.
    std::map<std::string, std::string> join(const LevelSet& other, std::string_view what);

private:
    Levels alike(const std::string& level) const;

    std::map<std::string, Levels> by_key_;
};

/// The number or the truth value that a level spells.
std::optional<double> level_number(std::string_view level);

/// The values of `wanted` among `levels`, which are those of `factors`; empty for one it lacks.
Levels pick_levels(const std::vector<std::string>& factors, const Levels& levels,
                   const std::vector<std::string>& wanted);

/// Numbers by size, then words by the alphabet.
bool level_before(const std::string& a, const std::string& b);
/// The same, factor by factor.
bool levels_before(const Levels& a, const Levels& b);

/// "gap = 200, side = left", or "all trials" without factors.
std::string describe_levels(std::span<const std::string> factors, const Levels& levels);
/// "gap=200, side=left", as it would be typed.
std::string typed_levels(std::span<const std::string> factors, const Levels& levels);

}  // namespace looknext

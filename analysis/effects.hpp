#pragma once

#include "analysis/measures/measure_table.hpp"
#include "analysis/statistics/anova.hpp"
#include "analysis/statistics/t_tests.hpp"
#include "data/table.hpp"

/// The statistics of a results section: how one measure depends on the conditions.
namespace looknext {

inline constexpr double significance_level = 0.05;

/// Some factors at one value each.
struct Condition {
    Names factors;
    Levels levels;
};

struct Effect {
    Names factors;
    /// Empty, except for a simple effect.
    Condition at;
    AnovaEffect test;
    /// For the effect of one factor: its marginal means, in the order of the levels.
    std::vector<std::pair<Condition, double>> means;

    /// By Greenhouse and Geisser's p.
    bool is_significant() const { return test.greenhouse_geisser_p < significance_level; }
};

/// `level` minus `against`.
struct LevelContrast {
    Condition level;
    Condition against;
    Condition at;
    TTest test;
    /// Over the contrasts of one factor at one `at`.
    double holm_p = 0;
};

struct Effects {
    std::string measure;
    Names within;
    Names between;
    std::size_t subjects = 0;
    /// Those who lack a value in some condition, and are left out.
    std::size_t incomplete_subjects = 0;
    /// Main effects, then interactions by their order.
    std::vector<Effect> anova;
    /// Of each factor of the largest significant interactions, at each level of the others in it.
    std::vector<Effect> simple;
    /// For each main effect and each simple effect.
    std::vector<LevelContrast> contrasts;
    /// Why there is no ANOVA, if there is none.
    std::string obstacle;
};

/// `cells` have a level for each of `factors`.
Effects effects_in(std::string measure, const Names& factors, std::span<const SubjectValues> cells);

/// Of the measures that the report's plan names or, without that, of the main ones.
std::vector<Effects> effects_in(const MeasureTable& table);

/// statistics/anova.csv, with the simple effects, and statistics/contrasts.csv.
Table anova_table(std::span<const Effects> all);
Table contrast_table(std::span<const Effects> all);

}  // namespace looknext

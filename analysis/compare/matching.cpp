#include "analysis/compare/matching.hpp"

#include <algorithm>
#include <ranges>

#include "core/error.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "data/source_levels.hpp"

namespace looknext::comparing {
namespace fs = std::filesystem;
namespace {

using Sources = std::vector<TrialSource>;

bool all_have(const Sources& sources, Names RunInfo::* list, const std::string& name) {
    return std::ranges::all_of(
        sources, [&](const TrialSource& source) { return holds(source.info().*list, name); });
}

template <class Key>
void keep_common(std::set<Key>& common, std::set<Key> own, bool is_first) {
    if (is_first) {
        common = std::move(own);
    } else {
        std::erase_if(common, [&](const Key& key) { return !own.contains(key); });
    }
}

bool share_a_scene(const Sources& sources) {
    std::set<std::uint64_t> common;
    for (const TrialSource& source : sources) {
        std::set<std::uint64_t> own;
        for (const auto reader = source.read(TrialSource::Gaze::skip); reader->next();) {
            if (const std::string id = reader->display_id(); !id.empty()) {
                own.insert(hash_text(id));
            }
        }
        keep_common(common, std::move(own), &source == sources.data());
    }
    return !common.empty();
}

void check_factors(const Sources& sources, const CompareOptions& options) {
    Names any;
    for (const TrialSource& source : sources) {
        const Names& factors = source.info().factors;
        for (const auto& [option, names] : {std::pair("by", options.conditions.value_or(Names{})),
                                            std::pair("match", options.match)}) {
            for (const std::string& name : names) {
                if (!holds(factors, name)) {
                    throw InputError("--{} {}: {} has no such factor; {}", option, name,
                                     source.name(), suggestion(name, factors));
                }
            }
        }
        add_new(any, factors);
    }
    for (const auto& wanted : options.where) {
        if (!holds(any, wanted.first)) {
            throw InputError("--where {}: no folder has this factor; {}", wanted.first,
                             suggestion(wanted.first, any));
        }
    }
}

// The value may be a list of alternatives.
Levels chosen_among(const LevelSet& levels, const std::string& factor, const std::string& typed) {
    const std::string what = "--where " + factor;
    if (const auto whole = levels.find(typed, what)) {
        return {*whole};
    }
    Levels chosen;
    for (const std::string& part : split(typed, ',')) {
        if (const auto found = levels.find(part, what)) {
            chosen.push_back(*found);
        }
    }
    return chosen;
}

// A picture is the same in another folder.
std::string file_name_in(const std::string& level) {
    return fs::path(level).has_extension() ? level.substr(level.find_last_of("/\\") + 1) : level;
}

bool file_names_differ(const Levels& levels) {
    std::set<std::string> names;
    return std::ranges::all_of(
        levels, [&](const std::string& level) { return names.insert(file_name_in(level)).second; });
}

bool names_a_task(const std::string& factor) {
    const std::string name = lower_case(factor);
    return name.contains("task") || name.contains("instruction") || name.contains("question") ||
           holds(
               Names{"target", "target_name", "target_category", "target_object", "search_target"},
               name);
}

}  // namespace

std::string sought_on_picture(const Scene& scene) {
    if (!scene.backdrop) {
        return {};
    }
    std::set<std::string> looks;
    for (const SoughtObject& sought : scene.sought) {
        const Appearance& look = sought.look;
        looks.insert(fmt::format(
            " | {} {}{} {} {:.1f}°", shape_names()[static_cast<std::size_t>(look.shape)],
            file_name_in(look.picture), look.text, format_color(look.color), look.size_deg));
    }
    for (const Item& item : scene.items) {
        if (item.role == Role::target && item.look.shape == Shape::area) {
            looks.insert(fmt::format(" | target at {}°, {}°", std::lround(item.position.x),
                                     std::lround(item.position.y)));
        }
    }
    return looks | std::views::join | std::ranges::to<std::string>();
}

Matching::Matching(const Sources& sources, const CompareOptions& options)
    : where_(options.where), display_factors_(options.match) {
    check_factors(sources, options);
    if (display_factors_.empty()) {
        choose_display_factors(sources);
    }
    choose_conditions(sources, options);
    choose_task_factors(sources);
    join_levels(sources);
    std::string examples;
    for (const TrialSource& source : sources) {
        std::set<Levels> conditions;
        std::set<std::string> displays;
        std::map<std::string, std::string> sought;
        const auto reader = source.read(TrialSource::Gaze::skip);
        while (std::optional<Trial> trial = reader->next()) {
            if (admit(*trial, &source - sources.data())) {
                conditions.insert(key_of(*trial, source.info()));
                const std::string& display =
                    *displays.insert(display_of(*trial, source.info(), "")).first;
                if (const auto scene =
                        display.empty() || targets_differ_ ? nullptr : reader->scene()) {
                    const std::string own = sought_on_picture(*scene);
                    targets_differ_ =
                        sought.try_emplace(display + task_of(*trial, source.info()).shared, own)
                            .first->second != own;
                }
            }
        }
        if (conditions.empty()) {
            throw InputError("{}: has no trials{}", source.name(),
                             where_.empty() ? "" : " with the values that --where asks for");
        }
        examples +=
            fmt::format("\n  {} has {} {}", source.name(),
                        describe_levels(conditions_, *conditions.begin()), *displays.begin());
        keep_common(shared_conditions_, std::move(conditions), &source == sources.data());
        keep_common(shared_displays_, std::move(displays), &source == sources.data());
    }
    if (shared_conditions_.empty() || shared_displays_.empty()) {
        throw InputError(
            "the folders have no {}. For example:{}",
            shared_conditions_.empty()
                ? "condition in common; --by chooses the factors, and --by none pools all trials"
                : "value of " + join(display_factors_, ", ") + " in common",
            examples);
    }
}

void Matching::choose_display_factors(const Sources& sources) {
    for (const char* name : {"scene", "image", "picture"}) {
        if (all_have(sources, &RunInfo::factors, name)) {
            display_factors_ = share_a_scene(sources) ? Names{} : Names{name};
            return;
        }
    }
}

void Matching::choose_conditions(const Sources& sources, const CompareOptions& options) {
    for (const std::string& name : options.conditions.value_or(sources[0].info().conditions)) {
        const bool suits =
            all_have(sources, &RunInfo::factors, name) && !holds(display_factors_, name);
        if ((options.conditions || suits) && !holds(conditions_, name)) {
            conditions_.push_back(name);
        }
    }
    Names pooled;
    for (const TrialSource& source : sources) {
        std::ranges::copy_if(source.info().conditions, std::back_inserter(pooled),
                             [&](const std::string& name) {
                                 return !holds(conditions_, name) && !holds(pooled, name) &&
                                        !where_.contains(name) && !holds(display_factors_, name);
                             });
    }
    if (!pooled.empty() && !options.conditions) {
        notes_.push_back(fmt::format(
            "Trials are pooled over {}, which is not a condition of the reference and a factor of "
            "all folders. --by names the conditions, and --where FACTOR=VALUE keeps one value.",
            join(pooled, ", ")));
    }
}

void Matching::choose_task_factors(const Sources& sources) {
    task_factors_ = conditions_;
    for (std::size_t source = 0; source < sources.size(); ++source) {
        for (const std::string& name : sources[source].info().factors) {
            if (!names_a_task(name) || holds(display_factors_, name)) {
                continue;
            }
            if (all_have(sources, &RunInfo::factors, name)) {
                add_once(task_factors_, name);
            } else if (holds(sources[0].info().factors, name)) {
                add_once(unshared_task_factors_, name);
            } else if (const LevelSet levels = levels_in(sources[source], {name})[0];
                       !display_factors_.empty() &&
                       (where_.contains(name) ? chosen_among(levels, name, where_.at(name))
                                              : levels.all())
                               .size() > 1) {
                mixing_.insert(source);
                notes_.push_back(
                    fmt::format("The scanpaths of {0} are not compared: it has several values of "
                                "{1}, and the reference "
                                "has no such factor. --where {1}=VALUE keeps one.",
                                sources[source].name(), name));
            }
        }
    }
}

Matching::Task Matching::task_of(const Trial& trial, const RunInfo& info) const {
    const auto text_of = [&](const Names& factors) {
        const Levels levels = pick_levels(info.factors, trial.factors, factors);
        return std::ranges::all_of(levels, &std::string::empty)
                   ? ""
                   : " | " + describe_levels(factors, levels);
    };
    return {text_of(task_factors_), text_of(unshared_task_factors_)};
}

void Matching::join_levels(const Sources& sources) {
    Names factors = task_factors_;
    add_new(factors, display_factors_);
    add_new(factors, unshared_task_factors_);
    const std::size_t joined = factors.size();
    for (const auto& wanted : where_) {
        add_once(factors, wanted.first);
    }
    std::vector<std::vector<LevelSet>> levels;
    for (const TrialSource& source : sources) {
        levels.push_back(levels_in(source, factors));
    }
    spellings_.resize(sources.size());
    for (std::size_t i = 0; i < factors.size(); ++i) {
        const std::string& factor = factors[i];
        const bool by_file_name =
            holds(display_factors_, factor) && std::ranges::all_of(levels, [&](const auto& own) {
                return file_names_differ(own[i].all());
            });
        const auto name_of = [&](const std::string& level) {
            return by_file_name ? file_name_in(level) : level;
        };
        LevelSet known;
        for (std::size_t source = 0; source < sources.size(); ++source) {
            const Names& columns = sources[source].info().factors;
            if (!holds(columns, factor)) {
                continue;
            }
            const LevelSet& own = levels[source][i];
            const Levels kept =
                where_.contains(factor) ? chosen_among(own, factor, where_.at(factor)) : own.all();
            LevelSet names;
            for (const std::string& level : kept) {
                names.add(name_of(level));
            }
            const Spelling partners =
                i < joined ? known.join(names, sources[source].name() + ": " + factor) : Spelling{};
            Spelling& spelling = spellings_[source][place_in(columns, factor)];
            for (const std::string& level : kept) {
                spelling[level] = i < joined ? partners.at(name_of(level)) : level;
            }
        }
    }
}

Levels Matching::key_of(const Trial& trial, const RunInfo& info) const {
    return pick_levels(info.factors, trial.factors, conditions_);
}

bool Matching::admit(Trial& trial, std::size_t source) const {
    for (const auto& [column, spelling] : spellings_[source]) {
        const auto found = spelling.find(trial.factors[column]);
        if (found == spelling.end()) {
            return false;
        }
        trial.factors[column] = found->second;
    }
    return true;
}

bool Matching::is_shared(const Trial& trial, const RunInfo& info) const {
    return shared_conditions_.contains(key_of(trial, info)) &&
           shared_displays_.contains(display_of(trial, info, ""));
}

std::string Matching::display_of(const Trial& trial, const RunInfo& info,
                                 const std::string& scene_id) const {
    if (display_factors_.empty()) {
        return scene_id;
    }
    return join(pick_levels(info.factors, trial.factors, display_factors_), " | ");
}

}  // namespace looknext::comparing

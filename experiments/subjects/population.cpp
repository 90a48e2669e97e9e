#include "experiments/subjects/population.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/lists.hpp"
#include "core/text.hpp"
#include "experiments/file/section.hpp"

namespace looknext {
namespace {

constexpr Range any_number{-infinity, infinity};

bool is_number(const Parameter& parameter) {
    return std::holds_alternative<double>(parameter.default_value);
}

ParameterValue read_value(const Section& section, const Parameter& parameter) {
    if (is_number(parameter)) {
        return section.number(parameter.name, {parameter.min, parameter.max});
    }
    if (std::holds_alternative<std::string>(parameter.default_value)) {
        return parameter.choices[section.choice(parameter.name, parameter.choices)];
    }
    if (std::holds_alternative<std::vector<double>>(parameter.default_value)) {
        return section.numbers(parameter.name, any_number);
    }
    return section.texts(parameter.name);
}

Node node_of(const ParameterValue& value) {
    return std::visit(
        [](const auto& alternative) {
            if constexpr (requires { Node{alternative}; }) {
                return Node{alternative};
            } else {
                Node::List list;
                for (const auto& element : alternative) {
                    list.push_back({element});
                }
                return Node{std::move(list)};
            }
        },
        value);
}

// One file often serves several observers, so a parameter that only others have is passed over.
const Parameter* find_parameter(const Section& section, const std::string& key,
                                Population& population) {
    if (holds(population.kind->retired, key)) {
        section.fail(
            key, fmt::format(
                     "{} no longer has this parameter; CHANGELOG.md says what has taken its place",
                     population.kind->name));
    }
    const auto has_key = [&](const std::string& name) {
        return ParameterSet(find_observer(name).parameters).has(key);
    };
    if (!population.mean.has(key) && std::ranges::any_of(observer_names(), has_key)) {
        population.notes.push_back(fmt::format(
            "The observer {} has no parameter {}, so that setting does not apply to it.",
            population.kind->name, key));
        section.keep(std::array<std::string_view, 1>{key});
        return nullptr;
    }
    return section.blame(key, [&] { return &population.mean.row(key); });
}

void read_means(const Section& section, std::initializer_list<std::string> own_keys,
                Population& population) {
    for (const auto& [key, node] : section.entries()) {
        if (holds(own_keys, key)) {
            continue;
        }
        if (const std::string near = suggestion(key, {own_keys.begin(), own_keys.size()});
            near.starts_with("did you mean") && !population.mean.has(key) && key.size() > 4) {
            section.fail(
                key, fmt::format("unknown key; {} and the parameters that `looknext list {}` shows",
                                 near, population.kind->name));
        }
        if (const Parameter* parameter = find_parameter(section, key, population);
            parameter != nullptr && section.has(key)) {
            ParameterValue value = read_value(section, *parameter);
            section.blame(parameter->name,
                          [&] { population.mean.set(parameter->name, std::move(value)); });
            for (auto& individual : population.individuals) {
                individual.second.erase(key);
            }
        }
    }
}

void read_spreads(const Section& section, Population& population, bool differ = true) {
    for (const auto& [key, node] : section.entries()) {
        if (const Parameter* parameter = find_parameter(section, key, population)) {
            if (!is_number(*parameter)) {
                section.fail(key,
                             "only a parameter that is one number can differ between subjects");
            }
            population.spread[key] = section.number(key, {0, 1e6}, 0);
            if (!differ) {
                section.discount({key}, "subjects_differ = false gives every subject the means");
            } else if (parameter->scale != ParameterScale::linear &&
                       population.mean.number(key) == 0) {
                section.discount({key},
                                 "on this parameter's scale, a mean of 0 holds for every subject");
            }
        }
    }
}

void read_parameter_file(Node root, Population& population) {
    if (const Names gone = drop_retired(root, *population.kind); !gone.empty()) {
        population.notes.push_back(
            fmt::format("{} is of an earlier {}, which had the parameters {}. They are left out, "
                        "and the rest is taken. Fit again, as the best values have moved.",
                        root.origin->name, population.kind->name, join(gone, ", ")));
    }
    const FixedSection file(root);
    if (file.integer("format_version", {1, 1e6}) > parameter_file_version) {
        file.fail("format_version", "this file needs a later release of looknext");
    }
    file.allow({"format_version", "model", "fitted_on", "mean", "spread", "subjects", "fit"});
    if (file.text("model") != population.kind->name) {
        file.fail("model",
                  fmt::format("the experiment's observer is {}; set observer.model to match",
                              population.kind->name));
    }
    population.fitted_on = file.has("fitted_on") ? file.value("fitted_on")->text() : "";
    read_means(file.section("mean"), {}, population);
    read_spreads(file.section("spread"), population);
    const Section subjects = file.section("subjects");
    for (const Node::Entry& subject : subjects.entries()) {
        const Section values = subjects.section(subject.key);
        for (const Node::Entry& entry : values.entries()) {
            const Parameter* parameter =
                values.blame(entry.key, [&] { return &population.mean.row(entry.key); });
            population.individuals[subject.key][entry.key] =
                values.number(entry.key, {parameter->min, parameter->max});
        }
    }
}

std::string toml_string(const std::string& text) {
    return to_json({text});  // a JSON string is a TOML string
}

}  // namespace

double to_scale(const Parameter& parameter, double value) {
    constexpr double tiny = 1e-9;
    if (parameter.scale == ParameterScale::logit) {
        const double share =
            std::clamp((value - parameter.min) / (parameter.max - parameter.min), tiny, 1 - tiny);
        return std::log(share / (1 - share));
    }
    return parameter.scale == ParameterScale::log ? std::log(std::max(value, tiny)) : value;
}

double from_scale(const Parameter& parameter, double scaled) {
    double value = parameter.scale == ParameterScale::log ? std::exp(scaled) : scaled;
    if (parameter.scale == ParameterScale::logit) {
        value = std::lerp(parameter.min, parameter.max, 1 / (1 + std::exp(-scaled)));
    }
    return std::clamp(parameter.whole ? std::round(value) : value, parameter.min, parameter.max);
}

ParameterSet Population::draw(std::uint64_t seed, const std::string& subject) const {
    ParameterSet parameters = mean;
    for (const auto& [name, sd] : spread) {
        // On the log and logit scales, a mean at the very end of the range switches a mechanism
        // off.
        const Parameter& parameter = mean.row(name);
        const double center = mean.number(name);
        if (sd > 0 && (parameter.scale == ParameterScale::linear || center != 0)) {
            const double z = RandomStream(seed, hash_text(subject), 0, name).normal();
            parameters.set(name, from_scale(parameter, to_scale(parameter, center) + sd * z));
        }
    }
    if (const auto individual = individuals.find(subject); individual != individuals.end()) {
        for (const auto& [name, value] : individual->second) {
            parameters.set(name, value);
        }
    }
    return parameters;
}

std::vector<std::string> Population::varied() const {
    std::vector<std::string> names;
    for (const Parameter& parameter : kind->parameters) {
        const auto sd = spread.find(parameter.name);
        if ((sd != spread.end() && sd->second > 0) ||
            std::ranges::any_of(individuals, [&](const auto& individual) {
                return individual.second.contains(parameter.name);
            })) {
            names.push_back(parameter.name);
        }
    }
    return names;
}

Names drop_retired(Node& settings, const ObserverKind& kind) {
    Names gone;
    auto* table = std::get_if<Node::Table>(&settings.value);
    if (table == nullptr) {
        return gone;
    }
    for (const std::string& name : kind.retired) {
        if (settings.find(name) != nullptr) {
            settings.erase(name);
            gone.push_back(name);
        }
    }
    for (Node::Entry& entry : *table) {
        add_new(gone, drop_retired(entry.node, kind));
    }
    return gone;
}

Population default_population(const ObserverKind& kind) {
    return {&kind, ParameterSet(kind.parameters), kind.spread, {}, kind.fitted_on};
}

Population read_population(const Section& observer) {
    const std::vector<std::string> names = observer_names();
    const std::size_t standard = std::ranges::find(names, default_observer().name) - names.begin();
    Population population =
        default_population(find_observer(names[observer.choice("model", names, standard)]));
    if (const Node* table = observer.written("parameters");
        table != nullptr && table->as<Node::Table>() != nullptr) {
        observer.keep(std::array<std::string_view, 1>{"parameters"});
        read_parameter_file(*table, population);
    } else if (observer.has("parameters")) {
        const std::filesystem::path file = observer.path("parameters");
        const std::string text = observer.blame("parameters", [&] { return read_toml_text(file); });
        read_parameter_file(parse_toml(text, origin_of({file.string(), file.parent_path()})),
                            population);
        population.input_files.push_back(file);
    }
    read_means(observer, {"model", "parameters", "spread", "subjects_differ", "individuals"},
               population);
    const bool differ = observer.flag("subjects_differ", true);
    read_spreads(observer.section("spread"), population, differ);
    if (!differ) {
        population.spread.clear();
    }
    const bool as_individuals = observer.flag("individuals", false);
    if (population.individuals.empty()) {
        observer.discount({"individuals"}, "no parameter file gives values for single people");
    }
    if (!as_individuals) {
        population.individuals.clear();
    }
    for (const Parameter& parameter : population.kind->parameters) {
        if (!std::ranges::any_of(population.individuals, [&](const auto& one) {
                return one.second.contains(parameter.name);
            })) {
            observer.note_default(parameter.name, node_of(population.mean.value(parameter.name)));
        }
    }
    for (const auto& [name, sd] : population.spread) {
        observer.section("spread").note_default(name, {sd});
    }
    observer.blame("", [&] { population.kind->make(population.mean); });
    return population;
}

std::string format_population(const Population& population,
                              const std::map<std::string, std::string>& remarks) {
    std::string text = fmt::format("format_version = {}\nmodel = {}\nfitted_on = {}\n\n[mean]\n",
                                   parameter_file_version, toml_string(population.kind->name),
                                   toml_string(population.fitted_on));
    for (const Parameter& parameter : population.kind->parameters) {
        const std::string line = fmt::format("{} = {}", parameter.name,
                                             format_value(population.mean.value(parameter.name)));
        const auto remark = remarks.find(parameter.name);
        text += remark != remarks.end() ? fmt::format("{:<36}  # {}\n", line, remark->second)
                                        : line + '\n';
    }
    text += "\n# Standard deviations between subjects, on the scale that `looknext list " +
            population.kind->name + "` gives.\n[spread]\n";
    for (const auto& [name, sd] : population.spread) {
        text += fmt::format("{} = {}\n", name, sd);
    }
    for (const auto& [label, values] : population.individuals) {
        text += fmt::format("\n[subjects.{}]\n", toml_string(label));
        for (const auto& [name, value] : values) {
            text += fmt::format("{} = {}\n", name, value);
        }
    }
    return text;
}

}  // namespace looknext

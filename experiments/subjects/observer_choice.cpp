#include "experiments/subjects/observer_choice.hpp"

#include "core/text.hpp"
#include "experiments/file/section.hpp"

namespace looknext {

std::string_view observer_key(std::string_view key) {
    constexpr std::string_view prefix = "observer.";
    return key.substr(key.starts_with(prefix) ? prefix.size() : 0);
}

void apply_to_observer(Experiment& experiment, const Names& settings) {
    for (const std::string& setting : settings) {
        const SharedOrigin origin =
            origin_of({"--set " + setting, std::filesystem::current_path()});
        const auto [key, value] = parse_assignment(setting).value_or(Assignment{});
        Node& place =
            node_at(experiment.root, fmt::format("observer.{}", observer_key(key)), origin);
        const bool bracketed = value.starts_with('[') && value.ends_with(']');
        const bool quoted = value.starts_with('"') && value.find('"', 1) == value.size() - 1;
        if (!bracketed && (quoted || value.starts_with('{') || !holds(value, ','))) {
            place = typed_value(value, origin);
            continue;
        }
        Node::List list;
        for (const std::string& item :
             comma_list(bracketed ? value.substr(1, value.size() - 2) : value)) {
            if (!item.empty()) {
                list.push_back(typed_value(item, origin));
            }
        }
        place = {std::move(list), origin};
    }
}

Population choose_observer(const Names& settings, const std::string& evidence) {
    Experiment experiment;
    apply_to_observer(experiment, settings);
    const FixedSection root(experiment.root);
    const Section observer = root.section("observer");
    Population chosen = read_population(observer);
    for (const Node::Entry& entry : observer.entries()) {
        if (entry.key != "model" && entry.key != "parameters") {
            observer.blame(entry.key, [&] { chosen.mean.row(entry.key); });
        }
    }
    if (!evidence.empty() && chosen.mean.has("evidence") && !observer.has("evidence")) {
        chosen.mean.set("evidence", evidence);
    }
    return chosen;
}

Population choose_learner(const Names& settings) {
    Population chosen = choose_observer(settings, "network");
    if (!chosen.kind->make(chosen.mean)->learns_objects()) {
        throw InputError("the observer {} does not learn objects{}", chosen.kind->name,
                         chosen.mean.has("evidence") ? " unless evidence = \"network\"" : "");
    }
    return chosen;
}

Table parameter_reference(const ObserverKind& kind) {
    constexpr std::array scales{"linear", "log", "logit"};
    Table table({"parameter", "unit", "default", "spread", "scale", "range", "meaning",
                 "changes_perception", "source"},
                Table::Precision::exact);
    for (const Parameter& row : kind.parameters) {
        const auto spread = kind.spread.find(row.name);
        table.add({row.name, row.unit, format_value(row.default_value),
                   spread != kind.spread.end() ? spread->second : 0,
                   scales[std::to_underlying(row.scale)], allowed_values(row), row.meaning,
                   row.changes_perception() ? "true" : "false", row.source});
    }
    return table;
}

}  // namespace looknext

#include "experiments/objects/chosen_observer.hpp"

#include "core/error.hpp"
#include "core/text.hpp"
#include "experiments/subjects/population.hpp"

namespace looknext {

std::pair<std::string, std::string> split_setting(std::string_view setting) {
    const std::size_t sign = setting.find('=');
    if (sign == std::string_view::npos) {
        throw InputError("'{}': write KEY=VALUE, such as observer.f_map=32", setting);
    }
    std::string_view key = trim(setting.substr(0, sign));
    if (constexpr std::string_view prefix = "observer."; key.starts_with(prefix)) {
        key.remove_prefix(prefix.size());
    }
    return {std::string(key), std::string(trim(setting.substr(sign + 1)))};
}

ChosenObserver choose_observer(std::span<const std::string> settings,
                               std::string_view fallback_model,
                               std::string_view fallback_evidence) {
    std::string model(fallback_model);
    std::vector<std::pair<std::string, std::string>> values;
    for (const std::string& setting : settings) {
        auto [key, value] = split_setting(setting);
        if (key == "model") {
            std::erase(value, '"');
            model = value;
        } else {
            values.emplace_back(key, value);
        }
    }
    const ObserverKind& kind = find_observer(model);
    ParameterSet parameters = default_population(kind).mean;
    if (!fallback_evidence.empty() && parameters.has("evidence")) {
        parameters.set_from_text("evidence", fallback_evidence);
    }
    try {
        for (const auto& [key, value] : values) {
            parameters.set_from_text(key, value);
        }
    } catch (const InputError& error) {
        throw InputError("observer {}: {}", kind.name, error.what());
    }
    return {kind, std::move(parameters)};
}

ChosenObserver choose_learner(std::span<const std::string> settings,
                              std::string_view fallback_model) {
    ChosenObserver chosen = choose_observer(settings, fallback_model, "network");
    if (!chosen.make()->learns_objects()) {
        throw InputError("the observer {} does not learn objects{}", chosen.kind.name,
                         chosen.parameters.has("evidence") ? " unless evidence = \"network\"" : "");
    }
    return chosen;
}

}  // namespace looknext

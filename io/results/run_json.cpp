#include "io/results/run_json.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/json.hpp"
#include "core/lists.hpp"
#include "core/version.hpp"
#include "io/results/folder_paths.hpp"
#include "stimuli/scene_json.hpp"

namespace looknext {

NLOHMANN_JSON_SERIALIZE_ENUM(Limit::Kind, {{Limit::Kind::within, "within"},
                                           {Limit::Kind::rms, "rms"},
                                           {Limit::Kind::rms_of_steps, "rms_of_steps"},
                                           {Limit::Kind::steps_within, "steps_within"},
                                           {Limit::Kind::sd_within, "sd_within"},
                                           {Limit::Kind::minus, "minus"},
                                           {Limit::Kind::over, "over"},
                                           {Limit::Kind::exceeds, "exceeds"}})

// JSON has no infinity, so an open end of a range is left out.
void to_json(nlohmann::json& json, const Limit& limit) {
    json = {{"kind", limit.kind}, {"at", limit.at}, {"other", limit.other}};
    for (const auto& [key, end] : {std::pair{"low", limit.low}, {"high", limit.high}}) {
        if (std::isfinite(end)) {
            json[key] = end;
        }
    }
}

void from_json(const nlohmann::json& json, Limit& limit) {
    limit = {json.at("kind"), json.value("low", -infinity), json.value("high", infinity),
             json.at("at"), json.at("other")};
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(ReferenceCurve, label, source, series, x, mean, sem,
                                                words)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(FigureStyle, x_title, y_title, x_range, y_range,
                                                width_mm, height_mm, error_bars)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Wording, titles, levels)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(FigurePlan, title, measure, x, by, where, status,
                                                expect, caption, references, limits, effect, source,
                                                panels, style)

namespace {

template <class Value>
Json or_null(const std::optional<Value>& value) {
    return value ? Json(*value) : Json();
}

template <class Value>
void get_optional(const Json& json, std::optional<Value>& value) {
    if (!json.is_null()) {
        value = json.get<Value>();
    }
}

// A figure's `by` and a curve's `series` are stored as a string, unless they have several parts.
Json converted(Json figures, void (*convert)(Json&)) {
    for (Json& figure : figures) {
        convert(figure.at("by"));
        for (Json& reference : figure.at("references")) {
            convert(reference.at("series"));
        }
    }
    return figures;
}

void unpack(Json& names) {
    if (names.is_string()) {
        names = names.get<std::string>().empty() ? Json::array() : Json::array({names});
    }
}

void pack(Json& names) {
    if (names.size() < 2) {
        names = names.empty() ? "" : names[0].get<std::string>();
    }
}

RunInfo info_from(const Json& json) {
    check_format("format", json.at("format"), results_format);
    RunInfo info;
    json.at("name").get_to(info.name);
    json.at("simulated").get_to(info.simulated);
    json.at("source").get_to(info.source);
    get_optional(json.at("seed"), info.seed);
    info.screen_known = !json.at("screen").is_null();
    if (info.screen_known) {
        info.screen = scene_from_document({{"screen", json.at("screen")}}).screen;
    }
    json.at("factors").get_to(info.factors);
    json.at("conditions").get_to(info.conditions);
    info.experiment_json = json.at("experiment").dump();
    json.at("input_hashes").get_to(info.input_hashes);
    json.at("notes").get_to(info.notes);
    const Json& rules = json.at("rules");
    rules.at("min_amplitude_deg").get_to(info.rules.min_amplitude_deg);
    get_optional(rules.at("hit_radius_deg"), info.rules.hit_radius_deg);
    rules.at("hit_angle_deg").get_to(info.rules.hit_angle_deg);
    rules.at("latency_quantiles").get_to(info.rules.latency_quantiles);
    const Json& report = json.at("report");
    info.report = {report.at("title"),
                   report.at("description"),
                   converted(report.at("figures"), unpack),
                   report.at("companions"),
                   report.value("scorecard", Names{}),
                   report.value("wording", Wording{}),
                   report.value("tests", Names{}),
                   report.value("landings", "")};
    info.arithmetic = json.value("arithmetic", "");
    return info;
}

}  // namespace

void check_format(std::string_view key, const Json& version, int latest) {
    if (!version.is_number_integer() || version < 1 || version > latest) {
        throw InputError("{} = {}: this needs a later release of looknext; this one reads up to {}",
                         key, version.dump(), latest);
    }
}

Json run_document(const RunInfo& info) {
    Json json;
    json["format"] = results_format;
    json["version"] = std::string(product_version());
    json["name"] = info.name;
    json["simulated"] = info.simulated;
    json["source"] = info.source;
    json["seed"] = or_null(info.seed);
    json["screen"] = info.screen_known
                         ? parse_json(scene_to_json({.screen = info.screen})).at("screen")
                         : Json();
    json["factors"] = info.factors;
    json["conditions"] = info.conditions;
    json["experiment"] = parse_json(info.experiment_json);
    json["input_hashes"] = info.input_hashes;
    json["notes"] = info.notes;
    Json& rules = json["rules"];
    rules["min_amplitude_deg"] = info.rules.min_amplitude_deg;
    rules["hit_radius_deg"] = or_null(info.rules.hit_radius_deg);
    rules["hit_angle_deg"] = info.rules.hit_angle_deg;
    rules["latency_quantiles"] = info.rules.latency_quantiles;
    json["report"] = {{"title", info.report.title},
                      {"description", info.report.description},
                      {"figures", converted(info.report.figures, pack)},
                      {"companions", info.report.comparison_observers},
                      {"scorecard", info.report.scorecard},
                      {"wording", info.report.wording},
                      {"tests", info.report.tests},
                      {"landings", info.report.landings}};
    json["arithmetic"] = info.arithmetic;
    return parse_json(json_text(json));  // which mends text that is not UTF-8
}

RunInfo run_info_from(const Json& json) {
    try {
        return info_from(json);
    } catch (const Json::exception& error) {
        throw InputError("not the description of a run: {:.300}", error.what());
    }
}

Json with_paths(Json json, const std::function<std::string(const std::string&)>& new_path) {
    const auto change = [&](Json& holder, const char* key) {
        if (holder.contains(key) && holder[key].is_string()) {
            holder[key] = new_path(holder[key]);
        }
    };
    const Json hashes = std::exchange(json.at("input_hashes"), Json::object());
    for (const auto& entry : hashes.items()) {
        json["input_hashes"][new_path(entry.key())] = entry.value();
    }
    change(json.at("experiment"), "folder");
    if (const Json::json_pointer types("/experiment/item_types/sought"); json.contains(types)) {
        for (Json& type : json[types]) {
            change(type, "picture");
        }
    }
    return json;
}

void write_run_document(const std::filesystem::path& file, const Json& json) {
    const FolderPaths paths(file.parent_path());
    write_file(
        file,
        json_text(with_paths(json, [&](const std::string& path) { return paths.stored(path); }),
                  2) +
            '\n');
}

Json read_run_document(const std::filesystem::path& file) {
    const std::string text = read_file(file, 256 << 20);
    try {
        Json json = parse_json(text);
        run_info_from(json);
        const FolderPaths paths(file.parent_path());
        return with_paths(std::move(json),
                          [&](const std::string& path) { return paths.located(path); });
    } catch (const InputError& error) {
        throw InputError("{}: {}", file.string(), error.what());
    }
}

}  // namespace looknext

#include "cli/options/import_options.hpp"

#include "cli/options/experiment_requests.hpp"
#include "cli/options/rule_options.hpp"
#include "core/error.hpp"
#include "experiments/recorded_displays.hpp"
#include "io/import/context.hpp"

namespace looknext::cli {
namespace {

template <class Value>
std::optional<Value> choice(const Arguments& arguments, std::string_view option,
                            const std::vector<std::pair<std::string, Value>>& choices) {
    if (!arguments.has(option)) {
        return std::nullopt;
    }
    const std::string word = lower_case(arguments.text(option));
    std::vector<std::string> names;
    for (const auto& [name, value] : choices) {
        if (name == word) {
            return value;
        }
        names.push_back(name);
    }
    throw InputError("--{} {}: {}", option, word, suggestion(word, names));
}

Geometry geometry(const Arguments& arguments) {
    Geometry given;
    if (arguments.has("pixels-per-degree")) {
        given.pixels_per_degree = arguments.number("pixels-per-degree", 0.1, 10000);
    }
    if (arguments.has("pixels")) {
        const auto [width, height] = arguments.pair("pixels", 'x');
        given.pixels = stated_pixels("--pixels", width, height);
    }
    if (arguments.has("width-cm") || arguments.has("distance-cm")) {
        if (given.pixels_per_degree) {
            throw InputError("give either --pixels-per-degree, or --width-cm and --distance-cm");
        }
        given.physical = {arguments.number("width-cm", 1, 10000),
                          arguments.number("distance-cm", 1, 10000)};
    }
    return given;
}

Axes axes(const Arguments& arguments) {
    using enum Axes::Unit;
    using enum Axes::Origin;
    return {choice<Axes::Unit>(arguments, "units",
                               {{"px", px},
                                {"deg", deg},
                                {"share", share},
                                {"norm", norm},
                                {"height", height},
                                {"cm", cm},
                                {"mm", mm}}),
            choice<Axes::Origin>(arguments, "origin",
                                 {{"top-left", top_left},
                                  {"bottom-left", bottom_left},
                                  {"center", center},
                                  {"centre", center}}),
            choice<bool>(arguments, "y-axis", {{"up", true}, {"down", false}})};
}

std::optional<char> separator(const Arguments& arguments) {
    if (const std::string sign = arguments.text_or("separator", "");
        sign.size() == 1 && sign != "\"") {
        return sign[0];
    }
    return choice<char>(
        arguments, "separator",
        {{"tab", '\t'}, {"\\t", '\t'}, {"space", ' '}, {"comma", ','}, {"semicolon", ';'}});
}

void read_joins(const Arguments& arguments, const Experiment& experiment, ImportOptions& import) {
    for (const auto& [name, column] : arguments.assignments("map")) {
        import.mappings.push_back({name, column});
    }
    for (const auto& [column, value] : arguments.assignments("where")) {
        const bool negated = column.ends_with('!');
        import.filters.push_back(
            {std::string(trim(column.substr(0, column.size() - (negated ? 1 : 0)))), value,
             negated});
    }
    for (const auto& [option, needed] : {std::pair{"set", "experiment"}, {"log-key", "log"}}) {
        if (arguments.has(option) && !arguments.has(needed)) {
            throw InputError("--{} needs --{}", option, needed);
        }
    }
    if (arguments.has("experiment")) {
        import.experiment = display_source(with_settings(experiment, arguments));
    }
    const std::vector<std::string> logs = arguments.all("log");
    import.logs.assign(logs.begin(), logs.end());
    if (arguments.has("log-key")) {
        const std::string& key = arguments.text("log-key");
        const auto [name, column] = parse_assignment(key).value_or(Assignment{key, key});
        import.log_key = {name, column};
    }
    import.item_table = arguments.text_or("items", "");
    import.pictures = arguments.text_or("pictures", "");
    import.target_area = arguments.text_or("target-area", import.target_area);
}

ImportOptions typed_options(const Arguments& arguments, const Experiment& experiment) {
    ImportOptions import{
        .files = {arguments.operands().begin(), arguments.operands().end()},
        .format = arguments.text_or("format", ""),
        .encoding = arguments.text_or("encoding", "UTF-8"),
        .separator = separator(arguments),
        .geometry = geometry(arguments),
        .axes = axes(arguments),
        .eye = choice<Eye>(arguments, "eye", {{"left", Eye::left}, {"right", Eye::right}}),
        .trial_start = arguments.text_or("trial-start", ""),
        .trial_end = arguments.text_or("trial-end", ""),
        .onset = arguments.text_or("onset", ""),
        .onset_delay = arguments.text_or("onset-delay-ms", ""),
        .ms_per_time_unit =
            choice<double>(arguments, "time-unit", {{"s", 1000}, {"ms", 1}, {"us", 0.001}}),
        .detect_events = arguments.has("detect-events"),
        .min_fixation_ms = arguments.number_or("min-fixation-ms", 0, 10000, 0),
        .subject = arguments.text_or("subject", ""),
        .message_patterns = arguments.all("message-pattern"),
        .file_pattern = arguments.text_or("file-pattern", ""),
        .name = arguments.text_or("name", ""),
        .simulated = arguments.has("simulated"),
    };
    if (arguments.has("header-row")) {
        import.header_line = arguments.integer("header-row", 1, 1000000);
    }
    read_joins(arguments, experiment, import);
    import.rules = changed_rules(import.experiment ? import.experiment->info.rules : MeasureRules{},
                                 arguments);
    if (arguments.has("conditions")) {
        import.conditions = arguments.list("conditions");
    }
    for (const Option& option : import_options()) {
        for (const std::string& value : arguments.all(option.name)) {
            if (option.name != "out" && option.name != "force") {
                import.typed.emplace_back(trim(fmt::format("--{} {}", option.name, value)));
            }
        }
    }
    return import;
}

Imported import_for_study(const Arguments& arguments, const Experiment& study,
                          const Monitor& monitor) {
    for (const Option& option : import_options()) {
        if (arguments.has(option.name) &&
            !holds(Names{"study", "set", "out", "force"}, option.name)) {
            throw InputError(
                "--{} has no effect with --study, whose table [data] says how to import",
                option.name);
        }
    }
    if (arguments.operands().size() != 1) {
        throw InputError("--study takes one folder, which holds the folder of its data set");
    }
    return import_study(with_settings(study, arguments), arguments.operands()[0], monitor);
}

}  // namespace

std::vector<Option> import_options() {
    return with_rule_options({
        {"out", "DIR", "the results folder (default: a fresh one under results/)"},
        {"force", "", "replace the results in that folder"},
        {"format", "NAME", "such as asc, tobii, bids, gazepoint or table (default: by content)"},
        {"encoding", "NAME", "of text without a byte-order mark, such as windows-1252 (UTF-8)"},
        {"separator", "SIGN",
         "of a table's cells: one character, tab or space (default: by content)"},
        {"header-row", "N", "the line of a table's column names (default: by content)"},
        {"pixels", "WxH", "the screen's size, such as 1024x768"},
        {"pixels-per-degree", "N", "the screen's scale"},
        {"width-cm", "W", "the screen's width, with --distance-cm"},
        {"distance-cm", "D", "the viewing distance"},
        {"units", "UNIT",
         "of positions: px, deg, cm, mm, share (of the screen), or PsychoPy's norm or height"},
        {"origin", "PLACE", "of positions: top-left, or with y up bottom-left or center"},
        {"y-axis", "up|down", "where y grows, if not as --origin has it"},
        {"eye", "left|right", "the eye to take where both were recorded (left)"},
        {"trial-start", "TEXT", "the message or event that opens a trial"},
        {"trial-end", "TEXT", "the message or event that closes it"},
        {"onset", "TEXT", "the message, event or column that gives time 0"},
        {"onset-delay-ms", "N", "time 0 is this long after that; N may name a variable"},
        {"time-unit", "s|ms|us", "of samples' timestamps that state none"},
        {"detect-events", "", "find saccades in the raw samples although the file has events"},
        {"min-fixation-ms", "MS", "drop shorter fixations (0)"},
        {"subject", "NAME", "for files that name none (default: the file's name)"},
        {"map", "NAME=COLUMN", "take a gaze field or a factor from this column or variable", true},
        {"message-pattern", "TEXT", "take factors from messages, as in 'cue {side} {soa}'", true},
        {"file-pattern", "TEXT", "take them from file names, as in '{subject}_{image}'"},
        {"where", "COLUMN=VALUE", "keep only these trials; != leaves them out", true},
        {"experiment", "FILE_OR_NAME", "attach this experiment's displays, rules and report plan"},
        {"set", "KEY=VALUE", "override a key of that experiment", true},
        {"study", "FILE_OR_NAME",
         "import the data set that this study names, from a folder of data sets"},
        {"log", "FILE", "a PsychoPy or OpenSesame log with the trials' variables", true},
        {"log-key", "NAME[=COLUMN]",
         "the variable that finds a trial's log row (default: in order)"},
        {"items", "FILE", "a table of the items that each trial showed"},
        {"pictures", "DIR", "where the pictures and interest-area files of a recording are"},
        {"target-area", "LABEL", "interest areas whose label begins so are targets (target)"},
        {"conditions", "A,B", "the factors that split the summary; \"\" for none"},
        {"name", "NAME", "what reports call these data"},
        {"simulated", "", "mark the data as a model's output"},
    });
}

Imported import_operands(const Arguments& arguments, const Experiment& experiment,
                         const Monitor& monitor) {
    return arguments.has("study")
               ? import_for_study(arguments, experiment, monitor)
               : import_recordings(typed_options(arguments, experiment), monitor);
}

}  // namespace looknext::cli

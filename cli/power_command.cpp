#include "cli/run_request.hpp"
#include "cli/run_result.hpp"
#include "core/text.hpp"
#include "experiments/power/power.hpp"

namespace looknext::cli {
namespace {

std::vector<std::size_t> counts_in(const Arguments& arguments, std::string_view option, long least,
                                   long most) {
    std::vector<std::size_t> counts;
    for (const std::string& part : split(arguments.text(option), ',')) {
        counts.push_back(
            Arguments({}, {{std::string(option), {part}}}).integer(option, least, most));
    }
    return counts;
}

// NAME, or NAME=VALUE.
std::pair<std::string, std::optional<std::string>> name_and_value(std::string_view text) {
    const std::size_t sign = text.find('=');
    if (sign == std::string_view::npos) {
        return {std::string(trim(text)), {}};
    }
    return {std::string(trim(text.substr(0, sign))), std::string(trim(text.substr(sign + 1)))};
}

PowerRequest power_request(const Arguments& arguments) {
    if (arguments.has("trend") == arguments.has("contrast")) {
        throw InputError("give either --contrast FACTOR=A,B or --trend FACTOR");
    }
    PowerRequest request{.experiment = arguments.operands()[0],
                         .settings = experiment_settings(arguments),
                         .measure = arguments.text("measure"),
                         .trend = arguments.has("trend")};
    const auto [factor, levels] =
        name_and_value(arguments.text(request.trend ? "trend" : "contrast"));
    request.factor = factor;
    for (const std::string& level : levels ? split(*levels, ',') : Levels{}) {
        request.levels.emplace_back(trim(level));
    }
    for (const std::string& text : arguments.all("where")) {
        const auto [name, level] = name_and_value(text);
        if (!level || !request.where.emplace(name, *level).second) {
            throw InputError("--where {}: allowed: FACTOR=VALUE, once for each factor", text);
        }
    }
    if (arguments.has("subjects")) {
        request.subjects = counts_in(arguments, "subjects", 2, 10'000);
    }
    if (arguments.has("repeats")) {
        request.repeats = counts_in(arguments, "repeats", 1, max_trials_per_subject);
    }
    if (arguments.has("seed")) {
        request.settings.push_back("seed=" + arguments.text("seed"));
    }
    request.alpha = arguments.number_or("alpha", 1e-6, 0.5, request.alpha);
    request.experiments =
        arguments.integer_or("experiments", 20, 100'000, static_cast<long>(request.experiments));
    return request;
}

void power(const Arguments& arguments) {
    const PowerRequest request = power_request(arguments);
    const std::filesystem::path out = arguments.text_or("out", "");
    // A folder that will be refused is refused now, not after the simulation.
    if (std::filesystem::exists(out) && !arguments.has("force")) {
        claim_results_folder(out, "", false);
    }
    const PowerResult result = estimate_power(request);
    const auto folder =
        claim_results_folder(out, result.info.name + "-power", arguments.has("force"));
    print_result({folder, write_power_report(result, folder)});
}

const Registration registration{
    {"power", "FILE_OR_NAME", "estimate how many subjects and trials an effect needs",
     setting_options(
         {{"measure", "NAME", "the measure that is tested, such as latency_ms"},
          {"contrast", "FACTOR=A,B",
           "test B minus A; a factor with two levels needs only its name"},
          {"trend", "FACTOR", "test the slope over a factor's values, or over FACTOR=A,B,C"},
          {"where", "FACTOR=VALUE", "use only these trials", true},
          {"subjects", "A,B", "numbers of subjects in each group (default: 4,6,8,12,16,24,32)"},
          {"repeats", "A,B",
           "numbers of trials of each cell (default: a quarter, half and all of the file's)"},
          {"alpha", "P", "the level of the two-sided test (default: 0.05)"},
          {"experiments", "N",
           "simulate enough subjects for N separate experiments of the largest size (default: "
           "100)"},
          {"seed", "N", "the seed of every random draw"},
          {"out", "DIR", "the folder of the table and plot (default: a fresh one under results/)"},
          {"force", "", "replace the results that the folder holds"}}),
     power}};

}  // namespace
}  // namespace looknext::cli

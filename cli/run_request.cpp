#include "cli/run_request.hpp"

namespace looknext::cli {

std::vector<Option> setting_options(std::vector<Option> more) {
    more.insert(
        more.begin(),
        {{"set", "KEY=VALUE", "override a key of the experiment file, such as observer.f_map=32",
          true},
         {"parameters", "FILE", "take the observer's parameters from a file that `fit` wrote"}});
    return more;
}

std::vector<std::string> experiment_settings(const Arguments& arguments) {
    std::vector<std::string> settings = arguments.all("set");
    if (arguments.has("parameters")) {
        settings.push_back("observer.parameters=" + to_json({arguments.text("parameters")}));
    }
    return settings;
}

std::vector<Option> experiment_options(std::vector<Option> more) {
    more.insert(more.begin(), {{"subjects", "N", "the number of virtual subjects"},
                               {"seed", "N", "the seed of every random draw"},
                               {"trials-from", "DIR",
                                "repeat the trials and start positions of a results folder"}});
    return setting_options(std::move(more));
}

RunRequest run_request(const Arguments& arguments) {
    RunRequest request{.settings = experiment_settings(arguments),
                       .trials_from = arguments.text_or("trials-from", "")};
    if (!arguments.operands().empty()) {
        request.experiment = arguments.operands()[0];
    }
    if (request.experiment.empty() && request.trials_from.empty()) {
        throw InputError("name an experiment file or a bundled study; `looknext list` shows those");
    }
    if (arguments.has("subjects")) {
        request.subjects = arguments.integer("subjects", 1, max_subjects);
    }
    if (arguments.has("seed")) {
        request.settings.push_back(
            fmt::format("seed={}", arguments.integer("seed", 0, (1L << 53) - 1)));
    }
    return request;
}

}  // namespace looknext::cli

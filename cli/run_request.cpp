#include "cli/run_request.hpp"

#include "io/results/results.hpp"

namespace looknext::cli {

std::vector<Option> setting_options(std::vector<Option> more) {
    more.insert(
        more.begin(),
        {{"set", "KEY=VALUE", "override a key of the experiment file, such as observer.f_map=32",
          true},
         {"parameters", "FILE", "take the observer's parameters from a file that `fit` wrote"}});
    return more;
}

std::vector<Option> experiment_options(std::vector<Option> more) {
    more.insert(more.begin(), {{"subjects", "N", "the number of virtual subjects"},
                               {"seed", "N", "the seed of every random draw"},
                               {"trials-from", "DIR",
                                "repeat the trials and start positions of a results folder"}});
    return setting_options(std::move(more));
}

RunRequest run_request(const Arguments& arguments) {
    const std::vector<std::string>& operands = arguments.operands();
    Experiment experiment =
        operands.empty() || operands[0].empty() ? Experiment() : Experiment(operands[0]);
    return run_request(std::move(experiment),
                       arguments.has("trials-from")
                           ? std::optional(open_results(arguments.text("trials-from")))
                           : std::nullopt,
                       arguments);
}

}  // namespace looknext::cli

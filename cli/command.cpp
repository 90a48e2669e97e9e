#include "cli/command.hpp"

namespace looknext::cli {

std::vector<Option> options_of(const Command& command) {
    std::vector<Option> options = command.options;
    options.push_back({"threads", "N", "use at most N threads (default: all cores)"});
    options.push_back({"help", "", "show this text"});
    return options;
}

const std::vector<Command>& commands() {
    static const std::vector<Command> all{
        calibrate_command(), check_command(),  compare_command(), export_command(),
        fit_command(),       import_command(), inspect_command(), list_command(),
        manual_command(),    merge_command(),  new_command(),     power_command(),
        replicate_command(), report_command(), run_command(),     score_command(),
        search_command(),    submit_command(), train_command(),   validate_command(),
        video_command(),     view_command()};
    return all;
}

}  // namespace looknext::cli

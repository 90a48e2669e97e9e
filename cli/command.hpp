#pragma once

#include <functional>
#include <string>
#include <vector>

#include "cli/options/arguments.hpp"

namespace looknext::cli {

/// Every command also takes --help and --threads.
struct Command {
    std::string name;
    /// As the help shows them. A word in brackets is optional, and "..." repeats: "DIR DIR...".
    std::string operands;
    /// A command in lower case, without a full stop, that fits on one line of the help.
    std::string summary;
    std::vector<Option> options;
    std::function<void(const Arguments&)> run;
};

/// Its own options and those two.
std::vector<Option> options_of(const Command& command);

Command check_command();
Command compare_command();
Command export_command();
Command fit_command();
Command import_command();
Command inspect_command();
Command list_command();
Command manual_command();
Command merge_command();
Command new_command();
Command power_command();
Command replicate_command();
Command report_command();
Command run_command();
Command score_command();
Command search_command();
Command submit_command();
Command train_command();
Command validate_command();
Command calibrate_command();
Command video_command();
Command view_command();

/// In the order of the alphabet.
const std::vector<Command>& commands();

}  // namespace looknext::cli

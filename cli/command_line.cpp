#include "cli/command_line.hpp"

#include <algorithm>
#include <iostream>
#include <optional>

#include <tbb/global_control.h>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>

#include "cli/command.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "core/version.hpp"

namespace looknext::cli {
namespace {

namespace po = boost::program_options;

po::options_description describe(const std::vector<Option>& options) {
    constexpr unsigned line_length = 100;
    po::options_description description("options", line_length);
    for (const Option& option : options) {
        const std::string names = option.name == "help" ? "help,h" : option.name;
        if (option.value.empty()) {
            description.add_options()(names.c_str(), option.help.c_str());
        } else {
            description.add_options()(names.c_str(),
                                      po::value<std::string>()->value_name(option.value),
                                      option.help.c_str());
        }
    }
    return description;
}

Arguments parse(const Command& command, const std::vector<std::string>& words) {
    const std::vector<Option> options = options_of(command);
    const po::options_description description = describe(options);
    std::vector<po::option> parsed;
    try {
        parsed =
            po::command_line_parser(words)
                .options(description)
                .style(po::command_line_style::unix_style & ~po::command_line_style::allow_guessing)
                .run()
                .options;
    } catch (const po::unknown_option& error) {
        std::vector<std::string> names;
        for (const Option& option : options) {
            names.push_back("--" + option.name);
        }
        throw InputError("unknown option {}; {}", error.get_option_name(),
                         suggestion(error.get_option_name(), names));
    } catch (const po::error& error) {
        throw InputError("{}", error.what());
    }
    std::vector<std::string> operands;
    Arguments::Values values;
    for (const po::option& word : parsed) {
        const std::string value = word.value.empty() ? "" : word.value[0];
        if (word.string_key.empty()) {
            operands.push_back(value);
            continue;
        }
        values[word.string_key].push_back(value);
        if (values[word.string_key].size() > 1 &&
            !std::ranges::find(options, word.string_key, &Option::name)->repeatable) {
            throw InputError("--{} is given more than once", word.string_key);
        }
    }
    return {std::move(operands), std::move(values), options};
}

std::string usage(const Command& command) {
    return fmt::format("usage: looknext {} {}{}[options]", command.name, command.operands,
                       command.operands.empty() ? "" : " ");
}

void check_operand_count(const Command& command, std::size_t count) {
    std::vector<std::string> expected = split(command.operands, ' ');
    std::erase(expected, "");
    const auto needed =
        std::ranges::count_if(expected, [](const std::string& word) { return word[0] != '['; });
    const bool repeats = command.operands.find("...") != std::string::npos;
    if (count < static_cast<std::size_t>(needed) || (count > expected.size() && !repeats)) {
        throw InputError("too {} operands\n{}", count > expected.size() ? "many" : "few",
                         usage(command));
    }
}

std::string overview() {
    std::string text =
        "Eye-movement experiments on virtual subjects.\n\nusage: looknext COMMAND [options]\n\n";
    for (const Command& command : commands()) {
        text += fmt::format("  {:<10}{}\n", command.name, command.summary);
    }
    return text +
           "\n`looknext COMMAND --help` lists a command's options. Start with `looknext list`.\n";
}

const Command& find_command(const std::string& name) {
    const auto found = std::ranges::find(commands(), name, &Command::name);
    if (found == commands().end()) {
        std::vector<std::string> names;
        std::ranges::transform(commands(), std::back_inserter(names), &Command::name);
        throw InputError("unknown command '{}'; {}", name, suggestion(name, names));
    }
    return *found;
}

void dispatch(std::vector<std::string> words) {
    if (words.empty()) {
        throw InputError("a command is needed\n\n{}", overview());
    }
    if (words[0] == "help" && words.size() == 2) {
        words = {words[1], "--help"};
    }
    if (words[0] == "--help" || words[0] == "-h" || words[0] == "help") {
        std::cout << overview();
        return;
    }
    if (words[0] == "--version") {
        std::cout << "looknext " << product_version() << '\n';
        return;
    }
    const Command& command = find_command(words[0]);
    const Arguments arguments = parse(command, {words.begin() + 1, words.end()});
    if (arguments.has("help")) {
        std::cout << usage(command) << "\n\n"
                  << command.summary << "\n\n"
                  << describe(options_of(command));
        return;
    }
    check_operand_count(command, arguments.operands().size());
    std::optional<tbb::global_control> thread_limit;
    if (const std::optional<int> threads = arguments.threads()) {
        thread_limit.emplace(tbb::global_control::max_allowed_parallelism, *threads);
    }
    command.run(arguments);
}

}  // namespace
}  // namespace looknext::cli

int looknext::run_command_line(int count, char** words) {
    try {
        looknext::cli::dispatch({words + 1, words + count});
        if (!std::cout.flush() || std::fflush(stdout) != 0) {
            throw std::runtime_error("cannot write to standard output");
        }
        return 0;
    } catch (const std::exception& error) {
        std::cerr << "looknext: " << error.what() << '\n';
        return dynamic_cast<const looknext::InputError*>(&error) != nullptr ? 2 : 1;
    }
}

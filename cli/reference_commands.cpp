#include <fmt/core.h>

#include "cli/command.hpp"
#include "core/text.hpp"
#include "core/version.hpp"
#include "experiments/bundled.hpp"
#include "experiments/subjects/observer_choice.hpp"

namespace looknext::cli {
namespace {

std::string catalog() {
    std::string text = "Studies (`looknext run NAME`, or `looknext new NAME > my.toml`)\n";
    for (const auto& [name, file] : bundled_studies()) {
        const std::string comment = header_comment(file);
        text += fmt::format("  {:<27}{}\n", name, comment.substr(0, comment.find('\n')));
    }
    text +=
        "\nObservers (`--set observer.model=NAME`; `looknext list NAME` shows the parameters)\n";
    for (const std::string& name : observer_names()) {
        text += fmt::format("  {:<27}{}{}\n", name, find_observer(name).summary,
                            name == default_observer().name ? " (default)" : "");
    }
    return text;
}

std::string parameter_text(const std::string& observer) {
    const Table table = parameter_reference(find_observer(observer));
    std::string text =
        "| Parameter | Unit | Default | Spread | Range | Meaning | Source |\n"
        "|---|---|---|---|---|---|---|\n";
    for (std::size_t row = 0; row < table.size(); ++row) {
        const auto cell = [&](const char* column) { return table.text(row, column); };
        text += fmt::format("| `{}` | {} | {} | {}{} | {} | {}{} | {} |\n", cell("parameter"),
                            cell("unit"), cell("default"), table.number(row, "spread"),
                            cell("scale") == "linear" ? "" : " (" + cell("scale") + ")",
                            cell("range"), cell("meaning"),
                            cell("changes_perception") == "true" ? " (changes perception)" : "",
                            cell("source"));
    }
    return text;
}

void list(const Arguments& arguments) {
    fmt::print("{}",
               arguments.operands().empty() ? catalog() : parameter_text(arguments.operands()[0]));
}

void print_study(const Arguments& arguments) {
    fmt::print("{}", bundled_study(arguments.operands()[0]));
}

std::string roff(std::string_view text) {
    std::string escaped;
    for (const char letter : text) {
        escaped += letter == '-'    ? "\\-"
                   : letter == '\\' ? "\\e"
                   : letter == '`'  ? "\\(ga"
                                    : std::string(1, letter);
    }
    return escaped;
}

std::string sentence(const std::string& text) {
    return capitalized(text) + '.';
}

std::string man_page() {
    std::string page = fmt::format(R"(.\" -*- coding: UTF-8 -*-
.TH LOOKNEXT 1 "" "looknext {}" "User Commands"
.SH NAME
looknext \- eye-movement experiments on virtual subjects
.SH SYNOPSIS
.B looknext
.IR command " [" operands "] [" options ]
.SH DESCRIPTION
.B looknext
draws the displays of an experiment, lets a model of attention search them from their pixels,
logs the fixations, and compares them with people's.
Start with
.BR "looknext list" .
Results go to standard output, and messages and progress to standard error.
.SH COMMANDS
)",
                                   product_version());
    for (const Command& command : commands()) {
        const std::string& name = command.name;
        page += fmt::format(".SS \"{} {}\"\n{}\n", name, roff(command.operands),
                            roff(sentence(command.summary)));
        for (const Option& option : command.options) {
            page += fmt::format(".TP\n\\fB\\-\\-{}\\fR \\fI{}\\fR\n\\&{}{}\n", roff(option.name),
                                roff(option.value), roff(option.help),
                                option.repeatable ? " (may be repeated)" : "");
        }
    }
    page += ".SH OPTIONS OF EVERY COMMAND\n";
    for (const Option& option : options_of({})) {
        page += fmt::format(".TP\n\\fB\\-\\-{}\\fR \\fI{}\\fR\n{}\n", option.name, option.value,
                            roff(option.help));
    }
    return page + R"(.SH EXIT STATUS
0 when done, 2 for bad usage or input, 1 for any other failure.
.SH FILES
.TP
.I results/
Without \fB\-\-out\fR, each run makes a numbered folder here.
.TP
.I $XDG_CACHE_HOME/looknext
Trained classifiers, which may be deleted at any time. The default is
.IR \(ti/.cache/looknext .
.SH SEE ALSO
The pages in
.I share/doc/looknext
under the prefix of the installation.
)";
}

// Where the function offers nothing, bash completes the names of files.
std::string bash_completion() {
    std::string names;
    std::string cases;
    for (const Command& command : commands()) {
        const std::string& name = command.name;
        names += name + ' ';
        std::string options;
        std::string with_value;
        for (const Option& option : options_of(command)) {
            options += " --" + option.name;
            with_value += option.value.empty() ? "" : " --" + option.name;
        }
        const bool takes_study = command.operands.find("NAME") != std::string::npos ||
                                 command.operands.starts_with("EXPERIMENT");
        cases += fmt::format("    {}) options='{}' with_value='{} ' takes_study={} ;;\n", name,
                             options, with_value, takes_study);
    }
    return fmt::format(R"script(# bash completion for looknext
_looknext() {{
    local word=$2 before=$3 options='' with_value='' takes_study=false words=''
    case ${{COMP_WORDS[1]}} in
{}    esac
    if ((COMP_CWORD == 1)); then
        words='{}--help --version'
    elif [[ $word == -* ]]; then
        words=$options
    elif $takes_study && [[ $with_value != *" $before "* ]]; then
        words=$(looknext manual --studies 2>/dev/null)
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
    if ((${{#COMPREPLY[@]}} && COMP_CWORD > 1)) && [[ $word != -* ]]; then
        compopt -o filenames 2>/dev/null
        mapfile -t -O ${{#COMPREPLY[@]}} COMPREPLY < <(compgen -f -- "$word")
    fi
}}
complete -o default -F _looknext looknext
)script",
                       cases, names);
}

void manual(const Arguments& arguments) {
    if (arguments.has("studies")) {
        for (const auto& study : bundled_studies()) {
            fmt::print("{}\n", study.first);
        }
        return;
    }
    fmt::print("{}", arguments.has("bash") ? bash_completion() : man_page());
}

}  // namespace

Command list_command() {
    return {"list",
            "[OBSERVER]",
            "list the bundled studies and the observers, or one observer's parameters",
            {},
            list};
}

Command new_command() {
    return {
        "new", "NAME", "print a bundled study, as a commented file to start from", {}, print_study};
}

Command manual_command() {
    return {"manual",
            "",
            "print the man page, for `looknext manual | man -l -`",
            {{"bash", "", "print the completion script for bash instead"},
             {"studies", "", "print the names of the bundled studies, which that script offers"}},
            manual};
}

}  // namespace looknext::cli

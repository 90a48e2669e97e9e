#include <malloc.h>
#include <unistd.h>

#include <csignal>
#include <system_error>

#include "cli/run_request.hpp"
#include "cli/terminal.hpp"
#include "experiments/run/prepared_run.hpp"
#include "model/perception/memory.hpp"
#include "sim/viewer/window/watch.hpp"

namespace looknext::cli {
namespace {

// The folder is safe at every moment, so there is nothing to tidy up.
void on_interrupt(int signal) {
    constexpr std::string_view hint =
        "\nlooknext: interrupted; the same command with --resume continues\n";
    [[maybe_unused]] const auto written = write(STDERR_FILENO, hint.data(), hint.size());
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

// The report sets the peak of memory, so what the trials needed goes back to the system first.
void return_memory() {
    perception::release_memory();
    malloc_trim(0);
}

RunResult run_and_watch(const RunIntoFolder& run) {
    RunResult result;
    viewer::watch_run(
        std::make_shared<viewer::Recording>(
            TrialSource(run.lab().info(), std::vector<Trial>{}),
            [&](const Trial& trial) { return run.lab().subject_of(trial); }, terminal()),
        [&](const viewer::TrialFeed& watch) { result = run.write(watch, return_memory); });
    return result;
}

void run_into_folder(const Arguments& arguments) {
    RunOutput output{.folder = arguments.text_or("out", ""),
                     .force = arguments.has("force"),
                     .only = arguments.text_or("only", ""),

                     .resume = arguments.has("resume"),
                     .expected = arguments.text_or("expect", "")};
    if (arguments.has("shard")) {
        output.shard = parse_shard(arguments.text("shard"));
    }
    for (const int signal : {SIGINT, SIGTERM}) {
        if (std::signal(signal, on_interrupt) == SIG_IGN) {
            std::signal(signal, SIG_IGN);
        }
    }
    // A limit on the size of files is then an error like a full disk.
    std::signal(SIGXFSZ, SIG_IGN);
    RunResult result;
    try {
        const RunIntoFolder prepared(run_request(arguments), output, terminal());
        result =
            arguments.has("window") ? run_and_watch(prepared) : prepared.write({}, return_memory);
    } catch (const std::system_error& error) {
        throw std::runtime_error(fmt::format(
            "{}\nOnce that is mended, the same command with --resume continues.", error.what()));
    }
    if (output.shard) {
        fmt::print(stderr, "shard {}: {}\n", arguments.text("shard"), result.folder.string());
    } else {
        print_report(result.table, result.folder);
    }
}

}  // namespace

Command run_command() {
    return {
        "run", "[FILE_OR_NAME]", "run an experiment on virtual subjects",
        experiment_options(
            {{"out", "DIR", "the results folder (default: a fresh one under results/)"},
             {"force", "", "replace the results that the folder holds"},
             {"resume", "", "continue the run that was interrupted in the folder, if there is one"},
             {"shard", "I/N", "run part I (from 0) of N, for `merge` to join"},
             {"expect", "FILE", "refuse unless the run matches this submission.json or shard.json"},
             {"window", "", "watch the trials in the gaze window"},
             {"only", "SUBJECT:TRIAL", "run this one trial, exactly as in the whole run"}}),
        run_into_folder};
}

}  // namespace looknext::cli

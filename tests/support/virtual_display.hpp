#pragma once

#include <chrono>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include "core/files.hpp"
#include "core/process.hpp"
#include "core/text.hpp"
#include "tests/support/paths.hpp"

namespace looknext::test {

/// Waits until `holds()`, and throws if that takes a minute.
template <class Condition>
void wait_until(const std::string& what, const Condition& holds) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
    while (!holds()) {
        if (std::chrono::steady_clock::now() > deadline) {
            throw std::runtime_error("timed out waiting for " + what);
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(25));
    }
}

/// An Xvfb server on a free display, which becomes the DISPLAY of this process and its children.
class VirtualDisplay {
public:
    explicit VirtualDisplay(const std::string& more_options = "")
        : server_({"sh", "-c",
                   "exec Xvfb -displayfd 3 -screen 0 1280x800x24 -nolisten tcp -noreset " +
                       more_options + " 3>\"$0\"",
                   folder_.write("number", "").string()}) {
        wait_until("Xvfb", [&] { return read_file(folder_ / "number").ends_with('\n'); });
        setenv("DISPLAY", (":" + std::string(trim(read_file(folder_ / "number")))).c_str(), 1);
    }

    /// Runs xdotool on the window whose title holds this text, once there is one.
    static void on_window(const std::string& title, const std::vector<std::string>& action) {
        std::vector<std::string> words{"xdotool", "search", "--onlyvisible", "--name", title};
        wait_until("a window named " + title, [&] { return run_process(words).status == 0; });
        words.insert(words.end(), action.begin(), action.end());
        run_process(words);
    }
    /// Presses keys, named as xdotool names them and separated by blanks.
    static void press(const std::string& keys) {
        on_window("looknext: ", {"windowfocus", "--sync"});
        run_process(split("xdotool key " + keys, ' '));
    }

private:
    ScratchFolder folder_;
    Process server_;
};

}  // namespace looknext::test

#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <optional>
#include <stop_token>

#include "cli/options/arguments.hpp"
#include "core/memo.hpp"
#include "core/monitor.hpp"
#include "data/trial_source.hpp"
#include "model/saccade/landing.hpp"

namespace looknext::python {

/// What a call needs of the interpreter. All of it is done on the caller's thread.
struct Interpreter {
    /// Runs its argument without the interpreter's lock.
    std::function<void(const std::function<void()>&)> unlocked;
    /// Throws if the call is to stop, as after Ctrl-C.
    std::function<void()> check_signals;
    std::function<void(const Event&)> tell;
};

/// One call from Python. The work goes to other threads, while the caller's thread hears Ctrl-C,
/// shows progress and runs the user's functions. So those are called one at a time, on the thread
/// that the user knows, and their exceptions never pass through the library.
class Call {
public:
    Call(cli::Arguments arguments, Interpreter interpreter);

    /// Once. It returns only when the work has ended, and throws the first thing that Python raised
    /// meanwhile, or else what the work threw.
    void run(const std::function<void()>& work);

    // For the work.

    /// The call that this thread works for.
    static Call& current();
    const cli::Arguments& arguments() const { return arguments_; }
    const Monitor& monitor() const { return monitor_; }
    /// The same trials, whose reading is cancelled with this call.
    TrialSource stoppable(const TrialSource& trials) const;
    /// Waits until the caller's thread has run `errand`. Throws Cancelled if it could not.
    void on_caller(const std::function<void()>& errand);

    /// What the user's functions have returned, by frame, task and fixations.
    using MapKey = std::tuple<std::uint64_t, std::shared_ptr<const void>,
                              std::vector<std::pair<double, double>>>;
    const Memo<MapKey, std::shared_ptr<const LandingMap>> maps;

private:
    bool hear(const Event& event);
    void attempt(const std::function<void()>& errand);

    cli::Arguments arguments_;
    Interpreter interpreter_;
    std::stop_source stop_;
    Monitor monitor_;
    std::exception_ptr raised_;

    std::mutex mutex_;
    std::condition_variable news_;
    std::deque<std::packaged_task<void()>> errands_;
    struct Step {
        std::string name;
        std::size_t done = 0;
        std::size_t total = 0;
    };
    std::optional<Step> untold_;
    bool finished_ = false;
};

}  // namespace looknext::python

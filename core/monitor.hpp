#pragma once

#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <stop_token>
#include <string>
#include <string_view>

namespace looknext {

/// What a long call tells its caller.
struct Event {
    enum class Kind { note, progress };
    Kind kind = Kind::note;
    /// A sentence for the user, or the name of the step that is under way.
    std::string_view text;
    /// A step's first event has `done` at 0, and its last has it at `total`.
    std::size_t done = 0;
    std::size_t total = 0;
};

/// Thrown by a call whose monitor has asked it to stop.
struct Cancelled : std::exception {
    const char* what() const noexcept override { return "cancelled"; }
};

/// The one way by which progress and notes leave the library, and cancellation enters it.
class Monitor {
public:
    /// Hears nothing.
    Monitor() = default;
    /// `callback` runs on any thread, but on one at a time. It returns false to cancel.
    /// `stop` cancels too, and is also heard between events.
    explicit Monitor(std::function<bool(const Event&)> callback, std::stop_token stop = {});

    void note(std::string_view text) const { report({Event::Kind::note, text}); }
    void report(const Event& event) const;
    /// Throws Cancelled if a stop has been requested. It is cheap enough for every trial.
    void stop_if_asked() const;

private:
    std::function<bool(const Event&)> callback_;
    std::stop_token stop_;
    std::shared_ptr<std::mutex> mutex_;
};

/// One step of a long call. Any thread may advance it.
class Progress {
public:
    Progress(Monitor monitor, std::string step, std::size_t total);
    ~Progress();
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;

    void advance(std::size_t count = 1);

private:
    Monitor monitor_;
    std::string step_;
    std::size_t total_;
    std::mutex mutex_;
    std::size_t done_ = 0;
};

}  // namespace looknext

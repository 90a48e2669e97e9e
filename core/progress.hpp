#pragma once

#include <chrono>
#include <cstddef>
#include <mutex>
#include <string>

namespace looknext {

/// A bar with the time left, on standard error if that is a terminal. Any thread may advance it.
class ProgressBar {
public:
    ProgressBar(std::string label, std::size_t total);
    /// Wipes the bar.
    ~ProgressBar();
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;

    void advance(std::size_t steps = 1);

private:
    using Clock = std::chrono::steady_clock;
    std::string label_;
    std::size_t total_;
    bool on_terminal_;
    std::mutex mutex_;
    std::size_t done_ = 0;
    Clock::time_point start_ = Clock::now();
    Clock::time_point drawn_ = start_;
};

}  // namespace looknext

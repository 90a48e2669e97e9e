#include "core/progress.hpp"

#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/core.h>

namespace looknext {

ProgressBar::ProgressBar(std::string label, std::size_t total)
    : label_(std::move(label)), total_(total), on_terminal_(isatty(STDERR_FILENO) != 0) {}

ProgressBar::~ProgressBar() {
    if (drawn_ != start_) {
        std::fputs("\r\033[K", stderr);
    }
}

void ProgressBar::advance(std::size_t steps) {
    if (!on_terminal_) {
        return;
    }
    const std::scoped_lock lock(mutex_);
    done_ = std::min(total_, done_ + steps);
    const Clock::time_point now = Clock::now();
    if (done_ == 0 || now - drawn_ < std::chrono::milliseconds(100)) {
        return;
    }
    drawn_ = now;
    constexpr std::size_t width = 24;
    const double share = static_cast<double>(done_) / static_cast<double>(total_);
    const long left_s =
        std::lround(std::chrono::duration<double>(now - start_).count() * (1 / share - 1));
    fmt::print(stderr, "\r{} [{:<{}}] {}/{}, {}:{:02} left\033[K", label_,
               std::string(width * done_ / total_, '#'), width, done_, total_, left_s / 60,
               left_s % 60);
}

}  // namespace looknext

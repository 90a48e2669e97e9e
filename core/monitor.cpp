#include "core/monitor.hpp"

#include <algorithm>

namespace looknext {

Monitor::Monitor(std::function<bool(const Event&)> callback, std::stop_token stop)
    : callback_(std::move(callback)),
      stop_(std::move(stop)),
      mutex_(std::make_shared<std::mutex>()) {}

void Monitor::stop_if_asked() const {
    if (stop_.stop_requested()) {
        throw Cancelled();
    }
}

void Monitor::report(const Event& event) const {
    stop_if_asked();
    if (callback_) {
        const std::scoped_lock lock(*mutex_);
        if (!callback_(event)) {
            throw Cancelled();
        }
    }
}

Progress::Progress(Monitor monitor, std::string step, std::size_t total)
    : monitor_(std::move(monitor)), step_(std::move(step)), total_(total) {
    advance(0);
}

Progress::~Progress() {
    try {
        if (done_ < total_) {
            advance(total_ - done_);
        }
    } catch (...) {
        // The step is over, so there is nothing left to cancel.
    }
}

void Progress::advance(std::size_t count) {
    const std::scoped_lock lock(mutex_);
    done_ = std::min(total_, done_ + count);
    monitor_.report({Event::Kind::progress, step_, done_, total_});
}

}  // namespace looknext

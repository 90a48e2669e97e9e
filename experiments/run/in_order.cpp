#include "experiments/run/in_order.hpp"

#include <algorithm>
#include <atomic>
#include <exception>

#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

namespace looknext {

void work_in_order(TrialRange range, const BatchWork& work) {
    using HandIn = std::function<void()>;
    const std::size_t in_flight = std::size_t{8} * tbb::this_task_arena::max_concurrency();
    const std::size_t batch =
        std::clamp<std::size_t>((range.end - range.first) / (8 * in_flight), 1, 64);
    std::size_t next = range.first;
    // A pipeline that an exception ends leaks its waiting results, so a fault lets it run dry.
    std::exception_ptr first_fault;
    std::atomic<bool> failed = false;
    const auto deal = [&](tbb::flow_control& control) {
        if (next == range.end || failed) {
            control.stop();
        }
        const std::size_t first = std::exchange(next, std::min(range.end, next + batch));
        return TrialRange{first, next};
    };
    const auto process = [&](TrialRange part) -> HandIn {
        try {
            return work(part);
        } catch (...) {
            return [fault = std::current_exception()] { std::rethrow_exception(fault); };
        }
    };
    const auto collect = [&](const HandIn& hand_in) {
        try {
            if (!failed) {
                hand_in();
            }
        } catch (...) {
            first_fault = std::current_exception();
            failed = true;
        }
    };
    tbb::parallel_pipeline(
        in_flight, tbb::make_filter<void, TrialRange>(tbb::filter_mode::serial_in_order, deal) &
                       tbb::make_filter<TrialRange, HandIn>(tbb::filter_mode::parallel, process) &
                       tbb::make_filter<HandIn, void>(tbb::filter_mode::serial_in_order, collect));
    if (failed) {
        std::rethrow_exception(first_fault);
    }
}

}  // namespace looknext

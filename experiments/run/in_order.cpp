#include "experiments/run/in_order.hpp"

#include <algorithm>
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
    const auto deal = [&](tbb::flow_control& control) {
        if (next == range.end) {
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
    tbb::parallel_pipeline(
        in_flight, tbb::make_filter<void, TrialRange>(tbb::filter_mode::serial_in_order, deal) &
                       tbb::make_filter<TrialRange, HandIn>(tbb::filter_mode::parallel, process) &
                       tbb::make_filter<HandIn, void>(tbb::filter_mode::serial_in_order,
                                                      [](const HandIn& hand_in) { hand_in(); }));
}

}  // namespace looknext

#pragma once

#include <functional>

namespace looknext::python {

/// Starts a job on an idle thread, or on a new one. Threads are kept, because perception keeps its
/// buffers by thread. `then` runs once the thread is free for the next job. Neither may throw.
void start_job(std::function<void()> job, std::function<void()> then);

/// In a forked child, which has none of those threads.
void forget_workers();

}  // namespace looknext::python

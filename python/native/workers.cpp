#include "python/native/workers.hpp"

#include <memory>
#include <mutex>
#include <semaphore>
#include <thread>
#include <utility>
#include <vector>

namespace looknext::python {
namespace {

struct Worker {
    std::binary_semaphore has_job{0};
    std::function<void()> job;
    std::function<void()> then;
};

struct Pool {
    std::mutex mutex;
    std::vector<Worker*> idle;
};

// Never destroyed, as the threads wait on it until the process ends.
Pool* pool = new Pool;

[[noreturn]] void serve(Worker& worker) {
    for (;;) {
        worker.has_job.acquire();
        std::exchange(worker.job, {})();
        const std::function<void()> then = std::move(worker.then);
        {
            const std::scoped_lock lock(pool->mutex);
            pool->idle.push_back(&worker);
        }
        then();
    }
}

}  // namespace

void start_job(std::function<void()> job, std::function<void()> then) {
    const std::scoped_lock lock(pool->mutex);
    if (pool->idle.empty()) {
        auto fresh = std::make_shared<Worker>();
        std::thread([fresh] { serve(*fresh); }).detach();
        pool->idle.push_back(fresh.get());
    }
    Worker& worker = *pool->idle.back();
    pool->idle.pop_back();
    worker.job = std::move(job);
    worker.then = std::move(then);
    worker.has_job.release();
}

void forget_workers() {
    pool = new Pool;
}

}  // namespace looknext::python

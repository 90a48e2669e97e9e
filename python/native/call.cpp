#include "python/native/call.hpp"

#include <chrono>

#include <tbb/info.h>
#include <tbb/task_arena.h>
#include <tbb/task_scheduler_observer.h>

#include "python/native/workers.hpp"

namespace looknext::python {
namespace {

constexpr std::size_t map_cache_bytes = 256UL << 20;
constexpr std::chrono::milliseconds tick(50);

thread_local Call* current_call = nullptr;

/// The threads of one call. An arena of its own limits them without changing the process's limit.
class Team : tbb::task_scheduler_observer {
public:
    Team(tbb::task_arena& arena, Call& call) : task_scheduler_observer(arena), call_(call) {
        observe(true);
    }
    ~Team() override { observe(false); }

private:
    void on_scheduler_entry(bool /*is_worker*/) override { current_call = &call_; }

    Call& call_;
};

class StoppableReader final : public TrialReader {
public:
    StoppableReader(std::unique_ptr<TrialReader> reader, std::stop_token stop)
        : reader_(std::move(reader)), monitor_({}, std::move(stop)) {}

    std::optional<Trial> next() override {
        monitor_.stop_if_asked();
        return reader_->next();
    }
    std::shared_ptr<const Scene> scene() override { return reader_->scene(); }
    std::string scene_id() override { return reader_->scene_id(); }
    std::string display_id() override { return reader_->display_id(); }
    std::optional<TrialScore> stored_score() const override { return reader_->stored_score(); }

private:
    std::unique_ptr<TrialReader> reader_;
    Monitor monitor_;
};

}  // namespace

Call::Call(cli::Arguments arguments, Interpreter interpreter)
    : maps(map_cache_bytes,
           [](const auto& map) {
               return map ? sizeof(float) * map->width_px() * map->height_px() : 1024;
           }),
      arguments_(std::move(arguments)),
      interpreter_(std::move(interpreter)),
      monitor_([this](const Event& event) { return hear(event); }, stop_.get_token()) {}

Call& Call::current() {
    return *current_call;
}

TrialSource Call::stoppable(const TrialSource& trials) const {
    return {trials.info(),
            [trials, stop = stop_.get_token()](TrialSource::Gaze gaze) {
                return std::make_unique<StoppableReader>(trials.read(gaze), stop);
            },
            trials.folder()};
}

bool Call::hear(const Event& event) {
    if (event.kind == Event::Kind::note) {
        on_caller([&] { interpreter_.tell(event); });
    } else {
        const std::scoped_lock lock(mutex_);
        untold_ = {std::string(event.text), event.done, event.total};
    }
    return true;
}

void Call::attempt(const std::function<void()>& errand) {
    try {
        if (!raised_) {
            errand();
        }
    } catch (...) {
        raised_ = std::current_exception();
        stop_.request_stop();
    }
}

void Call::on_caller(const std::function<void()>& errand) {
    std::unique_lock lock(mutex_);
    std::future<void> done = errands_.emplace_back([&] { attempt(errand); }).get_future();
    lock.unlock();
    news_.notify_one();
    done.get();
    monitor_.stop_if_asked();
}

void Call::run(const std::function<void()>& work) {
    const int cores = tbb::info::default_concurrency();
    std::packaged_task<void()> task([&] {
        tbb::task_arena arena(std::min(cores, arguments_.threads().value_or(cores)));
        const Team team(arena, *this);
        arena.execute(work);
    });
    std::future<void> result = task.get_future();
    start_job(std::ref(task), [this] {
        const std::scoped_lock lock(mutex_);
        finished_ = true;
        news_.notify_one();
    });
    for (bool over = false; !over;) {
        std::deque<std::packaged_task<void()>> errands;
        std::optional<Step> step;
        interpreter_.unlocked([&] {
            std::unique_lock lock(mutex_);
            news_.wait_for(lock, tick, [&] { return finished_ || !errands_.empty(); });
            over = finished_;
            errands.swap(errands_);
            step.swap(untold_);
        });
        attempt(interpreter_.check_signals);
        for (std::packaged_task<void()>& errand : errands) {
            errand();
        }
        if (step) {
            attempt([&] {
                interpreter_.tell({Event::Kind::progress, step->name, step->done, step->total});
            });
        }
    }
    if (raised_) {
        std::rethrow_exception(std::exchange(raised_, {}));
    }
    result.get();
}

}  // namespace looknext::python

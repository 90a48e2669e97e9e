#pragma once

#include <deque>

#include "experiments/run/laboratory.hpp"
#include "experiments/run/runner.hpp"
#include "io/output/output_folder.hpp"

namespace looknext {

/// An experiment and its comparison observers (others on the same displays), all checked.
class PreparedRun {
public:
    PreparedRun(const RunRequest& request, const Monitor& monitor, bool with_others = true);

    const Laboratory& lab() const { return lab_; }
    const std::deque<Laboratory>& others() const { return others_; }
    /// That of lab(), with the others' names.
    RunInfo info() const;
    /// All that the run reads.
    Paths inputs() const;
    void instruct_observers();

    // In memory. Each instructs its own observers, so call it once, and in place of that.
    Run run_own_observer();
    std::vector<Run> run_comparison_observers();

private:
    Laboratory lab_;
    std::deque<Laboratory> others_;
    Paths source_files_;
};

struct Checkpoint;

/// The two halves of run_experiment(), for a caller that shows the trials or frees memory.
class RunIntoFolder {
public:
    RunIntoFolder(const RunRequest& request, RunOutput output, const Monitor& monitor);

    const Laboratory& lab() const { return run_.lab(); }
    /// `watch` gets each trial, and `before_report` is called once. Either may be empty.
    RunResult write(const std::function<void(const Trial&)>& watch = {},
                    const std::function<void()>& before_report = {}) const;

private:
    std::string write_in(const std::filesystem::path& folder, const RunInfo& info,
                         const Checkpoint& start, const std::function<void(const Trial&)>& watch,
                         const std::function<void()>& before_report) const;

    RunOutput output_;
    Output place_;
    PreparedRun run_;
    TrialRange range_;
};

}  // namespace looknext

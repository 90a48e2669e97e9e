#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/memo.hpp"
#include "experiments/design/trial_plan.hpp"
#include "experiments/subjects/population.hpp"

namespace looknext {

/// One virtual subject under one setting of the observer's factors.
struct VirtualSubject {
    std::shared_ptr<const Population> population;
    ParameterSet parameters;
    std::shared_ptr<const Observer> observer;
    /// Subjects with equal keys perceive alike.
    std::string perception_key;
};

/// Turns [observer] into each trial's subject. Any thread may use it.
class Subjects {
public:
    /// The experiment must outlive this.
    explicit Subjects(const Experiment& experiment);

    std::shared_ptr<const Population> population(const Variables& variables) const;
    std::shared_ptr<const VirtualSubject> of(const std::string& label,
                                             const Variables& variables) const;
    /// The variables that [observer] depends on.
    const std::vector<std::string>& variables_used() const { return variables_used_; }

private:
    const Experiment& experiment_;
    std::uint64_t seed_;
    std::vector<std::string> variables_used_;
    Memo<std::string, std::shared_ptr<const Population>> populations_{1024};
    Memo<std::string, std::shared_ptr<const VirtualSubject>> subjects_{1024};
};

}  // namespace looknext

#include "tests/experiments/made_experiments.hpp"

#include "experiments/run/in_order.hpp"
#include "tests/support/command.hpp"

namespace looknext::test {

std::unique_ptr<Laboratory> lab_of(const std::string& toml,
                                   const std::vector<std::string>& settings) {
    const ScratchFolder folder;
    return std::make_unique<Laboratory>(RunRequest{folder.write("test.toml", toml), settings});
}

std::string refusal_of(const std::string& toml, const std::vector<std::string>& settings) {
    return input_error_of([&] { lab_of(toml, settings); });
}

std::vector<Trial> trials_of(Laboratory& lab) {
    lab.brief_observers();
    std::vector<Trial> trials(lab.plan().size());
    work_in_order({0, trials.size()}, [&](TrialRange range) {
        for (std::size_t i = range.first; i < range.end; ++i) {
            trials[i] = lab.simulate(i);
        }
        return [] {};
    });
    return trials;
}

MeasureTable measures_of(const RunRequest& request) {
    Laboratory lab(request);
    const std::vector<Trial> trials = trials_of(lab);
    return {lab.info(), lab.info().factors, [&](const MeasureTable::Add& add) {
                for (const Trial& trial : trials) {
                    add(trial, score_trial(trial, lab.info().rules));
                }
            }};
}

}  // namespace looknext::test

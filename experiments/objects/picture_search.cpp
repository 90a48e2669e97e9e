#include "experiments/objects/picture_search.hpp"

#include <fmt/core.h>

#include "core/text.hpp"
#include "experiments/objects/fixation_density.hpp"
#include "experiments/objects/instructed_picture.hpp"
#include "sim/trial_loop.hpp"
#include "sim/viewer/sheet.hpp"
#include "stimuli/render.hpp"

namespace looknext {
namespace {

Table fixation_table(const Trial& trial) {
    Table table({"fixation", "x_deg", "y_deg", "x_px", "y_px", "onset_ms", "duration_ms"},
                Table::Precision::six_decimals);
    for (const auto& [position, onset_ms, duration_ms] : trial.fixations) {
        const PointPx px = trial.scene->screen.to_px(position);
        table.add({table.size(), rounded(position.x, 3), rounded(position.y, 3), rounded(px.x, 1),
                   rounded(px.y, 1), rounded(onset_ms, 1), rounded(duration_ms, 1)});
    }
    return table;
}

std::string ending(const Trial& trial) {
    const std::string after = "after " + count_of(trial.saccades.size(), "saccade");
    switch (trial.outcome) {
        case Outcome::found:
            return fmt::format("answered \"found\" {}, at {:.0f} ms", after, trial.rt_ms);
        case Outcome::gave_up:
            return fmt::format("answered \"not there\" {}, at {:.0f} ms", after, trial.rt_ms);
        case Outcome::no_candidate:
            return "had nothing left to look at " + after;
        default:
            return "was stopped " + after;
    }
}

TrialRules rules_for(const PictureTask& task, std::optional<int> max_saccades) {
    return {.start = task.gaze,
            .max_saccades = max_saccades,
            .time_limit_ms = infinity,
            .viewing_saccades = 12};
}

Trial simulate(const InstructedPicture& instructed, const TrialRules& rules, std::uint64_t seed) {
    return simulate_trial(instructed.scene, instructed.subject, rules,
                          RandomStream(seed, 1, 1, "observer"));
}

}  // namespace

PictureScanpath scanpath_on(const PictureTask& task, std::optional<int> max_saccades,
                            std::uint64_t seed, const Monitor& monitor) {
    const Trial trial = simulate(instruct(task, monitor), rules_for(task, max_saccades), seed);
    return {fixation_table(trial), trial.outcome, trial.rt_ms};
}

PictureSearch search_picture(const PictureTask& task, std::optional<int> max_saccades,
                             std::uint64_t seed, const Monitor& monitor) {
    const InstructedPicture instructed = instruct(task, monitor);
    const Scene& scene = *instructed.scene;
    const TrialRules rules = rules_for(task, max_saccades);
    const Trial trial = simulate(instructed, rules, seed);

    std::vector<std::string> names;
    for (const PictureInput& target : task.targets) {
        names.push_back(target.path().filename().string());
    }
    const std::string summary =
        fmt::format("Simulated {}: the model {} {}",
                    names.empty() ? "free viewing" : "search for " + join(names, " or "),
                    instructed.model, ending(trial));
    const std::vector<viewer::SheetPanel> panels{{.title = task.image.path().filename().string(),
                                                  .image = render(scene, 0),
                                                  .scanpath = trial.fixations}};
    monitor.note(summary + ".");
    return {fixation_table(trial), trial.outcome, viewer::paint_sheet(panels, summary),
            task.with_density
                ? std::optional(fixation_density(instructed.scene, instructed.subject, rules, seed))
                : std::nullopt};
}

}  // namespace looknext

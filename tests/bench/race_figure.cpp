// Draws the figure of docs/timed.md: the drives and the hazard in one trial of `onset-capture`.
// Usage: ./dev bench race_figure FOLDER

#include <fmt/core.h>

#include "core/files.hpp"
#include "model/observers/timed/priority.hpp"
#include "report/plot.hpp"
#include "sim/frame_sequence.hpp"
#include "sim/task.hpp"

using namespace looknext;

namespace {

constexpr int target = 0;
constexpr int onset = 6;

std::shared_ptr<const Scene> onset_display() {
    constexpr Color orange{204, 163, 102};
    constexpr Color red{204, 133, 102};
    Scene scene{.screen = Screen(1920, 1080, 35.56, {77, 77, 77}),
                .sought = {{{.size_deg = 1.8, .color = orange}}}};
    for (int place = 0; place < onset; ++place) {
        scene.items.push_back({.look = {.size_deg = 1.8, .color = place == target ? orange : red},
                               .position = polar(7.2, 30 + 60 * place),
                               .preview_color = orange});
    }
    scene.items.push_back({.look = {.size_deg = 1.8, .color = red}, .position = polar(7.2, 120)});
    return std::make_shared<const Scene>(scene);
}

}  // namespace

int main(int argc, char** argv) {
    const std::filesystem::path folder = argc > 1 ? argv[1] : ".";
    const std::shared_ptr<const Scene> scene = onset_display();
    const ObserverKind& kind = find_observer("timed");
    const ParameterSet parameters(kind.parameters);
    const auto options = options_from<timed::Options>(parameters);
    const std::shared_ptr<const Observer> observer = kind.make(parameters);
    FrameSequence frames(scene, {observer, observer->take_task(task_of(*scene))});
    frames.fixate({{}, 0, aim_at_point({})});
    const NextSaccade next = observer->next_saccade(frames.input());
    const timed::Phase phase =
        timed::plan_for(dynamic_cast<const timed::ObjectFiles&>(*next.memory), {}, frames.input(),
                        options)
            .phase;

    const Axis time{"time from the change (ms)", Interval{0, 400}};
    Plot drives{
        "The drives", time, {.label = "drive", .range = Interval{0.01, 1000}, .logarithmic = true}};
    drives.series = {{"onset: stimulus", Mark::curve},
                     {"target: stimulus", Mark::curve},
                     {"target: goal", Mark::curve}};
    Plot race{"The hazard, and where the saccades go", time, {"per second"}};
    race.series = {{"hazard", Mark::curve},
                   {"density to the onset", Mark::curve},
                   {"density to the target", Mark::curve}};
    race.series[0].color = Series::black;
    race.series[1].color = 0;
    race.series[2].color = 2;
    double lasting = 1;
    for (int ms = 71; ms <= 400; ++ms) {
        const auto add = [&](Series& series, double value) {
            series.x.push_back(ms);
            series.y.push_back(value);
        };
        const auto is_on = [&](const Ellipse& area, int item) {
            return distance_deg(area.center, scene->items[item].position) < 1;
        };
        const auto level = [&](const timed::Drive& drive) {
            return drive.height * phase.courses[drive.course].at(ms, options);
        };
        for (const timed::Candidate& one : phase.candidates) {
            if (is_on(one.area, onset)) {
                add(drives.series[0], level(one.stimulus));
            } else if (is_on(one.area, target)) {
                add(drives.series[1], level(one.stimulus));
                add(drives.series[2], level(one.goal));
            }
        }
        const double density = next.latency.density(ms);
        add(race.series[0], 1000 * density / lasting);
        lasting -= density;
        const LandingMixture mixture = next.landing(ms);
        for (const int item : {onset, target}) {
            double weight = 0;
            for (const Landing& landing : mixture.landings) {
                weight += is_on(landing.aim, item) ? landing.weight : 0;
            }
            add(race.series[item == onset ? 1 : 2],
                1000 * density * weight / mixture.total_weight());
        }
    }
    drives.stamp = race.stamp = "simulated";
    const std::vector<std::string> drawn = draw_plots(std::vector{drives, race});
    write_file(folder / "race-drives.svg", drawn[0]);
    write_file(folder / "race-hazard.svg", drawn[1]);
    fmt::print("wrote race-drives.svg and race-hazard.svg\n");
}

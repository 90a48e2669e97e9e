#include <boost/test/unit_test.hpp>

#include "experiments/run/laboratory.hpp"
#include "stimuli/scene_json.hpp"

using namespace looknext;

namespace {

const Experiment& two_searches() {
    static const Experiment experiment = Experiment::from_toml(R"toml(
conditions = [
  { sought = "T", other = "L" }, { sought = "T", other = "plus" }, { sought = "bar", other = "x" },
]
[display]
paradigm = "array"
set_size = 4
eccentricity_deg = 6
target = { shape = "$sought", orientation_deg = "uniform(-20, 40)", size_jitter = 0.25 }
distractors = { shape = "$other" })toml");
    return experiment;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(practice_test)

BOOST_AUTO_TEST_CASE(a_target_is_known_over_its_draws_and_its_jitter) {
    const Laboratory lab({two_searches()});
    const Scene scene = scene_from_json(scene_to_json(*lab.simulate(0).scene));
    const std::vector<Appearance>& extremes = scene.sought.at(0).extremes;
    BOOST_TEST_REQUIRE(extremes.size() == 2U);
    BOOST_TEST(scene.sought[0].look.orientation_deg == 10);
    BOOST_TEST((extremes[0].orientation_deg == -20 && extremes[0].size_deg == 0.75));
    BOOST_TEST((extremes[1].orientation_deg == 40 && extremes[1].size_deg == 1.25));
}

BOOST_AUTO_TEST_CASE(non_targets_are_pooled_over_the_displays_of_one_target_and_stored) {
    const Laboratory lab({two_searches()});
    const Practice stored(Experiment::from_json(lab.info().experiment_json).root);
    for (const Practice* practice : {&lab.inventory().practice, &stored}) {
        const auto shapes_with = [&](Shape target) {
            const SoughtObject sought{{.shape = target, .orientation_deg = 10}};
            std::set<Shape> shapes;
            for (const Appearance& look : practice->non_targets({&sought, 1})) {
                shapes.insert(look.shape);
            }
            return shapes;
        };
        BOOST_TEST((shapes_with(Shape::letter_t) == std::set{Shape::letter_l, Shape::plus}));
        BOOST_TEST((shapes_with(Shape::bar) == std::set{Shape::x}));
        BOOST_TEST(shapes_with(Shape::ring).empty());
    }
}

BOOST_AUTO_TEST_SUITE_END()

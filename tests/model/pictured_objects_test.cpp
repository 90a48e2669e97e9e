#include <boost/test/unit_test.hpp>

#include "model/perception/figures.hpp"
#include "stimuli/picture.hpp"
#include "stimuli/render.hpp"
#include "tests/support/paths.hpp"

using namespace looknext;

BOOST_AUTO_TEST_SUITE(pictured_objects_test)

// The objects of Miconi, Groomes & Kreiman (2016), parts of which match the ground.
BOOST_AUTO_TEST_CASE(a_textured_object_is_one_figure) {
    const PointDeg position = polar(7.4, 60);
    for (const auto& file :
         std::filesystem::directory_iterator(test::shared_file("human/miconi2016/objects"))) {
        const Scene scene{
            .screen = Screen(1024, 768, 31.2, {127, 127, 127}),
            .items = {
                {{.shape = Shape::picture, .size_deg = 5, .picture = file.path()}, position}}};
        const Image frame = render(scene, 0);
        for (const double along : {-1, 0, 1}) {
            const auto figures = segment_figures(frame, along * position, {}).objects;
            BOOST_TEST_REQUIRE(figures.size() == 1, file.path());
            BOOST_TEST(distance_deg(figures[0].ellipse.center, position) < 1.5);
        }
    }
}

BOOST_AUTO_TEST_CASE(a_room_has_tens_of_candidates) {
    for (const auto& file :
         std::filesystem::directory_iterator(test::shared_file("human/interiors2022/images"))) {
        const Image frame = picture_as_image(*load_picture(file.path()), 26.7, {});
        BOOST_TEST(segment_figures(frame, {-3, 2}, {}).objects.size() >= 50, file.path());
    }
}

BOOST_AUTO_TEST_SUITE_END()

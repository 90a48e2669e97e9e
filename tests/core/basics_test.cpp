#include <boost/test/unit_test.hpp>

#include "core/edit_distance.hpp"
#include "core/files.hpp"
#include "core/image.hpp"
#include "core/main_sequence.hpp"
#include "core/parameters.hpp"
#include "core/random.hpp"
#include "core/screen.hpp"
#include "core/text.hpp"
#include "tests/support/close.hpp"
#include "tests/support/command.hpp"

using namespace looknext;
using test::contains;
using test::input_error_of;

BOOST_AUTO_TEST_SUITE(basics_test)

BOOST_AUTO_TEST_CASE(a_flat_screen_follows_the_arctangent) {
    const Screen screen(1280, 1024, Screen::Physical{36.6, 72});
    CHECK_CLOSE(screen.half_extent().x, degrees(std::atan(18.3 / 72)), 1e-9);
    const double corner_cm = std::hypot(18.3, 18.3 * 1024 / 1280);
    const PointDeg corner = screen.to_deg({0, 0});
    CHECK_CLOSE(length_deg(corner), degrees(std::atan(corner_cm / 72)), 1e-9);
    BOOST_TEST((corner.x < 0 && corner.y > 0));
    RandomStream random(1, 0, 0, "test");
    for (int i = 0; i < 100; ++i) {
        const PointDeg point{random.uniform(-40, 40), random.uniform(-40, 40)};
        BOOST_TEST(distance_deg(screen.to_deg(screen.to_px(point)), point) < 1e-9);
    }
}

BOOST_AUTO_TEST_CASE(a_linear_screen_has_its_origin_at_the_centre) {
    const Screen screen(1024, 768, 32.0);
    BOOST_TEST(screen.to_px({1, 2}).x == 544);
    BOOST_TEST(screen.to_px({1, 2}).y == 320);
    BOOST_TEST(screen.contains({16, -12}));
    BOOST_TEST(!screen.contains({16.01, 0}));
}

BOOST_AUTO_TEST_CASE(colours_are_read_as_people_write_them) {
    for (const char* text : {"#ff8800", "#F80", " #FF8800 "}) {
        BOOST_TEST(format_color(parse_color(text).value()) == "#ff8800");
    }
    BOOST_TEST(format_color(parse_color("Navy").value()) == "#000080");
    BOOST_TEST(format_color(parse_color("aliceblue").value()) == "#f0f8ff");
    BOOST_TEST(format_color(parse_color("RebeccaPurple").value()) == "#663399");
    BOOST_TEST(format_color(parse_color("yellowgreen").value()) == "#9acd32");
    for (const char* text : {"", "#", "#ff88", "ff8800", "#gg0000", "#-f0000", "reddish"}) {
        BOOST_TEST(!parse_color(text));
    }
}

BOOST_AUTO_TEST_CASE(a_brightness_ratio_is_one_of_luminance) {
    BOOST_TEST(format_color(with_luminance_ratio({255, 255, 255}, 0.5).value()) == "#bcbcbc");
    CHECK_CLOSE(luminance({128, 128, 128}), 0.21586, 0.01);
    BOOST_TEST(!with_luminance_ratio({200, 0, 0}, 2));
    for (int value = 0; value < 256; ++value) {
        BOOST_TEST(srgb_from_linear(linear_from_srgb(static_cast<std::uint8_t>(value))) == value);
    }
}

BOOST_AUTO_TEST_CASE(an_image_keeps_its_pixels_at_any_size) {
    RandomStream random(2, 0, 0, "test");
    for (int round = 0; round < 30; ++round) {
        const int width = 1 + static_cast<int>(random.below(30));
        const int height = 1 + static_cast<int>(random.below(30));
        std::vector<Pixel> rows(static_cast<std::size_t>(width) * height, 7);
        for (int i = 0; i < round; ++i) {
            rows[random.below(rows.size())] = random.bits() & 0xffffff;
        }
        const Image image(width, height, 10, {1, 2, 3}, rows);
        BOOST_TEST((image.rows() == rows));
        BOOST_TEST(image.at(width - 1, height - 1) == rows.back());
        BOOST_TEST(image.at(width, 0) == 0x010203U);
    }
}

BOOST_AUTO_TEST_CASE(numbers_are_finite_and_whole_texts) {
    BOOST_TEST(parse_number(" +1.5e1 ").value() == 15);
    for (const char* text : {"", "1,5", "1.5 deg", "nan", "inf", "+-1", "1e999"}) {
        BOOST_TEST(!parse_number(text));
    }
    BOOST_TEST(format_number(-0.0) == "0");
}

BOOST_AUTO_TEST_CASE(parameters_are_checked_against_their_table) {
    const ParameterTable table{
        {"f_map", "1", 64.0, 0.5, 64, "", "", ParameterStage::segmentation},
        {"hidden", "1", std::vector<double>{10}, 1, 100, "", "", {}, true},
        {"evidence", "", "network", 0, 0, "", "", {}, false, {"network", "gaussian"}}};
    ParameterSet set(table);
    set.set("hidden", std::vector{5.0, 3.0});
    BOOST_TEST(format_value(set.value("hidden")) == "[5, 3]");
    set.set("hidden", 7.0);
    BOOST_TEST(set.numbers("hidden").size() == 1U);
    BOOST_TEST(set.perception_key() == "f_map = 64\n");
    BOOST_TEST(contains(input_error_of([&] { set.set("f_map", 65.0); }), "0.5 to 64"));
    BOOST_TEST(contains(input_error_of([&] { set.set("hidden", 1.5); }), "whole"));
    BOOST_TEST(contains(input_error_of([&] { set.set("fmap", 1.0); }), "did you mean 'f_map'"));
    BOOST_TEST(contains(input_error_of([&] { set.set("evidence", "gausian"); }),
                        "did you mean 'gaussian'"));
}

BOOST_AUTO_TEST_CASE(an_assignment_is_cut_at_its_first_sign) {
    const Assignment typed = parse_assignment(" a.b = $c == 1 ").value();
    BOOST_TEST(typed.key == "a.b");
    BOOST_TEST(typed.value == "$c == 1");
    BOOST_TEST(parse_assignment("a=")->value.empty());
    BOOST_TEST((!parse_assignment("a") && !parse_assignment(" =1")));
}

BOOST_AUTO_TEST_CASE(known_answers) {
    BOOST_TEST(edit_distance(std::string("kitten"), std::string("sitting")) == 3U);
    BOOST_TEST(sha256("abc") == "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
    // The stated peak velocity is the steepest slope of the stated profile.
    const double slope = (saccade_progress(0.5001) - saccade_progress(0.4999)) / 0.0002;
    CHECK_CLOSE(saccade_peak_velocity_dps(10), slope * 10 / 0.043, 1e-3);
}

BOOST_AUTO_TEST_CASE(a_process_gets_its_arguments_as_text) {
    BOOST_TEST(run_process({"printf", "%s", "$(echo x); *"}).output == "$(echo x); *");
    const std::string megabyte(1 << 20, 'a');
    BOOST_TEST((run_process({"cat"}, megabyte).output == megabyte));
    BOOST_TEST(run_process({"false"}, megabyte).status == 1);
}

BOOST_AUTO_TEST_CASE(decimals_are_read_as_the_c_library_reads_them) {
    RandomStream random(1, 0, 0, "decimals");
    for (int i = 0; i < 20000; ++i) {
        const std::string text = fmt::format(
            "{:.{}f}", random.uniform(-1, 1) * std::pow(10, random.below(12)), random.below(10));
        BOOST_REQUIRE_MESSAGE(parse_number(text) == std::strtod(text.c_str(), nullptr), text);
    }
    for (const char* text : {"", "-", ".", "-.", "1.2.3", "1-", "1 2"}) {
        BOOST_TEST(!parse_number(text), text);
    }
}

BOOST_AUTO_TEST_SUITE_END()

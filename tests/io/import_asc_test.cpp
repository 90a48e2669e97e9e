#include <boost/test/unit_test.hpp>

#include "stimuli/picture.hpp"
#include "tests/io/imported.hpp"

namespace looknext {
namespace {

using test::contains;

const std::string start = "START\t1000 \tLEFT\tSAMPLES\tEVENTS\n";
const std::string events =
    "EFIX L   1000\t1198\t200\t  512.0\t  384.0\t   1000\n"
    "ESACC L  1200\t1238\t40\t  512.0\t  384.0\t  704.0\t  384.0\t   6.00\t    280\n"
    "EFIX L   1240\t1498\t260\t  704.0\t  384.0\t   1000\n";
const std::string end = "END\t1499 \tSAMPLES\tEVENTS\tRES\t  35.00\t  35.00\n";
const std::string scanpath = "512,384@0+200 704,384@240+260";

}  // namespace

BOOST_FIXTURE_TEST_SUITE(import_asc_test, test::Import)

BOOST_AUTO_TEST_CASE(a_trial_with_variables_after_its_end) {
    run_text("MSG 998 TRIALID 7\n" + start + events + end +
             "MSG 1500 !V TRIAL_VAR word two words\nMSG 1500 !V TRIAL_VAR trial 3\n"
             "MSG 1500 !V TRIAL_VAR rt_ms 410\nMSG 1501 TRIAL_RESULT 0\n");
    BOOST_TEST(scanpaths() == scanpath);
    BOOST_TEST(numbering() == "s1:7");
    BOOST_TEST(levels("word") == "two words");
    BOOST_TEST(levels("recorded_trial") == "3");
    BOOST_TEST(trials[0].rt_ms == 410);
    BOOST_TEST(trials[0].saccades.at(0).end.x == 6);
    BOOST_TEST(trials[0].saccades.at(0).peak_velocity_dps == 280);
    BOOST_TEST(!info.simulated);
}

BOOST_AUTO_TEST_CASE(empty_date_and_head_target_announced_but_absent) {
    run_text("** DATE: \n" + start +
             "SAMPLES\tGAZE\tLEFT\tHTARGET\tRATE\t500.00\n1000\t 512.0\t 384.0\t 900.0\t...\n" +
             events + end);
    BOOST_TEST(scanpaths() == scanpath);
    BOOST_TEST(says("samples: 1"));
}

BOOST_AUTO_TEST_CASE(calibration_text_in_a_block_without_end) {
    run_text(start + events +
             ">>>>>>> CALIBRATION (HV9,P-CR) FOR LEFT: <<<<<<<<<\n\n"
             "\t  -77     7   -93    -8\n   5113.5  -81.2\nSTART 9000 LEFT EVENTS\nEFIX L 9000 "
             "9099 100 1 2 3\n");
    BOOST_TEST(scanpaths() == scanpath + " / 1,2@0+100");
    BOOST_TEST(!says("samples"));
}

BOOST_AUTO_TEST_CASE(blocks_that_are_short_or_open_with_lost_samples) {
    run_text("START 500 LEFT SAMPLES EVENTS\n500\t   .\t   .\t    0.0\t  127.0\t...\nEND 501\n" +
             start + "1000\t   .\t   .\t    0.0\n1002\t 512.0\t 384.0\t 900.0\n" + events + end);
    BOOST_TEST(scanpaths() == scanpath);
    BOOST_TEST(numbering() == "s1:2");
    BOOST_TEST(says("samples with lost gaze: 2"));
    BOOST_TEST(says("trials without a fixation: 1"));
}

BOOST_AUTO_TEST_CASE(a_byte_order_mark_and_other_bytes_within_messages) {
    run_text("MSG 998 \uFEFFTRIALID 4\n" + start +
             "MSG 1001 gr\xFCn\nMSG 1001 !V TRIAL_VAR w \uFEFFx\n" + events);
    BOOST_TEST(numbering() == "s1:4");
    BOOST_TEST(levels("w") == "x");
    options.encoding = "windows-1252";
    run_text(start + "MSG 1001 !V TRIAL_VAR w gr\xFCn\n" + events);
    BOOST_TEST(levels("w") == "grün");
}

BOOST_AUTO_TEST_CASE(an_offset_is_subtracted_and_a_lone_number_is_text) {
    options.onset = "20";
    run_text(start + "MSG 1100 20\n" + events);
    BOOST_TEST(scanpaths() == "512,384@-100+200 704,384@140+260");
    options.onset = "go";
    run_text(start + "MSG 1050 go_soon\nMSG 1286 -14 go\n" + events);
    BOOST_TEST(scanpaths() == "704,384@-60+260");
    BOOST_TEST(says("fixations that ended before the display's onset: 1"));
    BOOST_TEST(contains(refusal(start + "MSG 1050 STIM_ON\n" + events), "most trials: STIM_ON"));
}

BOOST_AUTO_TEST_CASE(geometry_is_read_or_asked_for) {
    options.geometry = {};
    BOOST_TEST(
        contains(refusal(start + events), "--pixels WIDTHxHEIGHT, with --pixels-per-degree"));
    BOOST_TEST(contains(refusal("MSG 1 DISPLAY_COORDS 0 0 1023 767\n" + start + events + end),
                        "pass --pixels-per-degree"));
    options.geometry.pixels_per_degree = 32;
    for (const std::string coords :
         {"GAZE_COORDS 0.00 0.00 1280.00 1024.00", "GAZE_COORDS 0.00 0.00 1279.00 1023.00",
          "DISPLAY_COORDS = 0 0 1279 1023"}) {
        run_text("MSG 1 " + coords + "\n" + start + events);
        BOOST_TEST((info.screen == Screen(1280, 1024, 32)), coords);
    }
    run_text("MSG 1 GAZE_COORDS -512 384 512 -384\n" + start + "EFIX L 1000 1099 100 32 64 9\n");
    BOOST_TEST((trials[0].fixations[0].position == PointDeg{1, 2}));
}

BOOST_AUTO_TEST_CASE(eyes_are_never_pooled) {
    const std::string text =
        start + events + end + "START 2000 RIGHT EVENTS\nEFIX R 2000 2099 100 1 2 3\nEND 2100\n";
    run_text(text);
    BOOST_TEST(scanpaths() == scanpath + " / 1,2@0+100");
    options.eye = Eye::right;
    run_text(text);
    BOOST_TEST(scanpaths() == "1,2@0+100");
    BOOST_TEST(says("events of the other eye: 3"));
}

BOOST_AUTO_TEST_CASE(two_eyes_blink_and_one_recovers_first) {
    const std::string text =
        "START 0 LEFT RIGHT EVENTS\nEFIX L 0 99 100 10 10 9\nEFIX R 0 99 100 20 20 9\nSSACC L "
        "100\nSSACC R 100\n"
        "SBLINK L 110\nSBLINK R 112\nEBLINK R 112 150 39\nESACC R 100 159 60 20 20 . . 9999 "
        "900\nEBLINK L 110 190 81\n"
        "ESACC L 100 199 100 10 10 90 10 3 900\nEFIX R 160 299 140 95 20 9\nEFIX L 200 299 100 90 "
        "10 9\n"
        "ESACC L 300 319 20 90 10 300 10 6 200\n";
    run_text(text);
    BOOST_TEST(scanpaths() == "10,10@0+100 90,10@200+100");
    BOOST_TEST((trials[0].saccades.at(0).blink && !trials[0].saccades.at(1).blink));
    options.eye = Eye::right;
    run_text(text);
    BOOST_TEST(scanpaths() == "20,20@0+100 95,20@160+140");
    BOOST_TEST(trials[0].saccades.at(0).blink);
}

BOOST_AUTO_TEST_CASE(remote_mode_half_milliseconds_and_decimal_commas) {
    run_text(start +
             "1000.5\t 512.0\t 384.0\t 900.0\t... \t 4583.0\t 6891.0\t  575.3 .............\n"
             "EFIX L 1000.5 1100 100 -12,5 384,0 9 35.1 35.2\n");
    BOOST_TEST(scanpaths() == "-12.5,384@0.5+100");
}

BOOST_AUTO_TEST_CASE(head_referenced_events_give_their_screen_positions) {
    const std::string href = start + "EVENTS\tHREF\tLEFT\tRATE\t500.00\n";
    run_text(href +
             "EFIX L 1000 1198 200 -90 -80 512 384 1000\n"
             "ESACC L 1200 1238 40 -90 -80 1400 -80 5.9 270 512 384 704 384 6 280\n");
    BOOST_TEST(scanpaths() == "512,384@0+200");
    BOOST_TEST(trials[0].saccades.at(0).end.x == 6);
    BOOST_TEST(contains(refusal(href + events), "HREF"));
}

BOOST_AUTO_TEST_CASE(own_markers_in_one_long_recording) {
    options.trial_start = "GO";
    run_text(
        "START 0 LEFT EVENTS\nEFIX L 0 99 100 1 1 9\nMSG 150 GO1\nEFIX L 120 299 180 2 2 9\nMSG "
        "350 GONE\n"
        "MSG 400 GO2\nEFIX L 320 499 180 3 3 9\nEFIX L 520 599 80 4 4 9\nEFIX L 620 699 80 5");
    BOOST_TEST(scanpaths() == "2,2@-30+180 3,3@170+180 / 3,3@-80+180 4,4@120+80");
    BOOST_TEST(says("fixations outside the trials: 1"));
    BOOST_TEST(says("malformed lines: 1"));
}

BOOST_AUTO_TEST_CASE(a_clock_that_starts_again_keeps_trials_apart) {
    run_text(
        "MSG 900000 TRIALID 1\nSTART 900001 LEFT EVENTS\nEFIX L 900001 900100 100 1 1 9\nEND "
        "900101\n"
        "MSG 998 TRIALID 1\n" +
        start + events + end);
    BOOST_TEST(scanpaths() == "1,1@0+100 / " + scanpath);
    BOOST_TEST(numbering() == "s1:1 s1:2");
}

BOOST_AUTO_TEST_CASE(a_recording_longer_than_the_buffer_loses_nothing) {
    constexpr int count = 300;
    constexpr int each = 400;
    std::string text;
    for (int trial = 0; trial < count; ++trial) {
        const int zero = trial * 10000;
        text += fmt::format("START {0} LEFT EVENTS\nMSG {0} start_trial {1}\n", zero, trial);
        for (int i = 0; i < each; ++i) {
            text += fmt::format("EFIX L {0} {0} 1 {1} 9 9\n", zero + 2 * i, trial);
        }
        text += fmt::format("END {0}\nMSG {0} var n {1}\n", zero + 2 * each, trial);
    }
    run_text(text);
    BOOST_REQUIRE(trials.size() == count);
    for (int trial = 0; trial < count; ++trial) {
        BOOST_TEST(trials[trial].fixations.size() == each);
        BOOST_TEST(trials[trial].factors.at(0) == std::to_string(trial));
    }
    BOOST_TEST(says("Dropped nothing"));
}

BOOST_AUTO_TEST_CASE(interest_areas_and_pictures_make_the_scene) {
    const auto picture =
        folder.write("pictures/a room.png", encode_png(Image(64, 48, 1, {9, 9, 9})));
    folder.write("aoi/more.ias", "# areas\nFREEHAND 5 0,0 64,0 32,32 cup\n");
    options.pictures = folder / "pictures";
    run_text(start +
             "MSG 1000 !V IMGLOAD CENTER C:\\lab\\a room.png 512 384 640 480\n"
             "MSG 1000 -3 !V IAREA RECTANGLE 2 672 368 736 400 Target_left\nMSG 1000 !V IAREA FILE "
             "aoi/more.ias\n"
             "MSG 1000 !V IAREA FILE gone.ias\n" +
             events);
    const Scene& scene = *trials[0].scene;
    BOOST_TEST((scene.backdrop == Backdrop{picture, 640}));
    BOOST_TEST(
        (scene.items.at(0) ==
         Item{{.shape = Shape::area, .size_deg = 2, .thickness_deg = 1}, {6, 0}, Role::target, 2}));
    BOOST_TEST((scene.items.at(1).position == PointDeg{-15, 11.5}));
    BOOST_TEST(says("interest-area files that were not found: 1"));
}

BOOST_AUTO_TEST_CASE(a_psychopy_log_gives_the_variables) {
    const std::string text =
        "MSG 998 TRIALID b\n" + start + events + end +
        "MSG 1998 TRIALID a\nSTART 2000 LEFT EVENTS\nEFIX L 2000 2099 100 1 2 3\n";
    options.logs = {folder.write(
        "log.csv", "id,size,trials.thisN,participant,\n,,,p1,\nb,4,0,p1,\na,8,1,p1,\n")};
    run_text(text);
    BOOST_TEST(levels("size") == "4,8");
    options.logs = {folder.write("log.csv", "id,size\na,8\nc,2\nb,4\n")};
    BOOST_TEST(contains(refusal(text), "3 rows, but subject s1 has 2 trials"));
    options.log_key = {"trial", "id"};
    run_text(text);
    BOOST_TEST(levels("size") == "4,8");
}

BOOST_AUTO_TEST_CASE(files_without_gaze_are_refused) {
    BOOST_TEST(contains(refusal(start + end), "no fixation events"));
    BOOST_TEST(contains(refusal("SR_RESEARCH_1000FILE\n"), "edf2asc"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace looknext

#include <boost/test/unit_test.hpp>

#include "core/files.hpp"
#include "core/text.hpp"
#include "experiments/recorded_displays.hpp"
#include "stimuli/picture.hpp"
#include "tests/io/imported.hpp"

namespace looknext {
namespace {

using test::contains;

/// Two fixations of 20 ms and a saccade, at 100 Hz, with timestamps in steps of `tick`.
std::string tobii_export(std::string_view header, int tick) {
    std::string text = fmt::format(
        "{}\tSensor\tParticipant name\tPresented Stimulus name\tEye movement type\t"
        "Eye movement type index\t\n",
        header);
    int row = 100;
    for (const auto& [values, rest] :
         {std::pair{"10\t5\t5", "Eye Tracker\tp\tEyetracker Calibration\tFixation\t1"},
          {"20\t512\t384", "Eye Tracker\tp\troom\tFixation\t2"},
          {"20\t512\t384", "Eye Tracker\tp\troom\tFixation\t2"},
          {"10\t\t", "Eye Tracker\tp\troom\tSaccade\t2"},
          {"20\t704,5\t384", "Eye Tracker\tp\troom\tFixation\t3"},
          {"20\t704,5\t384", "Eye Tracker\tp\troom\tFixation\t3"}}) {
        text += fmt::format("{0}\t{1}\t{2}\t\n{0}\t\t\t\tMouse\tp\t\t\t\t\n", ++row * tick, values,
                            rest);
    }
    return text;
}

struct Bids : test::Import {
    void write_packed(const std::string& name, std::string_view text) {
        folder.write("data/sub-07/beh/sub-07_task-a_" + name + ".tsv.gz",
                     run_process({"gzip"}, text).output);
    }
    Bids() {
        options.geometry = {};
        folder.write("data/dataset_description.json", "{}");
        folder.write(
            "data/task-a_physio.json",
            R"({"SamplingFrequency": 10, "StartTime": -0.1, "PhysioType": "eyetrack", "RecordedEye": "right",
                         "Columns": ["timestamp", "x_coordinate", "y_coordinate"],
                         "SampleCoordinateSystem": "gaze-on-screen", "x_coordinate": {"Units": "pixel"}})");
        folder.write("data/sub-07/beh/sub-07_task-a_recording-eye2_physio.json",
                     R"({"RecordedEye": "left"})");
        folder.write(
            "data/task-a_physioevents.json",
            R"({"Columns": ["onset", "duration", "trial_type"], "OnsetSource": "timestamp"})");
        folder.write(
            "data/task-a_events.json",
            R"({"StimulusPresentation": {"ScreenResolution": [800, 600], "ScreenSize": [0.4, 0.3],
                         "ScreenDistance": 0.6, "ScreenOrigin": ["top", "left"]}})");
        folder.write("data/sub-07/beh/sub-07_task-a_events.tsv",
                     "onset\tduration\tside\n0\t0.5\tn/a\n");
        write_packed("recording-eye1_physio", "5000\t9\t9\n5100\t9\t9\n");
        write_packed("recording-eye2_physio",
                     "\uFEFF5000\t10\t20\n5100\t12\t22\n5200\t.\t.\n5300\t50\tn/"
                     "a\n5400\t90\t20\n5500\t90\t20\n");
        write_packed("recording-eye2_physioevents",
                     "5000\t300\tfixation\n5300\t100\tsaccade\n5400\t200\tfixation\n");
    }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(import_tables_test, test::Import)

BOOST_AUTO_TEST_CASE(first_saccades_need_no_mapping) {
    options.geometry = {};
    run_text(
        "Subject,block,Trial,gap,Latency_ms,landing_y_deg,gain\n"
        "a,1,5,20.0,180,1,1.1\nb,1,5,,190,2,1\na,2,5,40,,,\n");
    BOOST_TEST(scanpaths() == "512,384@0+180 ?,352@?+? / 512,384@0+? / 512,384@0+190 ?,320@?+?");
    BOOST_TEST(numbering() == "a:1 a:2 b:1");
    BOOST_TEST(join(info.factors, ",") == "block,gap,trial_label");
    BOOST_TEST(levels("gap") == "20,40,");
    BOOST_TEST(!info.screen_known);
}

BOOST_AUTO_TEST_CASE(mapping_filters_and_conditions) {
    const std::string text =
        "who;trial;task;sep;lat;px;py\nx;3;a;1,5;0,2;544;384\nx;9;b;3;0,3;576;384\nx;12;c;3;0,4;1;"
        "1\n";
    options.mappings = {{"subject", "who"},
                        {"latency_s", "lat"},
                        {"landing_x_px", "px"},
                        {"landing_y_px", "py"},
                        {"separation_deg", "sep"}};
    options.filters = {{"task", "A"}, {"task", "b"}, {"sep", "9", true}};
    options.conditions = {{"Separation_deg"}};
    run_text(text);
    BOOST_TEST(scanpaths() == "512,384@0+200 544,384@?+? / 512,384@0+300 576,384@?+?");
    BOOST_TEST(numbering() == "x:3 x:9");
    BOOST_TEST(levels("separation_deg") == "1.5,3");
    BOOST_TEST(join(info.conditions, ",") == "separation_deg");
    BOOST_TEST(says("trials left out by --where: 1"));
    options.filters = {{"tusk", "a"}};
    BOOST_TEST(contains(refusal(text), "did you mean 'task'"));
}

BOOST_AUTO_TEST_CASE(a_fault_leaves_earlier_results_alone) {
    run_text("landing_x_deg,latency_ms\n1,200\n");
    const std::string before = read_file(folder / "results/trials.csv");
    BOOST_TEST(contains(refusal("landing_x_deg,latency_ms\n1,200\n2,fast\n"),
                        "s1.txt:3: latency_ms = 'fast'"));
    BOOST_TEST(contains(refusal("x,y\n1,2\n"), "--map x_px=COLUMN"));
    BOOST_TEST(contains(refusal("landing_x_deg,n\n700,1\n"), "_px"));

    BOOST_TEST(read_file(folder / "results/trials.csv") == before);
}

BOOST_AUTO_TEST_CASE(fixation_rows_are_grouped_into_trials) {
    run_text(
        "subject,block,trial,x_px,y_px,onset_ms,duration_ms,pupil,cue\n"
        "1,1,1,10,10,0,100,5,l\n1,1,1,20,20,130,100,6,l\n1,2,1,30,30,0,50,7,r\n1,2,1,,,60,10,7,"
        "r\n");
    BOOST_TEST(scanpaths() == "10,10@0+100 20,20@130+100 / 30,30@0+50");
    BOOST_TEST(join(info.factors, ",") == "block,cue,trial_label");
    BOOST_TEST(trials[0].saccades.at(0).onset_ms == 100);
    BOOST_TEST(says("fixations without a position: 1"));
    BOOST_TEST(contains(refusal("trial,fixation,x_deg\n1,1,0\n2,1,0\n1,2,0\n"),
                        ":4: trial = '1': this trial's rows are apart"));
    const std::string two_eyes = "trial,eye,x_px,y_px\n1,L,1,1\n1,R,2,2\n1,L,3,3\n";
    BOOST_TEST(contains(refusal(two_eyes), "both eyes"));
    options.filters = {{"eye", "L"}};
    run_text(two_eyes);
    BOOST_TEST(scanpaths() == "1,1@?+? 3,3@?+?");
}

BOOST_AUTO_TEST_CASE(data_viewer_reports) {
    options.onset = "SHOWN";
    run_text(
        "\uFEFF\"RECORDING_SESSION_LABEL\"\tCURRENT_FIX_X\tCURRENT_FIX_Y\tCURRENT_FIX_"
        "START\tCURRENT_FIX_DURATION\t"
        "NEXT_SAC_CONTAINS_BLINK\tCURRENT_FIX_INTEREST_AREA_DATA\tSHOWN\tcue\r\n"
        "p\t1,5\t2\t0\t90\tfalse\t[STATIC, "
        "2.0]\t100\t.\r\np\t547,2\t2\t95\t105\ttrue\t.\t100\t.\r\n"
        "p\t-3270\t2\t300\t50\t.\t.\t100\t.\r\np\t7\t7\t20\t50\t.\t.\t0\tup\r\n");
    BOOST_TEST(scanpaths() == "547.2,2@-5+105 -3270,2@200+50 / 7,7@20+50");
    BOOST_TEST(trials[0].saccades.at(0).blink);
    BOOST_TEST(join(info.factors, ",") == "cue");
    BOOST_TEST(levels("cue") == ",up");
    options.onset.clear();
    run_text(
        "TRIAL_INDEX\tCURRENT_SAC_START_TIME\tCURRENT_SAC_DURATION\tCURRENT_SAC_START_X\tCURRENT_"
        "SAC_START_Y\t"
        "CURRENT_SAC_END_X\tCURRENT_SAC_END_Y\n1\t200\t40\t1\t1\t90\t1\n1\t400\t20\t91\t1\t5\t5\n");
    BOOST_TEST(scanpaths() == "1,1@0+200 90,1@240+160 5,5@420+?");
    BOOST_TEST(
        contains(refusal("TRIAL_INDEX\tCURRENT_FIX_DURATION\n1\t200\n"), "needs CURRENT_FIX_X"));
}

BOOST_AUTO_TEST_CASE(visits_go_to_the_items_of_an_item_table) {
    const std::string text =
        "trial,fixated_pos,enter_s,leave_s\n1,2 1 2,0.2 0.5 0.9,0.8\n2,1,0.3,\n";
    BOOST_TEST(contains(refusal(text), "--experiment or --items"));
    options.item_table =
        folder.write("items.csv",
                     "trial,x_px,y_px,size_deg,role,shape,color\n"
                     "1,100,100,2,Target,disc,red\n1,200,200,2,,disc,\n2,300,300,1,,,\n");
    run_text(text);
    BOOST_TEST(
        scanpaths() ==
        "512,384@0+? 200,200@200+? 100,100@500+300 200,200@900+? / 512,384@0+? 300,300@300+?");
    BOOST_TEST(
        (trials[0].scene->sought.at(0).look == Appearance{.size_deg = 2, .color = {255, 0, 0}}));
    options.min_fixation_ms = 50;
    run_text("trial,fixated_pos,enter_s,leave_s\n1,2 1,0.2 0.5,0.21 0.8\n");
    BOOST_TEST(scanpaths() == "512,384@0+? 100,100@500+300");
    BOOST_TEST(contains(refusal("trial,fixated_pos\n1,3\n"), "item 3"));
}

BOOST_AUTO_TEST_CASE(an_item_table_gives_labels_removals_and_the_experiment_its_task) {
    const std::string gaze = "trial,x_deg,y_deg,onset_ms,duration_ms\n1,0,0,0,200\n1,3,0,230,200\n";
    const std::string header = "x_deg,y_deg,role,kind,shape,sides,text,height_deg,removed_ms\n";
    options.mappings = {{"label", "kind"}};
    options.item_table =
        folder.write("items.csv", header +
                                      "3,0,target,nut,polygon,6,,,400\n5,0,target,nut,T,,,,900\n7,"
                                      "0,,,text,,NA,,\n9,0,,,area,,,4,\n");
    run_text(gaze);
    const Scene scene = *trials.at(0).scene;
    BOOST_TEST((scene.remove_found && scene.instruction.rule == Rule::find_all));
    BOOST_TEST((scene.items[0].label == "nut" && scene.items[0].look.sides == 6 &&
                scene.items[0].removed_ms == 400));
    BOOST_TEST((scene.items[1].look.shape == Shape::letter_t && scene.items[2].look.text == "NA" &&
                scene.items[3].look.height_deg == 4));
    BOOST_TEST(contains(join(info.notes, ""), "taken to be 1 deg wide"));
    options.experiment = display_source(Experiment::from_toml(
        "display = { paradigm = 'array', set_size = 1, eccentricity_deg = 5, target = {} "
        "}\ntask.go = 'fixation_offset'\nfixation.offset_ms = 80"));
    run_text(gaze);
    BOOST_TEST((go_time_ms(*trials.at(0).scene) == 80 && trials[0].scene->items == scene.items));
    for (const auto& [row, cause] : {std::pair{"1,0,,,polygon,4.5,,,", "sides"},
                                     {"1,0,,,text,,,,", "blank"},
                                     {"1,0,,a/b,,,,,", "names of columns"},
                                     {"1,0,,,,,,,-5", "after the onset"}}) {
        options.item_table = folder.write("items.csv", header + row + "\n");
        const std::string message = refusal(gaze);
        BOOST_TEST((contains(message, "items.csv:2") && contains(message, cause)), message);
    }
}

BOOST_AUTO_TEST_CASE(an_experiment_gives_screen_displays_and_conditions) {
    const Screen screen(800, 600, 20);
    options.geometry = {};
    options.experiment = {
        {.name = "lab", .screen = screen, .factors = {"side", "n"}, .conditions = {"side", "n"}},
        {"side"},
        [&](const std::map<std::string, std::string>& values) {
            return std::make_shared<const Scene>(
                Scene{.screen = screen,
                      .items = {{.position = {std::stod(values.at("side")), 0}, .number = 1}}});
        }};
    run_text("SIDE,landing_x_px\n-5,300\n5,500\n");
    BOOST_TEST(trials[0].saccades.at(0).end.x == -5);
    BOOST_TEST(trials[1].scene->items.at(0).position.x == 5);
    BOOST_TEST(join(info.conditions, ",") == "side");
    BOOST_TEST(contains(refusal("MSG 1 DISPLAY_COORDS 0 0 1023 767\nEFIX L 1 2 2 1 1 1\n"),
                        "the experiment says 800x600"));
}

BOOST_AUTO_TEST_CASE(tobii_with_and_without_units_and_tracker_timestamps) {
    const std::string plain =
        "Recording timestamp\tGaze event duration\tFixation point X\tFixation point Y";
    const std::string rest =
        "\tEye movement event duration [ms]\tFixation point X [DACS px]\tFixation point Y [DACS "
        "px]";
    for (const std::string& text : {tobii_export(plain, 10), tobii_export(plain, 10000),
                                    tobii_export("Recording timestamp [ms]" + rest, 10),
                                    tobii_export("Recording timestamp [\u03BCs]" + rest, 10000)}) {
        run_text(text);
        BOOST_TEST(scanpaths() == "512,384@0+20 704.5,384@30+20");
        BOOST_TEST(numbering() == "p:1");
        BOOST_TEST(levels("stimulus") == "room");
        BOOST_TEST(says("fixations outside the trials: 1"));
    }
    BOOST_TEST(contains(refusal(tobii_export(
                            "Recording timestamp\tGaze event duration\tFixation point X (MCSnorm)\t"
                            "Fixation point Y (MCSnorm)",
                            10)),
                        "DACS px"));
}

BOOST_AUTO_TEST_CASE(thousands_marks_in_tobii_timestamps_are_not_read_as_decimals) {
    BOOST_TEST(contains(refusal("Recording timestamp\tEye movement type\tGaze event "
                                "duration\tFixation point X\tFixation point Y\n"
                                "38,098\tFixation\t34\t1,5\t1\n38,115\tFixation\t34\t1,5\t1\n"),
                        "thousands marks"));
}

BOOST_AUTO_TEST_CASE(tobii_trials_by_markers_in_media_coordinates) {
    options.trial_start = "Go";
    options.onset = "Show";
    std::string text =
        "Recording timestamp [ms]\tEvent\tEye movement type\tEye movement type index\tFixation "
        "point X [MCS norm]\t"
        "Fixation point Y [MCS norm]\tPresented Media position X\tPresented Media position Y\t"
        "Presented Media width\tPresented Media height\n";
    for (const char* row :
         {"0\tGo\t\t\t\t", "0\t\tFixation\t1\t0\t0", "10\t\tFixation\t1\t0\t0", "15\tShow\t\t\t\t",
          "20\t\tEyesNotFound\t1\t\t", "30\t\tFixation\t2\t0,5\t1"}) {
        text += fmt::format("{}\t100\t50\t200\t100\n", row);
    }
    run_text(text);
    BOOST_TEST(scanpaths() == "100,50@-15+20 200,150@15+10");
    BOOST_TEST(trials[0].saccades.at(0).blink);
}

BOOST_FIXTURE_TEST_CASE(bids_with_inherited_sidecars_dots_and_durations_in_ms, Bids) {
    run(folder / "data");
    BOOST_TEST(scanpaths() == "11,21@-100+300 90,20@300+200");
    BOOST_TEST(numbering() == "07:1");
    BOOST_TEST(levels("side") == "");
    BOOST_TEST((info.screen == Screen(800, 600, Screen::Physical{40, 60})));
    options.eye = Eye::right;
    BOOST_TEST(contains(test::input_error_of([&] { run(folder / "data"); }),
                        "too far from others in time: 2"));
}

BOOST_AUTO_TEST_CASE(people_and_models_of_visions_share_their_scene) {
    const std::string png = encode_png(Image(32, 24, 1, {}));
    folder.write("images/a.png", png);
    folder.write("templates/t.png", png);
    folder.write(
        "trials_properties.json",
        R"([{"image": "a.png", "target": "t.png", "target_matched_row": 352, "target_matched_column": 608,
                      "target_height": 64, "target_width": 64, "image_height": 768, "image_width": 1024}])");
    options.geometry.pixels.reset();
    run_text(
        R"({"a.png": {"subject": "01", "image_height": 768, "image_width": 1024, "target_found": true,
                 "X": [512, 640], "Y": [384, 380], "T": [300, 200, 100], "max_fixations": 5}})",
        "people/1.json");
    BOOST_TEST(scanpaths() == "512,384@?+? 640,380@?+?");
    BOOST_TEST(levels("max_saccades") == "4");
    BOOST_TEST(!info.simulated);
    const Scene seen = *trials[0].scene;
    BOOST_TEST((seen.items.at(0).position == PointDeg{4, 0} && seen.backdrop &&
                seen.sought.at(0).look.size_deg == 2));
    run_text(
        R"({"a.png": {"subject": "IBS Model", "image_height": 24, "image_width": 32, "receptive_width": 1, "X": [0, 31], "Y": [0, 23]}})",
        "peers/ibs.json");
    BOOST_TEST(scanpaths() == "16,16@?+? 1008,752@?+?");
    BOOST_TEST((info.rules.hit_radius_deg == 0.5));
    BOOST_TEST((info.simulated && info.name == "ibs" && *trials[0].scene == seen));
    BOOST_TEST(contains(refusal(R"({"a.png": {"image_height": "x", "image_width": 1}})"),
                        "a.png: image_height:"));
    BOOST_TEST(contains(refusal("{\"a\":" + std::string(100000, '[')), "nested deeper"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace looknext

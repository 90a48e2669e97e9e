#include <boost/test/unit_test.hpp>

#include "analysis/measures/scoring.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "stimuli/picture.hpp"
#include "tests/io/imported.hpp"
#include "tests/support/resaving.hpp"

/// What holds for every format: time 0, axes, patterns, and the ways in which files are saved.
namespace looknext {
namespace {

using test::contains;

/// A block with a saccade 300 ms after its start, and messages at its start and after its end.
std::string block(int start_ms, const std::string& within = "", const std::string& after = "") {
    return fmt::format(
        "START {} LEFT EVENTS\n{}EFIX L {} 0 300 512 384 9\nESACC L {} 0 40 512 384 768 384 8 "
        "300\nEFIX L {} 0 400 768 384 9\nEND {}\n{}",
        start_ms, within, start_ms, start_ms + 300, start_ms + 340, start_ms + 740, after);
}

struct Options : test::Import {
    /// Each trial's "latency>landing".
    std::string primaries() const {
        Names parts;
        for (const Trial& trial : trials) {
            const Saccade primary = primary_saccade(trial, {}).value();
            parts.push_back(fmt::format("{}>{}", primary.onset_ms, primary.end.x));
        }
        return join(parts, " ");
    }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(import_options_test, Options)

BOOST_AUTO_TEST_CASE(time_0_from_a_variable_or_a_log) {
    const std::string text = block(900000, "", "MSG 900800 var soa 100\n") +
                             block(905000, "", "MSG 905800 var soa 250\n") + block(909000);
    options.onset_delay = "soa";
    run_text(text);
    BOOST_TEST(primaries() == "200>8 50>8");
    BOOST_TEST(says("trials without a time for --onset-delay-ms: 1"));
    options.onset_delay = "sao";
    BOOST_TEST(contains(refusal(text), "did you mean 'soa'"));
    options.logs = {
        folder.write("log.csv", "shown_s,tracker\n0.1,900100\n0.05,905050\n0,909000\n")};
    options.onset_delay = "shown_s";
    run_text(text);
    BOOST_TEST(primaries() == "200>8 250>8 300>8");
    options.onset_delay.clear();
    for (const char* column : {"shown_s", "tracker"}) {
        options.onset = column;
        run_text(text);
        BOOST_TEST(primaries() == "200>8 250>8 300>8");
    }
}

BOOST_AUTO_TEST_CASE(a_start_that_was_not_recorded_gives_no_latency) {
    options.onset = "go";
    const std::string later =
        "ESACC L 1500 0 40 768 384 256 384 8 300\nEFIX L 1540 0 100 256 384 9\n";
    run_text(
        "MSG 700 TRIALID 1\nMSG 700 go\nSTART 1000 LEFT EVENTS\nEFIX L 1000 0 500 768 384 9\n" +
        later);
    BOOST_TEST(primaries() == "nan>8");
    run_text(
        "START 0 LEFT EVENTS\nEFIX L 0 0 600 512 384 9\nMSG 700 go\nEBLINK L 620 0 350\nESACC L "
        "600 0 400 512 384 768 384 8 900\nEFIX L 1000 0 500 768 384 9\n" +
        later);
    BOOST_TEST(primaries() == "nan>8");
    options.onset.clear();
    const auto table = [](int first_ms, int first_px) {
        return fmt::format("trial,onset_ms,end_ms,x_px,y_px\n1,{},500,{},384\n1,540,700,256,384\n",
                           first_ms, first_px);
    };
    for (const auto& [text, right] : {std::pair{table(8, 768), "500>-8"},
                                      {table(60, 512), "500>-8"},
                                      {table(60, 768), "nan>8"},
                                      {table(400, 512), "nan>nan"}}) {
        run_text(text);
        BOOST_TEST(primaries() == right);
    }
    // A saccade that is under way at time 0 is no gap.
    run_text(
        "trial,onset_ms,end_ms,x_px,y_px\n1,-300,-5,0,384\n1,45,500,768,384\n1,540,700,256,384\n");
    BOOST_TEST(primaries() == "500>-8");
}

BOOST_AUTO_TEST_CASE(axes_apply_alike_to_gaze_areas_pictures_and_items) {
    using enum Axes::Unit;
    using enum Axes::Origin;
    folder.write("p.png", encode_png(Image(8, 8, 1, {9, 9, 9})));
    struct Case {
        Axes axes;
        PointPx zero, unit;
    };
    std::optional<Trial> plain_asc, plain_table;
    for (const auto& [axes, zero, unit] :
         std::vector<Case>{{{px}, {0, 0}, {1, 1}},
                           {{px, bottom_left}, {0, 768}, {1, -1}},
                           {{{}, {}, true}, {0, 768}, {1, -1}},
                           {{px, center}, {512, 384}, {1, -1}},
                           {{px, center, false}, {512, 384}, {1, 1}},
                           {{share}, {0, 0}, {1024, 768}},
                           {{share, center}, {512, 384}, {1024, -768}},
                           {{deg}, {512, 384}, {32, -32}},
                           {{deg, top_left}, {0, 0}, {32, 32}},
                           {{deg, {}, false}, {512, 384}, {32, 32}},
                           {{norm}, {512, 384}, {512, -384}},
                           {{height}, {512, 384}, {768, -768}}}) {
        const auto at = [&](double x, double y, char between = ' ') {
            return fmt::format("{}{}{}", (x - zero.x) / unit.x, between, (y - zero.y) / unit.y);
        };
        const auto size = [&](char between) {
            return fmt::format("{}{}{}", 192 / unit.x, between, 96 / std::abs(unit.y));
        };
        const auto check = [&](std::optional<Trial>& plain) {
            plain = plain.value_or(trials.at(0));
            BOOST_TEST(scanpaths() == "512,384@0+300 704,192@340+100");
            for (const auto& [item, expected] :
                 std::views::zip(trials[0].scene->items, plain->scene->items)) {
                BOOST_TEST(distance_deg(item.position, {6, 6}) < 1e-5);
                BOOST_TEST(std::abs(item.look.size_deg - 6) < 1e-5);
                BOOST_TEST(std::abs(item.look.height_deg + item.look.thickness_deg - 3) < 1e-5);
                BOOST_TEST((item.look.shape == expected.look.shape));
            }
        };
        options.axes = axes;
        options.item_table.clear();
        run_text(fmt::format(
            "START 0 LEFT EVENTS\nMSG 0 !V IAREA RECTANGLE 1 {} {} target\nMSG 0 !V IMGLOAD "
            "TOP_LEFT p.png {} {}\nEFIX L 0 0 300 {} 9\nEFIX L 340 0 100 {} 9\n",
            at(608, 144), at(800, 240), at(608, 144), size(' '), at(512, 384), at(704, 192)));
        BOOST_TEST(trials.at(0).scene->items.size() == 2);
        check(plain_asc);
        options.item_table = folder.write(
            "items.csv",
            fmt::format("x_px,y_px,width_px,height_px\n{},{}\n", at(704, 192, ','), size(',')));
        run_text(fmt::format("x,y,onset_ms,duration_ms\n{},0,300\n{},340,100\n", at(512, 384, ','),
                             at(704, 192, ',')));
        check(plain_table);
    }
}

BOOST_AUTO_TEST_CASE(millimetres_need_the_width_of_the_screen) {
    options.axes.unit = Axes::Unit::mm;
    const std::string text = "x,y\n200,150\n300,75\n";
    BOOST_TEST(contains(refusal(text), "--width-cm"));
    options.geometry = {Geometry::Pixels{1024, 768}, {}, Screen::Physical{40, 60}};
    run_text(text);
    BOOST_TEST(scanpaths() == "512,384@?+? 768,192@?+?");
}

BOOST_AUTO_TEST_CASE(gaze_on_other_axes_is_refused_with_its_cause) {
    RandomStream random(1, 0, 0, "gaze");
    for (const auto& [low, high, cause] :
         std::vector<std::tuple<double, double, std::string>>{{-0.05, 1.1, "--units share"},
                                                              {-12, 12, "--units deg"},
                                                              {-400, 400, "--origin center"},
                                                              {600, 1900, "--pixels"}}) {
        std::string text = "trial,x_px,y_px\n";
        for (int i = 0; i < 40; ++i) {
            text += fmt::format("1,{},{}\n", random.uniform(low, high), random.uniform(low, high));
        }
        BOOST_TEST(contains(refusal(text), cause), refusal(text));
    }
}

BOOST_AUTO_TEST_CASE(of_several_screens_the_one_at_time_0_is_kept) {
    for (const char* name : {"cross", "scene", "mask"}) {
        folder.write(fmt::format("{}.png", name), encode_png(Image(8, 8, 1, {9, 9, 9})));
    }
    run_text(block(
        1000,
        "MSG 1000 !V CLEAR 1 1 1\nMSG 1000 !V IMGLOAD CENTER cross.png\nMSG 1200 SYNCTIME\n"
        "MSG 1230 !V CLEAR 2 2 2\nMSG 1230 !V IMGLOAD CENTER scene.png\nMSG 1230 !V DRAWBOX 1 2 3\n"
        "MSG 1500 !V IMGLOAD FILL mask.png\nMSG 1700 !V CLEAR 3 3 3\n"));
    const Scene& scene = *trials.at(0).scene;
    BOOST_TEST((scene.backdrop->picture.ends_with("scene.png") && scene.items.empty()));
    BOOST_TEST(format_color(scene.screen.background()) == "#020202");
    for (const char* count :
         {"before the one at time 0: 1", "after the one at time 0: 1", "(DRAWBOX): 1"}) {
        BOOST_TEST(says(count), account);
    }
    run_text("TRIAL_INDEX\tCURRENT_FIX_X\tCURRENT_FIX_Y\tCURRENT_FIX_PUPIL\n1\t512\t384\t900\n");
    BOOST_TEST(says("columns that were passed over: 1"));
}

BOOST_AUTO_TEST_CASE(patterns_take_factors_from_messages_and_file_names) {
    options.message_patterns = {"cue {side}_{soa}", "KEY={key}"};
    options.file_pattern = "{group}/s{subject}_{}";
    run_text("MSG 900 Cue  left_50 ms\n" +
                 block(1000, "", "MSG 1800 got key=j\nMSG 1900 cue right_100\n") +
                 block(2000, "", "MSG 2800 key=f\n"),
             "old/s07_a.asc");
    BOOST_TEST(levels("side") + " " + levels("soa") + " " + levels("key") ==
               "left,right 50,100 j,f");
    BOOST_TEST(numbering() + " " + levels("group") == "07:1 07:2 old,old");
    BOOST_TEST(contains(refusal(block(1000)), "does not fit --file-pattern"));
    options.file_pattern.clear();
    BOOST_TEST(contains(refusal(block(1000)), "no message fits it"));
    options.message_patterns = {"{a}{b}"};
    BOOST_TEST(contains(refusal(block(1000)), "text between each two"));
}

BOOST_AUTO_TEST_CASE(the_separator_and_the_header_may_be_named) {
    const std::string text = "x_px|y_px|of\nthe|pilot|study\nx_px|y_px|duration_ms\n512|384|200\n";
    BOOST_TEST(!refusal(text).empty());
    options.separator = '|';
    options.header_line = 3;
    run_text(text);
    BOOST_TEST(scanpaths() == "512,384@?+200");
    options.separator.reset();
    options.header_line.reset();
    run_text("x,y,duration\npx,px,s\n512,384,0.2\n700,300,0.3\n");
    BOOST_TEST(scanpaths() == "512,384@?+200 700,300@?+300");
    BOOST_TEST(contains(refusal("x_px,y_px,duration_ms\npx,px,s\n512,384,0.2\n700,300,0.3\n"),
                        "--map duration_s=duration_ms"));
    run_text("x_px;y_px;duration_ms\n-;-;-\n512,5 px;384;200 ms\n700;300;300ms\n");
    BOOST_TEST(scanpaths() == "512.5,384@?+200 700,300@?+300");
    BOOST_TEST(contains(refusal("x_px,y_px,duration_ms\n512,384,0.2 s\n"), "'0.2 s'"));
    BOOST_TEST(contains(refusal("image,x_px,y_px\na,100,100\na,200,200\nb,300,300\n"),
                        "--map trial=image"));
}

BOOST_AUTO_TEST_CASE(every_reader_takes_its_tables_as_they_are_saved_again) {
    const auto rows_in = [](const std::string& text) {
        test::Rows rows;
        for (const std::string& line : split(text, '/')) {
            rows.push_back(split(line, ','));
        }
        return rows;
    };
    const std::vector<test::Saving> ways{
        {.separator = ';', .decimal_commas = true, .line_end = "\r\n", .empty_rows = 2},
        {.separator = '\t', .decimal_commas = true, .quotes_text = true, .start = "\uFEFF"},
        {.quotes_text = true, .row_names = true, .missing = "NA"},
        {.separator = ';', .start = "Pilot study\n\n", .line_end = "\r"}};
    const std::string right = "512,384@0+200 768,192@240+300";
    for (const std::string table :
         {"subject,trial,x_px,y_px,onset_s,duration_s/a,1,512,384,0,0.2/a,1,768,192,0.24,0.3",
          "TRIAL_INDEX,CURRENT_FIX_X,CURRENT_FIX_Y,CURRENT_FIX_START,CURRENT_FIX_DURATION/"
          "1,512.0,384.0,0,200/1,768.0,192.0,240,300",
          "MEDIA_ID,FPOGX,FPOGY,FPOGS,FPOGD,FPOGID,FPOGV/0,0.5,0.5,0,0.1,1,1/0,0.5,0.5,0,0.2,1,1/"
          "0,0.6,0.4,0,0.2,1,0/0,0.75,0.25,0.24,0.3,2,1",
          "id,start_timestamp,duration,norm_pos_x,norm_pos_y/7,9000.5,200,0.5,0.5/"
          "8,9000.74,300,0.75,0.75",
          "fixation id,start timestamp [ns],end timestamp [ns],fixation x [px],fixation y "
          "[px]/1,1000000000,1200000000,512.0,384/2,1240000000,1540000000,768,192",
          "Recording timestamp [ms],Eye movement type,Gaze event duration,Fixation point "
          "X,Fixation point "
          "Y/0,Fixation,200,512.0,384/80,Fixation,200,512.0,384/160,Fixation,200,512.0,384/"
          "200,Saccade,40,,/240,Fixation,300,768,192"}) {
        for (const test::Saving& way : ways) {
            test::save_rows(folder / "saved.csv", rows_in(table), way);
            run(folder / "saved.csv");
            BOOST_TEST(scanpaths() == right, read_file(folder / "saved.csv") << scanpaths());
        }
    }
    folder.write("b/sub-1_physio.json",
                 R"({"SamplingFrequency": 10, "StartTime": 0, "PhysioType": "eyetrack",
        "Columns": ["timestamp", "x_coordinate", "y_coordinate"], "SampleCoordinateSystem": "gaze-on-screen"})");
    folder.write("b/sub-1_physioevents.json",
                 R"({"Columns": ["onset", "duration", "trial_type"]})");
    for (test::Saving way : ways) {
        test::save_rows(folder / "b/sub-1_events.tsv",
                        rows_in("onset,duration,trial_type/0.0,0.6,trial"), way);
        way.row_names = false;
        test::save_rows(
            folder / "smi.txt",
            rows_in("Table Header for Fixations:,,,,,,/Event Type,Trial,Number,Start,End,Location "
                    "X,Location Y/Fixation L,1,1,5000,205000,512.00,384.00/Fixation "
                    "L,1,2,245000,545000,768.00,192.00"),
            way);
        run(folder / "smi.txt");
        BOOST_TEST(scanpaths() == right);
        way.start = way.start == "\uFEFF" ? way.start : "";
        test::save_rows(folder / "b/sub-1_physio.tsv",
                        rows_in("0.0,512.0,384/0.1,512.0,384/0.2,,/0.3,768.0,192"), way);
        test::save_rows(folder / "b/sub-1_physioevents.tsv",
                        rows_in("onset,duration,trial_type/0.0,0.2,fixation/0.24,0.3,Fixation"),
                        way);
        run(folder / "b");
        BOOST_TEST(scanpaths() == right);
    }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace looknext

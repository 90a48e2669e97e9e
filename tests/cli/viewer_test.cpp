#include <boost/test/unit_test.hpp>

#include "core/main_sequence.hpp"
#include "sim/viewer/frame/palette.hpp"
#include "stimuli/picture.hpp"
#include "tests/support/command.hpp"
#include "tests/support/frames.hpp"
#include "tests/support/virtual_display.hpp"
#include "tests/support/watched_results.hpp"

using namespace looknext;
using test::contains;
using test::decode;
using test::Frame;
using test::VirtualDisplay;
namespace fs = std::filesystem;

namespace {

struct Results {
    test::ScratchFolder folder;
    std::string results = write("results", test::watched_info(), test::watched_trials());

    Results() { unsetenv("DISPLAY"); }

    std::string write(std::string_view name, const RunInfo& info,
                      const std::vector<Trial>& trials) const {
        fs::create_directory(folder / name);
        test::write_results(folder / name, info, trials);
        return (folder / name).string();
    }
    ProcessResult video(std::string_view out, const std::string& options = "") const {
        std::vector<std::string> words = split(options, ' ');
        std::erase(words, "");
        words.insert(words.begin(), {"video", results, "--out", (folder / out).string()});
        return test::run_looknext(words);
    }
    std::vector<Frame> frames(std::string_view out, const std::string& options = "") const {
        const ProcessResult run = video(out, options);
        BOOST_REQUIRE_MESSAGE(run.status == 0, run.errors);
        return decode(folder / out);
    }

    // Presses keys in the window, and then takes a screenshot with its own key.
    Frame shot_after(const std::string& keys) const {
        const fs::path shots = folder / "shots";
        fs::remove_all(shots);
        VirtualDisplay::press(keys.empty() ? "s" : keys + " s");
        fs::path file;
        test::wait_until("a screenshot after " + keys, [&] {
            std::error_code absent;
            for (const auto& entry : fs::directory_iterator(shots, absent)) {
                file = entry.path();
            }
            return file.extension() == ".png";
        });
        const auto picture = decode(file);
        return picture.at(0);
    }
};

// Of the first subject's first trial, in pixels of the screen.
PointPx logged_gaze(double time_ms) {
    const double first = saccade_progress((time_ms - 200) / 40);
    const double second = saccade_progress((time_ms - 400) / 40);
    return {320 + 160 * first - 280 * second, 240 - 60 * first + 160 * second};
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(viewer_test, Results)

BOOST_AUTO_TEST_CASE(every_frame_of_a_video_has_the_gaze_where_the_log_has_it) {
    const auto film = frames("a: b.mp4", "--subject 1 --trial 1");
    BOOST_TEST(film.size() == 36U);
    for (std::size_t i = 0; i < film.size(); ++i) {
        const PointPx logged = logged_gaze(static_cast<double>(i) * 1000 / 60);
        BOOST_TEST(film[i].find(palette::yellow).distance_px(logged) < 1, "frame " << i);
    }
    BOOST_TEST(film[0].is(480, 150, test::item_red, 4));
    BOOST_TEST(film[0].is(100, 200, test::backdrop_grey, 2));
    const fs::path file = folder / "a: b.mp4";
    BOOST_TEST(test::probe(file, "stream=codec_name,pix_fmt,duration") == "h264,yuv420p,0.600000");
    const std::string bytes = read_file(file);
    BOOST_TEST(bytes.find("moov") < bytes.find("mdat"));
}

BOOST_AUTO_TEST_CASE(ranges_slow_motion_and_other_shapes_of_frame) {
    const auto film = frames("slow.mp4", "--trial 1-2 --slow 2 --fps 10 --size 480x240");
    BOOST_TEST(film.size() == 24U);
    BOOST_TEST(film[6].find(palette::yellow).distance_px({320, 90}) < 2);
    BOOST_TEST(film[18].find(palette::yellow).distance_px({160, 90}) < 2);
}

BOOST_AUTO_TEST_CASE(gifs_and_png_frames) {
    const auto gif = frames("a.gif", "--hold-ms 200");
    BOOST_TEST(gif.size() == 20U);
    BOOST_TEST(gif[8].find(palette::yellow).distance_px({480, 180}) < 1);
    BOOST_TEST(video("frames/", "--fps 20").status == 0);
    BOOST_TEST(video("frames/", "--fps 10").status == 2);
    BOOST_TEST(video("frames/", "--fps 10 --force").status == 0);
    BOOST_TEST(std::distance(fs::directory_iterator(folder / "frames"), {}) == 6 + 1);
    const auto last = decode(folder / "frames/frame-000006.png");
    BOOST_TEST(last.at(0).find(palette::yellow).distance_px({200, 340}) < 0.5);
    BOOST_TEST(std::distance(fs::directory_iterator(folder.path()), {}) == 3);  // no part files
}

BOOST_AUTO_TEST_CASE(subjects_are_overlaid_by_display_whatever_their_order_of_trials) {
    const Frame still = frames("all.png", "--subject all --at-ms 300").at(0);
    for (int subject = 0; subject < 3; ++subject) {
        BOOST_TEST(still.is(480 + 20 * subject, 180, palette::of_subject(subject)));
    }
    const Frame numbered = frames("n.png", "--subject 1,2 --at-ms 300 --match number").at(0);
    BOOST_TEST(numbered.is(180, 180, palette::of_subject(1)));
}

BOOST_AUTO_TEST_CASE(a_person_is_shown_beside_the_model_on_the_same_display) {
    RunInfo info = test::watched_info();
    info.simulated = false;
    Trial person = test::watched_trial(7, 5, 1);
    person.fixations[1].position = {0, -9};
    const std::string people = write("people", info, {test::watched_trial(7, 4, -1), person});
    const Frame still = frames("two.png", "--at-ms 300 --size 1280x600 --beside " + people).at(0);
    Frame left = still;
    Frame right = still;
    for (std::size_t i = 0; i < still.rgb.size(); ++i) {
        (i / 3 % 1280 < 640 ? right : left).rgb[i] = 0;
    }
    const PointPx model_gaze = left.find(palette::yellow).center;
    const PointPx own_gaze = right.find(palette::yellow).center;
    const double px_per_deg = 625.0 / 32;  // two panels and three gaps of 10 px
    BOOST_TEST(std::abs(own_gaze.y - model_gaze.y - 12 * px_per_deg) < 2);
    BOOST_TEST(left.find(test::item_red).pixels > 3000);
    BOOST_TEST(right.find(test::item_red).pixels > 3000);
}

BOOST_AUTO_TEST_CASE(a_heat_map_peaks_where_all_subjects_looked) {
    const Frame map = frames("heat.png", "--heat-map --trial 2").at(0);
    // The top of viridis over the dimmed item.
    BOOST_TEST(map.find({220, 203, 59}, 8).distance_px({440, 340}) < 3);
    BOOST_TEST(map.is(320, 240, {62, 62, 62}, 1));  // the start position does not count
}

BOOST_AUTO_TEST_CASE(changed_and_missing_pictures_are_reported) {
    const auto save = [&](Color color) {
        return folder.write("p.png", encode_png({4, 3, 1, color}));
    };
    const std::string picture = save({0, 0, 200}).string();
    RunInfo info = test::watched_info();
    info.input_hashes[picture] = file_sha256(picture);
    Trial trial = test::watched_trial(1, 1, 1);
    trial.scene = std::make_shared<Scene>(Scene{info.screen, Backdrop{picture, 640}});
    results = write("pictures", info, {trial});
    BOOST_TEST(!contains(video("same.png").errors, "warning"));
    save({0, 0, 201});
    BOOST_TEST(contains(video("changed.png").errors, "p.png has changed"));
    fs::remove(picture);
    BOOST_TEST(contains(video("gone.png", "--view all").errors, "missing"));
    for (const char* name : {"same.png", "changed.png", "gone.png"}) {
        BOOST_TEST(decode(folder / name).at(0).find(palette::orange).pixels == 0, name);
    }
}

BOOST_AUTO_TEST_CASE(a_crop_enlarges_the_middle_of_the_screen) {
    // 20 degrees fill 640 px, and the two discs are 14 degrees apart across and 9 up.
    const Frame first = frames("a.png", "--crop 20x12 --size 640x600 --at-ms 300").at(0);
    const Frame second = frames("b.png", "--crop 20x12 --size 640x600 --at-ms 500").at(0);
    const PointPx from = first.find(palette::yellow).center;
    BOOST_TEST(std::abs(from.x - (320 + 8 * 32)) < 1);
    BOOST_TEST(second.find(palette::yellow).distance_px({from.x - 14 * 32, from.y + 8 * 32}) < 1);
    const auto item_pixels = [&](const char* out, const char* options) {
        return frames(out, options).at(0).find(test::item_red).pixels;
    };
    BOOST_TEST(item_pixels("c.png", "--crop auto --at-ms 0") >
               2 * item_pixels("d.png", "--at-ms 0"));
    BOOST_TEST(contains(video("e.png", "--crop 20").errors, "such as 24x16"));
}

BOOST_AUTO_TEST_CASE(a_title_replaces_the_heading_but_for_the_mark_of_simulated_data) {
    const std::string options = "--framed --title " + std::string(300, 'x');
    const Frame simulated = frames("a.png", options).at(0);
    BOOST_TEST(
        (frames("b.png", options + " --trial 2 --subject 2").at(0).rgb.substr(0, 3 * 640 * 36) ==
         simulated.rgb.substr(0, 3 * 640 * 36)));
    RunInfo info = test::watched_info();
    info.simulated = false;
    results = write("people", info, test::watched_trials());
    BOOST_TEST((frames("c.png", options).at(0).rgb != simulated.rgb));
    BOOST_TEST(contains(video("d.png", "--panel-title A").errors, "has 1 panel"));
}

BOOST_AUTO_TEST_CASE(notes_go_to_the_terminal_once) {
    std::vector<Trial> trials = test::watched_trials();
    for (Trial& trial : trials) {
        trial.scene = nullptr;
    }
    results = write("bare", test::watched_info(), trials);
    const std::string errors = video("a.gif", "--trial all --fps 2").errors;
    BOOST_TEST(contains(errors, "note: No display is attached"));
    BOOST_TEST(errors.find("note:") == errors.rfind("note:"));
    BOOST_TEST(decode(folder / "a.gif").at(0).find(palette::orange).pixels == 0);
}

BOOST_AUTO_TEST_CASE(bad_requests_name_the_cause_and_write_nothing) {
    const std::vector<std::array<std::string, 3>> cases{
        {"x.mp4", "--subject 9", "subjects are 1, 2, 3"},
        {"x.mp4", "--subject 1,9", "no subject 9"},
        {"x.mp4", "--trial 3", "from 1 to 2"},
        {"x.mp4", "--view retna", "did you mean 'retina'"},
        {"x.mp4", "--size 641x480", "even"},
        {"x.mp4", "--size 0x0", "--size"},
        {"x.mp4", "--fps 1000 --slow 1000 --trial all", "frames"},
        {"x.mp4", "--heat-map", "still"},
        {"x.png", "--set observer.f_mpa=32", "f_map"},
        {"x.png", "--trial all", "one trial"},
        {"x.avi", "", "NAME.mp4"},
        {"results/run.json", "", "is an input"}};
    for (const auto& [out, options, cause] : cases) {
        const ProcessResult run = video(out, options);
        BOOST_TEST(run.status == 2, options);
        BOOST_TEST(contains(run.errors, cause), run.errors);
    }
    BOOST_TEST(std::distance(fs::directory_iterator(folder.path()), {}) == 1);
    folder.write("kept.mp4", "mine");
    BOOST_TEST(contains(video("kept.mp4").errors, "--force"));
    BOOST_TEST(read_file(folder / "kept.mp4") == "mine");
}

BOOST_AUTO_TEST_CASE(without_a_usable_display_view_says_so) {
    const auto check = [&](std::string_view cause) {
        const ProcessResult run = test::run_looknext({"view", results});
        BOOST_TEST(run.status == 1);
        BOOST_TEST((contains(run.errors, cause) && contains(run.errors, "looknext video")),
                   run.errors);
    };
    check("DISPLAY is not set");
    {
        const VirtualDisplay plain("-extension GLX");
        check("no OpenGL");
    }
    // "unix/" keeps Xlib from trying the network for the server that has just ended.
    setenv("DISPLAY", (std::string("unix/") + getenv("DISPLAY")).c_str(), 1);
    check("does not answer");
}

BOOST_AUTO_TEST_CASE(the_window_answers_its_keys) {
    const VirtualDisplay display;
    Process window({test::program().string(), "view", results, "--paused", "--size", "640x480",
                    "--screenshots", (folder / "shots").string()});
    const auto gaze_is = [](const Frame& frame, PointPx expected) {
        return frame.find(palette::yellow).distance_px(expected) < 1;
    };
    const Frame with_legend = shot_after("");
    const Frame start = shot_after("h");
    BOOST_TEST(with_legend.is(3, 470, palette::page));
    BOOST_TEST(start.is(3, 470, test::backdrop_grey, 0));
    BOOST_TEST(gaze_is(start, {320, 240}));
    BOOST_TEST(gaze_is(shot_after("Right"), {480, 180}));
    BOOST_TEST(gaze_is(shot_after("comma comma"), logged_gaze(220)));
    BOOST_TEST(gaze_is(shot_after("n Right"), {160, 180}));
    BOOST_TEST(gaze_is(shot_after("bracketright Right"), {180, 180}));
    VirtualDisplay::on_window("subject 2, trial 1", {});
    BOOST_TEST(gaze_is(shot_after("bracketleft Right Right Left"), {480, 180}));

    VirtualDisplay::on_window("looknext: ", {"mousemove", "--window", "%1", "600", "477"});
    run_process({"xdotool", "click", "1"});
    BOOST_TEST(gaze_is(shot_after(""), {200, 340}));

    // The two painters agree.
    const Frame shown = shot_after("Left");
    const Frame filed = frames("same.png", "--at-ms 240").at(0);
    int unequal = 0;
    for (std::size_t i = 3UL * 640 * 40; i < 3UL * 640 * 470; ++i) {
        const auto value = [&](const Frame& frame) {
            return static_cast<unsigned char>(frame.rgb[i]);
        };
        unequal += std::abs(value(shown) - value(filed)) > 90 ? 1 : 0;
    }
    BOOST_TEST(unequal < 600);

    std::vector<std::string> views{shown.rgb};
    for (const char* key : {"2", "3", "4", "5", "6", "t"}) {
        const std::string view = shot_after(key).rgb.substr(3UL * 640 * 60);
        BOOST_TEST(
            std::ranges::none_of(views, [&](const auto& old) { return old.ends_with(view); }), key);
        views.push_back(view);
    }

    VirtualDisplay::on_window("looknext: ", {"windowsize", "--sync", "1000", "240"});
    const Frame wide = shot_after("1");
    BOOST_TEST(wide.width == 1000);
    BOOST_TEST(gaze_is(wide, {580, 90}));

    VirtualDisplay::press("Up Up space");
    VirtualDisplay::on_window("subject 1, trial 2|subject [23]", {});
    VirtualDisplay::press("Escape");
    BOOST_TEST(window.wait().status == 0);
}

BOOST_AUTO_TEST_CASE(watching_a_run_does_not_change_it) {
    const auto command = [&](std::string_view out) {
        return std::vector<std::string>{test::program().string(),
                                        "run",
                                        "moving-window",
                                        "--subjects",
                                        "1",
                                        "--set",
                                        "repeats=2",
                                        "--out",
                                        (folder / out).string()};
    };
    BOOST_TEST(run_process(command("unseen")).status == 0);
    std::vector<std::string> watching = command("seen");
    watching.emplace_back("--window");
    BOOST_TEST(contains(run_process(watching).errors, "no display"));
    const VirtualDisplay display;
    Process run(watching);
    VirtualDisplay::on_window("subject 1, trial", {});
    VirtualDisplay::press("t n");
    VirtualDisplay::press("q");
    BOOST_TEST(run.wait().status == 0);
    for (const char* table : {"trials.csv", "fixations.csv", "scenes.jsonl", "clip.mp4"}) {
        BOOST_TEST((read_file(folder / "seen" / table) == read_file(folder / "unseen" / table)),
                   table);
    }
}

BOOST_AUTO_TEST_SUITE_END()

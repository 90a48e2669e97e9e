#include <boost/test/unit_test.hpp>

#include "core/text.hpp"
#include "io/results/results.hpp"
#include "stimuli/picture.hpp"
#include "stimuli/render.hpp"
#include "tests/support/command.hpp"
#include "tests/support/resaving.hpp"

/// Small made-up inputs in the forms that labs have them, in recordings/, and real files.
namespace looknext {
namespace {

namespace fs = std::filesystem;
using test::contains;

const std::string scale = " --pixels-per-degree 32";
const std::string screen = " --pixels 1024x768" + scale;

struct Lab {
    test::ScratchFolder folder;
    fs::path out;
    std::string said;
    int runs = 0;

    /// A shell line in a folder of recordings/, where $L is the program and $S the real files.
    int shell(const std::string& place, const std::string& line) {
        const ProcessResult result =
            run_process({"env", "-C", test::source_file("tests/cli/recordings") / place,
                         "L=" + test::program().string(), "T=" + folder.path().string(),
                         "O=" + out.string(), "sh", "-c", line});
        said = result.output + result.errors;
        return result.status;
    }
    int attempt(const std::string& place, const std::string& command) {
        const fs::path next = folder / std::to_string(++runs);
        const int status =
            shell(place, fmt::format("\"$L\" {} --out '{}'", command, next.string()));
        out = next;
        return status;
    }
    void run(const std::string& place, const std::string& command) {
        const int status = attempt(place, command);
        BOOST_REQUIRE_MESSAGE(status == 0, command << ": " << said);
    }
    void import_real(const std::string& file, const std::string& options) {
        run(".", fmt::format("import '{}'{}",
                             test::shared_file("formats/more-samples/" + file).string(), options));
    }

    /// The columns of a table in the results, with commas between cells and blanks between rows.
    std::string cells(const std::string& table, const std::string& columns,
                      std::size_t most = 100) const {
        const test::Rows rows = test::rows_of(out / (table + ".csv"));
        Names lines;
        for (std::size_t row = 1; row < std::min(rows.size(), most + 1); ++row) {
            Names line;
            for (const std::string& column : split(columns, ',')) {
                line.push_back(rows[row].at(place_in(rows[0], column)));
            }
            lines.push_back(join(line, ","));
        }
        return join(lines, " ");
    }
    Image display(std::size_t trial = 0) const {
        std::vector<Scene> scenes;
        for_each_trial(out, [&](Trial&& read) { scenes.push_back(*read.scene); });
        return render_on_screen(scenes.at(trial), 0);
    }
};

std::string color_at(const Image& image, int x, int y) {
    return format_color(to_color(image.rows()[static_cast<std::size_t>(y) * image.width_px() + x]));
}

/// "left,top right,bottom" around the pixels that are not of the ground's colour.
std::string drawn_box(const Image& image) {
    const std::vector<Pixel> rows = image.rows();
    int left = image.width_px(), top = image.height_px(), right = 0, bottom = 0;
    for (int i = 0; i < std::ssize(rows); ++i) {
        if (rows[i] != to_pixel(image.background())) {
            left = std::min(left, i % image.width_px());
            right = std::max(right, i % image.width_px() + 1);
            top = std::min(top, i / image.width_px());
            bottom = std::max(bottom, i / image.width_px() + 1);
        }
    }
    return fmt::format("{},{} {},{}", left, top, right, bottom);
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(recordings_test, Lab)

BOOST_AUTO_TEST_CASE(each_input_gives_its_right_values) {
    struct Case {
        std::string place, arguments, table, columns, right;
    };
    const std::string first = "latency_ms,landing_x_deg";
    const std::string pixels = "subject,trial,x_px,y_px";
    const std::string three = "7,1,512,384 7,1,700,300 7,1,100,200";
    const std::string tobii = " --pixels-per-degree 40";
    for (const Case& given : std::vector<Case>{
             {"coco-search18-json", "fixations.json --pixels-per-degree 31", "trials",
              "subject,task,rt_ms,fixations_to_target", "1,cup,800,2 2,cup,800,2"},
             {"items-area-height", "fix.csv --items items.csv --hit-radius-deg 0" + screen,
              "fixations", "item", "   1"},
             {"late-first-fixation", "report.txt" + screen, "trials", first, ",8 ,-8"},
             {"one-scanpath-per-file", "s1.tsv" + screen, "fixations",
              "subject,trial,x_px,duration_ms", "s1,1,512,200 s1,1,700,250 s1,1,300,300"},
             {"onset-after-a-delay", "s1.asc --onset start_trial --onset-delay-ms 1500" + scale,
              "trials", first, "220,8 260,-8"},
             {"onset-after-a-delay", "s1.asc --onset start_trial+1500" + scale, "trials", first,
              "220,8 260,-8"},
             {"onset-after-a-delay", "sac.txt --log msg.txt --onset CURRENT_MSG_TIME" + screen,
              "trials", first, "220,8"},
             {"onset-after-a-delay", "sac.txt --log msg.txt --onset target" + screen, "trials",
              first, "220,8"},
             {"onset-after-a-delay", "sac.txt --onset-delay-ms 1000" + screen, "trials", first,
              "220,8"},
             {"onset-is-trial-marker", "s1.asc --onset TRIALID" + scale, "trials",
              "cond,latency_ms", "c1,200 c2,220 c3,240"},
             {"other-coordinates", "shares.csv" + screen, "fixations", "x_deg,y_deg",
              "0,0 8,0 -8,6"},
             {"other-coordinates", "centred.csv --origin center" + screen, "trials",
              "landing_x_deg,landing_y_deg", "-8,0 8,-4"},
             {"r-row-names", "fix.tsv" + screen, "fixations", pixels, three},
             {"r-row-names", "last_empty.tsv" + screen, "fixations", pixels, three},
             {"raw-samples", "samples.csv" + screen, "fixations", "fixation", "0 1"},
             {"total-row", "fix.csv" + screen, "fixations", "subject,trial", "p1,1 p1,1 p1,2 p1,2"},
             {"unnamed-formats", "smi.txt" + screen, "trials", "subject," + first, "S1,200,8"},
             {"unnamed-formats", "samples.asc" + screen, "fixations", "onset_ms,duration_ms",
              "0,12"},
             {"specs", "tobii-straddle-marker.tsv --trial-start TrialStart" + tobii, "trials",
              "latency_ms", "200"},
             {"specs", "tobii-straddle-control.tsv --where stimulus=pic" + tobii, "trials",
              "latency_ms", "200"},
             {"specs", "tobii-mcspx.tsv" + tobii, "trials", "latency_ms,amplitude_deg", "300,7.5"},
             {"specs", "bids-blink", "saccades", "onset_ms,blink", "100,1 400,0"},
             {"specs", "bids-blink", "trials", "latency_ms", "400"},
             {"specs", "bids-rowindex", "fixations", "onset_ms,x_px", "0,200 800,512 1040,812"},
             {"specs", "bids-phases --trial-start cross --onset target", "trials", "latency_ms",
              "200"},
             {"specs", "bids-1919 --experiment psychopy-gabor.toml", "trials", "latency_ms", "200"},
             {"specs", "asc-plain.asc" + scale, "trials", "to_target", "1"},
             {"specs", "asc-origin.asc" + scale, "trials",
              "first_item_x_deg,first_item_y_deg,to_target", "9.375,0,1"},
             {"specs", "asc-area-zero.asc" + scale, "trials", "scored_items,to_target", "2,1"},
             {"specs", "asc-var-data.asc" + scale, "trials", "condition,set_size", "gap,8"},
             {"specs", "xlsx-unit-factor.xlsx", "trials", "soa_ms", "50 100 415"},
             {"specs", "xlsx-unit-latency.xlsx", "trials", "latency_ms", "200 210 190"},
         }) {
        run(given.place, "import " + given.arguments);
        BOOST_TEST(cells(given.table, given.columns) == given.right,
                   given.arguments << ": " << cells(given.table, given.columns));
    }
}

BOOST_AUTO_TEST_CASE(legal_forms_of_bids_give_the_plain_result) {
    run("specs", "import bids-plain");
    const std::string plain = cells("fixations", "x_deg,y_deg,onset_ms,duration_ms");
    BOOST_TEST(cells("trials", "latency_ms") == "200");
    for (const std::string form : {"distance3", "distance3 --width-cm 40 --distance-cm 60",
                                   "onsetsource", "1919", "center --y-axis up"}) {
        run("specs", "import bids-" + form);
        BOOST_TEST(cells("fixations", "x_deg,y_deg,onset_ms,duration_ms") == plain, form);
    }
    BOOST_TEST((attempt("specs", "import bids-center") == 2 && contains(said, "--y-axis")));
}

BOOST_AUTO_TEST_CASE(what_is_doubtful_is_counted_or_refused) {
    run("late-first-fixation", "import report.txt" + screen);
    BOOST_TEST(contains(said, "trials whose start was not recorded: 2"));
    BOOST_TEST(cells("fixations", "fixation,x_deg", 2) == "1,8 2,-3.5");
    BOOST_TEST(shell(".", "\"$L\" report \"$O\" --hit-radius-deg 1") == 0, said);
    BOOST_TEST(cells("trials", "latency_ms,landing_x_deg") == ",8 ,-8");
    run("off-screen-in-maps", "import lost.csv" + screen);
    BOOST_TEST(contains(said, "fixations off the screen: 3"));
    run("total-row", "import fix.csv" + screen);
    BOOST_TEST(contains(said, "fix.csv:6: passed over a row of totals"));
    BOOST_TEST((attempt("other-coordinates", "import centred.csv" + screen) == 2 &&
                contains(said, "--origin center")));
    BOOST_TEST((attempt("other-coordinates", "import shares.csv --units px" + screen) == 2 &&
                contains(said, "--units share")));
}

BOOST_AUTO_TEST_CASE(pictures_lie_where_they_were_shown) {
    for (const std::string file : {"clear", "list"}) {
        run("clear-and-draw-list", "import --pixels-per-degree 20 " + file + ".asc");
        BOOST_TEST(drawn_box(display()) == (file == "clear" ? "300,50 340,125" : "120,50 520,350"));
        BOOST_TEST(color_at(display(), 0, 0) == (file == "clear" ? "#808080" : "#000000"));
    }
    for (const std::string file : {"fill", "center"}) {
        run("imgload-height", "import --pixels-per-degree 20 " + file + ".asc");
        const Image shown = display();
        const Image picture = picture_as_image(
            *load_picture(test::source_file("tests/cli/recordings/imgload-height/pic.png")), 1, {});
        BOOST_TEST(color_at(shown, 320, 24) == color_at(picture, 200, 18));
        BOOST_TEST(color_at(shown, 320, 24) != color_at(shown, 320, 29));
        BOOST_TEST(color_at(shown, 320, 80) == color_at(picture, 200, 60));
    }
    for (const auto& [file, box] : {std::pair{"imgload-height", "100,100 500,200"},
                                    {"imgload-fill", "0,0 1024,768"},
                                    {"draw-list", "762,334 862,434"}}) {
        run("specs", fmt::format("import asc-{}.asc{}", file, scale));
        BOOST_TEST(drawn_box(display()) == box);
    }
    run("specs", "import asc-clear.asc" + scale);
    BOOST_TEST(color_at(display(), 0, 0) == "#808080");
}

BOOST_AUTO_TEST_CASE(one_picture_is_the_same_in_each_format) {
    const auto load = [](const std::string& name) {
        return load_picture(test::source_file("tests/cli/recordings") / name);
    };
    for (const std::string type : {"jpg", "png", "webp"}) {
        BOOST_TEST((load("specs/exif6." + type)->width_px == 20 &&
                    load("specs/exif6." + type)->height_px == 40),
                   type);
        const auto picture = load("exif-png-webp/p." + type);
        const Color corner = to_color(picture->argb[5 * 200 + 5]);
        BOOST_TEST((picture->width_px == 200 && corner.r > 200 && corner.g < 50), type);
    }
    BOOST_TEST(color_at(picture_as_image(*load("specs/half.tif"), 1, {}), 1, 1) == "#bcbcbc");
    BOOST_TEST(color_at(picture_as_image(*load("specs/half.png"), 1, {}), 1, 1) == "#bcbcbc");
}

BOOST_AUTO_TEST_CASE(conditions_files_of_psychopy) {
    const std::string quickly = " --subjects 1 --set observer.model=random";
    run("conditions-colour-names", "run e.toml" + quickly);
    BOOST_TEST(cells("items", "color") == "#d3d3d3 #006400 #ffc0cb #a52a2a");
    run("conditions-lists", "run col.toml" + quickly);
    BOOST_TEST(cells("items", "color") == "#ff0000 #00ff00");
    run("conditions-lists", "run pos.toml" + quickly);
    BOOST_TEST(cells("items", "x_deg,y_deg") == "0,5 -5,0");
    BOOST_TEST(
        (attempt("conditions-lists", "run pos.toml --set 'display.items.1.y_deg=$pos[2]'") == 2 &&
         contains(said, "number at [2]")));
    // The manual's recipe for PsychoPy's ori = 0, which has vertical stripes.
    run("specs",
        "run psychopy-gabor.toml --set 'display.items.1.orientation_deg=90 - $ori'" + quickly);
    const Image gabor = display();
    BOOST_TEST(color_at(gabor, 671, 376) == color_at(gabor, 671, 391));
    BOOST_TEST(std::abs(parse_color(color_at(gabor, 671, 376))->g -
                        parse_color(color_at(gabor, 671, 383))->g) < 15);
    BOOST_TEST(std::abs(parse_color(color_at(gabor, 664, 383))->g -
                        parse_color(color_at(gabor, 671, 383))->g) > 100);
}

BOOST_AUTO_TEST_CASE(exports_suit_their_readers) {
    run("specs", "run psychopy-names.toml --subjects 1 --set shuffle=false");
    const std::string results = out;
    run(".", "export --format psychopy " + results);
    BOOST_TEST(cells("conditions", "factor_x,factor_data,delay,image_count,onset_1_s,onset_2_s") ==
               "5,1,0,1,0,0 5,1,100,2,0,0.1");
    BOOST_TEST(cells("conditions", "factor_level", 1) == "a,b");
    run(".", "export --format bids " + results);
    shell(".", "cat \"$O\"/sub-1/beh/*_events.tsv");
    BOOST_TEST(contains(said, "\ta,b\t"));
    run(".", "import " + out.string());
    BOOST_TEST(cells("trials", "level") == "a,b a,b");
}

BOOST_AUTO_TEST_CASE(slurm_with_clusters_banners_and_limits) {
    const auto submit = [&](const std::string& mock, const std::string& mode,
                            const std::string& options) {
        return shell(
            "specs",
            fmt::format("mkdir -p \"$T/{0}\"; PATH=$PWD/slurm-mock:$PATH MOCK=$T/{0} MODE={1} "
                        "\"$L\" submit psychopy-gabor.toml --out \"$T/{0}/r\" {2}",
                        mock, mode, options));
    };
    BOOST_TEST(submit("a", "", "--subjects 2 --sbatch=--clusters=b") == 0);
    BOOST_TEST((submit("a", "", "--subjects 2 --sbatch=--clusters=b") == 0 &&
                contains(said, "Nothing was sent")),
               said);
    BOOST_TEST(std::ranges::count(read_file(folder / "a/queue.b"), '\n') == 2);
    BOOST_TEST((submit("b", "banner", "--subjects 2") == 0 && contains(said, "Job 102 merges")),
               said);
    BOOST_TEST((submit("c", "limit", "--subjects 2") == 1 && contains(said, "Job 101 runs")), said);
    BOOST_TEST(submit("d", "maxarray", "--subjects 2000 --shards 2000") == 1);
    BOOST_TEST(submit("d", "maxarray", "--subjects 2000 --shards 1000") == 0, said);
}

BOOST_AUTO_TEST_CASE(an_edf_file_goes_through_the_converter) {
    const fs::path edf = folder.write("data/P 7.EDF", "SR_RESEARCH_1000FILE\n");
    const fs::path converter = folder.write(
        "bin/edf2asc",
        "#!/bin/sh\ncp asc-plain.asc \"${1%.edf}.asc\"; echo Converted successfully; exit 255\n");
    fs::permissions(converter, fs::perms::owner_all);
    out = folder / "out";
    const std::string line =
        "PATH=$T/bin:$PATH \"$L\" import \"$T/data/P 7.EDF\" --out \"$O\"" + scale;
    BOOST_REQUIRE_MESSAGE(shell("specs", line) == 0, said);
    BOOST_TEST(cells("trials", "subject,latency_ms") == "P 7,200");
    BOOST_TEST(std::ranges::distance(fs::directory_iterator(edf.parent_path())) == 1);
    folder.write("bin/edf2asc", "#!/bin/sh\necho damaged; exit 1\n");
    fs::permissions(converter, fs::perms::owner_all);
    BOOST_TEST(
        (shell("specs", line + " --force") == 2 && contains(said, "could not convert it: damaged")),
        said);
}

// The values are those of the files' owners, or of a separate reading.
BOOST_AUTO_TEST_CASE(real_files) {
    import_real("antisaccade-opensesame/example.asc",
                " --pixels-per-degree 32.6 --onset start_trial --onset-delay-ms 2000");
    BOOST_TEST(cells("trials", "latency_ms") == "377 257 277 124 247 277 290 222 58 238");
    import_real("pypillometry-continuous/events.asc",
                " --pixels-per-degree 40 --trial-start F_ --onset S_");
    BOOST_TEST(cells("trials", "latency_ms") == "161 139 146 99 132 69 162 137 125 135");
    import_real("eyelink1-2005/events.asc",
                " --pixels-per-degree 21.95 --onset 'DISPLAY ON' --message-pattern 'S1: {s1} S2: "
                "{} S3: {} SOA: {soa}' --conditions ''");
    BOOST_TEST(cells("trials", "s1,soa", 3) == "8,3 8,2 6,4");
    BOOST_TEST(contains(said, "187.1"));
    import_real("coco-search18/fixations.json", " --pixels-per-degree 31");
    BOOST_TEST(cells("trials", "subject,task,rt_ms,fixations_to_target", 1) == "2,bottle,1679,3");
    import_real("eyesim-dataviewer/report.txt", screen);
    BOOST_TEST(contains(said, "trials: 120"));
    // Of iMotions' 84 rows, one repeats a fixation for a second area.
    const std::string wide = " --pixels 1920x1200" + scale;
    for (const auto& [file, count, first] : std::vector<std::array<std::string, 3>>{
             {"gazepoint/fixations.csv", "48", "844.57,539.892,0"},
             {"pupil-labs/fixations.csv", "36", "961.167,612.86,0"},
             {"imotions-from-r/sample_data.tsv", "83", "1084.036,581.036,0"}}) {
        import_real(file, wide);
        BOOST_TEST(contains(said, "Read      files: 1; fixations: " + count), said);
        BOOST_TEST(cells("fixations", "x_px,y_px,onset_ms", 1) == first);
    }
    import_real("smi-begaze/events.txt", wide);
    BOOST_TEST(cells("saccades", "onset_ms,duration_ms", 2) == "1.976,91.654 335.416,8.255");
    import_real("multimatch-vectors/segment_0_sub-19.tsv",
                wide + " --file-pattern 'segment_{segment}_sub-{subject}'");
    BOOST_TEST(cells("trials", "subject,segment") == "19,0");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace looknext

#include <boost/test/unit_test.hpp>

#include "analysis/measures/scoring.hpp"
#include "core/text.hpp"
#include "io/tables/user_table.hpp"
#include "tests/io/imported.hpp"
#include "tests/io/made_samples.hpp"

/// Events in raw samples, against known truth, people's labels and EyeLink's own parser.
namespace looknext {
namespace {

using test::contains;
using test::MadeGaze;

/// A line for each sample, from its time and its pixels, which are `lost` in a blink.
template <class Line>
std::string lines_of(const MadeGaze& gaze, double rate_hz, double noise_deg, std::string_view lost,
                     Line line) {
    RandomStream random(1, 0, 0, "noise");
    std::string text;
    for (double i = 0; i * 1000 / rate_hz < gaze.end_ms; ++i) {
        const PointPx at = Screen().to_px(gaze.at(i * 1000 / rate_hz) +
                                          noise_deg * PointDeg{random.normal(), random.normal()});
        const auto cell = [&](double px) {
            return std::isnan(px) ? std::string(lost) : fmt::format("{:.1f}", px);
        };
        text += line(i * 1000 / rate_hz, cell(at.x), cell(at.y));
    }
    return text;
}

std::string table_of(const MadeGaze& gaze, double rate_hz, double noise_deg) {
    return "time_ms,x_px,y_px\n" +
           lines_of(gaze, rate_hz, noise_deg, "0", [](double time_ms, auto x, auto y) {
               return fmt::format("{:.0f},{},{}\n", std::floor(time_ms), x, y);
           });
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(detection_test, test::Import)

// Times are in whole ms, so they repeat above 1000 Hz. The faster ones take several rounds.
BOOST_AUTO_TEST_CASE(known_saccades_and_blinks_at_every_rate) {
    for (const auto& [rate_hz, noise_deg] : {std::pair{60.0, 0.15},
                                             {120, 0.1},
                                             {250, 0.03},
                                             {300, 0.15},
                                             {500, 0.02},
                                             {600, 0.05},
                                             {1000, 0.0},
                                             {1200, 0.05},
                                             {2000, 0.02}}) {
        BOOST_TEST_INFO_SCOPE(rate_hz);
        RandomStream random(1, 0, std::lround(rate_hz), "gaze");
        const MadeGaze gaze(100, random);
        run_text(table_of(gaze, rate_hz, noise_deg));
        std::vector<Saccade> found = trials.at(0).saccades;
        BOOST_TEST(trials[0].fixations.size() == found.size() + 1);
        // Now and then noise passes for a saccade, of less than a degree.
        BOOST_TEST(std::erase_if(found, [](const Saccade& saccade) {
                       return !saccade.blink && !is_full_saccade(saccade, {});
                   }) <= 2);
        BOOST_REQUIRE(found.size() == gaze.saccades.size());
        for (std::size_t i = 0; i < found.size(); ++i) {
            const Saccade& truth = gaze.saccades[i];
            BOOST_TEST(found[i].blink == truth.blink);
            if (!truth.blink) {
                BOOST_TEST(std::abs(found[i].onset_ms - truth.onset_ms) <=
                           5 + 1000 / rate_hz + 30 * noise_deg);
                BOOST_TEST(distance_deg(found[i].end, truth.end) <= 0.05 + 3 * noise_deg);
            }
        }
    }
}

BOOST_AUTO_TEST_CASE(each_format_gives_the_same_events) {
    RandomStream random(2, 0, 0, "gaze");
    const MadeGaze gaze(8, random);
    const auto written = [&](std::string_view lost, const char* format, double tick_ms = 1,
                             double start = 0) {
        return lines_of(gaze, 500, 0.02, lost, [&](double time_ms, auto x, auto y) {
            return fmt::format(fmt::runtime(format), start + time_ms / tick_ms, x, y);
        });
    };
    run_text(table_of(gaze, 500, 0.02));
    const std::string plain = scanpaths();
    const std::string asc = written(".", "{:.0f}\t {}\t {}\t 900.0\t...\n", 1, 70000);
    for (const std::string& text :
         {"time_s;x_px;y_px;pupil\n" + written("NA", "{:.3f};{};{};3\n", 1000),
          "timestamp,x_px,y_px\n" + written("", "{:.0f},{},{}\n", 0.001, 5e9), asc,
          "MSG 69990 TRIALID 1\nSTART 70000 LEFT SAMPLES\n" + asc,
          "START 70000 LEFT RIGHT SAMPLES\n" +
              written(".", "{:.0f}\t {}\t {}\t 9.0\t 1.0\t 1.0\t 9.0\t.....\n", 1, 70000),
          "Recording timestamp\tGaze point X\tGaze point Y\n" +
              written("", "{:.0f}\t{}\t{}\n", 0.001, 5e6)}) {
        run_text(text);
        BOOST_TEST(scanpaths() == plain, text.substr(0, 60));
    }
    folder.write("b/sub-1_physio.json",
                 R"({"SamplingFrequency": 500, "StartTime": 0, "PhysioType": "eyetrack",
        "Columns": ["timestamp", "x_coordinate", "y_coordinate"], "SampleCoordinateSystem": "gaze-on-screen"})");
    run(folder.write("b/sub-1_physio.tsv.gz",
                     run_process({"gzip"}, written("n/a", "{:.0f}\t{}\t{}\n")).output));
    BOOST_TEST(scanpaths() == plain);
    const std::string with_events =
        "START 70000 LEFT SAMPLES EVENTS\nEFIX L 70000 70099 100 40 40 9\n" + asc;
    run_text(with_events);
    BOOST_TEST(scanpaths() == "40,40@0+100");
    options.detect_events = true;
    options.axes = {Axes::Unit::px, Axes::Origin::top_left};
    for (const std::string& text :
         {with_events, "TIME(2027),BPOGX,BPOGY,BPOGV\n" + written("0", "{:.3f},{},{},1\n", 1000),
          "gaze_timestamp,norm_pos_x,norm_pos_y,confidence\n" +
              written("", "{:.3f},{},{},0.9\n", 1000, 9000),
          "timestamp [ns],gaze x [px],gaze y [px]\n" + written("", "{:.0f},{},{}\n", 1e-6, 1e12)}) {
        run_text(text);
        BOOST_TEST(scanpaths() == plain, text.substr(0, 60));
    }
}

BOOST_AUTO_TEST_CASE(trials_of_samples_count_from_their_own_time_0) {
    const auto table = [](double first_ms, double apart_ms) {
        std::string text = "trial,soa,time_ms,x_px,y_px,message\n";
        for (int trial = 0; trial < 2; ++trial) {
            for (int ms = 0; ms < 800; ms += 4) {
                text += fmt::format("{},{},{},{},384,{}\n", trial + 1, 100 * trial,
                                    first_ms + trial * apart_ms + ms,
                                    512 + std::clamp(ms - 400, 0, 32) * 8, ms == 200 ? "go" : "");
            }
        }
        return text;
    };
    const auto latencies = [&](const std::string& text) {
        run_text(text);
        return fmt::format("{} {}", primary_saccade(trials.at(0), {})->onset_ms,
                           primary_saccade(trials.at(1), {})->onset_ms);
    };
    BOOST_TEST(latencies(table(0, 0)) == "400 400");
    BOOST_TEST(latencies(table(-200, 0)) == "200 200");
    BOOST_TEST(latencies(table(300, 0)) == "nan nan");
    BOOST_TEST(latencies(table(300, 800)) == "400 400");
    BOOST_TEST(latencies(table(7e6, 3000)) == "400 400");
    options.onset = "go";
    options.onset_delay = "soa";
    BOOST_TEST(latencies(table(7e6, 3000)) == "200 100");
}

BOOST_AUTO_TEST_CASE(fixations_with_times_are_no_samples_and_a_wrong_unit_is_named) {
    run_text(
        "trial,time_ms,x_px,y_px,duration_ms\n1,0,512,384,200\n1,240,700,384,300\n1,580,100,384,"
        "100\n");
    BOOST_TEST(trials.at(0).fixations.size() == 3);
    std::string text = "time_ms,x_px,y_px\n";
    for (int i = 0; i < 50; ++i) {
        text += fmt::format("{},{},384\n", i * 2000, 100 + 10 * i);
    }
    BOOST_TEST(contains(refusal(text), "--time-unit"));
}

// The thresholds were set on these recordings, so this guards against a loss and proves no more.
BOOST_AUTO_TEST_CASE(saccades_are_those_that_a_person_labelled) {
    options.geometry = {Geometry::Pixels{1024, 768}, {}, Screen::Physical{38, 67}};
    double samples = 0, ours = 0, theirs = 0, both = 0;
    for (int number = 1; number <= 13; number += 2) {
        const auto file =
            test::shared_file(fmt::format("formats/andersson2017/recording{:02}.csv", number));
        run(file);
        const Table rows = read_table(file).cells;
        for (std::size_t row = 0; row < rows.size(); ++row) {
            const double time_ms = *parse_number(rows.text(row, "time_ms")) + 1e-6;
            const bool is_ours =
                std::ranges::any_of(trials.at(0).saccades, [&](const Saccade& saccade) {
                    return !saccade.blink && time_ms >= saccade.onset_ms &&
                           time_ms < saccade.onset_ms + saccade.duration_ms;
                });
            const bool is_theirs = rows.text(row, "coder_1") == "2";
            ++samples;
            ours += is_ours ? 1 : 0;
            theirs += is_theirs ? 1 : 0;
            both += is_ours && is_theirs ? 1 : 0;
        }
    }
    const double by_chance = ours * theirs / samples;
    const double kappa = (both - by_chance) / ((ours + theirs) / 2 - by_chance);
    BOOST_TEST_MESSAGE("Cohen's kappa: " << kappa);
    BOOST_TEST(kappa >= 0.86);
}

BOOST_AUTO_TEST_CASE(onsets_are_those_of_eyelink) {
    options.geometry = {{}, 35};
    int latencies = 0, saccades = 0, close_latencies = 0, close_saccades = 0;
    for (const auto& [name, eye, onset] : std::vector<std::tuple<std::string, Eye, std::string>>{
             {"mono500", Eye::left, "Target_display"},
             {"bino500", Eye::left, "Target_display"},
             {"bino500", Eye::right, "Target_display"},
             {"opensesame", Eye::right, ""},
             {"remote500_blink", Eye::left, ""}}) {
        options.eye = eye;
        options.onset = onset;
        const auto read = [&](bool detect) {
            options.detect_events = detect;
            run(test::shared_file("formats/samples/eyelink_" + name + ".asc"));
            return trials;
        };
        const std::vector<Trial> own = read(false);
        for (const auto& [tracker, detected] : std::views::zip(own, read(true))) {
            if (const auto primary = primary_saccade(tracker, {})) {
                ++latencies;
                close_latencies +=
                    std::abs(primary_saccade(detected, {}).value_or(Saccade{}).onset_ms -
                             primary->onset_ms) <= 4
                        ? 1
                        : 0;
            }
            for (const Saccade& saccade :
                 tracker.saccades | std::views::filter([](const Saccade& any) {
                     return is_full_saccade(any, {});
                 })) {
                ++saccades;
                close_saccades +=
                    std::ranges::any_of(detected.saccades,
                                        [&](const Saccade& found) {
                                            return std::abs(found.onset_ms - saccade.onset_ms) <= 4;
                                        })
                        ? 1
                        : 0;
            }
        }
    }
    BOOST_TEST_MESSAGE(fmt::format("within 4 ms: {} of {} latencies, {} of {} onsets",
                                   close_latencies, latencies, close_saccades, saccades));
    BOOST_TEST((latencies >= 15 && close_latencies >= 0.95 * latencies &&
                close_saccades >= 0.95 * saccades));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace looknext

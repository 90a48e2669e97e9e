#include <boost/test/unit_test.hpp>

#include "analysis/measures/scoring.hpp"
#include "core/text.hpp"
#include "io/import/gaze_frame.hpp"
#include "io/tables/user_table.hpp"
#include "tests/io/imported.hpp"
#include "tests/support/tables.hpp"

/// Real files, against values from a separate parser and from MNE.
namespace looknext {
namespace {

struct Samples : test::Import {
    void sample(const std::string& name) { run(test::shared_file("formats/samples/" + name)); }

    /// "trials fixations saccades total-ms", of what was recorded
    std::string totals() const {
        std::size_t fixations = 0;
        std::size_t saccades = 0;
        double total_ms = 0;
        for (const Trial& trial : trials) {
            const bool lacks_start = is_lost(trial.fixations.at(0).position);
            fixations += trial.fixations.size() - (lacks_start ? 1 : 0);
            saccades += trial.saccades.size() - (lacks_start ? 1 : 0);
            for (const Fixation& fixation :
                 trial.fixations | std::views::drop(lacks_start ? 1 : 0)) {
                total_ms += fixation.duration_ms;
            }
        }
        return fmt::format("{} {} {} {}", trials.size(), fixations, saccades, total_ms);
    }
    std::string counts() const {
        std::string text;
        for (const Trial& trial : trials) {
            text += std::to_string(trial.fixations.size()) + ' ';
        }
        return text;
    }
    std::string ends() const {
        return test::fixation_text(trials.front().fixations.front(), info.screen) + " " +
               test::fixation_text(trials.back().fixations.back(), info.screen);
    }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(import_samples_test, Samples)

// Onsets are the listed tracker times less that of the trial's START, start_trial or SYNCTIME.
BOOST_AUTO_TEST_CASE(eyelink) {
    struct Expected {
        std::string file;
        std::optional<Eye> eye;
        int width_px;
        std::string counts, totals, ends, read;
    };
    options.geometry.pixels.reset();
    for (const Expected& expected :
         std::vector<Expected>{{"mono500",
                                {},
                                1024,
                                "4 4 2 2 ",
                                "4 12 8 3418",
                                "515.1,396.3@4+400 252.8,363.6@784+64",
                                "samples: 1834"},
                               {"bino500",
                                {},
                                1024,
                                "3 3 2 2 ",
                                "4 10 6 3220",
                                "503.3,370.6@4+166 773.6,374.4@802+58",
                                "samples: 1745"},
                               {"bino500", Eye::right, 1024, "2 3 2 2 ", "4 9 5 3240",
                                "500.3,399.6@4+748 754.1,392.6@790+70", "samples: 1745"},
                               {"remote500_blink",
                                {},
                                1024,
                                "72 ",
                                "1 72 71 15708",
                                "140.8,147.7@-81+254 228.3,167.8@17735+134",
                                "samples: 8981; samples with lost gaze: 28"},
                               {"opensesame",
                                {},
                                1024,
                                "7 3 ",
                                "2 10 8 8908",
                                "236.1,381.9@-303+638 513.4,650.6@1834+2492",
                                "samples: 9275"},
                               {"bino1000_pygaze", Eye::left, 1920, "2 ", "1 2 1 236",
                                "961.2,540.5@-199+107 959.6,533.7@31+129",
                                "samples: 368; samples with lost gaze: 97"},
                               {"bino1000_pygaze", Eye::right, 1920, "2 ", "1 2 1 240",
                                "956.3,541.9@-199+111 945.6,539.6@33+129", "blinks: 1"}}) {
        options.eye = expected.eye;
        sample("eyelink_" + expected.file + ".asc");
        BOOST_TEST(info.screen.width_px() == expected.width_px);
        BOOST_TEST(counts() == expected.counts);
        BOOST_TEST(totals() == expected.totals);
        BOOST_TEST(ends() == expected.ends);
        BOOST_TEST(says(expected.read), account);
    }
    BOOST_TEST(levels("trial_label") == "I902C_low");
}

BOOST_AUTO_TEST_CASE(variables_and_onset_with_an_offset) {
    options.onset = "Target_display";
    sample("eyelink_mono500.asc");
    BOOST_TEST(join(trials[0].factors, " ") == "5 Right 200 812 384 0");
    BOOST_TEST(trials[0].saccades.at(0).onset_ms == 7197510 - 7197314);
}

BOOST_AUTO_TEST_CASE(a_labs_own_markers_give_its_published_first_saccades) {
    options.geometry = {.pixels_per_degree = 35.56};
    options.trial_start = "TRIAL_START";
    sample("eyelink_events_only_lab_markers.asc");
    BOOST_TEST(trials.size() == 459);
    BOOST_TEST(says("fixations: 1853; saccades: 1465"));

    options.onset = "STIM_ON";
    sample("eyelink_events_only_lab_markers.asc");
    const Trial first_subject = [&] {
        test::Import table;
        table.run(test::shared_file("human/mahon2018/trials.csv"));
        return table.trials.at(0);
    }();
    const Saccade& published = first_subject.saccades.at(0);
    int matches = 0;
    for (const Trial& trial : trials) {
        const auto primary = primary_saccade(trial, {.min_amplitude_deg = 2});
        matches += trial.factors.back() == std::to_string(first_subject.number) && primary &&
                   std::abs(primary->onset_ms - published.onset_ms) <= 1 &&
                   distance_deg(primary->end, published.end) < 0.05;
    }
    BOOST_TEST(matches == 1);
}

BOOST_AUTO_TEST_CASE(data_viewer) {
    sample("dataviewer_fixations.xls");
    BOOST_TEST(totals() == "140 1991 1851 515298");
    BOOST_TEST(says("trials whose start was not recorded: 6"));
    BOOST_TEST(ends() == "511.8,417.5@22+786 151.9,184.4@3610+484");
    BOOST_TEST((trials[69].subject == "9115" && trials[70].subject == "9160"));
    sample("derived/dataviewer_utf16_comma.txt");
    BOOST_TEST(totals() == "70 882 812 276650");
    BOOST_TEST(ends() == "511.8,417.5@22+786 170.7,607.5@3378+122");
    sample("dataviewer_resaved.csv");
    BOOST_TEST(totals() == "1 112 111 21288");
    BOOST_TEST(ends() == "59.8,125.4@?+22 819.9,718.7@?+213");
    BOOST_TEST(numbering() == "msd001:1");
}

BOOST_AUTO_TEST_CASE(tobii) {
    sample("tobii_prolab.tsv");
    BOOST_TEST(totals() == "1 45 44 16787");
    // The first fixation's 15 rows span 250 ms; the rest of it lies before the export.
    BOOST_TEST(ends() == "1301,639@-666+916 1442,891@16505+2015");
    BOOST_TEST(says("fixations: 45; saccades: 64; blinks: 8; rows: 1106"), account);
}

BOOST_AUTO_TEST_CASE(bids) {
    options.geometry = {};
    sample("bids");
    BOOST_TEST(totals() == "1 3 2 4700");
    BOOST_TEST(trials[0].fixations[1].onset_ms == 300);
    BOOST_TEST(trials[0].fixations[3].duration_ms == 1410);
    BOOST_TEST(info.screen.width_px() == 800);
    BOOST_TEST((says("samples: 51; blinks: 1") && says("task events: 8")), account);
}

BOOST_AUTO_TEST_CASE(psychopy_conditions) {
    const Names plain = test::joined_lines(
        read_table(test::shared_file("formats/samples/psychopy_conditions.csv")).cells, " ");
    BOOST_TEST(plain.size() == 1 + 32);
    BOOST_TEST(plain[1] == "F.png F.png 0 0 n n 0");
    BOOST_TEST(plain.back() == "FR.png F.png 0 315 y m 315");
    const Table european =
        read_table(test::shared_file("formats/samples/psychopy_conditions_eu.csv")).cells;
    BOOST_TEST(join(std::get<Names>(european.columns().at(5).values), ";") == "1.1;2;;3.5;2.1;1");
}

BOOST_AUTO_TEST_CASE(public_trial_tables_keep_every_row) {
    for (const auto& [study, rows] : {std::pair{"megardon2018", 15482U}, {"lisi2019", 6576U}}) {
        run(test::shared_file(fmt::format("human/{}/trials.csv", study)));
        BOOST_TEST(trials.size() == rows);
        BOOST_TEST(says("Dropped nothing"));
    }
    BOOST_TEST(join(info.factors, " ") ==
               "range block side eccentricity_deg sigma_deg peak_luminance trial_label");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace looknext

#include <map>
#include <regex>
#include <set>

#include <boost/test/unit_test.hpp>

#include "core/files.hpp"
#include "core/json.hpp"
#include "core/text.hpp"
#include "experiments/recorded_displays.hpp"
#include "experiments/run/prepared_run.hpp"
#include "io/results/run_json.hpp"
#include "stimuli/render.hpp"
#include "stimuli/scene_json.hpp"
#include "tests/experiments/made_experiments.hpp"
#include "tests/support/command.hpp"

using namespace looknext;
using test::contains;
using test::lab_of;
using test::refusal_of;

namespace {

std::string released(const std::string& name) {
    return "'" + test::source_file("tests/released/0.1.0/" + name).string() + "'";
}

/// Black on a white backdrop, which can be cut out.
std::string framed_picture() {
    static const test::ScratchFolder scratch;
    std::string pixels(std::size_t{32} * 32, '\xff');
    for (std::size_t row = 8; row < 24; ++row) {
        pixels.replace(row * 32 + 8, 16, 16, '\0');
    }
    return "'" + scratch.write("framed.pgm", "P5 32 32 255\n" + pixels).string() + "'";
}

std::string pixels_of(const Image& image) {
    std::uint64_t hash = image.width_px();
    for (int y = 0; y < image.height_px(); ++y) {
        for (int x = 0; x < image.width_px(); ++x) {
            hash = hash * 31 + image.at(x, y);
        }
    }
    return std::to_string(hash);
}

/// What is shown, and not merely stored: a turned disc is the same disc.
std::string as_shown(Scene scene) {
    std::string text;
    for (const double time_ms : frame_onsets_ms(scene)) {
        text += fmt::format("{} {} ", time_ms, pixels_of(render(scene, time_ms)));
    }
    for (Item& item : scene.items) {
        const Appearance box{Shape::area,
                             item.look.size_deg,
                             {},
                             item.look.orientation_deg,
                             0,
                             item.look.thickness_deg,
                             item.look.height_deg};
        item.preview_color.reset();
        item.look = item.look.shape == Shape::area ? box : Appearance{};
    }
    for (SoughtObject& sought : scene.sought) {
        text += pixels_of(render_alone(std::exchange(sought.look, {}), scene.screen));
    }
    scene.fixation_point.reset();
    return text + scene_to_json(scene);
}

/// All that an experiment leads to, but not the record of its keys. Empty if it is refused.
std::string outcome_of(const Experiment& experiment, bool simulate) {
    std::string text;
    const auto add = [&](const Laboratory& lab, RunInfo info) {
        info.experiment_json = "{}";
        info.input_hashes.clear();
        info.notes.clear();
        text += json_text(run_document(info));
        for (std::size_t i = 0; i < lab.plan().size(); ++i) {
            const PlannedTrial trial = lab.plan().trial(i);
            text += trial.subject + join(trial.texts(info.factors), " ") +
                    as_shown(*lab.displays().of(trial)->scene);
            for (const Fixation& fixation :
                 simulate ? lab.simulate(i).fixations : std::vector<Fixation>{}) {
                text += fmt::format(" {} {} {}", fixation.position.x, fixation.position.y,
                                    fixation.duration_ms);
            }
        }
    };
    try {
        PreparedRun run({experiment}, {});
        if (simulate) {
            run.instruct_observers();
        }
        add(run.lab(), run.info());
        for (const Laboratory& other : run.others()) {
            add(other, other.info());
        }
        const FitSettings fit = read_fit(FixedSection(experiment.root));
        return text +
               fmt::format("{} {} {} {} {}", fit.score, fit.saccades, join(fit.apart, ""),
                           join(fit.informs, ""), fit.folds_by) +
               (fit.tracker_error ? "tracker" : "");
    } catch (const InputError&) {
        return "";
    }
}

/// Every key of some tables, with a value of its own, is tried in every setting.
struct Group {
    Names tables;
    std::vector<Names> settings;
    Names changes;
    bool simulate = false;
};

const std::string small_screen =
    "screen = { pixels = [200, 200], pixels_per_degree = 8, background = '#404040' }\n";
const std::string pair = "display={paradigm='pair', eccentricity_deg=6, separation_deg=4}";
const std::string search = "paradigm='array', set_size=4, target={color='red'}";
const std::string lattice =
    "display={paradigm='array', layout='lattice', rows=3, columns=3, spacing_deg=3, cells=[{row=1, "
    "column=2, color='red'}]}";
const std::string ring = "display={" + search + ", eccentricity_deg=6}";

Names item_changes() {
    return {"shape='triangle'",
            "picture=" + released("objects/red.png"),
            "object='blue'",
            "size_deg=3",
            "color='blue'",
            "brightness=0.5",
            "role='background'",
            "pertinence=0.5",
            "orientation_deg=20",
            "stroke_deg=0.07",
            "thickness_deg=0.6",
            "cycles_per_deg=1",
            "phase_deg=90",
            "cut_out=true",
            "visible=false",
            "onset_ms=50",
            "offset_ms=90",
            "preview_color='lime'",
            "jitter_deg=1",
            "orientation_jitter_deg=30",
            "size_jitter=0.4",
            "label='cue'",
            "sides=7",
            "text='Ab'",
            "height_deg=0.7"};
}

std::vector<Names> displays_of_each_shape(const std::string& objects,
                                          const std::string& an_object) {
    std::vector<Names> shapes;
    for (const std::string& shape : shape_names()) {
        if (shape != "triangle") {
            shapes.push_back(
                {"display={paradigm='eccentricity', eccentricity_deg=6, item={size_deg=2}}",
                 objects, an_object,
                 shape == "picture" ? "display.item.picture=" + framed_picture()
                                    : "display.item.shape='" + shape + "'"});
            if (shape == "polygon" || shape == "text") {
                shapes.back().emplace_back(shape == "text" ? "display.item.text='E'"
                                                           : "display.item.sides=5");
            }
        }
    }
    return shapes;
}

std::vector<Group> display_groups() {
    const std::string objects = "objects.folder=" + released("objects");
    const std::string an_object = "display.items=[{object='green', x_deg=-9}]";
    const std::vector<Names> shapes = displays_of_each_shape(objects, an_object);
    const Names places{"x_deg=3", "y_deg=-3", "eccentricity_deg=4", "angle_deg=180"};
    return {{{"display.item"}, shapes, item_changes()},
            {{"display.first", "display.second"}, {{pair, objects, an_object}}, item_changes()},
            {{"display.near", "display.far"},
             {{"display={paradigm='eccentricity', eccentricity_deg=4, far_eccentricity_deg=7}",
               objects, an_object}},
             item_changes()},
            {{"display.target", "display.distractors"},
             {{ring, objects, an_object}},
             concat(item_changes(), {"count=2"})},
            {{"display.items.1"},
             {{"display={paradigm='items', items=[{}]}"},
              {"display={paradigm='items', items=[{eccentricity_deg=5}]}"}},
             concat(concat(item_changes(), places), {"count=2"})},
            {{"display.cells.1"},
             {{lattice}, {lattice, "display.cells=[{color='red'}]"}},
             concat(concat(item_changes(), places), {"row=3", "column=3"})},
            {{"task.targets.1"},
             {{pair, objects, an_object, "task.targets=[{size_deg=2}]"},
              {pair, objects, an_object, "task.targets=[{shape='polygon', sides=5}]"}},
             item_changes()},
            {{"fixation"},
             {{pair, "fixation={size_deg=1}"},
              {pair, "fixation={size_deg=1, shape='polygon', sides=3}"},
              {pair, "fixation={size_deg=1, shape='text', text='E'}"},
              {pair, "fixation={size_deg=1, shape='disc'}"}},
             {"shape='ring'", "size_deg=2", "color='red'", "thickness_deg=0.5", "stroke_deg=0.05",
              "offset_ms=-100", "visible=false", "sides=7", "text='Ab'"}},
            {{"display"},
             {{pair},
              {"display={paradigm='pair', eccentricity_deg=6, separation_polar_deg=50}"},
              {"display={paradigm='eccentricity', eccentricity_deg=4}"},
              {"display={paradigm='eccentricity', eccentricity_deg=4, far_eccentricity_deg=7}"},
              {ring},
              {lattice},
              {"display={" + search + ", layout='grid', rows=3, columns=3, spacing_deg=3}"},
              {"display={" + search + ", layout='random'}"},
              {"display={paradigm='items', items=[{}]}"},
              {"display={paradigm='items', image=" + released("objects/blue.png") + "}"}},
             {"paradigm='array'",
              "items=[{y_deg=9}]",
              "image=" + released("objects/red.png"),
              "image_width_deg=3",
              "image_onset_ms=30",
              "image_offset_ms=70",
              "window_radius_deg=3",
              "scotoma_radius_deg=2",
              "eccentricity_deg=5",
              "angle_deg=10",
              "separation_polar_deg=70",
              "separation_deg=5",
              "separation_radial_deg=1",
              "anchor='first'",
              "item={size_deg=2}",
              "first={size_deg=2}",
              "second={size_deg=2}",
              "size_ratio=2",
              "brightness_ratio=0.5",
              "show='second'",
              "far_eccentricity_deg=8",
              "far_angle_deg=90",
              "near={size_deg=2}",
              "far={size_deg=2}",
              "layout='lattice'",
              "set_size=3",
              "target={color='blue'}",
              "target_present=false",
              "distractors={color='lime'}",
              "similarity=0.5",
              "positions=7",
              "target_position=2",
              "rows=4",
              "columns=4",
              "spacing_deg=4",
              "min_eccentricity_deg=9",
              "width_deg=15",
              "height_deg=15",
              "min_gap_deg=6",
              "cells=[{row=3, column=3, color='blue'}]"}}};
}

std::vector<Group> other_groups() {
    const std::string factors = "factors={a=[1, 2, 3], b=[1, 2]}";
    const std::string figure =
        "report.figures=[{measure='gain', x='a', by='b', people=[{x=[1], mean=[1]}]}]";
    const std::string objects = "objects.folder=" + released("objects");
    return {{{""},
             {{pair, factors}},
             {"seed=2",
              "subjects=2",
              "repeats=2",
              "conditions=[{c=1}]",
              "weight=2",
              "blocks=['b']",
              "between=['b']",
              "shuffle=false",
              "screen.background='navy'",
              "factors.c=[1]",
              "variables.v='1'",
              "display.angle_deg=5",
              "fixation={}",
              "task.targets=[{color='red'}]",
              objects,
              "trial.start_x_deg=99",
              "observer.model='random'",
              "measures.by=['a']",
              "report.title='T'",
              "fit.score='items'",
              "data.files='no folder'",
              "validate.max_trials=9"}},
            {{"screen"},
             {{pair}, {pair, "screen={pixels=[200, 200], width_cm=30, distance_cm=60}"}},
             {"pixels=[220, 200]", "pixels_per_degree=9", "width_cm=33", "distance_cm=50",
              "background='navy'"}},
            {{"task"},
             {{pair, "observer.model='random'"},
              {ring, "observer.model='random'", "task.rule='odd_one'"}},
             {"targets=[{color='red'}]", "rule='find_all'", "odd_in='color'",
              "go='fixation_offset'", "always_present=true"}},
            {{"objects"},
             {{pair}, {pair, objects, "display.item.object='red'"}},
             {"folder=" + released("run"), "trained=" + released("objects.json")},
             true},
            {{"trial"},
             {{ring, "repeats=30", "trial.max_saccades=3", "display.target.color='#fff6f6'"}},
             {"max_saccades=2", "time_limit_ms=100", "stop_at_target=true", "answers=false",
              "start_x_deg=1", "start_y_deg=1", "final_fixation_ms=99", "remove_found=true"},
             true},

            {{"observer"},
             {{ring}},
             {"model='random'", "rate_per_s=9", "learning_steps=3", "spread.rate_per_s=1",
              "subjects_differ=false", "parameters=" + released("fitted.toml"), "individuals=true"},
             true},
            {{"measures"},
             {{pair, factors}},
             {"by=['a']", "min_amplitude_deg=2", "hit_radius_deg=2", "hit_angle_deg=9",
              "latency_quantiles=2"}},
            {{"report"},
             {{pair}, {pair, "report.compare_with=['tva2011']"}},
             {"title='T'", "compare_with=['random']", "compare_settings=['repeats=2']",
              "figures=[{measure='gain', x='latency_quantile'}]", "titles.gain='G'",
              "levels.latency_quantile={1='fast'}", "tests=['gain']", "landings='target'"}},
            {{"report.figures.1"}, {{pair, factors, figure}}, {"title='T'",
                                                               "measure='latency_ms'",
                                                               "x='latency_quantile'",
                                                               "by=['b', 'latency_quantile']",
                                                               "where={b=1}",
                                                               "status='fitted'",
                                                               "expect='rises'",
                                                               "caption='C'",
                                                               "people=[]",
                                                               "limits=[{rms=1}]",
                                                               "effect='e'",
                                                               "source='S'",
                                                               "panels='b'",
                                                               "x_title='X'",
                                                               "y_title='Y'",
                                                               "x_range=[0, 4]",
                                                               "y_range=[0, 2]",
                                                               "width_mm=99",
                                                               "height_mm=99",
                                                               "error_bars='sem'"}},
            {{"report.figures.1.people.1"},
             {{pair, factors, figure}},
             {"label='L'", "source='S'", "series=1", "x=[2]", "mean=[2]", "sem=[1]"}},
            {{"fit"},
             {{pair}},
             {"score='items'", "saccades='all'", "apart=['gain']", "informs=['gain']",
              "folds_by='block'", "tracker_error=true"}}};
}

std::vector<Group> all_groups() {
    std::vector<Group> groups = display_groups();
    std::ranges::copy(other_groups(), std::back_inserter(groups));
    return groups;
}

std::string key_set_by(const std::string& change) {
    return change.substr(0, change.find_first_of(".="));
}

/// The settings stand in the file itself, so that only the change is an override.
Experiment file_with(const Names& settings, const std::string& table = "",
                     const std::string& change = "") {
    Experiment experiment = Experiment::from_toml(small_screen).apply(settings);
    experiment = Experiment::from_json(to_json(experiment.root));
    return change.empty() ? experiment
                          : experiment.apply({table + (table.empty() ? "" : ".") + change});
}

const std::string one_disc = "[display]\nparadigm = 'eccentricity'\neccentricity_deg = 5\n";
const std::string array = "[display]\nparadigm = 'array'\nset_size = 4\neccentricity_deg = 5\n";

}  // namespace

BOOST_AUTO_TEST_SUITE(keys_test)

BOOST_AUTO_TEST_CASE(every_key_changes_the_run_or_is_refused) {
    for (const Group& group : all_groups()) {
        std::size_t effects = 0;
        for (const Names& settings : group.settings) {
            const std::string before = outcome_of(file_with(settings), group.simulate);
            BOOST_TEST_REQUIRE(!before.empty(), join(settings, " "));
            for (const std::string& table : group.tables) {
                for (const std::string& change : group.changes) {
                    if (contains(settings[0], change)) {
                        continue;
                    }
                    const std::string after =
                        outcome_of(file_with(settings, table, change), group.simulate);
                    BOOST_TEST((after != before), table << '.' << change << " is ignored with "
                                                        << join(settings, " "));
                    effects += after.empty() ? 0 : 1;
                }
            }
        }
        BOOST_TEST(effects * 3 >= group.changes.size(), group.tables[0] << " refuses most keys");
    }
}

BOOST_AUTO_TEST_CASE(that_test_has_every_key_of_the_program_and_of_the_manual) {
    std::set<std::string> tried;
    for (const Group& group : all_groups()) {
        Names keys;
        std::ranges::transform(group.changes, std::back_inserter(keys), key_set_by);
        tried.insert(keys.begin(), keys.end());
        for (const std::string& table : group.tables) {
            for (const Names& settings :
                 table != "observer" ? group.settings : std::vector<Names>{}) {
                const std::string refusal = test::input_error_of(
                    [&] { Laboratory({file_with(settings, table, "no_such_key=1")}); });
                BOOST_TEST_REQUIRE(contains(refusal, "unknown key 'no_such_key'"), refusal);
                for (const std::string& key :
                     comma_list(refusal.substr(refusal.find("allowed: ") + 9))) {
                    BOOST_TEST(holds(keys, key), table << '.' << key << " is not tried");
                }
            }
        }
    }
    const std::regex word("[a-z_]+");
    bool in_table = false;
    std::size_t documented = 0;
    for (const std::string& line :
         split(read_file(test::source_file("docs/experiments.md")), '\n')) {
        in_table = line.starts_with("| Key |") || (in_table && line.starts_with('|'));
        const std::string cell = in_table && line.starts_with("| `") ? split(line, '|')[1] : "";
        for (std::sregex_iterator found(cell.begin(), cell.end(), word), end; found != end;
             ++found, ++documented) {
            BOOST_TEST(tried.contains(found->str()), found->str() << " is not tried");
        }
    }
    BOOST_TEST(documented > 80U);
}

BOOST_AUTO_TEST_CASE(an_idle_key_is_named_with_its_line_and_the_reason) {
    const std::string figure =
        "[factors]\na = [1, 2]\n[[report.figures]]\nmeasure = 'gain'\nx = 'a'\n";
    const std::vector<std::array<std::string, 3>> cases{
        {one_disc + "item = { cycles_per_deg = 3 }\n", ":4: display.item.cycles_per_deg = 3",
         "only a gabor"},
        {one_disc + "set_size = 3\n", ":4: display.set_size", "the paradigm 'eccentricity' has no"},
        {one_disc + "far = { color = 'red' }\n", ":4: display.far.color", "needs a second item"},
        {array + "rows = 3\n", ":5: display.rows", "the layout 'ring' has no"},
        {array + "item.color = 'red'\ndistractors.color = 'blue'\n", ":5: display.item.color",
         "display.distractors.1.color overrides"},
        {array + "target_position = 1\n", ":5: display.target_position", "no `target`"},
        {"conditions = [{ kinds = [1, 2] }]\n" + one_disc, ":1: conditions.1.kinds",
         "nothing uses $kinds"},
        {"conditions = [{ look = { phase_deg = 2 } }]\n" + one_disc + "item = '$look'\n",
         ":1: conditions.1.look.phase_deg", "only a gabor"},
        {one_disc + "item = { shape = { choice = ['x', 'T'] }, phase_deg = 9 }\n",
         ":4: display.item.phase_deg", "only a gabor"},
        {one_disc + "[fit]\nscore = 'best'\n", ":5: fit.score", "landings"},
        {one_disc + "[fit]\napart = ['gian']\n", ":5: fit.apart", "no observer has"},
        {one_disc + "[report]\ncompare_settings = ['repeats=2']\n", ":5: report.compare_settings",
         "no other observer"},
        {one_disc + "[report]\ncompare_with = ['timed']\n", ":5: report.compare_with",
         "own observer"},
        {one_disc + "[report]\ntitle = ['a', 'b']\n", ":5: report.title", "single value"},
        {one_disc + figure + "where = { a = [1, 2] }\n", ":9: report.figures.1.where.a",
         "single value"},
        {one_disc + figure + "people = [{ series = 1 }]\n", ":9: report.figures.1.people.1.series",
         "no `by`"},
        {one_disc + "[observer]\nsubjects_differ = false\nspread.gain = 0.1\n",
         ":6: observer.spread.gain", "subjects_differ"}};
    for (const auto& [file, place, cause] : cases) {
        for (const Names& settings : {Names{}, Names{"repeats=2"}}) {
            const std::string message = refusal_of(file, settings);
            BOOST_TEST((contains(message, "test.toml" + place) && contains(message, cause)),
                       file << " gave: " << message);
        }
    }
    BOOST_TEST(
        contains(test::input_error_of([&] { display_source(Experiment::from_toml(cases[1][0])); }),
                 "set_size"));
    const std::string compared =
        one_disc + "[report]\ncompare_with = ['random']\ncompare_settings = ['display.rows=2']\n";
    BOOST_TEST(contains(test::input_error_of([&] {
                            PreparedRun({Experiment::from_toml(compared, "test.toml")}, {});
                        }),
                        "test.toml:6: compare_settings: display.rows = 2 has no effect"));
}

BOOST_AUTO_TEST_CASE(a_key_that_can_matter_stays_legal) {
    for (const std::string& file :
         {one_disc +
              "item = { shape = '$s', phase_deg = 9 }\n[factors]\ns = ['disc', 'x', 'gabor']\n",
          one_disc +
              "item = { shape = \"uniform(0, 1) < 0.02 ? 'gabor' : 'disc'\", phase_deg = 9 }\n",
          one_disc + "item = { shape = '$s', phase_deg = 9 }\n[variables]\ns = { choice = ['x', "
                     "'T', 'L', 'gabor'] }\n",
          array + "layout = '$l'\nmin_gap_deg = 1\n[factors]\nl = ['ring', 'random']\n",
          array + "item = { color = 'red', thickness_deg = 0.3 }\ntarget = { color = 'blue', shape "
                  "= 'bar' }\n",
          array + "target = {}\ntarget_present = false\ntarget_position = 2\n",
          one_disc +
              "items = [{ visible = false, x_deg = 3 }, { count = 0, color = 'red', y_deg = 2 }]\n",
          "conditions = [{ look = { size_deg = 2 } }, { look = { size_deg = 3 }, weight = 0 }]\n" +
              one_disc + "item = '$look'\n",
          one_disc + "[observer]\ni_x = 3\n[fit]\nfolds_by = 'block'\n"}) {
        BOOST_TEST(refusal_of(file) == "");
    }
}

BOOST_AUTO_TEST_CASE(a_key_that_only_an_override_makes_idle_gets_a_note) {
    const auto lab = lab_of(one_disc + "item = { shape = 'gabor', phase_deg = 9 }\n",
                            {"display.item.shape=disc"});
    BOOST_TEST(contains(join(lab->info().notes, ""), "display.item.phase_deg has no effect"));
}

BOOST_AUTO_TEST_CASE(recorded_trials_replace_the_file_but_refuse_an_override_of_their_displays) {
    const std::string file =
        "repeats = 2\n" + one_disc + "item.color = 'red'\n[trial]\nstart_x_deg = 1\n";
    const auto first = lab_of(file);
    const TrialSource people(first->info(), test::trials_of(*first));
    const auto refusal = [&](const Names& settings) {
        return test::input_error_of(
            [&] { Laboratory({Experiment::from_toml(file).apply(settings), {}, people}); });
    };
    BOOST_TEST(refusal({"trial.max_saccades=2", "observer.gain=1"}) == "");
    BOOST_TEST(contains(refusal({"display.item.color=blue"}), "their own displays"));
    BOOST_TEST(contains(refusal({"trial.start_x_deg=2"}), "their own start"));
    BOOST_TEST(contains(refusal({"subjects=3"}), "use --subjects"));
}

BOOST_AUTO_TEST_CASE(keys_that_were_overridden_in_silence_are_honoured) {
    BOOST_TEST(lab_of("weight = 2\nconditions = [{ weight = 3 }]\n" + one_disc)->plan().size() ==
               6U);
    BOOST_TEST(lab_of("weight = '2 * $weight'\nconditions = [{ weight = 3 }]\n" + one_disc)
                   ->plan()
                   .size() == 6U);
    const auto lab =
        lab_of(array + "item.picture = " + released("objects/red.png") + "\ntarget.shape = 'x'\n");
    BOOST_TEST((lab->displays().of(lab->plan().trial(0))->scene->items[0].look.shape == Shape::x));
}

BOOST_AUTO_TEST_SUITE_END()

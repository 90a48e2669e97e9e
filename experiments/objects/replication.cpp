#include "experiments/objects/replication.hpp"

#include <algorithm>
#include <array>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "data/csv_line.hpp"
#include "experiments/objects/inspection.hpp"
#include "experiments/objects/training.hpp"
#include "experiments/objects/training_report.hpp"
#include "experiments/subjects/observer_choice.hpp"
#include "io/output/output_folder.hpp"
#include "stimuli/picture.hpp"
#include "stimuli/render.hpp"

namespace looknext {
namespace fs = std::filesystem;
namespace {

using Words = std::vector<std::string>;

// Sec. 10.3. The pictures are 128 pixels and 2 degrees wide, and the screen just holds the grid.
const Words thesis_settings{"f_map=32",     "features=rg,by,bw,area,axes", "grid_columns=39",
                            "grid_rows=29", "grid_step_deg=0.5",           "learning_steps=100"};
const Showing thesis_showing{Screen(1280, 960, 64), 2};
constexpr int thesis_proto_objects = 84519;
constexpr std::array turned_views_deg{5, 30};

struct Architecture {
    int units;
    double thesis_mu_alpha;  ///< Table 10.1
};
constexpr std::array<Architecture, 5> architectures{
    {{1, 0.64}, {3, 0.26}, {5, 0.10}, {10, 0.07}, {20, 0.04}}};

/// The values of Fig. 10.2 that the text quotes. Its class n is taken to be COIL's object n + 1.
struct Quoted {
    const char* object;
    std::size_t architecture;
    double mu_alpha;
};
constexpr std::array<Quoted, 9> quoted_values{{{"obj1", 0, 0.821},
                                               {"obj1", 1, 0.14},
                                               {"obj1", 2, 0.02},
                                               {"obj36", 0, 0.19},
                                               {"obj42", 0, 0.04},
                                               {"obj94", 0, 0.09},
                                               {"obj16", 4, 0.18},
                                               {"obj37", 4, 0.23},
                                               {"obj45", 4, 0.19}}};

struct TestSet {
    std::string name;
    Examples examples;
};

struct Findings {
    Words names;
    Words labels;  ///< of the architectures
    std::vector<LearningCurve> curves;
    /// [test set][architecture]. The first set is the trained one.
    std::vector<std::vector<Discriminability>> alphas;
};

std::vector<TestSet> test_sets(const std::vector<NamedObject>& objects, const Population& chosen,
                               const Monitor& monitor) {
    const auto examples_of = [&](int view_deg, Positions which) {
        return examples_with_progress(
            object_pictures(with_views(objects, {view_deg}), thesis_showing, monitor), *chosen.kind,
            chosen.mean, which, monitor);
    };
    std::vector<TestSet> sets;
    sets.push_back({"trained", examples_of(0, Positions::trained)});
    sets.push_back({"new_positions", examples_of(0, Positions::between)});
    for (const int view_deg : turned_views_deg) {
        sets.push_back(
            {fmt::format("view_{}_deg", view_deg), examples_of(view_deg, Positions::between)});
    }
    return sets;
}

Findings findings_on(const std::vector<TestSet>& sets, const ParameterSet& parameters,
                     const Monitor& monitor) {
    Findings findings;
    findings.alphas.resize(sets.size());
    LearningOptions options = options_from<LearningOptions>(parameters);
    for (const Architecture& architecture : architectures) {
        options.hidden = {architecture.units};
        const Training training = learn_with_progress(sets[0].examples, options, monitor);
        if (training.learned.names.size() < 2) {
            throw InputError("with these parameters the observer sees fewer than two objects");
        }
        findings.names = training.learned.names;
        findings.labels.push_back(
            fmt::format("{} hidden unit{}", architecture.units, architecture.units > 1 ? "s" : ""));
        findings.curves.push_back({findings.labels.back(), training.errors});
        for (std::size_t set = 0; set < sets.size(); ++set) {
            findings.alphas[set].push_back(discriminability(training.learned, sets[set].examples,
                                                            inhomogeneity_of(parameters)));
        }
    }
    return findings;
}

/// These columns, and then one for each test set.
Table table_by_set(Names columns, const std::vector<TestSet>& sets) {
    std::ranges::transform(sets, std::back_inserter(columns), &TestSet::name);
    return Table(columns);
}

Table table_10_1(const std::vector<TestSet>& sets, const Findings& findings) {
    Table table = table_by_set({"hidden_units", "thesis"}, sets);
    for (std::size_t i = 0; i < architectures.size(); ++i) {
        Table::Row row{long{architectures[i].units},
                       fmt::format("{:.2f}", architectures[i].thesis_mu_alpha)};
        for (const std::vector<Discriminability>& on_set : findings.alphas) {
            row.emplace_back(on_set[i].mu_alpha());
        }
        table.add(row);
    }
    return table;
}

Table per_object_table(const std::vector<TestSet>& sets, const Findings& findings) {
    Table table = table_by_set({"object", "hidden_units"}, sets);
    for (std::size_t object = 0; object < findings.names.size(); ++object) {
        for (std::size_t i = 0; i < architectures.size(); ++i) {
            Table::Row row{findings.names[object], long{architectures[i].units}};
            for (const std::vector<Discriminability>& on_set : findings.alphas) {
                row.emplace_back(on_set[i].mu_alpha(object));
            }
            table.add(row);
        }
    }
    return table;
}

Table quoted_table(const Findings& findings) {
    Table table({"object", "hidden_units", "thesis", "trained", "rank_from_easiest"});
    for (const Quoted& quoted : quoted_values) {
        const std::size_t object =
            std::ranges::find(findings.names, quoted.object) - findings.names.begin();
        if (object == findings.names.size()) {
            continue;
        }
        const Discriminability& ours = findings.alphas[0][quoted.architecture];
        int rank = 1;
        for (std::size_t other = 0; other < findings.names.size(); ++other) {
            rank += ours.mu_alpha(other) < ours.mu_alpha(object) ? 1 : 0;
        }
        table.add({quoted.object, std::to_string(architectures[quoted.architecture].units),
                   format_number(quoted.mu_alpha), shown_number(ours.mu_alpha(object)),
                   std::to_string(rank)});
    }
    return table;
}

/// The two regularities that the thesis reads from Fig. 10.2.
std::string regularities(const Findings& findings) {
    double improved = 0;
    double in_order = 0;
    const std::size_t count = findings.names.size();
    for (std::size_t i = 1; i < architectures.size(); ++i) {
        std::vector<std::pair<double, double>> alphas;
        for (std::size_t object = 0; object < count; ++object) {
            const double smaller = findings.alphas[0][i - 1].mu_alpha(object);
            const double larger = findings.alphas[0][i].mu_alpha(object);
            improved += larger < smaller ? 1 : 0;
            for (const auto& other : alphas) {
                in_order += (smaller < other.first) == (larger < other.second) ? 1 : 0;
            }
            alphas.emplace_back(smaller, larger);
        }
    }
    const auto cases = static_cast<double>((architectures.size() - 1) * count);
    return fmt::format(
        "From one architecture to the next, {:.0f}% of the objects become easier to find and "
        "{:.0f}% of the pairs of objects keep their order. The thesis says \"most\" of both.",
        100 * improved / cases, 200 * in_order / (cases * (static_cast<double>(count) - 1)));
}

Plot capacity_plot(const std::vector<TestSet>& sets, const Findings& findings) {
    Series thesis{.label = "thesis (trained)", .mark = Mark::dotted, .color = Series::black};
    for (const Architecture& architecture : architectures) {
        thesis.x.push_back(architecture.units);
        thesis.y.push_back(architecture.thesis_mu_alpha);
    }
    Plot plot{.x = {.label = "hidden units", .ticks = thesis.x},
              .y = {.label = "mean α", .logarithmic = true},
              .stamp = "simulated"};
    for (std::size_t set = 0; set < sets.size(); ++set) {
        plot.series.push_back({.label = sets[set].name, .x = thesis.x});
        std::ranges::replace(plot.series.back().label, '_', ' ');
        for (const Discriminability& alphas : findings.alphas[set]) {
            plot.series.back().y.push_back(alphas.mu_alpha());
        }
    }
    plot.series.push_back(thesis);
    return plot;
}

/// Seven objects close together, 3.5 degrees wide in all, as in Sec. 5.3.
void add_sweeps(Page& page, const fs::path& folder, const std::vector<NamedObject>& fronts) {
    constexpr double width_deg = 3.5;
    constexpr int side_px = 448;
    constexpr int shown = 7;
    Scene scene{Screen(side_px, side_px, side_px / width_deg)};
    for (int i = 0; i < shown; ++i) {
        const fs::path& file = fronts[i * fronts.size() / shown].views[0].file;
        scene.items.push_back(
            {{.shape = Shape::picture, .size_deg = 1, .picture = file.string(), .cut_out = true},
             polar(i == 0 ? 0 : 1.2, 60 * i)});
    }
    const PictureTask task{.image = folder / "seven-objects.png",
                           .width_deg = width_deg,
                           .background = Color{},
                           .settings = {"model=tva2011"}};
    write_file(task.image.path(), encode_png(render(scene, 0)));
    page.heading("Figs. 5.8-5.12: the homogeneous grid, and the robustness of the parameters");
    for (const std::string& name : bundled_sweep_names()) {
        const Image sheet = *inspect_sweep(task, {&name, 1}, true).sheet;
        const std::string png = encode_png(sheet);
        write_file(folder / (name + ".png"), png);
        const double width = two_columns_mm * px_per_mm;
        page.figure(name,
                    fmt::format("<svg xmlns=\"http://www.w3.org/2000/svg\" "
                                "viewBox=\"0 0 {0} {1}\"><image width=\"{0}\" height=\"{1}\" "
                                "href=\"data:image/png;base64,{2}\"/></svg>",
                                width, std::round(width * sheet.height_px() / sheet.width_px()),
                                base64(png)),
                    {fmt::format("looknext inspect seven-objects.png --width-deg {0} --sweep {1} "
                                 "--out {1}.png",
                                 width_deg, name)});
    }
}

}  // namespace

Replication replicate_thesis(const ReplicationRequest& request, const Monitor& monitor) {
    const Words settings = concat(thesis_settings, request.settings);
    const Population chosen = choose_learner(concat({"model=tva2011"}, settings));
    const std::vector<NamedObject> objects = list_objects(request.folder).objects;
    const std::vector<NamedObject> fronts = with_views(objects, {0});
    if (fronts.size() < 2) {
        throw InputError(
            "{}: the front views of COIL-100 are needed: obj1__0.png, obj2__0.png, ...",
            request.folder.string());
    }
    OutputFolder output({Output::Kind::training, request.out, request.force, files_of(objects)},
                        "replication");
    const std::vector<TestSet> sets = test_sets(objects, chosen, monitor);
    const Findings findings = findings_on(sets, chosen.mean, monitor);
    const Table capacities = table_10_1(sets, findings);
    std::vector<NamedFile> files{{"table-10.1.csv", csv_text(capacities)},
                                 {"learning.csv", csv_text(learning_table(findings.curves))},
                                 {"objects.csv", csv_text(per_object_table(sets, findings))}};

    const std::size_t examples = sets[0].examples.objects.size();
    const std::string count = fmt::format(
        "{} objects at {} positions gave {} proto-objects, and {} objects none (thesis: 100 "
        "objects at 1131 positions gave {}).",
        fronts.size(), chosen.mean.integer("grid_columns") * chosen.mean.integer("grid_rows"),
        examples, fronts.size() - findings.names.size(), thesis_proto_objects);
    const std::string legend =
        "Table 10.1: mu_alpha on the trained examples, as in the thesis; at positions between "
        "those; and there for objects turned by 5 and 30 degrees.";
    Page page("Wischnewski (2011) on COIL-100");
    page.paragraph(fmt::format("The model {}, with {}.", chosen.kind->name, join(settings, "; ")));
    page.paragraph(count);
    page.heading("Table 10.1: discriminability and capacity");
    page.paragraph(legend);
    page.table(shown(capacities));
    page.figure("table 10.1", capacity_plot(sets, findings));
    page.figure("figure 10.1", learning_plot(findings.curves, examples),
                {"Fig. 10.1: the learning curves."});
    page.heading("Fig. 10.2: discriminability by object");
    page.figure(
        "figure 10.2", object_alpha_plot(findings.names, findings.labels, findings.alphas[0]),
        {"On the trained examples. Values below 0.0001 are drawn there.", regularities(findings)});
    page.paragraph("The values that the thesis quotes, if its class n is COIL's object n + 1:");
    page.table(quoted_table(findings));
    add_sweeps(page, output.draft(), fronts);
    page.add_files(files);
    output.write(files);
    output.deliver();
    return {fmt::format("{}\n\n{}\n{}\nFig. 10.2: the values that the thesis quotes.\n{}\n{}\n",
                        count, legend, plain_text(shown(capacities)),
                        plain_text(quoted_table(findings)), regularities(findings)),
            output.folder() / "report.html"};
}

}  // namespace looknext

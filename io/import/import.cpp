#include "io/import/import.hpp"

#include <algorithm>
#include <future>

#include "analysis/summary.hpp"
#include "core/files.hpp"
#include "core/json.hpp"
#include "core/monitor.hpp"
#include "core/text.hpp"
#include "data/pictures.hpp"
#include "io/import/spool.hpp"
#include "io/import/trial_intake.hpp"
#include "io/readers/readers.hpp"
#include "io/results/writer.hpp"
#include "io/tables/row_reader.hpp"

namespace looknext {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view label_factor = "trial_label";

std::optional<std::string> spelled_as_in(const std::vector<std::string>& names,
                                         std::string_view name) {
    const auto found = std::ranges::find_if(
        names, [&](const std::string& other) { return same_name(other, name); });
    return found == names.end() ? std::nullopt : std::optional(*found);
}

/// Factors with few levels, in the file's order, for as long as their cells stay few and filled.
std::vector<std::string> likely_conditions(const std::vector<TrialSpool::Column>& factors,
                                           std::size_t trials) {
    const std::vector<std::string> counters{"block", "session", "run", "recording",
                                            "recorded_trial"};
    const std::size_t most_cells = std::min<std::size_t>(100, trials / 2);
    std::vector<std::string> conditions;
    std::size_t cells = 1;
    constexpr std::size_t most_levels = 12;
    for (const auto& [name, values] : factors) {
        const std::set<std::string> levels = values.levels();
        if (levels.size() > 1 && levels.size() <= most_levels &&
            cells * levels.size() <= most_cells && !spelled_as_in(counters, name)) {
            conditions.push_back(name);
            cells *= levels.size();
        }
    }
    return conditions;
}

/// Another program may have meant one level by two spellings.
void note_alike_levels(const TrialSpool::Column& column, ImportContext& context) {
    std::map<std::string, std::string> by_key;
    for (const std::string& level : column.values.levels()) {
        if (const auto [first, is_new] = by_key.try_emplace(level_key(level), level); !is_new) {
            context.note(fmt::format("{} has both '{}' and '{}', which stay two levels",
                                     column.name, first->second, level));
            return;
        }
    }
}

/// Gives the spool's trials with the factors and the numbers that were chosen for them.
class SpoolReader final : public TrialReader {
public:
    enum class Labels { none, numbers, kept };
    SpoolReader(std::shared_ptr<const TrialSpool> spool, std::vector<std::size_t> columns,
                Labels labels)
        : spool_(std::move(spool)), columns_(std::move(columns)), labels_(labels) {}

    std::optional<Trial> next() override {
        if (subject_ == spool_->subjects()) {
            return std::nullopt;
        }
        RecordedTrial recorded = spool_->trial(subject_, index_);
        if (++index_ == spool_->trials_of(subject_)) {
            ++subject_;
            index_ = 0;
        }
        Trial trial = as_stored(std::move(static_cast<Trial&>(recorded)));
        Names values = std::exchange(trial.factors, {});
        for (const std::size_t column : columns_) {
            trial.factors.push_back(std::move(values[column]));
        }
        if (labels_ == Labels::kept) {
            trial.factors.push_back(recorded.label);
        } else if (labels_ == Labels::numbers) {
            trial.number = *parse_ordinal(recorded.label);
        }
        scene_ = trial.scene;
        return trial;
    }
    std::shared_ptr<const Scene> scene() override { return scene_; }

private:
    std::shared_ptr<const TrialSpool> spool_;
    std::vector<std::size_t> columns_;
    Labels labels_;
    std::size_t subject_ = 0;
    std::size_t index_ = 0;
    std::shared_ptr<const Scene> scene_;
};

class Importer {
public:
    explicit Importer(const ImportOptions& options)
        : options_(options),
          context_(options, [this](RecordedTrial&& trial) { take(trial); }),
          intake_(context_),
          info_(options.experiment ? options.experiment->info : RunInfo{}) {}

    void read_files(const Monitor& monitor);
    void check_trials() const;
    void describe();
    Imported result() const;
    std::vector<RowFilter> settled_filters() const { return context_.settled_filters(); }

private:
    void take(RecordedTrial& trial);
    void choose_factors();
    void fit_report_plan();
    void choose_conditions(const std::vector<TrialSpool::Column>& factors);
    bool keeps_labels() const { return intake_.has_labels() && !intake_.labels_are_numbers(); }

    const ImportOptions& options_;
    ImportContext context_;
    TrialIntake intake_;
    std::shared_ptr<TrialSpool> spool_ = std::make_shared<TrialSpool>();
    RunInfo info_;
    std::vector<std::string> formats_;
    std::vector<std::size_t> factor_columns_;
    Tally written_;
};

void Importer::take(RecordedTrial& trial) {
    if (!intake_.complete(trial)) {
        return;
    }
    spool_->add(trial, context_.source);
    if (trial.scene) {
        add_picture_hashes(*trial.scene, info_.input_hashes);
    }
    written_.add("trials");
    written_.add("fixations", trial.fixations.size() - (trial.start_is_unknown ? 1 : 0));
    written_.add("saccades", trial.saccades.size());
    written_.add("trials without a display", trial.scene ? 0 : 1);
    if (const auto screen = context_.screen_if_known()) {
        written_.add("fixations off the screen",
                     std::ranges::count_if(trial.fixations, [&](const Fixation& fixation) {
                         return is_known(fixation.position) && !screen->contains(fixation.position);
                     }));
    }
    written_.add("trials whose start was not recorded", trial.start_is_unknown ? 1 : 0);
}

void Importer::read_files(const Monitor& monitor) {
    Progress progress(monitor, "import", options_.files.size());
    std::set<fs::path> seen;
    std::set<bool> origins;
    for (const fs::path& file : options_.files) {
        const ImportFormat& format = format_of(file, options_);
        if (!seen.insert(fs::canonical(file)).second) {
            throw InputError("{}: this file is named twice", file.string());
        }
        // Hashing takes about as long as reading, so it runs beside it.
        auto hash = std::async([&] { return fs::is_directory(file) ? "" : file_sha256(file); });
        const std::size_t trials_before = context_.read.of("trials");
        context_.file_is_simulated = options_.simulated;
        context_.source.is_export = false;
        intake_.read(file, format.read);
        if (context_.read.of("trials") == trials_before && options_.filters.empty()) {
            throw InputError("{}: read as {}, it holds no trials", file.string(), format.title);
        }
        origins.insert(context_.file_is_simulated);
        if (origins.size() > 1) {
            throw InputError("{}: people's and simulated data are mixed; import each on its own",
                             file.string());
        }
        if (std::string digest = hash.get(); !digest.empty()) {
            info_.input_hashes[fs::absolute(file).lexically_normal()] = std::move(digest);
        }
        add_once(formats_, std::string(format.title));
        ++context_.source.file_index;
        progress.advance();
    }
}

void Importer::check_trials() const {
    intake_.check_options();
    if (spool_->trials() == 0) {
        throw InputError("no trial is left to import; dropped {}", context_.dropped.text());
    }
    if (!options_.item_table.empty() &&
        written_.of("trials without a display") == spool_->trials()) {
        throw InputError(
            "{}: no row belongs to any trial; its subject and trial columns must hold "
            "the recording's own labels",
            options_.item_table.string());
    }
}

void Importer::choose_factors() {
    const std::vector<std::string> designed = std::exchange(info_.factors, {});
    std::vector<TrialSpool::Column> factors;
    std::set<std::string> names;
    for (std::size_t index = 0; index < spool_->columns().size(); ++index) {
        TrialSpool::Column column = spool_->columns()[index];
        if (context_.varying_columns.contains(column.name)) {
            context_.note(
                fmt::format("'{}' changes within trials, so it is no factor", column.name));
            context_.dropped.add("columns that change within trials");
            continue;
        }
        column.name = spelled_as_in(designed, column.name).value_or(column.name);
        while (is_reserved_column(lower_case(column.name)) ||
               (keeps_labels() && column.name == label_factor) ||
               !names.insert(column.name).second) {
            column.name = "recorded_" + column.name;
        }
        if (!context_.source.is_export) {
            note_alike_levels(column, context_);
        }
        info_.factors.push_back(column.name);
        factor_columns_.push_back(index);
        factors.push_back(std::move(column));
    }
    if (keeps_labels()) {
        info_.factors.emplace_back(label_factor);
        context_.note(
            "the files' trial labels repeat or are not numbers from 1, so each subject's trials "
            "are numbered in order; trial_label keeps the labels");
    }
    choose_conditions(factors);
}

void Importer::choose_conditions(const std::vector<TrialSpool::Column>& factors) {
    const std::vector<std::string> designed = std::exchange(info_.conditions, {});
    for (const std::string& name : options_.conditions.value_or(designed)) {
        if (const auto factor = spelled_as_in(info_.factors, name)) {
            info_.conditions.push_back(*factor);
        } else if (options_.conditions) {
            throw InputError("--conditions: no factor '{}'; {}", name,
                             suggestion(name, info_.factors));
        }
    }
    if (info_.conditions.empty() && !options_.conditions) {
        info_.conditions = likely_conditions(factors, spool_->trials());
    }
}

// The plan was written for a simulation, which has other observers and maybe other factors.
void Importer::fit_report_plan() {
    info_.report.comparison_observers.clear();
    std::erase_if(info_.report.figures, [&](const FigurePlan& figure) {
        try {
            check_figure_plan(figure, info_.factors);
            return false;
        } catch (const InputError&) {
            context_.note(fmt::format(
                "the figure '{}' is left out, as the data lack one of its factors", figure.title));
            return true;
        }
    });
}

void Importer::describe() {
    info_.simulated = context_.file_is_simulated;
    info_.seed.reset();
    const fs::path first = fs::canonical(options_.files[0]);
    const std::string name = !options_.name.empty()      ? options_.name
                             : options_.files.size() > 1 ? first.parent_path().filename().string()
                                                         : first.stem().string();
    if (!options_.name.empty() || !options_.experiment) {
        info_.name = name;
    }
    // Reports call simulated data by their observer, which only the name can tell here.
    info_.source = info_.simulated ? name : join(formats_, ", ");
    if (!options_.experiment) {
        info_.experiment_json = json_text(Json{{"import", options_.typed}});
    }
    if (const auto screen = context_.screen_if_known()) {
        info_.screen = *screen;
    } else {
        info_.screen_known = false;
        context_.note("the screen's geometry is not known, so positions are in degrees only");
    }
    info_.rules = options_.rules;
    if (!info_.rules.hit_radius_deg) {
        info_.rules.hit_radius_deg = context_.stated_hit_radius_deg;
    }
    if (const std::size_t late = written_.of("trials whose start was not recorded"); late > 0) {
        context_.note(
            fmt::format("in {} the recorded gaze begins well after time 0, so the start and the "
                        "latency are unknown; "
                        "if time 0 is later, --onset or --onset-delay-ms says when",
                        count_of(late, "trial")));
    }
    if (const std::size_t off = written_.of("fixations off the screen"); off > 0) {
        context_.note(fmt::format("off the screen: {}, which maps of fixations leave out",
                                  count_of(off, "fixation")));
    }
    choose_factors();
    fit_report_plan();
    for (const fs::path& file : context_.other_inputs) {
        if (const std::string path = fs::absolute(file).lexically_normal();
            !info_.input_hashes.contains(path)) {
            info_.input_hashes[path] = file_sha256(file);
        }
    }
    info_.notes = context_.notes();
    if (!context_.dropped.empty()) {
        info_.notes.push_back("dropped on import: " + context_.dropped.text());
    }
}

Imported Importer::result() const {
    using enum SpoolReader::Labels;
    const auto open = [spool = spool_, columns = factor_columns_,
                       labels = keeps_labels()         ? kept
                                : intake_.has_labels() ? numbers
                                                       : none](TrialSource::Gaze /*gaze*/) {
        return std::make_unique<SpoolReader>(spool, columns, labels);
    };
    Table account({"stage", "what", "count"});
    const auto add = [&](const char* stage, const Tally& tally) {
        for (const auto& [what, count] : tally.counts()) {
            account.add({stage, what, count});
        }
    };
    add("read", context_.read);
    add("dropped", context_.dropped);
    account.add({"imported", "subjects", spool_->subjects()});
    add("imported", written_);
    return {TrialSource(info_, open), formats_, std::move(account)};
}

}  // namespace

Imported import_recordings(const ImportOptions& options, const Monitor& monitor) {
    Importer importer(options);
    importer.read_files(monitor);
    // Only the whole of the files tells whether a value of --where is one of several that are
    // alike.
    ImportOptions settled = options;
    settled.filters = importer.settled_filters();
    if (!std::ranges::equal(settled.filters, options.filters, {}, &RowFilter::exact,
                            &RowFilter::exact)) {
        return import_recordings(settled, monitor);
    }
    importer.check_trials();
    importer.describe();
    return importer.result();
}

}  // namespace looknext

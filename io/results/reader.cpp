#include "io/results/results.hpp"

#include <algorithm>
#include <fstream>
#include <unordered_map>

#include "analysis/measures/measure_table.hpp"
#include "core/error.hpp"
#include "core/json.hpp"
#include "core/random.hpp"
#include "data/pictures.hpp"
#include "io/output/own_files.hpp"
#include "io/results/damage.hpp"
#include "io/results/folder_paths.hpp"
#include "io/results/run_json.hpp"
#include "io/results/tables.hpp"
#include "io/results/writer.hpp"
#include "stimuli/scene_json.hpp"

namespace looknext {
namespace fs = std::filesystem;
namespace {

class TrialTable {
public:
    TrialTable(const fs::path& folder, const Names& factors, bool as_written, int format)
        : csv_(folder / "trials.csv", as_written ? "" : table_start) {
        for (const std::string& factor : factors) {
            factors_.push_back(csv_.column(factor));
        }
        if (format < 3) {
            return;
        }
        go_ = csv_.column(column_of_score("go_time_ms", factors));
        label_ = place_in(csv_.columns(), column_of_score("first_label", factors));
        for (const ScoreColumn& column : score_columns()) {
            const std::string name = column_of_score(std::string(column.name), factors);
            if (holds(csv_.columns(), name) && label_ < csv_.columns().size()) {
                scores_.push_back(csv_.column(name));
            }
        }
    }

    bool next(Trial& trial) {
        if (!csv_.next()) {
            return false;
        }
        trial.subject = csv_.text(subject_);
        const double number = csv_.number(number_);
        if (!(std::abs(number) <= std::numeric_limits<int>::max())) {
            csv_.fail("trial must be a whole number");
        }
        trial.number = static_cast<int>(number);
        trial.factors.resize(factors_.size());
        for (std::size_t i = 0; i < factors_.size(); ++i) {
            trial.factors[i] = csv_.text(factors_[i]);
        }
        const auto outcome = std::ranges::find(outcome_names(), csv_.text(outcome_));
        if (outcome == outcome_names().end()) {
            csv_.fail(fmt::format("outcome = '{:.40}': {}", csv_.text(outcome_),
                                  suggestion(csv_.text(outcome_), outcome_names())));
        }
        trial.outcome = static_cast<Outcome>(outcome - outcome_names().begin());
        trial.correct.reset();
        if (csv_.number(correct_given_) == 1) {
            trial.correct = csv_.number(correct_) == 1;
        }
        // The column counts from the go event, and a trial from the display's time 0.
        trial.rt_ms = csv_.number(rt_);
        if (const double go_ms = go_ ? csv_.number(*go_) : 0; std::abs(go_ms) > 0) {
            trial.rt_ms = rounded(trial.rt_ms + go_ms, 3);
        }
        trial.bytes_exchanged = bytes_ < csv_.columns().size() ? csv_.number(bytes_) : missing;
        return true;
    }

    // A folder of an earlier release may lack the scores that came later.
    bool has_scores() const { return scores_.size() == score_columns().size(); }
    TrialScore score() const {
        TrialScore score;
        auto place = scores_.begin();
        for (const ScoreColumn& column : score_columns()) {
            score.*column.field = csv_.number(*place++);
        }
        score.first_label = csv_.text(label_);
        return score;
    }
    std::string_view scene_id() const {
        return is_missing_value(csv_.text(scene_)) ? "" : csv_.text(scene_);
    }

private:
    CsvReader csv_;
    std::size_t subject_ = csv_.column("subject");
    std::size_t number_ = csv_.column("trial");
    std::size_t outcome_ = csv_.column("outcome");
    std::size_t correct_ = csv_.column("correct");
    std::size_t correct_given_ = csv_.column("correct_given");
    std::size_t rt_ = csv_.column("rt_ms");
    std::size_t bytes_ = place_in(csv_.columns(), "bytes_exchanged");
    std::size_t scene_ = csv_.column("scene_id");
    std::optional<std::size_t> go_;
    std::size_t label_ = 0;
    std::vector<std::size_t> factors_;
    std::vector<std::size_t> scores_;
};

// Finds scenes by id. It keeps the places of the scenes that are stored only once, and a bounded
// number of parsed scenes.
class SceneFile {
public:
    explicit SceneFile(const fs::path& folder)
        : file_(folder / "scenes.jsonl"), stream_(file_, std::ios::binary), paths_(folder) {}

    std::shared_ptr<const Scene> find(std::string_view id) {
        const std::uint64_t key = hash_text(id);
        if (const auto found = parsed_.find(key); found != parsed_.end()) {
            return found->second;
        }
        const auto passed = offsets_.find(key);
        if (passed != offsets_.end()) {
            read_line(passed->second);
        }
        for (bool found = passed != offsets_.end(); !found; scanned_ = position_) {
            if (!read_line(scanned_)) {
                throw InputError("{}: lacks the scene {:.40}", file_.string(), id);
            }
            const std::uint64_t here = hash_text(scene_id_in(line_));
            if (offsets_.size() < max_remembered_scenes) {
                offsets_.emplace(here, scanned_);
            }
            found = here == key;
        }
        if (parsed_bytes_ > max_parsed_bytes) {
            parsed_.clear();
            parsed_bytes_ = 0;
        }
        parsed_bytes_ += line_.size();
        try {
            Json entry = parse_json(line_);
            return parsed_[key] = std::make_shared<const Scene>(with_pictures(
                       scene_from_document(entry.is_object() ? entry["scene"] : entry),
                       [&](const std::string& path) { return paths_.located(path); }));
        } catch (const InputError& error) {
            throw InputError("{}: {:.40}: {}", file_.string(), id, error.what());
        }
    }

private:
    static constexpr std::size_t max_parsed_bytes = 8 << 20;

    bool read_line(std::streamoff offset) {
        if (offset != position_ || !stream_.good()) {
            stream_.clear();
            stream_.seekg(offset);
        }
        const bool read = !std::getline(stream_, line_).fail();
        position_ = offset + std::ssize(line_) + 1;
        return read;
    }

    fs::path file_;
    std::ifstream stream_;
    FolderPaths paths_;
    std::string line_;
    std::streamoff position_ = 0;
    std::streamoff scanned_ = 0;
    std::unordered_map<std::uint64_t, std::streamoff> offsets_;
    std::unordered_map<std::uint64_t, std::shared_ptr<const Scene>> parsed_;
    std::size_t parsed_bytes_ = 0;
};

class FolderReader final : public TrialReader {
public:
    FolderReader(const fs::path& folder, const Names& factors, TrialSource::Gaze gaze,
                 const Names& resaved, int format)
        : trials_(folder, factors, !holds(resaved, "trials.csv"), format),
          fixations_(folder / "fixations.csv", !holds(resaved, "fixations.csv"), "fixation",
                     {"x_deg", "y_deg", "onset_ms", "duration_ms"}),
          saccades_(folder / "saccades.csv", !holds(resaved, "saccades.csv"), "saccade",
                    {"start_x_deg", "start_y_deg", "end_x_deg", "end_y_deg", "onset_ms",
                     "duration_ms", "peak_velocity_dps", "blink"}),
          scenes_(folder),
          folder_(folder),
          format_(format),
          skips_gaze_(gaze == TrialSource::Gaze::skip && trials_.has_scores()) {}

    std::optional<Trial> next() override {
        std::optional<Trial> trial(std::in_place);
        if (!trials_.next(*trial)) {
            trial.reset();
        }
        if (skips_gaze_) {
            return trial;
        }
        if (!trial) {
            fixations_.expect_end();
            saccades_.expect_end();
            return trial;
        }
        if (fixations_.is_at(*trial, 1) && saccades_.is_at(*trial, 1) && std::isnan(saccades_[0])) {
            trial->fixations.push_back({{missing, missing}});
        }
        for (auto& row = fixations_; row.is_at(*trial, trial->fixations.size()); row.advance()) {
            trial->fixations.push_back({{row[0], row[1]}, row[2], row[3]});
        }
        for (auto& row = saccades_; row.is_at(*trial, trial->saccades.size() + 1); row.advance()) {
            trial->saccades.push_back(
                {{row[0], row[1]}, {row[2], row[3]}, row[4], row[5], row[6], row[7] == 1});
        }
        return trial;
    }
    std::shared_ptr<const Scene> scene() override {
        return trials_.scene_id().empty() ? nullptr : scenes_.find(trials_.scene_id());
    }
    std::string scene_id() override {
        // In format 1, the id of a scene went by the paths of its pictures.
        if (!ids_are_stale_) {
            ids_are_stale_ = format_ == 1 && shows_pictures(folder_);
        }
        return *ids_are_stale_ ? TrialReader::scene_id() : std::string(trials_.scene_id());
    }
    std::string display_id() override {
        if (!has_removals_) {
            has_removals_ = scenes_have(folder_, "removed_ms");
        }
        return *has_removals_ ? TrialReader::display_id() : scene_id();
    }
    std::optional<TrialScore> stored_score() const override {
        return trials_.has_scores() ? std::optional(trials_.score()) : std::nullopt;
    }

private:
    TrialTable trials_;
    EventTable fixations_;
    EventTable saccades_;
    SceneFile scenes_;
    fs::path folder_;
    int format_;
    bool skips_gaze_;
    std::optional<bool> ids_are_stale_;
    std::optional<bool> has_removals_;
};

void expect_results(const fs::path& folder) {
    if (!fs::is_directory(folder)) {
        throw InputError("{}: no such folder; give one that `run` or `import` wrote",
                         folder.string());
    }
    if (!fs::exists(folder / "run.json")) {
        throw InputError(
            "{}: {}", folder.string(),
            fs::exists(folder / shard_file)
                ? "this is a shard; `looknext merge` joins shards into results"
            : fs::exists(folder / unfinished_file)
                ? "these results are unfinished; their command with --resume continues them"
            : fs::exists(folder / "scenes.jsonl")
                ? "these results are unfinished (there is no run.json)"
                : "not a results folder (there is no run.json); `looknext import` "
                  "makes one from people's data");
    }
}

}  // namespace

TrialSource open_tables(const fs::path& folder, RunInfo info, const Names& resaved, int format) {
    const auto open = [=, factors = info.factors](TrialSource::Gaze gaze) {
        return std::make_unique<FolderReader>(folder, factors, gaze, resaved, format);
    };
    return {std::move(info), open, folder};
}

TrialSource open_results(const fs::path& folder) {
    expect_results(folder);
    const Json run = read_run_document(folder / "run.json");
    const Names resaved = check_tables(folder, run);
    const RunInfo info = run_info_from(run);
    return open_tables(folder, info, resaved, run["format"]);
}

Paths files_of(const TrialSource& trials) {
    Paths files;
    for (const std::string& name :
         concat({table_files.begin(), table_files.end()}, {"run.json", "subjects.csv"})) {
        if (!trials.folder().empty()) {
            files.push_back(trials.folder() / name);
        }
    }
    for (const auto& input : trials.info().input_hashes) {
        files.emplace_back(input.first);
    }
    return files;
}

MeasureTable::MeasureTable(const fs::path& folder, const std::vector<std::string>& more_factors)
    : MeasureTable(open_results(folder), more_factors) {}

}  // namespace looknext

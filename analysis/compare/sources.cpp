#include "analysis/compare/sources.hpp"

#include <algorithm>

#include "analysis/compare/scanpaths/sequences.hpp"
#include "analysis/measures/hits.hpp"
#include "analysis/measures/scoring.hpp"
#include "core/error.hpp"
#include "core/main_sequence.hpp"
#include "core/random.hpp"

namespace looknext::comparing {

namespace {

// Limits on the scanpaths that are kept, which bound memory and time.
constexpr std::size_t max_displays = 20000;
constexpr std::size_t max_reference_paths = 2000;  // of one display
constexpr std::size_t max_other_paths = 200;
constexpr std::size_t max_fixations = 1000;
constexpr std::size_t max_sample_scenes = 3;

const char* broken_rule(const TrialScore& score, const Exclusions& rules) {
    return score.latency_ms < rules.latency_ms.low    ? "latency too short"
           : score.latency_ms > rules.latency_ms.high ? "latency too long"
           : score.start_error_deg > rules.max_start_error_deg
               ? "start too far from the fixation point"
           : score.amplitude_deg < rules.amplitude_deg.low  ? "amplitude too small"
           : score.amplitude_deg > rules.amplitude_deg.high ? "amplitude too large"
                                                            : nullptr;
}

Scanpath scanpath_of(const Trial& trial, const TrialScore& score, const Compared& compared) {
    Scanpath path{trial.subject, chosen_fixations(trial), is_known(trial.fixations[0].position)};
    path.fixations.insert(path.fixations.begin(), trial.fixations[0]);
    std::erase_if(path.fixations,
                  [](const Fixation& fixation) { return !is_known(fixation.position); });
    path.fixations.resize(std::min(path.fixations.size(), max_fixations));
    std::ranges::copy_if(
        path.chosen(), std::back_inserter(path.on_screen), [&](const Fixation& fixation) {
            return !compared.screen || compared.screen->contains(fixation.position);
        });
    if (score.scored_items >= 2) {
        path.items = item_sequence(trial, compared.rules);
        path.items->resize(std::min(path.items->size(), max_fixations));
    }
    return path;
}

Trial chance_trial(Trial trial, const Compared& compared, RandomStream& random) {
    const auto& records = compared.reference().table.records();
    // Anticipated trials and catch trials have no timing to lend.
    const auto any_record = [&]() -> const Record& {
        constexpr int tries = 100;
        const Record* record = nullptr;
        for (int i = 0; i == 0 || (i < tries && std::isnan(record->saccades)); ++i) {
            record = &records[random.below(records.size())];
        }
        return *record;
    };
    const Record& timing = any_record();
    const double go_ms = go_time_ms(trial);
    if (trial.scene && has_removals(*trial.scene)) {
        trial.scene = std::make_shared<const Scene>(without_removals(*trial.scene));
    }
    PointDeg gaze = trial.fixations.empty() || !is_known(trial.fixations[0].position)
                        ? home_position(trial.scene.get())
                        : trial.fixations[0].position;
    trial.fixations = {{gaze, go_ms, timing.latency_ms}};
    trial.saccades.clear();
    for (int i = 0; static_cast<float>(i) < timing.saccades; ++i) {
        const PointDeg half = compared.half_extent;
        const PointDeg next{random.uniform(-half.x, half.x), random.uniform(-half.y, half.y)};
        const Fixation last = trial.fixations.back();
        const double onset_ms = last.onset_ms + last.duration_ms;
        const double flight_ms = saccade_duration_ms(distance_deg(gaze, next));
        trial.saccades.push_back({gaze, next, onset_ms, flight_ms});
        trial.fixations.push_back({next, onset_ms + flight_ms, any_record().latency_ms});
        gaze = next;
    }
    trial.outcome = Outcome::recorded;
    trial.correct.reset();
    trial.rt_ms = go_ms + timing.rt_ms;
    return trial;
}

// Recordings seldom say whether their viewing was a search, so `find` and `free` go together.
std::string rule_of(const Scene& scene) {
    const auto [rule, go] = std::pair(scene.instruction.rule, scene.instruction.go);
    return (rule == Rule::find || rule == Rule::free
                ? ""
                : " | " + rule_names()[static_cast<std::size_t>(rule)]) +
           (go == GoSignal::display ? "" : " | " + go_signal_names()[static_cast<std::size_t>(go)]);
}

bool has_key_from(const std::map<std::string, std::vector<Scanpath>>& paths,
                  const std::string& start) {
    const auto next = paths.lower_bound(start);
    return next != paths.end() && next->first.starts_with(start);
}

class SourceReader {
public:
    SourceReader(const TrialSource& source, Compared& compared, bool as_chance)
        : compared_(compared),
          name_(source.name()),
          info_(source.info()),
          reader_(source.read()),
          as_chance_(as_chance),
          random_(compared.options.seed, 0, as_chance ? 1 : 0, "compare: source") {}

    ScoredSource read(std::string label, const std::vector<FigurePlan>& plans) {
        RunInfo info = info_;
        info.rules = compared_.rules;
        info.conditions = compared_.matching.conditions();
        info.report.figures = plans;
        MeasureTable table(info, {}, [&](const MeasureTable::Add& add) {
            while (auto trial = reader_->next()) {
                take(std::move(*trial), add);
            }
        });
        return {std::move(label), name_, std::move(table), std::move(left_out_),
                std::move(scanpaths_)};
    }

private:
    void take(Trial trial, const MeasureTable::Add& add) {
        const Matching& matching = compared_.matching;
        const MeasureRules& rules = compared_.rules;
        if (!matching.admit(trial, as_chance_ ? 0 : compared_.sources.size())) {
            ++left_out_["not selected by --where"];
            return;
        }
        if (!matching.is_shared(trial, info_)) {
            ++left_out_["condition or display not in all folders"];
            return;
        }
        trial.scene = reader_->scene();
        TrialScore score =
            rules == info_.rules ? score_of(*reader_, trial, rules) : score_trial(trial, rules);
        if (const char* reason = broken_rule(score, compared_.options.exclusions)) {
            ++left_out_[reason];
            return;
        }
        if (as_chance_ && score.anticipated != 1 && !std::isnan(score.go_time_ms)) {
            trial = chance_trial(std::move(trial), compared_, random_);
            score = score_trial(trial, rules);
        }
        add(trial, score);
        const bool counts =
            !compared_.options.found_only || score.target_fixated == 1 || as_chance_;
        if (counts && score.anticipated != 1 &&
            std::ranges::any_of(chosen_fixations(trial), is_known, &Fixation::position)) {
            keep_scanpath(std::move(trial), score);
        }
    }

    // Reservoir sampling: each of a display's trials is equally likely to be kept.
    void keep_scanpath(Trial trial, const TrialScore& score) {
        const bool is_reference = compared_.sources.empty();
        const Matching& matching = compared_.matching;
        std::string display = matching.display_of(trial, info_, reader_->display_id());
        if (display.empty() || (!as_chance_ && matching.mixes_tasks(compared_.sources.size()))) {
            return;
        }
        // A scene's id holds its task, and a factor's value does not.
        if (!matching.display_factors().empty() && trial.scene &&
            (is_reference || !compared_.sample_scenes.empty())) {
            display += rule_of(*trial.scene) +
                       (matching.targets_differ() ? sought_on_picture(*trial.scene) : "");
        }
        const Matching::Task task = matching.task_of(trial, info_);
        display += task.shared + task_mark + task.unshared;
        if (is_reference ? scanpaths_.size() >= max_displays && !scanpaths_.contains(display)
                         : !has_key_from(compared_.reference().scanpaths, display)) {
            return;
        }
        std::vector<Scanpath>& paths = scanpaths_[display];
        const std::size_t seen = ++seen_[display];
        const std::size_t limit = is_reference ? max_reference_paths : max_other_paths;
        const std::size_t place = seen <= limit ? seen - 1 : random_.below(seen);
        if (place < limit) {
            paths.resize(std::min(seen, limit));
            paths[place] = scanpath_of(trial, score, compared_);
        }
        if (is_reference && trial.scene && compared_.sample_scenes.size() < max_sample_scenes) {
            compared_.sample_scenes.emplace(display, trial.scene);
        }
    }

    Compared& compared_;
    std::string name_;
    const RunInfo& info_;
    std::unique_ptr<TrialReader> reader_;
    bool as_chance_;
    RandomStream random_;
    std::map<std::string, std::size_t> left_out_;
    std::map<std::string, std::vector<Scanpath>> scanpaths_;
    std::map<std::string, std::size_t> seen_;
};

// Its own label or, if that is not unique, its path as given or its place in the list.
std::string label_of(const TrialSource& source, const std::vector<TrialSource>& all) {
    if (std::ranges::count(all, source.label(), &TrialSource::label) == 1) {
        return source.label();
    }
    return source.folder().empty() ? fmt::format("{} ({})", source.name(), &source - all.data() + 1)
                                   : source.name();
}

PointDeg extent_of(const Compared& compared) {
    const MeasureTable& table = compared.reference().table;
    if (table.info().screen_known) {
        return table.info().screen.half_extent();
    }
    if (!compared.sample_scenes.empty()) {
        return compared.sample_scenes.begin()->second->screen.half_extent();
    }
    PointDeg half{1, 1};
    for (const Record& record : table.records()) {
        half = {std::max<double>(half.x, std::abs(record.landing_x_deg)),
                std::max<double>(half.y, std::abs(record.landing_y_deg))};
    }
    return half;
}

}  // namespace

const std::vector<Scanpath>& ScoredSource::scanpaths_on(const std::string& display) const {
    static const std::vector<Scanpath> none;
    auto found = scanpaths.find(display);
    if (found == scanpaths.end()) {
        found = scanpaths.find(display.substr(0, display.find(task_mark) + 1));
    }
    return found == scanpaths.end() ? none : found->second;
}

Compared::Compared(const std::vector<TrialSource>& given, const CompareOptions& chosen,
                   Progress& progress)
    : options(chosen),
      matching(given, chosen),
      rules(chosen.rules.value_or(given[0].info().rules)) {
    if (given[0].info().screen_known) {
        screen = given[0].info().screen;
    }
    // A study's own figures tell which measures matter.
    std::vector<FigurePlan> plans;
    for (std::size_t i = 0; plans.empty() && i < given.size(); ++i) {
        plans = given[i].info().report.figures;
    }
    sources.reserve(given.size() + 1);  // growing would copy the tables
    for (const TrialSource& source : given) {
        sources.push_back(SourceReader(source, *this, false).read(label_of(source, given), plans));
        if (sources.back().table.records().empty()) {
            throw InputError("{}: the exclusion rules leave none of its trials", source.name());
        }
        progress.advance();
    }
    half_extent = extent_of(*this);
    sources.push_back(SourceReader(given[0], *this, true).read("chance", plans));
}

}  // namespace looknext::comparing

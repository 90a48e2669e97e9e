#include "analysis/compare/scanpaths/display_scores.hpp"

#include <algorithm>
#include <array>

#include "analysis/compare/parts.hpp"
#include "analysis/compare/scanpaths/fixation_map.hpp"
#include "analysis/compare/scanpaths/multimatch.hpp"
#include "analysis/compare/scanpaths/sequences.hpp"
#include "analysis/compare/sources.hpp"
#include "analysis/parallel.hpp"
#include "analysis/statistics/t_tests.hpp"
#include "core/random.hpp"

namespace looknext::comparing {
namespace {

// Each scanpath meets this many of a predictor's at most, so time grows with the number of trials.
constexpr std::size_t max_partners = 60;
constexpr std::size_t displays_at_once = 256;
// Places in scanpath_measures.
constexpr std::size_t first_sequence_measure = 6;
constexpr std::size_t first_map_measure = 9;

/// Running means of each of scanpath_measures. NaN is passed over.
class ScanpathScores {
public:
    void add(std::size_t first_measure, std::initializer_list<double> values) {
        std::size_t measure = first_measure;
        for (const double value : values) {
            if (!std::isnan(value)) {
                sums_[measure] += value;
                ++counts_[measure];
            }
            ++measure;
        }
    }

    /// Adds the other's means as one value each.
    void add_means(const ScanpathScores& other) {
        for (std::size_t measure = 0; measure < sums_.size(); ++measure) {
            add(measure, {other.mean(measure)});
        }
    }

    void merge(const ScanpathScores& other) {
        for (std::size_t measure = 0; measure < sums_.size(); ++measure) {
            sums_[measure] += other.sums_[measure];
            counts_[measure] += other.counts_[measure];
        }
    }

    double mean(std::size_t measure) const { return sums_[measure] / counts_[measure]; }
    double count(std::size_t measure) const { return counts_[measure]; }

private:
    std::array<double, scanpath_measures.size()> sums_{};
    std::array<double, scanpath_measures.size()> counts_{};
};

/// By the reference's subject, then by predictor. The predictors are the sources, where the
/// reference itself stands for its other subjects, and last the reference's other subjects on other
/// displays.
using SubjectScores = std::map<std::string, std::vector<ScanpathScores>>;

using Paths = std::vector<const Scanpath*>;

struct Prepared {
    const Scanpath* path;
    VectorPath vectors;
    std::vector<std::uint8_t> regions;
};

class Scorer {
public:
    explicit Scorer(const Compared& compared)
        : compared_(compared),
          diagonal_deg_(2 * length_deg(compared.half_extent)),
          blank_(compared.half_extent, compared.options.map_sigma_deg),
          everywhere_(blank_) {
        for (const auto& entry : compared.reference().scanpaths) {
            displays_.push_back(&entry);
            for (const Scanpath& path : entry.second) {
                everywhere_.add(path.on_screen);
            }
        }
    }

    std::size_t display_count() const { return displays_.size(); }

    SubjectScores score(std::size_t index) const {
        const auto& [display, own] = *displays_[index];
        RandomStream random(compared_.options.seed, 0, index, "compare: scanpaths");
        const std::vector<Prepared> people = prepared(shuffled(own, random));
        const std::size_t predictors = compared_.sources.size() + 1;
        SubjectScores scores;
        for (const Scanpath& path : own) {
            scores[path.subject].resize(predictors);
        }
        for (std::size_t predictor = 0; predictor < predictors; ++predictor) {
            const bool elsewhere = predictor + 1 == predictors;
            const Paths paths = elsewhere ? from_other_displays(index, random)
                                          : on_display(predictor, display, random);
            if (paths.empty()) {
                continue;
            }
            FixationMap map = elsewhere ? everywhere_ : blank_;
            if (elsewhere) {
                for (const Scanpath& path : own) {
                    map.add(path.on_screen, -1);
                }
            } else if (predictor != compared_.chance()) {
                for (const Scanpath* path : paths) {
                    map.add(path->on_screen);
                }
            }
            add_scores(people, prepared(paths), std::move(map), predictor, scores);
        }
        return scores;
    }

private:
    static Paths shuffled(const std::vector<Scanpath>& paths, RandomStream& random) {
        Paths pointers;
        for (const Scanpath& path : paths) {
            pointers.push_back(&path);
        }
        random.shuffle(pointers);
        return pointers;
    }

    Paths on_display(std::size_t source, const std::string& display, RandomStream& random) const {
        return shuffled(compared_.sources[source].scanpaths_on(display), random);
    }

    Paths from_other_displays(std::size_t index, RandomStream& random) const {
        Paths paths;
        const std::size_t count = displays_.size();
        while (count > 1 && paths.size() < max_partners) {
            const auto& others = displays_[(index + 1 + random.below(count - 1)) % count]->second;
            paths.push_back(&others[random.below(others.size())]);
        }
        return paths;
    }

    std::vector<Prepared> prepared(const Paths& paths) const {
        std::optional<Simplification> simplification;
        if (compared_.options.simplify) {
            simplification = {.amplitude_deg = diagonal_deg_ / 10};
        }
        std::vector<Prepared> all;
        for (const Scanpath* path : paths) {
            all.push_back({path, VectorPath(path->fixations, simplification),
                           region_sequence(path->chosen(), compared_.half_extent,
                                           compared_.options.scanmatch_bin_ms)});
        }
        return all;
    }

    void add_pair(const Prepared& a, const Prepared& b, ScanpathScores& scores) const {
        if (const auto m = multimatch(a.vectors, b.vectors, diagonal_deg_)) {
            scores.add(0, {(m->vector + m->direction + m->length + m->position) / 4, m->vector,
                           m->direction, m->length, m->position, m->duration});
        }
        const auto first = a.path->chosen();
        const auto second = b.path->chosen();
        scores.add(first_sequence_measure,
                   {scanmatch(a.regions, b.regions),
                    a.path->items && b.path->items ? edit_similarity(*a.path->items, *b.path->items)
                                                   : missing,
                    warping_distance_deg(first, second) /
                        static_cast<double>(std::max(first.size(), second.size()))});
    }

    void add_scores(const std::vector<Prepared>& people, const std::vector<Prepared>& partners,
                    FixationMap map, std::size_t predictor, SubjectScores& scores) const {
        const bool are_people = predictor == 0 || predictor == compared_.sources.size();
        std::map<std::string, std::vector<const Prepared*>> by_subject;
        for (const Prepared& trial : people) {
            by_subject[trial.path->subject].push_back(&trial);
        }
        std::size_t next = 0;
        for (const auto& [subject, trials] : by_subject) {
            std::vector<Fixation> fixations;
            for (const Prepared* trial : trials) {
                std::ranges::copy(trial->path->on_screen, std::back_inserter(fixations));
            }
            const auto left_out = std::span(fixations).first(predictor == 0 ? fixations.size() : 0);
            map.add(left_out, -1);
            const std::vector<MapScore> on_map = map.scores(fixations);
            map.add(left_out);
            auto fixation = on_map.begin();
            for (const Prepared* trial : trials) {
                ScanpathScores of_trial;
                std::size_t met = 0;
                for (std::size_t tried = 0; tried < partners.size() && met < max_partners;
                     ++tried) {
                    const Prepared& partner = partners[next++ % partners.size()];
                    if (!are_people || partner.path->subject != subject) {
                        add_pair(*trial, partner, of_trial);
                        ++met;
                    }
                }
                for (std::size_t i = 0; i < trial->path->on_screen.size(); ++i, ++fixation) {
                    of_trial.add(first_map_measure,
                                 {fixation->nss, fixation->auc, fixation->information_gain_bits});
                }
                if (met > 0) {
                    scores[subject][predictor].add_means(of_trial);
                }
            }
        }
    }

    const Compared& compared_;
    double diagonal_deg_;
    FixationMap blank_;
    FixationMap everywhere_;
    std::vector<const std::pair<const std::string, std::vector<Scanpath>>*> displays_;
};

/// How well each predictor's scanpaths on the same display match each of the reference's, as means
/// over each subject's trials.
SubjectScores score_scanpaths(const Compared& compared) {
    const Scorer scorer(compared);
    SubjectScores all;
    for (std::size_t first = 0; first < scorer.display_count(); first += displays_at_once) {
        std::vector<SubjectScores> batch(
            std::min(displays_at_once, scorer.display_count() - first));
        for_each_index(batch.size(), [&](std::size_t i) { batch[i] = scorer.score(first + i); });
        for (const SubjectScores& display : batch) {
            for (const auto& [subject, scores] : display) {
                std::vector<ScanpathScores>& totals = all[subject];
                totals.resize(scores.size());
                for (std::size_t predictor = 0; predictor < scores.size(); ++predictor) {
                    totals[predictor].merge(scores[predictor]);
                }
            }
        }
    }
    return all;
}

struct Predictor {
    std::size_t index;
    std::string label;
};

// From the ceiling down to the floor.
std::vector<Predictor> predictors_of(const Compared& compared) {
    std::vector<Predictor> predictors{{0, "ceiling: other subjects"}};
    for (std::size_t source = 1; source < compared.chance(); ++source) {
        predictors.push_back({source, compared.sources[source].label});
    }
    predictors.push_back({compared.sources.size(), "baseline: other displays"});
    predictors.push_back({compared.chance(), "floor: chance"});
    return predictors;
}

struct Score {
    Estimate estimate;
    std::size_t trials;
    TTest against_ceiling;
};

Score score_of(const SubjectScores& scores, std::size_t predictor, std::size_t measure) {
    std::vector<double> values;
    std::vector<double> with_ceiling;
    std::vector<double> ceilings;
    double trials = 0;
    for (const auto& subject : scores) {
        const ScanpathScores& own = subject.second[predictor];
        if (own.count(measure) == 0) {
            continue;
        }
        values.push_back(own.mean(measure));
        trials += own.count(measure);
        if (predictor != 0 && subject.second[0].count(measure) > 0) {
            with_ceiling.push_back(own.mean(measure));
            ceilings.push_back(subject.second[0].mean(measure));
        }
    }
    return {estimate_of(values), static_cast<std::size_t>(trials),
            paired_test(with_ceiling, ceilings)};
}

}  // namespace

Table scanpath_table(const Compared& compared) {
    const bool any_shared =
        compared.chance() == 1 ||
        std::any_of(compared.sources.begin() + 1, compared.sources.end() - 1,
                    [](const ScoredSource& source) { return !source.scanpaths.empty(); });
    if (compared.reference().scanpaths.empty() || !any_shared) {
        return {};
    }
    const SubjectScores scores = score_scanpaths(compared);
    Table table({"measure", "folder", "mean", "sem", "ci_low", "ci_high", "subjects", "trials",
                 "ceiling", "floor", "share_of_ceiling", "against_ceiling_p"});
    for (std::size_t measure = 0; measure < scanpath_measures.size(); ++measure) {
        const double ceiling = score_of(scores, 0, measure).estimate.mean;
        const double floor = score_of(scores, compared.chance(), measure).estimate.mean;
        for (const Predictor& predictor : predictors_of(compared)) {
            const auto [estimate, trials, test] = score_of(scores, predictor.index, measure);
            table.add({scanpath_measures[measure], predictor.label, estimate.mean, estimate.sem,
                       estimate.interval.low, estimate.interval.high, estimate.count, trials,
                       ceiling, floor, (estimate.mean - floor) / (ceiling - floor), test.p()});
        }
    }
    return table;
}

}  // namespace looknext::comparing

#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "experiments/subjects/population.hpp"

namespace looknext {

struct FitRequest {
    struct Study {
        std::string experiment;        ///< a file or a bundled study
        std::filesystem::path people;  ///< a results folder
    };
    std::vector<Study> studies;
    /// Typed KEY=VALUE overrides, for every experiment.
    std::vector<std::string> settings;
    /// The parameters that are fitted to each subject. With neither list given, those that differ
    /// between the subjects of the starting population.
    std::optional<std::vector<std::string>> free;
    /// Those that are fitted to all subjects at once.
    std::vector<std::string> shared;
    /// Whether each subject is fitted alone, without the pull of the population.
    bool separately = false;
    /// Below 2, the score is that of the fitted trials themselves.
    std::size_t folds = 5;
    double lapse = 0.02;
    /// Observers to compare with, on landings alone.
    std::vector<std::string> rivals;
};

/// A value with its 95% interval.
struct FittedValue {
    double value = 0;
    double low = 0;
    double high = 0;
};

/// Bits per saccade above chance, as the mean over subjects.
struct FitScore {
    std::string data;
    std::string condition;  ///< empty for all
    std::string observer;
    std::size_t subjects = 0;
    std::size_t saccades = 0;
    double latency_bits = 0;
    /// Given the latency, where that is scored.
    double landing_bits = 0;
    double landing_alone_bits = 0;
    double landing_alone_sem = 0;
};

struct FitResult {
    Population population;
    struct Fitted {
        std::string name;
        FittedValue mean;
        /// Whether the data say more about it than the weak prior does.
        bool determined = false;
        std::map<std::string, FittedValue> subjects;
    };
    std::vector<Fitted> parameters;
    std::vector<FitScore> scores;
    std::size_t folds = 0;
    std::vector<std::string> notes;
};

/// Fits an observer's parameters to people's saccades by their exact likelihood.
FitResult fit_observer(const FitRequest& request);

/// For the terminal.
std::string format_fit_table(const FitResult& result);
/// A parameter file that `run` takes, with the intervals and the scores.
std::string format_fit_file(const FitResult& result);

}  // namespace looknext

#include "io/results/damage.hpp"

#include <algorithm>
#include <array>
#include <fstream>
#include <set>
#include <unordered_set>

#include "analysis/measures/scoring.hpp"
#include "core/json.hpp"
#include "core/random.hpp"
#include "io/results/run_json.hpp"
#include "io/results/tables.hpp"
#include "io/results/writer.hpp"

namespace looknext {
namespace fs = std::filesystem;
namespace {

[[noreturn]] void refuse(const fs::path& file, const std::string& cause) {
    throw InputError(
        "{}: damaged: {}. Was it cut short by a spreadsheet, or by a copy that broke off? Restore "
        "it, or make these results again",
        file.string(), cause);
}

// Of a file as looknext wrote it. In JSON, a line end is never within quotes.
std::size_t line_ends_in(const fs::path& file) {
    const bool has_quotes = file.extension() == ".csv";
    std::ifstream stream(file, std::ios::binary);
    std::string chunk(std::size_t{1} << 16, '\0');
    std::size_t count = 0;
    for (bool quoted = false; stream.read(chunk.data(), std::ssize(chunk)).gcount() > 0;) {
        for (std::string_view rest(chunk.data(), stream.gcount()); !rest.empty();) {
            const std::size_t quote = has_quotes ? rest.find('"') : std::string_view::npos;
            count += quoted ? 0 : std::ranges::count(rest.substr(0, quote), '\n');
            quoted = quoted != (quote != std::string_view::npos);
            rest.remove_prefix(std::min(rest.size() - 1, quote) + 1);
        }
    }
    return count;
}

std::size_t rows_in(const fs::path& file) {
    if (file.extension() != ".csv") {
        return line_ends_in(file);
    }
    std::size_t rows = 0;
    for (CsvReader table(file, table_start); table.next();) {
        ++rows;
    }
    return rows;
}

// Semicolons and decimal commas leave the size of a table as it was.
bool has_own_separator(const fs::path& file) {
    std::string start(table_start.size(), '\0');
    std::ifstream(file).read(start.data(), std::ssize(start));
    return file.extension() != ".csv" || start == table_start;
}

// Nothing is read from these two, so a folder may be passed on without them.
bool is_left_out(const fs::path& file) {
    return (file.filename() == "items.csv" || file.filename() == "subjects.csv") && !exists(file);
}

std::size_t rows_of(const Trial& trial, EventTable& table, std::size_t first) {
    std::size_t count = 0;
    for (; table.is_at(trial, first + count); table.advance()) {
        ++count;
    }
    return count;
}

// A recording need not have a fixation after each saccade, or any saccades.
void check_last_trial(const fs::path& folder, const RunInfo& info, std::size_t count,
                      const TrialScore& stored) {
    const auto reader =
        open_tables(folder, info, {table_files.begin(), table_files.end()}, 1).read();
    std::optional<Trial> trial;
    while (count-- > 0) {
        trial = reader->next();
    }
    trial->scene = reader->scene();
    const TrialScore score = score_trial(*trial, info.rules);
    if (trial->saccades.empty() && std::abs(score.latency_ms - stored.latency_ms) > 0.01) {
        refuse(folder / "saccades.csv", "rows are missing");
    }
    if (score.share_fixated < stored.share_fixated - 1e-5 ||
        score.fixations_off_items < stored.fixations_off_items) {
        refuse(folder / "fixations.csv", "rows of the last trial are missing");
    }
}

// Format 1 kept no counts, so each trial's scores must vouch for its rows in the other tables.
void check_by_scores(const fs::path& folder, const RunInfo& info) {
    const bool simulated_here = info.seed.has_value();
    CsvReader trials(folder / "trials.csv", table_start);
    EventTable fixations(folder / "fixations.csv", false, "fixation", {});
    EventTable saccades(folder / "saccades.csv", false, "saccade", {});
    std::unordered_set<std::uint64_t> scenes;
    std::ifstream lines(folder / "scenes.jsonl", std::ios::binary);
    for (std::string line; std::getline(lines, line) && !lines.eof();) {
        scenes.insert(hash_text(scene_id_in(line)));
    }
    const auto score = [&](const char* name) {
        return holds(trials.columns(), name) ? trials.number(trials.column(name)) : missing;
    };
    const std::array columns{trials.column("subject"), trials.column("trial"),
                             trials.column("scene_id")};
    bool lists_saccades = simulated_here;
    double scored_items = 0;
    std::size_t count = 0;
    TrialScore last;
    std::set<std::string> subjects;
    for (Trial trial; trials.next();) {
        trial.subject = trials.text(columns[0]);
        trial.number = static_cast<int>(trials.number(columns[1]));
        const std::size_t fixation_rows =
            rows_of(trial, fixations, !simulated_here && fixations.is_at(trial, 1) ? 1 : 0);
        const std::size_t saccade_rows = rows_of(trial, saccades, 1);
        lists_saccades = lists_saccades || saccade_rows > 0;
        const std::string_view id = trials.text(columns[2]);
        const double made = score("saccades");
        const char* short_table =
            made >= 0 && fixation_rows < (simulated_here ? made + 1 : 1) ? "fixations.csv"
            : lists_saccades && static_cast<double>(saccade_rows) < made ? "saccades.csv"
            : !is_missing_value(id) && !scenes.contains(hash_text(id))   ? "scenes.jsonl"
                                                                         : nullptr;
        if (short_table != nullptr) {
            refuse(folder / short_table,
                   fmt::format("rows are missing or out of order from trial {} of subject {} on",
                               trial.number, trial.subject));
        }
        scored_items += std::max(0.0, score("scored_items"));
        subjects.insert(trial.subject);
        ++count;
        last.latency_ms = score("latency_ms");
        last.share_fixated = score("share_fixated");
        last.fixations_off_items = score("fixations_off_items");
    }
    if (fixations.has_row() || saccades.has_row()) {
        refuse(folder / "trials.csv", "it ends before the tables of gaze do");
    }
    if (!simulated_here && count > 0) {
        check_last_trial(folder, info, count, last);
    }
    for (const auto& [name, least] : {std::pair("items.csv", scored_items),
                                      {"subjects.csv", simulated_here ? subjects.size() : 0}}) {
        if (least > 0 && !is_left_out(folder / name) &&
            static_cast<double>(rows_in(folder / name)) < least) {
            refuse(folder / name, "rows are missing");
        }
    }
}

}  // namespace

Json table_sizes(const fs::path& folder) {
    Json sizes;
    for (const fs::path name : concat({table_files.begin(), table_files.end()}, {"subjects.csv"})) {
        if (exists(folder / name)) {
            sizes[name] = {
                {"bytes", file_size(folder / name)},
                {"rows", line_ends_in(folder / name) - (name.extension() == ".csv" ? 1 : 0)}};
        }
    }
    return sizes;
}

Names check_tables(const fs::path& folder, const Json& run) {
    if (!run.contains("tables")) {
        check_by_scores(folder, run_info_from(run));
        return {table_files.begin(), table_files.end()};
    }
    Names resaved;
    for (const auto& entry : run["tables"].items()) {
        const fs::path file = folder / fs::path(entry.key()).filename();
        const Json& written = entry.value();
        if (is_left_out(file) || !written.is_object()) {
            continue;
        }
        if (!exists(file)) {
            refuse(file, "it is not there");
        }
        const Json bytes = written.value("bytes", Json());
        if (bytes == file_size(file) && has_own_separator(file)) {
            continue;
        }
        resaved.push_back(entry.key());
        if (const std::size_t rows = rows_in(file); written.value("rows", Json()) != rows) {
            refuse(file, fmt::format("it has {} rows, and was written with {}", rows,
                                     written.value("rows", Json()).dump()));
        }
        // It lacks its line end, and a little more.
        constexpr std::uintmax_t longest_cell = 32;
        if (bytes > file_size(file) + 1 && bytes < file_size(file) + longest_cell &&
            !holds(std::string_view("\r\n"), std::ifstream(file).seekg(-1, std::ios::end).get())) {
            refuse(file, "its last row breaks off");
        }
    }
    return resaved;
}

}  // namespace looknext

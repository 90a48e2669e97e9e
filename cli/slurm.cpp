#include "cli/slurm.hpp"

#include <unistd.h>

#include <algorithm>
#include <ranges>

#include "core/files.hpp"
#include "core/process.hpp"
#include "core/text.hpp"
#include "experiments/batch/arithmetic.hpp"
#include "experiments/batch/checkpoint.hpp"
#include "experiments/run/prepared_run.hpp"
#include "io/output/delivery.hpp"
#include "io/results/run_json.hpp"

namespace looknext {
namespace fs = std::filesystem;
namespace {

using Words = std::vector<std::string>;

constexpr std::size_t most_default_shards = 100;

std::string command_line(const Words& words) {
    Words quoted;
    std::ranges::transform(words, std::back_inserter(quoted), shell_quoted);
    return join(quoted, " ");
}

struct Refusal : std::runtime_error {
    using std::runtime_error::runtime_error;
};

std::string output_of(const Words& words) {
    const ProcessResult result = run_process(words);
    if (result.status != 0) {
        throw Refusal(fmt::format("{} failed: {}", words[0], trim(result.errors)));
    }
    return std::string(trim(result.output));
}

bool is_job_number(std::string_view word) {
    return !word.empty() && word.find_first_not_of("0123456789") == std::string_view::npos;
}

// One spelling for each folder, without a closing slash.
fs::path resolved(const fs::path& folder) {
    const fs::path path = fs::weakly_canonical(fs::absolute(folder));
    return path.has_filename() ? path : path.parent_path();
}

fs::path work_folder(const fs::path& out) {
    return out.string() + ".shards";
}

fs::path chosen_folder(const SubmitRequest& request, const std::string& name) {
    if (!request.out.empty()) {
        return request.out;
    }
    if (request.resume) {
        for (const fs::path& folder : numbered_folders(name)) {
            if (fs::exists(work_folder(folder))) {
                return folder;
            }
        }
    }
    int number = 1;
    while (fs::exists(numbered_folder(name, number)) ||
           fs::exists(work_folder(numbered_folder(name, number)))) {
        ++number;
    }
    return request.dry_run ? numbered_folder(name, number) : make_folder({}, name);
}

class Submission {
public:
    Submission(const SubmitRequest& request, const PreparedRun& run)
        : request_(request),
          out_(resolved(chosen_folder(request, run.info().name))),
          work_(work_folder(out_)),
          inputs_(run.inputs()),
          // Jobs are found again by their names, which must be this folder's alone.
          job_name_(fmt::format("looknext-{}", sha256(out_.string()).substr(0, 10))),
          record_(first_checkpoint(run.info(), {0, run.lab().plan().size()}, {})),
          afresh_(!fs::exists(record_file()) || (request.force && !request.resume)) {
        if (out_.string().find('\\') != std::string::npos) {
            throw InputError(
                "{}: Slurm cannot write logs to a path with a backslash; choose another --out",
                out_.string());
        }
        const Checkpoint earlier = afresh_ ? Checkpoint() : read_checkpoint(record_file());
        const Shard usual{0, std::min(run.lab().plan().subjects, most_default_shards)};
        record_.shard = {0, request.shards.value_or(earlier.shard.value_or(usual).count)};
        if (afresh_) {
            return;
        }
        const std::string cause =
            earlier.shard != record_.shard
                ? fmt::format("it has {} shards", earlier.shard.value_or(usual).count)
                : differences(earlier, record_);
        if (!cause.empty()) {
            throw InputError(
                "{}: holds another submission: {}. Undo that, or pass --force to start again",
                work_.string(), cause);
        }
    }

    std::string send() const {
        std::optional<FolderLock> lock;
        if (!request_.dry_run) {
            if (afresh_) {
                Output{Output::Kind::results, out_, request_.force, inputs_}.check();
            }
            make_folder(out_, "");
            lock.emplace(make_folder(work_, ""));
        }
        if (!afresh_ && fs::exists(out_ / "run.json") && fs::exists(out_ / "report.html") &&
            differences(read_run_document(out_ / "run.json"), record_.run).empty()) {
            return fmt::format("Nothing to do: the results are in {}\n", out_.string());
        }
        // The queue is read first: a task that has left it has written all that it ever will.
        const bool was_sent = fs::exists(record_file());
        const bool tasks_wait = was_sent && is_queued(job_name_);
        const bool merge_waits = was_sent && is_queued(merge_name());
        const std::vector<std::size_t> left = shards_left();
        if (tasks_wait || (merge_waits && (left.empty() || afresh_))) {
            return still_queued(left);
        }
        if (request_.dry_run) {
            return dry_run(left);
        }
        prepare_folders();
        const std::string array = left.empty() ? "" : send_array(left);
        const std::string text = left.empty() ? ""
                                              : fmt::format("Job {} runs shards {} of {}.\n", array,
                                                            format_ranges(left), count());
        try {
            const std::string merge = job_id(merge_command(array));
            return fmt::format(
                "{}Job {} merges the shards into {}\nLogs are in {}\nIf a task fails, the same "
                "command with --resume sends what is left.\n",
                text, merge, out_.string(), (work_ / "logs").string());
        } catch (const std::runtime_error& error) {
            throw std::runtime_error(
                fmt::format("{}\n{}The merge was not sent. When the shards are finished, the same "
                            "command with --resume sends it.",
                            error.what(), text));
        }
    }

private:
    std::size_t count() const { return record_.shard->count; }
    fs::path record_file() const { return work_ / "submission.json"; }
    fs::path cluster_file() const { return work_ / "cluster"; }
    std::string merge_name() const { return job_name_ + "-merge"; }

    bool is_queued(const std::string& name) const {
        const std::string queue =
            output_of(concat({"squeue", "--noheader", "--format=%i",
                              fmt::format("--user={}", getuid()), "--name=" + name},
                             cluster_option()));
        // Banners, and the heading of a cluster, stand among the jobs' numbers.
        return std::ranges::any_of(split(queue, '\n'), [](const std::string& line) {
            return is_job_number(trim(line.substr(0, line.find('_'))));
        });
    }

    /// For the cluster that took the last job, unless that was the local one.
    Words cluster_option() const {
        const std::string cluster = fs::exists(cluster_file()) ? read_file(cluster_file()) : "";
        return cluster.empty() ? Words{} : Words{"--clusters=" + cluster};
    }

    // sbatch prints ID or ID;CLUSTER, perhaps between the lines of a site's banner.
    std::string job_id(const Words& command) const {
        const std::string printed = output_of(command);
        for (const std::string& line : split(printed, '\n') | std::views::reverse) {
            const Words parts = split(trim(line), ';');
            if (!parts.empty() && parts.size() <= 2 && is_job_number(parts[0])) {
                write_file(cluster_file(), parts.size() == 2 ? parts[1] : "");
                return parts[0];
            }
        }
        throw std::runtime_error(
            fmt::format("sbatch gave no job's number, but '{:.200}'", printed));
    }

    // A new submission that Slurm refuses leaves no record, so the next may differ from it.
    std::string send_array(const std::vector<std::size_t>& left) const {
        try {
            return job_id(array_command(left));
        } catch (const Refusal&) {
            if (afresh_) {
                std::error_code not_empty;
                for (const char* name :
                     {"submission.json", "shard.sh", "merge.sh", "cluster", "logs"}) {
                    fs::remove(work_ / name, not_empty);
                }
            }
            throw;
        }
    }

    std::vector<std::size_t> shards_left() const {
        std::vector<std::size_t> left;
        for (std::size_t index = 0; index < count(); ++index) {
            if (afresh_ || !fs::exists(work_ / std::to_string(index) / shard_file)) {
                left.push_back(index);
            }
        }
        return left;
    }

    std::string still_queued(const std::vector<std::size_t>& left) const {
        const std::string cancel = fmt::format("`{0} --name={1}; {0} --name={2}`",
                                               command_line(concat({"scancel"}, cluster_option())),
                                               job_name_, merge_name());
        if (afresh_) {
            throw InputError("{}: its jobs are still in the queue; end them first with {}",
                             work_.string(), cancel);
        }
        return fmt::format(
            "Nothing was sent: jobs are still in the queue, and {} of {} shards are finished.\n"
            "Submit again when they have ended. {} ends them.\n",
            count() - left.size(), count(), cancel);
    }

    void prepare_folders() const {
        if (afresh_) {
            if (fs::exists(record_file())) {
                for (std::size_t index = 0; index < read_count(); ++index) {
                    const fs::path shard = work_ / std::to_string(index);
                    std::error_code not_empty;
                    if (exists(shard)) {
                        remove_files(FolderLock(shard).folder(),
                                     own_files(shard, Output::Kind::results));
                    }
                    fs::remove(shard, not_empty);
                }
            } else {
                Output{Output::Kind::results, work_}.check();
            }
            write_checkpoint(record_file(), record_);
        }
        fs::create_directories(work_ / "logs");
        write_file(work_ / "shard.sh", shard_script());
        write_file(work_ / "merge.sh", merge_script());
    }
    std::size_t read_count() const {
        return read_checkpoint(record_file()).shard.value_or(Shard{}).count;
    }

    static std::string script(Words words, std::string_view rest) {
        words.insert(words.begin(), fs::read_symlink("/proc/self/exe"));
        return fmt::format(
            "#!/bin/sh\nset -e\ncd {}\nexport GLIBC_TUNABLES={}\n"
            "exec {} \\\n    --threads \"${{SLURM_CPUS_PER_TASK:-1}}\"{}\n",
            shell_quoted(fs::current_path().string()), shell_quoted(arithmetic_tunables()),
            command_line(words), rest);
    }

    std::string shard_script() const {
        Words words{"run"};
        words.insert(words.end(), request_.run_words.begin(), request_.run_words.end());
        words.insert(words.end(), {"--resume", "--expect", record_file()});
        return script(
            words,
            fmt::format(
                " --shard \"$SLURM_ARRAY_TASK_ID/{}\" \\\n    --out {}/\"$SLURM_ARRAY_TASK_ID\"",
                count(), shell_quoted(work_.string())));
    }

    // The folder was checked at submission, when --force was needed if it held anything.
    std::string merge_script() const {
        return script({"merge", work_, "--out", out_, "--force"}, "");
    }

    // To Slurm the whole path is a pattern, in which %% stands for a percent sign.
    std::string log_option(std::string_view name) const {
        return fmt::format("--output={}/logs/{}", join(split(work_.string(), '%'), "%%"), name);
    }

    // Where an option is given twice the later one holds, so the site's options come first.
    Words sbatch(const Words& own, std::string_view script_name) const {
        Words words{"sbatch"};
        words.insert(words.end(), request_.site_options.begin(), request_.site_options.end());
        words.insert(words.end(), {"--parsable", "--open-mode=append"});
        words.insert(words.end(), own.begin(), own.end());
        words.push_back(work_ / script_name);
        return words;
    }

    Words array_command(const std::vector<std::size_t>& left) const {
        const std::string limit = request_.at_once > 0 ? fmt::format("%{}", request_.at_once) : "";
        return sbatch({"--job-name=" + job_name_, log_option("shard-%a.log"),
                       "--array=" + format_ranges(left) + limit},
                      "shard.sh");
    }

    Words merge_command(const std::string& array) const {
        Words own{"--job-name=" + merge_name(), log_option("merge.log")};
        if (!array.empty()) {
            own.insert(own.end(), {"--dependency=afterok:" + array, "--kill-on-invalid-dep=yes"});
            // Of several clusters that were offered, it must go to the one that took the array.
            own = concat(own, request_.dry_run ? Words{} : cluster_option());
        }
        return sbatch(own, "merge.sh");
    }

    std::string dry_run(const std::vector<std::size_t>& left) const {
        std::string text;
        if (!left.empty()) {
            text = fmt::format("{}\n\n# shard.sh\n{}\n", command_line(array_command(left)),
                               shard_script());
        }
        return text + fmt::format("{}\n\n# merge.sh\n{}",
                                  command_line(merge_command(left.empty() ? "" : "ARRAY_JOB_ID")),
                                  merge_script());
    }

    const SubmitRequest& request_;
    fs::path out_;
    fs::path work_;
    Paths inputs_;
    std::string job_name_;
    Checkpoint record_;
    bool afresh_;
};

}  // namespace

std::string shell_quoted(std::string_view word) {
    constexpr std::string_view plain =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/%@";
    if (!word.empty() && word.find_first_not_of(plain) == std::string_view::npos) {
        return std::string(word);
    }
    std::string quoted = "'";
    for (const char letter : word) {
        quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
    }
    return quoted + '\'';
}

std::string submit_to_slurm(const SubmitRequest& request, const Monitor& monitor) {
    for (const std::string& option : request.site_options) {
        if (!option.starts_with('-')) {
            throw InputError(
                "--sbatch {}: allowed: one option of sbatch, as in --sbatch=--qos=long", option);
        }
    }
    return Submission(request, PreparedRun(request.run, monitor)).send();
}

}  // namespace looknext

// Times `looknext import`, report included, on generated files: ./dev bench import [MEGABYTES]
// The yardstick is a loop that only splits the same file into lines with std::getline.

#include <sys/resource.h>

#include <chrono>
#include <fstream>

#include "core/random.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "tests/support/command.hpp"

namespace looknext {
namespace {

namespace fs = std::filesystem;

constexpr int fixations_per_trial = 12;
constexpr int fixation_ms = 220;
constexpr int saccade_ms = 30;

/// The lines of one fixation and the saccade after it.
using WriteEvent = std::string (*)(long trial, long start_ms, PointPx gaze);

std::string asc_events(long trial, long start_ms, PointPx gaze, bool with_samples) {
    const long index = start_ms / (fixation_ms + saccade_ms) % fixations_per_trial;
    const long end_ms = start_ms + fixation_ms + saccade_ms;
    const std::string at = fmt::format("{:7.1f}\t{:7.1f}", gaze.x, gaze.y);
    std::string text;
    if (index == 0) {
        text = fmt::format(
            "MSG\t{0} TRIALID {1}\r\nSTART\t{0} \tLEFT\tSAMPLES\tEVENTS\r\n"
            "MSG\t{0} SYNCTIME\r\n",
            start_ms, trial);
    }
    for (long time_ms = start_ms; with_samples && time_ms < end_ms; ++time_ms) {
        text.append(std::to_string(time_ms)).append("\t").append(at).append("\t 1012.0\t...\r\n");
    }
    text += fmt::format(
        "SFIX L   {0}\r\nEFIX L   {0}\t{1}\t{2}\t{3}\t   1012\r\nSSACC L  {4}\r\n"
        "ESACC L  {4}\t{5}\t{6}\t{3}\t  512.0\t  384.0\t   5.30\t    280\r\n",
        start_ms, start_ms + fixation_ms - 1, fixation_ms, at, start_ms + fixation_ms, end_ms - 1,
        saccade_ms);
    if (index + 1 == fixations_per_trial) {
        text += fmt::format(
            "END\t{0} \tSAMPLES\tEVENTS\r\nMSG\t{0} !V TRIAL_VAR set_size {1}\r\n"
            "MSG\t{0} TRIAL_RESULT 0\r\n",
            end_ms, 4 << (trial % 3));
    }
    return text;
}

/// The fixation's samples at 1000 Hz with noise, and a straight way to the centre after it.
template <class Line>
std::string noisy_samples(long start_ms, PointPx gaze, Line line) {
    RandomStream random(1, 0, start_ms, "noise");
    std::string text;
    for (int ms = 0; ms < fixation_ms + saccade_ms; ++ms) {
        const double way = std::max(0.0, 1.0 * (ms - fixation_ms) / saccade_ms);
        text += line(start_ms + ms, std::lerp(gaze.x, 512, way) + random.uniform(-1, 1),
                     std::lerp(gaze.y, 384, way) + random.uniform(-1, 1));
    }
    return text;
}

std::string sample_rows(long trial, long start_ms, PointPx gaze) {
    return noisy_samples(start_ms % (fixations_per_trial * (fixation_ms + saccade_ms)), gaze,
                         [&](long time_ms, double x, double y) {
                             return fmt::format("s{},{},{},{:.1f},{:.1f}\n", trial / 500, trial,
                                                time_ms, x, y);
                         });
}

std::string asc_samples(long trial, long start_ms, PointPx gaze) {
    const bool opens = start_ms / (fixation_ms + saccade_ms) % fixations_per_trial == 0;
    return (opens ? fmt::format("MSG\t{0} TRIALID {1}\r\nSTART\t{0} \tLEFT\tSAMPLES\r\n", start_ms,
                                trial)
                  : "") +
           noisy_samples(start_ms, gaze, [](long time_ms, double x, double y) {
               return fmt::format("{}\t{:7.1f}\t{:7.1f}\t 1012.0\t...\r\n", time_ms, x, y);
           });
}

std::string report_row(long trial, long start_ms, PointPx gaze) {
    return fmt::format("s{}\t{}\t{}\t{}\t{:.2f}\t{:.2f}\t1012.00\tpractice\timage{}.png\r\n",
                       trial / 500, trial,
                       start_ms % (fixations_per_trial * (fixation_ms + saccade_ms)), fixation_ms,
                       gaze.x, gaze.y, trial % 40);
}

std::string tobii_rows(long trial, long start_ms, PointPx gaze) {
    std::string text;
    for (int offset_ms = 0; offset_ms < fixation_ms + saccade_ms; offset_ms += 2) {
        text += fmt::format(
            "{0}\tp\timage{1}\t{2}\t{3}\t{4}\t{5:.0f}\t{6:.0f}\t{5:.0f}\t{6:.0f}\t3,58\t3,73\t\r\n",
            start_ms + offset_ms, trial % 40, offset_ms < fixation_ms ? "Fixation" : "Saccade",
            start_ms, fixation_ms, gaze.x, gaze.y);
    }
    return text;
}

double cpu_seconds(const rusage& usage) {
    return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           1e-6 * static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

template <class Work>
std::pair<double, double> wall_and_cpu_seconds(int who, const Work& work) {
    rusage before{};
    rusage after{};
    getrusage(who, &before);
    const auto start = std::chrono::steady_clock::now();
    work();
    const std::chrono::duration<double> wall = std::chrono::steady_clock::now() - start;
    getrusage(who, &after);
    return {wall.count(), cpu_seconds(after) - cpu_seconds(before)};
}

void measure(std::string_view name, double megabytes, std::string_view header, WriteEvent write) {
    const test::ScratchFolder folder;
    const fs::path file = folder / "recording.txt";
    std::ofstream out(file, std::ios::binary);
    out << header;
    RandomStream random(1, 0, 0, "gaze");
    long start_ms = 0;
    for (long trial = 1; static_cast<double>(out.tellp()) < megabytes * 1e6; ++trial) {
        for (int i = 0; i < fixations_per_trial; ++i, start_ms += fixation_ms + saccade_ms) {
            out << write(trial, start_ms, {random.uniform(0, 1024), random.uniform(0, 768)});
        }
    }
    out.close();
    const double lines_s = wall_and_cpu_seconds(RUSAGE_SELF, [&] {
                               std::ifstream in(file, std::ios::binary);
                               for (std::string line; std::getline(in, line);) {
                               }
                           }).second;
    const auto [wall_s, cpu_s] = wall_and_cpu_seconds(RUSAGE_CHILDREN, [&] {
        const ProcessResult result =
            test::run_looknext({"import", file, "--pixels", "1024x768", "--pixels-per-degree", "32",
                                "--out", folder / "out"});
        if (result.status != 0) {
            throw std::runtime_error(result.errors);
        }
    });
    rusage children{};
    getrusage(RUSAGE_CHILDREN, &children);
    fmt::print("{:<22}{:>6.0f}{:>10.0f}{:>11.0f}{:>12.1f}{:>17}\n", name, megabytes,
               megabytes / wall_s, megabytes / cpu_s, cpu_s / lines_s, children.ru_maxrss / 1024);
}

}  // namespace
}  // namespace looknext

int main(int count, char** words) {
    using namespace looknext;
    const double megabytes = count > 1 ? parse_number(words[1]).value() : 1000;
    fmt::print("{:<22}{:>6}{:>10}{:>11}{:>12}{:>17}\n", "file", "MB", "MB/s", "MB/CPU-s",
               "x getline", "peak MB so far");
    measure("ASC, 1000 Hz samples", megabytes, "", [](long trial, long start_ms, PointPx gaze) {
        return asc_events(trial, start_ms, gaze, true);
    });
    measure("ASC, detecting", megabytes / 2, "", asc_samples);
    measure("Table, detecting", megabytes / 2, "subject,trial,time_ms,x_px,y_px\n", sample_rows);
    measure("Tobii, 500 Hz", megabytes / 5,
            "Recording timestamp\tParticipant name\tPresented Stimulus name\tEye movement type\t"
            "Eye movement type index\tGaze event duration\tFixation point X\tFixation point Y\t"
            "Gaze point X\tGaze point Y\tPupil diameter left\tPupil diameter right\t\r\n",
            tobii_rows);
    measure("ASC, events only", megabytes / 10, "", [](long trial, long start_ms, PointPx gaze) {
        return asc_events(trial, start_ms, gaze, false);
    });
    measure("Data Viewer report", megabytes / 20,
            "RECORDING_SESSION_LABEL\tTRIAL_INDEX\tCURRENT_FIX_START\tCURRENT_FIX_DURATION\t"
            "CURRENT_FIX_X\tCURRENT_FIX_Y\tCURRENT_FIX_PUPIL\tphase\tpicture\r\n",
            report_row);
}

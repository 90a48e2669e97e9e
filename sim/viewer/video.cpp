#include "sim/viewer/video.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "core/error.hpp"
#include "core/monitor.hpp"
#include "core/text.hpp"
#include "data/framing.hpp"
#include "sim/viewer/frame/bitmaps.hpp"
#include "sim/viewer/frame/composer.hpp"
#include "sim/viewer/frame/marks.hpp"
#include "sim/viewer/paint/bitmap_painter.hpp"
#include "sim/viewer/paint/frame_sink.hpp"

namespace looknext::viewer {
namespace fs = std::filesystem;
namespace {

constexpr double max_frames = 999999;

enum class Format { mp4, gif, still, frames };

Format format_of(const VideoOptions& options) {
    const std::string extension = lower_case(options.out.extension().string());
    if (options.out.empty()) {
        throw InputError("--out needs a name");
    }
    if (extension.empty()) {
        return Format::frames;
    }
    if (extension != ".mp4" && extension != ".gif" && extension != ".png") {
        throw InputError(
            "--out {}: allowed: NAME.mp4, NAME.gif, NAME.png for a still, or FOLDER/ for frames",
            options.out.string());
    }

    return extension == ".mp4" ? Format::mp4 : extension == ".gif" ? Format::gif : Format::still;
}

SizePx frame_size(const Composer& composer, const VideoOptions& options, Format format) {
    const SizePx size = options.size.value_or(
        composer.natural_size(options.views.size(), options.framed,
                              options.max_width_px.value_or(format == Format::gif ? 800 : 1920)));
    if (format == Format::mp4 && (size.width % 2 != 0 || size.height % 2 != 0)) {
        throw InputError("--size {}x{}: H.264 needs even numbers, such as {}x{}", size.width,
                         size.height, size.width + size.width % 2, size.height + size.height % 2);
    }
    return size;
}

void write_drawing(const fs::path& file, const Drawing& drawing) {
    Bitmap picture;
    paint(drawing, picture);
    write_png(file, picture);
}

void expect_one_trial(const Extent& found, const Selection& selection) {
    if (found.trials > 1) {
        throw InputError("--trial {}: one picture shows one trial, and these are {}",
                         selection.trials.text(), found.trials);
    }
}

// Each note goes to the terminal once.
class Notes {
public:
    explicit Notes(const Selection& selection) : monitor_(selection.recording->monitor()) {}
    void tell(const std::vector<std::string>& notes) {
        for (const std::string& note : notes) {
            if (told_.insert(note).second) {
                monitor_.note("note: " + note);
            }
        }
    }

private:
    const Monitor& monitor_;
    std::set<std::string> told_;
};

// One crop serves all trials, so the picture keeps its scale.
std::optional<PointDeg> crop_for(const Selection& selection, const VideoOptions& options) {
    if (!options.crop_to_content) {
        return options.crop_half_extent;
    }
    PointDeg reach;
    double seconds = 0;
    for_each_showing(selection, [&](std::vector<Overlay> groups) {
        for (const Overlay& group : groups) {
            const GroupPanels panels(group);
            for (const Trial& trial : group.trials) {
                const PointDeg own = reach_of(panels.scene(), trial.fixations);
                reach = {std::max(reach.x, own.x), std::max(reach.y, own.y)};
            }
        }
        const GazeTrack lead(groups[0].trials[0].fixations);
        seconds += options.slow * (lead.end_ms() - lead.start_ms() + options.hold_ms) / 1000;
        return seconds < options.max_seconds;
    });
    return framing_of(reach);
}

FrameOptions look_of(const VideoOptions& options, SizePx size) {
    return {.size = size,
            .views = options.views,
            .framed = options.framed,
            .titles = options.titles,
            .with_notes = false};
}

VideoSummary write_still(const Selection& selection, const VideoOptions& options) {
    VideoSummary summary{.trials = 1, .frames = 1};
    const std::optional<PointDeg> crop = crop_for(selection, options);
    for_each_showing(selection, [&](std::vector<Overlay> groups) {
        Composer composer(std::move(groups), crop);
        const double time_ms = options.at_ms.value_or(whole_trial);
        Notes(selection).tell(composer.notes(time_ms));
        summary.size = frame_size(composer, options, Format::still);
        write_drawing(options.out, composer.frame(time_ms, look_of(options, summary.size)));
        return true;
    });
    return summary;
}

}  // namespace

std::string speed_text(double slow) {
    return slow > 1   ? fmt::format("1/{:.3g} speed", slow)
           : slow < 1 ? fmt::format("{:.3g}× speed", 1 / slow)
                      : "";
}

VideoSummary write_video(const Selection& selection, const VideoOptions& options) {
    // A film that is cut short needs no look at the trials beyond its end.
    const Extent found = options.max_seconds == infinity ? extent_of(selection) : Extent{};
    const Format format = format_of(options);
    if (format == Format::still) {
        expect_one_trial(found, selection);
        return write_still(selection, options);
    }
    if (options.at_ms) {
        throw InputError("--at-ms is for a still picture: give --out NAME.png");
    }
    const double fps = options.fps.value_or(format == Format::gif ? 25 : 60);
    if (format == Format::gif && fps > 50) {
        throw InputError("--fps {}: browsers play a GIF at no more than 50", fps);
    }
    const double frame_ms = 1000 / (fps * options.slow);
    const double margins_ms = options.lead_ms.value_or(0) + options.hold_ms;
    const auto checked_frames = [&](double played_ms) {
        const double frames = std::round(std::min(played_ms / frame_ms, options.max_seconds * fps));
        if (!(frames <= max_frames)) {
            throw InputError("the video would have {:.0f} frames; allowed: {}", frames, max_frames);
        }
        return static_cast<long>(frames);
    };
    const long expected_frames =
        checked_frames(found.duration_ms + static_cast<double>(found.trials) * margins_ms);
    Progress progress(selection.recording->monitor(), "frames", expected_frames);
    VideoSummary summary;
    std::unique_ptr<FrameSink> sink;
    Bitmap picture;
    double played_ms = 0;
    Notes notes(selection);
    const std::optional<PointDeg> crop = crop_for(selection, options);
    for_each_showing(selection, [&](std::vector<Overlay> groups) {
        Composer composer(std::move(groups), crop);
        notes.tell(composer.notes(0));
        if (!sink) {
            summary.size = frame_size(composer, options, format);
            sink = format == Format::mp4   ? mp4_sink(options.out, summary.size, fps)
                   : format == Format::gif ? gif_sink(options.out, summary.size, fps)
                                           : png_sink(options.out);
        }
        const double lead_ms = options.lead_ms.value_or(composer.lead_in_ms(false));
        FrameOptions look = look_of(options, summary.size);
        look.status = speed_text(options.slow);
        look.lead_ms = lead_ms;
        // Rounding the running total keeps a long film from drifting.
        played_ms += composer.end_ms() - composer.start_ms() + lead_ms + options.hold_ms;
        const long count = std::max(1L, checked_frames(played_ms) - summary.frames);
        for (long i = 0; i < count; ++i) {
            const double time_ms =
                composer.start_ms() - lead_ms + static_cast<double>(i) * frame_ms;
            paint(composer.frame(std::min(time_ms, composer.end_ms()), look), picture);
            sink->add(picture);
            ++summary.frames;
            progress.advance(summary.frames <= expected_frames ? 1 : 0);
        }
        ++summary.trials;
        summary.seconds = static_cast<double>(summary.frames) / fps;
        return summary.seconds < options.max_seconds;
    });
    sink->finish();
    return summary;
}

VideoSummary write_heat_map(const Selection& selection, const VideoOptions& options,
                            double sigma_deg) {
    expect_one_trial(extent_of(selection), selection);
    if (format_of(options) != Format::still) {
        throw InputError("--out {}: a heat map is a still picture: NAME.png", options.out.string());
    }
    // Fixations are pooled in cells much smaller than the blur, so millions cost no more memory
    // or drawing than thousands.
    const double cell_deg = sigma_deg / 8;
    std::map<std::pair<double, double>, double> dwell_ms;
    VideoSummary summary{.frames = 1};
    std::size_t fixations = 0;
    const Overlay lead = for_each_match(selection, [&](const Trial& trial) {
        ++summary.trials;
        const GazeTrack track(trial.fixations);
        for (const GazeTrack::Stop& stop : track.stops()) {
            if (stop.fixation > 0) {
                ++fixations;
                dwell_ms[{std::round(stop.position.x / cell_deg),
                          std::round(stop.position.y / cell_deg)}] +=
                    std::max(stop.duration_ms, 1.0);
            }
        }
    });
    Composer composer({lead}, crop_for(selection, options));
    Notes(selection).tell(composer.notes(whole_trial));
    summary.size = frame_size(composer, options, Format::still);
    GroupPanels& group = composer.first();
    const Viewport viewport(composer.screen_of(group),
                            {0, 0, summary.size.width, summary.size.height});
    DensityMap field(viewport);
    for (const auto& [cell, time_ms] : dwell_ms) {
        field.add(cell_deg * PointDeg{cell.first, cell.second},
                  {square(sigma_deg), 0, square(sigma_deg)}, time_ms);
    }
    Layer panel{viewport.rect()};
    panel.marks.emplace_back(Stamp{
        std::make_shared<Bitmap>(field.over(*group.display(viewport, whole_trial), field.peak())),
        panel.clip.left, panel.clip.top});
    add_color_bar(panel, viewport, "fixation time: 0", "most");
    const std::string heading =
        fmt::format("{} · fixations: {} · trials: {} · σ = {}°", lead.recording->origin(),
                    fixations, summary.trials, sigma_deg);
    const std::string factors = selection.match == Match::any || selection.match == Match::number
                                    ? ""
                                    : factor_text(lead.recording->info(), lead.trials[0]);
    const std::optional<std::string>& own = options.titles.heading;
    write_drawing(options.out, captioned(std::move(panel), summary.size, own.value_or(heading),
                                         own ? lead.recording->origin() : factors));
    return summary;
}

}  // namespace looknext::viewer

#include "experiments/objects/instructed_picture.hpp"

#include <algorithm>
#include <map>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/memo.hpp"
#include "core/text.hpp"
#include "experiments/learned_cache.hpp"
#include "experiments/objects/object_folder.hpp"
#include "experiments/objects/objects_file.hpp"
#include "experiments/subjects/observer_choice.hpp"
#include "model/learning/learned_objects.hpp"
#include "sim/task.hpp"
#include "stimuli/picture.hpp"

namespace looknext {
namespace fs = std::filesystem;
namespace {

Color border_color(const Picture& picture) {
    std::map<std::uint32_t, int> counts;
    const std::size_t width = picture.width_px;
    for (std::size_t x = 0; x < width; ++x) {
        ++counts[picture.argb[x]];
        ++counts[picture.argb[picture.argb.size() - 1 - x]];
    }
    for (std::size_t row = 0; row < picture.argb.size(); row += width) {
        ++counts[picture.argb[row]];
        ++counts[picture.argb[row + width - 1]];
    }
    for (const auto& [argb, count] : counts) {
        if (count > picture.width_px + picture.height_px && argb >> 24 == 0xff) {
            return to_color(argb);
        }
    }
    return {};
}

Scene scene_of(const PictureTask& task) {
    const std::shared_ptr<const Picture> picture = load_picture(task.image.path());
    Scene scene{Screen(picture->width_px, picture->height_px, picture->width_px / task.width_deg,
                       task.background ? *task.background : border_color(*picture)),
                Backdrop{fs::absolute(task.image.path()).string(), 1.0 * picture->width_px}};
    const PointDeg half = scene.screen.half_extent();
    if (half.y > 90) {
        throw InputError("--width-deg {}: {} would be {:.0f} degrees high; allowed: up to 180",
                         task.width_deg, task.image.path().string(), 2 * half.y);
    }
    if (length_deg(task.gaze) > 90) {
        throw InputError(
            "--gaze {},{}: allowed: within 90 degrees of the centre; the picture reaches x = "
            "+-{:.3g} and y = +-{:.3g}, y up",
            task.gaze.x, task.gaze.y, half.x, half.y);
    }
    return scene;
}

SoughtObject sought_object(const fs::path& file, std::optional<double> size_deg,
                           const Screen& screen) {
    const std::shared_ptr<const Picture> picture = load_picture(file, true);
    const int longer_px = std::max(picture->width_px, picture->height_px);
    const double size = size_deg.value_or(longer_px / screen.pixels_per_degree());
    const double scale = size * screen.pixels_per_degree() / longer_px;
    if (std::lround(scale * picture->width_px) > screen.width_px() ||
        std::lround(scale * picture->height_px) > screen.height_px()) {
        throw InputError(
            "{}: at {:.3g} degrees the target is larger than the picture it is sought in; give its "
            "size there with --target-deg",
            file.string(), size);
    }
    return {{.shape = Shape::picture,
             .size_deg = size,
             .picture = fs::absolute(file).string(),
             .cut_out = true}};
}

/// The picture's own name, or that of its folder if `train` took it as a view of that object.
std::string class_name(const fs::path& file, const LearnedObjects* learned) {
    const std::string folder = fs::absolute(file).lexically_normal().parent_path().filename();
    return learned != nullptr && learned->knows_of(folder) ? folder : named_view(file).first;
}

/// All that a goal depends on, with the targets by their pixels.
std::string goal_key(const Population& chosen, const Scene& scene) {
    const Screen& screen = scene.screen;
    std::string key = fmt::format(
        "{}\n{}{} {} {} {}", chosen.kind->name, chosen.mean.perception_key(), screen.width_px(),
        screen.height_px(), screen.pixels_per_degree(), to_pixel(screen.background()));
    for (const SoughtObject& sought : scene.sought) {
        const std::shared_ptr<const Picture> picture = load_picture(sought.look.picture);
        const std::span bytes = std::as_bytes(std::span(picture->argb));
        key += fmt::format("\n{} {} {} {} {}", class_name(sought.look.picture, nullptr),
                           sought.look.size_deg, sought.pertinence, picture->width_px,
                           sha256({reinterpret_cast<const char*>(bytes.data()), bytes.size()}));
    }
    return key;
}

}  // namespace

InstructedPicture instruct(const PictureTask& task, const Monitor& monitor) {
    if (!task.pertinences.empty() && task.pertinences.size() != task.targets.size()) {
        throw InputError("--pertinence is given {} times, for {}; give one for each",
                         task.pertinences.size(), count_of(task.targets.size(), "target"));
    }
    const bool trained = !task.objects.empty();
    const ObjectsOrigin origin = trained ? origin_of_objects(task.objects) : ObjectsOrigin{};
    Population chosen = trained
                            ? choose_learner(concat({"model=" + origin.observer}, task.settings))
                            : choose_observer(task.settings);
    InstructedPicture instructed{{}, {chosen.kind->make(chosen.mean), {}}, chosen.kind->name};
    if (!trained && instructed.subject.observer->learns_objects()) {
        chosen = choose_observer(task.settings, "gaussian");
        instructed.subject.observer = chosen.kind->make(chosen.mean);
    }

    Task shown;
    if (trained) {
        shown.learned = load_objects(task.objects, *chosen.kind, chosen.mean);
    }
    std::optional<double> size_deg = task.target_deg;
    if (origin.size_deg > 0) {
        size_deg = size_deg.value_or(origin.size_deg);
        if (*size_deg != origin.size_deg) {
            monitor.note(fmt::format(
                "The objects were learned at {} degrees, and --target-deg does not change that.",
                origin.size_deg));
        }
    }
    Scene scene = scene_of(task);
    for (std::size_t i = 0; i < task.targets.size(); ++i) {
        scene.sought.push_back(sought_object(task.targets[i].path(), size_deg, scene.screen));
        scene.sought.back().pertinence = task.pertinences.empty() ? 1 : task.pertinences[i];
    }
    const Observer& observer = *instructed.subject.observer;
    const auto take_task = [&] {
        std::vector<ObjectPicture> pictures;
        for (const SoughtObject& sought : scene.sought) {
            pictures.push_back({class_name(sought.look.picture, shown.learned.get()),
                                object_picture(sought.look, scene.screen).image});
            shown.targets.push_back({pictures.back(), sought.pertinence});
        }
        if (!trained && !pictures.empty() && observer.learns_objects()) {
            shown.learned = learned_objects_for(pictures, *chosen.kind, chosen.mean, monitor);
            monitor.note(
                "The network knows only the targets, so it takes everything for one of them. Teach "
                "it "
                "other objects with `looknext train`, and pass the file with --objects.");
        }
        return observer.take_task(shown);
    };
    // A program may ask of one task at each fixation of each picture.
    static const Memo<std::string, std::shared_ptr<const Goal>> goals(8);
    instructed.subject.goal =
        observer.learns_objects() ? take_task() : goals.get(goal_key(chosen, scene), take_task);
    instructed.scene = std::make_shared<const Scene>(std::move(scene));
    for (const std::string& note : instructed.subject.goal->notes) {
        monitor.note(note);
    }
    return instructed;
}

}  // namespace looknext

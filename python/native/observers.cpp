#include "python/native/binding.hpp"

#include "cli/options/picture_options.hpp"
#include "experiments/objects/inspection.hpp"
#include "experiments/subjects/observer_choice.hpp"
#include "python/native/function_observer.hpp"

// One observer on one picture, and observers that are Python functions.
namespace looknext::python {
namespace {

/// The elements of a C-contiguous array.
template <class Value>
std::span<const Value> values_of(const py::buffer_info& buffer) {
    if (buffer.format != py::format_descriptor<Value>::format() ||
        PyBuffer_IsContiguous(buffer.view(), 'C') == 0) {
        throw std::invalid_argument("the array has another type or layout");
    }
    return {static_cast<const Value*>(buffer.ptr), static_cast<std::size_t>(buffer.size)};
}

PictureInput picture_in(const std::string& name, const py::buffer& pixels) {
    const py::buffer_info buffer = pixels.request();
    check_picture_size(name, buffer.shape.at(1), buffer.shape.at(0));
    return {name, picture_of(values_of<std::uint8_t>(buffer), static_cast<int>(buffer.shape[1]),
                             static_cast<int>(buffer.shape.at(2)))};
}

/// The picture, then the targets.
using Pictures = std::vector<PictureInput>;

PictureTask task_of(const Call& call, const Pictures& pictures) {
    const std::shared_ptr<const Picture> image = load_picture(pictures.at(0).path());
    const double pixels_per_degree = call.arguments().number(
        "pixels-per-degree", std::ceil(std::max(image->width_px, image->height_px) / 1.8) / 100,
        10000);
    return cli::picture_task(pictures[0], image->width_px / pixels_per_degree,
                             {pictures.begin() + 1, pictures.end()}, call.arguments());
}

std::tuple<Columns, std::string, double> scanpath(const Call& call, const Pictures& pictures) {
    const auto [max_saccades, seed] = cli::scanpath_options(call.arguments());
    const PictureScanpath path =
        scanpath_on(task_of(call, pictures), max_saccades, seed, call.monitor());
    return {columns_of(path.fixations), outcome_names()[std::to_underlying(path.outcome)],
            path.rt_ms};
}

Columns proto_objects(const Call& call, const Pictures& pictures) {
    return columns_of(inspect(task_of(call, pictures), false, call.monitor()).objects);
}

std::vector<std::pair<std::string, Array>> stages(const Call& call, const Pictures& pictures) {
    std::vector<std::pair<std::string, Array>> arrays;
    for (const StagePicture& stage : stages_of(task_of(call, pictures), call.monitor())) {
        arrays.emplace_back(stage.name, array_of(stage.image));
    }
    return arrays;
}

/// A fixation is x, y and its duration.
Array density(const Call& call, const Pictures& pictures,
              const std::vector<std::array<double, 3>>& fixations) {
    const cli::Arguments& arguments = call.arguments();
    std::vector<Fixation> history;
    for (const auto [x, y, duration_ms] : fixations) {
        history.push_back({.position = {x, y}, .duration_ms = duration_ms});
    }
    const PictureTask task = task_of(call, pictures);
    const std::shared_ptr<const Picture> image = load_picture(task.image.path());
    return {next_landing_density(task, history,
                                 arguments.has("latency-ms")
                                     ? std::optional(arguments.number("latency-ms", 0, 60000))
                                     : std::nullopt,
                                 call.monitor()),
            {image->height_px, image->width_px}};
}

std::vector<std::pair<std::string, ParameterValue>> parameter_values(const Call& call) {
    const Population chosen = choose_observer(call.arguments().all("set"));
    std::ranges::for_each(chosen.notes,
                          [&](const std::string& note) { call.monitor().note(note); });
    std::vector<std::pair<std::string, ParameterValue>> values;
    for (const Parameter& row : chosen.kind->parameters) {
        values.emplace_back(row.name, chosen.mean.value(row.name));
    }
    return values;
}

// The function is looked up by name at each call, so it can be replaced, and no Python object
// outlives the interpreter here.
void register_function(const std::string& name) {
    register_observer(function_observer(name, [name](View view) {
        const py::buffer weights =
            py::module_::import("looknext._functions")
                .attr("weights_from")(name, std::move(view.image), view.pixels_per_degree,
                                      view.history, std::move(view.targets));
        return std::vector(std::from_range, values_of<float>(weights.request()));
    }));
}

}  // namespace

void bind_observers(py::module_& module) {
    py::class_<PictureInput>(module, "Picture")
        .def(py::init<std::filesystem::path>())
        .def(py::init(&picture_in));
    module.def("observers", [] {
        std::vector<std::pair<std::string, std::string>> summaries;
        for (const std::string& name : observer_names()) {
            summaries.emplace_back(name, find_observer(name).summary);
        }
        return summaries;
    });
    module.def("parameter_table", [](const std::string& name) {
        return columns_of(parameter_reference(find_observer(name)));
    });
    module.def("check_picture_size", check_picture_size);
    module.def("register_function", register_function);
    define(module, "parameter_values", parameter_values);
    define(module, "scanpath", scanpath);
    define(module, "proto_objects", proto_objects);
    define(module, "stages", stages);
    define(module, "density", density);
}

}  // namespace looknext::python

#include "python/native/binding.hpp"

#include <system_error>

#include "core/error.hpp"
#include "core/version.hpp"
#include "python/native/workers.hpp"

namespace looknext::python {
namespace {

// A message may quote a file that is not UTF-8.
py::object readable(std::string_view text) {
    return py::bytes(text).attr("decode")("utf-8", "replace");
}

Interpreter interpreter_for(const py::object& listener) {
    return {.unlocked =
                [](const std::function<void()>& wait) {
                    const py::gil_scoped_release release;
                    wait();
                },
            .check_signals =
                [listener] {
                    if (PyErr_CheckSignals() != 0) {
                        throw py::error_already_set();
                    }
                    listener.attr("check")();
                },
            .tell =
                [listener](const Event& event) {
                    event.kind == Event::Kind::note
                        ? listener.attr("note")(readable(event.text))
                        : listener.attr("progress")(readable(event.text), event.done, event.total);
                }};
}

py::buffer_info buffer_of(Array& array) {
    return std::visit(
        [&]<class Value>(std::vector<Value>& values) {
            std::vector<long> strides(array.shape.size(), sizeof(Value));
            for (std::size_t axis = strides.size() - 1; axis > 0; --axis) {
                strides[axis - 1] = strides[axis] * array.shape[axis];
            }
            values.reserve(1);  // an empty buffer needs an address too
            return py::buffer_info(values.data(), array.shape, strides);
        },
        array.values);
}

void translate(std::exception_ptr fault) {  // NOLINT(performance-*): as pybind11 passes it
    try {
        std::rethrow_exception(std::move(fault));
    } catch (const InputError& error) {
        PyErr_SetObject(py::module_::import("looknext._messages").attr("InputError").ptr(),
                        readable(error.what()).ptr());
    } catch (const std::system_error& error) {
        PyErr_SetObject(PyExc_OSError,
                        py::make_tuple(error.code().value(), readable(error.what())).ptr());
    }
}

}  // namespace

PYBIND11_MODULE(_native, module) {
    py::register_local_exception_translator(translate);
    module.attr("version") = product_version();
    module.def("forget_workers", forget_workers);
    py::class_<Array>(module, "Array", py::buffer_protocol()).def_buffer(buffer_of);
    py::class_<Call>(module, "Call")
        .def(py::init([](Names operands, cli::Arguments::Values options,
                         const py::object& listener) {
            return std::make_unique<Call>(cli::Arguments(std::move(operands), std::move(options)),
                                          interpreter_for(listener));
        }));
    bind_results(module);
    bind_experiments(module);
    bind_observers(module);
}

}  // namespace looknext::python

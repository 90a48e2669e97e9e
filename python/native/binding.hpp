#pragma once

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include "python/native/arrays.hpp"
#include "python/native/call.hpp"

/// The module looknext._native, which looknext/_native.pyi describes.
namespace looknext::python {

namespace py = pybind11;

/// Defines a function whose work is done as a Call, its first argument. The work must touch no
/// Python object.
template <class Result, class... Inputs>
void define(py::module_& module, const char* name, Result (*work)(const Call&, Inputs...)) {
    module.def(name, [work](Call& call, Inputs... inputs) {
        std::optional<Result> result;
        call.run([&] { result.emplace(work(call, std::forward<Inputs>(inputs)...)); });
        return *std::move(result);
    });
}

/// Tables by the name that they have in Python.
using Tables = std::map<std::string, Columns>;

void bind_results(py::module_& module);
void bind_experiments(py::module_& module);
void bind_observers(py::module_& module);

}  // namespace looknext::python

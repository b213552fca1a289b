// What the parts of the extension module polya._core share. The package around it holds the
// documented interface.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/unique_ptr.h>
#include <nanobind/stl/vector.h>

#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include "polya/interrupt.hpp"

namespace polya::python {

namespace nb = nanobind;

void bind_dirichlet(nb::module_& module);
void bind_input(nb::module_& module);
void bind_model(nb::module_& module);
void bind_training(nb::module_& module);
void bind_inference(nb::module_& module);
void bind_output(nb::module_& module);

/// While it lives, other Python threads run, and the library stops for a signal such as Ctrl-C.
class Working {
 public:
  Working();

 private:
  InterruptScope interrupts_;
  nb::gil_scoped_release unlocked_;
};

/// Marks a bound function as running under Working.
using Unlocked = nb::call_guard<Working>;

using Matrix = nb::ndarray<nb::numpy, double, nb::ndim<2>>;

/// An array that owns `values`, which come row by row. The caller need not hold the GIL.
Matrix to_matrix(std::vector<double> values, std::size_t columns);

}  // namespace polya::python

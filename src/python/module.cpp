// The module itself, and how errors, signals and arrays cross into Python.
#include <chrono>
#include <exception>
#include <filesystem>
#include <string_view>

#include "polya/error.hpp"
#include "python/bindings.hpp"

namespace polya::python {
namespace {

// Taking the GIL may mean waiting for another thread, so signals are looked at only now and then.
std::function<bool()> signal_watcher() {
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::milliseconds kPause{100};
  return [next = Clock::now() + kPause, raised = false]() mutable {
    if (raised || Clock::now() < next) return raised;
    const nb::gil_scoped_acquire locked;
    raised = PyErr_Occurred() != nullptr || PyErr_CheckSignals() != 0;
    next = Clock::now() + kPause;
    return raised;
  };
}

// A message may quote a path or a line that is not UTF-8.
void set_error(PyObject* type, std::string_view message) {
  const nb::object text =
      nb::steal(PyUnicode_DecodeUTF8(message.data(), std::ssize(message), "replace"));
  PyErr_SetObject(type, text.ptr());
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Interrupted& error) {
    // Usually the signal's handler has raised its own exception.
    if (PyErr_Occurred() == nullptr) set_error(PyExc_KeyboardInterrupt, error.what());
  } catch (const InputError& error) {
    set_error(PyExc_ValueError, error.what());
  } catch (const FileError& error) {
    set_error(PyExc_OSError, error.what());
  } catch (const std::filesystem::filesystem_error& error) {
    set_error(PyExc_OSError, error.what());
  }
}

}  // namespace

Working::Working() : interrupts_(signal_watcher()) {}

Matrix to_matrix(std::vector<double> values, std::size_t columns) {
  const nb::gil_scoped_acquire locked;
  using Values = std::vector<double>;
  auto* const held = new Values(std::move(values));
  const nb::capsule owner(held, [](void* p) noexcept { delete static_cast<Values*>(p); });
  return Matrix(held->data(), {held->size() / columns, columns}, owner);
}

}  // namespace polya::python

NB_MODULE(_core, module) {  // NOLINT(performance-unnecessary-value-param): the macro's signature.
  using namespace polya::python;  // NOLINT(google-build-using-namespace)
  // Notebooks keep models alive to the end, which is no leak.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(translate);
  module.attr("VERSION") = POLYA_VERSION;
  bind_dirichlet(module);
  bind_input(module);
  bind_model(module);
  bind_training(module);
  bind_inference(module);
  bind_output(module);
}

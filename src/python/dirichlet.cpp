// The Dirichlet and Polya mathematics, which Python users call directly.
#include "polya/dirichlet.hpp"

#include <nanobind/eigen/dense.h>

#include "python/bindings.hpp"
#include "report/simplex.hpp"

namespace polya::python {
namespace {

Eigen::MatrixXd draw(const Dirichlet& dirichlet, std::uint32_t count, std::uint64_t seed) {
  Rng rng(seed);
  Eigen::MatrixXd draws(count, dirichlet.size());
  for (auto row : draws.rowwise()) {
    check_interrupt();
    row = dirichlet.draw(rng);
  }
  return draws;
}

}  // namespace

void bind_dirichlet(nb::module_& module) {
  module.attr("DEFAULT_SEED") = kDefaultSeed;
  nb::class_<Dirichlet>(module, "Dirichlet")
      .def(nb::init<Eigen::VectorXd>())
      .def("log_density", &Dirichlet::log_density)
      .def("mean", &Dirichlet::mean)
      .def("mode", &Dirichlet::mode)
      .def("covariance", &Dirichlet::covariance)
      .def("marginal",
           [](const Dirichlet& self, Eigen::Index component) {
             const Beta beta = self.marginal(component);
             return std::pair(beta.a(), beta.b());
           })
      .def("interval",
           [](const Dirichlet& self, Eigen::Index component, double level) {
             const auto [low, high] = self.marginal(component).interval(level);
             return std::pair(low, high);
           })
      .def("draw", draw, Unlocked())
      .def("posterior",
           [](const Dirichlet& self, const Eigen::VectorXd& counts) -> Eigen::VectorXd {
             return self.posterior(counts).alpha();
           })
      .def("predictive", &Dirichlet::predictive)
      .def("svg", density_svg, nb::arg("counts").none());
  module.def("multinomial_log_pmf", multinomial_log_pmf);
  module.def("multinomial_mle", multinomial_mle);
  module.def("polya_sequence_log_probability", polya_sequence_log_probability);
  module.def("polya_counts_log_probability", polya_counts_log_probability);
  module.def(
      "fit_polya",
      [](const Eigen::MatrixXd& rows) {
        const PolyaFit fit = fit_polya(rows);
        return std::tuple(fit.prior.alpha(), fit.log_likelihood, fit.converged);
      },
      Unlocked());
}

}  // namespace polya::python

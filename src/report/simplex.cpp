#include "report/simplex.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>
#include <vector>

#include "polya/error.hpp"
#include "report/simplex_shapes.hpp"

namespace polya {
namespace {

using Eigen::Vector2d;
using Eigen::Vector3d;

// Lengths are in pixels.
constexpr double kMargin = 40;
constexpr double kSide = 280;
constexpr double kPanelWidth = kSide + 2 * kMargin;
constexpr double kPlotWidth = 460;
constexpr double kPlotHeight = 220;

// Each band is twice as dense as the one before. The first is everything below 1/8 of uniform.
struct Band {
  std::string_view label;
  std::string_view colour;
};
constexpr double kFirstLevel = 1.0 / 8;
constexpr std::array<Band, 9> kBands{{{"", "#f7fafd"},
                                      {"1/8", "#e0ebf6"},
                                      {"1/4", "#c5daee"},
                                      {"1/2", "#a2c4e3"},
                                      {"1", "#7aa9d5"},
                                      {"2", "#528cc4"},
                                      {"4", "#326dab"},
                                      {"8", "#1c4f88"},
                                      {"16", "#0e3260"}}};

struct Panel {
  std::string name;
  Dirichlet dirichlet;
  std::string_view colour;

  std::string title() const {
    std::string values;
    for (const double value : dirichlet.alpha()) {
      values += fmt::format("{}{:g}", values.empty() ? "" : ", ", value);
    }
    return fmt::format("{}{}({})", name, dirichlet.size() == 2 ? "Beta" : "Dir", values);
  }
};

std::string text(double x, double y, std::string_view content, std::string_view attributes = "") {
  return fmt::format("<text x='{:.1f}' y='{:.1f}'{}>{}</text>\n", x, y, attributes, content);
}

std::string path(const std::vector<Polyline>& lines, const Vector2d& origin, const Vector2d& scale,
                 std::string_view attributes) {
  std::string data;
  for (Polyline line : lines) {
    for (Vector2d& point : line) point = origin + point.cwiseProduct(scale);
    char command = 'M';
    for (const Vector2d& point : simplified(line, 0.05)) {
      data += fmt::format("{}{:.2f} {:.2f}", command, point.x(), point.y());
      command = ' ';
    }
  }
  return fmt::format("<path {} d='{}'/>\n", attributes, data);
}

std::string document(double width, double height, const std::vector<Panel>& panels,
                     std::string_view body) {
  std::string title;
  for (const Panel& panel : panels) title += (title.empty() ? "" : "; ") + panel.title();
  return fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' width='{0}' height='{1}' viewBox='0 0 {0} {1}' "
      "role='img' font-family='sans-serif' font-size='13' text-anchor='middle' fill='#222'>\n"
      "<title>{2}</title>\n<rect width='{0}' height='{1}' fill='#fff'/>\n{3}</svg>\n",
      width, height, title, body);
}

std::string triangle(const Panel& panel, const Vector2d& origin) {
  const Vector2d scale(kSide, kSide);
  const auto filled = [](const Band& band) { return fmt::format("fill='{}'", band.colour); };
  const Polyline outline{simplex_position(Vector3d::UnitX()), simplex_position(Vector3d::UnitY()),
                         simplex_position(Vector3d::UnitZ()), simplex_position(Vector3d::UnitX())};
  std::vector<double> levels{kFirstLevel};
  while (levels.size() + 1 < kBands.size()) levels.push_back(2 * levels.back());

  std::string svg = text(origin.x() + kSide / 2, 22, panel.title(), " font-weight='bold'");
  svg += path({outline}, origin, scale, filled(kBands[0]));
  const auto regions = dense_regions(panel.dirichlet, levels);
  for (std::size_t level = 0; level < levels.size(); ++level) {
    svg += path(regions[level], origin, scale, filled(kBands[level + 1]));
  }
  svg += path({outline}, origin, scale, "fill='none' stroke='#555' stroke-width='0.6'");
  for (std::size_t k = 0; k < 3; ++k) {
    const Vector2d corner = origin + kSide * outline[k];
    svg += text(corner.x(), corner.y() + (k == 0 ? -6 : 16), std::to_string(k));
  }
  const Vector2d mean = origin + kSide * simplex_position(panel.dirichlet.mean());
  return svg + fmt::format("<circle cx='{:.1f}' cy='{:.1f}' r='3' fill='#d9541e' stroke='#fff'/>\n",
                           mean.x(), mean.y());
}

std::string legend(double centre, double top) {
  constexpr double kSwatch = 30;
  double x = centre - kSwatch * kBands.size() / 2;
  std::string svg;
  for (const auto& [label, colour] : kBands) {
    svg += fmt::format("<rect x='{}' y='{}' width='{}' height='10' fill='{}'/>\n", x, top, kSwatch,
                       colour);
    if (!label.empty()) svg += text(x, top + 23, label, " font-size='11'");
    x += kSwatch;
  }
  return svg + text(centre, top + 40, "density, where uniform is 1; the dot is the mean",
                    " font-size='11'");
}

std::string draw_contours(const std::vector<Panel>& panels) {
  std::string body;
  double width = 0;
  for (const Panel& panel : panels) {
    body += triangle(panel, {width + kMargin, 54});
    width += kPanelWidth;
  }
  return document(width, 380, panels, body + legend(width / 2, 328));
}

// The least of 1, 2, 5, 10, 20, ... that has room for every peak. A curve that rises without bound
// at an end is cut off there.
double axis_top(const std::vector<Panel>& panels) {
  double peak = 1;
  for (const Panel& panel : panels) {
    const bool bounded = panel.dirichlet.alpha().minCoeff() >= 1;
    for (const Vector2d& point : density_curve(panel.dirichlet)) {
      if (bounded || std::abs(point.x() - 0.5) < 0.49) peak = std::max(peak, point.y());
    }
  }
  const double power = std::pow(10, std::floor(std::log10(peak)));
  for (const double step : {2, 5}) {
    if (peak <= step * power) return step * power;
  }
  return 10 * power;
}

std::string draw_curves(const std::vector<Panel>& panels) {
  const double top = axis_top(panels);
  const Vector2d origin(kMargin + 20, kMargin + kPlotHeight);
  const Vector2d scale(kPlotWidth, -kPlotHeight / top);
  std::string body = path({{{0, top}, {0, 0}, {1, 0}}}, origin, scale, "fill='none' stroke='#555'");
  for (const double part : {0.0, 0.2, 0.4, 0.6, 0.8, 1.0}) {
    body += text(origin.x() + part * kPlotWidth, origin.y() + 17, fmt::format("{:g}", part));
    body += text(origin.x() - 7, origin.y() - part * kPlotHeight + 4,
                 fmt::format("{:g}", part * top), " text-anchor='end'");
  }
  body += text(origin.x() + kPlotWidth / 2, origin.y() + 37, "share of component 0");
  body += text(kPlotHeight / 2 - origin.y(), 18, "density", " transform='rotate(-90)'");

  const double title_width = kPlotWidth / static_cast<double>(panels.size());
  double title_x = origin.x() + title_width / 2;
  for (const Panel& panel : panels) {
    Polyline curve = density_curve(panel.dirichlet);
    for (Vector2d& point : curve) point.y() = std::min(point.y(), top);
    body += path({curve}, origin, scale,
                 fmt::format("fill='none' stroke-width='2' stroke='{}'", panel.colour));
    body += text(title_x, 22, panel.title(),
                 fmt::format(" font-weight='bold' fill='{}'", panel.colour));
    title_x += title_width;
  }
  return document(origin.x() + kPlotWidth + 20, origin.y() + 50, panels, body);
}

}  // namespace

std::string density_svg(const Dirichlet& prior, const std::optional<Eigen::VectorXd>& counts) {
  if (prior.size() > 3) {
    throw InputError(
        fmt::format("only two or three components can be drawn, not {}", prior.size()));
  }
  std::vector<Panel> panels{{counts ? "Prior: " : "", prior, "#326dab"}};
  if (counts) panels.push_back({"Posterior: ", prior.posterior(*counts), "#b8430f"});
  for (const Panel& panel : panels) {
    // Beyond this the log density is the small difference of terms too large for a double.
    if (panel.dirichlet.concentration() > 1e12) {
      throw InputError(
          "a density is too narrow to draw once alpha and the counts sum to over 1e12");
    }
  }
  return prior.size() == 2 ? draw_curves(panels) : draw_contours(panels);
}

}  // namespace polya

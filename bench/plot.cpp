// Time against input size, one dot for each module and tool. The colours suit both light and dark pages.

#include <algorithm>
#include <cmath>
#include <set>

#include "reports.h"

namespace sheen::bench {
namespace {

constexpr int width = 640;
constexpr int height = 340;
constexpr const char* grey = "#7d8590";
constexpr PerTool<const char*> colours{.sheen = "#2f81f7", .peer = "#db6d28"};

// A logarithmic axis over whole decades.
struct Axis {
  int first_pixel;
  int last_pixel;
  double low = HUGE_VAL;
  double high = -HUGE_VAL;

  void include(double value) {
    low = std::min(low, std::floor(std::log10(value)));
    high = std::max(high, std::log10(value) + 0.1);
  }
  int pixel(double value) const {
    return first_pixel + static_cast<int>((last_pixel - first_pixel) * (std::log10(value) - low) / (high - low));
  }
  std::vector<double> ticks() const {
    std::vector<double> values;
    for (int decade = static_cast<int>(low); decade <= high; ++decade) values.push_back(std::pow(10, decade));
    return values;
  }
};

double instructions(const Sample& sample) { return std::max(static_cast<double>(sample.input.instructions), 1.0); }

std::string duration(double seconds) {
  if (seconds < 0.9e-3) return formatted("{:g} µs", 1e6 * seconds);
  return seconds < 0.9 ? formatted("{:g} ms", 1e3 * seconds) : formatted("{:g} s", seconds);
}

std::string label(int x, int y, const char* anchor, const std::string& text, const char* colour = grey) {
  return formatted("<text x='{}' y='{}' text-anchor='{}' fill='{}'>{}</text>\n", x, y, anchor, colour, text);
}

std::string grid(const Axis& x, const Axis& y) {
  std::string svg;
  for (const double seconds : y.ticks()) {
    svg += formatted("<path d='M{} {}H{}' stroke='{}' stroke-opacity='.3'/>\n", x.first_pixel, y.pixel(seconds),
                     x.last_pixel, grey);
    svg += label(x.first_pixel - 8, y.pixel(seconds) + 4, "end", duration(seconds));
  }
  for (const double size : x.ticks())
    svg += label(x.pixel(size), y.first_pixel + 18, "middle", formatted("{:.0f}", size));
  return svg + label((x.first_pixel + x.last_pixel) / 2, height - 6, "middle", "instructions in the input");
}

// A dot is a line of no length with round ends, which keeps the file small.
std::string dots(std::span<const Sample> samples, Tool tool, const Axis& x, const Axis& y) {
  std::set<std::pair<int, int>> points;
  for (const Sample& sample : samples) {
    points.emplace(x.pixel(instructions(sample)), y.pixel(sample.library[tool].seconds));
  }
  std::string path;
  for (const auto& [left, top] : points) path += formatted("M{} {}h.1", left, top);
  return formatted("<path d='{}' fill='none' stroke='{}' stroke-width='3' stroke-linecap='round'/>\n", path,
                   colours[tool]);
}

}  // namespace

std::string plot_svg(std::span<const Sample> samples) {
  Axis x{64, width - 80};
  Axis y{height - 44, 32};
  for (const Sample& sample : samples) {
    x.include(instructions(sample));
    for (const Tool tool : tools) y.include(sample.library[tool].seconds);
  }
  std::string svg = formatted(
      "<svg xmlns='http://www.w3.org/2000/svg' width='{0}' height='{1}' viewBox='0 0 {0} {1}' font-family='sans-serif' "
      "font-size='13'>\n",
      width, height);
  svg +=
      label(x.first_pixel, 16, "start",
            formatted("CPU time in process at {}, for each of {} modules", flag_of(samples[0].level), samples.size()));
  svg += grid(x, y);
  const Sample& largest = *std::ranges::max_element(samples, {}, instructions);
  for (const Tool tool : tools) {
    svg += dots(samples, tool, x, y);
    svg += label(x.last_pixel + 6, y.pixel(largest.library[tool].seconds) + 4, "start", name_of(tool), colours[tool]);
  }
  return svg + "</svg>\n";
}

}  // namespace sheen::bench

// What `backend` costs: beside -O on each module, and from NAME.1x.spv to NAME.10x.spv.

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "platform/files.h"
#include "reports.h"
#include "support/error.h"

namespace sheen::bench {
namespace {

void compare_with_optimising(const std::vector<std::string>& paths, const Settings& settings) {
  double log_optimising = 0;
  double log_lowering = 0;
  double worst = 0;
  for (const std::string& path : paths) {
    const std::string module = read_file(path);
    std::string output;
    const double optimising = cost_in_process(Tool::Sheen, Level::Speed, module, 1 + settings.repeat, output).seconds;
    const double lowering = seconds_of_backend(module, settings.repeat);
    log_optimising += std::log(optimising);
    log_lowering += std::log(lowering);
    worst = std::max(worst, lowering / optimising);
  }
  const auto mean = [&](double log_sum) { return std::exp(log_sum / static_cast<double>(paths.size())); };
  print_line("| Modules | `-O` | `backend` | Ratio | Worst ratio |\n|---|---|---|---|---|");
  print_line("| {} | {:.3g} ms | {:.3g} ms | **{:.2f}×** | {:.2f}× |\n", paths.size(), 1e3 * mean(log_optimising),
             1e3 * mean(log_lowering), mean(log_lowering - log_optimising), worst);
}

}  // namespace

void report_lowering(const std::string& folder, const Settings& settings) {
  constexpr std::string_view small_ending = ".1x.spv";
  std::vector<std::string> paths = files_under(folder, ".spv");
  if (std::ranges::none_of(paths, [&](const std::string& path) { return path.ends_with(small_ending); })) {
    std::erase_if(paths, [&](const std::string& path) { return settings.heavy_only && !is_heavy(measure_file(path)); });
    if (paths.empty()) fail("{} holds no modules to measure", folder);
    compare_with_optimising(paths, settings);
    return;
  }
  print_line("| Shape | `backend`'s time |\n|---|---|");
  for (const std::string& path : files_under(folder, small_ending)) {
    const std::string stem = path.substr(0, path.size() - small_ending.size());
    const double small = seconds_of_backend(read_file(path), 10 * settings.repeat);
    const double large = seconds_of_backend(read_file(stem + ".10x.spv"), 10 * settings.repeat);
    print_line("| {} | {:.2f} → {:.1f} ms, **{:.1f}×** |", std::filesystem::path(stem).filename().string(), 1e3 * small,
               1e3 * large, large / small);
  }
  print_line("");
}

}  // namespace sheen::bench

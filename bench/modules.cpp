// Time, memory and size over a folder of modules.

#include <algorithm>
#include <cmath>
#include <functional>

#include "platform/files.h"
#include "reports.h"
#include "support/error.h"

namespace sheen::bench {
namespace {

using Samples = std::vector<Sample>;

double size_of(const ModuleStats& module) { return static_cast<double>(std::max<size_t>(module.instructions, 1)); }
double size_ratio(const Sample& sample) { return size_of(sample.output.sheen) / size_of(sample.output.peer); }
double speedup(const PerTool<Cost>& cost) { return cost.peer.seconds / cost.sheen.seconds; }

bool arrives_optimised(const Sample& sample) {
  return sample.output.peer.calls == sample.input.calls &&
         std::abs(size_of(sample.output.peer) / size_of(sample.input) - 1) < 0.1;
}

Samples choose_samples(const std::string& folder, const Settings& settings) {
  Samples samples;
  int eligible = 0;
  for (const std::string& path : files_under(folder, "")) {
    const ModuleStats input = measure_file(path);
    if (input.error && path.ends_with(".spv")) fail("{}: {}", path, input.error->message);
    if (input.error || (settings.heavy_only && !is_heavy(input)) || eligible++ % settings.every != 0) continue;
    for (const Level level : settings.levels) samples.push_back({path, level, input});
  }
  if (samples.empty()) fail("{} holds no modules to measure", folder);
  return samples;
}

void measure_each(Samples& samples, const std::function<void(Sample&, Tool)>& action) {
  for (Sample& sample : samples) {
    try {
      for (const Tool tool : tools) action(sample, tool);
    } catch (const CompileError& error) {
      std::fprintf(stderr, "%s: left out: %s\n", sample.path.c_str(), error.what());
      sample.failed = true;
    }
  }
  std::erase_if(samples, [](const Sample& sample) { return sample.failed; });
}

void print_row(const char* title, const Samples& samples) {
  if (samples.empty()) return;
  const auto mean = [&](const std::function<double(const Sample&)>& value) {
    double log_sum = 0;
    for (const Sample& sample : samples) log_sum += std::log(value(sample));
    return std::exp(log_sum / static_cast<double>(samples.size()));
  };
  const auto times = [&](PerTool<Cost> Sample::* cost) {
    return formatted("{:.3g} / {:.3g} ms, **{:.1f}×**",
                     1e3 * mean([&](const Sample& sample) { return (sample.*cost).sheen.seconds; }),
                     1e3 * mean([&](const Sample& sample) { return (sample.*cost).peer.seconds; }),
                     mean([&](const Sample& sample) { return speedup(sample.*cost); }));
  };
  const auto most_megabytes = [&](Tool tool) {
    double most = 0;
    for (const Sample& sample : samples) most = std::max(most, sample.process[tool].peak_bytes);
    return most / 1e6;
  };
  print_line("| `{}` | {} ({}) | {} | {} | {:.0f} / {:.0f} MB | **{:.3f}** | {} |", flag_of(samples.front().level),
             title, samples.size(), times(&Sample::process), times(&Sample::library), most_megabytes(Tool::Sheen),
             most_megabytes(Tool::Peer), mean(size_ratio),
             std::ranges::count_if(samples, [](const Sample& sample) { return size_ratio(sample) > 1.02; }));
}

void print_level(Samples samples, Level level, const Settings& settings) {
  std::erase_if(samples, [&](const Sample& sample) { return sample.level != level; });
  if (level == settings.levels.front() && !settings.plot.empty() && !samples.empty()) {
    write_file(settings.plot, plot_svg(samples));
  }
  if (!settings.heavy_only) print_row("all", samples);
  std::erase_if(samples, [](const Sample& sample) { return !is_heavy(sample.input); });
  print_row("heavy", samples);
  std::erase_if(samples, std::not_fn(arrives_optimised));
  print_row("heavy, already optimised", samples);
}

}  // namespace

void report_modules(const std::string& folder, const Settings& settings) {
  Samples samples = choose_samples(folder, settings);
  const size_t chosen = samples.size();
  // Programs go first, while this one is small: a child starts as large as its parent.
  measure_each(samples, [&](Sample& sample, Tool tool) {
    sample.process[tool] = cost_of_process(tool, sample.level, sample.path, settings.repeat);
  });
  measure_each(samples, [&](Sample& sample, Tool tool) {
    std::string output;
    sample.library[tool] = cost_in_process(tool, sample.level, read_file(sample.path), settings.repeat, output);
    sample.output[tool] = measure(sample.path, output);
  });
  print_line("Pairs are Sheen / spirv-opt.\n");
  print_line("| Level | Modules | Whole process | In process | Most memory | Size | Over 2% larger |");
  print_line("|---|---|---|---|---|---|---|");
  for (const Level level : settings.levels) print_level(samples, level, settings);
  print_line("");
  if (samples.size() != chosen) fail("{} of {} runs failed", chosen - samples.size(), chosen);
}

}  // namespace sheen::bench

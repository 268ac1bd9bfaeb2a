// How long NAME.spv runs after each tool, dispatched as NAME.run says.

#include <algorithm>
#include <filesystem>

#include "dispatch_file.h"
#include "platform/files.h"
#include "reports.h"
#include "support/error.h"

namespace sheen::bench {
namespace {

constexpr uint32_t repeats_on_gpu = 200;

size_t words_written(run::Device& device, const std::string& module, const test::WordDispatch& dispatch) {
  const std::vector<test::Buffer> results = test::run_compute(device, module, dispatch);
  size_t count = 0;
  for (size_t binding = 0; binding < results.size(); ++binding) {
    for (size_t at = 0; at < results[binding].size(); ++at)
      count += results[binding][at] != dispatch.buffers[binding][at];
  }
  return count;
}

// For each module, the seconds of `runs` dispatches. The modules take turns, so that they share the machine's noise.
std::vector<std::vector<double>> time_modules(run::Device& device, const std::vector<std::string>& modules,
                                              const test::WordDispatch& dispatch, int runs) {
  const test::BoundWords bound(dispatch);
  std::vector<std::unique_ptr<run::ComputePipeline>> pipelines;
  for (const std::string& module : modules) {
    pipelines.push_back(test::load(device, module, dispatch));
    pipelines.back()->dispatch(bound.work);  // lavapipe compiles on first use
  }
  std::vector<std::vector<double>> seconds(modules.size());
  for (size_t turn = 0; turn < runs * modules.size(); ++turn) {
    seconds[turn % modules.size()].push_back(pipelines[turn % modules.size()]->dispatch(bound.work).seconds);
  }
  return seconds;
}

// The median and the quartiles.
std::string summary(std::vector<double>& seconds) {
  std::ranges::sort(seconds);
  const auto quartile = [&](size_t which) { return 1e3 * seconds[which * seconds.size() / 4]; };
  return formatted("{:.3g} ms ({:.3g} to {:.3g})", quartile(2), quartile(1), quartile(3));
}

void report_shader(run::Device& device, const std::string& stem, const Settings& settings) {
  const test::WordDispatch dispatch = read_dispatch(stem + ".run");
  const std::string input = read_file(stem + ".spv");
  const size_t written = words_written(device, input, dispatch);
  if (written == 0) fail("{}.spv writes nothing when dispatched so", stem);
  const Level level = settings.levels.front();
  const std::vector<std::string> modules{input, optimise(Tool::Sheen, level, input),
                                         optimise(Tool::Peer, level, input)};
  std::vector<std::vector<double>> seconds = time_modules(device, modules, dispatch, 7 * settings.repeat);
  std::string cells;
  for (std::vector<double>& runs : seconds) cells += summary(runs) + " | ";
  const size_t median = seconds[0].size() / 2;
  print_line("| {} | {} | {} | {}**{:.2f}** |", std::filesystem::path(stem).filename().string(),
             measure(stem, input).instructions, written, cells, seconds[1][median] / seconds[2][median]);
}

}  // namespace

void report_run_time(const std::string& folder, const Settings& settings) {
  const std::vector<std::string> paths = files_under(folder, ".run");
  const std::unique_ptr<run::Device> gpu = settings.gpu ? run::make_vulkan_device(repeats_on_gpu) : nullptr;
  run::Device& device = gpu ? *gpu : test::lavapipe();
  print_line("On {}.\n", device.name());
  print_line("| Shader | Instructions | Words written | As given | Sheen | spirv-opt | Sheen / spirv-opt |");
  print_line("|---|---|---|---|---|---|---|");
  for (const std::string& path : paths) report_shader(device, std::string(without_extension(path)), settings);
  print_line("");
}

}  // namespace sheen::bench

// How fast the cpu device runs NAME.comp beside lavapipe, dispatched as NAME.run says. All times are CPU time.

#include <cmath>
#include <ctime>
#include <filesystem>

#include "dispatch_file.h"
#include "execute/interpreter/cpu_device.h"
#include "execute/interpreter/execute.h"
#include "ir/walk.h"
#include "platform/files.h"
#include "reports.h"
#include "sheen/compile.h"
#include "spirv/reader.h"

namespace sheen::bench {
namespace {

// Each instruction counts once for each invocation that executes it, however many steps or components it has. Those
// that need no step, such as an extract, do not count.
double count_lane_instructions(const std::string& module, const test::WordDispatch& dispatch) {
  const test::Buffer words = words_in(module);
  Shader shader = read_spirv(words);
  resolve_all_operands(shader);
  const run::cpu::Program program =
      run::cpu::decode(shader, shader.entry_points[0], {}, {.checks = run::cpu::Checks::Off});
  std::vector<uint64_t> lanes_run(program.steps.size());
  run::cpu::Probe probe{.lanes_run = &lanes_run};
  run::cpu::execute(program, test::BoundWords(dispatch).work, &probe);

  // An instruction's first step is its own: later ones may only gather lanes after it.
  SideTable<bool> counted;
  uint64_t total = 0;
  for (size_t index = 0; index < lanes_run.size(); ++index) {
    const Id source = program.steps[index].source;
    if (source && !std::exchange(counted[source], true)) total += lanes_run[index];
  }
  return static_cast<double>(total);
}

struct Timing {
  double seconds = HUGE_VAL;
  test::Buffer result;  // binding 0
};

Timing time_device(run::Device& device, const std::string& module, const test::WordDispatch& dispatch, int runs) {
  const test::BoundWords bound(dispatch);
  const std::unique_ptr<run::ComputePipeline> pipeline = test::load(device, module, dispatch);
  pipeline->dispatch(bound.work);  // lavapipe compiles on first use
  Timing timing{.result = words_in(bound.memory[0])};
  for (int run = 0; run < runs; ++run) {
    const std::clock_t start = std::clock();
    pipeline->dispatch(bound.work);
    timing.seconds = std::min(timing.seconds, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  }
  return timing;
}

bool floats_agree(const test::Buffer& first, const test::Buffer& second) {
  double size = 0;
  double difference = 0;
  for (size_t index = 0; index < first.size(); ++index) {
    size += std::abs(std::bit_cast<float>(first[index]));
    difference += std::abs(std::bit_cast<float>(first[index]) - std::bit_cast<float>(second[index]));
  }
  return difference < 1e-4 * size;
}

void report_kernel(const std::string& path, const Settings& settings) {
  const test::WordDispatch dispatch = read_dispatch(formatted("{}.run", without_extension(path)));
  const Result compiled = compile(path, read_file(path));
  if (!compiled.ok) fail("{}", to_string(compiled.diagnostics.back()));
  const std::string& module = compiled.output;
  const double millions = count_lane_instructions(module, dispatch) / 1e6;

  const auto on_cpu = [&](bool checks) {
    return time_device(*run::make_cpu_device({.checks = checks, .threads = 1}), module, dispatch, settings.repeat);
  };
  const std::array timings{on_cpu(false), on_cpu(true),
                           time_device(test::lavapipe(), module, dispatch, settings.repeat)};
  std::string cells;
  for (const Timing& timing : timings) {
    if (!floats_agree(timings.back().result, timing.result)) fail("the devices disagree on {}", path);
    cells += formatted(" {:.0f} ({:.0f} ms) |", millions / timing.seconds, 1e3 * timing.seconds);
  }
  print_line("| {} | {:.0f} million |{}", std::filesystem::path(path).stem().string(), millions, cells);
}

}  // namespace

void report_interpreter(const std::string& folder, const Settings& settings) {
  const std::vector<std::string> paths = files_under(folder, ".comp");
  print_line("Millions of lane-instructions for each second of CPU time:\n");
  print_line("| Kernel | Lane-instructions | cpu, checks off | cpu, checks on | lavapipe |");
  print_line("|---|---|---|---|---|");
  for (const std::string& path : paths) report_kernel(path, settings);
  print_line("");
}

}  // namespace sheen::bench

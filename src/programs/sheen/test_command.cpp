#include <algorithm>
#include <cstdio>

#include "programs/common/messages.h"
#include "programs/sheen/commands.h"
#include "programs/sheen/compile_flags.h"
#include "programs/sheen/device_flags.h"
#include "programs/sheen/test_workers.h"

namespace sheen::cli {
namespace {

RayTracing parse_ray_tracing(const std::string& way, DeviceKind device) {
  if (way == "native") return RayTracing::Native;
  if (way == "fuse") return RayTracing::Fuse;
  if (way != "split") usage_error("unknown way '" + way + "' to trace rays; choose from native split fuse");
  if (device != DeviceKind::Cpu) usage_error("--ray-tracing=split is only for --device=cpu");
  return RayTracing::Split;
}

}  // namespace

int test_command(Arguments& arguments) {
  std::vector<std::string> inputs;
  std::string junit;
  std::string jobs = "0";
  std::string timeout = "60";
  std::string ray_tracing = "native";
  arguments.required("SCRIPT", inputs, "AmberScript or VkScript files, or folders of them");
  arguments.option("--junit", "FILE", junit, "Write a report in JUnit's XML");
  arguments.option("-j,--jobs", "N", jobs, "Run N scripts at once (default: one for each core)");
  arguments.option("--timeout", "SECONDS", timeout, "Fail a script that takes longer (default: 60; 0 for no limit)");
  arguments.option("--ray-tracing", "native|split|fuse", ray_tracing,
                   "Run ray-tracing pipelines as they are (the default), split or fused");
  DeviceFlags device(arguments);
  CompileFlags flags(arguments, CompileFlags::Purpose::Run);
  arguments.parse();

  TestPlan plan{.device = device.options(),
                .options = flags.options(Level::Off, Format::Spirv),
                .workers = parse_count("-j", "processes", jobs),
                .timeout_seconds = parse_count("--timeout", "seconds", timeout)};
  plan.device.ray_tracing = parse_ray_tracing(ray_tracing, plan.device.kind);
  for (const std::string& input : inputs) {
    for (std::string& path : find_scripts(input)) plan.scripts.push_back(std::move(path));
  }

  std::vector<TestResult> results;
  test_in_workers(plan, [&](TestResult result) {
    std::fputs(to_string(result).c_str(), stdout);
    std::fflush(stdout);
    results.push_back(std::move(result));
  });
  const std::optional<Diagnostic> error = junit.empty() ? std::nullopt : write_junit(junit, results);
  if (error) print_diagnostic(*error);
  const auto count = [&](Verdict verdict) { return std::ranges::count(results, verdict, &TestResult::verdict); };
  std::printf("%td passed, %td failed, %td skipped\n", count(Verdict::Passed), count(Verdict::Failed),
              count(Verdict::Skipped));
  return error || count(Verdict::Failed) > 0 || std::fflush(stdout) != 0 ? exit_failure : 0;
}

}  // namespace sheen::cli

#include <algorithm>
#include <cstdio>
#include <map>
#include <mutex>
#include <stdexcept>
#include <thread>

#include "platform/workers.h"
#include "programs/common/messages.h"
#include "programs/sheen/commands.h"
#include "programs/sheen/compile_flags.h"
#include "programs/sheen/device_flags.h"
#include "sheen/execute.h"

namespace sheen::cli {
namespace {

struct TestPlan {
  std::vector<std::string> scripts;
  DeviceOptions device;
  Options options;
  unsigned workers = 1;          // 0 for one for each core
  unsigned timeout_seconds = 0;  // for each script; 0 for none
};

// Runs scripts in workers, so that one that crashes or hangs a driver fails alone.
class ScriptTasks : public Tasks {
 public:
  explicit ScriptTasks(const TestPlan& plan)
      : plan_(plan), results_(plan.scripts.size()), device_errors_(plan.scripts.size()) {}

  const std::vector<TestResult>& results() const { return results_; }

  void run(size_t script) override {
    Executor& executor = own_executor();
    if (const std::optional<Diagnostic> error = executor.open()) {
      device_errors_[script] = error->message;
    } else {
      results_[script] = executor.test(plan_.scripts[script], plan_.options);
    }
  }

  bool carry_result(size_t script, Channel& channel) override {
    TestResult& result = results_[script];
    return channel.carry(device_errors_[script], result.path, result.verdict, result.skip_reason, result.log,
                         result.seconds, result.diagnostics);
  }

  void fail(size_t script, const WorkerEnd& end) override {
    const std::string& path = plan_.scripts[script];
    const std::string cause = end.ran_out_of_time ? "did not end within " + std::to_string(plan_.timeout_seconds) +
                                                        " s; --timeout sets the limit"
                                                  : end.description;
    results_[script] = {
        .path = path, .diagnostics = {{.file = path, .message = "the script " + cause}}, .seconds = end.seconds};
  }

  void report(size_t script) override {
    if (!device_errors_[script].empty()) throw std::runtime_error(device_errors_[script]);
    std::fputs(to_string(results_[script]).c_str(), stdout);
    std::fflush(stdout);
  }

 private:
  Executor& own_executor() {
    const std::scoped_lock lock(mutex_);
    return executors_.try_emplace(std::this_thread::get_id(), plan_.device).first->second;
  }

  const TestPlan& plan_;
  std::vector<TestResult> results_;
  std::vector<std::string> device_errors_;  // why the device did not open for a script
  std::mutex mutex_;
  std::map<std::thread::id, Executor> executors_;  // one for each worker
};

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

  ScriptTasks tasks(plan);
  run_in_workers(tasks, plan.scripts.size(), plan.workers, plan.timeout_seconds);
  const std::vector<TestResult>& results = tasks.results();
  const std::optional<Diagnostic> error = junit.empty() ? std::nullopt : write_junit(junit, results);
  if (error) print_diagnostic(*error);
  const auto count = [&](Verdict verdict) { return std::ranges::count(results, verdict, &TestResult::verdict); };
  std::printf("%td passed, %td failed, %td skipped\n", count(Verdict::Passed), count(Verdict::Failed),
              count(Verdict::Skipped));
  return error || count(Verdict::Failed) > 0 || std::fflush(stdout) != 0 ? exit_failure : 0;
}

}  // namespace sheen::cli

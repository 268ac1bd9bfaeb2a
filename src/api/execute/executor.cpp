#include <chrono>

#include "api/execute/run_shader.h"
#include "execute/interpreter/cpu_device.h"
#include "execute/scripts/run_script.h"
#include "execute/vulkan/vulkan_device.h"
#include "platform/files.h"
#include "sheen/execute.h"
#include "support/failure.h"
#include "support/source_text.h"

namespace sheen {
namespace {

std::unique_ptr<run::Device> make_device(const DeviceOptions& options) {
  if (options.kind == DeviceKind::Vulkan) return run::make_vulkan_device();
  run::CpuOptions cpu{.checks = options.checks};
  cpu.subgroup_size = options.subgroup_size.value_or(cpu.subgroup_size);
  cpu.step_limit = options.step_limit.value_or(cpu.step_limit);
  return run::make_cpu_device(cpu);
}

}  // namespace

struct Executor::State {
  DeviceOptions options;
  std::unique_ptr<run::Device> device;
};

Executor::Executor(const DeviceOptions& options) : state_(std::make_unique<State>(State{options})) {}

Executor::~Executor() = default;

std::optional<Diagnostic> Executor::open() {
  try {
    if (!state_->device) state_->device = make_device(state_->options);
  } catch (...) {
    return describe_current_exception("");
  }
  return std::nullopt;
}

TestResult Executor::test(const std::string& path, const Options& options) {
  std::optional<Diagnostic> error = check_options(options);
  if (!error) error = open();
  if (error) return {.path = path, .diagnostics = {*error}};
  if (is_folder(path)) {
    return {.path = path,
            .diagnostics = {{.file = path, .message = "found no scripts that can be read in the folder"}}};
  }
  const auto start = std::chrono::steady_clock::now();
  TestResult result = script::run_script(path, *state_->device, compile, options, state_->options.ray_tracing);
  result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return result;
}

RunResult Executor::run(const ShaderRun& request, const Options& options) {
  if (const std::optional<Diagnostic> error = open()) return {.diagnostics = {*error}};
  script::Context context{compile};
  bool ok = true;
  try {
    run_shader(request, *state_->device, options, context);
  } catch (...) {
    ok = false;
    context.warnings.push_back(describe_current_exception(request.shader));
  }
  return {ok, std::move(context.warnings), printable_lines(context.log)};
}

std::vector<std::string> find_scripts(const std::string& path) {
  const auto [files, unread] = list_files(path);
  std::vector<std::string> scripts;
  for (const auto& [folder, cause] : unread) scripts.push_back(folder);
  for (const std::string& file : files) {
    if (script::is_named_like_script(file)) scripts.push_back(joined_path(path, file));
  }
  if (scripts.empty()) scripts.push_back(path);
  std::ranges::sort(scripts);
  return scripts;
}

}  // namespace sheen

// Runs compute shaders: test scripts, and single dispatches on files. Errors are values. docs/guide/testing.md
// describes each option under the name of its flag.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <span>

#include "sheen/compile.h"

namespace sheen {

enum class DeviceKind : uint8_t { Cpu, Vulkan };

// How ray-tracing pipelines run: as they are, split at their calls (on the cpu device only), or fused.
enum class RayTracing : uint8_t { Native, Split, Fuse };

struct DeviceOptions {
  DeviceKind kind = DeviceKind::Cpu;
  // Only the cpu device has these. Each has a default of the device's choosing.
  std::optional<uint32_t> subgroup_size;
  std::optional<uint64_t> step_limit;
  bool checks = true;

  RayTracing ray_tracing = RayTracing::Native;
};

enum class Verdict : uint8_t { Passed, Failed, Skipped };

struct TestResult {
  std::string path;
  Verdict verdict = Verdict::Failed;
  std::string skip_reason;
  std::vector<Diagnostic> diagnostics;  // warnings, and at least one error if it failed
  std::string log;                      // for people to read: debug printf, and the compiler's trace
  double seconds = 0;
};

// The keys of the maps name the shader's resources, or its specialisation constants.
struct ShaderRun {
  std::string shader;  // its path
  std::string entry_point = "main";
  std::optional<std::array<uint32_t, 3>> groups;
  std::map<std::string, std::string> inputs;
  std::map<std::string, std::string> outputs;
  std::map<std::string, std::string> sizes;
  std::map<std::string, std::string> formats;
  std::map<std::string, std::string> constants;
  std::string push_constants;
};

struct RunResult {
  bool ok = false;
  std::vector<Diagnostic> diagnostics;  // warnings, then one error unless ok
  std::string log;                      // as in TestResult
};

// A device, opened when it is first needed. For one thread at a time.
class Executor {
 public:
  explicit Executor(const DeviceOptions& options = {});
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;
  ~Executor();

  // Opens the device now, and returns the error that everything else would give if it cannot.
  std::optional<Diagnostic> open();

  // `path` is an AmberScript or VkScript file. Shaders are always validated, and Options::format is ignored.
  TestResult test(const std::string& path, const Options& options = {});
  // Replaces no file unless the dispatch succeeds and all the outputs can be written.
  RunResult run(const ShaderRun& request, const Options& options = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// The scripts under a folder, sorted. Any other path, and a folder that holds none or cannot be read, is listed itself.
std::vector<std::string> find_scripts(const std::string& path);

// Whole lines without control characters; empty for a pass that has nothing to say.
std::string to_string(const TestResult& result);

// Replaces the file with a report in JUnit's XML, unless it is one of the scripts or is named like a script or shader.
std::optional<Diagnostic> write_junit(const std::string& path, std::span<const TestResult> results);

}  // namespace sheen

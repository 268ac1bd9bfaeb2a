#include "tools.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>
#include <filesystem>
#include <spirv-tools/optimizer.hpp>
#include <utility>

#include "heap_meter.h"
#include "sheen/module.h"
#include "support/error.h"

namespace sheen::bench {
namespace {

double thread_seconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

double seconds_in(const timeval& time) {
  return static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_usec);
}

template <class Run>
Cost best_of(int repeat, Run run) {
  Cost best = run();
  for (double spent = best.seconds; --repeat > 0 && spent < 1;) {
    const double seconds = run().seconds;
    best.seconds = std::min(best.seconds, seconds);
    spent += seconds;
  }
  return best;
}

}  // namespace

ScratchFolder::ScratchFolder() : path(std::filesystem::temp_directory_path() / "sheen-bench-XXXXXX") {
  if (!mkdtemp(path.data())) fail("cannot make a temporary folder");
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path, ignored);
}

// The child of posix_spawn would count this program's memory as its own.
Cost run_program(std::vector<std::string> words) {
  std::vector<char*> pointers;
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  const pid_t child = fork();
  if (child == 0) {
    execvp(pointers[0], pointers.data());
    _exit(127);
  }
  int status = 0;
  rusage usage{};
  if (child < 0 || wait4(child, &status, 0, &usage) < 0 || status != 0) fail("{} failed", words[0]);
  return {seconds_in(usage.ru_utime) + seconds_in(usage.ru_stime), 1024 * static_cast<double>(usage.ru_maxrss)};
}

std::string optimise_with_peer(const std::vector<std::string>& flags, const std::string& module) {
  spvtools::Optimizer optimizer(SPV_ENV_UNIVERSAL_1_6);
  optimizer.SetMessageConsumer([](spv_message_level_t, const char*, const spv_position_t&, const char*) {});
  if (!optimizer.RegisterPassesFromFlags(flags)) fail("spirv-opt refused its flags");
  spvtools::OptimizerOptions options;
  options.set_run_validator(false);
  std::vector<uint32_t> words;
  if (!optimizer.Run(reinterpret_cast<const uint32_t*>(module.data()), module.size() / 4, &words, options)) {
    fail("spirv-opt failed");
  }
  return {reinterpret_cast<const char*>(words.data()), words.size() * 4};
}

double best_seconds(int repeat, const std::function<void()>& action) {
  const auto time = [&] {
    const double start = thread_seconds();
    action();
    return Cost{thread_seconds() - start};
  };
  return best_of(repeat, time).seconds;
}

std::string optimise(Tool tool, Level level, const std::string& module) {
  if (tool == Tool::Peer) return optimise_with_peer({flag_of(level)}, module);
  Result result = compile("input.spv", module, {.level = level});
  if (!result.ok) fail("Sheen failed: {}", result.diagnostics.back().message);
  return std::move(result.output);
}

Cost cost_in_process(Tool tool, Level level, const std::string& module, int repeat, std::string& output) {
  bool metered = false;  // only the first run, since metering takes time
  return best_of(repeat, [&] {
    const HeapMeter meter(!std::exchange(metered, true));
    const double start = thread_seconds();
    output = optimise(tool, level, module);
    return Cost{thread_seconds() - start, static_cast<double>(peak_heap_bytes())};
  });
}

double seconds_of_backend(const std::string& module, int repeat) {
  return best_seconds(repeat, [&] {
    Module lowered = Module::read("input.spv", module);
    lowered.run({"backend"});
    if (!lowered.ok()) fail("Sheen failed: {}", lowered.diagnostics().back().message);
  });
}

Cost cost_of_process(Tool tool, Level level, const std::string& path, int repeat) {
  const ScratchFolder folder;
  const std::string input = std::filesystem::absolute(path);
  const std::string output = folder.path + "/output.spv";
  return best_of(repeat, [&] {
    std::filesystem::remove(output);
    return run_program({tool == Tool::Sheen ? SHEEN_PROGRAM : SHEEN_PEER_PROGRAM,
                        tool == Tool::Sheen ? "opt" : "--skip-validation", flag_of(level), input, "-o", output});
  });
}

}  // namespace sheen::bench

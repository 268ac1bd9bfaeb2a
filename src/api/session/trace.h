#pragma once

#include <chrono>
#include <vector>

#include "passes/manager/pipeline.h"
#include "sheen/compile.h"

namespace sheen {

// Writes what Options::print_after and Options::time_passes ask for.
class Trace {
 public:
  Trace(std::string_view path, const Options& options, std::string& text)
      : path_(path), options_(options), text_(text) {}

  bool watches_passes() const { return options_.time_passes || !options_.print_after.empty(); }
  void after_pass(const Shader& shader, const PassReport& report);
  // Charges the time since the last step or pass to a step that is not a pass, such as reading.
  void after_step(std::string_view name);
  void finish();

 private:
  using Clock = std::chrono::steady_clock;

  struct Step {
    std::string name;
    double seconds = 0;
    uint32_t runs = 0;  // of a pass
    uint32_t changes = 0;
  };

  Step& add_time(std::string_view name, double seconds);

  std::string_view path_;
  const Options& options_;
  std::string& text_;
  std::vector<Step> steps_;  // in the order of their first runs
  Clock::time_point step_start_ = Clock::now();
};

}  // namespace sheen

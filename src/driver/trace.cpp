#include "driver/trace.h"

#include <algorithm>

#include "support/format.h"
#include "text/text.h"

namespace sheen {

void Trace::after_pass(const Shader& shader, const PassReport& report) {
  const auto asks_for_it = [&](const std::string& name) { return name == report.name || name == "all"; };
  if (std::ranges::any_of(options_.print_after, asks_for_it)) {
    text_ += format("; {} after {}\n{}", path_, report.name, print_sir(shader));
  }
  add_time(report.name, report.seconds, report.progress ? "" : " (no change)");
}

void Trace::after_step(std::string_view name) {
  add_time(name, std::chrono::duration<double>(Clock::now() - step_start_).count(), "");
}

void Trace::add_time(std::string_view name, double seconds, std::string_view note) {
  if (!options_.time_passes) return;
  times_ += format("{:10.3f} ms  {}{}\n", seconds * 1000, name, note);
  total_seconds_ += seconds;
  step_start_ = Clock::now();
}

void Trace::finish() {
  if (options_.time_passes) text_ += format("{}:\n{}{:10.3f} ms  total\n", path_, times_, total_seconds_ * 1000);
}

}  // namespace sheen

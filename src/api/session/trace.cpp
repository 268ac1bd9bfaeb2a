#include "api/session/trace.h"

#include <algorithm>

#include "ir/text/text.h"
#include "support/format.h"

namespace sheen {

void Trace::after_pass(const Shader& shader, const PassReport& report) {
  const auto asks_for_it = [&](const std::string& name) { return name == report.name || name == "all"; };
  if (std::ranges::any_of(options_.print_after, asks_for_it)) {
    text_ += formatted("; {} after {}\n{}", path_, report.name, print_sir(shader));
  }
  if (!options_.time_passes) return;
  Step& step = add_time(report.name, report.seconds);
  ++step.runs;
  step.changes += report.progress ? 1 : 0;
}

void Trace::after_step(std::string_view name) {
  if (options_.time_passes) add_time(name, std::chrono::duration<double>(Clock::now() - step_start_).count());
}

Trace::Step& Trace::add_time(std::string_view name, double seconds) {
  const auto known = std::ranges::find(steps_, name, &Step::name);
  Step& step = known != steps_.end() ? *known : steps_.emplace_back(Step{std::string(name)});
  step.seconds += seconds;
  step_start_ = Clock::now();
  return step;
}

void Trace::finish() {
  if (!options_.time_passes) return;
  text_ += formatted("{}:\n", path_);
  double total = 0;
  for (const Step& step : steps_) {
    const std::string runs = step.runs > 0 ? formatted(" (progress in {} of {} runs)", step.changes, step.runs) : "";
    text_ += formatted("{:10.3f} ms  {}{}\n", step.seconds * 1000, step.name, runs);
    total += step.seconds;
  }
  text_ += formatted("{:10.3f} ms  total\n", total * 1000);
}

}  // namespace sheen

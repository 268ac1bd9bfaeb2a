// The benchmark's parts. Each prints Markdown tables.
#pragma once

#include <cstdio>
#include <span>
#include <string_view>
#include <vector>

#include "sheen/stats.h"
#include "support/format.h"
#include "tools.h"

namespace sheen::bench {

struct Settings {
  std::vector<Level> levels{Level::Speed, Level::Size};
  int every = 1;
  int repeat = 3;
  bool heavy_only = false;
  bool sheen_only = false;  // for growth
  bool gpu = false;         // for run time
  std::string plot;
};

inline bool is_heavy(const ModuleStats& module) { return module.instructions >= 2000; }

// One module at one level.
struct Sample {
  std::string path;
  Level level;
  ModuleStats input;
  PerTool<ModuleStats> output;
  PerTool<Cost> process;
  PerTool<Cost> library;
  bool failed = false;
};

// Throws at the end if a tool refused a module.
void report_modules(const std::string& folder, const Settings& settings);
void report_growth(const std::string& folder, const Settings& settings);
void report_run_time(const std::string& folder, const Settings& settings);
void report_specialization(const std::string& folder, const Settings& settings);
void report_permutations(const std::string& folder, const Settings& settings);
void report_interpreter(const std::string& folder, const Settings& settings);
void report_lowering(const std::string& folder, const Settings& settings);
void report_ray_tracing(const std::string& example, const Settings& settings);
void report_frames(const std::string& folder, const Settings& settings);

std::string plot_svg(std::span<const Sample> samples);

// The files under a folder whose names end so, sorted. Throws if there are none.
std::vector<std::string> files_under(const std::string& folder, std::string_view ending);

template <class... Arguments>
void print_line(fmt::format_string<Arguments...> pattern, Arguments&&... arguments) {
  std::puts(formatted(pattern, std::forward<Arguments>(arguments)...).c_str());
  std::fflush(stdout);
}

}  // namespace sheen::bench

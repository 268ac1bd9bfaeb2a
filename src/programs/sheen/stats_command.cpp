#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <map>

#include "platform/files.h"
#include "programs/common/messages.h"
#include "programs/sheen/commands.h"
#include "sheen/stats.h"
#include "support/source_text.h"

namespace sheen::cli {
namespace {

// By path within their folder. A lone file has the empty name, so that it pairs with any other.
using Modules = std::map<std::string, ModuleStats>;

struct Count {
  const char* name;
  size_t ModuleStats::* member;
};

constexpr auto counts = std::to_array<Count>({
    {"instructions", &ModuleStats::instructions},
    {"blocks", &ModuleStats::blocks},
    {"loops", &ModuleStats::loops},
    {"calls", &ModuleStats::calls},
    {"functions", &ModuleStats::functions},
    {"bytes", &ModuleStats::bytes},
    {"divergent", &ModuleStats::divergent},
    {"live", &ModuleStats::live},
    {"pressure", &ModuleStats::pressure},
});

struct Change {
  std::string name;
  ModuleStats before;
  ModuleStats after;

  double ratio() const {
    return static_cast<double>(std::max<size_t>(after.instructions, 1)) /
           static_cast<double>(std::max<size_t>(before.instructions, 1));
  }
};

// Reports what it cannot read, and then clears `ok`.
Modules read_modules(const std::string& input, bool& ok) {
  Modules modules;
  const auto add = [&](const std::string& name, const ModuleStats& stats) {
    ok = ok && !stats.error;
    if (stats.error) print_diagnostic(*stats.error);
    modules[name] = stats;
  };
  if (!is_folder(input)) {
    add("", measure_file(input));
  } else {
    const auto [files, unread] = list_files(input);
    for (const auto& [folder, cause] : unread)
      add(folder, {.error = Diagnostic{.file = folder, .message = "cannot read: " + cause}});
    for (const std::string& file : files) {
      if (extension_of(file) == "spv") add(file, measure_file(joined_path(input, file)));
    }
    if (modules.empty()) add("", {.error = Diagnostic{.file = input, .message = "the folder holds no .spv files"}});
  }
  return modules;
}

void print_totals(const Modules& modules) {
  if (std::ranges::all_of(modules, [](const auto& module) { return module.second.error.has_value(); })) return;
  for (const Count& count : counts) {
    size_t total = 0;
    for (const auto& [name, stats] : modules) total += stats.*count.member;
    std::printf("%-12s %10zu\n", count.name, total);
  }
}

void warn_of_strays(const std::string& folder, const Modules& modules, const Modules& others) {
  for (const auto& [name, stats] : modules) {
    if (stats.error || others.contains(name) || others.contains("")) continue;
    print_diagnostic(
        {.severity = Severity::Warning, .file = joined_path(folder, name), .message = "the other folder lacks it"});
  }
}

// The most helped first.
std::vector<Change> pair_up(const Modules& before, const Modules& after) {
  std::vector<Change> changes;
  for (const auto& [name, stats] : before) {
    const auto other = after.find(name);
    if (other != after.end() && !stats.error && !other->second.error) changes.push_back({name, stats, other->second});
  }
  std::ranges::stable_sort(changes, {}, [](const Change& change) { return change.ratio(); });
  return changes;
}

double percent(double ratio) { return 100 * (ratio - 1); }

void print_modules(const std::vector<Change>& changes) {
  double log_sum = 0;
  for (const Change& change : changes) {
    log_sum += std::log(change.ratio());
    if (change.before.instructions == change.after.instructions) continue;
    std::printf("%-6s %7zu -> %-7zu %+6.1f%%  %s\n", change.ratio() < 1 ? "helped" : "hurt", change.before.instructions,
                change.after.instructions, percent(change.ratio()), printable(change.name).c_str());
  }
  std::printf("modules: %zu; geometric mean of their instructions: %+.1f%%\n\n", changes.size(),
              percent(std::exp(log_sum / static_cast<double>(changes.size()))));
}

void print_totals(const std::vector<Change>& changes) {
  std::printf("%-12s %10s %10s %8s %7s %7s\n", "", "before", "after", "change", "helped", "hurt");
  for (const auto& [name, count] : counts) {
    size_t before = 0;
    size_t after = 0;
    size_t helped = 0;
    size_t hurt = 0;
    for (const Change& change : changes) {
      before += change.before.*count;
      after += change.after.*count;
      helped += change.after.*count < change.before.*count;
      hurt += change.after.*count > change.before.*count;
    }
    const double ratio = before == after ? 1 : static_cast<double>(after) / static_cast<double>(before);
    std::printf("%-12s %10zu %10zu %+7.1f%% %7zu %7zu\n", name, before, after, percent(ratio), helped, hurt);
  }
}

void compare(const std::string& first, const std::string& second, bool& ok) {
  const bool folders = is_folder(first);
  if (folders != is_folder(second) && kind_of_file(folders ? second : first) != FileKind::Missing) {
    usage_error("compare two files or two folders, not one of each");
  }
  const Modules before = read_modules(first, ok);
  const Modules after = read_modules(second, ok);
  warn_of_strays(first, before, after);
  warn_of_strays(second, after, before);
  const std::vector<Change> changes = pair_up(before, after);
  if (changes.empty()) {
    if (ok) print_diagnostic({.message = "the folders have no module in common"});
    ok = false;
    return;
  }
  if (folders) print_modules(changes);
  print_totals(changes);
}

}  // namespace

int stats_command(Arguments& arguments) {
  std::vector<std::string> inputs;
  arguments.required("INPUT", inputs, "A SPIR-V module or a folder of them; or two, before and after");
  arguments.parse();
  if (inputs.size() > 2) usage_error("stats takes one or two inputs");
  bool ok = true;
  if (inputs.size() == 1) {
    print_totals(read_modules(inputs[0], ok));
  } else {
    compare(inputs[0], inputs[1], ok);
  }
  return ok && std::fflush(stdout) == 0 ? 0 : exit_failure;
}

}  // namespace sheen::cli

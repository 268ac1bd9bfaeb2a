// How cost grows from NAME.1x.spv to NAME.10x.spv.

#include <filesystem>

#include "platform/files.h"
#include "reports.h"

namespace sheen::bench {
namespace {

std::string growth_cells(Tool tool, const std::string& small, const std::string& large, const Settings& settings) {
  const int repeat = 10 * settings.repeat;  // a ratio of two short times needs more runs than a mean over modules
  std::string output;
  const Cost before = cost_in_process(tool, settings.levels.front(), small, repeat, output);
  const Cost after = cost_in_process(tool, settings.levels.front(), large, repeat, output);
  return formatted("{:.2f} → {:.1f} ms, **{:.1f}×** | {:.2f} → {:.1f} MB, **{:.1f}×**", 1e3 * before.seconds,
                   1e3 * after.seconds, after.seconds / before.seconds, before.peak_bytes / 1e6, after.peak_bytes / 1e6,
                   after.peak_bytes / before.peak_bytes);
}

}  // namespace

void report_growth(const std::string& folder, const Settings& settings) {
  constexpr std::string_view ending = ".1x.spv";
  const std::vector<std::string> paths = files_under(folder, ending);
  print_line("| Shape | Sheen's time | Sheen's heap | spirv-opt's time | spirv-opt's heap |\n|---|---|---|---|---|");
  for (const std::string& path : paths) {
    const std::string stem = path.substr(0, path.size() - ending.size());
    const std::string small = read_file(path);
    const std::string large = read_file(stem + ".10x.spv");
    const std::string ours = growth_cells(Tool::Sheen, small, large, settings);
    print_line("| {} | {} | {} |", std::filesystem::path(stem).filename().string(), ours,
               settings.sheen_only ? "|" : growth_cells(Tool::Peer, small, large, settings));
  }
  print_line("");
}

}  // namespace sheen::bench

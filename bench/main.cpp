#include <algorithm>
#include <filesystem>

#include "programs/common/arguments.h"
#include "programs/common/messages.h"
#include "reports.h"
#include "support/error.h"

namespace sheen::bench {

std::vector<std::string> files_under(const std::string& folder, std::string_view ending) {
  std::vector<std::string> paths;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file() && entry.path().native().ends_with(ending)) paths.push_back(entry.path());
  }
  if (paths.empty()) fail("{} holds no files named *{}", folder, ending);
  std::ranges::sort(paths);
  return paths;
}

namespace {

struct Report {
  const char* flag;
  const char* help;
  void (*print)(const std::string& folder, const Settings& settings);
};

constexpr auto reports = std::to_array<Report>({
    {"--modules", "Compare time, memory and size on the modules under FOLDER", report_modules},
    {"--growth", "Compare each NAME.1x.spv with its NAME.10x.spv", report_growth},
    {"--specialize", "Time specialising each NAME.spv, to the values in NAME.set or its defaults",
     report_specialization},
    {"--permute", "Time the permutations of each NAME.frag beside glslc, from the PATH", report_permutations},
    {"--run", "Time each NAME.spv on lavapipe, dispatched as NAME.run says", report_run_time},
    {"--interpret", "Time each NAME.comp on the cpu device and on lavapipe", report_interpreter},
    {"--backend", "Time `backend` beside -O, or its growth on pairs as for --growth", report_lowering},
    {"--ray-tracing", "Time the example path tracer in FOLDER, and splitting", report_ray_tracing},
    {"--frames", "Sum the frames of the ray-tracing modules under FOLDER", report_frames},
});

void run(cli::Arguments& arguments) {
  Settings settings;
  std::array<std::string, reports.size()> folders;
  std::string level;
  std::string every = "1";
  std::string repeat = "3";
  for (size_t index = 0; index < reports.size(); ++index)
    arguments.option(reports[index].flag, "FOLDER", folders[index], reports[index].help);
  arguments.option("--plot", "FILE", settings.plot, "Draw the modules' times as SVG");
  arguments.option("--level", "O|Os", level, "Only this level (default: both for modules, O for the rest)");
  arguments.option("--every", "N", every, "Take every Nth module");
  arguments.option("--repeat", "N", repeat, "Take the best of N runs (default: 3)");
  arguments.flag("--heavy", settings.heavy_only, "Take only modules of 2,000 instructions or more");
  arguments.flag("--sheen-only", settings.sheen_only, "Leave spirv-opt out of --growth");
  arguments.flag("--gpu", settings.gpu, "For --run, use the system's Vulkan driver in place of lavapipe");
  arguments.parse();

  if (std::ranges::all_of(folders, &std::string::empty)) cli::usage_error("give a folder to measure; see --help");
  if (!level.empty() && level != "O" && level != "Os") cli::usage_error("--level takes O or Os");
  if (!level.empty()) settings.levels = {level == "O" ? Level::Speed : Level::Size};
  settings.every = static_cast<int>(std::max(cli::parse_count("--every", "modules", every), 1U));
  settings.repeat = static_cast<int>(std::max(cli::parse_count("--repeat", "runs", repeat), 1U));

  for (size_t index = 0; index < reports.size(); ++index) {
    if (!folders[index].empty()) reports[index].print(folders[index], settings);
  }
}

}  // namespace
}  // namespace sheen::bench

int main(int count, char** words) {
  using namespace sheen;
  return sheen::cli::exit_status_of([&] {
    cli::Arguments arguments("sheen-bench", "Measure Sheen beside spirv-opt",
                             {words + 1, static_cast<size_t>(count - 1)});
    bench::run(arguments);
    return 0;
  });
}

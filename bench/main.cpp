#include <algorithm>
#include <filesystem>

#include "cli/arguments.h"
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

int run(cli::Arguments& arguments) {
  Settings settings;
  std::string modules;
  std::string growth;
  std::string shaders;
  std::string kernels;
  std::string lowered;
  std::string path_tracer;
  std::string frames;
  std::string level;
  std::string every = "1";
  std::string repeat = "3";
  arguments.option("--modules", "FOLDER", modules, "Compare time, memory and size on the modules under FOLDER");
  arguments.option("--growth", "FOLDER", growth, "Compare each NAME.1x.spv with its NAME.10x.spv");
  arguments.option("--run", "FOLDER", shaders, "Time each NAME.spv on lavapipe, dispatched as NAME.run says");
  arguments.option("--interpret", "FOLDER", kernels, "Time each NAME.comp on the cpu device and on lavapipe");
  arguments.option("--backend", "FOLDER", lowered, "Time `backend` beside -O, or its growth on pairs as for --growth");
  arguments.option("--ray-tracing", "FOLDER", path_tracer, "Time the example path tracer in FOLDER, and splitting");
  arguments.option("--frames", "FOLDER", frames, "Sum the frames of the ray-tracing modules under FOLDER");
  arguments.option("--plot", "FILE", settings.plot, "Draw the modules' times as SVG");
  arguments.option("--level", "O|Os", level, "Only this level (default: both for modules, O for the rest)");
  arguments.option("--every", "N", every, "Take every Nth module");
  arguments.option("--repeat", "N", repeat, "Take the best of N runs (default: 3)");
  arguments.flag("--heavy", settings.heavy_only, "Take only modules of 2,000 instructions or more");
  arguments.flag("--sheen-only", settings.sheen_only, "Leave spirv-opt out of --growth");
  arguments.parse();

  const std::array folders{&modules, &growth, &shaders, &kernels, &lowered, &path_tracer, &frames};
  if (std::ranges::all_of(folders, &std::string::empty))
    cli::usage_error("give --modules, --growth, --run, --interpret, --backend, --ray-tracing or --frames");
  if (!level.empty() && level != "O" && level != "Os") cli::usage_error("--level takes O or Os");
  if (!level.empty()) settings.levels = {level == "O" ? Level::Speed : Level::Size};
  settings.every = static_cast<int>(std::max(cli::parse_count("--every", "modules", every), 1U));
  settings.repeat = static_cast<int>(std::max(cli::parse_count("--repeat", "runs", repeat), 1U));

  const bool complete = modules.empty() || report_modules(modules, settings);
  if (!growth.empty()) report_growth(growth, settings);
  if (!shaders.empty()) report_run_time(shaders, settings);
  if (!kernels.empty()) report_interpreter(kernels, settings);
  if (!lowered.empty()) report_lowering(lowered, settings);
  if (!path_tracer.empty()) report_ray_tracing(path_tracer, settings);
  if (!frames.empty()) report_frames(frames);
  return complete ? 0 : cli::exit_failure;
}

}  // namespace
}  // namespace sheen::bench

int main(int count, char** words) {
  using namespace sheen;
  try {
    cli::Arguments arguments("sheen-bench", "Measure Sheen beside spirv-opt",
                             {words + 1, static_cast<size_t>(count - 1)});
    return bench::run(arguments);
  } catch (const cli::Exit& exit) {
    return exit.status;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "sheen-bench: error: %s\n", error.what());
    return cli::exit_failure;
  }
}

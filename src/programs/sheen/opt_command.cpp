#include "api/batch/c_header.h"
#include "platform/files.h"
#include "programs/sheen/commands.h"
#include "programs/sheen/compile_flags.h"
#include "programs/sheen/run_jobs.h"

namespace sheen::cli {
namespace {

// After the output, since one input may have many. Standard output has no name.
std::string array_for(const Job& job, const std::string& given) try {
  const std::string& path = job.output == standard_stream ? job.input : job.output;
  if (given.empty() && path == standard_stream) usage_error("give --array NAME, since no file has a name for it");
  std::string array = given.empty() ? array_name_for(path.substr(folder_of(path).size())) : given;
  check_array_name(array);
  return array;
} catch (const CompileError& error) {
  usage_error(error.what());
}

}  // namespace

int opt_command(Arguments& arguments) {
  std::vector<std::string> inputs;
  std::string output;
  std::string output_folder;
  std::string threads = "0";
  BuildFlags build;
  bool is_header = false;
  std::string array;
  bool reports_moves = false;
  std::string moves;
  arguments.required("INPUT", inputs, "GLSL, SPIR-V, .spvasm or .sir files, folders of them, or - for standard input");
  arguments.option("-o,--output", "FILE", output, "The output of one input, or - for standard output");
  arguments.option("--out-dir", "FOLDER", output_folder, "The folder for the outputs of many inputs");
  arguments.option("-j,--jobs", "N", threads, "Compile N files at once (default: one for each core)");
  arguments.option("--depfile", "FILE", build.depfile, "List the files that were read, for Make or Ninja");
  arguments.repeated("--permute", "NAME=A,B", build.axes, "Compile every combination of macros, and write a manifest");
  arguments.flag("--header", is_header, "Write each module as an array in a header for C and C++");
  arguments.option("--array", "NAME", array, "The same, with this name for the array (default: after the output)");
  arguments.flag("--moves", reports_moves,
                 "Write what the passes moved where beside each output, as OUTPUT.moves.json");
  arguments.option("--moves-file", "FILE", moves, "The same for one input, to this file or - for standard output");
  CompileFlags flags(arguments);
  arguments.parse();

  const bool permutes = !build.axes.empty();
  if (permutes) take_axes(inputs, build.axes);
  if (output.empty() == output_folder.empty()) usage_error("give either -o FILE or --out-dir FOLDER");
  if (!output.empty() && inputs.size() > 1) usage_error("-o takes one input; for more, use --out-dir");
  if (permutes && !output.empty() && !output.ends_with(".json")) usage_error("with --permute, -o names a .json file");
  if (!array.empty() && output.empty()) usage_error("--array names one array; with --out-dir, use --header");
  is_header |= !array.empty();
  if (is_header && permutes) usage_error("--permute writes modules and a manifest, not headers");
  const unsigned count = parse_count("-j", "threads", threads);
  const Options options = flags.options(Level::Speed, format_for(output));
  if (is_header && options.format != Format::Spirv) usage_error("a header can hold only binary SPIR-V");
  if (!moves.empty() && output.empty()) usage_error("--moves-file names one file; with --out-dir, use --moves");
  reports_moves |= !moves.empty();
  if (reports_moves && (options.passes.empty() || permutes)) usage_error("--moves needs --passes, and no --permute");
  if (reports_moves && moves.empty() && output == standard_stream) usage_error("with -o -, give --moves-file FILE");

  Batch batch;
  if (output.empty()) {
    batch =
        is_header ? prepare_header_batch(inputs, output_folder) : prepare_batch(inputs, output_folder, options.format);
  } else {
    Job& job = batch.jobs.emplace_back(Job{inputs[0], output});
    if (is_header) job.array = array_for(job, array);
  }
  if (reports_moves) {
    for (Job& job : batch.jobs) job.moves = moves.empty() ? job.output + ".moves.json" : moves;
  }
  if (permutes) {
    for (Job& job : batch.jobs) job.output.replace(job.output.rfind('.'), std::string::npos, ".json");
  }
  return run_jobs(batch, options, count, build);
}

}  // namespace sheen::cli

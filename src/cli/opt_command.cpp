#include "cli/commands.h"
#include "cli/compile_flags.h"
#include "cli/run_jobs.h"

namespace sheen::cli {

int opt_command(Arguments& arguments) {
  std::vector<std::string> inputs;
  std::string output;
  std::string output_folder;
  std::string threads = "0";
  arguments.required("INPUT", inputs, "GLSL, SPIR-V, .spvasm or .sir files, folders of them, or - for standard input");
  arguments.option("-o,--output", "FILE", output, "The output of one input, or - for standard output");
  arguments.option("--out-dir", "FOLDER", output_folder, "The folder for the outputs of many inputs");
  arguments.option("-j,--jobs", "N", threads, "Compile N files at once (default: one for each core)");
  const CompileFlags flags(arguments);
  arguments.parse();

  if (output.empty() == output_folder.empty()) usage_error("give either -o FILE or --out-dir FOLDER");
  if (!output.empty() && inputs.size() > 1) usage_error("-o takes one input; for more, use --out-dir");
  const unsigned count = parse_count("-j", "threads", threads);
  const Options options = flags.options(Level::Speed, format_for(output));
  const Batch batch =
      output.empty() ? prepare_batch(inputs, output_folder, options.format) : Batch{.jobs = {{inputs[0], output}}};
  return run_jobs(batch, options, count);
}

}  // namespace sheen::cli

#include "programs/common/compile_workers.h"
#include "programs/common/messages.h"
#include "programs/sheen/commands.h"
#include "programs/sheen/compile_flags.h"
#include "sheen/link.h"

namespace sheen::cli {

int link_command(Arguments& arguments) {
  std::vector<std::string> inputs;
  std::string output_folder;
  LinkOptions linking;
  arguments.required("STAGE", inputs, "The shaders of one pipeline, in any order: GLSL, SPIR-V, .spvasm or .sir");
  arguments.option("--out-dir", "FOLDER", output_folder, "The folder for the linked shaders");
  arguments.flag("--pack", linking.pack, "Move the variables that remain into as few locations as they fit");
  CompileFlags flags(arguments);
  arguments.parse();
  if (output_folder.empty()) usage_error("give --out-dir FOLDER");
  const Options options = flags.options(Level::Speed, Format::Spirv);

  const Batch batch = prepare_batch(inputs, output_folder, options.format);
  print_diagnostics(batch.errors);
  if (!batch.errors.empty()) return exit_failure;
  std::vector<std::string> stages;
  for (const Job& job : batch.jobs) stages.push_back(job.input);
  return run_contained(stages, [&] { return print_messages(link_files(batch.jobs, options, linking)); });
}

}  // namespace sheen::cli


#include "cli/commands.h"
#include "cli/compile_flags.h"
#include "cli/messages.h"
#include "sheen/link.h"

namespace sheen::cli {

int link_command(Arguments& arguments) {
  std::vector<std::string> inputs;
  std::string output_folder;
  LinkOptions linking;
  arguments.required("STAGE", inputs, "The shaders of one pipeline, in any order: GLSL, SPIR-V, .spvasm or .sir");
  arguments.option("--out-dir", "FOLDER", output_folder, "The folder for the linked shaders");
  arguments.flag("--pack", linking.pack, "Move the variables that remain into as few locations as they fit");
  const CompileFlags flags(arguments);
  arguments.parse();
  if (output_folder.empty()) usage_error("give --out-dir FOLDER");
  const Options options = flags.options(Level::Speed, Format::Spirv);

  const Batch batch = prepare_batch(inputs, output_folder, options.format);
  const LinkResult result =
      batch.errors.empty() ? link_files(batch.jobs, options, linking) : LinkResult{.diagnostics = batch.errors};
  print_messages(result);
  return result.ok ? 0 : exit_failure;
}

}  // namespace sheen::cli

#include "programs/sheen/commands.h"
#include "programs/sheen/compile_flags.h"
#include "programs/sheen/run_jobs.h"

namespace sheen::cli {

int print_command(Arguments& arguments) {
  std::string input;
  arguments.required("INPUT", input, "A GLSL, SPIR-V, .spvasm or .sir file, or - for standard input");
  CompileFlags flags(arguments);
  arguments.parse();
  return run_jobs({.jobs = {{input, "-"}}}, flags.options(Level::Off, Format::Sir), 1);
}

}  // namespace sheen::cli

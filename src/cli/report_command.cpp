#include "cli/report_command.h"

#include <cstdio>

#include "cli/compile_flags.h"

namespace sheen::cli {

int report_command(Arguments& arguments, bool may_print, Result (*report)(const Job&, const Options&)) {
  Job job{.output = may_print ? "-" : ""};
  std::string stage;
  arguments.required("SHADER", job.input, "A GLSL, SPIR-V, .spvasm or .sir file, or - for standard input");
  arguments.option("-o,--output", "FILE", job.output, "The report, or - for standard output");
  arguments.option("--stage", "STAGE", stage, "Of GLSL: vert, frag, comp and so on (default: by pragma or extension)");
  const CompileFlags flags(arguments, CompileFlags::Purpose::Run);
  arguments.parse();
  if (job.output.empty()) usage_error("give -o FILE");
  Options options = flags.options(Level::Speed, Format::Spirv);
  options.glsl.stage = stage;
  if (const std::optional<Diagnostic> error = check_options(options)) usage_error(error->message);

  const Result result = report(job, options);
  std::fputs(result.trace.c_str(), stderr);
  for (const Diagnostic& diagnostic : result.diagnostics) std::fputs(to_string(diagnostic).c_str(), stderr);
  return result.ok ? 0 : exit_failure;
}

}  // namespace sheen::cli

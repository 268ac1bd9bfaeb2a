#include "programs/common/compile_workers.h"
#include "programs/common/messages.h"
#include "programs/sheen/commands.h"
#include "programs/sheen/compile_flags.h"
#include "sheen/explain.h"
#include "sheen/reflect.h"

namespace sheen::cli {
namespace {

int report_command(Arguments& arguments, bool may_print, Result (*report)(const Job&, const Options&)) {
  Job job{.output = may_print ? "-" : ""};
  arguments.required("SHADER", job.input, "A GLSL, SPIR-V, .spvasm or .sir file, or - for standard input");
  arguments.option("-o,--output", "FILE", job.output, "The report, or - for standard output");
  CompileFlags flags(arguments, CompileFlags::Purpose::Report);
  arguments.parse();
  if (job.output.empty()) usage_error("give -o FILE");
  const Options options = flags.options(Level::Speed, Format::Spirv);
  return run_contained({&job.input, 1}, [&] { return print_messages(report(job, options)); });
}

}  // namespace

int explain_command(Arguments& arguments) { return report_command(arguments, false, explain_file); }

int reflect_command(Arguments& arguments) { return report_command(arguments, true, reflect_file); }

}  // namespace sheen::cli

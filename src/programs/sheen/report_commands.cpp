#include "programs/common/compile_workers.h"
#include "programs/common/messages.h"
#include "programs/sheen/commands.h"
#include "programs/sheen/compile_flags.h"
#include "sheen/explain.h"
#include "sheen/reflect.h"
#include "sheen/summary.h"
#include "support/source_text.h"

namespace sheen::cli {
namespace {

void declare_files(Arguments& arguments, Job& job) {
  arguments.required("SHADER", job.input, "A GLSL, SPIR-V, .spvasm or .sir file, or - for standard input");
  arguments.option("-o,--output", "FILE", job.output, "The report, or - for standard output");
}

int run_report(const Job& job, const std::function<Result()>& report) {
  if (job.output.empty()) usage_error("give -o FILE");
  return run_contained({&job.input, 1}, [&] { return print_messages(report()); });
}

HostLanguage host_language(const std::string& word) {
  if (word == "c") return HostLanguage::C;
  if (word == "cpp") return HostLanguage::Cpp;
  if (word == "rust") return HostLanguage::Rust;
  usage_error(formatted("--emit takes json, c, cpp or rust, not '{}'", printable(word)));
}

}  // namespace

int explain_command(Arguments& arguments) {
  Job job;
  declare_files(arguments, job);
  CompileFlags flags(arguments, CompileFlags::Purpose::Report);
  arguments.parse();
  const Options options = flags.options(Level::Speed, Format::Spirv);
  return run_report(job, [&] { return explain_file(job, options); });
}

int reflect_command(Arguments& arguments) {
  Job job{.output = "-"};
  std::string format = "json";
  HostCode code;
  declare_files(arguments, job);
  arguments.option("--emit", "FORMAT", format, "Write json, or structs and constants in c, cpp or rust");
  arguments.option("--name", "NAME", code.name, "Their namespace, module or prefix (default: from the shader's name)");
  CompileFlags flags(arguments, CompileFlags::Purpose::Reflect);
  arguments.parse();
  const Options options = flags.options(Level::Speed, Format::Spirv);
  if (format == "json") {
    if (!code.name.empty()) usage_error("--name needs --emit=c, cpp or rust");
    return run_report(job, [&] { return reflect_file(job, options); });
  }
  code.language = host_language(format);
  return run_report(job, [&] { return host_structs_file(job, code, options); });
}

int summary_command(Arguments& arguments) {
  Job job{.output = "-"};
  declare_files(arguments, job);
  CompileFlags flags(arguments, CompileFlags::Purpose::Report);
  arguments.parse();
  const Options options = flags.options(Level::Speed, Format::Spirv);
  return run_report(job, [&] { return summarise_file(job, options); });
}

}  // namespace sheen::cli

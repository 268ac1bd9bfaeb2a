#include <cstdio>

#include "programs/common/compile_workers.h"
#include "programs/common/messages.h"
#include "programs/sheen/commands.h"
#include "programs/sheen/compile_flags.h"
#include "programs/sheen/run_jobs.h"
#include "sheen/batch.h"
#include "sheen/ray_tracing.h"

namespace sheen::cli {
namespace {

// The report makes way for a module on standard output.
bool print_report(const RayTracingResult& result, const std::string& output) {
  print_messages(result);
  std::FILE* const stream = output == "-" ? stderr : stdout;
  return std::fputs(result.report.c_str(), stream) >= 0 && std::fflush(stream) == 0 && result.ok;
}

}  // namespace

int rt_split_command(Arguments& arguments) {
  SplitRequest request;
  arguments.required("SHADER", request.shader, "A ray-tracing shader in GLSL, SPIR-V, .spvasm or .sir");
  arguments.option("-o,--output", "FILE", request.output, "Write the start and resume shaders, or with - print them");
  arguments.option("--entry", "NAME", request.entry_point, "The entry point, if there are several");
  CompileFlags flags(arguments);
  arguments.parse();
  const Format format = request.output == "-" ? Format::Sir : format_for(request.output);
  const Options options = flags.options(Level::Speed, format);
  refuse_binary_on_terminal(request.output, options.format);
  return run_contained({&request.shader, 1},
                       [&] { return print_report(split_shader(request, options), request.output); });
}

int rt_fuse_command(Arguments& arguments) {
  FuseRequest request;
  arguments.required("PIPELINE", request.description, "The pipeline's description, in JSON");
  arguments.option("-o,--output", "FILE", request.output, "The compute shader");
  arguments.option("--manifest", "FILE", request.manifest, "How to run it (default: beside it, as NAME.manifest.json)");
  CompileFlags flags(arguments);
  arguments.parse();
  if (request.output.empty()) usage_error("give -o FILE");
  const Options options = flags.options(Level::Speed, format_for(request.output));
  refuse_binary_on_terminal(request.output, options.format);
  return run_contained({&request.description, 1}, [&] {
    return print_report(fuse_pipeline(request, options), request.manifest == "-" ? "-" : request.output);
  });
}

}  // namespace sheen::cli

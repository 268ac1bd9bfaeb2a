#include "programs/common/compile_workers.h"
#include "programs/common/messages.h"
#include "programs/sheen/commands.h"
#include "programs/sheen/compile_flags.h"
#include "programs/sheen/run_jobs.h"
#include "sheen/specialize.h"

namespace sheen::cli {

int specialize_command(Arguments& arguments) {
  Job job;
  std::vector<std::string> settings;
  bool freeze = false;
  arguments.required("INPUT", job.input, "A shader in GLSL, SPIR-V, .spvasm or .sir, or - for standard input");
  arguments.option("-o,--output", "FILE", job.output, "The output, or - for standard output");
  arguments.repeated("--set", "ID_OR_NAME=VALUE", settings, "Fix a specialisation constant; commas part several", ',');
  arguments.flag("--freeze", freeze, "Fix the other constants at their defaults, rather than leave them symbolic");
  CompileFlags flags(arguments);
  arguments.parse();

  if (job.output.empty()) usage_error("give -o FILE");
  const Options options = flags.options(Level::Speed, format_for(job.output));
  if (!options.passes.empty() || options.keep_unknown) usage_error("--passes and --keep-unknown are for `sheen opt`");
  refuse_binary_on_terminal(job.output, options.format);
  std::vector<SpecValue> values;
  for (const std::string& setting : settings) {
    const size_t equals = setting.rfind('=');
    if (equals == std::string::npos) usage_error("--set takes ID_OR_NAME=VALUE, not '" + setting + "'");
    values.push_back({setting.substr(0, equals), setting.substr(equals + 1)});
  }
  const Unset unset = freeze ? Unset::TakeDefaults : Unset::StaySymbolic;
  return run_contained({&job.input, 1}, [&] { return print_messages(specialize_file(job, values, unset, options)); });
}

}  // namespace sheen::cli

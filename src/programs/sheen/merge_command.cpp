#include <algorithm>
#include <iterator>

#include "api/session/jobs.h"
#include "programs/common/compile_workers.h"
#include "programs/common/messages.h"
#include "programs/sheen/commands.h"
#include "programs/sheen/compile_flags.h"
#include "programs/sheen/run_jobs.h"
#include "sheen/merge.h"

namespace sheen::cli {

int merge_command(Arguments& arguments) {
  std::vector<std::string> paths;
  std::vector<std::string> renamings;
  Job job;
  MergeOptions merging;
  arguments.required("INPUT", paths, "The modules: GLSL, SPIR-V, .spvasm or .sir");
  arguments.option("-o,--output", "FILE", job.output, "The output, or - for standard output");
  arguments.repeated("--rename", "INPUT=NAME", renamings, "Give the one entry point of an input another name");
  arguments.flag("--library", merging.library, "Keep the exports, and the imports that nothing exports");
  arguments.option("--moves-file", "FILE", job.moves, "Write what was renamed or moved, as JSON");
  CompileFlags flags(arguments);
  arguments.parse();
  if (job.output.empty()) usage_error("give -o FILE");
  const Options options = flags.options(Level::Speed, format_for(job.output));
  if (options.keep_unknown) usage_error("--keep-unknown is for `sheen opt`");
  refuse_binary_on_terminal(job.output, options.format);

  std::vector<MergeInput> inputs;
  for (const std::string& path : paths) inputs.push_back({path});
  for (const std::string_view renaming : renamings) {
    const size_t equals = renaming.rfind('=');
    const auto input = std::ranges::find(inputs, renaming.substr(0, equals), &MergeInput::path);
    if (equals >= renaming.size() - 1 || input == inputs.end())
      usage_error(formatted("--rename takes one of the inputs, '=' and a name, not '{}'", renaming));
    input->entry_point = renaming.substr(equals + 1);
  }

  return run_contained(paths, [&] {
    Result result;
    attempt(result, "", [&] {
      refuse_source_as_output(job.output);
      std::vector<std::string> contents(inputs.size());
      for (size_t index = 0; index < inputs.size(); ++index) {
        check_moves_path({.input = paths[index], .output = job.output, .moves = job.moves});
        inputs[index].bytes = contents[index] = blaming(paths[index], [&] { return read_file(paths[index]); });
      }
      result = merge(inputs, options, merging);
      if (!result.ok) return;
      std::vector<std::string> sources;
      for (const MergeInput& input : inputs)
        std::ranges::copy(sources_of(input.path, input.bytes, result), std::back_inserter(sources));
      write_files_sparing(sources, files_of(job, result));
    });
    return print_messages(result);
  });
}

}  // namespace sheen::cli

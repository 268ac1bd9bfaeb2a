#include <algorithm>
#include <map>
#include <set>

#include "api/batch/find_shaders.h"
#include "api/session/language.h"
#include "ir/stages.h"
#include "platform/files.h"
#include "sheen/batch.h"
#include "support/error.h"

namespace sheen {
namespace {

// x.spv and x.spvasm become x.spv; x.frag and x.frag.glsl become x.frag.spv.
std::string output_name(std::string_view input, Format format) {
  if (language_from_path(input) && !find_stage(extension_of(input))) input = without_extension(input);
  if (format == Format::Sir) return std::string(input) + ".sir";
  return std::string(input) + (format == Format::Spirv ? ".spv" : ".spvasm");
}

}  // namespace

Batch prepare_batch(std::span<const std::string> inputs, const std::string& output_folder, Format format) {
  Batch batch;
  std::map<std::string, std::string> input_by_output;
  std::set<std::string> folders;
  const auto refuse = [&](const std::string& input, const std::string& message) {
    batch.errors.push_back({.file = input, .message = message});
  };
  const auto add_file = [&](const std::string& input, std::string_view name) {
    const std::string output = joined_path(output_folder, output_name(name, format));
    const auto [owner, is_new] = input_by_output.try_emplace(comparable_path(output), input);
    if (owner->second != input) refuse(input, formatted("{} is already the output of {}", output, owner->second));
    if (!is_new) return;
    // If this fails, so does the job, with the cause.
    if (const auto [folder, is_first] = folders.emplace(folder_of(output)); is_first) make_folders(*folder);
    batch.jobs.push_back({input, output});
  };
  for (const std::string& input : inputs) {
    if (input == standard_stream) {
      refuse(input, "standard input has no name to give its output; use -o");
    } else if (is_folder(input)) {
      for (const std::string& shader : find_shaders(input, output_folder, batch.errors))
        add_file(joined_path(input, shader), shader);
    } else {
      add_file(input, file_name_of(input));
    }
  }
  return batch;
}

}  // namespace sheen

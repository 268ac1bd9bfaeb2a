#include <algorithm>
#include <map>
#include <set>

#include "api/session/language.h"
#include "external/glslang/stage.h"
#include "platform/files.h"
#include "sheen/batch.h"
#include "support/error.h"
#include "support/source_text.h"

namespace sheen {
namespace {

// x.spv and x.spvasm become x.spv; x.frag and x.frag.glsl become x.frag.spv.
std::string output_name(std::string_view input, Format format) {
  if (language_from_path(input) && !find_stage(extension_of(input))) input = without_extension(input);
  if (format == Format::Sir) return std::string(input) + ".sir";
  return std::string(input) + (format == Format::Spirv ? ".spv" : ".spvasm");
}

// A .glsl file that names no stage is there to be included. HLSL beside GLSL is mostly for another compiler.
bool is_shader(const std::string& path) {
  const std::optional<Language> language = language_from_path(path);
  if (language == Language::Hlsl) return false;
  if (language != Language::Glsl || stage_from_path(path)) return language.has_value();
  try {
    return stage_from_pragma(clean_text(read_file(path))).has_value();
  } catch (const CompileError&) {
    return true;  // its job will say what is wrong
  }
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
      auto [shaders, unread] = list_files(input, output_folder);
      for (const auto& [folder, cause] : unread) refuse(folder, formatted("cannot read: {}", cause));
      std::erase_if(shaders, [&](const std::string& file) { return !is_shader(joined_path(input, file)); });
      if (shaders.empty()) refuse(input, "the folder holds no shaders");
      for (const std::string& shader : shaders) add_file(joined_path(input, shader), shader);
    } else {
      add_file(input, file_name_of(input));
    }
  }
  return batch;
}

}  // namespace sheen

#include <algorithm>
#include <filesystem>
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

namespace fs = std::filesystem;

// x.spv and x.spvasm become x.spv; x.frag and x.frag.glsl become x.frag.spv.
std::string output_name(std::string_view input, Format format) {
  if (language_from_path(input) && (extension_of(input) == "glsl" || !stage_from_path(input))) {
    input = without_extension(input);
  }
  if (format == Format::Sir) return std::string(input) + ".sir";
  return std::string(input) + (format == Format::Spirv ? ".spv" : ".spvasm");
}

// A .glsl file that names no stage is there to be included.
bool is_shader(const std::string& path) {
  const std::optional<Language> language = language_from_path(path);
  if (language != Language::Glsl || stage_from_path(path)) return language.has_value();
  try {
    return stage_from_pragma(clean_text(read_file(path))).has_value();
  } catch (const CompileError&) {
    return true;  // its job will say what is wrong
  }
}

class Planner {
 public:
  Planner(const std::string& output_folder, Format format) : output_folder_(output_folder), format_(format) {}

  void add(const std::string& input) {
    std::error_code ignored;
    if (input == standard_stream) {
      refuse(input, "standard input has no name to give its output; use -o");
    } else if (fs::is_directory(input, ignored)) {
      add_folder(input);
    } else {
      add_file(input, fs::path(input).filename());
    }
  }

  Batch finish() && { return std::move(batch_); }

 private:
  void add_folder(const fs::path& root) {
    auto [shaders, unread] = list_files(root, output_folder_);
    for (const auto& [folder, cause] : unread) refuse(folder, formatted("cannot read: {}", cause));
    std::erase_if(shaders, [&](const std::string& file) { return !is_shader(root / file); });
    if (shaders.empty()) refuse(root, "the folder holds no shaders");
    for (const std::string& shader : shaders) add_file(root / shader, shader);
  }

  void add_file(const std::string& input, const std::string& name) {
    const fs::path output = output_folder_ / output_name(name, format_);
    const auto [owner, is_new] = input_by_output_.try_emplace(output, input);
    if (!is_new) {
      if (owner->second != input)
        refuse(input, formatted("{} is already the output of {}", owner->first, owner->second));
      return;
    }
    if (std::string folder = output.parent_path(); folders_.insert(folder).second) {
      // If this fails, so does the job, with the cause.
      std::error_code ignored;
      fs::create_directories(folder, ignored);
    }
    batch_.jobs.push_back({input, output});
  }

  void refuse(const std::string& input, const std::string& message) {
    batch_.errors.push_back({.file = input, .message = message});
  }

  fs::path output_folder_;
  Format format_;
  std::map<std::string, std::string> input_by_output_;
  std::set<std::string> folders_;
  Batch batch_;
};

}  // namespace

Batch prepare_batch(std::span<const std::string> inputs, const std::string& output_folder, Format format) {
  Planner planner(output_folder, format);
  for (const std::string& input : inputs) planner.add(input);
  return std::move(planner).finish();
}

}  // namespace sheen

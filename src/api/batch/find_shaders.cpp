#include "api/batch/find_shaders.h"

#include "api/session/language.h"
#include "external/glslang/stage.h"
#include "platform/files.h"
#include "support/error.h"
#include "support/source_text.h"

namespace sheen {
namespace {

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

std::vector<std::string> find_shaders(const std::string& folder, const std::string& except,
                                      std::vector<Diagnostic>& errors) {
  auto [shaders, unread] = list_files(folder, except);
  for (const auto& [name, cause] : unread)
    errors.push_back({.file = name, .message = formatted("cannot read: {}", cause)});
  std::erase_if(shaders, [&](const std::string& file) { return !is_shader(joined_path(folder, file)); });
  if (shaders.empty()) errors.push_back({.file = folder, .message = "the folder holds no shaders"});
  return shaders;
}

}  // namespace sheen

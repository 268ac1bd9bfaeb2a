#include "compat/glslc/file_names.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "platform/files.h"
#include "support/error.h"

namespace sheen::glslc {
namespace {

// In the current folder: a.frag gives a.frag.spv, but a.glsl, a.mesh and a.rgen give a.spv.
std::string name_after(std::string_view input, Mode mode) {
  constexpr std::array kept{".vert", ".tesc", ".tese", ".geom", ".frag", ".comp"};
  if (std::ranges::none_of(kept, [&](const char* extension) { return input.ends_with(extension); }))
    input = input.substr(0, input.rfind('.'));
  input.remove_prefix(input.find_last_of("/\\") + 1);
  return std::string(input) + (mode == Mode::Disassemble ? ".spvasm" : ".spv");
}

}  // namespace

FileNames file_names(const CommandLine& line, const Input& input) {
  if (input.is_assembly() && line.mode > Mode::Compile) return {};
  const bool preprocesses = line.mode >= Mode::Preprocess;
  FileNames names{.output = line.output,
                  .target = line.output.empty() || preprocesses ? name_after(input.path, line.mode) : line.output};
  if (names.output.empty()) names.output = preprocesses ? "-" : line.mode == Mode::Link ? "a.spv" : names.target;
  if (line.also_dependencies) names.depfile = line.depfile.empty() ? names.target + ".d" : line.depfile;
  return names;
}

void refuse_clashing_files(const CommandLine& line) {
  if (line.inputs.size() == 1) return;
  std::set<std::string> inputs;
  for (const Input& input : line.inputs) {
    if (kind_of_file(input.path) != FileKind::Missing) inputs.insert(resolved_path(input.path));
  }
  std::map<std::string, const Input*> writers;
  for (const Input& input : line.inputs) {
    const FileNames names = file_names(line, input);
    for (const std::string& path : {names.output, names.depfile}) {
      if (path.empty() || path == standard_stream) continue;
      const Input& first = *writers.emplace(comparable_path(path), &input).first->second;
      if (first != input)
        fail("{} and {} would both be written to {}; compile each with -o", first.path, input.path, path);
      if (inputs.contains(resolved_path(path))) fail("will not write over an input, {}", path);
    }
  }
}

}  // namespace sheen::glslc

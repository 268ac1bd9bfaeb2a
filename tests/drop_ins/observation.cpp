#include "drop_ins/observation.h"

#include <sys/wait.h>

#include <algorithm>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "platform/files.h"
#include "sheen/reflect.h"
#include "spirv/bytes.h"
#include "support/format.h"
#include "support/source_text.h"

namespace sheen::test {
namespace {

namespace fs = std::filesystem;

std::string describe_module(const std::string& path, const std::string& module) {
  const Result valid = compile(path, module, {.level = Level::Off, .validate = true});
  const Result reflected = reflect(path, module, {.level = Level::Off});
  if (!reflected.ok) return "unreadable: " + reflected.diagnostics.back().message;
  nlohmann::json interface = nlohmann::json::parse(reflected.output);
  std::sort(interface["bindings"].begin(), interface["bindings"].end());  // the order of declarations means nothing
  return formatted("{}\n{}", valid.ok ? formatted("valid SPIR-V {:#x}", words_in(valid.output)[1]) : "not for Vulkan",
                   interface.dump(1));
}

// What surrounds the words, and the layout of the first two lines of them.
std::string describe_c_source(const std::string& text) {
  constexpr size_t word_size = 10;
  const size_t start = text.find("0x07230203");
  std::string module;
  std::string layout;
  size_t end = start;
  for (size_t at = start; at != std::string::npos; at = text.find("0x", end)) {
    if (module.size() < 16 * sizeof(uint32_t)) layout += text.substr(end, at - end) + "word";
    const auto word = static_cast<uint32_t>(std::stoul(text.substr(at, word_size), nullptr, 16));
    module.append(reinterpret_cast<const char*>(&word), sizeof(word));
    end = at + word_size;
  }
  return text.substr(0, start) + layout + "..." + text.substr(end) + describe_module("a.spv", module);
}

// Preprocessors differ in how they say where a line came from.
std::string describe_text(std::string_view text) {
  std::string kept;
  while (!text.empty()) {
    std::string line(take_line(text));
    if (line.starts_with("#line") || line.starts_with("#extension GL_GOOGLE_include_directive")) continue;
    std::erase(line, ' ');
    kept += line.empty() ? "" : line + '\n';
  }
  return kept;
}

}  // namespace

std::string describe(const std::string& bytes) {
  if (bytes.starts_with("\x03\x02\x23\x07")) return describe_module("a.spv", bytes);
  if (bytes.starts_with("; SPIR-V")) return "assembly of " + describe_module("a.spvasm", bytes);
  if (bytes.find("0x07230203") != std::string::npos) return describe_c_source(bytes);
  return bytes.empty() ? "" : "text: " + describe_text(bytes);
}

Observation observe(const std::string& command, const fs::path& folder) {
  const std::string copy = folder.string() + "-run";
  fs::copy(folder, copy, fs::copy_options::recursive);
  const std::string script = formatted("cd '{0}' && exec </dev/null >'{0}.out' 2>'{0}.err' && {1}", copy, command);
  const int ending = std::system(script.c_str());  // NOLINT(bugprone-command-processor): its purpose

  Observation seen{.status = WIFEXITED(ending) ? WEXITSTATUS(ending) : -1,
                   .output = describe(read_file(copy + ".out")),
                   .errors = read_file(copy + ".err")};
  for (const std::string& name : list_files(copy).files) {
    const std::string bytes = read_file((fs::path(copy) / name).string());
    if (!fs::exists(folder / name) || read_file((folder / name).string()) != bytes) seen.files[name] = describe(bytes);
  }
  fs::remove_all(copy);
  return seen;
}

}  // namespace sheen::test

// Compiles one shader in memory. Errors are values, and any number of threads may compile at once.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sheen/diagnostic.h"
#include "sheen/lowering.h"
#include "sheen/passes.h"

namespace sheen {

enum class Format : uint8_t { Spirv, SpirvAssembly, Sir };

// Which front end compiles GLSL. With Sheen, what only glslang can compile is an error that names the cause.
enum class FrontEnd : uint8_t { Automatic, Sheen, Glslang };

enum class Warnings : uint8_t { Report, Hide, AreErrors };

struct GlslOptions {
  std::string stage;  // such as "frag"; by default from `#pragma shader_stage(...)`, or else the file's name
  std::vector<std::string> include_folders;
  std::vector<std::string> defines;  // "NAME" or "NAME=VALUE"; the last for a name wins
  bool debug_info = false;
  std::vector<std::string> undefines;  // names whose `defines` do not count
  FrontEnd front_end = FrontEnd::Automatic;
};

// Device features that the validator may assume.
struct LayoutRules {
  bool relaxed_block = false;
  bool uniform_buffer_standard = false;
  bool scalar_block = false;
  bool workgroup_scalar_block = false;
  bool skip_block = false;  // do not check layouts at all
};

// docs/guide/command-line.md describes each option under the name of its flag.
struct Options {
  Level level = Level::Speed;
  std::vector<std::string> passes;  // if not empty, these run in place of the level's
  Format format = Format::Spirv;
  std::string target_env;  // such as "vulkan1.3"
  bool exact_float = false;
  bool strip_debug = false;
  bool keep_unknown = false;
  bool validate = false;
  bool verify = false;
  LayoutRules layout;
  GlslOptions glsl;
  LoweringOptions lowering;  // it has no flags

  // For looking inside. What they check and print may change.
  bool check_passes = false;
  bool time_passes = false;
  std::vector<std::string> print_after;  // names of passes, or "all"

  Warnings warnings = Warnings::Report;
};

struct Result {
  bool ok = false;
  std::string output;                   // bytes, in Options::format
  std::vector<Diagnostic> diagnostics;  // warnings, then at least one error unless ok
  std::string trace;                    // for people to read: what print_after, time_passes and verify have to say
  std::string reproducer;               // if verify found a difference: .sir text that shows it
  std::vector<std::string> includes;    // the files that were read for `#include`, sorted
};

// The error that these options would give on any input, if there is one.
std::optional<Diagnostic> check_options(const Options& options);

// `input` is SPIR-V, SPIR-V assembly, .sir or GLSL. `path` is not opened: it names the input in messages, its extension
// tells the language and stage of text, and `#include` looks beside it.
Result compile(std::string_view path, std::string_view input, const Options& options = {});

std::string_view version();

}  // namespace sheen

// Compiles one shader in memory. Errors are values, and any number of threads may compile at once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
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

// With Automatic, the file's name tells. HLSL needs glslang.
enum class SourceLanguage : uint8_t { Automatic, Glsl, Hlsl };

struct IncludeRequest {
  std::string_view name;      // between the quotes or angle brackets
  std::string_view includer;  // the path of the file that holds the directive
  bool quoted = false;        // "name", and not <name>
  size_t depth = 1;           // 1 for a directive in the shader itself
};

struct IncludeAnswer {
  std::string path;  // names the file in messages, and is the includer of what it includes; empty for an error
  std::string text;
  std::string error;  // why there is no such file
};

// Called for each `#include` that is reached, on the thread that compiles. The source may be read more than once.
using IncludeCallback = std::function<IncludeAnswer(const IncludeRequest&)>;

struct GlslOptions {
  std::string stage;  // such as "frag"; by default from `#pragma shader_stage(...)`, or else the file's name
  std::vector<std::string> include_folders;
  std::vector<std::string> defines;  // "NAME" or "NAME=VALUE"; the last for a name wins
  bool debug_info = false;
  std::vector<std::string> undefines;  // names whose `defines` do not count
  FrontEnd front_end = FrontEnd::Automatic;
  IncludeCallback includer;     // if set, it finds every include, and no file is opened
  std::string limits;           // the device's, such as "MaxDrawBuffers 4 MaxClipDistances 6"; the last for a name wins
  bool auto_bindings = false;   // for resources that the source gives no binding
  bool auto_locations = false;  // likewise, for inputs and outputs
  bool all_errors = false;      // glslang goes on after its first error, as Sheen's own front end always does
  std::string entry_point;      // its name in the module, and in HLSL the function's too; by default "main"
  SourceLanguage language = SourceLanguage::Automatic;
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
  std::string moves;                    // if ok and Options::passes names any: what they moved where, as JSON
};

// The error that these options would give on any input, if there is one.
std::optional<Diagnostic> check_options(const Options& options);

// `input` is SPIR-V, SPIR-V assembly, .sir or GLSL. `path` is not opened: it names the input in messages, its extension
// tells the language and stage of text, and `#include` looks beside it.
Result compile(std::string_view path, std::string_view input, const Options& options = {});

std::string_view version();

}  // namespace sheen

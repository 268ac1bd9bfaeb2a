// glslang's command line. docs/guide/drop-ins.md has the table.
#pragma once

#include <span>

#include "external/glslang/job.h"
#include "glsl/extras.h"
#include "ir/stages.h"
#include "sheen/compile.h"
#include "support/error.h"
#include "support/help.h"

namespace sheen::glslang_cli {

struct Input {
  std::string path;  // "-" for --stdin
  Stage stage = Stage::Vertex;

  std::string name() const { return path == "-" ? "stdin" : path; }
};

struct CommandLine {
  std::string answer;  // to --version or -c, which need no inputs
  std::vector<Input> inputs;
  std::string limits_file;
  Options options;
  GlslExtras extras;
  GlslangJob job;
  bool has_preamble_text = false;  // and not only macros

  std::string output;      // empty to name each module after its stage
  std::string array_name;  // of --vn
  std::string depfile;
  bool as_hex = false;
  bool validates = false;
  bool disassembles = false;
  bool lists = false;  // -H

  bool is_quiet = false;              // names no files
  bool is_silent = false;             // prints no messages either
  std::vector<std::string> warnings;  // about the command line itself
};

// A mistake that glslang reports on standard output. It reports the others on standard error.
class UsageError : public CompileError {
 public:
  using CompileError::CompileError;
};

// Throws a CompileError for bad arguments, and a UsageError with the help as its message for -h.
CommandLine parse_command_line(std::span<char*> words);

Help help();

// As builds parse it. It is the version whose command line this is.
inline constexpr std::string_view followed_version = "11:16.6.0";
std::string version_text();

}  // namespace sheen::glslang_cli

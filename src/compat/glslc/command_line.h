// glslc's command line. docs/guide/drop-ins.md has the table.
#pragma once

#include <optional>
#include <span>

#include "glsl/extras.h"
#include "sheen/compile.h"
#include "support/help.h"

namespace sheen::glslc {

// Of those that are asked for, the latest here wins.
enum class Mode : uint8_t { Link, Compile, Disassemble, Preprocess, ListDependencies };

enum class Encoding : uint8_t { Binary, Numbers, CInitializer };

struct Input {
  std::string path;
  std::string stage;  // of the last -fshader-stage before it
  bool is_hlsl = false;
  std::string entry_point;  // of the last -fentry-point before it; only for HLSL

  bool is_assembly() const { return stage.empty() && path.ends_with(".spvasm"); }
  bool operator==(const Input& other) const = default;
};

struct CommandLine {
  std::string answer;  // to --help or the like, in which case nothing else is set
  std::vector<Input> inputs;
  Options options;
  GlslExtras extras;
  std::vector<GlslangExtras::ResourceBindings> hlsl_registers;  // kept apart, since GLSL has no registers
  Mode mode = Mode::Link;
  std::optional<Encoding> encoding;
  std::string output;
  bool also_dependencies = false;
  std::string depfile;
  std::string depfile_target;
  std::vector<std::string> limit_files;
  bool preserves_bindings = false;
  bool no_warnings = false;
  std::vector<std::string> warnings;  // about the command line itself
};

CommandLine default_command_line();
// Works out what follows from the settings together. Throws a CompileError for a bad one.
void settle(CommandLine& line);

// Throws a CompileError for bad arguments.
CommandLine parse_command_line(std::span<char*> words);

Help help();
// Builds take its first number for the version of glslc.
std::string version_text();

// "file:line: error: message" and a newline. It has no column, since editors' patterns would take one for the line.
std::string message_line(Diagnostic diagnostic);

// Compiles, preprocesses or assembles the text of an input. `name` is for messages.
Result translate_input(const CommandLine& line, const Input& input, const std::string& name, std::string_view source);

// Does what the command line asks for one of its inputs, and writes the files. It writes none for an input with errors.
Result compile_input(const CommandLine& line, const Input& input);
// The same if it needs neither glslang nor the assembler, which some inputs crash. If it does, nothing is done.
std::optional<Result> compile_input_safely(const CommandLine& line, const Input& input);

}  // namespace sheen::glslc

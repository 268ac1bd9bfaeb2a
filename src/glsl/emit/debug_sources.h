#pragma once

#include <map>
#include <string_view>

#include "glsl/compilation.h"
#include "ir/constants.h"
#include "ir/strings.h"

namespace sheen::glsl {

namespace debug_flags {
inline constexpr uint32_t is_public = 3;
inline constexpr uint32_t is_local = 4;
inline constexpr uint32_t is_definition = 8;
inline constexpr uint32_t is_forward_declaration = 16;
}  // namespace debug_flags

// The source files as debug information names them, and the means to declare more of it.
class DebugSources {
 public:
  struct Line {
    Id file;  // a DebugSource, or else a String
    uint32_t number;
  };

  DebugSources(const Compilation& compilation, Shader& shader);

  bool is_full() const { return compilation_.debug_level == DebugLevel::Full; }
  bool is_for_lint() const { return compilation_.extras.switches.for_lint; }
  Line line_of(Location location);
  // What an instruction records. Only lint gets a column.
  SourceLocation place_of(Location location);
  Id unit() const { return unit_; }
  // Gives the shader's OpSource the main file's name and text, and adds one for each other file.
  void add_source_notes();

  Id void_type() { return shader_.intern(Op::TypeVoid); }
  Id declare(Op op, Ids operands) { return shader_.add_global(op, void_type(), operands); }
  Id number(uint32_t value) { return uint_constant(shader_, value); }
  Id truth() { return bool_constant(shader_, true); }
  Id string(std::string_view text) { return shader_.intern(Op::String, {}, {}, string_words(text)); }

 private:
  Id declare_file(std::string_view path, std::string_view text);

  const Compilation& compilation_;
  Shader& shader_;
  std::map<std::string_view, Id> files_;
  Id main_file_;
  Id unit_;
};

}  // namespace sheen::glsl

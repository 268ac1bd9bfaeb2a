// Writes shaders that call overloads from the table of built-in functions.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "glsl/builtins/table.h"

namespace sheen::testing {

struct Variant {
  std::string target;
  bool vulkan_memory_model = false;  // and volatile memory, which shows in the operands
  bool mediump = false;
};

// Whether a CallWriter can make up the arguments. Cooperative matrices and the like have tests of their own.
bool can_write_call(const glsl::Overload& overload);

class CallWriter {
 public:
  // For overloads of this section.
  CallWriter(const glsl::Section& section, Variant variant);

  // The arguments come from buffers and the results go to them, after a mark with the call's number.
  void add(const glsl::Overload& overload);

  const std::vector<std::string>& calls() const { return calls_; }
  std::string stage() const;
  std::string source() const;

 private:
  std::string type_of(const glsl::BuiltinParameter& parameter);
  std::string declare(const std::string& name, const std::string& declaration);
  std::string element(const glsl::BuiltinParameter& parameter, size_t index);
  std::string resource(const glsl::BuiltinParameter& parameter);
  std::string argument(const glsl::Overload& overload, size_t index);

  Variant variant_;
  Stage stage_;
  glsl::Names names_;
  glsl::TypeTable types_;
  std::set<std::string> extensions_;
  std::set<std::string> declared_;
  std::string declarations_;
  std::vector<std::string> calls_;
};

}  // namespace sheen::testing

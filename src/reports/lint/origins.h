#pragma once

#include <string>
#include <vector>

#include "ir/shader.h"

namespace sheen::linting {

// Leads from code that passes have inlined and rewritten back to the code as it was read. It makes each instruction the
// `scope` of its own location, which passes hand on to whatever they make of it, and which makes the inliner record
// calls. So the shader can no longer be written.
class Origins {
 public:
  explicit Origins(Shader& shader);

  // It may have been removed since, but keeps its name and its location.
  Id original(Id id) const { return shader_[shader_[id].location()].scope; }
  // The original calls that `id` was inlined through, from the innermost.
  std::vector<Id> calls_to(Id id) const;
  Id function_of(Id id) const { return facts_.get(original(id)).function; }
  // For a Load, the variable or parameter that it read. For a call, its callee.
  Id subject_of(Id id) const { return facts_.get(original(id)).subject; }

  // For a nameless variable that a front end made to pass an argument: the parameter.
  Id parameter_for(Id variable) const { return facts_.get(variable).parameter; }

 private:
  struct Facts {
    Id function;
    Id subject;
    Id parameter;
  };

  void stamp(Id id);
  void note_arguments(const Inst& call);
  void locate_variable(Id variable, const Inst& description);

  Shader& shader_;
  SideTable<Facts> facts_;
};

// Such as "'color'" or "gl_FragCoord": what the source calls a variable, a parameter or a function.
std::string quoted_name(const Shader& shader, Id id, std::string_view if_nameless = "a variable");

}  // namespace sheen::linting

// What the interface passes share: finding the code that uses a variable, and pointing it at another.
#pragma once

#include <vector>

#include "ir/builder.h"
#include "passes/edit/pass_context.h"

namespace sheen {

// An instruction other than an access chain that takes a pointer into a variable.
struct VariableUse {
  Id user;
  Id pointer;
  std::vector<Id> indices;  // all the way from the variable
  Flags flags;              // NonUniform, if any step is
};

// The users of each value when this was made, without debug information.
class UserLists {
 public:
  explicit UserLists(Shader& shader);

  const std::vector<Id>& users(Id value) const { return users_.get(value); }
  std::vector<VariableUse> uses_of(Id variable) const;
  // Whether the pointer, or a resource that is loaded through it, goes on to a call, a variable or a choice.
  bool is_passed_on(const VariableUse& use) const;

 private:
  const Shader& shader_;
  SideTable<std::vector<Id>> users_;
};

// Inlines the functions that take these variables, and promotes the local variables that hold them, if there are any.
// Throws a CompileError if one is still passed on afterwards. It makes no difference to what the shader does.
void expose_uses(PassContext& context, Ids variables);

// A pointer into `variable`; the variable itself without indices.
Id pointer_into(Builder& builder, Id variable, Ids indices, Flags flags = {});
void redirect_use(Shader& shader, const VariableUse& use, Id variable, Ids indices);
// Turns a CopyMemory into a Load, and a Store in its place.
void split_copy(Shader& shader, Id copy);
// Removes the pointers and handles that nothing uses any more.
void remove_abandoned_accesses(Shader& shader);

// The entry point's own function comes first.
std::vector<Id> functions_reached_by(Shader& shader, Id entry_point);
// The global variables that its code names, in the order of their ids.
std::vector<Id> variables_used_by(Shader& shader, Id entry_point);

}  // namespace sheen

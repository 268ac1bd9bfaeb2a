// Repairs descriptors that Vulkan cannot have. Those that nothing uses are dropped, a counter gets its layout, and a
// struct of resources becomes a descriptor for each member, with the consecutive bindings that DXC reserves for them.
#include <algorithm>
#include <iterator>
#include <vector>

#include "analysis/memory.h"
#include "ir/annotations.h"
#include "ir/walk.h"
#include "passes/interface/descriptors.h"
#include "passes/legalize/illegal.h"
#include "passes/legalize/legalize.h"

namespace sheen {
namespace {

constexpr uint32_t most_parts = 4096;

// The resources in a type, or 0 if it holds anything else or too many.
uint32_t binding_count(const Shader& shader, Id type) {
  SmallVector<Id> parts{type};
  uint32_t count = 0;
  for (size_t next = 0; next < parts.size(); ++next) {
    const Id part = parts[next];
    const uint32_t elements = element_count(shader, part);
    if (!holds_resource(shader, part) || parts.size() + elements > most_parts) return 0;
    for (uint32_t index = 0; index < elements; ++index) parts.push_back(element_type(shader, part, index));
    count += elements == 0 ? 1 : 0;
  }
  return count;
}

std::vector<Id> declare_members(Shader& shader, Id variable, Id type) {
  std::vector<Id> members;
  uint32_t offset = 0;
  for (uint32_t index = 0; index < element_count(shader, type); ++index) {
    members.push_back(declare_descriptor_part(shader, variable, index, offset));
    offset += binding_count(shader, element_type(shader, type, index));
  }
  return members;
}

bool split(Shader& shader, Id variable, const std::vector<Id>& users) {
  const Id type = held_type(shader, variable);
  const auto names_member = [&](Id user) {
    const Inst& inst = shader[user];
    return is_access_chain(inst.op) && inst.operands().size() > 1 &&
           constant_index(shader, inst.operand(1)).value_or(~0U) < element_count(shader, type);
  };
  if (binding_count(shader, type) == 0 || !std::ranges::all_of(users, names_member)) return false;
  const std::vector<Id> members = declare_members(shader, variable, type);
  for (const Id chain : users) {
    SmallVector<Id> operands(indices_of(shader[chain]));
    operands[0] = members[constant_index(shader, operands[0]).value_or(0)];
    shader.set_operands(chain, operands);
  }
  shader.remove(variable);
  return true;
}

std::vector<Id> users_of(Shader& shader, Id variable) {
  std::vector<Id> users;
  for_each_in_shader(shader, [&](Id id) {
    if (!shader[id].has(Trait::Weak) && std::ranges::count(shader[id].operands(), variable) > 0) users.push_back(id);
  });
  return users;
}

}  // namespace

bool repair_descriptors(PassContext& context) {
  Shader& shader = context.shader;
  std::vector<Id> variables;
  std::ranges::copy_if(shader.globals, std::back_inserter(variables), [&](Id id) {
    return shader.op(id) == Op::Variable && (is_resource_struct(shader, id) || is_counter_without_layout(shader, id));
  });
  bool progress = false;
  for (const Id variable : variables) {
    const std::vector<Id> users = users_of(shader, variable);
    if (users.empty()) {
      shader.remove(variable);
    } else if (is_counter_without_layout(shader, variable)) {
      set_member_offset(shader, held_type(shader, variable), 0, 0);
    } else if (!split(shader, variable, users)) {
      continue;
    }
    progress = true;
  }
  return progress;
}

}  // namespace sheen

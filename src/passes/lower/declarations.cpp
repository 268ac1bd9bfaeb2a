#include "passes/lower/declarations.h"

#include <algorithm>
#include <ranges>

#include "ir/annotations.h"
#include "ir/builder.h"
#include "ir/constants.h"
#include "ir/walk.h"

namespace sheen {

Modes mode_bit(const Shader& shader, Id root) {
  switch (mode_of(shader, root)) {
    case Mode::Function:
    case Mode::Private: return modes::local;
    case Mode::Input: return modes::input;
    case Mode::Output: return modes::output;
    case Mode::Uniform: {
      const Id block = without_array_levels(shader, held_type(shader, root));
      return has_decoration(shader, block, spv::Decoration::BufferBlock) ? modes::storage : modes::uniform;
    }
    case Mode::StorageBuffer: return modes::storage;
    case Mode::PushConstant: return modes::push_constant;
    case Mode::Workgroup: return modes::shared;
    case Mode::PhysicalStorageBuffer: return modes::physical;
    case Mode::UniformConstant: return modes::handle;
    default: return modes::other;
  }
}

std::vector<Id> global_variables(const Shader& shader, Modes chosen) {
  std::vector<Id> variables;
  for (const Id id : shader.globals) {
    if (shader.op(id) == Op::Variable && (mode_bit(shader, id) & chosen) != 0) variables.push_back(id);
  }
  return variables;
}

bool is_built_in(const Shader& shader, Id id, spv::BuiltIn built_in) {
  return decoration_value(shader, id, spv::Decoration::BuiltIn) == static_cast<uint32_t>(built_in);
}

std::array<Id, 3> workgroup_size(Shader& shader, Id entry_function) {
  std::array<Id, 3> size;
  for (const Id id : shader.execution_modes) {
    const Inst& inst = shader[id];
    const auto mode = static_cast<spv::ExecutionMode>(inst.literal(0));
    for (size_t axis = 0; axis < 3 && inst.operand(0) == entry_function; ++axis) {
      if (mode == spv::ExecutionMode::LocalSize) size[axis] = uint_constant(shader, inst.literal(1 + axis));
      if (mode == spv::ExecutionMode::LocalSizeId) size[axis] = inst.operand(1 + axis);
    }
  }
  for (const Id id : shader.globals) {
    if (!shader[id].has(Trait::Constant) || !is_built_in(shader, id, spv::BuiltIn::WorkgroupSize)) continue;
    if (shader.op(id) == Op::SpecConstantOp || shader[id].operands().size() != 3) return {};
    std::ranges::copy(shader[id].operands(), size.begin());
  }
  const auto is_length = [&](Id id) { return shader.op(shader.type_of(id)) == Op::TypeInt; };
  return std::ranges::all_of(size, is_length) ? size : std::array<Id, 3>{};
}

std::vector<Id> entry_functions(const Shader& shader) {
  std::vector<Id> functions;
  for (const Id entry_point : shader.entry_points) functions.push_back(shader[entry_point].operand(0));
  std::ranges::sort(functions);
  functions.erase(std::ranges::unique(functions).begin(), functions.end());
  return functions;
}

Id start_of(const Shader& shader, Id function) { return after_params(shader, body_of(shader, function)); }

bool lists_variable(const Inst& entry_point, Id variable) {
  return std::ranges::find(entry_point.operands(), variable) != entry_point.operands().end();
}

Id add_global_variable(Shader& shader, Mode mode, Id type, Id initializer, Id like) {
  const Id variable = shader.add_global(Op::Variable, pointer_type(shader, mode, type),
                                        Ids(&initializer, initializer ? 1 : 0), {static_cast<uint32_t>(mode)});
  const auto is_listed = [&](Mode of) {
    return of == Mode::Input || of == Mode::Output || shader.version >= spirv_version(1, 4);
  };
  if (!is_listed(mode)) return variable;
  for (const Id entry_point : shader.entry_points) {
    if (!like || lists_variable(shader[entry_point], like)) shader.append_operand(entry_point, variable);
  }
  return variable;
}

std::vector<Id> store_initializer(Shader& shader, Id variable) {
  if (shader[variable].operands().empty()) return {};
  const Id value = shader[variable].operand(0);
  shader.truncate_operands(variable, 0);
  if (!shader.is_global(variable)) return {Builder(shader, shader[variable].next).store(variable, value)};
  std::vector<Id> stores;
  for (const Id function : entry_functions(shader)) {
    const bool applies = std::ranges::any_of(shader.entry_points, [&](Id id) {
      return shader[id].operand(0) == function &&
             (mode_of(shader, variable) == Mode::Private || lists_variable(shader[id], variable));
    });
    if (applies) stores.push_back(Builder(shader, start_of(shader, function)).store(variable, value));
  }
  return stores;
}

bool remove_unused_derefs(Shader& shader, Id function) {
  std::vector<Id> derefs;
  SideTable<bool> used;
  const auto use_operands = [&](const Inst& user) {
    for (const Id operand : user.operands()) used[operand] = true;
  };
  for_each_in_function(shader, function, [&](Id id) {
    const Inst& inst = shader[id];
    const bool derives = (inst.op >= Op::AccessChain && inst.op <= Op::PtrAccessChain) ||
                         inst.op == Op::ConvertUToPtr ||
                         ((inst.op == Op::Bitcast || inst.op == Op::CopyObject) && is_pointer(shader, inst.type));
    if (derives) {
      derefs.push_back(id);
    } else if (!inst.has(Trait::Weak)) {
      use_operands(inst);
    }
  });
  bool progress = false;
  for (const Id deref : std::views::reverse(derefs)) {
    used.get(deref) ? use_operands(shader[deref]) : shader.remove(deref);
    progress |= !used.get(deref);
  }
  return progress;
}

bool add_capability(Shader& shader, spv::Capability capability) {
  if (shader.has_capability(capability)) return false;
  shader.preamble.insert(shader.preamble.begin(),
                         shader.create(Op::Capability, {}, {}, {static_cast<uint32_t>(capability)}));
  return true;
}

}  // namespace sheen

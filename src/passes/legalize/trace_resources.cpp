// Goes back to the descriptor or input where a copy of it stands in: for a local variable that promotion could not
// remove, and for a part of a loaded array or struct. Also turns an Offset that has become constant into a ConstOffset.
#include <algorithm>
#include <ranges>
#include <vector>

#include "analysis/memory.h"
#include "ir/builder.h"
#include "ir/walk.h"
#include "passes/edit/repairs.h"
#include "passes/legalize/illegal.h"
#include "passes/legalize/legalize.h"

namespace sheen {
namespace {

// A deref of the unchanging memory that a value was loaded from, or none.
Id address_of(Builder& builder, Id value) {
  Shader& shader = builder.shader();
  SmallVector<Id> path;
  const Flags flags = shader[value].flags & Flag::NonUniform;
  for (; shader.op(value) == Op::CompositeExtract; value = shader.resolve(shader[value].operand(0))) {
    for (const uint32_t index : std::views::reverse(shader[value].literals()))
      path.push_back(uint_constant(shader, index));
  }
  if (shader.op(value) != Op::Load) return {};
  Id deref = shader.resolve(pointer_of(shader[value]));
  if (mode_of(shader, deref) != Mode::UniformConstant && mode_of(shader, deref) != Mode::Input) return {};
  if (!sheen::MemoryModel(shader).root(deref).immutable) return {};
  std::ranges::reverse(path);
  if (!path.empty()) deref = builder.access_chain(deref, path);
  if (!shader.is_global(deref)) shader[deref].flags |= flags;
  return deref;
}

bool load_part_directly(Shader& shader, Id extract) {
  Builder builder(shader, extract);
  const Id deref = address_of(builder, extract);
  if (deref) shader.replace(extract, builder.load(deref, shader[extract].flags));
  return static_cast<bool>(deref);
}

bool use_const_offset(Shader& shader, Inst& inst) {
  constexpr auto variable = static_cast<uint32_t>(spv::ImageOperandsMask::Offset);
  constexpr auto constant = static_cast<uint32_t>(spv::ImageOperandsMask::ConstOffset);
  const size_t offset = offset_operand(shader, inst);
  if (offset == 0 || (inst.literal(0) & constant) != 0 || !is_known_constant(shader, inst.operand(offset)))
    return false;
  inst.literals()[0] ^= variable | constant;
  return true;
}

bool only_reads(const Inst& user) {
  return user.op == Op::Load || is_access_chain(user.op) || user.op == Op::ImageTexelPointer ||
         is_interpolation(user.op);
}

bool bypass_copies(Shader& shader, Id function) {
  bool progress = false;
  for (const Id store : find_sole_stores(shader, function)) {
    Builder builder(shader, store);
    const Id deref = address_of(builder, stored_value(shader[store]));
    if (!deref) continue;
    shader.replace(pointer_of(shader[store]), deref);
    shader.remove(store);
    progress = true;
  }
  return progress;
}

}  // namespace

std::vector<Id> find_sole_stores(Shader& shader, Id function) {
  const Structure structure(shader, function);
  std::vector<Id> stores;
  SideTable<Id> store_of;
  SideTable<bool> changes;
  for_each_in_function(shader, function, [&](Id id) {
    const Inst& user = shader[id];
    if (user.has(Trait::Weak)) return;
    for (size_t index = 0; index < user.operands().size(); ++index) {
      const Id root = root_of(shader, user.operand(index));
      if (shader.op(root) != Op::Variable || shader.is_global(root)) continue;
      const Id store = store_of.get(root);
      if (!store && user.op == Op::Store && index == 0 && pointer_of(user) == root) {
        stores.push_back(store_of[root] = id);
      } else if (!store || !only_reads(user) || !structure.dominates(store, id)) {
        changes[root] = true;
      }
    }
  });
  std::erase_if(stores, [&](Id store) { return changes.get(pointer_of(shader[store])); });
  return stores;
}

bool trace_resources(PassContext& context) {
  Shader& shader = context.shader;
  bool progress = false;
  for (const Id function : shader.functions) progress |= bypass_copies(shader, function);
  if (progress) fixup_deref_modes(shader);
  for_each_in_shader(shader, [&](Id id) {
    const bool is_part = shader.op(id) == Op::CompositeExtract && is_illegal(shader, id);
    progress |= is_part ? load_part_directly(shader, id) : use_const_offset(shader, shader[id]);
  });
  return progress;
}

}  // namespace sheen

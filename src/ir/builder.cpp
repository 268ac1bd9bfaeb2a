#include "ir/builder.h"

#include "ir/annotations.h"
#include "ir/constants.h"
#include "ir/types.h"
#include "support/small_vector.h"

namespace sheen {

Id Builder::copy(Id original) {
  const Inst& inst = shader_[original];
  const Id id = emit(inst.op, inst.type, inst.operands(), inst.literals(), inst.flags);
  copy_annotations(shader_, original, id);
  return id;
}

Id Builder::variable(Id pointee, Id initializer) {
  constexpr auto mode = spv::StorageClass::Function;
  return emit(Op::Variable, pointer_type(shader_, mode, pointee), Ids(&initializer, initializer ? 1 : 0),
              {static_cast<uint32_t>(mode)});
}

Id Builder::load(Id pointer, Flags flags) { return emit(Op::Load, held_type(shader_, pointer), {pointer}, {}, flags); }

Id Builder::access_chain(Id base, Ids indices) {
  const Id base_type = shader_.type_of(base);
  Id type = pointee_type(shader_, base_type);
  SmallVector<Id> operands{base};
  for (const Id index : indices) {
    type = element_type(shader_, type, constant_index(shader_, index).value_or(0));
    operands.push_back(index);
  }
  return emit(Op::AccessChain, pointer_type(shader_, mode_of_type(shader_, base_type), type), operands);
}

Id Builder::part_of(Id base, Ids indices) {
  const Id part = access_chain(base, indices);
  shader_[part].flags = shader_[base].flags & Flag::NonUniform;
  return part;
}

Id Builder::extract(Id composite, Words path, Flags flags) {
  return emit(Op::CompositeExtract, type_at(shader_, shader_.type_of(composite), path), {composite}, path, flags);
}

Id Builder::insert(Id part, Id composite, Words path, Flags flags) {
  return emit(Op::CompositeInsert, shader_.type_of(composite), {part, composite}, path, flags);
}

Id Builder::make_if(Id condition, uint32_t control) {
  return make_construct(Op::If, condition, {new_block(), new_block()}, {control});
}

Id Builder::make_loop(Ids initial_values, Words control) {
  return make_construct(Op::Loop, {}, {new_block(initial_values)}, control);
}

Id Builder::make_scope(ScopeKind kind) {
  return make_construct(Op::Scope, {}, {new_block()}, {static_cast<uint32_t>(kind)});
}

Id Builder::make_construct(Op op, Id head, Ids blocks, Words literals) {
  SmallVector<Id> operands;
  if (head) operands.push_back(head);
  operands.append(blocks);
  const Id construct = emit(op, {}, operands, literals);
  for (const Id block : blocks) shader_[block].set_owner(construct);
  return construct;
}

Id Builder::exit(Id label, Ids values) {
  SmallVector<Id> operands{label};
  operands.append(values);
  return emit(Op::Exit, {}, operands);
}

Id Builder::exit_when(Id condition, bool when, Id label, Ids values) {
  SmallVector<Id> operands{label, condition};
  operands.append(values);
  return emit(when ? Op::ExitIf : Op::ExitUnless, {}, operands);
}

}  // namespace sheen

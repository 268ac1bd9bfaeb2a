// Types, constants and global variables.
#include <algorithm>

#include "analysis/workgroup.h"
#include "execute/interpreter/decoder.h"
#include "ir/annotations.h"
#include "ir/constants.h"
#include "ir/grammar.h"
#include "support/bits.h"

namespace sheen::run::cpu {
namespace {

// Adds what each used global is made of.
void use_parts(const Shader& shader, SideTable<bool>& used) {
  for (size_t index = shader.globals.size(); index-- > 0;) {
    const Id id = shader.globals[index];
    if (!used[id] || shader[id].removed()) continue;
    used[shader.type_of(id)] = true;
    for (const Id operand : shader[id].operands()) used[operand] = true;
  }
}

// Adds what the entry point needs without naming it in its code.
void complete_uses(const Shader& shader, Id entry_point, SideTable<bool>& used) {
  for (const Id mode : shader.execution_modes) {
    for (const Id operand : shader[mode].operands()) used[operand] = true;
  }
  for (const Id variable : shader[entry_point].operands()) {
    if (shader.op(variable) != Op::Variable) continue;
    // Blocks of shared memory alias, so the initialiser of one that is never named still clears the others.
    const Mode mode = mode_of(shader, variable);
    if (mode == Mode::Output || (mode == Mode::Workgroup && !shader[variable].operands().empty()))
      used[variable] = true;
  }
  for (const Id id : shader.globals) {
    if (shader[id].has(Trait::Type) || is_workgroup_size(shader, id)) used[id] = true;
  }
}

void decode_type(Decoder& decoder, Id type) {
  const Inst& inst = decoder.shader[type];
  uint64_t length = 0;
  if (inst.op == Op::TypeArray || inst.op == Op::TypeVectorIdEXT) {
    length = decoder.known(inst.operand(1)).value_or(0);
    if (length == 0) fail("specialisation leaves an array without elements");
  }
  decoder.program.types.add(type, length);
}

uint64_t specialised_bits(const Shader& shader, Id id, std::span<const SpecConstant> constants) {
  const Inst& inst = shader[id];
  uint64_t bits = inst.op == Op::SpecConstantTrue ? 1 : 0;
  for (size_t word = 0; word < inst.literals().size(); ++word) bits |= uint64_t{inst.literal(word)} << 32 * word;
  const std::optional<uint32_t> spec_id = decoration_value(shader, id, spv::Decoration::SpecId);
  for (const SpecConstant& constant : constants) {
    if (constant.id == spec_id) bits = constant.bits;
  }
  return inst.op == Op::SpecConstant ? bits & low_mask(bit_width(shader, inst.type)) : std::min<uint64_t>(bits, 1);
}

void decode_constant(Decoder& decoder, Id id, std::span<const SpecConstant> constants) {
  const Shader& shader = decoder.shader;
  const Inst& inst = shader[id];
  const auto decode_as = [&](Op op, Words literals) { decoder.decode({id, op, inst.type, inst.operands(), literals}); };
  switch (inst.op) {
    case Op::Constant:
    case Op::ConstantTrue:
    case Op::ConstantFalse: decoder.emit_fill(decoder.define(id), 1, *scalar_bits(shader, id)); break;
    case Op::SpecConstant:
    case Op::SpecConstantTrue:
    case Op::SpecConstantFalse:
      decoder.emit_fill(decoder.define(id), 1, specialised_bits(shader, id, constants));
      break;
    case Op::ConstantNull: decoder.emit_fill(decoder.define(id), decoder.rows_of(id), 0); break;
    case Op::ConstantComposite:
    case Op::SpecConstantComposite: decode_as(Op::CompositeConstruct, {}); break;
    case Op::ConstantCompositeReplicateEXT:
    case Op::SpecConstantCompositeReplicateEXT: decode_as(Op::CompositeConstructReplicateEXT, {}); break;
    case Op::SpecConstantOp: {
      const Op op = *find_op(OpSet::Core, inst.literal(0));
      // These steps would need a workgroup.
      if (op == Op::AccessChain || op == Op::InBoundsAccessChain) decoder.unsupported("constant pointers");
      decode_as(op, Words(inst.literals().subspan(1)));
      break;
    }
    default: decoder.decode(id); break;
  }
  decoder.evaluate_constants();
}

void decode_variable(Decoder& decoder, Id variable) {
  const Shader& shader = decoder.shader;
  const Mode mode = mode_of(shader, variable);
  const Id type = held_type(shader, variable);
  Row row = 0;
  if (lies_in_rows(mode)) {
    row = decoder.deref(variable).fixed_row = decoder.allocate(decoder.types[type].rows);
  } else if (mode == Mode::Workgroup || mode == Mode::PushConstant || mode == Mode::Uniform ||
             mode == Mode::UniformConstant || mode == Mode::StorageBuffer || mode == Mode::ShaderRecordBufferKHR) {
    row = decoder.define(variable);
  } else {
    const Enumerant* name = find_enumerant(OperandKind::StorageClass, static_cast<uint32_t>(mode));
    decoder.unsupported(formatted("the storage class {}", enumerant_name(*name)));
  }
  const bool is_shared_block = mode == Mode::Workgroup && has_decoration(shader, type, spv::Decoration::Block);
  decoder.program.globals.push_back({variable, mode, type, row, is_shared_block});
}

void decode_local_size(Decoder& decoder, Id function) {
  std::array<uint64_t, 3> size{};
  for (size_t axis = 0;
       const WorkgroupSide& side : find_workgroup_size(decoder.shader, function).value_or(WorkgroupSize{}))
    size[axis++] = side.constant ? decoder.known(side.constant, side.lane).value_or(0) : side.length;
  const uint64_t count = size[0] * size[1] * size[2];
  if (count == 0 || count > largest_workgroup || std::ranges::max(size) > largest_workgroup) {
    fail<Unsupported>("the workgroup size is {} x {} x {}, and the cpu device runs 1 to {} invocations", size[0],
                      size[1], size[2], largest_workgroup);
  }
  for (size_t axis = 0; axis < 3; ++axis) decoder.program.local_size[axis] = static_cast<uint32_t>(size[axis]);
}

void decode_used(Decoder& decoder, SideTable<bool> used, std::span<const SpecConstant> constants) {
  const Shader& shader = decoder.shader;
  use_parts(shader, used);
  // A pointer type may be used before it is declared.
  for (const Id id : shader.globals) {
    if (is_pointer(shader, id)) decode_type(decoder, id);
  }
  for (const Id id : shader.globals) {
    const Inst& inst = shader[id];
    if (!used[id]) continue;
    decoder.current = id;
    if (inst.has(Trait::Type)) decode_type(decoder, id);
    if (inst.has(Trait::Constant)) decode_constant(decoder, id, constants);
    if (inst.op == Op::Variable) decode_variable(decoder, id);
    if (inst.op == Op::UntypedVariableKHR) decoder.unsupported("untyped pointers");
  }
  decoder.finish_constants();
}

// One global and its parts, decoded without an entry point.
struct LoneGlobal {
  LoneGlobal(const Shader& shader, Id global, std::span<const SpecConstant> constants)
      : program(shader, {.subgroup_size = 1}), decoder(program) {
    SideTable<bool> used;
    used[global] = true;
    decode_used(decoder, std::move(used), constants);
  }

  Program program;
  Decoder decoder;
};

}  // namespace

void decode_globals(Decoder& decoder, Id entry_point, SideTable<bool> used, std::span<const SpecConstant> constants) {
  complete_uses(decoder.shader, entry_point, used);
  decode_used(decoder, std::move(used), constants);
  if (decoder.program.stage == spv::ExecutionModel::GLCompute)
    decode_local_size(decoder, decoder.shader[entry_point].operand(0));
}

uint64_t specialised_value(const Shader& shader, Id constant, std::span<const SpecConstant> constants, uint32_t lane) {
  return LoneGlobal(shader, constant, constants).decoder.known(constant, lane).value_or(0);
}

uint64_t specialised_size(const Shader& shader, Id type, std::span<const SpecConstant> constants) {
  return LoneGlobal(shader, type, constants).program.types[type].size;
}

}  // namespace sheen::run::cpu

#include "spirv/write_code.h"

#include <algorithm>

#include "ir/constants.h"
#include "ir/control_flow.h"
#include "ir/types.h"

namespace sheen {
namespace {

bool holds_descriptors(Mode mode) {
  return mode == Mode::UniformConstant || mode == Mode::Uniform || mode == Mode::StorageBuffer;
}

bool is_logical_chain(const Shader& shader, const Inst& inst) {
  return (inst.op == Op::AccessChain || inst.op == Op::InBoundsAccessChain || inst.op == Op::UntypedAccessChainKHR ||
          inst.op == Op::UntypedInBoundsAccessChainKHR) &&
         mode_of_type(shader, inst.type) != Mode::PhysicalStorageBuffer;
}

// Folding can make an index negative, which SPIR-V forbids of a constant even in code that never runs. It allows the
// same bits in an unsigned type, and they mean the same.
Id as_index(Shader& shader, Id operand) {
  const Inst& inst = shader[operand];
  if (inst.op != Op::Constant || inst.literals().back() >> 31 == 0) return operand;
  return constant_of(shader, int_type(shader, bit_width(shader, inst.type), false), *scalar_bits(shader, operand));
}

}  // namespace

void CodeWriter::begin_basic_block() {
  ++block_count_;
  last_location_ = Location::None;
  written_ = {};
}

void CodeWriter::write(Id id) {
  const Inst& inst = shader_[id];
  // Most code needs no care. A Select may need a wider condition.
  const bool is_plain = inst.has(Trait::Componentwise) ? inst.op != Op::Select : inst.op == Op::CompositeExtract;
  if (!is_plain) {
    write_with_care(id);
    return;
  }
  write_location(inst.location());
  SmallVector<uint32_t> operands;
  for (const Id operand : inst.operands()) operands.push_back(use(operand));
  encoder_.encode(out_, id, operands);
}

[[gnu::noinline]] void CodeWriter::write_with_care(Id id) {
  Inst& inst = shader_[id];
  if (inst.has(Trait::Weak)) {
    write_debug(id);
    return;
  }
  // Inlining can put a non-semantic instruction before a function that it names, which only debug information may do.
  const auto is_ahead = [&](Id operand) { return encoder_.is_ahead.get(operand); };
  if (is_ext_inst(inst.op) && std::ranges::any_of(inst.operands(), is_ahead)) {
    encoder_.is_ahead[id] = true;  // so that those which name it are left out too
    return;
  }
  inherit_non_uniform(inst);
  if (inst.op == Op::SampledImage) return;  // it is written where it is used
  // Equal types can become one, and SPIR-V allows no CopyLogical between them.
  if (inst.op == Op::CopyLogical && shader_.type_of(inst.operand(0)) == inst.type) inst.op = Op::CopyObject;
  write_location(inst.location());
  SmallVector<uint32_t> operands;
  const bool has_indices = is_logical_chain(shader_, inst);
  for (const Id operand : inst.operands())
    operands.push_back(use(has_indices ? as_index(shader_, unaliased(operand)) : operand));
  if (inst.op == Op::Select && shader_.version < spirv_version(1, 4) && is_vector(shader_, inst.type) &&
      !is_vector(shader_, shader_.type_of(inst.operand(0)))) {
    operands[0] = widened_condition(unaliased(inst.operand(0)), lane_count(shader_, inst.type));
  }
  if (is_ext_inst(inst.op)) {
    encoder_.encode_extended(out_, id, operands, false);
  } else {
    encoder_.encode(out_, id, operands);
  }
}

// Drivers look for NonUniform on the operand that names the resource, however far from the index that is.
void CodeWriter::inherit_non_uniform(Inst& inst) {
  switch (inst.op) {
    case Op::AccessChain:
    case Op::InBoundsAccessChain:
      if (!holds_descriptors(mode_of_type(shader_, inst.type))) return;
      break;
    case Op::Load:
    case Op::CopyObject:
      if (!shader_.contents(inst.type).any(Content::Handle | Content::LogicalPointer)) return;
      break;
    case Op::SampledImage:
    case Op::Image:
    case Op::ImageTexelPointer: break;
    default: return;
  }
  // Only the first index into an array of descriptors chooses among them.
  size_t choosers = inst.op == Op::SampledImage ? 2 : 1;
  if (inst.op == Op::AccessChain || inst.op == Op::InBoundsAccessChain) {
    const Id pointee = held_type(shader_, inst.operand(0));
    if (shader_.op(pointee) != Op::TypeStruct && shader_.is_global(inst.operand(0))) choosers = 2;
  }
  for (const Id operand : inst.operands().first(std::min(choosers, inst.operands().size()))) {
    inst.flags |= shader_[unaliased(operand)].flags & Flag::NonUniform;
  }
}

// An alias or a sampled image never keeps a number.
[[gnu::noinline]] uint32_t CodeWriter::use_unnumbered(Id value) {
  value = unaliased(value);
  return shader_.op(value) == Op::SampledImage ? use_sampled_image(value) : encoder_.number(value);
}

// SPIR-V wants it in the block that consumes it.
uint32_t CodeWriter::use_sampled_image(Id value) {
  Local& local = locals_[value];
  if (local.block != block_count_) {
    local = {block_count_, encoder_.new_number()};
    encoder_.set_number(value, local.number);
    const Inst& inst = shader_[value];
    encoder_.encode(out_, value,
                    {encoder_.number(unaliased(inst.operand(0))), encoder_.number(unaliased(inst.operand(1)))});
    encoder_.set_number(value, 0);
  }
  return local.number;
}

uint32_t CodeWriter::widened_condition(Id condition, uint32_t lanes) {
  Local& local = locals_[condition];
  if (local.block != block_count_ || local.lanes != lanes) {
    local = {block_count_, encoder_.new_number(), lanes};
    SmallVector<uint32_t> words;
    words.append(Words{encoder_.number(vector_type(shader_, bool_type(shader_), lanes)), local.number});
    words.resize(2 + lanes, encoder_.number(condition));
    put(out_, Op::CompositeConstruct, words);
  }
  return local.number;
}

// What it describes may have been optimised away, and then so is it.
void CodeWriter::write_debug(Id id) {
  const Inst& inst = shader_[id];
  const auto is_gone = [&](Id operand) {
    operand = unaliased(operand);
    return shader_[operand].removed() || shader_.op(operand) == Op::SampledImage ||
           (!shader_.is_global(operand) && !encoder_.has_number(operand));
  };
  if (std::ranges::any_of(inst.operands(), is_gone)) return;
  if (encoder_.writes_older_debug_set()) {
    if (inst.op == Op::DebugFunctionDefinition) encoder_.described_code[inst.operand(0)] = inst.operand(1);
    // That set cannot declare a part of a variable.
    if (inst.op != Op::DebugValue && (inst.op != Op::DebugDeclare || inst.operands().size() > 3)) return;
  }
  if (inst.op == Op::DebugDeclare) {
    const Id declared = unaliased(inst.operand(1));
    if (shader_.op(declared) != Op::Variable && !is_function_parameter(shader_, declared)) return;
  }
  // A debugger does not stop at a DebugValue, so its line would only take room.
  inst.op == Op::DebugValue ? write_scope(shader_[inst.location()]) : write_location(inst.location());
  SmallVector<uint32_t> operands;
  for (const Id operand : inst.operands()) operands.push_back(use(operand));
  encoder_.encode(out_, id, operands);
}

void CodeWriter::write_scope(const SourceLocation& wanted) {
  if (!wanted.scope || (wanted.scope == written_.scope && wanted.inlined_at == written_.inlined_at)) return;
  SmallVector<uint32_t> operands{encoder_.number(wanted.scope)};
  if (wanted.inlined_at) operands.push_back(encoder_.number(wanted.inlined_at));
  encoder_.put_debug(out_, Op::DebugScope, operands);
  written_.scope = wanted.scope;
  written_.inlined_at = wanted.inlined_at;
  last_location_ = Location::None;
}

void CodeWriter::write_new_location(Location location) {
  SourceLocation wanted = shader_[location];
  write_scope(wanted);
  last_location_ = location;
  wanted.scope = written_.scope;
  wanted.inlined_at = written_.inlined_at;
  if (!wanted.file || wanted == written_) return;
  const uint32_t file = encoder_.number(wanted.file);
  const auto constant = [&](uint32_t value) { return encoder_.number(uint_constant(shader_, value)); };
  if (shader_.op(wanted.file) == Op::String) {
    put(out_, Op::Line, {file, wanted.line, wanted.column});
  } else {
    encoder_.put_debug(
        out_, Op::DebugLine,
        {file, constant(wanted.line), constant(wanted.end_line), constant(wanted.column), constant(wanted.end_column)});
  }
  written_ = wanted;
}

}  // namespace sheen

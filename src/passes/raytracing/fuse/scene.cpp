#include "passes/raytracing/fuse/scene.h"

#include <algorithm>

#include "ir/preamble.h"
#include "support/error.h"

namespace sheen::rt {
namespace {

bool is_untyped_chain(Op op) { return op == Op::UntypedAccessChainKHR || op == Op::UntypedInBoundsAccessChainKHR; }
size_t base_operand(Op chain) { return is_untyped_chain(chain) ? 1 : 0; }

void pass_chain(Machine& machine, Code& code, const Inst& chain, PassedScene& passed) {
  const Shader& shader = machine.shader;
  const size_t base = base_operand(chain.op);
  std::vector<Id> operands(chain.operands().begin(), chain.operands().end());
  Id type = is_untyped_chain(chain.op) ? operands[0] : held_type(shader, operands[0]);
  operands[base] = {};
  for (Id& index : std::span(operands).subspan(base + 1)) {
    const bool is_member = shader.op(type) == Op::TypeStruct;
    type = element_type(shader, type, constant_index(shader, index).value_or(0));
    if (is_member) continue;
    passed.indices.push_back(index);
    machine.widen(machine.scene_indices, passed.indices.size());
    const bool is_word = bit_width(shader, shader.type_of(index)) == 32;
    code.assign(machine.scene_indices[passed.indices.size() - 1],
                is_word ? index : code.emit(Op::SConvert, machine.word, {index}));
    index = {};
  }
  passed.scene.chains.push_back({chain.op, chain.type, std::move(operands)});
}

}  // namespace

PassedScene pass_scene(Machine& machine, Code& code, Id handle) {
  const Shader& shader = machine.shader;
  PassedScene passed;
  const auto without_copies = [&](Id id) {
    for (;; id = shader[id].operand(0)) {
      passed.is_non_uniform |= shader[id].flags.any(Flag::NonUniform);
      if (shader.op(id) != Op::CopyObject) return id;
    }
  };
  const Inst& source = shader[without_copies(handle)];
  if (source.op == Op::ConvertUToAccelerationStructureKHR) {
    code.assign(machine.scene_address, source.operand(0));
    return {};
  }
  std::vector<Id> chains;
  Id pointer = source.op == Op::Load ? without_copies(pointer_of(source)) : Id{};
  for (; is_access_chain(shader.op(pointer)) || is_untyped_chain(shader.op(pointer));
       pointer = without_copies(shader[pointer].operand(base_operand(shader.op(pointer)))))
    chains.push_back(pointer);
  if (!is_global_variable(shader, pointer))
    fail("a ray's acceleration structure is neither a descriptor nor made from an address");
  passed.scene.variable = pointer;
  while (!chains.empty()) pass_chain(machine, code, shader[take_last(chains)], passed);
  return passed;
}

Id receive_scene(Machine& machine, Code& code, const PassedScene& passed) {
  Shader& shader = machine.shader;
  const Id type = shader.intern(Op::TypeAccelerationStructureKHR);
  Id pointer = passed.scene.variable;
  if (!pointer) return code.emit(Op::ConvertUToAccelerationStructureKHR, type, {code.load(machine.scene_address)});
  // What comes from a heap may differ between invocations without being marked.
  const bool is_marked = passed.is_non_uniform && shader.op(pointer) == Op::Variable;
  if (is_marked) add_capability(shader, spv::Capability::ShaderNonUniform);
  size_t next_register = 0;
  for (const Scene::Chain& chain : passed.scene.chains) {
    std::vector<Id> operands = chain.operands;
    operands[base_operand(chain.op)] = pointer;
    for (Id& operand : operands) {
      if (!operand) operand = code.load(machine.scene_indices[next_register++]);
    }
    pointer = code.emit(chain.op, chain.type, operands, {}, is_marked ? Flag::NonUniform : Flags{});
  }
  return code.emit(Op::Load, type, {pointer});
}

}  // namespace sheen::rt

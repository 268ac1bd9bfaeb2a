// Forwards copies and flattens chains of access chains, so that equal places have equal derefs.
#include "passes/opt/rewriter.h"

namespace sheen {
namespace {

Id flatten_chain(Shader& shader, Id id) {
  Inst& chain = shader[id];
  const Inst& base = shader[base_of(chain)];
  if (chain.operands().size() == 1 && base.type == chain.type) return base_of(chain);
  if (!is_access_chain(base.op) || base.flags.any(Flag::Pinned)) return {};
  SmallVector<Id> operands(base.operands());
  operands.append(indices_of(chain));
  shader.set_operands(id, operands);
  chain.flags |= base.flags & Flag::NonUniform;
  if (base.op != chain.op) chain.op = Op::AccessChain;
  return id;
}

// A copy there and back again, or through a third layout.
Id join_logical_copies(Shader& shader, Id id) {
  Inst& copy = shader[id];
  const Inst& source = shader[copy.operand(0)];
  if (source.type == copy.type) return copy.operand(0);
  if (source.op != Op::CopyLogical) return {};
  if (shader.type_of(source.operand(0)) == copy.type) return source.operand(0);
  copy.operand(0) = source.operand(0);
  return id;
}

}  // namespace

Id rewrite_copies(Rewriter& rewriter, Id id) {
  Shader& shader = rewriter.shader();
  switch (shader.op(id)) {
    case Op::CopyObject: return shader[id].operand(0);
    case Op::CopyLogical: return join_logical_copies(shader, id);
    case Op::AccessChain:
    case Op::InBoundsAccessChain: return flatten_chain(shader, id);
    default: return {};
  }
}

}  // namespace sheen

#include "passes/opt/rules/replace.h"

#include "ir/types.h"
#include "passes/opt/rules/typing.h"

namespace sheen::rules {
namespace {

bool is_sign_cast(const Shader& shader, const Inst& inst) {
  if (inst.flags.any(Flag::Pinned | Flag::NonUniform)) return false;
  const Id from = shader.type_of(inst.operand(0));
  return is_int(shader, inst.type) && is_int(shader, from) && bit_width(shader, inst.type) == bit_width(shader, from);
}

bool ignores_signedness(const Shader& shader, const Inst& user, size_t index) {
  switch (user.op) {
    // Drivers disagree on how to extend a narrow unsigned index.
    case Op::AccessChain:
    case Op::InBoundsAccessChain: return bit_width(shader, shader.type_of(user.operand(index))) == 32;
    case Op::ImageFetch:
    case Op::ImageRead:
    case Op::ImageWrite: return index == 1;
    default:
      if (typing_of(user.op) == Typing::Field) return !follows_result(Typing::Field, index, user.operands().size());
      return takes_any_signedness(user.op);
  }
}

[[gnu::noinline]] Id retype_producer(Rewriter& rewriter, const Inst& cast) {
  const Shader& shader = rewriter.shader();
  const Inst& producer = shader[cast.operand(0)];
  const bool allowed =
      gives_any_signedness(producer.op) || (producer.op == Op::UConvert && !is_signed(shader, cast.type));
  if (!allowed || producer.flags.any(Flag::Pinned) || !rewriter.has_one_use(cast.operand(0))) return {};
  // A relaxed result is extended according to its type.
  return rewriter.emit(producer.op, cast.type, producer.operands(), {}, producer.flags & float_flags);
}

[[gnu::noinline]] bool skip_sign_casts(const Shader& shader, Inst& inst) {
  bool changed = false;
  for (size_t index = 0; index < inst.operands().size(); ++index) {
    const Inst& operand = shader[inst.operand(index)];
    if (operand.op != Op::Bitcast || !is_sign_cast(shader, operand) || !ignores_signedness(shader, inst, index))
      continue;
    inst.operand(index) = operand.operand(0);
    changed = true;
  }
  return changed;
}

}  // namespace

Id absorb_sign_casts(Rewriter& rewriter, Id id) {
  Shader& shader = rewriter.shader();
  Inst& inst = shader[id];
  if (inst.op == Op::Bitcast && inst.type == shader.type_of(inst.operand(0))) return inst.operand(0);
  if (inst.op == Op::Bitcast) return is_sign_cast(shader, inst) ? retype_producer(rewriter, inst) : Id{};
  const bool takes_cast = any_id(inst.operands(), [&](Id operand) { return shader.op(operand) == Op::Bitcast; });
  return takes_cast && skip_sign_casts(shader, inst) ? id : Id{};
}

}  // namespace sheen::rules

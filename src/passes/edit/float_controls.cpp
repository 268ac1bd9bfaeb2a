#include "passes/edit/float_controls.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "analysis/interface.h"
#include "ir/constants.h"
#include "ir/entry_points.h"
#include "ir/types.h"
#include "ir/walk.h"

namespace sheen {
namespace {

using FastMath = spv::FPFastMathModeMask;

constexpr std::array<std::pair<FastMath, Flag>, 7> freedoms = {{
    {FastMath::NotNaN, Flag::KeepNaN},
    {FastMath::NotInf, Flag::KeepInf},
    {FastMath::NSZ, Flag::KeepSignedZero},
    {FastMath::AllowRecip, Flag::NoReciprocal},
    {FastMath::AllowContract, Flag::NoContract},
    {FastMath::AllowReassoc, Flag::NoReassociate},
    {FastMath::AllowTransform, Flag::NoTransform},
}};

// Flags for each width of float.
class ByWidth {
 public:
  Flags& operator[](uint32_t width) { return flags_[std::min<size_t>(std::bit_width(width), flags_.size() - 1)]; }
  void add_to_all(Flags flags) {
    for (Flags& entry : flags_) entry |= flags;
  }
  bool empty() const { return std::ranges::all_of(flags_, &Flags::empty); }

 private:
  std::array<Flags, 8> flags_;
};

struct Restrictions {
  ByWidth always;
  ByWidth by_default;  // for instructions without an FPFastMathMode of their own
};

// The width of the floats that arithmetic on this type works on, or 0.
uint32_t float_width(const Shader& shader, Id type) {
  if (!type) return 0;
  if (shader.op(type) == Op::TypeMatrix || shader.contents(type).any(Content::Exotic)) {
    if (const Id element = element_type(shader, type, 0)) type = element;
  }
  return is_float(shader, type) ? bit_width(shader, type) : 0;
}

bool computes(const Inst& inst) {
  switch (inst.op) {
    case Op::Block:
    case Op::Load:
    case Op::CopyObject:
    case Op::CompositeConstruct:
    case Op::CompositeExtract:
    case Op::CompositeInsert:
    case Op::VectorShuffle: return false;
    case Op::Param: return true;  // it may become a Select
    default: return inst.type && !inst.has(Trait::Writes | Trait::Weak);
  }
}

void restrict_floats(Shader& shader, Restrictions restrictions) {
  struct OfType {
    Flags always;
    Flags by_default;
  };
  SideTable<OfType> of_type;
  for (const Id id : shader.globals) {
    if (const uint32_t width = shader[id].has(Trait::Type) ? float_width(shader, id) : 0)
      of_type[id] = {restrictions.always[width], restrictions.by_default[width]};
  }
  for_each_in_shader(shader, [&](Id id) {
    Inst& inst = shader[id];
    if (!computes(inst)) return;
    const auto restrict_by = [&](const OfType& given) {
      inst.flags |= inst.flags.any(Flag::FastMathMode) ? given.always : given.always | given.by_default;
    };
    restrict_by(of_type.get(inst.type));
    for (const Id operand : inst.operands()) restrict_by(of_type.get(shader.type_of(operand)));
  });
}

// Once a module gives any type a default, a type without one has no freedoms.
void add_fast_math_defaults(const Shader& shader, ByWidth& defaults) {
  ByWidth declared;
  bool has_any = false;
  for (const Id id : shader.execution_modes) {
    const Inst& mode = shader[id];
    if (execution_mode_of(mode) != spv::ExecutionMode::FPFastMathDefault) continue;
    const uint32_t width = float_width(shader, mode.operand(1));
    defaults[width] |= flags_of_fast_math_mode(constant_index(shader, mode.operand(2)).value_or(0));
    has_any = true;
    // A bfloat16 has the width of a half, but another type.
    if (!shader.contents(mode.operand(1)).any(Content::Exotic)) declared[width] = Flag::FastMathMode;
  }
  if (!has_any) return;
  for (const uint32_t width : {8U, 16U, 32U, 64U}) {
    const bool is_granted = !declared[width].empty() && shader.entry_points.size() <= 1;
    defaults[width] |= is_granted ? Flag::FastMathDefault : exact_float;
  }
}

}  // namespace

Flags flags_of_fast_math_mode(uint32_t mask) {
  Flags flags;
  if ((mask & static_cast<uint32_t>(FastMath::Fast)) != 0) return flags;
  for (const auto& [freedom, flag] : freedoms) {
    if ((mask & static_cast<uint32_t>(freedom)) == 0) flags |= flag;
  }
  return flags;
}

uint32_t fast_math_mode_of(Flags flags) {
  if (flags.any(Flag::NoContract | Flag::NoReassociate)) flags |= Flag::NoTransform;
  uint32_t mask = 0;
  for (const auto& [freedom, flag] : freedoms) {
    if (!flags.any(flag)) mask |= static_cast<uint32_t>(freedom);
  }
  return mask;
}

void resolve_float_controls(Shader& shader, bool tests_special_floats) {
  Restrictions restrictions;
  for (const Id id : shader.execution_modes) {
    const Inst& mode = shader[id];
    switch (execution_mode_of(mode)) {
      case spv::ExecutionMode::SignedZeroInfNanPreserve:
        restrictions.by_default[mode.literal(1)] |= keep_special_floats;
        break;
      case spv::ExecutionMode::DenormFlushToZero:
      case spv::ExecutionMode::RoundingModeRTZ:
        restrictions.always[mode.literal(1)] |= exact_float | Flag::FloatMode;
        break;
      // Regrouping could send a value through a denormal or a rounding that the author ruled out.
      case spv::ExecutionMode::DenormPreserve: restrictions.by_default[mode.literal(1)] |= keep_rounding; break;
      case spv::ExecutionMode::ContractionOff: restrictions.always.add_to_all(keep_rounding); break;
      default: break;
    }
  }
  add_fast_math_defaults(shader, restrictions.by_default);
  // Two shaders must give an invariant output the same bits, whatever else differs between them.
  if (declares_invariant(shader)) restrictions.always.add_to_all(exact_float);
  if (tests_special_floats) restrictions.always.add_to_all(Flag::KeepNaN | Flag::KeepInf);
  if (!restrictions.always.empty() || !restrictions.by_default.empty()) restrict_floats(shader, restrictions);
}

void resolve_float_controls(Shader& shader) {
  const auto is_guard = [](const Inst& inst) { return inst.op == Op::IsNan || inst.op == Op::IsInf; };
  resolve_float_controls(shader, any_in_shader(shader, is_guard));
}

void require_exact_floats(Shader& shader) {
  Restrictions restrictions;
  restrictions.always.add_to_all(exact_float);
  restrict_floats(shader, restrictions);
}

}  // namespace sheen

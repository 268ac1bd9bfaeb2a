#include "spirv/read_annotations.h"

#include <algorithm>

#include "ir/annotations.h"
#include "ir/check/decoration_targets.h"
#include "ir/check/verify.h"
#include "ir/limits.h"
#include "ir/placement.h"
#include "passes/edit/float_controls.h"
#include "support/error.h"

namespace sheen {
namespace {

using spv::Decoration;

Flags flags_of(const RawInst& raw) {
  switch (static_cast<Decoration>(raw.word(1))) {
    case Decoration::RelaxedPrecision: return Flag::RelaxedPrecision;
    case Decoration::NonUniform: return Flag::NonUniform;
    case Decoration::NoSignedWrap: return Flag::NoSignedWrap;
    case Decoration::NoUnsignedWrap: return Flag::NoUnsignedWrap;
    case Decoration::NoContraction: return exact_float | Flag::NoContraction;
    case Decoration::FPFastMathMode: return flags_of_fast_math_mode(raw.word(2)) | Flag::FastMathMode;
    default: return {};
  }
}

// These only promise something about a local variable, parameter or value, so a pass may lose them.
bool is_only_a_promise(Decoration decoration) {
  using enum spv::Decoration;
  static constexpr Decoration promises[] = {Restrict,    Aliased, RestrictPointer, AliasedPointer, NonWritable,
                                            NonReadable, Uniform, UserSemantic,    UserTypeGOOGLE};
  return std::ranges::count(promises, decoration) != 0;
}

std::vector<uint32_t> key_of(Op op, Ids operands, Words literals) {
  std::vector<uint32_t> key{static_cast<uint32_t>(op)};
  for (const Id operand : operands) key.push_back(operand.index);
  key.insert(key.end(), literals.begin(), literals.end());
  return key;
}

}  // namespace

void AnnotationReader::note(const RawInst& raw) {
  switch (raw.op) {
    case Op::Name:
    case Op::MemberName: pending_.push_back({raw.offset, raw.word(0), {}}); break;
    case Op::DecorationGroup: decoder_.define(raw.word(0), IdKind::Ignored); break;
    case Op::GroupDecorate:
    case Op::GroupMemberDecorate: apply_group(raw); break;
    default:
      if (!is_member_decoration(raw.op)) decorations_.push_back({raw.offset, raw.word(0), {}});
      note_decoration(raw, raw.word(0));
  }
}

void AnnotationReader::note_decoration(const RawInst& raw, uint32_t target) {
  IdEntry& entry = decoder_.entry(target);
  if (!is_member_decoration(raw.op)) {
    if (const Flags flags = flags_of(raw); !flags.empty()) {
      entry.flags |= flags;
      return;
    }
    const auto decoration = static_cast<Decoration>(raw.word(1));
    if (!is_only_a_promise(decoration)) entry.flags |= Flag::Pinned;
    if (decoration == Decoration::LinkageAttributes)
      entry.imported = static_cast<spv::LinkageType>(raw.words.back()) == spv::LinkageType::Import;
  }
  entry.decorated = true;
  pending_.push_back({raw.offset, target, {}});
}

void AnnotationReader::apply_group(const RawInst& raw) {
  for (; sorted_ < decorations_.size(); ++sorted_)
    by_target_.emplace(decorations_[sorted_].target, decorations_[sorted_].offset);
  const size_t stride = raw.op == Op::GroupMemberDecorate ? 2 : 1;
  for (auto [held, end] = by_target_.equal_range(raw.word(0)); held != end && raw.words.size() > 1; ++held) {
    for (size_t index = 1; index < raw.words.size(); index += stride) {
      if (++applied_ > limits::group_decorations)
        fail("groups give out more than the limit of {} decorations", limits::group_decorations);
      if (stride == 2) {
        pending_.push_back({held->second, raw.word(index), raw.word(index + 1)});
      } else {
        note_decoration(decoder_.binary.at(held->second), raw.word(index));
      }
    }
  }
}

void AnnotationReader::attach_all() {
  for (const Pending& pending : pending_) attach(pending);
}

void AnnotationReader::attach(const Pending& pending) {
  Shader& shader = decoder_.shader;
  const Decoded decoded = decoder_.decode(decoder_.binary.at(pending.offset));
  const IdEntry& entry = decoder_.entry(pending.target);
  if (entry.kind == IdKind::Undefined) fail("%{} is never defined", pending.target);
  if (!entry.id || entry.kind != IdKind::Defined) return;
  // A value that turned out to be another, such as a phi with one edge, must not pass its annotations on.
  const bool is_local = static_cast<bool>(entry.block);
  if (is_local && (shader.is_global(entry.id) || entry.is_alias)) return;

  Op op = decoded.op;
  SmallVector<uint32_t> literals;
  if (pending.member) {
    op = op == Op::DecorateString ? Op::MemberDecorateString : Op::MemberDecorate;
    literals.push_back(*pending.member);
  }
  literals.append(decoded.literals);
  const Inst& target = shader[entry.id];
  if (op == Op::MemberName || is_member_decoration(op)) {
    if (target.op != Op::TypeStruct || literals[0] >= target.operands().size()) {
      fail("%{} has no member {}", pending.target, literals[0]);
    }
  } else if (++counts_[Id{pending.target}] > limits::annotations) {
    fail("%{} has more than the limit of {} names and decorations", pending.target, limits::annotations);
  }
  if (!is_name(op)) {
    const uint32_t decoration = literals[is_member_decoration(op) ? 1 : 0];
    if (!can_decorate(static_cast<Decoration>(decoration), target.op, is_member_decoration(op))) {
      fail("{} cannot decorate {}%{}, which is an Op{}",
           enumerant_name(*find_enumerant(OperandKind::Decoration, decoration)),
           is_member_decoration(op) ? "a member of " : "", pending.target, op_name(target.op));
    }
  }
  if (op == Op::Name && !name_of(shader, entry.id).empty()) return;

  SmallVector<Id> operands{entry.id};
  for (const uint32_t id : decoded.ids.subspan(1)) operands.push_back(decoder_.lookup(id));
  // Groups may repeat a decoration, which written out is not valid.
  if (applied_ > 0 && !attached_.insert(key_of(op, operands, literals)).second) return;
  const Id annotation = shader.create(op, {}, operands, literals);
  if (operands.size() > 1) check_instruction(shader, annotation);
  shader.annotate(annotation);
}

}  // namespace sheen

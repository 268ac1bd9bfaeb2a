#include "spirv/read_annotations.h"

#include <algorithm>

#include "ir/annotations.h"
#include "support/error.h"
#include "transform/float_controls.h"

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
  switch (decoration) {
    case Decoration::Restrict:
    case Decoration::Aliased:
    case Decoration::RestrictPointer:
    case Decoration::AliasedPointer:
    case Decoration::NonWritable:
    case Decoration::NonReadable:
    case Decoration::Uniform:
    case Decoration::UserSemantic:
    case Decoration::UserTypeGOOGLE: return true;
    default: return false;
  }
}

bool has_annotation(const Shader& shader, Op op, Ids operands, Words literals) {
  for (const Id id : annotations_of(shader, operands[0])) {
    const Inst& known = shader[id];
    if (known.op == op && std::ranges::equal(known.operands(), operands) &&
        std::ranges::equal(known.literals(), literals))
      return true;
  }
  return false;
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
    if (!is_only_a_promise(static_cast<Decoration>(raw.word(1)))) entry.flags |= Flag::Pinned;
  }
  entry.decorated = true;
  pending_.push_back({raw.offset, target, {}});
}

void AnnotationReader::apply_group(const RawInst& raw) {
  has_groups_ = true;
  const size_t stride = raw.op == Op::GroupMemberDecorate ? 2 : 1;
  for (const Pending& held : decorations_) {
    if (held.target != raw.word(0)) continue;
    for (size_t index = 1; index < raw.words.size(); index += stride) {
      if (stride == 2) {
        pending_.push_back({held.offset, raw.word(index), raw.word(index + 1)});
      } else {
        note_decoration(decoder_.binary.at(held.offset), raw.word(index));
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
  }
  if (op == Op::Name && !name_of(shader, entry.id).empty()) return;

  SmallVector<Id> operands;
  operands.push_back(entry.id);
  for (const uint32_t id : decoded.ids.subspan(1)) operands.push_back(decoder_.lookup(id));
  if (!std::all_of(operands.begin() + 1, operands.end(), [&](Id id) { return shader.is_global(id); })) {
    fail("a decoration cannot refer to a local value");
  }
  // Groups may repeat a decoration, which written out is not valid.
  if (has_groups_ && has_annotation(shader, op, operands, literals)) return;
  shader.annotate(shader.create(op, {}, operands, literals));
}

}  // namespace sheen

#include "glsl/emit/debug_types.h"

#include "glsl/check/block_layout.h"
#include "support/small_vector.h"

namespace sheen::glsl {

Id DebugTypes::describe(const Type* type) {
  if (const auto found = described_.find(type); found != described_.end()) return found->second;
  const Id id = make(type);
  return described_[type] = id;
}

Id DebugTypes::make(const Type* type) {
  switch (type->kind) {
    case TypeKind::Void: return sources_.void_type();
    case TypeKind::Scalar: return scalar(type);
    case TypeKind::Vector:
      return sources_.declare(Op::DebugTypeVector, {describe(indexed_type(type)), sources_.number(type->rows)});
    case TypeKind::Matrix:
      return sources_.declare(Op::DebugTypeMatrix,
                              {describe(indexed_type(type)), sources_.number(type->columns), sources_.truth()});
    case TypeKind::Array: {
      const bool is_runtime = type->is_unsized_array() && type->length.implicit->runtime;
      return sources_.declare(Op::DebugTypeArray,
                              {describe(type->element), sources_.number(is_runtime ? 0 : current_length(type))});
    }
    case TypeKind::Struct:
    case TypeKind::Block: return structure(type);
    case TypeKind::Reference: return reference(type);
    default: return composite(type, sources_.declare(Op::DebugInfoNone, {}), debug_flags::is_public, {});
  }
}

Id DebugTypes::scalar(const Type* type) {
  enum Encoding : uint32_t { Boolean = 2, Float = 3, Signed = 4, Unsigned = 6 };
  const Base base = type->base;
  const Encoding encoding = base == Base::Bool        ? Boolean
                            : is_floating(base)       ? Float
                            : is_signed_integer(base) ? Signed
                                                      : Unsigned;
  return sources_.declare(Op::DebugTypeBasic,
                          {sources_.string(type_name(names_, type)), sources_.number(bit_width(base)),
                           sources_.number(encoding), sources_.number(0)});
}

// Within its own block, and far down a chain, a reference points to a block that is only declared. So no description
// refers forward, which would need a device extension.
Id DebugTypes::reference(const Type* type) {
  constexpr uint32_t deepest = 8;
  const auto pointer_to = [&](Id block) {
    const auto storage = static_cast<uint32_t>(spv::StorageClass::PhysicalStorageBuffer);
    return sources_.declare(Op::DebugTypePointer, {block, sources_.number(storage), sources_.number(0)});
  };
  const Id shallow = pointer_to(composite(type, sources_.number(0), debug_flags::is_forward_declaration, {}));
  if (reference_depth_ == deepest) return shallow;
  described_[type] = shallow;
  ++reference_depth_;
  const Id block = describe(type->element);
  --reference_depth_;
  return pointer_to(block);
}

Id DebugTypes::composite(const Type* type, Id size, uint32_t flags, Ids members) {
  constexpr uint32_t structure_tag = 1;
  const std::string name = type_name(names_, type);
  const auto [file, line] = sources_.line_of(type->structure ? type->structure->location : Location{});
  // By convention, an opaque type's linkage name starts with @.
  SmallVector<Id> operands(Ids{sources_.string(name), sources_.number(structure_tag), file, sources_.number(line),
                               sources_.number(0), sources_.unit(),
                               sources_.string(type->structure ? name : "@" + name), size, sources_.number(flags)});
  operands.append(members);
  return sources_.declare(Op::DebugTypeComposite, operands);
}

Id DebugTypes::structure(const Type* type) {
  const Id zero = sources_.number(0);
  SmallVector<Id> members;
  for (const Member& member : type->members()) {
    const auto [file, line] = sources_.line_of(member.location);
    members.push_back(sources_.declare(
        Op::DebugTypeMember, {sources_.string(names_[member.name]), describe(member.type), file, sources_.number(line),
                              zero, zero, zero, sources_.number(debug_flags::is_public)}));
  }
  return composite(type, zero, debug_flags::is_public, members);
}

}  // namespace sheen::glsl

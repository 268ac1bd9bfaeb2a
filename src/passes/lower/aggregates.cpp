#include "passes/lower/aggregates.h"
#include "analysis/layout.h"

#include <algorithm>
#include <vector>

namespace sheen {
namespace {

using Access = spv::MemoryAccessMask;

constexpr uint32_t bits(Access mask) { return static_cast<uint32_t>(mask); }

// A Load, or with a value a Store, of a part of what `whole` was given for.
Id access_part(Math& math, Id pointer, Id value, const AccessOperands& whole, Flags flags = {}) {
  const Id type = pointee_type(math.shader(), math.type_of(pointer));
  SmallVector<Id> operands;
  SmallVector<uint32_t> literals;
  operands.push_back(pointer);
  if (value) operands.push_back(value);
  if (whole.scope) operands.push_back(whole.scope);
  if (whole.mask != 0) literals.push_back(whole.mask);
  if (whole.has(Access::Aligned)) literals.push_back(std::min(whole.alignment, first_scalar_size(math.shader(), type)));
  return value ? math.emit(Op::Store, {}, operands, literals) : math.emit(Op::Load, type, operands, literals, flags);
}

}  // namespace

Id open_counted_loop(Math& math, Id first, Id count, Id step) {
  const Id loop = math.make_loop({first}, {0});
  const Id body = body_of(math.shader(), loop);
  math.move_to(body);
  const Id counter = math.param(math.type_of(count));
  math.exit_when(math(Op::ULessThan, {counter, count}), false, loop);
  const Id next = math(Op::IAdd, {counter, step});
  math.exit(body, {next});
  math.move_to(next);
  return counter;
}

bool can_take_apart(const Shader& shader, Id type) {
  const Contents contents = shader.contents(type);
  if (contents.empty()) return true;
  return !contents.any(Content::Exotic | Content::Unsized | Content::Handle) &&
         (contents.any(Content::LogicalPointer) || type_allows(shader, type, TypeUse::Merge));
}

uint32_t ScalarCounts::of(Id type) {
  const auto is_known = [&](Id id) { return counts_.get(id) != 0; };
  describe_parts_first(shader_, type, is_known, [&](Id id) {
    uint64_t count = lane_count(shader_, id);
    if (shader_.op(id) == Op::TypeStruct) {
      count = 0;
      for (const Id member : shader_[id].operands()) count += counts_.get(member);
    } else if (is_array(shader_, id) || shader_.op(id) == Op::TypeMatrix) {
      const uint64_t length = element_count(shader_, id);
      count = length == 0 ? unknown : length * counts_.get(element_type(shader_, id, 0));
    }
    counts_[id] = static_cast<uint32_t>(std::clamp<uint64_t>(count, 1, unknown));
  });
  return counts_.get(type);
}

AccessOperands access_operands(const Inst& access, bool reading) {
  std::span<const uint32_t> literals = access.literals();
  std::span<const Id> ids = access.operands().subspan(access.op == Op::Load ? 1 : 2);
  constexpr uint32_t hints = bits(Access::Volatile | Access::Aligned | Access::Nontemporal | Access::NonPrivatePointer);
  const Access own = reading ? Access::MakePointerVisible : Access::MakePointerAvailable;
  AccessOperands found;
  // A second set, if there is one, is the source's.
  while (!literals.empty()) {
    const uint32_t mask = literals[0];
    found = {.mask = mask & (hints | bits(own))};
    if (found.has(Access::Aligned)) found.alignment = literals[1];
    literals = literals.subspan(found.has(Access::Aligned) ? 2 : 1);
    for (const Access scoped : {Access::MakePointerAvailable, Access::MakePointerVisible}) {
      if ((mask & bits(scoped)) == 0) continue;
      if (scoped == own) found.scope = ids[0];
      ids = ids.subspan(1);
    }
    if (!reading) break;
  }
  return found;
}

void split_access(Shader& shader, Id access) {
  const Inst& inst = shader[access];
  const AccessOperands operands = access_operands(inst, inst.op == Op::Load);
  Math math(shader, access);
  const auto deref = [&](uint32_t index) { return math.part_of(pointer_of(inst), {math.word(index)}); };
  if (inst.op == Op::Load) {
    const Flags flags = inst.flags - Flag::Pinned;
    shader.replace(access, math.tabulate(inst.type, [&](uint32_t index) {
      return access_part(math, deref(index), {}, operands, flags);
    }));
    return;
  }
  const Id value = stored_value(inst);
  for (uint32_t index = 0; index < element_count(shader, shader.type_of(value)); ++index) {
    const Id element = math.element(value, index);
    access_part(math, deref(index), element, operands);
  }
  shader.remove(access);
}

void emit_copy(Math& math, ScalarCounts& counts, Id to, Id from, const AccessOperands& writing,
               const AccessOperands& reading) {
  struct Copy {
    Id position;
    Id to;
    Id from;
  };
  Shader& shader = math.shader();
  Math inner = math;
  std::vector<Copy> copies{{math.position(), to, from}};
  for (size_t next = 0; next < copies.size(); ++next) {
    const Copy copy = copies[next];
    const Id type = held_type(shader, copy.to);
    inner.move_to(copy.position);
    const auto copy_element = [&](Id index) {
      copies.push_back({inner.position(), inner.part_of(copy.to, {index}), inner.part_of(copy.from, {index})});
    };
    if (counts.is_small(type)) {
      Id value = access_part(inner, copy.from, {}, reading);
      if (shader.type_of(value) != type) value = inner.emit(Op::CopyLogical, type, {value});
      access_part(inner, copy.to, value, writing);
    } else if (shader.op(type) == Op::TypeArray) {
      const Id length = shader[type].operand(1);
      const Id first = inner.integer(length, 0);
      copy_element(open_counted_loop(inner, first, length, inner.integer(length, 1)));
    } else {
      for (uint32_t member = 0; member < element_count(shader, type); ++member) copy_element(inner.word(member));
    }
  }
}

}  // namespace sheen

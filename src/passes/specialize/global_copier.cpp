#include "passes/specialize/global_copier.h"

#include <algorithm>

#include "ir/annotations.h"
#include "ir/constants.h"
#include "ir/grammar.h"
#include "ir/types.h"
#include "passes/specialize/overlaps.h"
#include "support/error.h"

namespace sheen {
namespace {

bool is_out_of_bounds(const Shader& shader, Id type, Words path) {
  for (const uint32_t index : path) {
    if (const uint32_t count = element_count(shader, type); count != 0 && index >= count) return true;
    type = element_type(shader, type, index);
  }
  return false;
}

}  // namespace

// Operands first, without recursion. A forward reference is left for finish(), so there is no cycle.
Id GlobalCopier::copy_with_operands(Id root) {
  for (pending_.assign(1, root); !pending_.empty();) {
    const Id id = pending_.back();
    const Inst& inst = source_[id];
    // Debug information may name what is gone.
    if (!copies_.get(id) && (inst.removed() || !source_.is_global(id))) copies_[id] = target_.create(Op::Removed);
    if (copies_.get(id)) {
      pending_.pop_back();
      continue;
    }
    bool is_forward = false;
    for (size_t index = inst.operands().size(); index-- > 0;) {
      const Id operand = inst.operand(index);
      if (copies_.get(operand)) continue;
      if (precedes(operand, id))
        pending_.push_back(operand);
      else
        is_forward = true;
    }
    // SPIR-V wants the ids in a decoration before its target too.
    for (const Id annotation : annotations_of(source_, id)) {
      for (const Id operand : source_[annotation].operands().subspan(1)) {
        if (!copies_.get(operand) && precedes(operand, id)) pending_.push_back(operand);
      }
    }
    if (inst.type && !copies_.get(inst.type)) pending_.push_back(inst.type);
    if (pending_.back() != id) continue;
    copies_[id] = is_forward ? copy_forward_declaration(id) : copy_global(id);
    // Only types may use a pointer type before its pointee is declared.
    if (is_forward && inst.op == Op::TypePointer) pending_.push_back(inst.operand(0));
  }
  return copies_[root];
}

Id GlobalCopier::copy_forward_declaration(Id id) {
  const Inst& inst = source_[id];
  SmallVector<Id> placeholders;
  placeholders.resize(inst.operands().size(), void_type(target_));
  incomplete_.push_back(id);
  return declare(id, inst.op, copies_.get(inst.type), placeholders, inst.literals());
}

Id GlobalCopier::copy_global(Id id) {
  const Inst& inst = source_[id];
  const Id type = copies_.get(inst.type);
  SmallVector<Id> operands;
  for (const Id operand : inst.operands()) operands.push_back(copies_.get(operand));
  if (inst.op == Op::TypeArray && !is_known_constant(source_, inst.operand(1)))
    check_length(inst.operand(1), operands[1]);
  fit_to_lengths(inst.op, type, operands, {});
  if (!blueprint_.is_nominal.get(id)) {
    const uint32_t first_new = target_.id_bound();
    const Id copy = target_.intern(inst.op, type, operands, inst.literals());
    if (copy.index >= first_new) annotate_later(id);
    return copy;
  }
  if (const Id value = known_value(id, type, operands)) {
    changed_ = true;
    keep_decorations(id, value);
    return value;
  }
  return declare(id, inst.op, type, operands, inst.literals());
}

Id GlobalCopier::declare(Id original, Op op, Id type, Ids operands, Words literals) {
  const Id copy = target_.add_global(op, type, operands, literals);
  target_[copy].flags = source_[original].flags;
  annotate_later(original);
  if (source_[original].location() != Location::None) located_.push_back(original);
  return copy;
}

// None unless it is a specialisation constant that need be one no longer.
Id GlobalCopier::known_value(Id id, Id type, Ids operands) {
  const Inst& inst = source_[id];
  if (is_scalar_spec_constant(inst.op)) {
    const std::optional<uint32_t> spec_id = decoration_value(source_, id, spv::Decoration::SpecId);
    if (const std::optional<uint64_t> bits = spec_id ? find_bits(values_, *spec_id) : std::nullopt)
      return constant_of(target_, type, is_bool(target_, type) && *bits != 0 ? 1 : *bits);
    if (spec_id && unset_ == Unset::StaySymbolic) return {};  // without an id, no host can set it
  } else if (inst.op == Op::SpecConstantOp) {
    const Op op = *find_op(OpSet::Core, inst.literal(0));
    if (const Id fitted = fit_to_lengths(op, type, operands, inst.literals().subspan(1))) return fitted;
  }
  return default_value(target_, inst, type, operands, blueprint_.float_mode);
}

Id GlobalCopier::fit_to_new_lengths(Op op, Id type, Ids operands, Words path) const {
  if (op == Op::CompositeExtract || op == Op::CompositeInsert) {
    // Such an access is usually behind a test of the length. SPIR-V forbids it even where it cannot run.
    if (!is_out_of_bounds(target_, target_.type_of(operands.back()), path)) return {};
    return op == Op::CompositeInsert ? operands.back() : undef(target_, type);
  }
  const bool builds = op == Op::CompositeConstruct || op == Op::ConstantComposite || op == Op::SpecConstantComposite;
  const uint32_t count = builds && target_.op(type) == Op::TypeArray ? element_count(target_, type) : 0;
  if (count != 0 && count != operands.size())
    fail("an array whose length is now {} is built from {} elements", count, operands.size());
  return {};
}

// The built-in workgroup size is a decorated constant. Code uses the plain one.
void GlobalCopier::keep_decorations(Id original, Id constant) {
  const std::optional<uint32_t> built_in = decoration_value(source_, original, spv::Decoration::BuiltIn);
  if (!built_in) return;
  const Inst& value = target_[constant];
  decorate(target_, target_.add_global(value.op, value.type, value.operands(), value.literals()),
           spv::Decoration::BuiltIn, {*built_in});
}

void GlobalCopier::check_length(Id original, Id length) {
  if (!is_known_constant(target_, length)) return;
  sized_an_array_ = true;
  if (constant_index(target_, length).value_or(0) != 0) return;
  fail("with these values, the length of an array is not from 1 to 2^31 - 1; the constants that decide it: {}",
       list_constants_behind(source_, original));
}

void GlobalCopier::check_workgroup_size() const {
  const auto check = [&](Ids sides) {
    if (std::ranges::any_of(sides, [&](Id side) { return scalar_bits(target_, side) == 0U; }))
      fail("with these values, a side of the workgroup is 0");
  };
  for (const Id id : target_.execution_modes) {
    if (target_[id].literal(0) == static_cast<uint32_t>(spv::ExecutionMode::LocalSizeId))
      check(target_[id].operands().subspan(1));
  }
  for (const Id id : target_.globals) {
    if (target_[id].has(Trait::Constant) && has_decoration(target_, id, spv::Decoration::BuiltIn))
      check(target_[id].operands());
  }
}

SmallVector<Id> GlobalCopier::copied_operands(Id id) {
  SmallVector<Id> operands;
  for (const Id operand : source_[id].operands()) operands.push_back(copy_of(operand));
  return operands;
}

Id GlobalCopier::copy_outside_globals(Id id) {
  return target_.create(source_.op(id), {}, copied_operands(id), source_[id].literals());
}

Location GlobalCopier::copy_new_location(Location location) {
  SourceLocation place = source_[location];
  for (Id* part : {&place.file, &place.scope, &place.inlined_at}) *part = copy_of(*part);
  last_location_ = location;
  return last_location_copy_ = target_.add_location(place);
}

// Each step may ask for more globals.
void GlobalCopier::finish() {
  while (!incomplete_.empty() || !located_.empty() || !annotated_.empty()) {
    if (!incomplete_.empty()) {
      const Id id = take_last(incomplete_);
      target_.set_operands(copies_[id], copied_operands(id));
    } else if (!located_.empty()) {
      const Id id = take_last(located_);
      target_[copies_[id]].set_location(copy_of(source_[id].location()));
    } else {
      for (const Id annotation : annotations_of(source_, take_last(annotated_)))
        target_.annotate(copy_outside_globals(annotation));
    }
  }
  if (changed_) check_workgroup_size();
  if (sized_an_array_) check_arrays_fit(target_);
}

}  // namespace sheen

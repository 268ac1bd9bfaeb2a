#include "ir/shader.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "ir/limits.h"
#include "support/error.h"

namespace sheen {
namespace {

[[noreturn, gnu::noinline]] void report_too_many_operands() {
  fail("an instruction needs more than the limit of {} operands", limits::operands);
}

uint16_t checked_count(size_t count) {
  if (count > limits::operands) report_too_many_operands();
  return static_cast<uint16_t>(count);
}

}  // namespace

Shader::Shader() : locations_(1) {
  globals.reserve(128);
  create(Op::Removed);  // Id{}
}

Shader Shader::clone() const {
  Shader copy;
  for (Id id{1}; id.index < id_bound_; ++id.index) {
    const Inst& inst = (*this)[id];
    Inst& twin = copy[copy.create(inst.op, inst.type, inst.operands(), inst.literals(), inst.flags)];
    twin.prev = inst.prev;
    twin.next = inst.next;
    twin.place_ = inst.place_;
    if (!contents(id).empty()) copy.type_contents_[id] = contents(id);
    if (first_annotation(id)) copy.annotations_[id] = annotations_.get(id);
  }
  copy.version = version;
  for (const auto list : {&Shader::preamble, &Shader::entry_points, &Shader::execution_modes, &Shader::source_notes,
                          &Shader::globals, &Shader::functions}) {
    copy.*list = this->*list;
  }
  copy.is_replaced_ = is_replaced_;
  copy.interned_ = interned_;
  copy.locations_ = locations_;
  return copy;
}

[[gnu::noinline]] void Shader::add_page() {
  if (id_bound_ >= limits::instructions)
    fail("the shader grows past the limit of {} instructions", limits::instructions);
  Inst* const page = arena_.allocate<Inst>(page_size);
  insts_.resize(id_bound_ + page_size);
  std::iota(insts_.end() - page_size, insts_.end(), page);
  is_replaced_.resize(id_bound_ + page_size);
}

Id Shader::create(Op op, Id type, Ids operands, const Words& literals, Flags flags) {
  if (id_bound_ % page_size == 0) add_page();
  const Id id{id_bound_++};
  Inst& inst = (*this)[id];
  inst.op = op;
  inst.flags = flags;
  inst.type = type;
  inst.prev = inst.next = op == Op::Block ? id : Id{};
  inst.place_ = 0;
  inst.set_novelty(Novelty::Unseen);
  inst.operand_count_ = checked_count(operands.size());
  inst.literal_count_ = checked_count(literals.size());
  inst.storage_ = arena_.allocate<Id>(operands.size() + literals.size());
  copy_short(operands, inst.storage_);
  copy_short(literals, inst.literal_storage());
  return id;
}

Id Shader::add_global(Op op, Id type, Ids operands, Words literals) {
  const Id id = create(op, type, operands, literals);
  globals.push_back(id);
  (*this)[id].set_novelty(Novelty::None);
  if (has_trait(op, Trait::Type)) type_contents_[id] = find_contents((*this)[id]);
  return id;
}

Id Shader::intern(Op op, Id type, Ids operands, Words literals) {
  uint32_t hash = mix_hash(static_cast<uint32_t>(op), type.index);
  for (const Id operand : operands) hash = mix_hash(hash, operand.index);
  for (const uint32_t literal : literals) hash = mix_hash(hash, literal);
  const Id* known = interned_.find(hash, [&](Id candidate) {
    const Inst& inst = (*this)[candidate];
    return inst.op == op && inst.type == type && std::ranges::equal(inst.operands(), operands) &&
           std::ranges::equal(inst.literals(), literals);
  });
  if (known != nullptr) return *known;
  const Id id = add_global(op, type, operands, literals);
  interned_.push(hash, id);
  return id;
}

Contents Shader::find_contents(const Inst& type) const {
  Contents found;
  switch (type.op) {
    case Op::TypeVoid:
    case Op::TypeFunction: return Content::Unsized;
    case Op::TypeBool: return {};
    case Op::TypeInt:
      if (type.literal(0) == 8) return Content::Int8;
      return type.literal(0) == 16 ? Content::Int16 : Contents{};
    case Op::TypeFloat:
      if (type.literals().size() > 1) return Content::Exotic;
      return type.literal(0) == 16 ? Content::Float16 : Contents{};
    case Op::TypePointer:
    case Op::TypeUntypedPointerKHR:
      return static_cast<spv::StorageClass>(type.literal(0)) == spv::StorageClass::PhysicalStorageBuffer
                 ? Content::PhysicalPointer
                 : Content::LogicalPointer;
    case Op::TypeCooperativeMatrixKHR:
    case Op::TypeCooperativeMatrixNV:
    case Op::TypeVectorIdEXT:
    case Op::TypeTensorLayoutNV:
    case Op::TypeTensorViewNV: return Content::Exotic;
    case Op::TypeVector:
      // With one component, it must not be taken for a scalar.
      return contents(type.operand(0)) | (type.literal(0) == 1 ? Content::Exotic : Contents{});
    case Op::TypeRuntimeArray: found = Content::Unsized; [[fallthrough]];
    case Op::TypeMatrix:
    case Op::TypeArray:
    case Op::TypeStruct:
      for (const Id member : type.operands()) found |= contents(member);
      return found;
    default: return Content::Handle;
  }
}

void Shader::reshape(Id id, Ids operands, Words literals) {
  Inst& inst = (*this)[id];
  inst.operand_count_ = checked_count(operands.size());
  inst.literal_count_ = checked_count(literals.size());
  inst.storage_ = arena_.allocate<Id>(operands.size() + literals.size());
  std::ranges::copy(operands, inst.storage_);
  std::ranges::copy(literals, inst.literal_storage());
  if (spare_operands_.get(id) != 0) spare_operands_[id] = 0;
  inst.set_novelty(Novelty::Unseen);
  ++edit_count_;
}

void Shader::append_operand(Id id, Id operand) {
  Inst& inst = (*this)[id];
  const std::span<const uint32_t> literals = inst.literals();
  const size_t count = inst.operand_count_;
  uint16_t& spare = spare_operands_[id];
  if (spare == 0) {
    spare = static_cast<uint16_t>(count / 2 + 4);
    Id* larger = arena_.allocate<Id>(count + spare + literals.size());
    std::ranges::copy(inst.operands(), larger);
    inst.storage_ = larger;
  }
  --spare;
  inst.operand_count_ = checked_count(count + 1);
  std::ranges::copy_backward(literals, inst.literal_storage() + literals.size());
  inst.storage_[count] = operand;
  ++edit_count_;
}

void Shader::truncate_operands(Id id, size_t count) {
  Inst& inst = (*this)[id];
  if (count == inst.operand_count_) return;
  const std::span<const uint32_t> literals = inst.literals();
  inst.operand_count_ = static_cast<uint16_t>(count);
  std::ranges::copy(literals, inst.literal_storage());
}

void Shader::unlink(Id first, Id last) {
  const Id before = (*this)[first].prev;
  const Id after = (*this)[last].next;
  (*this)[before].next = after;
  (*this)[after].prev = before;
}

void Shader::move_before(Id position, Id first, Id last) {
  unlink(first, last);
  link(position, first, last);
}

void Shader::remove(Id id) {
  assert(!(*this)[id].removed());
  if (!is_global(id) && op(id) != Op::Block) unlink(id, id);
  (*this)[id].op = Op::Removed;
}

void Shader::replace(Id id, Id by) {
  by = resolve(by);
  assert(id != by);
  Inst& old = (*this)[id];
  // The promise is about the value, so it has to outlive the instruction that carried it.
  if (old.flags.any(Flag::NonUniform) && !is_global(by) && op(by) != Op::Variable)
    (*this)[by].flags |= Flag::NonUniform;
  remove(id);
  old.op = Op::Replaced;
  old.type = by;
  is_replaced_[id.index] = 1;
  ++edit_count_;
}

// It also shortens each chain of forwarding addresses.
void Shader::forward_operands(Inst& inst) {
  inst.set_novelty(Novelty::Unseen);
  for (Id& operand : inst.operands()) {
    const Id end = resolve(operand);
    while (operand != end) operand = std::exchange((*this)[operand].type, end);
  }
}

void Shader::annotate(Id annotation) {
  AnnotationList& list = annotations_[(*this)[annotation].operand(0)];
  (list.first ? (*this)[list.last].next : list.first) = annotation;
  list.last = annotation;
}

Location Shader::add_location(const SourceLocation& location) {
  if (location == locations_.front()) return Location::None;
  if (location != locations_.back()) locations_.push_back(location);
  return static_cast<Location>(locations_.size() - 1);
}

bool Shader::has_capability(spv::Capability capability) const {
  return std::ranges::any_of(preamble, [&](Id id) {
    return op(id) == Op::Capability && (*this)[id].literal(0) == static_cast<uint32_t>(capability);
  });
}

}  // namespace sheen

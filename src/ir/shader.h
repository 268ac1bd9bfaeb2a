#pragma once

#include <spirv/unified1/spirv.hpp11>
#include <vector>

#include "ir/operands.h"
#include "support/arena.h"
#include "support/hash_stack.h"
#include "support/side_table.h"

namespace sheen {

constexpr uint32_t spirv_version(uint32_t major, uint32_t minor) { return major << 16 | minor << 8; }

// What a type holds, at any depth but not through pointers.
enum class Content : uint8_t {
  Handle = 1 << 0,  // an image, sampler, ray query or other opaque object
  LogicalPointer = 1 << 1,
  PhysicalPointer = 1 << 2,
  Int8 = 1 << 3,
  Int16 = 1 << 4,
  Float16 = 1 << 5,
  Exotic = 1 << 6,  // a cooperative matrix or vector, or a float that is not IEEE: few ops accept it
  Unsized = 1 << 7,
};
template <>
inline constexpr bool is_bit_enum<Content> = true;
using Contents = BitSet<Content>;

// A SPIR-V module in Sheen's IR (docs/reference/ir.md). It owns every instruction, and offers the primitive edits.
class Shader {
 public:
  Shader();
  // Another shader in which every id means the same.
  Shader clone() const;

  uint32_t version = spirv_version(1, 0);
  std::vector<Id> preamble;  // Capability, Extension, MemoryModel, SamplerImageAddressingModeNV
  std::vector<Id> entry_points;
  std::vector<Id> execution_modes;
  std::vector<Id> source_notes;  // Source, SourceContinued, SourceExtension, ModuleProcessed
  // Imports, strings, types, constants, variables and module-level extended instructions. Each comes after its
  // operands, except for a forward-declared pointer type and debug information. Some may be removed().
  std::vector<Id> globals;
  std::vector<Id> functions;

  Inst& operator[](Id id) { return *insts_[id.index]; }
  const Inst& operator[](Id id) const { return *insts_[id.index]; }
  Op op(Id id) const { return (*this)[id].op; }
  Id type_of(Id value) const { return (*this)[value].type; }
  uint32_t id_bound() const { return id_bound_; }

  // An instruction that is in no list yet. Inside functions, use a Builder.
  Id create(Op op, Id type = {}, Ids operands = {}, const Words& literals = {}, Flags flags = {});
  // A global with an identity of its own: a variable, a struct, a specialisation constant, a decorated type.
  Id add_global(Op op, Id type = {}, Ids operands = {}, Words literals = {});
  // The one global of this form.
  Id intern(Op op, Id type = {}, Ids operands = {}, Words literals = {});
  // Whether `id` stands outside every function body, and so is visible everywhere.
  bool is_global(Id id) const { return !(*this)[id].next; }
  Contents contents(Id type) const { return type_contents_.get(type); }

  void set_operands(Id id, Ids operands) { reshape(id, operands, (*this)[id].literals()); }
  void set_literals(Id id, Words literals) { reshape(id, (*this)[id].operands(), literals); }
  // The new lists may overlap the old ones.
  void reshape(Id id, Ids operands, Words literals);
  void append_operand(Id id, Id operand);
  void truncate_operands(Id id, size_t count);

  void insert_before(Id position, Id id) { link(position, id, id); }
  // Moves the run from `first` to `last`, inclusive, in constant time.
  void move_before(Id position, Id first, Id last);
  // Takes an instruction out of its block, with everything inside it. It keeps its links, so that a walk can go on.
  void remove(Id id);
  // Removes `id` and forwards its uses to `by`. Walks bring operands up to date as they pass (ir/walk.h).
  void replace(Id id, Id by);
  Id resolve(Id id) const {
    while (is_replaced(id)) id = (*this)[id].type;
    return id;
  }
  bool has_stale_operand(const Inst& inst) const {
    return any_id(inst.operands(), [&](Id operand) { return is_replaced(operand); });
  }
  void resolve_operands(Inst& inst) {
    if (has_stale_operand(inst)) forward_operands(inst);
  }

  // For walk(), which need not look for stale operands twice. The count goes up with every edit that can make an
  // operand stale or bring one into a block. A function's body is fresh at the count with which a whole walk began and
  // ended.
  uint64_t edit_count() const { return edit_count_; }
  uint64_t fresh_at(Id body) const { return fresh_at_.get(body); }
  void mark_fresh(Id body) { fresh_at_[body] = edit_count_; }

  // Names and decorations are instructions whose first operand is their target; see ir/annotations.h.
  void annotate(Id annotation);
  Id first_annotation(Id target) const { return annotations_.get(target).first; }
  void clear_annotations(Id target) { annotations_[target] = {}; }

  Location add_location(const SourceLocation& location);
  const SourceLocation& operator[](Location location) const { return locations_[static_cast<size_t>(location)]; }
  bool has_locations() const { return locations_.size() > 1; }

  bool has_capability(spv::Capability capability) const;

 private:
  static constexpr size_t page_size = 256;

  struct AnnotationList {
    Id first;
    Id last;
  };

  bool is_replaced(Id id) const { return is_replaced_[id.index] != 0; }
  void add_page();
  void link(Id position, Id first, Id last) {
    Inst& after = (*this)[position];
    (*this)[first].prev = after.prev;
    (*this)[last].next = position;
    (*this)[after.prev].next = first;
    after.prev = last;
    ++edit_count_;
  }
  void unlink(Id first, Id last);
  void forward_operands(Inst& inst);
  Contents find_contents(const Inst& type) const;

  Arena arena_;
  std::vector<Inst*> insts_;          // by id, since nothing is done more often than finding one
  std::vector<uint8_t> is_replaced_;  // every walk asks this of every operand, so it lies apart and densely
  uint32_t id_bound_ = 0;
  uint64_t edit_count_ = 1;
  SideTable<uint64_t> fresh_at_;
  HashStack<Id> interned_;
  SideTable<Contents> type_contents_;
  SideTable<AnnotationList> annotations_;
  SideTable<uint16_t> spare_operands_;  // room left by append_operand
  std::vector<SourceLocation> locations_;
};

}  // namespace sheen

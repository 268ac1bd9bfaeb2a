#pragma once

#include "ir/control_flow.h"

namespace sheen {

// Makes instructions at one place in a function. Everything goes through emit(), memory intrinsics included: it inserts
// the instruction once, never swaps it for another, and returns it.
class Builder {
 public:
  // Inserts before `position` and takes its source location. Before a Block means at the end of that block.
  Builder(Shader& shader, Id position) : shader_(shader), position_(position), location_(shader[position].location()) {}

  Shader& shader() const { return shader_; }
  Id position() const { return position_; }
  void move_to(Id position) { position_ = position; }
  Location location() const { return location_; }
  void set_location(Location location) { location_ = location; }

  Id emit(Op op, Id type = {}, Ids operands = {}, const Words& literals = {}, Flags flags = {}) {
    const Id id = shader_.create(op, type, operands, literals, flags);
    shader_[id].set_location(location_);
    shader_.insert_before(position_, id);
    return id;
  }
  // Another instruction like `original`, with its decorations. Not for constructs.
  Id copy(Id original);

  Id variable(Id pointee, Id initializer = {});
  Id load(Id pointer, Flags flags = {});
  Id store(Id pointer, Id value) { return emit(Op::Store, {}, {pointer, value}); }
  // A deref of `base`; struct indices must be constants.
  Id access_chain(Id base, Ids indices);
  // The same, and NonUniform if `base` is.
  Id part_of(Id base, Ids indices);
  Id extract(Id composite, Words path, Flags flags = {});
  Id insert(Id part, Id composite, Words path, Flags flags = {});

  // These make constructs with empty blocks, which the caller fills and terminates.
  Id make_if(Id condition, uint32_t control = 0);
  Id make_loop(Ids initial_values, Words control);
  Id make_scope(ScopeKind kind = ScopeKind::Plain);
  // A construct around blocks from new_block() or taken from another construct; `head` is its condition or selector.
  Id make_construct(Op op, Id head, Ids blocks, Words literals);
  Id new_block(Ids entry_values = {}, Words literals = {}) {
    return shader_.create(Op::Block, {}, entry_values, literals);
  }

  Id param(Id type, Flags flags = {}) { return emit(Op::Param, type, {}, {}, flags); }
  Id exit(Id label, Ids values = {});
  // Exits when `condition` equals `when`.
  Id exit_when(Id condition, bool when, Id label, Ids values = {});

 private:
  Shader& shader_;
  Id position_;
  Location location_;
};

}  // namespace sheen

// What derefs point to, and which of them can meet (docs/internals/architecture.md).
#pragma once

#include "ir/constants.h"
#include "ir/types.h"

namespace sheen {

// Where a deref starts: a variable, or a pointer of unknown origin.
inline Id root_of(const Shader& shader, Id deref) {
  while (is_access_chain(shader.op(deref))) deref = shader.resolve(base_of(shader[deref]));
  return deref;
}

// A root and the indices that lead from it. The base of a chain that has not been flattened counts as an unknown root.
struct Place {
  Id root;
  std::span<const Id> path;
};
inline Place place_of(const Shader& shader, Id deref) {
  const Inst& inst = shader[deref];
  return is_access_chain(inst.op) ? Place{base_of(inst), indices_of(inst)} : Place{deref, {}};
}

// A variable, or a pointer of unknown origin, and all the indices that lead from it to a deref.
struct DerefPath {
  DerefPath(const Shader& shader, Id deref);

  Id root;
  std::vector<Id> indices;
};

inline Id type_at_place(const Shader& shader, const Place& place) {
  Id type = held_type(shader, place.root);
  for (const Id index : place.path) type = element_type(shader, type, constant_index(shader, index).value_or(0));
  return type;
}

// Whether every index is a constant within a length that is known now.
bool stays_in_bounds(const Shader& shader, const Place& place);

inline bool is_same_index(const Shader& shader, Id first, Id second) {
  if (first == second) return true;
  const std::optional<uint32_t> known = constant_index(shader, first);
  return known && known == constant_index(shader, second);
}

// Whether a Load, Store or CopyMemory has no memory operand beyond hints.
bool is_plain_access(const Inst& access);

// Memory is divided into up to 64 regions, and no two regions overlap.
using Regions = uint64_t;

class MemoryModel {
 public:
  explicit MemoryModel(const Shader& shader) : shader_(shader) {}

  struct Root {
    Regions written = 0;  // by a store through it
    uint8_t region = 0;   // that a load through it reads
    bool known : 1 = false;
    bool immutable : 1 = false;    // nothing changes it while the invocation runs
    bool is_volatile : 1 = false;  // each access has to happen, as written
    bool coherent : 1 = false;     // other invocations may change it at any time
    bool distinct : 1 = false;     // no other variable overlaps it
    // A helper invocation's stores to it have no effect.
    bool may_ignore_stores : 1 = false;
    // Its bound range may end anywhere. An access that crosses the end may fail whole, where one of a part must not.
    bool may_end_early : 1 = false;
  };
  const Root& root(Id deref);

  // The regions that an instruction may change, as this invocation sees them. It may read them too.
  Regions clobbered_by(const Inst& inst);
  // For two places in one region.
  bool may_overlap(const Place& first, const Place& second);
  // Whether a load from here is harmless wherever the deref is visible.
  bool is_always_loadable(Id deref);

 private:
  // What the members of a struct say, at any depth.
  struct Sharing {
    bool known = false;
    bool is_volatile = false;
    bool coherent = false;
  };

  Root classify(Id root);
  void read_decorations(Id variable, Root& info);
  const Sharing& sharing_within(Id type);
  bool declares_volatile_memory();
  bool has_array_pointee(Id pointer) const;
  bool differ(Id first_index, Id second_index) const;

  const Shader& shader_;
  SideTable<Root> roots_;
  SideTable<Sharing> sharing_;
  std::optional<bool> declares_volatile_memory_;
  uint32_t variable_count_ = 0;
};

}  // namespace sheen

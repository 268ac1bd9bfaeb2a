#pragma once

#include <array>
#include <vector>

#include "analysis/memory.h"
#include "passes/opt/rewriter.h"

namespace sheen {

// What memory is known to hold at the current point of a walk. It answers loads from earlier loads and stores, and
// finds stores that change nothing or are overwritten unread.
//
// Each fact has the time at which it was learnt. A store does not search for the facts that it spoils: it goes in its
// region's log, and a fact is checked against the log's newer end when it is used.
class MemoryForwarding {
 public:
  explicit MemoryForwarding(Shader& shader) : shader_(shader), model_(shader) {}

  // The value that replaces the load, if any.
  Id visit_load(Rewriter& rewriter, Id load);
  // A store that can be removed, if any: this one or an earlier one in the same `stretch` of straight code.
  Id visit_store(Id store, uint32_t stretch);
  void visit_variable(Id variable);
  // Any other instruction that reads or writes.
  void visit_effect(const Inst& inst);
  void enter_loop(Id loop);

  // Whether an access may be removed or changed.
  bool is_tracked(const Inst& access);
  bool may_overlap(const Place& first, const Place& second);
  bool may_end_early(const Place& place) { return model_.root(place.root).may_end_early; }
  // A load that gave what the last store overwrote, if any.
  Id overwritten_load() const { return overwritten_load_; }
  // Grows whenever memory that can change is read.
  uint32_t read_count() const { return read_count_; }

  uint32_t mark() const { return facts_.size(); }
  void forget_since(uint32_t mark) { facts_.truncate(mark); }

 private:
  enum class Source : uint8_t { Load, Store, LaneLoad };
  struct Fact {
    Id deref;
    uint32_t length;  // of the place's path; shorter than the deref's for a LaneLoad
    Id value;
    Id store;
    uint32_t time;
    uint32_t stretch;
    Source source;
  };
  struct Write {
    Id deref;
    uint32_t time;
    uint32_t earlier;  // in the same region; an index plus one
  };
  struct Region {
    uint32_t clobbered = 0;
    uint32_t last_read = 0;
    uint32_t last_write = 0;
  };

  uint32_t hash(const Place& place) const;
  Fact* find(const Place& place);
  bool still_holds(const Fact& fact, const Place& place, const MemoryModel::Root& root);
  bool can_answer(const Fact& fact, const Inst& load, const Place& place);
  Id read_from_enclosing(Rewriter& rewriter, const Inst& load, const Place& place);
  Id widen(Fact& lane_load);
  void remember_load(Id load, const Place& place);
  void clobber(Regions regions);
  void note_read(Regions regions);
  void summarise_loops(Id outermost);

  Shader& shader_;
  MemoryModel model_;
  HashStack<Fact> facts_;
  std::vector<Write> writes_;
  std::array<Region, 64> regions_;
  SideTable<std::optional<Regions>> loop_clobbers_;
  Id overwritten_load_;
  uint32_t read_count_ = 0;
  uint32_t now_ = 0;
};

}  // namespace sheen

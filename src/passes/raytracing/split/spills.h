// Decides what becomes of the values that are live across calls: each is computed again, or its live scalars get words
// of the frame, which they keep for as long as they live.
#pragma once

#include "analysis/memory.h"
#include "passes/raytracing/split/demands.h"
#include "passes/raytracing/split/flow_graph.h"
#include "passes/raytracing/split/slots.h"
#include "passes/raytracing/split/split_function.h"

namespace sheen::rt {

class Spills {
 public:
  // Adds the values to the frames.
  Spills(Shader& shader, Id function, WordLayout& layout, const Demands& demands, Slots& slots,
         std::span<Frame> frames);

  // Whether the frame of that call holds these scalars. Calls count from 1.
  bool holds(Id value, Scalars wanted, uint32_t call) const;
  // For each word of a spilled value, its place in the frame.
  const std::vector<uint32_t>& slots_of(Id value) const { return values_.get(value).slots; }

 private:
  struct Crossing {
    uint32_t call;
    Scalars scalars;
  };
  struct Value {
    std::vector<Crossing> crossings;  // by call
    bool is_spilled = false;
    std::vector<uint32_t> slots;
  };

  std::vector<Id> find_live_values(Id function);
  bool is_cheap(Id value);
  bool can_recompute(Id value, Scalars wanted, uint32_t call, int& budget);
  void assign_slots(Id id, Slots& slots, std::span<Frame> frames);

  Shader& shader_;
  WordLayout& layout_;
  const Demands& demands_;
  MemoryModel memory_;
  SideTable<Value> values_;
};

// Finds the local variables that hold something across a call, such as arrays that are indexed at run time, and gives
// them a home in the frame. Adds them to the frames of those calls.
std::vector<WordHome> place_variables(Shader& shader, Id function, WordLayout& layout, Slots& slots,
                                      std::span<Frame> frames);

// Throws a CompileError unless a value or variable of this type can be kept across the call.
void require_storable(const Shader& shader, WordLayout& layout, Id holder, Id type, Id call);

}  // namespace sheen::rt

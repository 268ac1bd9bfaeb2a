// A value that moves up holds its registers for longer, and a GPU that needs more registers runs fewer invocations at
// once. This decides which moves are worth that.
#pragma once

#include <vector>

#include "analysis/divergence.h"

namespace sheen {

class RegisterBudget {
 public:
  RegisterBudget(Shader& shader, UniformityGuess& uniformity) : shader_(shader), uniformity_(uniformity) {}

  // Books registers for `value` from one instruction to a later one, counted in program order. Returns false, and books
  // nothing, if too many are booked there already.
  bool reserve(Id value, uint32_t from, uint32_t to);

  // Which of a loop's invariants should leave it. They come in program order, each with its operands inside the loop.
  std::vector<Id> choose_invariants(Id loop, Ids invariants);

 private:
  struct Note {
    uint16_t held = 0;  // the registers booked for it, until a user takes them over
    uint16_t work = 0;  // of an invariant and of the operands that would leave with it
    bool is_invariant = false;
    bool leaves = false;
  };

  uint32_t registers_for(Id value);
  uint32_t held_by_operands(Id value) const;
  bool is_worth_holding(Id value, uint32_t registers, uint32_t distance) const;
  bool saves_enough(Id invariant, uint32_t registers);

  Shader& shader_;
  UniformityGuess& uniformity_;
  SideTable<Note> notes_;
  std::vector<uint32_t> booked_;  // for each stretch of instructions
};

}  // namespace sheen

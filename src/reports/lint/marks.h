// Instructions that lint adds to the code, so that what a rule asks about can still be found once variables are values
// and the code is simplified. They borrow ops that stand in no function.
#pragma once

#include "ir/builder.h"

namespace sheen::linting {

// Passes know nothing about these, and so leave them where they are.
enum class Mark : uint8_t {
  None,
  UnwrittenLocal,   // gives the value of a variable that nothing has written
  UnwrittenOutput,  // likewise
  NoResult,         // gives the result of a function that ended without one
  // Its operand is what the next stage receives of an output, or of the member that its detail numbers from 1.
  Delivery,
  // The rest are Weak: they keep nothing alive, and no pass sees them.
  Read,             // its operand was loaded from the variable
  DescriptorIndex,  // its operand indexes the variable, and is not marked as non-uniform
};

inline Id add_mark(Builder& builder, Mark mark, Id variable, Id type, Ids operands = {}, uint32_t detail = 0) {
  const Op op = mark >= Mark::Read ? Op::DebugOperation : Op::Nop;
  return builder.emit(op, type, operands, {static_cast<uint32_t>(mark), variable.index, detail});
}

inline Mark mark_of(const Inst& inst) {
  return inst.op == Op::Nop || inst.op == Op::DebugOperation ? static_cast<Mark>(inst.literal(0)) : Mark::None;
}
// The original one, or for NoResult the function.
inline Id marked_variable(const Inst& mark) { return Id{mark.literal(1)}; }
inline uint32_t mark_detail(const Inst& mark) { return mark.literal(2); }

}  // namespace sheen::linting

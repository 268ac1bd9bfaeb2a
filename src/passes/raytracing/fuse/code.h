// A builder for the code that a driver would supply. Values pass between branches in variables.
#pragma once

#include <functional>
#include <vector>

#include "ir/builder.h"
#include "ir/constants.h"
#include "ir/types.h"

namespace sheen::rt {

class Code : public Builder {
 public:
  using Builder::Builder;
  using Body = std::function<void()>;
  struct Case {
    std::vector<uint32_t> values;
    Body body;
  };

  Id word(uint32_t value) { return uint_constant(shader(), value); }
  // The result has the type of the first operand.
  Id compute(Op op, Id left, Id right) { return emit(op, shader().type_of(left), {left, right}); }
  Id test(Op op, Id left, Id right) { return emit(op, bool_type(shader()), {left, right}); }
  Id select(Id condition, Id yes, Id no) { return emit(Op::Select, shader().type_of(yes), {condition, yes, no}); }
  // These make the constant last, whichever way the compiler orders arguments.
  Id compute(Op op, Id left, uint32_t right) { return compute(op, left, word(right)); }
  Id test(Op op, Id left, uint32_t right) { return test(op, left, word(right)); }
  Id select_or_zero(Id condition, Id yes) { return select(condition, yes, word(0)); }
  void store_word(Id pointer, uint32_t value) { store(pointer, word(value)); }
  Id has_any(Id bits, uint32_t mask) { return test(Op::INotEqual, compute(Op::BitwiseAnd, bits, mask), 0); }
  Id has_none(Id bits, uint32_t mask) { return test(Op::IEqual, compute(Op::BitwiseAnd, bits, mask), 0); }
  // Between types of one size.
  Id cast(Id value, Id type) { return shader().type_of(value) == type ? value : emit(Op::Bitcast, type, {value}); }
  void assign(Id variable, Id value) { store(variable, cast(value, held_type(shader(), variable))); }
  void call(Id function) { emit(Op::FunctionCall, void_type(shader()), {function}); }

  void when(Id condition, const Body& then, const Body& otherwise = nullptr);
  // Any other value does nothing.
  void choose(Id selector, const std::vector<Case>& cases);
  // Runs the body again and again, until it exits the loop that it is given.
  void repeat(const std::function<void(Id loop)>& body);

 private:
  void fill(Id block, Id label, const Body& body);
};

// A function without parameters or a result.
Id make_procedure(Shader& shader, std::string_view name, const std::function<void(Code&)>& body);

}  // namespace sheen::rt

// The operands of the common ops, by name. Those of an Inst that may be changed can be assigned to.
#pragma once

#include <type_traits>

#include "ir/inst.h"

namespace sheen {

template <class T>
concept AnyInst = std::is_same_v<std::remove_const_t<T>, Inst>;

// What a load, store, atomic, interpolation or ArrayLength accesses, or what a CopyMemory writes.
decltype(auto) pointer_of(AnyInst auto& access) { return access.operand(0); }
decltype(auto) stored_value(AnyInst auto& store) {
  assert(store.op == Op::Store);
  return store.operand(1);
}
decltype(auto) copy_source(AnyInst auto& copy) {
  assert(copy.op == Op::CopyMemory);
  return copy.operand(1);
}
// None if the Variable starts undefined.
inline Id initializer_of(const Inst& variable) { return variable.operands().empty() ? Id{} : variable.operand(0); }

inline bool is_access_chain(Op op) { return op == Op::AccessChain || op == Op::InBoundsAccessChain; }
decltype(auto) base_of(AnyInst auto& chain) { return chain.operand(0); }
auto indices_of(AnyInst auto& chain) { return chain.operands().subspan(1); }

decltype(auto) callee_of(AnyInst auto& call) {
  assert(call.op == Op::FunctionCall);
  return call.operand(0);
}
auto arguments_of(AnyInst auto& call) { return call.operands().subspan(1); }
// The TypeFunction of a Function.
decltype(auto) function_type_of(AnyInst auto& function) { return function.operand(0); }

decltype(auto) entry_function_of(AnyInst auto& entry_point) { return entry_point.operand(0); }
auto interface_of(AnyInst auto& entry_point) { return entry_point.operands().subspan(1); }

// Of the ops that sample, query, read or write an image. ir/image_operands.h has their optional operands.
decltype(auto) image_of(AnyInst auto& access) { return access.operand(0); }
decltype(auto) written_texel(AnyInst auto& write) {
  assert(write.op == Op::ImageWrite);
  return write.operand(2);
}

}  // namespace sheen

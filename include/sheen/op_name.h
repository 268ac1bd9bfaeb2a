// What Node::op gives: an Op and its name in one.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <type_traits>
#include <version>
#ifdef __cpp_lib_format
#include <format>
#endif

#include "sheen/ir_enums.h"

namespace sheen::ir {

struct State;  // no part of the API

// It compares with Op::IAdd, works in a switch, and is also the string "IAdd". Comparing it with a string literal that
// names no op, such as "Iadd", becomes the Module's error.
class OpName : public std::string_view {
 public:
  constexpr OpName() = default;
  constexpr OpName(const char* text) : std::string_view(text) {}
  OpName& operator=(std::string_view text) { return *this = OpName(text, Op::Invalid, nullptr); }
  OpName& operator=(const char* text) { return *this = std::string_view(text); }

  constexpr operator Op() const { return op_; }
  friend constexpr bool operator==(const OpName& left, Op right) { return left.op_ == right; }
  friend constexpr bool operator==(const OpName& left, const OpName& right) { return left.compare(right) == 0; }
  template <size_t Size>
  friend bool operator==(const OpName& left, const char (&literal)[Size]) {
    return left.is_spelled(literal);
  }

 private:
  friend class Node;
  constexpr OpName(std::string_view text, Op op, State* state) : std::string_view(text), op_(op), state_(state) {}
  bool is_spelled(std::string_view literal) const;

  Op op_ = Op::Invalid;
  State* state_ = nullptr;
};

}  // namespace sheen::ir

// So that the standard library takes it wherever it takes a string_view.
template <>
struct std::common_type<sheen::ir::OpName, std::string> : std::type_identity<std::string_view> {};
template <>
struct std::common_type<std::string, sheen::ir::OpName> : std::type_identity<std::string_view> {};
#ifdef __cpp_lib_format
template <>
struct std::formatter<sheen::ir::OpName> : std::formatter<std::string_view> {};
#endif

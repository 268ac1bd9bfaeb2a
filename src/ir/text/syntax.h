// The words that the printer and the parser agree on.
#pragma once

#include <array>
#include <string_view>

#include "ir/grammar.h"
#include "ir/inst.h"

namespace sheen::text {

inline constexpr uint32_t format_version = 1;

struct FlagWord {
  std::string_view word;
  Flags flags;
};

// A set comes before its members.
inline constexpr auto flag_words = std::to_array<FlagWord>({
    {"relaxed", Flag::RelaxedPrecision},
    {"nonuniform", Flag::NonUniform},
    {"nsw", Flag::NoSignedWrap},
    {"nuw", Flag::NoUnsignedWrap},
    {"exact", exact_float},
    {"keep_nan", Flag::KeepNaN},
    {"keep_inf", Flag::KeepInf},
    {"keep_signed_zero", Flag::KeepSignedZero},
    {"no_reciprocal", Flag::NoReciprocal},
    {"no_contract", Flag::NoContract},
    {"no_reassociate", Flag::NoReassociate},
    {"no_transform", Flag::NoTransform},
    {"float_mode", Flag::FloatMode},
    {"precise", Flag::NoContraction},
    {"fast_math_mode", Flag::FastMathMode},
    {"fast_math_default", Flag::FastMathDefault},
    {"pinned", Flag::Pinned},
});

struct AnnotationWord {
  std::string_view word;  // none for a plain decoration
  Op op;
  Op member_op;
};

inline constexpr auto annotation_words = std::to_array<AnnotationWord>({
    {"Name", Op::Name, Op::MemberName},
    {"DecorateId", Op::DecorateId, Op::MemberDecorateIdEXT},
    {"DecorateString", Op::DecorateString, Op::MemberDecorateString},
    {"", Op::Decorate, Op::MemberDecorate},
});

// For a function or a construct other than a scope.
inline OperandKind control_kind(Op op) {
  if (op == Op::Function) return OperandKind::FunctionControl;
  return op == Op::Loop ? OperandKind::LoopControl : OperandKind::SelectionControl;
}

inline bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
inline bool is_name_letter(char letter) {
  return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || is_digit(letter) || letter == '_' ||
         letter == '.';
}

// The Name that a symbol gives its instruction: none for a number, and without a suffix such as ".2".
inline std::string_view implied_name(std::string_view symbol) {
  if (symbol.empty() || is_digit(symbol.front())) return {};
  const size_t last = symbol.find_last_not_of("0123456789");
  return symbol[last] == '.' && last + 1 < symbol.size() ? symbol.substr(0, last) : symbol;
}

struct ConstructWord {
  std::string_view word;
  Op op;
};

inline constexpr ConstructWord construct_words[] = {
    {"if", Op::If}, {"switch", Op::Switch}, {"loop", Op::Loop}, {"scope", Op::Scope}};

}  // namespace sheen::text

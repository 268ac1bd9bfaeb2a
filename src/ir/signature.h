// What each op requires of the types of its result and operands.
#pragma once

#include <array>
#include <cstdint>

namespace sheen::signatures {

// A requirement on one type. Bool, Int, Unsigned and Float cover scalars, vectors and cooperative types.
struct Want {
  enum class Kind : uint8_t {
    Any,
    SameAsResult,
    SameAsFirst,
    ComponentOfResult,
    ComponentOfFirst,
    Bool,
    Int,
    Unsigned,
    Float,
    Pointer,
    Image,
    Sampler,
    SampledImage,
    Matrix,
  };
  static constexpr uint8_t any = 0;
  static constexpr uint8_t several = 0xFD;
  static constexpr uint8_t like_first = 0xFE;
  static constexpr uint8_t like_result = 0xFF;

  Kind kind = Kind::Any;
  uint8_t lanes = any;
  uint8_t width = any;
};

// What a list of Wants cannot say. Up to Image, every operand is a value.
enum class Rule : uint8_t {
  None,
  Arithmetic,
  Composite,
  Memory,
  Lowered,
  Image,
  Call,
  UntypedMemory,  // its first operand is a type
  Type,
  Constant,
  Module,  // annotations, entry points and the like
  Open,    // types, strings and functions may be operands too
  Unchecked,
  Foreign,  // SPIR-V has it, and the IR does not
};

struct Signature {
  Rule rule = Rule::None;
  Want result;
  std::array<Want, 4> operands;
};

}  // namespace sheen::signatures

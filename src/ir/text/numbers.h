// The values of scalar constants as text, exactly and in any locale.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "ir/inst.h"

namespace sheen::text {

struct NumberType {
  enum class Kind : uint8_t { Unsigned, Signed, Float, EncodedFloat };
  Kind kind;
  uint32_t width;

  bool is_float() const { return kind >= Kind::Float; }
};

// None unless it is an integer or float type of 1 to 64 bits.
std::optional<NumberType> number_type(const Inst& type);

// Decimal, "inf" or "-inf"; but the bits in hexadecimal for a NaN and for a float that is not IEEE.
std::string print_number(NumberType type, uint64_t bits);
// The bits, zero-extended. None if the text is no number or is out of the type's range.
std::optional<uint64_t> parse_number(NumberType type, std::string_view text);

}  // namespace sheen::text

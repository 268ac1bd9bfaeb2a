#include "ir/text/numbers.h"

#include <bit>
#include <cmath>

#include "support/bits.h"
#include "support/format.h"
#include "support/half.h"
#include "support/parse_number.h"

namespace sheen::text {
namespace {

using Kind = NumberType::Kind;

template <class T>
std::string print_float(T value, uint64_t bits) {
  return std::isnan(value) ? formatted("{:#x}", bits) : formatted("{}", value);
}

std::optional<uint64_t> parse_float_bits(uint32_t width, std::string_view text) {
  if (width == 32) {
    const std::optional<float> value = parse_float(text);
    if (!value || std::isnan(*value)) return std::nullopt;
    return std::bit_cast<uint32_t>(*value);
  }
  const std::optional<double> value = parse_double(text);
  if (!value || std::isnan(*value)) return std::nullopt;
  if (width == 64) return std::bit_cast<uint64_t>(*value);
  const uint64_t half = double_to_half(*value);
  if (std::isinf(half_to_double(half)) && !std::isinf(*value)) return std::nullopt;
  return half;
}

}  // namespace

std::optional<NumberType> number_type(const Inst& type) {
  if (type.op != Op::TypeInt && type.op != Op::TypeFloat) return std::nullopt;
  const uint32_t width = type.literal(0);
  if (width == 0 || width > 64) return std::nullopt;
  if (type.op == Op::TypeInt) return NumberType{type.literal(1) != 0 ? Kind::Signed : Kind::Unsigned, width};
  const bool is_ieee = type.literals().size() == 1 && (width == 16 || width == 32 || width == 64);
  return NumberType{is_ieee ? Kind::Float : Kind::EncodedFloat, width};
}

std::string print_number(NumberType type, uint64_t bits) {
  bits &= low_mask(type.width);
  switch (type.kind) {
    case Kind::Unsigned: return formatted("{}", bits);
    case Kind::Signed: return formatted("{}", sign_extend(bits, type.width));
    case Kind::EncodedFloat: return formatted("{:#x}", bits);
    case Kind::Float: break;
  }
  if (type.width == 64) return print_float(std::bit_cast<double>(bits), bits);
  if (type.width == 32) return print_float(std::bit_cast<float>(static_cast<uint32_t>(bits)), bits);
  return print_float(static_cast<float>(half_to_double(bits)), bits);
}

std::optional<uint64_t> parse_number(NumberType type, std::string_view text) {
  const uint64_t mask = low_mask(type.width);
  if (const bool is_hex = text.starts_with("0x"); is_hex || type.kind == Kind::Unsigned) {
    const std::optional<uint64_t> bits = parse_integer<uint64_t>(text.substr(is_hex ? 2 : 0), is_hex ? 16 : 10);
    return bits <= mask ? bits : std::nullopt;
  }
  if (type.kind == Kind::Float) return parse_float_bits(type.width, text);
  const std::optional<int64_t> value = parse_integer<int64_t>(text);
  const auto most = static_cast<int64_t>(mask >> 1);
  if (type.kind != Kind::Signed || !value || *value > most || *value < -most - 1) return std::nullopt;
  return static_cast<uint64_t>(*value) & mask;
}

}  // namespace sheen::text

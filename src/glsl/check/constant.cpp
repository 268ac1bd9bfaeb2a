#include "glsl/check/constant.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "support/bits.h"

namespace sheen::glsl {
namespace {

// The floats that support/bits.h does not know.
struct SmallFloat {
  int exponent_bits;
  int mantissa_bits;
  bool has_infinity;  // without, the largest exponent holds numbers too, and only all ones is a NaN

  int least_exponent() const { return 2 - (1 << (exponent_bits - 1)); }
  uint64_t sign() const { return uint64_t{1} << (exponent_bits + mantissa_bits); }
  uint64_t nan() const { return sign() - 1; }
  uint64_t overflow() const { return has_infinity ? low_mask(exponent_bits) << mantissa_bits : nan(); }
};

SmallFloat small_float_of(Base base) {
  if (base == Base::BFloat16) return {8, 7, true};
  return base == Base::FloatE5M2 ? SmallFloat{5, 2, true} : SmallFloat{4, 3, false};
}

uint64_t encode_small_float(double value, SmallFloat format) {
  if (std::isnan(value)) return format.nan();
  const uint64_t sign = std::signbit(value) ? format.sign() : 0;
  if (std::isinf(value)) return sign | format.overflow();
  const int exponent = value == 0 ? format.least_exponent() : std::max(std::ilogb(value), format.least_exponent());
  const double steps = std::nearbyint(std::ldexp(std::abs(value), format.mantissa_bits - exponent));
  // The leading one of `steps` carries into the exponent.
  const uint64_t bits = (static_cast<uint64_t>(exponent - format.least_exponent()) << format.mantissa_bits) +
                        static_cast<uint64_t>(steps);
  return sign | std::min(bits, format.overflow());
}

double decode_small_float(uint64_t bits, SmallFloat format) {
  const uint64_t magnitude = bits & (format.sign() - 1);
  double value = std::numeric_limits<double>::quiet_NaN();
  if (magnitude < format.overflow()) {
    const int field = static_cast<int>(magnitude >> format.mantissa_bits);
    const uint64_t leading = field == 0 ? 0 : uint64_t{1} << format.mantissa_bits;
    value = std::ldexp(static_cast<double>(leading | (magnitude & low_mask(format.mantissa_bits))),
                       std::max(field, 1) - 1 + format.least_exponent() - format.mantissa_bits);
  } else if (format.has_infinity && magnitude == format.overflow()) {
    value = std::numeric_limits<double>::infinity();
  }
  return (bits & format.sign()) != 0 ? -value : value;
}

// GLSL leaves the result undefined outside the type's range. Shaders do rely on a negative value wrapping into a uint.
uint64_t truncated_bits(double value, Base integer) {
  if (integer == Base::Uint64 && value >= 0x1p63 && value < 0x1p64) return static_cast<uint64_t>(value);
  const double bound = integer == Base::Int ? 0x1p31 : 0x1p63;
  if (!(std::abs(value) < bound)) return sign_bit(integer == Base::Int ? 32 : 64);
  return static_cast<uint64_t>(static_cast<int64_t>(value));
}

}  // namespace

Component wrapped(uint64_t bits, Base integer) {
  const uint32_t width = bit_width(integer);
  return is_signed_integer(integer) ? Component::of_integer(sign_extend(bits, width))
                                    : Component{bits & low_mask(width)};
}

Component converted(Component value, Base from, Base to) {
  if (to == Base::Bool) return Component::of_bool(is_floating(from) ? value.real() != 0 : value.truth());
  if (is_integer(to)) return wrapped(is_floating(from) ? truncated_bits(value.real(), to) : value.bits, to);
  if (is_floating(from)) return value;
  return Component::of_real(is_signed_integer(from) ? static_cast<double>(value.integer())
                                                    : static_cast<double>(value.bits));
}

uint64_t stored_bits(Component value, Base base) {
  if (!is_floating(base)) return value.bits & low_mask(bit_width(base));
  if (base > Base::Double) return encode_small_float(value.real(), small_float_of(base));
  return from_double(value.real(), bit_width(base));
}

Component from_stored_bits(uint64_t bits, Base base) {
  if (base == Base::Bool) return Component::of_bool(bits != 0);
  if (is_integer(base)) return wrapped(bits, base);
  if (base > Base::Double) return Component::of_real(decode_small_float(bits, small_float_of(base)));
  return Component::of_real(to_double(bits, bit_width(base)));
}

}  // namespace sheen::glsl

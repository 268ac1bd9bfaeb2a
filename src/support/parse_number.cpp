#include "support/parse_number.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <bit>

#include "support/source_text.h"

namespace sheen {
namespace {

// Not every C++ library has from_chars for floats.
template <class Real>
std::optional<Real> parse_decimal(std::string_view text) {
  Real number = 0;
  const auto [end, error] = fast_float::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

bool take_0x(std::string_view& text) { return take_prefix(text, "0x") || take_prefix(text, "0X"); }

// To `mantissa`, of 57 to 60 bits, times 2 to the `scale`. There is none if it would be 0 or infinite.
std::optional<double> nearest_double(uint64_t mantissa, int64_t scale) {
  constexpr int64_t least_scale = -1074;
  const int64_t dropped = std::max<int64_t>(static_cast<int64_t>(std::bit_width(mantissa)) - 53, least_scale - scale);
  if (dropped > 60 || scale + dropped > 971) return std::nullopt;
  const uint64_t below_half = (uint64_t{1} << (dropped - 1)) - 1;
  const uint64_t digits = (mantissa + below_half + (mantissa >> dropped & 1)) >> dropped;
  // The leading one, and any carry from rounding, run over into the exponent.
  const uint64_t bits = (static_cast<uint64_t>(scale + dropped - least_scale) << 52) + digits;
  return bits == 0 || bits >> 52 == 0x7FF ? std::nullopt : std::optional(std::bit_cast<double>(bits));
}

}  // namespace

std::optional<uint64_t> parse_c_integer(std::string_view text) {
  const int radix = take_0x(text) ? 16 : text.starts_with('0') ? 8 : 10;
  return parse_integer<uint64_t>(text, radix);
}

std::optional<float> parse_float(std::string_view text) { return parse_decimal<float>(text); }

std::optional<double> parse_double(std::string_view text) { return parse_decimal<double>(text); }

// fast_float reads no hex, and not every C library rounds it rightly.
std::optional<double> parse_hex_double(std::string_view text) {
  if (!take_0x(text)) return std::nullopt;
  const size_t end = text.find_first_of("pP");
  if (end == std::string_view::npos) return std::nullopt;
  std::string digits(text.substr(0, end));
  const size_t point = digits.find('.');
  if (point != std::string::npos) digits.erase(point, 1);
  const auto fraction = static_cast<int64_t>(digits.size() - std::min(point, digits.size()));

  std::string_view power = text.substr(end + 1);
  if (!power.starts_with("+-")) take_prefix(power, "+");
  const std::optional<int32_t> exponent = parse_integer<int32_t>(power);
  if (!exponent || digits.empty() || digits.find_first_not_of("0123456789abcdefABCDEF") != std::string::npos)
    return std::nullopt;
  digits.erase(0, digits.find_first_not_of('0'));
  if (digits.empty()) return 0.0;
  constexpr size_t kept = 15;
  const bool has_more = digits.find_first_not_of('0', kept) != std::string::npos;
  const int64_t scale = *exponent + 4 * (static_cast<int64_t>(digits.size()) - fraction - int64_t{kept});
  digits.resize(kept, '0');
  return nearest_double(*parse_integer<uint64_t>(digits, 16) | (has_more ? 1 : 0), scale);
}

}  // namespace sheen

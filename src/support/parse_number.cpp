#include "support/parse_number.h"

#include <fast_float/fast_float.h>

#include <cmath>
#include <cstdlib>

#include "support/format.h"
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

}  // namespace

std::optional<uint64_t> parse_c_integer(std::string_view text) {
  const int radix = take_0x(text) ? 16 : text.starts_with('0') ? 8 : 10;
  return parse_integer<uint64_t>(text, radix);
}

std::optional<float> parse_float(std::string_view text) { return parse_decimal<float>(text); }

std::optional<double> parse_double(std::string_view text) { return parse_decimal<double>(text); }

// fast_float reads no hex. strtod does, and without the point it does so in any locale.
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
  const double number = std::strtod(formatted("0x{}p{}", digits, *exponent - 4 * fraction).c_str(), nullptr);
  const bool underflows = number == 0 && digits.find_first_not_of('0') != std::string::npos;
  return std::isinf(number) || underflows ? std::nullopt : std::optional(number);
}

}  // namespace sheen

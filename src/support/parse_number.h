// Numbers that make up the whole of a text, in any locale. None if it holds more, or if the number is out of range.
#pragma once

#include <charconv>
#include <concepts>
#include <cstdint>
#include <optional>
#include <string_view>

namespace sheen {

template <std::integral Integer>
std::optional<Integer> parse_integer(std::string_view text, int radix = 10) {
  Integer number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, radix);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

// "0x" starts hex, and "0" octal.
std::optional<uint64_t> parse_c_integer(std::string_view text);

// In decimal, or "inf" or "nan".
std::optional<float> parse_float(std::string_view text);
std::optional<double> parse_double(std::string_view text);
// Such as "0x1.8p1".
std::optional<double> parse_hex_double(std::string_view text);

}  // namespace sheen

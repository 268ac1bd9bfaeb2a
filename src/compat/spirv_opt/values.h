// The values of spirv-opt's flags. Malformed ones throw a CompileError.
#pragma once

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "support/error.h"
#include "support/parse_number.h"
#include "support/source_text.h"

namespace sheen {
class Shader;
}

namespace sheen::spirv_opt {

inline std::vector<std::string_view> split_words(std::string_view text, std::string_view blanks = " \t\r\n") {
  std::vector<std::string_view> words;
  for (size_t start = 0; (start = text.find_first_not_of(blanks, start)) != std::string_view::npos;) {
    words.push_back(text.substr(start, text.find_first_of(blanks, start) - start));
    start += words.back().size();
  }
  return words;
}

inline uint32_t parse_number(std::string_view text) {
  const std::optional<uint32_t> number = parse_integer<uint32_t>(text);
  if (!number) fail("'{}' is not a number", text);
  return *number;
}

// Such as "1:2", in decimal.
inline std::pair<uint32_t, uint32_t> parse_sets(std::string_view text) {
  const size_t colon = text.find(':');
  if (colon == std::string_view::npos) fail("'{}' is not of the form FROM:TO", text);
  return {parse_number(text.substr(0, colon)), parse_number(text.substr(colon + 1))};
}

// Such as "0x1.8p1".
inline double parse_hex_float(std::string_view text) {
  const std::optional<double> number = parse_hex_double(text);
  if (!number) fail("'{}' is not a float such as 0x1.8p1", text);
  return *number;
}

// Such as "1:100 2:true".
inline std::vector<std::pair<uint32_t, std::string_view>> parse_defaults(std::string_view text) {
  std::vector<std::pair<uint32_t, std::string_view>> pairs;
  for (const std::string_view word : split_words(text)) {
    const size_t colon = word.find(':');
    if (colon >= word.size() - 1) fail("'{}' is not of the form NUMBER:VALUE", word);
    const std::optional<uint64_t> key = parse_c_integer(word.substr(0, colon));
    if (!key || *key > UINT32_MAX) fail("'{}' is not a specialisation id", word.substr(0, colon));
    if (std::ranges::any_of(pairs, [&](const auto& pair) { return pair.first == key; }))
      fail("{} is given twice", *key);
    pairs.emplace_back(static_cast<uint32_t>(*key), word.substr(colon + 1));
  }
  return pairs;
}

// The call of `set-spec-defaults` that gives the shader's constants those values.
std::string pass_for_defaults(const Shader& shader, std::string_view pairs);

}  // namespace sheen::spirv_opt

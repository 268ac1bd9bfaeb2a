#include "compat/spirv_opt/hex_input.h"

#include "compat/spirv_opt/values.h"
#include "support/parse_number.h"

namespace sheen::spirv_opt {
namespace {

constexpr std::string_view hex_separators{", \t\r\n\v\f\0", 8};

bool take_hex_prefix(std::string_view& word) {
  return take_prefix(word, "0x") || take_prefix(word, "0X") || take_prefix(word, "x") || take_prefix(word, "X");
}

void append_hex(std::string& bytes, std::string_view digits, size_t size) {
  const std::optional<uint32_t> number = parse_integer<uint32_t>(digits, 16);
  if (!number || digits.size() > 2 * size)
    fail("the input starts as hex, but {:?} is not a {} in hex", digits.substr(0, 20), size == 1 ? "byte" : "word");
  for (size_t index = 0; index < size; ++index) bytes += static_cast<char>(*number >> (8 * index));
}

}  // namespace

std::string decode_if_hex(std::string input) {
  const size_t start = input.find_first_not_of(hex_separators);
  if (start == std::string::npos || (input[start] != '0' && input[start] != 'x' && input[start] != 'X')) return input;
  const std::vector<std::string_view> words = split_words(input, hex_separators);
  std::string_view first = words[0];
  const bool has_prefixes = take_hex_prefix(first);
  std::string bytes;
  for (std::string_view word : words) {
    if (has_prefixes) {
      take_hex_prefix(word);
      append_hex(bytes, word, first.size() > 2 ? sizeof(uint32_t) : 1);
    } else {
      if (word.size() % 2 != 0) fail("the input starts as hex, but has an odd number of digits in a row");
      for (; !word.empty(); word.remove_prefix(2)) append_hex(bytes, word.substr(0, 2), 1);
    }
  }
  return bytes;
}

}  // namespace sheen::spirv_opt

// Changes whole words and lines, half of the time. That keeps more texts sound enough to get past the parser.

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdint>
#include <random>
#include <string>
#include <string_view>

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names
extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

namespace {

constexpr std::array edge_numbers = {
    "0",  "1",   "2",    "3",     "4",     "8",          "16",         "31",         "32",
    "64", "255", "1024", "65535", "65536", "2147483647", "2147483648", "4294967295", "18446744073709551615"};

bool is_in_number(char letter) { return letter >= '0' && letter <= '9'; }
bool is_in_word(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_' || letter == '%' || letter == '@';
}
bool is_in_line(char letter) { return letter != '\n'; }

// The run of such letters around `at`, or else the next one.
std::string_view run_at(std::string_view text, size_t at, bool (*belongs)(char)) {
  const char* const end = text.data() + text.size();
  const char* first = std::find_if(text.data() + at, end, belongs);
  while (first != text.data() && belongs(first[-1])) --first;
  return {first, std::find_if_not(first, end, belongs)};
}

// Such as two values, or two names of ops.
bool are_alike(std::string_view one, std::string_view other) {
  const auto kind = [](char first) {
    if (first >= 'a' && first <= 'z') return 'a';
    if (first >= 'A' && first <= 'Z') return 'A';
    return first == '%' || is_in_number(first) ? '%' : first;
  };
  return !one.empty() && !other.empty() && one != other && kind(one[0]) == kind(other[0]);
}

std::string mutated(std::string_view text, std::minstd_rand& random) {
  const auto any = [&](bool (*belongs)(char)) { return run_at(text, random() % text.size(), belongs); };
  const auto replaced = [&](std::string_view part, std::string_view by) {
    return std::string(text).replace(part.data() - text.data(), part.size(), by);
  };
  switch (random() % 8) {
    case 0: return replaced(any(is_in_line), "");
    case 1: return replaced(any(is_in_line), any(is_in_line));
    case 2: return replaced(any(is_in_line).substr(0, 0), std::string(any(is_in_line)) + '\n');
    case 3: return replaced(any(is_in_number), edge_numbers[random() % edge_numbers.size()]);
    default: break;
  }
  const std::string_view word = any(is_in_word);
  std::string_view other = any(is_in_word);
  for (int tries = 0; tries < 8 && !are_alike(word, other); ++tries) other = any(is_in_word);
  return replaced(word, other);
}

}  // namespace

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size, unsigned seed) {
  std::minstd_rand random(seed);
  if (size == 0 || random() % 2 == 0) return LLVMFuzzerMutate(data, size, max_size);
  const std::string text = mutated({reinterpret_cast<const char*>(data), size}, random);
  return text.copy(reinterpret_cast<char*>(data), max_size);
}
// NOLINTEND(readability-identifier-naming)

// SPIR-V's strings: UTF-8 packed into words, ended by a zero byte.
#pragma once

#include <bit>
#include <cstring>
#include <string_view>
#include <vector>

#include "support/id.h"

namespace sheen {

static_assert(std::endian::native == std::endian::little, "strings are viewed in place");

// The string at the front of `words`.
inline std::string_view string_in(Words words) {
  const std::string_view bytes(static_cast<const char*>(static_cast<const void*>(words.data())), words.size_bytes());
  return bytes.substr(0, bytes.find('\0'));
}

inline std::vector<uint32_t> string_words(std::string_view text) {
  std::vector<uint32_t> words(text.size() / 4 + 1);
  if (!text.empty()) std::memcpy(words.data(), text.data(), text.size());
  return words;
}

}  // namespace sheen

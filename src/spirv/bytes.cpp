#include "spirv/bytes.h"

#include <algorithm>
#include <cstring>

#include "spirv/writer.h"
#include "support/error.h"

namespace sheen {

std::vector<uint32_t> words_in(std::string_view bytes) {
  std::vector<uint32_t> words(bytes.size() / sizeof(uint32_t));
  if (!words.empty()) std::memcpy(words.data(), bytes.data(), words.size() * sizeof(uint32_t));
  return words;
}

Shader read_binary(std::string_view bytes, const ReadOptions& options) {
  const size_t count = bytes.size() / sizeof(uint32_t);
  if (bytes.size() % sizeof(uint32_t) != 0)
    fail("the module is {} bytes long, not a whole number of words; was it cut short?", bytes.size());
  if (reinterpret_cast<uintptr_t>(bytes.data()) % alignof(uint32_t) == 0)
    return read_spirv({reinterpret_cast<const uint32_t*>(bytes.data()), count}, options);
  return read_spirv(words_in(bytes), options);
}

std::string module_of(Shader& shader) { return std::string(bytes_in(write_spirv(shader))); }

std::string in_own_byte_order(std::string_view module) {
  std::string copy(module);
  if (module.starts_with("\x07\x23")) {
    for (auto word = copy.begin(); word != copy.end(); word += sizeof(uint32_t))
      std::reverse(word, word + sizeof(uint32_t));
  }
  return copy;
}

}  // namespace sheen

// Modules as the bytes of a file.
#pragma once

#include <string>
#include <string_view>

#include "spirv/reader.h"

namespace sheen {

inline std::string_view bytes_in(Words words) {
  return {reinterpret_cast<const char*>(words.data()), words.size_bytes()};
}
// Bytes after the last whole word are dropped.
std::vector<uint32_t> words_in(std::string_view bytes);

Shader read_binary(std::string_view bytes, const ReadOptions& options = {});
std::string module_of(Shader& shader);
// `module` is whole words, in either order.
std::string in_own_byte_order(std::string_view module);

}  // namespace sheen

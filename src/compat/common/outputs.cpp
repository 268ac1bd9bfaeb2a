#include "compat/common/outputs.h"

#include <algorithm>

#include "spirv/bytes.h"
#include "support/located_error.h"

namespace sheen {

std::string hex_words(std::string_view module, size_t words_per_line, std::string_view line_break) {
  std::string text;
  for (size_t count = 0; const uint32_t word : words_in(module)) {
    if (count > 0) text += ',';
    if (count > 0 && count % words_per_line == 0) text += line_break;
    text += "0x";
    for (int shift = 28; shift >= 0; shift -= 4) text += "0123456789abcdef"[word >> shift & 0xF];
    ++count;
  }
  return text;
}

void write_sparing_inputs(const std::vector<FileContents>& files, std::span<const std::string> inputs) {
  for (const FileContents& file : files) {
    if (std::ranges::any_of(inputs, [&](const std::string& input) { return is_same_regular_file(input, file.path); }))
      throw LocatedError({.file = file.path, .message = "will not write over an input"});
  }
  write_files(files);
}

}  // namespace sheen

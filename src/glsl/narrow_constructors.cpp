#include "glsl/narrow_constructors.h"

#include <algorithm>
#include <cstring>
#include <spirv/unified1/spirv.hpp11>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "support/error.h"
#include "system/source_text.h"

namespace sheen {
namespace {

struct NumericType {
  std::string_view scalar;  // float, int or uint
  uint32_t width;
  uint32_t components = 1;
};

NarrowType spell_narrow_type(const NumericType& type) {
  if (type.components == 1) return {format("{}{}_t", type.scalar, type.width), std::string(type.scalar)};
  const std::string_view letter = type.scalar.substr(0, 1);
  return {format("{}{}vec{}", letter, type.width, type.components),
          format("{}vec{}", letter == "f" ? "" : letter, type.components)};
}

}  // namespace

// With arithmetic on the type, glslang folds the conversion of a constant. So one that remains is the sign.
std::set<NarrowType> find_narrowed_constants(std::string_view module) {
  constexpr size_t first_instruction = 5;
  std::vector<uint32_t> words(module.size() / sizeof(uint32_t));
  std::memcpy(words.data(), module.data(), module.size());
  std::unordered_map<uint32_t, NumericType> narrow_types;
  std::unordered_set<uint32_t> constants;
  std::set<NarrowType> found;
  for (size_t at = first_instruction; at < words.size(); at += words[at] >> spv::WordCountShift) {
    const uint32_t* const word = &words[at];
    switch (static_cast<spv::Op>(word[0] & spv::OpCodeMask)) {
      case spv::Op::OpTypeInt:
        if (word[2] < 32) narrow_types[word[1]] = {word[3] != 0 ? "int" : "uint", word[2]};
        break;
      case spv::Op::OpTypeFloat:  // a fourth word names another encoding, such as bfloat16_t's
        if (word[2] == 16 && word[0] >> spv::WordCountShift == 3) narrow_types[word[1]] = {"float", word[2]};
        break;
      case spv::Op::OpTypeVector:
        if (const auto part = narrow_types.find(word[2]); part != narrow_types.end()) {
          narrow_types[word[1]] = {part->second.scalar, part->second.width, word[3]};
        }
        break;
      case spv::Op::OpConstant:
      case spv::Op::OpConstantComposite:
      case spv::Op::OpConstantCompositeReplicateEXT: constants.insert(word[2]); break;
      case spv::Op::OpFConvert:
      case spv::Op::OpSConvert:
      case spv::Op::OpUConvert:
        if (narrow_types.contains(word[1]) && constants.contains(word[3])) {
          found.insert(spell_narrow_type(narrow_types[word[1]]));
        }
        break;
      default: break;
    }
  }
  return found;
}

std::string widening_macro(const NarrowType& type) {
  return format("#define {}(x) {}({}(x))\n", type.name, type.name, type.wide);
}

bool notices_macro(std::string_view source, const NarrowType& type) {
  while (!source.empty()) {
    std::string_view line = trimmed(take_line(source));
    if (!take_prefix(line, "#")) continue;
    line = trimmed(line.substr(0, line.find("//")));
    if (!line.starts_with("if") && !line.starts_with("elif") && !line.starts_with("undef")) continue;
    constexpr std::string_view separators = " \t()!&|/";
    for (size_t start = 0; start < line.size();) {
      const size_t end = std::min(line.find_first_of(separators, start), line.size());
      if (line.substr(start, end - start) == type.name) return true;
      start = end + 1;
    }
  }
  return false;
}

}  // namespace sheen

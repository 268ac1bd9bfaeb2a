// What ids and numbers are called in SPIR-V assembly.
#pragma once

#include <string>

#include <ankerl/unordered_dense.h>

#include "ir/text/numbers.h"
#include "spirv/binary.h"

namespace sheen {

// Such as "main", "v4float" and "int_n1". An id that has no better name has its number.
class AssemblyNames {
 public:
  // Call it on each instruction in order, before any other method.
  void learn(const RawInst& inst);

  std::string name_of(uint32_t id) const;
  // Of a type or a value. What is no number counts as one unsigned word.
  text::NumberType number_type_of(uint32_t id) const;

 private:
  void learn_number_type(const RawInst& inst);
  std::string name_for_result(const RawInst& inst) const;
  void suggest(uint32_t id, std::string name);

  ankerl::unordered_dense::map<uint32_t, std::string> names_;
  ankerl::unordered_dense::map<std::string, uint32_t> next_suffixes_;  // for each name that is taken
  ankerl::unordered_dense::map<uint32_t, text::NumberType> number_types_;
};

// Text that the assembler turns into the same words.
std::string assembly_number(text::NumberType type, Words words);

}  // namespace sheen

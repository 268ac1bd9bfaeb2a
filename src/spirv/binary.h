// A module as words, before any id has a meaning.
#pragma once

#include <vector>

#include "ir/grammar.h"
#include "support/id.h"

namespace sheen {

inline constexpr size_t header_words = 5;

// One instruction whose length and opcode have been checked.
struct RawInst {
  Op op;
  uint32_t offset;                  // in words, from the start of the module
  std::span<const uint32_t> words;  // after the opcode

  uint32_t end() const { return offset + 1 + static_cast<uint32_t>(words.size()); }
  // Throws if the instruction is too short.
  uint32_t word(size_t index) const {
    if (index >= words.size()) report_missing_operand();
    return words[index];
  }
  [[noreturn]] static void report_missing_operand();
};

class Binary {
 public:
  // Checks the header, and swaps the bytes of a big-endian module.
  explicit Binary(Words words);

  uint32_t version() const { return words_[1]; }
  uint32_t id_bound() const { return words_[3]; }
  uint32_t size() const { return static_cast<uint32_t>(words_.size()); }

  // Also makes it the instruction that place() names.
  [[gnu::always_inline]] RawInst at(uint32_t offset) {
    current_ = offset;
    const uint32_t length = words_[offset] >> 16;
    const std::optional<Op> op = find_op(OpSet::Core, words_[offset] & 0xFFFF);
    if (!op || length == 0 || length > size() - offset) report_bad_instruction();
    return {*op, offset, words_.subspan(offset + 1, length - 1)};
  }

  // For messages: "word 12 (OpLoad): ", or nothing.
  std::string place() const;
  void forget_place() { current_ = 0; }

 private:
  [[noreturn]] void report_bad_instruction() const;

  std::vector<uint32_t> swapped_;
  std::span<const uint32_t> words_;
  uint32_t current_ = 0;
};

}  // namespace sheen

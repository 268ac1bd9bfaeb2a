#include "spirv/binary.h"

#include <bit>

#include "ir/limits.h"
#include "ir/shader.h"
#include "support/error.h"

namespace sheen {
namespace {

constexpr uint32_t swap_bytes(uint32_t word) {
  return std::rotl(word & 0xFF00FF00, 8) | std::rotr(word & 0x00FF00FF, 8);
}

}  // namespace

void RawInst::report_missing_operand() { fail("an operand is missing"); }

Binary::Binary(Words words) : words_(words) {
  if (words.size() < header_words) fail("the file ends inside the SPIR-V header");
  if (words.size() > limits::module_words)
    fail("the module is larger than the limit of {} MiB", limits::module_words >> 18);
  if (words[0] == swap_bytes(spv::MagicNumber)) {
    swapped_.assign(words.begin(), words.end());
    for (uint32_t& word : swapped_) word = swap_bytes(word);
    words_ = swapped_;
  }
  if (words_[0] != spv::MagicNumber) fail("not SPIR-V: the magic number is {:#010x}", words_[0]);
  if ((version() & 0xFF0000FF) != 0 || version() < spirv_version(1, 0) || version() > spirv_version(1, 6)) {
    fail("SPIR-V version {}.{} ({:#x}) is not one of 1.0 to 1.6", version() >> 16 & 0xFF, version() >> 8 & 0xFF,
         version());
  }
  if (id_bound() > limits::id_bound) fail("the id bound {} is above the limit of {}", id_bound(), limits::id_bound);
}

void Binary::report_bad_instruction() const {
  const uint32_t length = words_[current_] >> 16;
  if (length == 0) fail("the instruction has a word count of 0");
  if (length > size() - current_) fail("the file ends inside this instruction");
  fail<UnknownFeatureError>("unknown opcode {}", words_[current_] & 0xFFFF);
}

std::string Binary::place() const {
  if (current_ == 0) return {};
  const std::optional<Op> op = find_op(OpSet::Core, words_[current_] & 0xFFFF);
  return op ? formatted("word {} (Op{}): ", current_, op_name(*op)) : formatted("word {}: ", current_);
}

}  // namespace sheen

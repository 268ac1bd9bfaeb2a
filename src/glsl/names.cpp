#include "glsl/names.h"

#include <cstring>

namespace sheen::glsl {
namespace {

uint32_t hash_of_spelling(std::string_view text) {
  constexpr uint64_t multiplier = 0x9E3779B97F4A7C15;
  uint64_t hash = text.size();
  uint64_t word = 0;
  for (; text.size() >= sizeof word; text.remove_prefix(sizeof word)) {
    std::memcpy(&word, text.data(), sizeof word);
    hash = (hash ^ word) * multiplier;
    hash ^= hash >> 32;
  }
  word = 0;
  for (const char letter : text) word = word << 8 | static_cast<uint8_t>(letter);
  hash = (hash ^ word) * multiplier;
  return static_cast<uint32_t>((hash ^ hash >> 32) * multiplier >> 32);
}

}  // namespace

Names::Names() : slots_(512) {
  spellings_.reserve(slots_.size() / 2);
  spellings_.emplace_back();
}

size_t Names::slot_of(std::string_view spelling, uint32_t hash) const {
  const size_t mask = slots_.size() - 1;
  size_t index = hash & mask;
  while (slots_[index].name && (slots_[index].hash != hash || (*this)[slots_[index].name] != spelling)) {
    index = (index + 1) & mask;
  }
  return index;
}

Name Names::find(std::string_view spelling) const { return slots_[slot_of(spelling, hash_of_spelling(spelling))].name; }

Name Names::intern(std::string_view spelling) {
  const uint32_t hash = hash_of_spelling(spelling);
  Slot& slot = slots_[slot_of(spelling, hash)];
  if (slot.name || spelling.empty()) return slot.name;

  const Name name{size()};
  slot = {hash, name};
  char* const copy = arena_.allocate<char>(spelling.size());
  spellings_.emplace_back(copy, spelling.copy(copy, spelling.size()));
  if (spellings_.size() * 2 > slots_.size()) grow();
  return name;
}

void Names::grow() {
  const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(slots_.size() * 4));
  for (const Slot& slot : old) {
    if (slot.name) slots_[slot_of((*this)[slot.name], slot.hash)] = slot;
  }
}

}  // namespace sheen::glsl

// An id is a hash of what it names, or the next free number. A global's hash covers all that it is made of. A value's
// looks only one instruction back, so that an edit renumbers its neighbours and not all the code that follows from it.
#include "spirv/canonical_ids.h"

#include <algorithm>
#include <numeric>

#include "ir/limits.h"
#include "spirv/id_places.h"
#include "support/error.h"
#include "support/scramble.h"

namespace sheen {
namespace {

// Wider ranges have fewer collisions, but drivers allocate tables as long as the bound.
constexpr uint32_t global_id_range = 4096;
constexpr uint32_t local_id_range = 16384;

uint64_t hash_with(uint64_t hash, uint64_t value) { return scramble(hash ^ scramble(value)); }

class FreeIds {
 public:
  explicit FreeIds(size_t count) : next_(count) { std::iota(next_.begin(), next_.end(), 0U); }

  uint32_t take_from(uint32_t id) {
    while (next_[id] != id) id = next_[id] = next_[next_[id]];
    next_[id] = id + 1;
    return id;
  }

 private:
  std::vector<uint32_t> next_;  // a free id has itself, and any other one that is nearer to a free one
};

class Renumbering {
 public:
  explicit Renumbering(Words module)
      : module_(module),
        binary_(module),
        is_id_(find_id_places(module)),
        ids_(binary_.id_bound()),
        free_(global_id_range + local_id_range + binary_.id_bound() + 1) {}

  std::vector<uint32_t> run() {
    bool in_functions = false;
    for (uint32_t offset = header_words; offset < binary_.size();) {
      const RawInst raw = binary_.at(offset);
      in_functions |= raw.op == Op::Function;
      if (raw.op == Op::Decorate || raw.op == Op::MemberDecorate) note_decoration(raw);
      if (result_id(raw) != 0) in_functions ? number_local(raw) : number_global(raw);
      offset = raw.end();
    }
    return renumbered();
  }

 private:
  struct Entry {
    uint64_t decorations = 0;
    uint64_t hash = 0;  // as its users see it; 0 until it is defined
    uint32_t number = 0;
  };

  // A sum, so that their order does not count.
  void note_decoration(const RawInst& raw) {
    ids_[raw.word(0)].decorations += std::accumulate(raw.words.begin() + 1, raw.words.end(), uint64_t{0}, hash_with);
  }

  // Of the opcode, the literals, and the ids among the first `id_count` operands.
  uint64_t hash_of(const RawInst& raw, size_t id_count = SIZE_MAX) const {
    uint64_t hash = op_info(raw.op).number;
    for (size_t index = 0; index < raw.words.size(); ++index) {
      const uint32_t word = raw.words[index];
      const bool is_id = is_id_[raw.offset + 1 + index];
      if (!is_id || index < id_count) hash = hash_with(hash, is_id ? ids_[word].hash : word);
    }
    return hash;
  }

  void number_global(const RawInst& raw) {
    Entry& entry = ids_[result_id(raw)];
    entry.hash = hash_with(hash_of(raw), entry.decorations);
    entry.number = free_.take_from(1 + static_cast<uint32_t>(entry.hash % global_id_range));
  }

  void number_local(const RawInst& raw) {
    Entry& entry = ids_[result_id(raw)];
    entry.number = free_.take_from(1 + global_id_range + static_cast<uint32_t>(hash_of(raw) % local_id_range));
    entry.hash = hash_of(raw, 1);  // its type, but not its operands
  }

  std::vector<uint32_t> renumbered() const {
    std::vector<uint32_t> words(module_.begin(), module_.end());
    uint32_t bound = 1;
    for (size_t index = header_words; index < words.size(); ++index) {
      if (!is_id_[index]) continue;
      words[index] = ids_[words[index]].number;
      bound = std::max(bound, words[index] + 1);
    }
    if (bound > limits::id_bound) fail("canonical ids would pass the limit of {}", limits::id_bound);
    words[3] = bound;
    return words;
  }

  Words module_;
  Binary binary_;
  std::vector<bool> is_id_;
  std::vector<Entry> ids_;  // by the old id
  FreeIds free_;
};

}  // namespace

std::vector<uint32_t> with_canonical_ids(Words module) { return Renumbering(module).run(); }

}  // namespace sheen

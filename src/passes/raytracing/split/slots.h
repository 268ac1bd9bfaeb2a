// Hands out the words of a frame. Two things may share a word unless some piece of the function needs both.
#pragma once

#include <algorithm>
#include <bit>
#include <vector>

#include "support/id.h"

namespace sheen::rt {

class Slots {
 public:
  Slots(size_t piece_count, uint32_t reserved) : taken_(piece_count), reserved_(reserved), end_(reserved) {}

  // The first of `count` adjacent words that are free in all these pieces.
  uint32_t take(Words pieces, uint32_t count) {
    std::vector<uint64_t> busy((end_ + count) / 64 + 1);
    for (const uint32_t piece : pieces) std::ranges::transform(taken_[piece], busy, busy.begin(), std::bit_or());
    uint32_t first = reserved_;
    for (uint32_t word = first; word < first + count;) {
      const auto run = static_cast<uint32_t>(std::countr_one(busy[word / 64] >> word % 64));
      word += std::max(run, 1U);
      if (run != 0) first = word;
    }
    for (const uint32_t piece : pieces) {
      taken_[piece].resize(busy.size());
      for (uint32_t word = first; word < first + count; ++word) taken_[piece][word / 64] |= uint64_t{1} << word % 64;
    }
    end_ = std::max(end_, first + count);
    return first;
  }

  uint32_t end() const { return end_; }

 private:
  std::vector<std::vector<uint64_t>> taken_;  // a bit for each word
  uint32_t reserved_;
  uint32_t end_;
};

}  // namespace sheen::rt

// Where the values of a function are live, and how many at once.
#pragma once

#include <vector>

#include "ir/control_flow.h"

namespace sheen {

// Instructions are numbered in program order, and the Params of a label share one position. A value is live from its
// own position to just before that of a use, along every path between them. The answer errs towards live in one case:
// inside a construct that a value outlives, it counts as live even on paths that exit past its uses.
class LiveRanges {
 public:
  enum class Of : uint8_t { Params, AllValues };
  LiveRanges(Shader& shader, Id function, Of tracked);

  struct Range {
    uint32_t first = 0;
    uint32_t end = 0;
  };

  uint32_t position(Id id) const { return positions_.get(id); }
  // In order and apart. Empty for a value that nothing uses.
  std::span<const Range> ranges(Id value) const {
    return {ranges_.data() + lists_.get(value).first, ranges_.data() + lists_.get(value).end};
  }
  bool is_live(Id value, uint32_t at) const;
  const std::vector<Id>& values() const { return values_; }

 private:
  class Collector;

  SideTable<uint32_t> positions_;
  SideTable<Range> lists_;
  std::vector<Range> ranges_;
  std::vector<Id> values_;
};

// The most that is live at any one position of any function. Pointers into logical memory and handles do not count.
struct Pressure {
  size_t values = 0;
  size_t words = 0;  // 32-bit registers, if each scalar takes at least one; a Register counts throughout its scope
};
Pressure register_pressure(Shader& shader);

}  // namespace sheen

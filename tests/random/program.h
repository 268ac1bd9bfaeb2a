// A generated program is a tree of text, so that one shrinker serves every language.
#pragma once

#include <functional>
#include <iterator>
#include <string>
#include <vector>

#include "support/scramble.h"

namespace sheen::test {

// The same numbers on every platform, which <random>'s distributions do not promise.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(scramble(seed)) {}

  uint32_t word() { return static_cast<uint32_t>(scramble(state_++)); }
  uint32_t below(size_t limit) { return static_cast<uint32_t>(word() % limit); }
  uint32_t between(uint32_t least, uint32_t most) { return least + below(most - least + 1); }
  bool percent(uint32_t chance) { return below(100) < chance; }
  template <class Range>
  auto pick(const Range& range) {
    return range[below(std::size(range))];
  }

 private:
  uint64_t state_;
};

// Whatever keeps behaviour defined, such as the mask on an index or the count of a loop, is in a node's own text. So it
// stays defined when a child is replaced.
struct Node {
  std::string text;  // "$x" stands for the child whose hole is 'x', and "$*" for all children
  std::vector<Node> children;
  std::string sort;      // a node may be replaced with a descendant of its sort, unless that is empty
  std::string simplest;  // or with this text
  char hole = '*';

  void add(char name, Node child) {
    child.hole = name;
    children.push_back(std::move(child));
  }
};

inline constexpr char statement_sort[] = "statement";
inline Node statement_list() { return {.text = "$*", .sort = statement_sort}; }

std::string render(const Node& node);

// Makes `program` as small as it can while `still_fails` holds for it. That also sees programs that do not compile.
void shrink(Node& program, const std::function<bool()>& still_fails);

// What every program may assume. In set 0, bindings 0 and 4 are the input, as a storage and a uniform buffer, and the
// storage buffers 1 to 3 are all one output.
inline constexpr uint32_t invocations = 16;  // in the only workgroup
inline constexpr uint32_t slot_words = 16;   // each buffer has a slot for each invocation, and then one for all

}  // namespace sheen::test

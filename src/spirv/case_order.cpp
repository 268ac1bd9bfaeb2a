#include "spirv/read_function.h"

#include <algorithm>
#include <vector>

#include "ir/control_flow.h"
#include "support/error.h"

namespace sheen {

void order_cases(Shader& shader, Id switch_construct, const SideTable<Id>& falls_into) {
  const std::span<Id> cases = shader[switch_construct].operands().subspan(1);
  std::vector<Id> targets;
  for (const Id block : cases) {
    if (const Id target = falls_into.get(block)) targets.push_back(target);
  }
  std::ranges::sort(targets);
  if (std::ranges::adjacent_find(targets) != targets.end()) fail("two cases fall through to the same one");

  std::vector<Id> ordered;
  for (const Id first : cases) {
    if (std::ranges::binary_search(targets, first)) continue;
    for (Id block = first; block; block = falls_into.get(block)) ordered.push_back(block);
  }
  if (ordered.size() != cases.size()) fail("cases fall through to each other in a cycle");
  std::ranges::copy(ordered, cases.begin());
}

}  // namespace sheen

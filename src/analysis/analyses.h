#pragma once

#include <optional>

#include "analysis/call_graph.h"
#include "analysis/inventory.h"
#include "analysis/structure.h"

namespace sheen {

enum class Analysis : uint8_t {
  Structure = 1 << 0,
  UseCounts = 1 << 1,
  CallGraph = 1 << 2,
  Inventory = 1 << 3,
};
template <>
inline constexpr bool is_bit_enum<Analysis> = true;
using AnalysisSet = BitSet<Analysis>;

// How many operands name each local value. Debug information does not count. The counts of globals mean nothing.
using UseCounts = SideTable<uint32_t>;

inline void count_operands(const Inst& user, UseCounts& counts) {
  const std::span<const Id> operands = user.operands();
  if (operands.empty()) return;
  // One operand or two need no loop; see any_id.
  ++counts[operands.front()];
  counts[operands.back()] += operands.size() > 1 ? 1 : 0;
  for (size_t index = 2; index < operands.size(); ++index) ++counts[operands[index - 1]];
}

// Computes analyses on demand and keeps them until a pass makes progress without preserving them. Pipelines finish one
// function before they start the next, so it keeps those of one function at a time.
class Analyses {
 public:
  explicit Analyses(Shader& shader) : shader_(shader) {}

  const Structure& structure(Id function);
  const UseCounts& use_counts(Id function);
  // For a pass that updates the counts as it goes. They are no longer cached.
  UseCounts take_use_counts(Id function);
  // For a pass that counts as it goes, and so can say that it preserves them.
  void give_use_counts(Id function, UseCounts counts);
  const CallGraph& call_graph();
  // For a pass that changes calls, and wants the graph as it was.
  CallGraph take_call_graph();
  Inventory& inventory(Id function);

  void keep_only(AnalysisSet preserved);
  // For tests: the name of a cached analysis that is no longer true, or null.
  const char* find_stale();

 private:
  void turn_to(Id function);

  Shader& shader_;
  Id function_;
  std::optional<Structure> structure_;
  std::optional<UseCounts> use_counts_;
  std::optional<CallGraph> call_graph_;
  std::optional<Inventory> inventory_;
};

}  // namespace sheen

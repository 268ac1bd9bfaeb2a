#include "passes/raytracing/split/spills.h"

#include <iterator>

#include "analysis/memory.h"
#include "ir/annotations.h"
#include "ir/walk.h"
#include "passes/raytracing/split/flow_graph.h"
#include "support/error.h"

namespace sheen::rt {
namespace {

using Node = FlowGraph::Node;
using enum FlowGraph::Direction;

// The nodes that do each thing to a variable.
struct Accesses {
  std::vector<Node> any;
  std::vector<Node> reads;  // of what it held on entry to the node
  std::vector<Node> writes;
  std::vector<Node> resets;  // after which nothing that it held is left
};

void note_access(const Inst& user, size_t operand, Id variable, Node node, Accesses& accesses) {
  const bool only_writes =
      operand == 0 && (user.op == Op::Store || user.op == Op::CopyMemory || user.op == Op::RayQueryInitializeKHR);
  const bool was_reset = !accesses.resets.empty() && accesses.resets.back() == node;
  accesses.any.push_back(node);
  if (!only_writes && !was_reset) accesses.reads.push_back(node);
  if (user.has(Trait::Writes)) accesses.writes.push_back(node);
  if (only_writes && pointer_of(user) == variable) accesses.resets.push_back(node);
}

std::vector<uint32_t> calls_crossed(FlowGraph& graph, const Accesses& accesses, bool has_initializer) {
  std::vector<Node> resets = accesses.resets;
  std::ranges::sort(resets);
  const std::vector<uint32_t> live = graph.calls_before(graph.reach(
      accesses.reads, Backward, [&](Node /*from*/, Node to) { return !std::ranges::binary_search(resets, to); }));
  if (live.empty()) return {};
  // Until it is written, each piece may as well declare it anew.
  std::vector<Node> after_writes;
  for (const Node node : accesses.writes)
    after_writes.insert(after_writes.end(), graph.successors(node).begin(), graph.successors(node).end());
  const std::vector<uint32_t> written =
      graph.calls_before(graph.reach(after_writes, Forward, [](Node /*from*/, Node /*to*/) { return true; }));
  std::vector<uint32_t> crossed;
  std::ranges::set_intersection(live, written, std::back_inserter(crossed));
  return has_initializer && !crossed.empty() ? live : crossed;
}

std::vector<uint32_t> pieces_reaching(FlowGraph& graph, const std::vector<Node>& nodes) {
  const std::vector<Node> found =
      graph.reach(nodes, Backward, [&](Node from, Node /*to*/) { return graph.call_before(from) == 0; });
  std::vector<uint32_t> pieces = graph.calls_before(found);
  if (std::ranges::count(found, 0) > 0) pieces.push_back(0);
  return pieces;
}

}  // namespace

void require_storable(const Shader& shader, WordLayout& layout, Id holder, Id type, Id call) {
  if (layout.is_storable(type)) return;
  const Contents contents = shader.contents(type);
  while (shader.op(type) == Op::TypeArray) type = shader[type].operand(0);
  std::string_view what = "its size is too large or depends on a specialisation constant";
  if (contents.any(Content::Handle | Content::LogicalPointer | Content::Exotic))
    what = "its type has no form in memory";
  if (shader.op(type) == Op::TypeRayQueryKHR) what = "it is a ray query";
  const uint32_t line = shader[shader[call].location()].line;
  fail("{} is live across {}, and cannot be stored: {}", describe(shader, holder),
       line != 0 ? formatted("the call on line {}", line) : "a call", what);
}

std::vector<WordHome> place_variables(Shader& shader, Id function, WordLayout& layout, Slots& slots,
                                      std::span<Frame> frames) {
  FlowGraph graph(shader, function);
  std::vector<Id> variables;
  SideTable<Accesses> accesses;
  for_each_in_function(shader, function, [&](Id id) {
    const Inst& inst = shader[id];
    if (inst.has(Trait::Weak) || is_access_chain(inst.op)) return;
    if (inst.op == Op::Variable) {
      variables.push_back(id);
      accesses[id].resets.push_back(graph.node_of(id));
      if (!inst.operands().empty()) accesses[id].any.push_back(graph.node_of(id));
    }
    // Backward, since a copy reads before it writes.
    for (size_t index = inst.operands().size(); index-- > 0;) {
      const Id root = root_of(shader, inst.operand(index));
      if (shader.op(root) == Op::Variable && !shader.is_global(root))
        note_access(inst, index, root, graph.node_of(id), accesses[root]);
    }
  });

  std::vector<WordHome> homes;
  for (const Id variable : variables) {
    const std::vector<uint32_t> calls = calls_crossed(graph, accesses[variable], !shader[variable].operands().empty());
    if (calls.empty()) continue;
    const Id type = held_type(shader, variable);
    require_storable(shader, layout, variable, type, frames[calls.front() - 1].call);
    // It is written in place, so it keeps others out of every piece that touches it.
    std::vector<uint32_t> pieces = pieces_reaching(graph, accesses[variable].any);
    pieces.insert(pieces.end(), calls.begin(), calls.end());
    const uint32_t words = layout.word_count(type);
    const uint32_t first = slots.take(pieces, words);
    homes.push_back({variable, uint_constant(shader, first)});
    for (const uint32_t call : calls) {
      Frame& frame = frames[call - 1];
      frame.items.push_back({.value = variable, .words = words});
      frame.words = std::max(frame.words, first + words);
      frame.plain_words += words;
    }
  }
  return homes;
}

}  // namespace sheen::rt

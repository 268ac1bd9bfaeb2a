// The ranges of Nodes, and the lists that are copies of them.
#include <algorithm>
#include <bit>

#include "api/editing/view.h"

namespace sheen::ir {
namespace {

std::vector<Node> listed(const Nodes& range) {
  std::vector<Node> nodes;
  for (const Node node : range) nodes.push_back(node);
  return nodes;
}

// Where a nested walk goes from the end of a block. None at the end of the root.
Id after_block(const Shader& shader, Id block, Id root) {
  if (block == root) return {};
  const Id owner = shader[block].owner();
  if (!shader[owner].removed()) {
    const std::span<const Id> blocks = blocks_of(shader[owner]);
    // The cases of a switch are nearly always numbered in order, so halving finds this one.
    auto own = blocks.begin();
    for (size_t step = std::bit_floor(blocks.size()); step != 0; step /= 2) {
      const auto further = static_cast<std::ptrdiff_t>(step);
      if (further < blocks.end() - own && own[further] <= block) own += further;
    }
    if (*own != block) own = std::ranges::find(blocks, block);
    if (own != blocks.end() && own + 1 != blocks.end()) return shader[own[1]].next;
  }
  return owner == root ? Id{} : shader[owner].next;
}

}  // namespace

Nodes::Iterator Nodes::begin() const {
  const View root(root_);
  Iterator first;
  if (!root) return first;
  first.root_ = root_;
  first.kind_ = kind_;
  const bool is_block = root.is(Op::Block);
  if (kind_ == Kind::Operands) {
    first.settle(0);
  } else if (kind_ == Kind::Blocks) {
    if (root.has_blocks())
      first.settle(static_cast<uint32_t>(root->operands().size() - blocks_of(root.shader()[root.id]).size()));
  } else if (is_block || (kind_ == Kind::Params && root->has(Trait::Construct))) {
    first.settle(root->next.index);
  } else if (kind_ == Kind::Nested && root.has_blocks()) {
    first.settle(root.shader()[blocks_of(root.shader()[root.id]).front()].next.index);
  }
  return first;
}

// Goes to the first Node from `candidate` on that belongs to the range, or else to the end.
void Nodes::Iterator::settle(uint32_t candidate) {
  const View root(root_);
  current_ = next_ = 0;
  if (!root) return;
  const Shader& shader = root.shader();
  if (kind_ == Kind::Operands || kind_ == Kind::Blocks) {
    if (candidate >= root->operands().size()) return;
    current_ = root->operand(candidate).index;
    next_ = candidate + 1;
    return;
  }
  // What was removed keeps its links. They could form a ring only if a pass ran during the loop.
  Id id{candidate};
  for (uint32_t steps = shader.id_bound(); id && steps > 0; --steps) {
    const Inst& inst = shader[id];
    if (inst.removed() || (inst.has(Trait::Weak) && kind_ != Kind::Params)) {
      id = inst.next;
    } else if (inst.op == sheen::Op::Block) {
      id = kind_ == Kind::Nested ? after_block(shader, id, root.id) : Id{};
    } else {
      if (kind_ == Kind::Params && !is_param(inst)) return;
      current_ = id.index;
      next_ = inst.next.index;
      moves_ = root.state->references.moves_of(id);
      return;
    }
  }
}

Node Nodes::Iterator::operator*() const { return current_ != 0 ? State::of(root_)->node(Id{current_}) : Node(); }

Nodes::Iterator& Nodes::Iterator::operator++() {
  const View root(root_);
  // A construct that was moved is not entered, or the walk would go on from its new place.
  if (root && kind_ == Kind::Nested && root.state->references.moves_of(Id{current_}) == moves_) {
    const Inst& current = root.shader()[Id{current_}];
    if (current.has(Trait::Construct)) next_ = root.shader()[blocks_of(current).front()].next.index;
  }
  settle(next_);
  return *this;
}

Nodes Node::each_operand() const { return {*this, Nodes::Kind::Operands}; }
Nodes Node::each_block() const { return {*this, Nodes::Kind::Blocks}; }
Nodes Node::each_param() const { return {*this, Nodes::Kind::Params}; }
Nodes Node::each_instruction() const { return {*this, Nodes::Kind::Instructions}; }
Nodes Node::walk() const { return {*this, Nodes::Kind::Nested}; }

std::vector<Node> Node::operands() const { return listed(each_operand()); }
std::vector<Node> Node::blocks() const { return listed(each_block()); }
std::vector<Node> Node::params() const { return listed(each_param()); }
std::vector<Node> Node::instructions() const { return listed(each_instruction()); }
std::vector<Node> Node::all_instructions() const { return listed(walk()); }

}  // namespace sheen::ir

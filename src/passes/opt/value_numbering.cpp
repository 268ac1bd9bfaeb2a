#include "passes/opt/value_numbering.h"

#include <algorithm>

#include "analysis/memory.h"
#include "ir/constants.h"

namespace sheen {
namespace {

// These do not change the value. The survivor keeps the wrap promises that both made, and NonUniform if either had it.
constexpr Flags reconciled = wrap_flags | Flag::NonUniform;

}  // namespace

// A constant index means the same whatever its type.
[[gnu::always_inline]] inline uint32_t ValueNumbering::hash(const Inst& inst, uint32_t stretch) const {
  uint32_t hash = static_cast<uint32_t>(inst.op) + stretch * 1021 + inst.type.index * 127;
  const std::span<const Id> operands = inst.operands();
  if (is_access_chain(inst.op)) {
    for (const Id operand : operands) hash = mix_hash(hash, constant_index(shader_, operand).value_or(~operand.index));
  } else if (!operands.empty()) {
    // The first two count in either order, as they may be commutative.
    const uint32_t first = operands[0].index;
    const uint32_t second = operands[operands.size() > 1 ? 1 : 0].index;
    // A third needs no loop; see any_id.
    const uint32_t third = operands.back().index * uint32_t{operands.size() > 2};
    hash = mix_hash(hash + first * second, first + second + third * 0x9E3779B1);
    for (size_t index = 3; index < operands.size(); ++index) hash = mix_hash(hash, operands[index - 1].index);
  }
  for (const uint32_t literal : inst.literals()) hash = mix_hash(hash, literal);
  return hash;
}

bool ValueNumbering::are_equal(const Inst& first, const Inst& second) const {
  if (first.op != second.op || first.type != second.type || first.flags - reconciled != second.flags - reconciled)
    return false;
  if (!std::ranges::equal(first.literals(), second.literals())) return false;
  if (std::ranges::equal(first.operands(), second.operands())) return true;
  if (first.has(Trait::Commutative))
    return first.operand(0) == second.operand(1) && first.operand(1) == second.operand(0);
  return is_access_chain(first.op) && std::ranges::equal(first.operands(), second.operands(), [&](Id left, Id right) {
           return is_same_index(shader_, left, right);
         });
}

ValueNumbering::Entry* ValueNumbering::find_entry(uint32_t key, const Inst& inst, uint32_t stretch) {
  return table_.find(
      key, [&](const Entry& entry) { return entry.stretch == stretch && are_equal(shader_[entry.id], inst); });
}

Id ValueNumbering::find_with_op(Op op, const Inst& like) {
  Inst wanted = like;
  wanted.op = op;
  const Entry* found = find_entry(hash(wanted, 0), wanted, 0);
  return found != nullptr ? found->id : Id{};
}

void ValueNumbering::prefer(Id id) { find_entry(hash(shader_[id], 0), shader_[id], 0)->id = id; }

Id ValueNumbering::find_or_add(Id id, uint32_t stretch) {
  const Inst& inst = shader_[id];
  if (!inst.has(Trait::Convergent)) stretch = 0;
  const uint32_t key = hash(inst, stretch);
  const Entry* found = find_entry(key, inst, stretch);
  if (found == nullptr) {
    table_.push(key, {id, stretch});
    return {};
  }
  return found->id;
}

}  // namespace sheen

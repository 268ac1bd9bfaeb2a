// Merges loads, and stores, of adjacent bytes into vectors. They must have the same memory and offset operands, so it
// pays to number values first. A load moves up to an earlier one, and a store down to a later one. A vector
// that is beyond the options' limits is taken apart first.
#include <algorithm>
#include <vector>

#include "ir/walk.h"
#include "passes/lower/addresses.h"
#include "passes/lower/lowerings.h"

namespace sheen {
namespace {

constexpr size_t most_remembered = 16;

bool is_buffer(MemorySpace space) { return space == MemorySpace::Storage || space == MemorySpace::Global; }

class AccessMerger {
 public:
  AccessMerger(Shader& shader, const LoweringOptions::MergeAccesses& options) : shader_(shader), options_(options) {}

  bool run(Id function) {
    walk(shader_, body_of(shader_, function), *this);
    return progress_;
  }

  void enter_block(Id /*block*/) { open_.clear(); }
  void leave_block(Id /*block*/) { open_.clear(); }

  void visit(Id id) {
    const Inst& inst = shader_[id];
    if (inst.op == Op::LoadMemory || inst.op == Op::StoreMemory) {
      const bool is_too_wide =
          is_vector(shader_, accessed_type(shader_, inst)) && !fits(size_of(id), memory_access(inst));
      is_too_wide ? split(id) : visit_access(id);
    } else if (is_conditional_exit(inst.op) ||
               (inst.has(Trait::Reads | Trait::Writes) && !is_interface_access(inst.op))) {
      open_.clear();
    }
  }

 private:
  uint32_t size_of(Id access) const { return size_in_bytes(shader_, accessed_type(shader_, shader_[access])); }

  bool fits(uint32_t bytes, const MemoryAccess& access) const {
    return bytes <= options_.most_bytes && (!options_.aligned || bytes <= access.alignment);
  }

  // The walk comes to the parts next, and joins those that fit.
  void split(Id id) {
    const Inst& inst = shader_[id];
    const Id type = accessed_type(shader_, inst);
    Math math(shader_, id);
    const auto at = [&](uint32_t lane) { return advanced(memory_access(inst), lane * bit_width(shader_, type) / 8); };
    progress_ = true;
    if (inst.op == Op::LoadMemory) {
      shader_.replace(id, math.tabulate(type, [&](uint32_t lane) {
        return emit_access(math, Op::LoadMemory, scalar_type(shader_, type), at(lane));
      }));
      return;
    }
    for (uint32_t lane = 0; lane < lane_count(shader_, type); ++lane)
      emit_access(math, Op::StoreMemory, {}, at(lane), {math.element(inst.operand(2), lane)});
    shader_.remove(id);
  }

  bool may_overlap(Id first_id, Id second_id) const {
    const MemoryAccess first = memory_access(shader_[first_id]);
    const MemoryAccess second = memory_access(shader_[second_id]);
    if (first.memory == second.memory && first.offset == second.offset)
      return second.base - first.base < size_of(first_id) || first.base - second.base < size_of(second_id);
    return may_share_memory(first, second);
  }

  static bool may_share_memory(const MemoryAccess& first, const MemoryAccess& second) {
    if (is_buffer(first.space)) return is_buffer(second.space);
    return first.space == second.space && (first.space != MemorySpace::Scratch || first.memory == second.memory);
  }

  void visit_access(Id id) {
    const bool stores = shader_.op(id) == Op::StoreMemory;
    const MemoryAccess access = memory_access(shader_[id]);
    if (access.qualifiers.any(MemoryQualifier::Volatile)) {
      open_.clear();
      return;
    }
    std::erase_if(open_, [&](Id earlier) {
      if (shader_.op(earlier) == Op::StoreMemory) return may_overlap(earlier, id);
      return stores && may_share_memory(access, memory_access(shader_[earlier]));
    });
    const auto partner =
        std::ranges::find_if(open_, [&](Id earlier) { return are_adjacent(earlier, id) || are_adjacent(id, earlier); });
    if (partner != open_.end()) {
      progress_ = true;
      if (stores) {
        merge_stores(*partner, id);  // the walk comes to the new store next
        open_.erase(partner);
      } else {
        *partner = merge_loads(*partner, id);
        for (const Id earlier : open_) shader_.resolve_operands(shader_[earlier]);  // they may use the old load
      }
      return;
    }
    if (open_.size() == most_remembered) open_.erase(open_.begin());
    open_.push_back(id);
  }

  bool are_adjacent(Id low_id, Id high_id) const {
    const Inst& low_inst = shader_[low_id];
    const Inst& high_inst = shader_[high_id];
    const MemoryAccess low = memory_access(low_inst);
    const MemoryAccess high = memory_access(high_inst);
    if (low_inst.op != high_inst.op || low.memory != high.memory || low.offset != high.offset ||
        low.base + size_of(low_id) != high.base || low.space != high.space || low.qualifiers != high.qualifiers)
      return false;
    const Id low_type = accessed_type(shader_, low_inst);
    const Id high_type = accessed_type(shader_, high_inst);
    return scalar_type(shader_, low_type) == scalar_type(shader_, high_type) &&
           lane_count(shader_, low_type) + lane_count(shader_, high_type) <= 4 &&
           fits(size_of(low_id) + size_of(high_id), low);
  }

  Id joined_type(Id first, Id second) const {
    const Id type = accessed_type(shader_, shader_[first]);
    return vector_type(shader_, scalar_type(shader_, type),
                       lane_count(shader_, type) + lane_count(shader_, accessed_type(shader_, shader_[second])));
  }

  std::pair<Id, Id> by_address(Id first, Id second) const {
    return are_adjacent(first, second) ? std::pair(first, second) : std::pair(second, first);
  }

  Id merge_loads(Id earlier, Id later) {
    const auto [low, high] = by_address(earlier, later);
    Math math(shader_, earlier);
    const Id whole = emit_access(math, Op::LoadMemory, joined_type(low, high), memory_access(shader_[low]));
    const uint32_t low_lanes = lane_count(shader_, shader_.type_of(low));
    const auto part = [&](Id load, uint32_t first) {
      return math.tabulate(shader_.type_of(load), [&](uint32_t lane) { return math.element(whole, first + lane); });
    };
    const Id low_value = part(low, 0);
    const Id high_value = part(high, low_lanes);
    shader_.replace(low, low_value);
    shader_.replace(high, high_value);
    return whole;
  }

  void merge_stores(Id earlier, Id later) {
    const auto [low, high] = by_address(earlier, later);
    Math math(shader_, later);
    const uint32_t low_lanes = lane_count(shader_, accessed_type(shader_, shader_[low]));
    const Id value = math.tabulate(joined_type(low, high), [&](uint32_t lane) {
      return lane < low_lanes ? math.element(shader_[low].operand(2), lane)
                              : math.element(shader_[high].operand(2), lane - low_lanes);
    });
    emit_access(math, Op::StoreMemory, {}, memory_access(shader_[low]), {value});
    shader_.remove(low);
    shader_.remove(high);
  }

  Shader& shader_;
  const LoweringOptions::MergeAccesses& options_;
  std::vector<Id> open_;  // the accesses that a later one may still join, in the order of the code
  bool progress_ = false;
};

}  // namespace

// What one walk has merged, the next may merge again.
bool merge_accesses(PassContext& context, Id function, const LoweringOptions::MergeAccesses& options) {
  bool progress = false;
  while (AccessMerger(context.shader, options).run(function)) progress = true;
  return progress;
}

}  // namespace sheen

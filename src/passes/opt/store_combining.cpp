#include "passes/opt/store_combining.h"

#include <algorithm>
#include <array>
#include <ranges>
#include <utility>

#include "passes/opt/vectors.h"

namespace sheen {
namespace {

constexpr size_t most_remembered = 16;

bool contains(const Shader& shader, const Place& outer, const Place& inner) {
  return outer.root == inner.root && outer.path.size() <= inner.path.size() &&
         std::ranges::equal(outer.path, inner.path.first(outer.path.size()),
                            [&](Id left, Id right) { return is_same_index(shader, left, right); });
}

}  // namespace

bool StoreCombining::visit_store(Rewriter& rewriter, Id store, uint32_t stretch) {
  const Inst& inst = shader_[store];
  const bool was_read = std::exchange(reads_, memory_.read_count()) != memory_.read_count();
  if (std::exchange(stretch_, stretch) != stretch || was_read) unread_.clear();
  // An alignment would not hold for another place.
  if (!inst.literals().empty() || !memory_.is_tracked(inst)) {
    unread_.clear();
    return false;
  }
  if (shrink(rewriter, store)) return true;
  const Place place = place_of(shader_, pointer_of(inst));
  const bool may_join = !memory_.may_end_early(place);
  const bool progress = may_join && remove_covered(place);
  if (may_join && join_lanes(rewriter, store, place)) return true;
  if (unread_.size() == most_remembered) {
    std::shift_left(unread_.begin(), unread_.end(), most_remembered / 2);
    unread_.resize(most_remembered / 2);
  }
  unread_.push_back(store);
  return progress;
}

bool StoreCombining::shrink(Rewriter& rewriter, Id store) {
  const Id deref = pointer_of(shader_[store]);
  const Id value = stored_value(shader_[store]);
  const Inst& insert = shader_[value];
  if (insert.op != Op::CompositeInsert || !rewriter.has_one_use(value) || insert.flags.any(Flag::Pinned) ||
      shader_.contents(insert.type).any(Content::Exotic)) {
    return false;
  }
  if (memory_.overwritten_load() != insert.operand(1)) return false;
  SmallVector<Id> path;
  for (const uint32_t index : insert.literals()) path.push_back(uint_constant(shader_, index));
  rewriter.store(rewriter.part_of(deref, path), insert.operand(0));
  shader_.remove(store);
  return true;
}

bool StoreCombining::remove_covered(const Place& place) {
  bool progress = false;
  for (const Id earlier : unread_) {
    if (shader_[earlier].removed() || !contains(shader_, place, place_of(shader_, pointer_of(shader_[earlier]))))
      continue;
    shader_.remove(earlier);
    progress = true;
  }
  return progress;
}

bool StoreCombining::join_lanes(Rewriter& rewriter, Id store, const Place& place) {
  if (unread_.empty() || place.path.empty() || !is_scalar(shader_, shader_.type_of(stored_value(shader_[store]))))
    return false;
  const Place vector{place.root, place.path.first(place.path.size() - 1)};
  const Id type = type_at_place(shader_, vector);
  if (!is_short_vector(shader_, type)) return false;

  std::array<Id, 4> lanes;
  SmallVector<Id> joined;
  Id whole;
  const auto join = [&](Id id, const Place& part) {
    if (part.path.size() == vector.path.size()) {
      whole = stored_value(shader_[id]);
    } else {
      const uint32_t lane = constant_index(shader_, part.path.back()).value_or(~0U);
      if (lane >= lane_count(shader_, type)) return false;
      if (!lanes[lane]) lanes[lane] = stored_value(shader_[id]);
    }
    joined.push_back(id);
    return true;
  };
  if (!join(store, place)) return false;
  for (const Id earlier : std::views::reverse(unread_)) {
    if (shader_[earlier].removed()) continue;
    const Place part = place_of(shader_, pointer_of(shader_[earlier]));
    if (contains(shader_, vector, part) ? !join(earlier, part) || whole : memory_.may_overlap(vector, part)) break;
  }
  const std::span<Id> values = std::span(lanes).first(lane_count(shader_, type));
  if (!whole && std::ranges::count(values, Id{}) != 0) return false;

  for (uint32_t lane = 0; whole && lane < values.size(); ++lane) {
    if (values[lane]) whole = rewriter.insert(values[lane], whole, {lane});
  }
  if (!whole) whole = rewriter.emit(Op::CompositeConstruct, type, values);
  Id deref = place.root;
  if (!vector.path.empty()) {
    deref = rewriter.access_chain(place.root, vector.path);
    shader_[deref].flags = shader_[pointer_of(shader_[store])].flags & Flag::NonUniform;
  }
  rewriter.store(deref, whole);
  for (const Id id : joined) shader_.remove(id);
  return true;
}

}  // namespace sheen

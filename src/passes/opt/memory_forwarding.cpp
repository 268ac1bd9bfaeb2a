#include "passes/opt/memory_forwarding.h"

#include <algorithm>
#include <bit>

#include "ir/walk.h"
#include "passes/opt/vectors.h"

namespace sheen {
namespace {

// A fact older than this many stores to its region is given up, which keeps a load's cost constant.
constexpr int longest_log_search = 24;
constexpr size_t most_enclosing_levels = 4;

template <class Action>
void for_each_region(Regions regions, Action action) {
  for (; regions != 0; regions &= regions - 1) action(static_cast<size_t>(std::countr_zero(regions)));
}

Place prefix_of(const Place& place, size_t length) { return {place.root, place.path.first(length)}; }

}  // namespace

uint32_t MemoryForwarding::hash(const Place& place) const {
  uint32_t hash = mix_hash(0, place.root.index);
  for (const Id index : place.path) hash = mix_hash(hash, constant_index(shader_, index).value_or(~index.index));
  return hash;
}

MemoryForwarding::Fact* MemoryForwarding::find(const Place& place) {
  return facts_.find(hash(place), [&](const Fact& fact) {
    const Place known = place_of(shader_, fact.deref);
    return known.root == place.root &&
           std::ranges::equal(known.path.first(fact.length), place.path,
                              [&](Id left, Id right) { return is_same_index(shader_, left, right); });
  });
}

bool MemoryForwarding::still_holds(const Fact& fact, const Place& place, const MemoryModel::Root& root) {
  if (root.immutable) return true;
  const Region& region = regions_[root.region];
  if (region.clobbered > fact.time) return false;
  int steps = 0;
  for (uint32_t link = region.last_write; link != 0 && writes_[link - 1].time > fact.time;
       link = writes_[link - 1].earlier) {
    if (++steps > longest_log_search || model_.may_overlap(place, place_of(shader_, writes_[link - 1].deref)))
      return false;
  }
  return true;
}

bool MemoryForwarding::can_answer(const Fact& fact, const Inst& load, const Place& place) {
  const MemoryModel::Root& root = model_.root(pointer_of(load));
  // A relaxed load may have lost digits that memory still has.
  const bool may_differ = fact.source == Source::Store ? root.may_ignore_stores
                                                       : shader_[fact.value].flags.any(Flag::RelaxedPrecision) &&
                                                             !load.flags.any(Flag::RelaxedPrecision);
  return !may_differ && still_holds(fact, place, root);
}

bool MemoryForwarding::may_overlap(const Place& first, const Place& second) {
  return (model_.root(first.root).written & model_.root(second.root).written) != 0 && model_.may_overlap(first, second);
}

bool MemoryForwarding::is_tracked(const Inst& access) {
  const Id deref = pointer_of(access);
  if (!is_plain_access(access) || shader_.op(shader_.type_of(deref)) != Op::TypePointer) return false;
  // A conversion with a rounding mode may have no other use than its store.
  if (access.op == Op::Store && shader_[stored_value(access)].flags.any(Flag::Pinned)) return false;
  const MemoryModel::Root& root = model_.root(deref);
  return !root.is_volatile && !root.coherent;
}

Id MemoryForwarding::visit_load(Rewriter& rewriter, Id load) {
  const Inst& inst = shader_[load];
  const MemoryModel::Root& root = model_.root(pointer_of(inst));
  if (is_tracked(inst)) {
    const Place place = place_of(shader_, pointer_of(inst));
    if (Fact* fact = find(place); fact != nullptr && can_answer(*fact, inst, place)) {
      return fact->source == Source::LaneLoad ? widen(*fact) : fact->value;
    }
    if (const Id part = read_from_enclosing(rewriter, inst, place)) return part;
    remember_load(load, place);
  }
  if (!root.immutable) note_read(root.written);
  return {};
}

// A part of something that is already known is an extract.
Id MemoryForwarding::read_from_enclosing(Rewriter& rewriter, const Inst& load, const Place& place) {
  for (size_t levels = 1; levels <= std::min<size_t>(place.path.size(), most_enclosing_levels); ++levels) {
    const size_t length = place.path.size() - levels;
    if (!constant_index(shader_, place.path[length])) break;
    Fact* fact = find(prefix_of(place, length));
    if (fact == nullptr || !can_answer(*fact, load, place)) continue;
    if (fact->source == Source::Load && may_end_early(place)) continue;
    Id type = type_at_place(shader_, prefix_of(place, length));
    if (!type_allows(shader_, type, TypeUse::Merge)) break;
    SmallVector<uint32_t> path;
    for (const Id index : place.path.subspan(length)) {
      path.push_back(constant_index(shader_, index).value_or(0));
      if (path.back() >= element_count(shader_, type)) return {};
      type = element_type(shader_, type, path.back());
    }
    return rewriter.extract(fact->source == Source::LaneLoad ? widen(*fact) : fact->value, path, load.flags);
  }
  return {};
}

// A second part of a vector is wanted, so the load of the first becomes an extract from a load of it all.
Id MemoryForwarding::widen(Fact& lane_load) {
  Inst& first = shader_[lane_load.value];
  const Place place = place_of(shader_, lane_load.deref);
  Builder builder(shader_, lane_load.value);
  Id deref = place.root;
  if (lane_load.length > 0) {
    deref = builder.access_chain(place.root, place.path.first(lane_load.length));
    shader_[deref].flags = shader_[lane_load.deref].flags;
  }
  const Id whole = builder.load(deref, first.flags);
  first.op = Op::CompositeExtract;
  shader_.reshape(lane_load.value, {whole}, {constant_index(shader_, place.path.back()).value_or(0)});
  lane_load.source = Source::Load;
  lane_load.value = whole;
  return whole;
}

void MemoryForwarding::remember_load(Id load, const Place& place) {
  const Id deref = pointer_of(shader_[load]);
  const auto length = static_cast<uint32_t>(place.path.size());
  facts_.push(hash(place), {deref, length, load, {}, ++now_, 0, Source::Load});
  // The range that is bound to a buffer's descriptor may end inside a vector. That of push constants may not.
  const Mode mode = mode_of(shader_, deref);
  if (length == 0 || (mode != Mode::Input && mode != Mode::PushConstant) || !model_.root(deref).immutable) return;
  const Place vector = prefix_of(place, length - 1);
  const Id type = type_at_place(shader_, vector);
  if (is_short_vector(shader_, type) &&
      constant_index(shader_, place.path.back()).value_or(~0U) < lane_count(shader_, type)) {
    facts_.push(hash(vector), {deref, length - 1, load, {}, now_, 0, Source::LaneLoad});
  }
}

Id MemoryForwarding::visit_store(Id store, uint32_t stretch) {
  const Inst& inst = shader_[store];
  const Id deref = pointer_of(inst);
  if (!is_tracked(inst)) {
    visit_effect(inst);
    return {};
  }
  const MemoryModel::Root& root = model_.root(deref);
  const Place place = place_of(shader_, deref);
  Region& region = regions_[root.region];
  Id overwritten;
  overwritten_load_ = {};
  if (const Fact* fact = find(place)) {
    const bool holds = fact->source != Source::LaneLoad && still_holds(*fact, place, root);
    if (holds && fact->value == stored_value(inst)) return store;
    if (holds && fact->source == Source::Load) overwritten_load_ = fact->value;
    if (!shader_[fact->store].removed() && fact->stretch == stretch && region.last_read < fact->time)
      overwritten = fact->store;
  }
  clobber(root.written & ~(Regions{1} << root.region));
  writes_.push_back({deref, ++now_, region.last_write});
  region.last_write = static_cast<uint32_t>(writes_.size());
  facts_.push(hash(place), {deref, static_cast<uint32_t>(place.path.size()), stored_value(inst), store, now_, stretch,
                            Source::Store});
  return overwritten;
}

void MemoryForwarding::visit_variable(Id variable) {
  const Inst& inst = shader_[variable];
  if (inst.operands().empty() || inst.flags.any(Flag::Pinned)) return;
  facts_.push(hash({variable, {}}), {variable, 0, initializer_of(inst), {}, ++now_, 0, Source::Store});
}

void MemoryForwarding::visit_effect(const Inst& inst) {
  clobber(model_.clobbered_by(inst));
  note_read(~Regions{0});
}

void MemoryForwarding::clobber(Regions regions) {
  ++now_;
  for_each_region(regions, [&](size_t region) { regions_[region].clobbered = now_; });
}

void MemoryForwarding::note_read(Regions regions) {
  ++read_count_;
  ++now_;
  for_each_region(regions, [&](size_t region) { regions_[region].last_read = now_; });
}

// The loop's own stores come before its first instruction, on every iteration but one.
void MemoryForwarding::enter_loop(Id loop) {
  if (!loop_clobbers_.get(loop)) summarise_loops(loop);
  clobber(loop_clobbers_.get(loop).value_or(~Regions{0}));
}

void MemoryForwarding::summarise_loops(Id outermost) {
  struct Summariser {
    MemoryForwarding& owner;
    SmallVector<Regions> open;

    void visit(Id id) {
      const Inst& inst = owner.shader_[id];
      if (inst.op == Op::Loop) open.push_back(0);
      if (inst.has(Trait::Writes) && !inst.has(Trait::Terminator)) open.back() |= owner.model_.clobbered_by(inst);
    }
    void leave(Id construct) {
      if (owner.shader_.op(construct) != Op::Loop) return;
      const Regions inner = open.back();
      owner.loop_clobbers_[construct] = inner;
      open.pop_back();
      open.back() |= inner;
    }
  } summariser{*this, {}};
  summariser.open.push_back(0);
  walk(shader_, body_of(shader_, outermost), summariser);
  loop_clobbers_[outermost] = summariser.open.back();
}

}  // namespace sheen

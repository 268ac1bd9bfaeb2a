#include "analysis/liveness.h"

#include <algorithm>

#include "ir/types.h"
#include "ir/walk.h"

namespace sheen {

// A use makes its value live from the start of each block around it to the use, up to the block of the definition, and
// throughout any loop on the way. It climbs only as far as an earlier use has not.
class LiveRanges::Collector {
 public:
  Collector(Shader& shader, LiveRanges& result, Of tracked) : shader_(shader), result_(result), tracked_(tracked) {}

  void run(Id function) {
    struct Numberer {
      Collector& owner;
      uint32_t next = 1;

      void enter_block(Id block) { owner.result_.positions_[block] = next++; }
      void visit(Id id) { owner.result_.positions_[id] = owner.shader_.op(id) == Op::Param ? next - 1 : next++; }
      void leave_block(Id block) { owner.ends_[block] = next; }
      void leave(Id /*construct*/) { ++next; }
    } numberer{*this};
    walk(shader_, body_of(shader_, function), numberer);
    walk(shader_, body_of(shader_, function), *this);
    for (const Id value : result_.values_) {
      std::vector<Range>& ranges = result_.ranges_;
      const auto first = static_cast<uint32_t>(ranges.size());
      for (uint32_t link = states_.get(value).last; link != 0; link = links_[link].earlier)
        ranges.push_back(links_[link].range);
      std::reverse(ranges.begin() + first, ranges.end());
      result_.lists_[value] = {first, static_cast<uint32_t>(ranges.size())};
    }
  }

  void enter_block(Id block) {
    // What is live in a case is live in those that fall into it.
    const uint32_t reached_from = fallen_from_.get(block);
    open_.push_back({block, reached_from != 0 ? reached_from : result_.position(block)});
  }
  void leave_block(Id /*block*/) { open_.pop_back(); }

  void visit(Id id) {
    const Inst& inst = shader_[id];
    if (inst.has(Trait::Weak)) return;
    for (const Id operand : inst.operands()) use(operand, result_.position(id));
    if (inst.has(Trait::Construct)) {
      for (const Id block : blocks_of(inst)) {
        for (const Id value : shader_[block].operands()) use(value, result_.position(id));
        depths_[block] = static_cast<uint32_t>(open_.size()) + 1;
      }
    } else if (is_exit(inst.op) && shader_.op(exit_label(inst)) == Op::Block &&
               shader_.op(shader_[exit_label(inst)].owner()) == Op::Switch) {
      fallen_from_[exit_label(inst)] = open_[depths_.get(exit_label(inst)) - 1].reached_from;
    } else if (inst.type && (tracked_ == Of::AllValues || inst.op == Op::Param)) {
      states_[id].depth = static_cast<uint32_t>(open_.size());
      result_.values_.push_back(id);
      if (inst.op == Op::Register) use(id, ends_.get(open_.back().block));
    }
  }

 private:
  struct OpenBlock {
    Id block;
    uint32_t reached_from;
  };
  struct State {
    uint32_t depth = 0;  // 0 if it is not tracked
    uint32_t last = 0;   // its latest range
  };
  struct Link {
    Range range;
    uint32_t earlier = 0;
  };

  void use(Id value, uint32_t at) {
    if (states_.get(value).depth == 0) return;
    State& state = states_[value];
    const uint32_t covered = links_[state.last].range.end;
    if (at <= covered) return;
    found_.clear();
    for (size_t depth = open_.size();; --depth) {
      const OpenBlock& open = open_[depth - 1];
      if (depth == state.depth) {
        found_.push_back({result_.position(value), at});
        break;
      }
      const Id owner = shader_[open.block].owner();
      found_.push_back({open.reached_from, shader_.op(owner) == Op::Loop ? ends_.get(open.block) : at});
      if (covered > open.reached_from) break;
      at = result_.position(owner) + 1;
    }
    for (size_t index = found_.size(); index-- > 0;) add(state, found_[index]);
  }

  void add(State& state, Range range) {
    for (; state.last != 0 && links_[state.last].range.end >= range.first; state.last = links_[state.last].earlier) {
      const Range& absorbed = links_[state.last].range;
      range = {std::min(range.first, absorbed.first), std::max(range.end, absorbed.end)};
    }
    links_.push_back({range, state.last});
    state.last = static_cast<uint32_t>(links_.size() - 1);
  }

  Shader& shader_;
  LiveRanges& result_;
  Of tracked_;
  SideTable<uint32_t> ends_;         // by block
  SideTable<uint32_t> depths_;       // by block
  SideTable<uint32_t> fallen_from_;  // by case
  SideTable<State> states_;
  std::vector<OpenBlock> open_;
  std::vector<Link> links_{1};
  std::vector<Range> found_;
};

LiveRanges::LiveRanges(Shader& shader, Id function, Of tracked) { Collector(shader, *this, tracked).run(function); }

bool LiveRanges::is_live(Id value, uint32_t at) const {
  const std::span<const Range> list = ranges(value);
  const auto found = std::ranges::upper_bound(list, at, {}, &Range::end);
  return found != list.end() && found->first <= at;
}

namespace {

SideTable<uint64_t> words_by_type(const Shader& shader) {
  constexpr uint64_t most = uint64_t{1} << 32;
  SideTable<uint64_t> words;
  for (const Id type : shader.globals) {
    if (!shader[type].has(Trait::Type)) continue;
    uint64_t count = element_count(shader, type) * words.get(element_type(shader, type, 0));
    if (is_scalar(shader, type)) count = bit_width(shader, type) == 64 ? 2 : 1;
    if (is_pointer(shader, type) && mode_of_type(shader, type) == Mode::PhysicalStorageBuffer) count = 2;
    if (shader.op(type) == Op::TypeStruct) {
      count = 0;
      for (const Id member : shader[type].operands()) count += words.get(member);
    }
    words[type] = std::min(count, most);
  }
  return words;
}

}  // namespace

Pressure register_pressure(Shader& shader) {
  struct Change {
    int64_t values = 0;
    int64_t words = 0;
  };
  const SideTable<uint64_t> sizes = words_by_type(shader);
  Pressure most;
  for (const Id function : shader.functions) {
    const LiveRanges live(shader, function, LiveRanges::Of::AllValues);
    std::vector<Change> changes(live.position(terminator_of(shader, body_of(shader, function))) + 2);
    for (const Id value : live.values()) {
      const Id type = shader.op(value) == Op::Register ? held_type(shader, value) : shader.type_of(value);
      const auto words = static_cast<int64_t>(sizes.get(type));
      for (const LiveRanges::Range& range : words != 0 ? live.ranges(value) : std::span<const LiveRanges::Range>()) {
        changes[range.first] = {changes[range.first].values + 1, changes[range.first].words + words};
        changes[range.end] = {changes[range.end].values - 1, changes[range.end].words - words};
      }
    }
    Change now;
    for (const Change& change : changes) {
      now = {now.values + change.values, now.words + change.words};
      most = {std::max(most.values, static_cast<size_t>(now.values)),
              std::max(most.words, static_cast<size_t>(now.words))};
    }
  }
  return most;
}

}  // namespace sheen

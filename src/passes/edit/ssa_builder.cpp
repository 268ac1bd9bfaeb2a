#include "passes/edit/ssa_builder.h"

#include <algorithm>
#include <utility>

#include "ir/constants.h"
#include "support/small_vector.h"

namespace sheen {
namespace {

template <class T>
uint32_t count(const std::vector<T>& items) {
  return static_cast<uint32_t>(items.size());
}

}  // namespace

SsaBuilder::Slot SsaBuilder::add_slot(Id type, Flags flags, uint32_t depth) {
  slots_.push_back({type, flags, depth, {}});
  return count(slots_) - 1;
}

Id SsaBuilder::read(Slot slot) { return slots_[slot].value ? slots_[slot].value : undef(shader_, slots_[slot].type); }

void SsaBuilder::write(Slot slot, Id value) {
  SlotState& state = slots_[slot];
  if (state.depth < blocks_.size() && state.logged_in != blocks_.back().serial) {
    trail_.push_back({slot, state.value, state.logged_in});
    state.logged_in = blocks_.back().serial;
  }
  state.value = value;
}

void SsaBuilder::open_construct(Id construct) { labels_[construct] = {count(trail_), count(blocks_), 0}; }

void SsaBuilder::enter_block(Id block) {
  new_params_.clear();
  const bool is_fallen_into = labels_.get(block).last_edge != 0;
  if (is_fallen_into) record_edge(block, block);
  blocks_.push_back({count(trail_), ++serial_, count(carried_)});
  if (is_fallen_into) merge_edges(block);
}

void SsaBuilder::add_loop_params(Id body, std::span<const Slot> written) {
  Builder builder(shader_, after_params(shader_, body));
  for (const Slot slot : written) {
    if (slots_[slot].depth >= blocks_.size()) continue;
    shader_.append_operand(body, read(slot));
    const Id param = builder.param(slots_[slot].type, slots_[slot].flags);
    write(slot, param);
    carried_.push_back(slot);
    new_params_.push_back({slot, param});
  }
}

void SsaBuilder::visit_exit(Id exit) {
  const Id label = exit_label(shader_[exit]);
  if (shader_.op(label) != Op::Block || shader_.op(shader_[label].owner()) != Op::Loop) {
    record_edge(exit, label);
    return;
  }
  for (const Slot slot : std::span(carried_).subspan(blocks_.back().first_carried))
    shader_.append_operand(exit, read(slot));
}

void SsaBuilder::record_edge(Id edge, Id label) {
  const Label& construct = labels_.get(construct_of(shader_, label));
  const uint32_t first = count(edge_changes_);
  const uint32_t stamp = ++serial_;
  for (const Change& change : std::span(trail_).subspan(construct.trail_start)) {
    SlotState& state = slots_[change.slot];
    if (state.depth <= construct.depth && std::exchange(state.stamp, stamp) != stamp) {
      edge_changes_.push_back({change.slot, state.value, 0});
    }
  }
  edges_.push_back({edge, first, count(edge_changes_), labels_[label].last_edge});
  labels_[label].last_edge = count(edges_);
}

void SsaBuilder::leave_block() {
  for (; trail_.size() > blocks_.back().trail_start; trail_.pop_back()) {
    slots_[trail_.back().slot].value = trail_.back().value;
    slots_[trail_.back().slot].logged_in = trail_.back().logged_in;
  }
  carried_.resize(blocks_.back().first_carried);
  blocks_.pop_back();
}

void SsaBuilder::close_construct(Id construct) {
  new_params_.clear();
  merge_edges(construct);
}

// The slots hold what they did when the construct began, which is what an edge passes for a slot that it left alone.
void SsaBuilder::merge_edges(Id label) {
  SmallVector<Edge> edges;
  for (uint32_t link = labels_.get(label).last_edge; link != 0; link = edges_[link - 1].earlier)
    edges.push_back(edges_[link - 1]);

  SmallVector<Slot> changed;
  table_.clear();
  const uint32_t stamp = ++serial_;
  for (size_t row = 0; row < edges.size(); ++row) {
    for (uint32_t index = edges[row].first_change; index < edges[row].end_change; ++index) {
      const Change& change = edge_changes_[index];
      SlotState& state = slots_[change.slot];
      if (std::exchange(state.stamp, stamp) != stamp) {
        state.column = count(table_);
        table_.resize(table_.size() + edges.size(), state.value);
        changed.push_back(change.slot);
      }
      table_[state.column + row] = change.value;
    }
  }

  Builder builder(shader_, after_params(shader_, label));
  for (const Slot slot : changed) {
    const SlotState& state = slots_[slot];
    const std::span<const Id> values = std::span(table_).subspan(state.column, edges.size());
    if (std::ranges::all_of(values, [&](Id value) { return value == state.value; })) continue;
    for (size_t row = 0; row < edges.size(); ++row) {
      shader_.append_operand(edges[row].edge, values[row] ? values[row] : undef(shader_, state.type));
    }
    const Id param = builder.param(state.type, state.flags);
    write(slot, param);
    new_params_.push_back({slot, param});
  }
}

}  // namespace sheen

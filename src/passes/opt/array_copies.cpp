// Finds the local arrays that are filled once and then only read, as front ends make for every table and array argument
// that is indexed at run time. One that holds constants gets an initializer and is shared with its equals. One that
// holds a copy of memory that does not change is bypassed.
#include <ankerl/unordered_dense.h>

#include <algorithm>
#include <vector>

#include "analysis/memory.h"
#include "ir/builder.h"
#include "ir/walk.h"
#include "passes/opt/passes.h"

namespace sheen {
namespace {

constexpr uint32_t largest_table = 4096;  // if it is put together from its elements

struct Accesses {
  Id variable;
  std::vector<Id> stores;
  std::vector<Id> loads;
  bool is_outermost = false;  // it is declared in no construct
  bool escapes = false;
};

// A part of what a load gave.
struct Source {
  Id load;
  std::vector<uint32_t> path;
  bool operator==(const Source&) const = default;
};

class ArrayForwarder {
 public:
  ArrayForwarder(PassContext& context, Id function)
      : context_(context), shader_(context.shader), function_(function), memory_(shader_) {}

  bool run() {
    walk(shader_, body_of(shader_, function_), *this);
    bool progress = false;
    for (Accesses& array : arrays_) progress |= !array.escapes && bypass_copy(array);
    for (const Accesses& array : arrays_) progress |= !array.escapes && make_table(array);
    return progress;
  }

  void enter_block(Id block) {
    ++depth_;
    visit(block);
  }
  void leave_block(Id /*block*/) { --depth_; }
  void visit(Id id) {
    const Inst& inst = shader_[id];
    if (inst.op == Op::Variable || any_id(inst.operands(), [&](Id operand) { return numbers_.get(operand) != 0; }))
      survey(id);
  }

 private:
  [[gnu::noinline]] void survey(Id id) {
    const Inst& inst = shader_[id];
    if (inst.has(Trait::Weak)) return;
    if (inst.op == Op::Variable && !inst.flags.any(Flag::Pinned) && is_aggregate(shader_, held_type(shader_, id)) &&
        shader_.contents(held_type(shader_, id)).empty()) {
      arrays_.push_back({.variable = id, .is_outermost = depth_ == 1});
      numbers_[id] = static_cast<uint32_t>(arrays_.size());
    }
    for (size_t index = 0; index < inst.operands().size(); ++index) {
      Accesses* array = array_of(inst.operand(index));
      if (array == nullptr) continue;
      if (index == 0 && is_access_chain(inst.op) && base_of(inst) == array->variable) {
        numbers_[id] = numbers_[array->variable];
      } else if (index == 0 && (inst.op == Op::Load || inst.op == Op::Store) && is_plain_access(inst)) {
        (inst.op == Op::Load ? array->loads : array->stores).push_back(id);
      } else {
        array->escapes = true;
      }
    }
  }

  Accesses* array_of(Id deref) { return numbers_.get(deref) != 0 ? &arrays_[numbers_.get(deref) - 1] : nullptr; }
  Place place_at(Id access) const { return place_of(shader_, shader_.resolve(pointer_of(shader_[access]))); }

  // An element that is never stored is undefined, so it does not matter where the stores stand, if they agree.
  Id find_contents(const Accesses& array) {
    const Inst& variable = shader_[array.variable];
    Id whole = initializer_of(variable);
    std::vector<Id> elements;
    const uint32_t count = element_count(shader_, held_type(shader_, array.variable));
    for (const Id store : array.stores) {
      const std::span<const Id> path = place_at(store).path;
      const Id value = stored_value(shader_[store]);
      if (!is_known_constant(shader_, value) || path.size() > 1) return {};
      const uint32_t index = path.empty() ? 0 : constant_index(shader_, path[0]).value_or(count);
      if (!path.empty() && (index >= count || count > largest_table)) return {};
      if (!path.empty()) elements.resize(count);
      Id& known = path.empty() ? whole : elements[index];
      if (known && known != value) return {};
      known = value;
    }
    if (elements.empty()) return whole;
    if (whole) return {};
    for (uint32_t index = 0; index < count; ++index) {
      if (!elements[index])
        elements[index] = null_constant(shader_, element_type(shader_, held_type(shader_, array.variable), index));
    }
    return composite_constant(shader_, held_type(shader_, array.variable), elements);
  }

  bool make_table(const Accesses& array) {
    if (shader_[array.variable].removed()) return false;
    const Id contents = find_contents(array);
    if (!contents) return false;
    for (const Id store : array.stores) shader_.remove(store);
    Id& table = tables_[pair_key(contents, Id{shader_[array.variable].flags.bits()})];
    if (table) {
      shader_.replace(array.variable, table);
      return true;
    }
    table = array.variable;
    const Id top = body_of(shader_, function_);
    if (array.stores.empty() && array.is_outermost) return false;
    shader_.set_operands(table, {contents});
    if (const Id first = after_params(shader_, top); first != table) shader_.move_before(first, table, table);
    return true;
  }

  // What the whole array is a copy of, going by one store.
  std::optional<Source> find_source(Id store) const {
    Source source{stored_value(shader_[store]), {}};
    for (; shader_.op(source.load) == Op::CompositeExtract || shader_.op(source.load) == Op::CopyLogical;
         source.load = shader_[source.load].operand(0)) {
      const std::span<const uint32_t> indices = shader_[source.load].literals();
      source.path.insert(source.path.begin(), indices.begin(), indices.end());
    }
    const std::span<const Id> path = place_at(store).path;
    if (shader_.op(source.load) != Op::Load || path.size() > source.path.size()) return {};
    const auto is_index = [&](Id index, uint32_t literal) { return constant_index(shader_, index) == literal; };
    if (!std::ranges::equal(path, std::span(source.path).last(path.size()), is_index)) return {};
    source.path.resize(source.path.size() - path.size());
    return source;
  }

  // Another local array will do if it is complete by then: a store that a loop repeats is followed by the load again.
  bool stays_unchanged(Id load, const Structure& structure) {
    const Id deref = pointer_of(shader_[load]);
    if (!is_plain_access(shader_[load]) || !shader_[load].literals().empty()) return false;
    const Accesses* local = array_of(deref);
    if (local == nullptr) return shader_.op(shader_.type_of(deref)) == Op::TypePointer && memory_.root(deref).immutable;
    return !local->escapes && (local->stores.empty() || structure.precedes(local->stores.back(), load));
  }

  // Layouts may differ, but not shapes.
  bool reads_alike(Id load, Id own_type, Id source_type) const {
    for (const Id index : place_at(load).path) {
      if (shader_.op(own_type) != shader_.op(source_type) || element_count(shader_, own_type) == 0 ||
          element_count(shader_, own_type) != element_count(shader_, source_type)) {
        return false;
      }
      const uint32_t member = constant_index(shader_, index).value_or(0);
      own_type = element_type(shader_, own_type, member);
      source_type = element_type(shader_, source_type, member);
    }
    return own_type == source_type;
  }

  bool bypass_copy(Accesses& array) {
    if (array.stores.empty() || array.loads.empty() || !shader_[array.variable].operands().empty()) return false;
    const std::optional<Source> source = find_source(array.stores[0]);
    if (!source || std::ranges::any_of(array.stores, [&](Id store) { return find_source(store) != source; }))
      return false;
    const Structure& structure = context_.analyses.structure(function_);
    const Id last = array.stores.back();
    // A store that is skipped would leave an element of an earlier copy.
    const auto runs_with_last = [&](Id store) { return structure.parent(store) == structure.parent(last); };
    if (!std::ranges::all_of(array.stores, runs_with_last) || !stays_unchanged(source->load, structure)) return false;
    const Id origin = pointer_of(shader_[source->load]);
    if (mode_of(shader_, origin) == Mode::PushConstant) return false;  // unlike the copy, it takes only uniform indices
    const Id source_type = type_at(shader_, held_type(shader_, origin), source->path);
    const auto is_served = [&](Id load) {
      return structure.dominates(last, load) && reads_alike(load, held_type(shader_, array.variable), source_type);
    };
    if (!std::ranges::all_of(array.loads, is_served)) return false;

    for (const Id load : array.loads) {
      SmallVector<Id> path;
      for (const uint32_t index : source->path) path.push_back(uint_constant(shader_, index));
      path.append(place_at(load).path);
      pointer_of(shader_[load]) = Builder(shader_, load).part_of(origin, path);
    }
    // Its stores are dead now, and the source has readers that were not surveyed.
    array.escapes = true;
    if (Accesses* local = array_of(origin)) local->escapes = true;
    return true;
  }

  PassContext& context_;
  Shader& shader_;
  Id function_;
  MemoryModel memory_;
  uint32_t depth_ = 0;
  std::vector<Accesses> arrays_;
  SideTable<uint32_t> numbers_;                        // by deref; an index plus one
  ankerl::unordered_dense::map<uint64_t, Id> tables_;  // by contents and flags
};

}  // namespace

bool forward_array_copies(PassContext& context, Id function) {
  const auto is_table = [&](const Inst& inst) {
    return inst.op == Op::Variable && is_aggregate(context.shader, pointee_type(context.shader, inst.type));
  };
  return context.analyses.inventory(function).holds(is_table) && ArrayForwarder(context, function).run();
}

}  // namespace sheen

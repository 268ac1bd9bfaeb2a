// Splits local structs and arrays into a variable for each element, as deep as constant indices reach, so that the
// elements can be promoted even when a sibling cannot. A copy becomes a load and a store, and those of a whole
// aggregate one for each element.
#include <ankerl/unordered_dense.h>

#include <algorithm>
#include <vector>

#include "analysis/memory.h"
#include "ir/annotations.h"
#include "ir/builder.h"
#include "ir/constants.h"
#include "ir/walk.h"
#include "passes/opt/passes.h"

namespace sheen {
namespace {

constexpr uint32_t deepest_split = 8;           // bounds the recursion below
constexpr uint32_t most_copied_elements = 100;  // in an aggregate that is also loaded or stored whole
constexpr uint32_t no_row = ~0U;

// A variable, or an element of one that some deref names.
struct Part {
  Id type;
  uint32_t first_child = 0;  // parts are numbered from 1
  uint32_t next_sibling = 0;
  uint32_t index = 0;
  uint32_t row = no_row;
  uint8_t depth = 0;
  bool indivisible = false;
  bool accessed_whole = false;
  bool split = false;
  Id variable;
};

class VariableSplitter {
 public:
  explicit VariableSplitter(Shader& shader) : shader_(shader) {}

  bool run(Id function) {
    for_each_in_function(shader_, function, [&](Id id) {
      const Inst& inst = shader_[id];
      const auto is_part = [&](Id operand) { return part_of_.get(operand) != 0; };
      if (inst.op == Op::Variable || inst.op == Op::CopyMemory || any_id(inst.operands(), is_part)) survey(id);
    });
    if (std::ranges::none_of(roots_, [&](uint32_t root) { return can_split(parts_[root]); })) return progress_;
    for (const Id id : surveyed_) rewrite(id);
    for (const Id id : obsolete_) shader_.remove(id);
    return true;
  }

 private:
  uint32_t add_part(Part part) {
    if (parts_.empty()) parts_.emplace_back();
    parts_.push_back(part);
    return static_cast<uint32_t>(parts_.size() - 1);
  }

  // Where the number of an element's part is kept. Most aggregates are small enough for a row of them.
  uint32_t& child_slot(uint32_t parent, uint32_t index) {
    Part& part = parts_[parent];
    if (part.row == no_row) {
      const uint32_t count = element_count(shader_, part.type);
      if (count > most_copied_elements) return scattered_children_[pair_key(Id{parent}, Id{index})];
      part.row = static_cast<uint32_t>(rows_.size());
      rows_.resize(rows_.size() + count);
    }
    return rows_[part.row + index];
  }

  uint32_t child(uint32_t parent, uint32_t index) {
    uint32_t& known = child_slot(parent, index);
    if (known == 0) {
      const Part above = parts_[parent];
      known = add_part({.type = element_type(shader_, above.type, index),
                        .next_sibling = above.first_child,
                        .index = index,
                        .depth = static_cast<uint8_t>(above.depth + 1)});
      parts_[parent].first_child = known;
    }
    return known;
  }

  bool can_split(const Part& part) const {
    return part.first_child != 0 && !part.indivisible &&
           (!part.accessed_whole || element_count(shader_, part.type) <= most_copied_elements);
  }

  [[gnu::noinline]] void survey(Id id) {
    const Inst& inst = shader_[id];
    if (inst.op == Op::Variable) {
      const Id type = pointee_type(shader_, inst.type);
      const bool starts_known = inst.operands().empty() || is_known_constant(shader_, inst.operand(0));
      if (!is_aggregate(shader_, type) || inst.flags.any(Flag::Pinned) || !starts_known) return;
      roots_.push_back(part_of_[id] = add_part({type}));
    } else if (inst.op == Op::CopyMemory && lower_copy(id)) {
      progress_ = true;
      return;
    } else if (!inst.has(Trait::Weak)) {
      for (size_t index = 0; index < inst.operands().size(); ++index) {
        if (const uint32_t part = part_of_.get(inst.operand(index))) survey_use(id, index, part);
      }
    }
    surveyed_.push_back(id);
  }

  bool lower_copy(Id id) {
    const Inst& copy = shader_[id];
    const auto is_typed = [&](Id pointer) { return shader_.op(shader_.type_of(pointer)) == Op::TypePointer; };
    const auto is_local = [&](Id pointer) { return mode_of(shader_, pointer) == Mode::Function; };
    if (!is_plain_access(copy) || !std::ranges::all_of(copy.operands(), is_typed) ||
        std::ranges::none_of(copy.operands(), is_local))
      return false;
    if (held_type(shader_, pointer_of(copy)) != held_type(shader_, copy_source(copy))) return false;
    Builder builder(shader_, id);
    builder.store(pointer_of(copy), builder.load(copy_source(copy)));
    shader_.remove(id);
    return true;
  }

  void survey_use(Id user, size_t operand, uint32_t part) {
    const Inst& inst = shader_[user];
    if (operand == 0 && (inst.op == Op::Load || inst.op == Op::Store) && is_plain_access(inst)) {
      parts_[part].accessed_whole = true;
      return;
    }
    if (operand != 0 || !is_access_chain(inst.op)) {
      parts_[part].indivisible = true;
      return;
    }
    for (const Id index : indices_of(inst)) {
      const Id type = parts_[part].type;
      const uint32_t known = constant_index(shader_, index).value_or(~0U);
      if (!is_aggregate(shader_, type) || known >= element_count(shader_, type) ||
          parts_[part].depth == deepest_split) {
        parts_[part].indivisible = true;
        return;
      }
      part = child(part, known);
    }
    part_of_[user] = part;
  }

  // The part that a deref names, if that part no longer exists as one variable.
  uint32_t split_part(Id deref) const {
    const uint32_t part = part_of_.get(deref);
    return part != 0 && parts_[part].split ? part : 0;
  }

  void rewrite(Id id) {
    Inst& inst = shader_[id];
    shader_.resolve_operands(inst);
    Builder builder(shader_, id);
    if (inst.op == Op::Variable) {
      if (const uint32_t root = part_of_.get(id); root != 0 && can_split(parts_[root])) {
        declare(builder, root, id, initializer_of(inst));
        obsolete_.push_back(id);
      }
    } else if (inst.op == Op::DebugDeclare && split_part(inst.operand(1)) != 0) {
      SmallVector<Id> operands(inst.operands());
      describe_parts(builder, split_part(inst.operand(1)), inst.type, operands);
      shader_.remove(id);
    } else if (inst.operands().empty() || inst.has(Trait::Weak) || split_part(inst.operand(0)) == 0) {
      return;
    } else if (inst.op == Op::Load) {
      shader_.replace(id, load(builder, split_part(pointer_of(inst)), inst.flags));
    } else if (inst.op == Op::Store) {
      store(builder, split_part(pointer_of(inst)), stored_value(inst));
      shader_.remove(id);
    } else {
      rewrite_chain(builder, id);
    }
  }

  void declare(Builder& builder, uint32_t part, Id original, Id initializer) {
    const Id type = parts_[part].type;
    if (!can_split(parts_[part])) {
      parts_[part].variable = builder.variable(type, initializer);
      shader_[parts_[part].variable].flags = shader_[original].flags;
      inherit_annotations(original, parts_[part].variable);
      return;
    }
    parts_[part].split = true;
    if (parts_[part].accessed_whole) {
      for (uint32_t index = 0; index < element_count(shader_, type); ++index)
        parts_[child(part, index)].accessed_whole = true;
    }
    for (uint32_t element = parts_[part].first_child; element != 0; element = parts_[element].next_sibling) {
      declare(builder, element, original,
              initializer ? constant_element(shader_, initializer, parts_[element].index) : Id{});
    }
  }

  // A name is worth its cost only where a message may need it.
  void inherit_annotations(Id original, Id variable) {
    const Contents contents = shader_.contents(held_type(shader_, variable));
    if (contents.any(Content::Handle | Content::LogicalPointer))
      set_name(shader_, variable, name_of(shader_, original));
    if (contents.any(Content::PhysicalPointer)) decorate(shader_, variable, spv::Decoration::AliasedPointer);
  }

  void describe_parts(Builder& builder, uint32_t part, Id result_type, SmallVector<Id>& operands) {
    if (!parts_[part].split) {
      operands[1] = parts_[part].variable;
      builder.emit(Op::DebugDeclare, result_type, operands);
      return;
    }
    for (uint32_t element = parts_[part].first_child; element != 0; element = parts_[element].next_sibling) {
      operands.push_back(uint_constant(shader_, parts_[element].index));
      describe_parts(builder, element, result_type, operands);
      operands.pop_back();
    }
  }

  Id load(Builder& builder, uint32_t part, Flags flags) {
    if (!parts_[part].split) return builder.load(parts_[part].variable, flags);
    SmallVector<Id> elements;
    for (uint32_t index = 0; index < element_count(shader_, parts_[part].type); ++index) {
      elements.push_back(load(builder, child(part, index), flags));
    }
    return builder.emit(Op::CompositeConstruct, parts_[part].type, elements, {}, flags);
  }

  void store(Builder& builder, uint32_t part, Id value) {
    if (!parts_[part].split) {
      builder.store(parts_[part].variable, value);
      return;
    }
    Inst& whole = shader_[value];
    shader_.resolve_operands(whole);
    for (uint32_t index = 0; index < element_count(shader_, parts_[part].type); ++index) {
      store(builder, child(part, index),
            whole.op == Op::CompositeConstruct ? whole.operand(index) : builder.extract(value, {index}));
    }
  }

  void rewrite_chain(Builder& builder, Id id) {
    const Inst& chain = shader_[id];
    uint32_t part = split_part(base_of(chain));
    std::span<const Id> path = indices_of(chain);
    for (; parts_[part].split && !path.empty(); path = path.subspan(1))
      part = child(part, constant_index(shader_, path[0]).value_or(0));
    if (parts_[part].split) {
      obsolete_.push_back(id);
    } else {
      shader_.replace(id, path.empty() ? parts_[part].variable : builder.access_chain(parts_[part].variable, path));
    }
  }

  Shader& shader_;
  std::vector<Part> parts_;
  std::vector<uint32_t> roots_;
  std::vector<uint32_t> rows_;
  ankerl::unordered_dense::map<uint64_t, uint32_t> scattered_children_;  // by parent and index
  SideTable<uint32_t> part_of_;                                          // by deref
  std::vector<Id> surveyed_;  // the variables and their users, in program order
  std::vector<Id> obsolete_;
  bool progress_ = false;
};

}  // namespace

bool split_variables(PassContext& context, Id function) {
  const auto may_split = [&](const Inst& inst) {
    return inst.op == Op::CopyMemory ||
           (inst.op == Op::Variable && is_aggregate(context.shader, pointee_type(context.shader, inst.type)));
  };
  return context.analyses.inventory(function).holds(may_split) && VariableSplitter(context.shader).run(function);
}

}  // namespace sheen

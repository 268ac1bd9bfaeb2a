#include "passes/edit/stale_types.h"

#include <algorithm>
#include <vector>

#include "analysis/memory.h"
#include "ir/builder.h"
#include "ir/walk.h"

namespace sheen {
namespace {

constexpr size_t most_converted_parts = 16384;

// The parts of two aggregates side by side, each after the one that holds it, down to where their types agree.
struct PartPair {
  Id from;
  Id to;
  size_t first_child = 0;
};

// Empty unless the types differ at most in layout.
std::vector<PartPair> pair_parts(const Shader& shader, Id from, Id to) {
  std::vector<PartPair> parts{{from, to}};
  for (size_t next = 0; next < parts.size(); ++next) {
    const PartPair whole = parts[next];
    if (whole.from == whole.to) continue;
    const uint32_t count = element_count(shader, whole.from);
    if (!is_aggregate(shader, whole.from) || shader.op(whole.from) != shader.op(whole.to) || count == 0 ||
        count != element_count(shader, whole.to) || parts.size() + count > most_converted_parts)
      return {};
    parts[next].first_child = parts.size();
    for (uint32_t index = 0; index < count; ++index)
      parts.push_back({element_type(shader, whole.from, index), element_type(shader, whole.to, index)});
  }
  return parts;
}

bool differ_in_layout(const Shader& shader, Id first, Id second) {
  return first && second && first != second && !pair_parts(shader, first, second).empty();
}

bool differ_in_format(const Shader& shader, Id first, Id second) {
  constexpr size_t format_literal = 5;
  return first != second && shader.op(first) == Op::TypeImage && shader.op(second) == Op::TypeImage &&
         shader[first].operand(0) == shader[second].operand(0) &&
         std::ranges::equal(shader[first].literals().first(format_literal),
                            shader[second].literals().first(format_literal));
}

// Member by member, since CopyLogical needs SPIR-V 1.4. The last instruction that it makes gives the result.
Id change_layout(Builder& builder, Id value, Id type) {
  const Shader& shader = builder.shader();
  const std::vector<PartPair> parts = pair_parts(shader, shader.type_of(value), type);
  const auto child_count = [&](const PartPair& part) { return part.first_child ? element_count(shader, part.to) : 0; };
  std::vector<Id> values(parts.size(), value);
  for (size_t part = 0; part < parts.size(); ++part) {
    for (uint32_t index = 0; index < child_count(parts[part]); ++index)
      values[parts[part].first_child + index] = builder.extract(values[part], {index});
  }
  for (size_t part = parts.size(); part-- > 0;) {
    if (const uint32_t count = child_count(parts[part]))
      values[part] = builder.emit(Op::CompositeConstruct, parts[part].to, Ids(&values[parts[part].first_child], count));
  }
  return values[0];
}

void follow_chain(Shader& shader, Inst& chain, size_t first_index) {
  const Id base = shader.type_of(base_of(chain));
  const Id claimed = pointee_type(shader, chain.type);
  Id pointee = pointee_type(shader, base);
  if (!pointee || !claimed) return;
  for (const Id index : chain.operands().subspan(first_index))
    pointee = element_type(shader, pointee, constant_index(shader, index).value_or(0));
  const Mode mode = mode_of_type(shader, base);
  if (pointee == claimed ? mode == mode_of_type(shader, chain.type)
                         : !differ_in_layout(shader, claimed, pointee) && !differ_in_format(shader, claimed, pointee))
    return;
  // The base's own type may have the stride that a further step needs.
  chain.type = chain.operands().size() == first_index ? base : pointer_type(shader, mode, pointee);
}

void follow_type(const Shader& shader, Inst& inst, Id actual) {
  if (is_stale_type(shader, inst.type, actual)) inst.type = actual;
}

void follow_load(Shader& shader, Id id) {
  Inst& load = shader[id];
  const Id actual = held_type(shader, pointer_of(load));
  follow_type(shader, load, actual);
  if (!differ_in_layout(shader, load.type, actual)) return;
  Builder builder(shader, id);
  const Id true_load = builder.copy(id);
  shader[true_load].type = actual;
  const Id converted = change_layout(builder, true_load, load.type);
  load.op = Op::CopyObject;
  shader.reshape(id, {converted}, {});
}

bool follow_store(Shader& shader, Id id) {
  const Id target = pointer_of(shader[id]);
  const Id held = held_type(shader, target);
  const Id given = shader.type_of(stored_value(shader[id]));
  if (differ_in_layout(shader, held, given)) {
    Builder builder(shader, id);
    stored_value(shader[id]) = change_layout(builder, stored_value(shader[id]), held);
  }
  if (!is_stale_type(shader, held, given) || shader.op(target) != Op::Variable) return false;
  const Mode mode = mode_of(shader, target);
  if (mode != Mode::Function && mode != Mode::Private) return false;
  retype_variable(shader, target, given);
  return true;
}

// If `id` is an edge, calls `action` on each Param of its label with the value that the edge gives it.
void for_each_passed_value(Shader& shader, Id id, auto action) {
  Inst& edge = shader[id];
  if ((edge.op != Op::Block && !is_exit(edge.op)) || edge_values(edge).empty()) return;
  for (size_t index = 0; const Id param : params_of(shader, edge.op == Op::Block ? id : exit_label(edge)))
    action(shader[param], edge_values(edge)[index++]);
}

}  // namespace

bool is_stale_type(const Shader& shader, Id claimed, Id actual) {
  if (claimed == actual) return false;
  if (shader.op(claimed) != Op::TypePointer || shader.op(actual) != Op::TypePointer)
    return differ_in_format(shader, claimed, actual);
  // A pointer to a variable that holds a pointer is as deep as front ends go.
  for (int level = 0; level < 2 && pointee_type(shader, claimed) && pointee_type(shader, actual); ++level) {
    claimed = pointee_type(shader, claimed);
    actual = pointee_type(shader, actual);
    if (claimed == actual) return true;
  }
  return differ_in_layout(shader, claimed, actual) || differ_in_format(shader, claimed, actual);
}

void retype_variable(Shader& shader, Id variable, Id held) {
  shader[variable].type = pointer_type(shader, mode_of(shader, variable), held);
  if (!shader.is_global(variable)) return;
  // Debug information may name the variable, so it moves along.
  std::stable_partition(std::ranges::find(shader.globals, variable), shader.globals.end(), [&](Id id) {
    return id != variable && !shader[id].has(Trait::Weak) && !is_ext_inst(shader.op(id));
  });
}

bool follow_operand_types(Shader& shader, Id id) {
  Inst& inst = shader[id];
  switch (inst.op) {
    case Op::AccessChain:
    case Op::InBoundsAccessChain: follow_chain(shader, inst, 1); break;
    case Op::PtrAccessChain:
    case Op::InBoundsPtrAccessChain: follow_chain(shader, inst, 2); break;
    case Op::CopyObject:
    case Op::Select: follow_type(shader, inst, shader.type_of(inst.operands().back())); break;
    case Op::Load: follow_load(shader, id); break;
    case Op::Store: return follow_store(shader, id);
    default: break;
  }
  return false;
}

void follow_types_in(Shader& shader, Id function) {
  for_each_in_function(shader, function, [&](Id id) {
    for_each_passed_value(shader, id, [&](Inst& param, Id value) {
      if (!is_undef(shader, value)) follow_type(shader, param, shader.type_of(value));
    });
    follow_operand_types(shader, id);
  });
  for_each_in_function(shader, function, [&](Id id) {
    for_each_passed_value(shader, id, [&](const Inst& param, Id& value) {
      if (is_undef(shader, value)) value = undef(shader, param.type);
    });
  });
}

}  // namespace sheen

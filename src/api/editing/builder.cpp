// ir::Builder, which makes just the instruction that it is asked for.
#include "ir/builder.h"

#include "api/editing/view.h"
#include "ir/constants.h"
#include "ir/placement.h"
#include "passes/edit/clone.h"

namespace sheen::ir {
namespace {

Id require_numbers(const View& context, Node type, bool floats) {
  const Id id = context.require_type(type);
  const Shader& shader = context.shader();
  if (shader.contents(id).any(Content::Exotic) ||
      (floats ? !is_float(shader, id) : !is_int(shader, id) && !is_bool(shader, id)))
    context.reject(floats ? "`real` needs a type of IEEE floats" : "`integer` needs a type of integers or Booleans");
  return id;
}

Id emit_at(const View& view, Op wanted, Node type, const std::vector<Node>& operands, Words literals) {
  Shader& shader = view.shader();
  const sheen::Op op = inner(wanted);
  const Id result_type = type == Node() ? Id{} : view.require_type(type);
  const std::vector<Id> ids = view.require_all(operands);
  if (is_interned_op(op)) return intern_checked(view, op, result_type, ids, literals);
  const Placement place = placement_of(op);
  if ((place != Placement::Code && place != Placement::GlobalsOrCode) || wanted == Op::Block ||
      record_of(op).signature.rule == signatures::Rule::Foreign || has_trait(op, Trait::Construct))
    view.reject(formatted("`emit` cannot make this {}", op_name(op)));
  const bool computes = has_trait(op, Trait::Speculatable | Trait::Componentwise) && !ids.empty();
  const auto has_floats = [&](Id of) { return shader.op(of) == sheen::Op::TypeMatrix || is_float(shader, of); };
  const bool takes_rules = computes && (has_floats(result_type) || has_floats(shader.type_of(ids[0])));
  return sheen::Builder(shader, view.id)
      .emit(op, result_type, ids, literals, takes_rules ? view->flags & float_flags : Flags{});
}

// What follows an instruction, and the Params of a construct. Neither may be put inside itself.
Id end_of_run(const View& position, Node first, std::string_view verb) {
  const Shader& shader = position.shader();
  const Id id = position.require(first);
  position.state->needs_validator = true;
  if (!View(first).is_code()) position.reject(formatted("only an instruction inside a function can be {}", verb));
  const Id end = shader[id].has(Trait::Construct) ? after_params(shader, id) : shader[id].next;
  for (Id part = id; part != end; part = shader[part].next) {
    if (position.id != id && position.state->references.is_within(shader, position.id, part))
      position.reject(formatted("a construct cannot be {} into itself", verb));
  }
  return end;
}

}  // namespace

Node Builder::emit(std::string_view op, Node type, const std::vector<Node>& operands,
                   const std::vector<uint32_t>& literals) const {
  return edit_code(position_, [&](const View& view) {
    const std::optional<Op> found = find_op_named(op);
    if (!found) view.reject(formatted("there is no op named '{}'", op));
    return emit_at(view, *found, type, operands, literals);
  });
}

Node Builder::emit(Op op, Node type, const std::vector<Node>& operands, const std::vector<Word>& literals) const {
  return edit_code(position_, [&](const View& view) {
    view.state->needs_validator = true;
    return emit_at(view, op, type, operands, bits_of(literals));
  });
}

Node Builder::integer(Node type, uint64_t bits) const {
  return edit_code(position_, [&](const View& view) {
    return constant_of(view.shader(), require_numbers(view, type, false), bits);
  });
}

Node Builder::real(Node type, double value) const {
  return edit_code(position_, [&](const View& view) {
    const Id id = require_numbers(view, type, true);
    return constant_of(view.shader(), id, from_double(value, bit_width(view.shader(), id)));
  });
}

Node Builder::make_if(Node condition) const {
  return edit_code(position_, [&](const View& view) {
    return sheen::Builder(view.shader(), view.id).make_if(view.require(condition));
  });
}

Node Builder::make_loop(const std::vector<Node>& initial_values) const {
  return edit_code(position_, [&](const View& view) {
    return sheen::Builder(view.shader(), view.id).make_loop(view.require_all(initial_values), {0});
  });
}

Node Builder::make_scope() const {
  return edit_code(position_, [&](const View& view) { return sheen::Builder(view.shader(), view.id).make_scope(); });
}

Node Builder::make_switch(Node selector, const std::vector<std::vector<uint64_t>>& cases) const {
  return edit_code(position_, [&](const View& view) {
    sheen::Builder builder(view.shader(), view.id);
    std::vector<Id> blocks;
    for (const std::vector<uint64_t>& values : cases) {
      if (values.empty()) view.reject("a case of a switch has no values");
      std::vector<uint32_t> label{0};
      for (const uint64_t value : values)
        label.insert(label.end(), {static_cast<uint32_t>(value), static_cast<uint32_t>(value >> 32)});
      blocks.push_back(builder.new_block({}, label));
    }
    blocks.push_back(builder.new_block({}, {1}));
    return builder.make_construct(sheen::Op::Switch, view.require(selector), blocks, {0});
  });
}

Node Builder::clone(Node original, const std::vector<std::pair<Node, Node>>& substitutions) const {
  return edit_code(position_, [&](const View& view) {
    Shader& shader = view.shader();
    const Id end = end_of_run(view, original, "cloned");
    Cloner cloner(shader);
    for (const auto& [old, by] : substitutions) {
      if (old.op() == Op::Block || by.op() == Op::Block) view.reject("a block cannot be substituted");
      cloner.map(view.require(old), view.require(by));
    }
    // By way of a block of its own, since the position may be the end of the run.
    const Id first = view.require(original);
    const Id aside = shader.create(sheen::Op::Block);
    cloner.clone_range(first, end, aside);
    shader.move_before(view.id, shader[aside].next, shader[aside].prev);
    shader.remove(aside);
    return cloner.mapped(first);
  });
}

void Builder::move_here(Node instruction) const {
  edit_code(position_, [&](const View& view) {
    Shader& shader = view.shader();
    const Id end = end_of_run(view, instruction, "moved");
    const Id first = view.require(instruction);
    if (view.id == first || view.id == end) return;
    for (Id id = first; id != end; id = shader[id].next) view.state->references.note_move(id);
    shader.move_before(view.id, first, shader[end].prev);
  });
}

}  // namespace sheen::ir

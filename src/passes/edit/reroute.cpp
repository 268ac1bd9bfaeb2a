#include "passes/edit/reroute.h"

#include <algorithm>
#include <iterator>

#include "ir/builder.h"
#include "ir/constants.h"
#include "ir/types.h"
#include "ir/walk.h"

namespace sheen {
namespace {

struct ExitFinder {
  static constexpr bool visits_only_outline = true;

  const Shader& shader;
  Id label;
  std::vector<Id> exits;

  void visit(Id id) {
    if (is_exit(shader.op(id)) && exit_label(shader[id]) == label) exits.push_back(id);
  }
};

void retarget(Shader& shader, Id exit, Id label, Ids values) {
  SmallVector<Id> operands(shader[exit].operands().first(first_edge_value(shader.op(exit))));
  operands[0] = label;
  operands.append(values);
  shader.set_operands(exit, operands);
}

// The construct takes over the label's values: its own exits pass what the exit after it would have.
Id reroute_without_flag(Shader& shader, Id construct, Id label, Ids exits, Ids own_exits) {
  Id onward = next_code(shader, construct);
  shader.resolve_operands(shader[onward]);
  SideTable<uint32_t> position;  // among the old Params, plus one
  for (uint32_t count = 0; const Id param : params_of(shader, construct)) position[param] = ++count;
  for (const Id exit : own_exits) {
    SmallVector<Id> values;
    if (shader.op(onward) == Op::Exit) {
      for (const Id value : edge_values(shader[onward])) {
        values.push_back(position.get(value) != 0 ? edge_values(shader[exit])[position.get(value) - 1] : value);
      }
    } else {
      for (const Id param : params_of(shader, label)) values.push_back(undef(shader, shader.type_of(param)));
    }
    retarget(shader, exit, construct, values);
  }
  for (const Id exit : exits) exit_label(shader[exit]) = construct;

  Builder builder(shader, shader[onward].next);
  builder.set_location(shader[onward].location());
  truncate_block(shader, shader[construct].next);
  SmallVector<Id> params;
  for (const Id param : params_of(shader, label))
    params.push_back(builder.param(shader.type_of(param), shader[param].flags));
  return builder.exit(label, params);
}

Id reroute_with_flag(Shader& shader, Id construct, Id label, Ids exits, Ids own_exits) {
  SmallVector<Id> unused_results;
  for (const Id param : params_of(shader, construct)) unused_results.push_back(undef(shader, shader.type_of(param)));
  for (const Id exit : exits) {
    SmallVector<Id> values = unused_results;
    values.push_back(bool_constant(shader, true));
    values.append(edge_values(shader[exit]));
    retarget(shader, exit, construct, values);
  }

  Builder builder(shader, after_params(shader, construct));
  const Id flag = builder.param(bool_type(shader));
  for (const Id exit : own_exits) shader.append_operand(exit, bool_constant(shader, false));
  SmallVector<Id> carried;
  for (const Id param : params_of(shader, label)) {
    carried.push_back(builder.param(shader.type_of(param), shader[param].flags));
    for (const Id exit : own_exits) shader.append_operand(exit, undef(shader, shader.type_of(param)));
  }
  return builder.exit_when(flag, true, label, carried);
}

}  // namespace

std::vector<Id> exits_in_block(Shader& shader, Id block, Id label) {
  ExitFinder finder{shader, label};
  walk(shader, block, finder);
  return std::move(finder.exits);
}

std::vector<Id> exits_within(Shader& shader, Id construct, Id label) {
  std::vector<Id> exits;
  for (const Id block : blocks_of(shader[construct]))
    std::ranges::copy(exits_in_block(shader, block, label), std::back_inserter(exits));
  return exits;
}

bool leads_straight_to(const Shader& shader, Id construct, Id label) {
  const Inst& next = shader[next_code(shader, construct)];
  return next.op == Op::Unreachable || (next.op == Op::Exit && shader.resolve(exit_label(next)) == label);
}

Id reroute_exits(Shader& shader, Id construct, Id label, Ids exits, std::vector<Id>& own_exits) {
  const Id onward = leads_straight_to(shader, construct, label)
                        ? reroute_without_flag(shader, construct, label, exits, own_exits)
                        : reroute_with_flag(shader, construct, label, exits, own_exits);
  own_exits.insert(own_exits.end(), exits.begin(), exits.end());
  return onward;
}

void inline_block(Shader& shader, Id block, Id position) {
  const Id terminator = terminator_of(shader, block);
  if (shader[block].next != terminator) shader.move_before(position, shader[block].next, shader[terminator].prev);
}

void replace_params(Shader& shader, Id label, Ids values) {
  for (size_t index = 0; const Id param : params_of(shader, label)) shader.replace(param, values[index++]);
}

void erase_edge_value(Shader& shader, Id edge, size_t index) {
  const std::span<Id> rest = edge_values(shader[edge]).subspan(index);
  std::shift_left(rest.begin(), rest.end(), 1);
  shader.truncate_operands(edge, shader[edge].operands().size() - 1);
}

Id truncate_block(Shader& shader, Id first) {
  Id id = first;
  for (; shader.op(id) != Op::Block; id = shader[id].next) shader.remove(id);
  return id;
}

Id gather_returns(Shader& shader, Id function, Id first, Ids returns) {
  const Id body = body_of(shader, function);
  const Id last = terminator_of(shader, body);
  Builder builder(shader, body);
  const Id scope = builder.make_scope();
  shader.move_before(body_of(shader, scope), first, last);
  for (const Id id : returns) {
    Builder(shader, id).exit(scope, shader[id].operands());
    shader.remove(id);
  }
  const Id type = shader.type_of(function);
  return shader.op(type) == Op::TypeVoid ? builder.emit(Op::Return)
                                         : builder.emit(Op::ReturnValue, {}, {builder.param(type)});
}

void inline_scope(Shader& shader, Id scope) {
  const Id body = body_of(shader, scope);
  replace_params(shader, scope, edge_values(shader[terminator_of(shader, body)]));
  inline_block(shader, body, scope);
  shader.remove(scope);
}

void loop_to_scope(Shader& shader, Id loop) {
  const Id body = body_of(shader, loop);
  replace_params(shader, body, edge_values(shader[body]));
  shader.truncate_operands(body, 0);
  shader[loop].op = Op::Scope;
  shader.set_literals(loop, {static_cast<uint32_t>(ScopeKind::Plain)});
  // Or it could pass for the continue scope of an outer loop.
  for (const Id id : instructions_in(shader, body)) {
    if (shader.op(id) == Op::Scope) shader[id].literals()[0] = static_cast<uint32_t>(ScopeKind::Plain);
  }
}

}  // namespace sheen

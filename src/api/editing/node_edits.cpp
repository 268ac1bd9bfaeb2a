// Changing, cloning and removing what a Node stands for.
#include <algorithm>

#include "api/editing/view.h"
#include "ir/annotations.h"
#include "ir/walk.h"
#include "passes/edit/clone.h"
#include "passes/edit/declarations.h"

namespace sheen::ir {
namespace {

bool is_removable_global(const View& view) {
  return view.is(Op::Function) || (view && is_global_variable(view.shader(), view.id));
}

void remove_global(const View& view) {
  Shader& shader = view.shader();
  if (view.is(Op::Function)) {
    forget_entry_points(shader, view.id);
    std::erase(shader.functions, view.id);
  }
  view.state->needs_validator = true;
  shader.remove(view.id);
  view.state->may_have_orphans = true;
}

void replace_global(const View& view, Id by) {
  Shader& shader = view.shader();
  if (!shader.is_global(by) || shader.op(by) != view->op ||
      (view.is(Op::Function) && shader[by].operand(0) != view->operand(0)))
    view.reject("a global variable or a function can be replaced only by another of its type");
  for (const Id user : view.state->references.users_of(shader, view.id)) {
    std::ranges::replace(shader[user].operands(), view.id, by);
    view.state->references.note_use(user, by);
    if (shader.is_global(user)) hoist_operands(shader, user);
  }
  if (view.is(Op::Function)) {
    for (const std::vector<Id>* list : {&shader.entry_points, &shader.execution_modes}) {
      for (const Id id : *list) std::ranges::replace(shader[id].operands(), view.id, by);
    }
  }
  remove_global(view);
}

void require_variable(const View& view) {
  if (!view.is(Op::Variable) || view->literals().size() != 1 || !held_type(view.shader(), view.id))
    view.reject(formatted("{} is not a variable", describe(view.shader(), view.id)));
}

// None if the chain's indices do not fit what its base now holds.
Id type_after_indices(const Shader& shader, Id type, Ids indices) {
  for (const Id index : indices) type = element_type(shader, type, constant_index(shader, index).value_or(0));
  return type;
}

void retype_variable(const View& view, Mode mode, Id held) {
  Shader& shader = view.shader();
  if ((mode == Mode::Function) != view.is_code()) view.reject("only local variables have the storage class Function");
  view->literals()[0] = static_cast<uint32_t>(mode);
  view->type = intern_checked(view, sheen::Op::TypePointer, {}, {held}, view->literals());
  if (!view.is_code()) hoist_operands(shader, view.id);
  declare_variable_needs(shader, view.id);
  SideTable<bool> is_done;
  for (std::vector<Id> pending{view.id}; !pending.empty();) {
    const Id base = take_last(pending);
    for (const Id id : view.state->references.users_of(shader, base)) {
      Inst& user = shader[id];
      const bool derives = is_access_chain(user.op) || user.op == sheen::Op::CopyObject;
      if (!derives || base_of(user) != base || std::exchange(is_done[id], true)) continue;
      const Id part = type_after_indices(shader, held_type(shader, base), indices_of(user));
      if (!part) view.state->fail_at(id, "the variable's new type lacks a part that the code uses");
      user.type = pointer_type(shader, mode, part);
      pending.push_back(id);
    }
  }
}

Id clone_function(Shader& shader, Id function) {
  const Id body = shader.create(sheen::Op::Block);
  const Inst& original = shader[function];
  const Id copy =
      shader.create(original.op, original.type, {original.operand(0), body}, original.literals(), original.flags);
  shader[body].set_owner(copy);
  shader.functions.push_back(copy);
  const Id source = body_of(shader, function);
  Cloner(shader).clone_range(shader[source].next, source, body);
  for_each_in_block(shader, body, [&](Id id) {
    if (shader.op(id) == sheen::Op::DebugFunctionDefinition) shader.remove(id);
  });
  return copy;
}

}  // namespace

void Node::set_operand(size_t index, Node value) const {
  edit_code(*this, [&](const View& view) {
    const size_t blocks = view.has_blocks() ? blocks_of(view.shader()[view.id]).size() : 0;
    if (index >= view->operands().size() - blocks)
      view.reject(formatted("{} has no operand {} that can be set", op_name(view->op), index));
    view->operand(index) = view.require(value);
    state_->references.note_use(view.id, view->operand(index));
  });
}

void Node::set_literal(size_t index, Word value) const {
  edit_code(*this, [&](const View& view) {
    if (index >= view->literals().size()) view.reject(formatted("{} has no literal {}", op_name(view->op), index));
    state_->needs_validator = true;
    view->literals()[index] = value.bits;
  });
}

void Node::replace_with(Node value) const {
  edit(View(*this), [&](const View& view) {
    if (!view.is_code() && !is_removable_global(view))
      fail("only an instruction inside a function, a global variable or a function can be replaced");
    const Id by = view.require(value);
    if (!view->type || view->type != view.shader().type_of(by))
      view.reject("a value can be replaced only by one of its type");
    if (by == view.id) return;
    if (!view.is_code()) return replace_global(view, by);
    state_->references.note_replacement(view.id, by);
    view.shader().replace(view.id, by);
  });
}

void Node::remove() const {
  edit(View(*this), [&](const View& view) {
    if (is_removable_global(view)) return remove_global(view);
    if (!view.is_code()) fail("only an instruction inside a function, a global variable or a function can be removed");
    view.shader().remove(view.id);
  });
}

void Node::set_pointee(Node held) const {
  edit_declarations(*this, [&](const View& view) {
    require_variable(view);
    retype_variable(view, mode_of(view.shader(), view.id), view.require_type(held));
  });
}

void Node::set_storage_class(StorageClass storage) const {
  edit_declarations(*this, [&](const View& view) {
    require_variable(view);
    retype_variable(view, static_cast<Mode>(storage), held_type(view.shader(), view.id));
  });
}

void Node::set_initializer(Node constant_value) const {
  edit_declarations(*this, [&](const View& view) {
    require_variable(view);
    Shader& shader = view.shader();
    if (constant_value == Node()) return shader.truncate_operands(view.id, 0);
    const Id value = view.require(constant_value);
    if (!shader[value].has(Trait::Constant) || shader.type_of(value) != held_type(shader, view.id))
      view.reject("an initialiser must be a constant of the type that the variable holds");
    shader.set_operands(view.id, {value});
    state_->references.note_use(view.id, value);
    if (!view.is_code()) hoist_operands(shader, view.id);
  });
}

Node Node::clone() const {
  return edit_declarations(*this, [&](const View& view) {
    Shader& shader = view.shader();
    const bool is_type = view.is(Op::TypeStruct) || is_array(shader, view.id) || is_pointer(shader, view.id);
    if (!is_type && !is_removable_global(view))
      view.reject(formatted("Node::clone cannot copy {}; Builder::clone copies code", describe(shader, view.id)));
    if (is_imported()) view.reject("what is imported cannot be cloned");
    const Id copy = view.is(Op::Function) ? clone_function(shader, view.id)
                                          : shader.add_global(view->op, view->type, view->operands(), view->literals());
    shader[copy].flags = view->flags;
    copy_annotations(shader, view.id, copy);
    remove_annotations_if(shader, copy,
                          [](const Inst& note) { return is_decoration(note, spv::Decoration::LinkageAttributes); });
    return copy;
  });
}

}  // namespace sheen::ir

// Questions about one Node.
#include <algorithm>

#include "analysis/changing_reads.h"
#include "analysis/memory.h"
#include "api/editing/view.h"
#include "ir/annotations.h"
#include "ir/constants.h"

namespace sheen::ir {
namespace {

// The caller's edits may not be verified yet, and changing_read trusts a read and the way to its variable.
bool can_trace_read(const Shader& shader, const Inst& read) {
  if (read.op == sheen::Op::LoadMemory) return read.operands().size() == 2 && read.literals().size() == 4;
  const Inst* link = &read;
  for (uint32_t steps = 0;
       steps == 0 || link->op == sheen::Op::CopyObject || link->op == sheen::Op::Load || is_access_chain(link->op);
       ++steps) {
    if (link->operands().empty() || steps == shader.id_bound()) return false;
    link = &shader[shader.resolve(link->operand(0))];
  }
  return read.op != sheen::Op::Load || is_pointer(shader, shader.type_of(root_of(shader, read.operand(0))));
}

bool is_volatile_read(Shader& shader, Id id) {
  shader.resolve_operands(shader[id]);
  if (!shader[id].has(reads_or_samples) || !can_trace_read(shader, shader[id])) return false;
  MemoryModel memory(shader);
  return changing_read(shader, memory, shader[id]) == Changing::Volatile;
}

}  // namespace

std::optional<uint32_t> enumerant_named(OperandKind kind, std::string_view name) {
  const std::span<const Enumerant> all = enumerants_of(kind);
  const auto found = std::ranges::find(all, name, enumerant_name);
  return found != all.end() ? std::optional(found->value) : std::nullopt;
}

Node::operator bool() const { return static_cast<bool>(View(*this)); }
uint32_t Node::number() const { return state_ != nullptr ? state_->id(*this).index : 0; }

OpName Node::op() const {
  const View view(*this);
  return view ? OpName(op_name(view->op), outer(view->op), state_) : OpName();
}

bool OpName::is_spelled(std::string_view literal) const {
  if (compare(literal) == 0) return true;
  if (state_ != nullptr && !literal.empty() && !find_op_named(literal))
    state_->attempt([&] { fail("there is no op named '{}'", literal); });
  return false;
}

SourcePlace Node::place() const {
  const View view(*this);
  if (!view) return {};
  SourcePlace found = source_place(view.shader(), view->location());
  const Nodes inside = walk();
  for (auto node = inside.begin(); found.line == 0 && node != inside.end(); ++node)
    found = source_place(view.shader(), View(*node)->location());
  return found;
}

std::string_view Node::name() const {
  const View view(*this);
  return view ? name_of(view.shader(), view.id) : std::string_view();
}

Node Node::type() const {
  const View view(*this);
  return view ? state_->node(view->type) : Node();
}

Node Node::operand(size_t index) const {
  const View view(*this);
  return view && index < view->operands().size() ? state_->node(view->operand(index)) : Node();
}

std::span<const uint32_t> Node::literals() const {
  const View view(*this);
  return view ? view->literals() : std::span<uint32_t>();
}

std::string_view Node::enumerant(size_t index) const try {
  const std::span<const uint32_t> words = literals();
  if (index >= words.size() || !is_grammar_op(View(*this)->op)) return {};
  size_t ids = View(*this)->operands().size();
  size_t at = 0;
  for (ShapeCursor shape(View(*this)->op); !shape.done() && at <= index;) {
    if (shape.at_id()) {
      if (ids-- == 0) break;
      shape.advance(0);
    } else if (at == index) {
      const Enumerant* found = find_enumerant(shape.kind(), words[at]);
      return found != nullptr ? enumerant_name(*found) : std::string_view();
    } else {
      const size_t width = std::max<size_t>(literal_width(shape.kind(), words.subspan(at)), 1);
      shape.advance(words[at]);
      at += width;
    }
  }
  return {};
} catch (const UnknownFeatureError&) {
  return {};
}

std::optional<uint64_t> Node::constant() const {
  const View view(*this);
  return view ? scalar_bits(view.shader(), view.id) : std::nullopt;
}

bool Node::has_effect() const {
  const View view(*this);
  return view && (view->has(Trait::Writes | Trait::Terminator | Trait::Construct) || is_exit(view->op) ||
                  is_volatile_read(view.shader(), view.id));
}

bool Node::allows_fast_math() const {
  const View view(*this);
  return view && withheld_freedoms(view->flags).empty() && !view->flags.any(Flag::FloatMode | Flag::Pinned);
}

bool Node::is_imported() const {
  const View view(*this);
  return view && sheen::is_imported(view.shader(), view.id);
}

std::optional<StorageClass> Node::storage_class() const {
  const View view(type() ? type() : *this);
  if (!view || !is_pointer(view.shader(), view.id)) return std::nullopt;
  return static_cast<StorageClass>(view->literal(0));
}

Node Node::pointee() const {
  const Node pointer = type() ? type() : *this;
  return pointer.op() == Op::TypePointer ? pointer.operand(0) : Node();
}

Node Node::element_type(size_t index) const {
  const View view(*this);
  const auto member = static_cast<uint32_t>(std::min<size_t>(index, UINT32_MAX));
  return view ? state_->node(sheen::element_type(view.shader(), view.id, member)) : Node();
}

uint32_t Node::element_count() const {
  const View view(*this);
  return view ? sheen::element_count(view.shader(), view.id) : 0;
}

Node Node::body() const {
  const View view(*this);
  const bool has_body = view.is(Op::Function) || view.is(Op::Loop) || view.is(Op::Scope);
  return has_body ? state_->node(body_of(view.shader(), view.id)) : Node();
}

Node Node::start() const {
  const View view(op() == Op::Block ? *this : body());
  return view ? state_->node(after_params(view.shader(), view.id)) : Node();
}

Node Node::after() const {
  const View view(*this);
  return view.is_code() ? state_->node(after_params(view.shader(), view.id)) : Node();
}

Node Node::block() const {
  const View view(*this);
  return view.is_code() ? state_->node(state_->references.block_of(view.shader(), view.id)) : Node();
}

Node Node::function() const {
  const View view(*this);
  return view ? state_->node(state_->references.function_of(view.shader(), view.id)) : Node();
}

std::vector<Node> Node::users() const {
  const View view(*this);
  return view ? state_->nodes(state_->references.users_of(view.shader(), view.id)) : std::vector<Node>();
}

Node Node::owner() const {
  const View view(*this);
  return view.is(Op::Block) ? state_->node(view->owner()) : Node();
}

}  // namespace sheen::ir

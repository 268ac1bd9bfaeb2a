// What sheen/ir.h declares.
#include <algorithm>
#include <unordered_map>

#include "analysis/divergence.h"
#include "analysis/liveness.h"
#include "driver/module_state.h"
#include "ir/annotations.h"
#include "ir/builder.h"
#include "ir/constants.h"
#include "ir/grammar.h"
#include "ir/placement.h"
#include "ir/types.h"
#include "ir/walk.h"
#include "support/bits.h"
#include "support/error.h"

namespace sheen::ir {
namespace {

// What a Node stands for. A null or removed one, or one of a Module that has failed, is false.
struct View {
  explicit View(Node node) : state(State::of(node)) {
    if (state != nullptr && !state->failed) id = state->id(node);
    if (id && state->shader[id].removed()) id = {};
  }
  explicit operator bool() const { return static_cast<bool>(id); }
  Shader& shader() const { return state->shader; }
  Inst* operator->() const { return &state->shader[id]; }
  bool is(Op op) const { return id && shader().op(id) == op; }
  bool has_blocks() const { return is(Op::Function) || (id && shader()[id].has(Trait::Construct)); }

  State* state;
  Id id;
};

// Runs `action` on an instruction inside a function, or on a block if that is allowed.
template <class Action>
Node edit(Node node, bool allows_block, Action action) {
  const View view(node);
  Id result;
  if (view.state == nullptr) return {};
  view.state->attempt([&] {
    if (!view || view.shader().is_global(view.id) || (view.is(Op::Block) && !allows_block))
      fail("only an instruction inside a function can be edited, or be built before");
    view.state->edited = true;
    result = action(view);
  });
  return view.state->node(result);
}

Id require(const View& context, Node node) {
  const View view(node);
  if (!view || view.state != context.state)
    context.state->fail_at(context.id, "an operand or a type is null, was removed or belongs to another module");
  return view.id;
}

std::vector<Id> require_all(const View& context, const std::vector<Node>& nodes) {
  std::vector<Id> ids;
  ids.reserve(nodes.size());
  for (const Node node : nodes) ids.push_back(require(context, node));
  return ids;
}

Op op_named(const View& context, std::string_view name) {
  static const std::unordered_map<std::string_view, Op> ops = [] {
    std::unordered_map<std::string_view, Op> all;
    for (size_t number = 0; number < op_count; ++number)
      all.emplace(op_name(static_cast<Op>(number)), static_cast<Op>(number));
    return all;
  }();
  const auto found = ops.find(name);
  if (found == ops.end()) context.state->fail_at(context.id, format("there is no op named '{}'", name));
  return found->second;
}

// The verifier comes too late for what interning a type reads.
bool can_intern(Op op, size_t literals) {
  const bool reads_literal =
      op == Op::TypeInt || op == Op::TypeFloat || op == Op::TypePointer || op == Op::TypeUntypedPointerKHR;
  return is_interned_op(op) && (!reads_literal || literals != 0);
}

Id require_numbers(const View& context, Node type, bool floats) {
  const Id id = require(context, type);
  const Shader& shader = context.shader();
  const bool is_whole = !is_vector(shader, id) || (!shader[id].operands().empty() && !shader[id].literals().empty());
  if (!is_whole || (floats ? !is_float(shader, id) : !is_int(shader, id) && !is_bool(shader, id)))
    context.state->fail_at(context.id,
                           floats ? "`real` needs a type of floats" : "`integer` needs a type of integers or Booleans");
  return id;
}

}  // namespace

Node::operator bool() const { return static_cast<bool>(View(*this)); }
uint32_t Node::number() const { return state_ != nullptr ? state_->id(*this).index : 0; }

std::string_view Node::op() const {
  const View view(*this);
  return view ? op_name(view->op) : std::string_view();
}

std::string_view Node::name() const {
  const View view(*this);
  return view ? name_of(view.shader(), view.id) : std::string_view();
}

Node Node::type() const {
  const View view(*this);
  return view ? state_->node(view->type) : Node();
}

std::vector<Node> Node::operands() const {
  const View view(*this);
  return view ? state_->nodes(view->operands()) : std::vector<Node>();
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
  if (!view || (view.is(Op::Constant) && (view->literals().empty() || type().literals().empty()))) return std::nullopt;
  return scalar_bits(view.shader(), view.id);
}

std::optional<uint32_t> Node::decoration(std::string_view decoration_name) const {
  const View view(*this);
  for (const Enumerant& known : enumerants_of(OperandKind::Decoration)) {
    const auto decoration = static_cast<spv::Decoration>(known.value);
    if (view && enumerant_name(known) == decoration_name && has_decoration(view.shader(), view.id, decoration))
      return decoration_value(view.shader(), view.id, decoration).value_or(0);
  }
  return std::nullopt;
}

bool Node::has_effect() const {
  const View view(*this);
  return view && (view->has(Trait::Writes | Trait::Terminator | Trait::Construct) || is_exit(view->op));
}

bool Node::allows_fast_math() const {
  const View view(*this);
  return view && !view->flags.any(exact_float | Flag::FloatMode | Flag::Pinned);
}

std::vector<Node> Node::blocks() const {
  const View view(*this);
  return view.has_blocks() ? state_->nodes(blocks_of(view.shader()[view.id])) : std::vector<Node>();
}

Node Node::owner() const {
  const View view(*this);
  return view.is(Op::Block) ? state_->node(view->owner()) : Node();
}

std::vector<Node> Node::params() const {
  const View view(*this);
  const bool is_label = view.is(Op::Block) || (view && view->has(Trait::Construct));
  return is_label ? state_->nodes(params_of(view.shader(), view.id)) : std::vector<Node>();
}

std::vector<Node> Node::instructions() const {
  const View view(*this);
  if (!view.is(Op::Block)) return {};
  std::vector<Node> found;
  for (const Id id : instructions_in(view.shader(), view.id)) {
    if (!view.shader()[id].has(Trait::Weak)) found.push_back(state_->node(id));
  }
  return found;
}

std::vector<Node> Node::all_instructions() const {
  std::vector<Node> found;
  for (const Node block : View(*this).is(Op::Block) ? std::vector{*this} : blocks()) {
    for_each_in_block(state_->shader, state_->id(block), [&](Id id) {
      if (state_->shader.op(id) != Op::Block && !state_->shader[id].has(Trait::Weak)) found.push_back(state_->node(id));
    });
  }
  return found;
}

void Node::set_operand(size_t index, Node value) const {
  edit(*this, true, [&](const View& view) {
    const size_t blocks = view.has_blocks() ? blocks_of(view.shader()[view.id]).size() : 0;
    if (index >= view->operands().size() - blocks)
      state_->fail_at(view.id, format("{} has no operand {} that can be set", op(), index));
    return view->operand(index) = require(view, value);
  });
}

void Node::replace_with(Node value) const {
  edit(*this, false, [&](const View& view) {
    const Id by = require(view, value);
    if (!view->type || view->type != view.shader().type_of(by))
      state_->fail_at(view.id, "a value can be replaced only by one of its type");
    if (by != view.id) view.shader().replace(view.id, by);
    return Id{};
  });
}

void Node::remove() const {
  edit(*this, false, [&](const View& view) {
    view.shader().remove(view.id);
    return Id{};
  });
}

Node Builder::emit(std::string_view op, Node type, const std::vector<Node>& operands,
                   const std::vector<uint32_t>& literals) const {
  return edit(position_, true, [&](const View& view) {
    const Op code = op_named(view, op);
    const Id result_type = type == Node() ? Id{} : require(view, type);
    const std::vector<Id> ids = require_all(view, operands);
    if (can_intern(code, literals.size())) return view.shader().intern(code, result_type, ids, literals);
    const Placement place = placement_of(code);
    if ((place != Placement::Code && place != Placement::GlobalsOrCode) || code == Op::Block || code >= Op::Removed ||
        has_trait(code, Trait::Construct))
      view.state->fail_at(view.id, format("`emit` cannot make this {}", op));
    const bool computes = has_trait(code, Trait::Speculatable) && !ids.empty();
    const auto has_floats = [&](Id of) {
      return view.shader().op(of) == Op::TypeMatrix || is_float(view.shader(), of);
    };
    const bool takes_rules = computes && (has_floats(result_type) || has_floats(view.shader().type_of(ids[0])));
    return sheen::Builder(view.shader(), view.id)
        .emit(code, result_type, ids, literals, takes_rules ? view->flags & float_flags : Flags{});
  });
}

Node Builder::integer(Node type, uint64_t bits) const {
  return edit(position_, true,
              [&](const View& view) { return constant_of(view.shader(), require_numbers(view, type, false), bits); });
}

Node Builder::real(Node type, double value) const {
  return edit(position_, true, [&](const View& view) {
    const Id id = require_numbers(view, type, true);
    return constant_of(view.shader(), id, from_double(value, bit_width(view.shader(), id)));
  });
}

Node Builder::make_if(Node condition) const {
  return edit(position_, true, [&](const View& view) {
    return sheen::Builder(view.shader(), view.id).make_if(require(view, condition));
  });
}

Node Builder::make_loop(const std::vector<Node>& initial_values) const {
  return edit(position_, true, [&](const View& view) {
    return sheen::Builder(view.shader(), view.id).make_loop(require_all(view, initial_values), {0});
  });
}

Node Builder::make_scope() const {
  return edit(position_, true, [&](const View& view) { return sheen::Builder(view.shader(), view.id).make_scope(); });
}

struct Analysis::Results {
  Results(Shader& shader, Id function)
      : divergent(find_divergent(shader, function)), live(shader, function, LiveRanges::Of::AllValues) {}

  SideTable<bool> divergent;
  LiveRanges live;
};

Analysis::Analysis(Node function) {
  const View view(function);
  if (!view.is(Op::Function)) return;
  view.state->attempt([&] {
    view.state->check_edits();
    results_ = std::make_shared<Results>(view.shader(), view.id);
  });
}

bool Analysis::is_divergent(Node value) const { return results_ && results_->divergent.get(Id{value.number()}); }

bool Analysis::is_live_after(Node value, Node instruction) const {
  return results_ && results_->live.is_live(Id{value.number()}, results_->live.position(Id{instruction.number()}));
}

}  // namespace sheen::ir

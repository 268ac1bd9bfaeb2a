// What sheen/ir.h declares.
#include <algorithm>
#include <unordered_map>

#include "analysis/changing_reads.h"
#include "analysis/divergence.h"
#include "analysis/liveness.h"
#include "analysis/memory.h"
#include "api/module_state.h"
#include "ir/annotations.h"
#include "ir/builder.h"
#include "ir/check/verify.h"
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
  if (found == ops.end()) context.state->fail_at(context.id, formatted("there is no op named '{}'", name));
  return found->second;
}

// Every question about a value trusts its type, so these cannot wait for the verifier.
Id declare(const View& context, Op op, Id type, Ids operands, Words literals) {
  Shader& shader = context.shader();
  if (op == Op::ConstantNull && type && operands.empty() && literals.empty() &&
      !shader.contents(type).any(Content::Unsized))
    return null_constant(shader, type);
  try {
    check_declaration(shader, shader.create(op, type, operands, literals));
  } catch (const CompileError& error) {
    context.state->fail_at(context.id, formatted("`emit` cannot make this {}: {}", op_name(op), error.what()));
  }
  return shader.intern(op, type, operands, literals);
}

Id require_type(const View& context, Node type) {
  const Id id = require(context, type);
  if (!context.shader()[id].has(Trait::Type))
    context.state->fail_at(context.id, formatted("{} is given where a type belongs", type.op()));
  return id;
}

Id require_numbers(const View& context, Node type, bool floats) {
  const Id id = require_type(context, type);
  const Shader& shader = context.shader();
  if (shader.contents(id).any(Content::Exotic) ||
      (floats ? !is_float(shader, id) : !is_int(shader, id) && !is_bool(shader, id)))
    context.state->fail_at(
        context.id, floats ? "`real` needs a type of IEEE floats" : "`integer` needs a type of integers or Booleans");
  return id;
}

std::optional<spv::Decoration> decoration_named(const View& context, std::string_view name) {
  if (!context) return std::nullopt;
  if (const std::optional<uint32_t> number = enumerant_named(OperandKind::Decoration, name))
    return static_cast<spv::Decoration>(*number);
  context.state->attempt(
      [&] { context.state->fail_at(context.id, formatted("there is no decoration named '{}'", name)); });
  return std::nullopt;
}

// For the decorations that the IR keeps as flags.
Flags flag_for(spv::Decoration decoration) {
  switch (decoration) {
    case spv::Decoration::RelaxedPrecision: return Flag::RelaxedPrecision;
    case spv::Decoration::NonUniform: return Flag::NonUniform;
    case spv::Decoration::NoSignedWrap: return Flag::NoSignedWrap;
    case spv::Decoration::NoUnsignedWrap: return Flag::NoUnsignedWrap;
    case spv::Decoration::NoContraction: return Flag::NoContraction;
    default: return {};
  }
}

// The caller's edits may not be verified yet, and changing_read trusts a read and the way to its variable.
bool can_trace_read(const Shader& shader, const Inst& read) {
  if (read.op == Op::LoadMemory) return read.operands().size() == 2 && read.literals().size() == 4;
  const Inst* link = &read;
  for (uint32_t steps = 0;
       steps == 0 || link->op == Op::CopyObject || link->op == Op::Load || is_access_chain(link->op); ++steps) {
    if (link->operands().empty() || steps == shader.id_bound()) return false;
    link = &shader[shader.resolve(link->operand(0))];
  }
  return read.op != Op::Load || is_pointer(shader, shader.type_of(root_of(shader, read.operand(0))));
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
  return view ? scalar_bits(view.shader(), view.id) : std::nullopt;
}

std::optional<uint32_t> Node::decoration(std::string_view decoration_name) const {
  const View view(*this);
  const std::optional<spv::Decoration> which = decoration_named(view, decoration_name);
  if (!which || (!view->flags.any(flag_for(*which)) && !has_decoration(view.shader(), view.id, *which)))
    return std::nullopt;
  return decoration_value(view.shader(), view.id, *which).value_or(0);
}

std::optional<uint32_t> Node::member_decoration(size_t member, std::string_view decoration_name) const {
  const View view(*this);
  const std::optional<spv::Decoration> which = decoration_named(view, decoration_name);
  if (!which || member >= view->operands().size()) return std::nullopt;
  const Id found = find_member_decoration(view.shader(), view.id, static_cast<uint32_t>(member), *which);
  if (!found) return std::nullopt;
  const std::span<const uint32_t> words = view.shader()[found].literals();
  return words.size() > 2 ? words[2] : 0;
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
      state_->fail_at(view.id, formatted("{} has no operand {} that can be set", op(), index));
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
    const Id result_type = type == Node() ? Id{} : require_type(view, type);
    const std::vector<Id> ids = require_all(view, operands);
    if (is_interned_op(code)) return declare(view, code, result_type, ids, literals);
    const Placement place = placement_of(code);
    if ((place != Placement::Code && place != Placement::GlobalsOrCode) || code == Op::Block ||
        record_of(code).signature.rule == signatures::Rule::Foreign || has_trait(code, Trait::Construct))
      view.state->fail_at(view.id, formatted("`emit` cannot make this {}", op));
    const bool computes = has_trait(code, Trait::Speculatable | Trait::Componentwise) && !ids.empty();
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
  Results(State& of, Id function)
      : state(of),
        divergent(find_divergent(of.shader, function)),
        live(of.shader, function, LiveRanges::Of::AllValues) {}

  bool knows(const View& view) const {
    return view && view.state == &state && (state.shader.is_global(view.id) || live.position(view.id) != 0);
  }

  const State& state;
  SideTable<bool> divergent;
  LiveRanges live;
};

Analysis::Analysis(Node function) {
  const View view(function);
  if (view.state == nullptr) return;
  view.state->attempt([&] {
    if (!view.is(Op::Function)) view.state->fail_at(view.id, "an Analysis is made of a function");
    view.state->check_edits();
    results_ = std::make_shared<Results>(*view.state, view.id);
  });
}

bool Analysis::is_divergent(Node value) const {
  const View view(value);
  return !results_ || !results_->knows(view) || results_->divergent.get(view.id);
}

bool Analysis::is_live_after(Node value, Node instruction) const {
  const View view(value);
  const View place(instruction);
  return !results_ || !results_->knows(view) || !results_->knows(place) ||
         results_->live.is_live(view.id, results_->live.position(place.id));
}

}  // namespace sheen::ir

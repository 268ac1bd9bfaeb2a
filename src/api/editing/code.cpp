// The statements of ir::Code.
#include "api/editing/emitter.h"
#include "ir/annotations.h"
#include "ir/constants.h"
#include "ir/preamble.h"

namespace sheen {
namespace ir {
namespace {

// Puts the cursor back, even if the caller's code throws.
class CursorKeeper {
 public:
  explicit CursorKeeper(State& state) : state_(state), saved_(state.cursor) {}
  CursorKeeper(const CursorKeeper&) = delete;
  CursorKeeper& operator=(const CursorKeeper&) = delete;
  ~CursorKeeper() { state_.cursor = saved_; }

 private:
  State& state_;
  Cursor saved_;
};

bool is_terminated(Node block) {
  const View view(block);
  return !view || view.shader()[view->prev].has(Trait::Terminator);
}

// Ends the cursor's block with `terminate`, if control gets there. Returns whether it does.
template <class Terminate>
bool end_block(State& state, Terminate terminate) {
  const bool is_reached = std::exchange(state.cursor.is_reachable, true);
  if (!is_terminated(state.cursor.position))
    Emitter::run(&state,
                 [&](const Emitter& out) { is_reached ? terminate(out) : void(out.emit(Op::Unreachable, {}, {})); });
  return is_reached;
}

// Runs `body` in a new block, which then leaves its construct. Returns whether control gets there.
bool fill_block(State& state, Node block, const Code::Body& body) {
  const CursorKeeper keeper(state);
  state.cursor.position = block;
  if (body && !state.failed) body();
  return end_block(state, [&](const Emitter& out) { out.emit(Op::Exit, {}, {state.id(block.owner())}); });
}

template <class Make>
Node make_construct(State* state, Make make) {
  return Emitter::run(state, [&](const Emitter& out) {
    const Node construct = make(out, Builder(state->node(out.position())));
    if (construct) View(construct)->set_location(state->cursor.location);
    return state->id(construct);
  });
}

// `head` runs first in each iteration, and `step` gives the next values of the loop's Params.
void make_loop(State& state, const std::vector<Node>& initial, const std::function<void()>& head,
               const Code::Body& body, const std::function<std::vector<Node>()>& step) {
  const Node loop = make_construct(&state, [&](const Emitter&, const Builder& at) { return at.make_loop(initial); });
  if (!loop) return;
  {
    const CursorKeeper keeper(state);
    state.cursor.position = loop.body();
    state.cursor.loop = loop;
    state.cursor.iteration = {};
    head();
    state.cursor.iteration = make_construct(&state, [](const Emitter&, const Builder& at) { return at.make_scope(); });
    fill_block(state, state.cursor.iteration.body(), body);
    std::vector<Node> operands = step();
    operands.insert(operands.begin(), loop.body());
    end_block(state, [&](const Emitter& out) { out.emit(Op::Exit, {}, View(state).require_all(operands)); });
  }
  state.cursor.is_reachable = !loop.users().empty();
}

void leave_loop_unless(State* state, const Value& condition) {
  Emitter::run(state, [&](const Emitter& out) {
    out.emit(Op::ExitUnless, {},
             {View(*state).require(state->cursor.loop), out.read_as(bool_type(out.shader), condition)});
  });
}

void exit_to(State* state, Node label, std::string_view statement) {
  Emitter::run(state, [&](const Emitter& out) {
    if (!label) out.reject(formatted("`{}` is outside the body of a loop", statement));
    out.emit(Op::Exit, {}, {state->id(label)});
  });
}

Id result_type(const Emitter& out) { return out.type_id(out.state.node(out.position()).function().type()); }

}  // namespace

Types Code::types() const { return state_->types(); }

Value Code::parameter(size_t index) const {
  return Emitter::run(state_, [&](const Emitter& out) {
    const std::vector<Node> parameters = state_->cursor.position.function().body().params();
    if (index >= parameters.size()) out.reject(formatted("there is no parameter {}", index));
    return state_->id(parameters[index]);
  });
}

Value Code::built_in(BuiltIn which) const {
  return Emitter::run(state_, [&](const Emitter& out) {
    const DeclaredBuiltIn known = find_built_in(out.shader, which, {});
    if (known.member && !is_array(out.shader, held_type(out.shader, known.variable)))
      return out.part(known.variable, uint_constant(out.shader, *known.member));
    return declare_built_in(out.shader, which, {});
  });
}

Value Code::variable(std::string_view name, Node type) const {
  return emit(Op::Variable, types().pointer(StorageClass::Function, type), {}, {StorageClass::Function})
      .node()
      .set_name(name);
}

Value Code::variable(std::string_view name, Node type, const Value& initial) const {
  const Value made = variable(name, type);
  made.store(initial);
  return made;
}

Value Code::call(Node function, const std::vector<Value>& arguments) const {
  return Emitter::run(state_, [&](const Emitter& out) {
    std::vector<Id> operands{View(*state_).require(function)};
    const std::string name = describe(out.shader, operands[0]);
    if (function.op() != Op::Function) out.reject(formatted("{} is not a function", name));
    const std::vector<Node> signature = function.operand(0).operands();
    if (arguments.size() + 1 != signature.size())
      out.reject(formatted("{} takes {} arguments, and is given {}", name, signature.size() - 1, arguments.size()));
    for (const Value& argument : arguments)
      operands.push_back(out.read_as(out.type_id(signature[operands.size()]), argument));
    return out.emit(Op::FunctionCall, out.type_id(function.type()), operands);
  });
}

Value Code::emit(Op op, Node type, const std::vector<Value>& operands, const std::vector<Word>& literals) const {
  return Emitter::run(state_, [&](const Emitter& out) {
    std::vector<Id> ids;
    for (const Value& operand : operands)
      ids.push_back(Emitter::is_number(operand) ? out.plain(operand) : View(*state_).require(operand));
    return out.emit(op, type == Node() ? Id{} : out.type_id(type), ids, bits_of(literals));
  });
}

void Code::barrier() const {
  const auto workgroup = static_cast<uint32_t>(Scope::Workgroup);
  MemorySemantics semantics = MemorySemantics::AcquireRelease | MemorySemantics::WorkgroupMemory;
  if (state_->shader.has_capability(spv::Capability::VulkanMemoryModel))
    semantics = semantics | MemorySemantics::MakeAvailable | MemorySemantics::MakeVisible;
  emit(Op::ControlBarrier, {}, {workgroup, workgroup, static_cast<uint32_t>(semantics)});
}

void Code::when(const Value& condition, const Body& then, const Body& otherwise) const {
  const Node branch = make_construct(state_, [&](const Emitter& out, const Builder& at) {
    return at.make_if(state_->node(out.read_as(bool_type(out.shader), condition)));
  });
  if (!branch) return;
  const bool first_goes_on = fill_block(*state_, branch.operand(1), then);
  state_->cursor.is_reachable = fill_block(*state_, branch.operand(2), otherwise) || first_goes_on;
}

void Code::loop(const Body& body) const {
  make_loop(*state_, {}, [] {}, body, [] { return std::vector<Node>(); });
}

void Code::while_loop(const std::function<Value()>& condition, const Body& body) const {
  const auto test = [&] { leave_loop_unless(state_, condition ? condition() : Value()); };
  make_loop(*state_, {}, test, body, [] { return std::vector<Node>(); });
}

void Code::for_loop(const Value& first, const Value& end, const std::function<void(Value)>& body) const {
  std::vector<Node> bounds;
  Emitter::run(state_, [&](const Emitter& out) { bounds = state_->nodes(out.read_alike({first, end})); });
  if (bounds.empty()) return;
  Value counter;
  const auto test = [&] {
    counter = emit(Op::Param, bounds[0].type());
    leave_loop_unless(state_, counter < bounds[1]);
  };
  const auto iteration = [&] {
    if (body) body(counter);
  };
  make_loop(*state_, {bounds[0]}, test, iteration, [&] { return std::vector<Node>{counter + 1}; });
}

void Code::leave_loop() const { exit_to(state_, state_->cursor.loop, "leave_loop"); }
void Code::next_iteration() const { exit_to(state_, state_->cursor.iteration, "next_iteration"); }

void Code::leave_function() const {
  Emitter::run(state_, [&](const Emitter& out) {
    if (out.shader.op(result_type(out)) != sheen::Op::TypeVoid)
      out.reject(formatted("it has to return a value of type {}", out.name_of_type(result_type(out))));
    out.emit(Op::Return, {}, {});
  });
}

void Code::leave_function(const Value& result) const {
  Emitter::run(state_,
               [&](const Emitter& out) { out.emit(Op::ReturnValue, {}, {out.read_as(result_type(out), result)}); });
}

void build(Node position, const std::function<void(Code&)>& body) {
  const View view(edit_code(position, [](const View& place) { return place.id; }));
  if (!view || !body) return;
  const CursorKeeper keeper(*view.state);
  view.state->cursor = {.position = position, .location = view->location()};
  Code code = Emitter::code_for(*view.state);
  body(code);
}

}  // namespace ir

ir::Node Module::add_function(std::string_view name, ir::Node result, const std::vector<ir::Member>& parameters,
                              const std::function<void(ir::Code&)>& body) {
  std::vector<ir::Node> signature{result};
  for (const ir::Member& parameter : parameters) signature.push_back(parameter.type);
  const ir::Node type = types().make(ir::Op::TypeFunction, signature);
  const ir::Node function = ir::edit_declarations(state(), [&](const ir::View& view) {
    Shader& shader = view.shader();
    const Id block = shader.create(Op::Block);
    const Id made = shader.create(Op::Function, view.require(result), {view.require(type), block}, {0});
    shader[block].set_owner(made);
    shader.functions.push_back(made);
    return made;
  });
  function.set_name(name);
  ir::build(function.body(), [&](ir::Code& code) {
    for (const ir::Member& parameter : parameters)
      code.emit(ir::Op::Param, parameter.type).node().set_name(parameter.name);
    if (body) body(code);
    ir::end_block(state(), [&](const ir::Emitter&) { code.leave_function(); });
  });
  return ok() ? function : ir::Node();
}

}  // namespace sheen

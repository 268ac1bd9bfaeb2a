// Verifies a function's tree: links, visibility, and the rules of ir/control_flow.h.
#include <algorithm>

#include "ir/annotations.h"
#include "ir/check/subject.h"
#include "ir/check/verify.h"
#include "ir/check/verify_state.h"
#include "ir/visibility.h"
#include "ir/walk.h"

namespace sheen::check {
namespace {

class BodyVerifier {
 public:
  explicit BodyVerifier(VerifyState& state) : state_(state), shader_(state.shader) {}

  void run() {
    verify_blocks(state_.function);
    walk(shader_, body_of(shader_, state_.function), *this);
  }

  void enter_block(Id block) {
    state_.current = block;
    verify_links(block);
    const Id owner = shader_[block].owner();
    if (owner == state_.function) {
      verify_parameters(block);
    } else {
      for (const Id value : shader_[block].operands()) require_visible(value);
      verify_edge(block, block);
    }
    visibility_.enter_block(block);
  }

  void leave_block(Id /*block*/) { visibility_.leave_block(); }

  void visit(Id id) {
    state_.current = id;
    const Inst& inst = shader_[id];
    verify_form(state_, id, Placement::Code);
    if (inst.has(Trait::Construct)) {
      verify_construct(id);
    } else if (is_exit(inst.op)) {
      verify_exit(id);
    } else if (inst.op == Op::Param) {
      verify_param(inst);
    } else if (!inst.has(Trait::Weak)) {
      for (const Id operand : inst.operands()) require_visible(operand);
    }
    check_instruction(shader_, id);
    if (inst.op == Op::Return || inst.op == Op::ReturnValue) verify_return(inst);
    if (inst.op == Op::FunctionCall) state_.calls.push_back({state_.function, id});
    verify_annotations(state_, id);
    visibility_.define(id);
  }

  void leave(Id construct) { facts_[construct].is_open = false; }

 private:
  struct Facts {
    Id previous_case;      // of a block of a switch
    bool is_open = false;  // of a construct
    bool is_owned = false;
  };

  // The walk trusts the links, so they are checked before it follows them.
  void verify_links(Id block) {
    for (Id id = block;;) {
      const Id next = shader_[id].next;
      if (!next || next.index >= shader_.id_bound() || shader_[next].prev != id) fail("its links are broken");
      const bool is_last = next == block;
      if (is_last && !shader_[id].has(Trait::Terminator)) fail("it does not end in a terminator");
      if (is_last) return;
      if (shader_.op(next) == Op::Block || shader_[next].removed()) fail("it holds a block or a removed instruction");
      if (shader_[id].has(Trait::Terminator)) {
        state_.current = next;
        fail("it follows a terminator");
      }
      id = next;
    }
  }

  void require_visible(Id id) const {
    if (shader_[id].removed()) fail("it uses an instruction that was removed or replaced");
    if (!state_.is_declared.get(id) && !visibility_.is_visible(id))
      fail("it uses {}, which is not visible here", describe(shader_, id));
  }

  void require_head(Id value, Op type, std::string_view cause) const {
    require_visible(value);
    if (!is_value(shader_, value) || shader_.op(shader_.type_of(value)) != type) fail("{}", cause);
  }

  void verify_parameters(Id body) const {
    const std::span<const Id> types = shader_[shader_[state_.function].operand(0)].operands().subspan(1);
    size_t index = 0;
    for (const Id param : params_of(shader_, body)) {
      if (index == types.size() || shader_.type_of(param) != types[index++])
        fail("the parameters do not match the function's type");
    }
    if (index != types.size()) fail("the parameters do not match the function's type");
    if (!shader_[body].operands().empty()) fail("the body of a function takes no entry values");
  }

  void verify_param(const Inst& param) const {
    const Inst& before = shader_[param.prev];
    if (before.op != Op::Param && before.op != Op::Block && !before.has(Trait::Construct))
      fail("a Param must follow a label");
    if (!param.type || !param.operands().empty()) fail("a Param has a type and no operands");
  }

  void verify_edge(Id edge, Id label) const {
    const std::span<const Id> values = edge_values(shader_[edge]);
    const size_t count = params_of(shader_, label).size();
    if (values.size() != count) fail("it carries {} values for {} Params", values.size(), count);
    size_t index = 0;
    for (const Id param : params_of(shader_, label)) {
      const Id value = values[index++];
      if (!is_value(shader_, value) || shader_.type_of(value) != shader_.type_of(param))
        fail("value {} does not have the type of its Param, {}", index, describe_type(shader_, shader_.type_of(param)));
    }
  }

  void verify_label(const Inst& exit) const {
    const Id label = exit_label(exit);
    const Facts& facts = facts_.get(label);
    if (shader_.op(label) != Op::Block) {
      if (!facts.is_open) fail("its label is not a construct around it");
    } else if (shader_.op(shader_[label].owner()) == Op::Loop) {
      if (exit.next != label) fail("only the terminator of a loop's body may start the next iteration");
    } else if (!visibility_.is_open(facts.previous_case)) {
      fail("its label is not the next case of a switch around it");
    }
  }

  void verify_exit(Id id) const {
    const Inst& exit = shader_[id];
    if (exit.type || exit.operands().size() < first_edge_value(exit.op)) fail("it is malformed");
    verify_label(exit);
    if (is_conditional_exit(exit.op))
      require_head(exit_condition(exit), Op::TypeBool, "its condition must be a scalar boolean");
    for (const Id value : edge_values(exit)) require_visible(value);
    verify_edge(id, exit_label(exit));
  }

  void verify_return(const Inst& inst) const {
    const Id wanted = shader_.type_of(state_.function);
    if (inst.op == Op::Return ? shader_.op(wanted) != Op::TypeVoid : shader_.type_of(inst.operand(0)) != wanted)
      fail("the function must return {}", describe_type(shader_, wanted));
  }

  void verify_blocks(Id owner) {
    for (const Id block : blocks_of(shader_[owner])) {
      if (shader_.op(block) != Op::Block || shader_[block].owner() != owner) fail("it does not own one of its blocks");
      if (std::exchange(facts_[block].is_owned, true)) fail("it lists a block twice");
    }
  }

  void verify_cases(const Inst& inst) {
    const uint32_t width = bit_width(shader_, shader_.type_of(inst.operand(0)));
    std::vector<uint64_t> values;
    size_t defaults = 0;
    Id previous;
    for (const Id block : blocks_of(inst)) {
      const Inst& label = shader_[block];
      if (label.literals().size() % 2 != 1) fail("one of its cases is malformed");
      if (is_default_case(label)) ++defaults;
      for (size_t index = 0; index < case_value_count(label); ++index) values.push_back(case_value(label, index));
      facts_[block].previous_case = std::exchange(previous, block);
    }
    if (defaults != 1) fail("it must have exactly one default case, but has {}", defaults);
    std::ranges::sort(values);
    if (const auto twice = std::ranges::adjacent_find(values); twice != values.end())
      fail("it has the case value {} twice", *twice);
    if (width < 64 && !values.empty() && values.back() >> width != 0) fail("a case value does not fit its selector");
  }

  void verify_construct(Id id) {
    const Inst& inst = shader_[id];
    const size_t count = inst.operands().size();
    const bool count_fits = inst.op == Op::Switch ? count >= 2 : count == (inst.op == Op::If ? 3 : 1);
    if (inst.type || inst.literals().empty() || !count_fits) fail("it is malformed");
    verify_blocks(id);
    if (inst.op == Op::If) require_head(inst.operand(0), Op::TypeBool, "its condition must be a scalar boolean");
    if (inst.op == Op::Switch) {
      require_head(inst.operand(0), Op::TypeInt, "its selector must be a scalar integer");
      verify_cases(inst);
    }
    facts_[id].is_open = true;
  }

  VerifyState& state_;
  const Shader& shader_;
  SideTable<Facts> facts_;
  Visibility visibility_;
};

}  // namespace

void verify_body(VerifyState& state) { BodyVerifier(state).run(); }

}  // namespace sheen::check

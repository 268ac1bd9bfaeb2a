// Prints a function: its constructs, their labels and the exits to them.
#include <algorithm>
#include <vector>

#include "ir/text/line_printer.h"
#include "ir/text/numbers.h"
#include "ir/text/syntax.h"
#include "ir/visibility.h"
#include "ir/walk.h"

namespace sheen::text {
namespace {

// Decides what gets a label, and which debug instructions have lost an operand.
struct Survey {
  const LinePrinter& out;
  const Shader& shader = out.shader();
  Visibility visibility;
  SideTable<bool> needs_label;
  SideTable<bool> is_dropped;
  SideTable<bool> is_void_in_use;

  void enter_block(Id block) { visibility.enter_block(block); }
  void leave_block(Id /*block*/) { visibility.leave_block(); }
  void visit(Id id) {
    const Inst& inst = shader[id];
    if (inst.has(Trait::Weak) && !std::ranges::all_of(inst.operands(), [&](Id used) { return is_visible(used); })) {
      is_dropped[id] = true;
      return;
    }
    visibility.define(id);
    for (const Id operand : inst.operands()) {
      if (shader.op(shader.type_of(operand)) == Op::TypeVoid) is_void_in_use[operand] = true;
    }
    if (!is_exit(inst.op)) return;
    const Id construct = construct_of(shader, exit_label(inst));
    if (construct != shader[visibility.current_block()].owner()) needs_label[construct] = true;
  }

  bool is_visible(Id id) const { return out.is_printed_global(id) || visibility.is_visible(id); }
};

class FunctionPrinter {
 public:
  FunctionPrinter(LinePrinter& out, Id function) : out_(out), shader_(out.shader()), survey_{out} {
    walk(shader_, body_of(shader_, function), survey_);
    out_.symbols().begin_function();
  }

  void enter_block(Id block) {
    const Id owner = owners_.emplace_back(shader_[block].owner());
    if (shader_.op(owner) == Op::Function) {
      put_signature(owner);
    } else if (shader_.op(owner) == Op::Switch) {
      put_case(block);
    } else if (is_else(block) && !is_omitted_else(block)) {
      start_line();
      out_.put("} else");
      put_block_params(block);
      out_.put(" {\n");
    }
    ++depth_;
  }

  void leave_block(Id block) {
    --depth_;
    owners_.pop_back();
    if (shader_.op(shader_[block].owner()) != Op::If) put_closing_brace();
  }

  void visit(Id id) {
    const Inst& inst = shader_[id];
    if (inst.op == Op::Param || survey_.is_dropped.get(id) || is_implied(id)) return;
    out_.mark(id);
    start_line();
    if (inst.has(Trait::Construct)) {
      put_construct(id);
      return;
    }
    if (is_exit(inst.op)) {
      put_exit(inst);
    } else if (inst.op == Op::Return || inst.op == Op::ReturnValue) {
      out_.put(inst.operands().empty() ? "return" : "return ");
      out_.put_references(inst.operands());
    } else {
      if (has_symbol(id)) out_.symbols().add_local(id);
      out_.put_result(id);
      out_.put_operation(inst);
    }
    out_.put_attributes(id);
    out_.put("\n");
  }

  void leave(Id construct) {
    const Op op = shader_.op(construct);
    if (op == Op::Switch) --depth_;
    if (op == Op::Switch || op == Op::If) put_closing_brace();
  }

 private:
  void start_line() {
    constexpr size_t deepest_indent = 40;  // or deep nesting would print quadratically
    for (size_t level = 0; level < std::min(depth_, deepest_indent); ++level) out_.put("  ");
  }

  void put_closing_brace() {
    start_line();
    out_.put("}\n");
  }

  bool has_symbol(Id id) const {
    const Id type = shader_.type_of(id);
    return type && (shader_.op(type) != Op::TypeVoid || survey_.is_void_in_use.get(id));
  }

  // Whether it is the terminator that the parser supplies for a block without one.
  bool is_implied(Id id) const {
    const Inst& inst = shader_[id];
    if (shader_.op(inst.next) != Op::Block || out_.prints_location(inst) || !inst.flags.empty() ||
        shader_.first_annotation(id))
      return false;
    const Id owner = shader_[inst.next].owner();
    if (shader_.op(owner) == Op::Function) return inst.op == Op::Return;
    return inst.op == Op::Exit && inst.operands().size() == 1 && exit_label(inst) == owner &&
           shader_.op(owner) != Op::Loop;
  }

  bool is_else(Id block) const {
    const Inst& owner = shader_[shader_[block].owner()];
    return owner.op == Op::If && owner.operand(2) == block;
  }

  bool is_omitted_else(Id block) const {
    Id id = shader_[block].next;
    while (survey_.is_dropped.get(id)) id = shader_[id].next;
    return is_implied(id);
  }

  void put_params(Id label, Ids entry_values) {
    size_t index = 0;
    for (const Id param : params_of(shader_, label)) {
      if (index > 0) out_.put(", ");
      out_.symbols().add_local(param);
      out_.put(out_.symbol(param) + ": ");
      out_.put_reference(shader_.type_of(param));
      out_.put_attributes(param);
      if (index < entry_values.size()) {
        out_.put(" = ");
        out_.put_reference(entry_values[index]);
      }
      ++index;
    }
  }

  void put_block_params(Id block) {
    if (params_of(shader_, block).empty()) return;
    out_.put(" with (");
    put_params(block, shader_[block].operands());
    out_.put(")");
  }

  void put_signature(Id function) {
    out_.put("fn " + out_.symbol(function) + "(");
    put_params(body_of(shader_, function), {});
    out_.put(")");
    if (const Id type = shader_.type_of(function); shader_.op(type) != Op::TypeVoid) {
      out_.put(" -> ");
      out_.put_reference(type);
    }
    out_.put_attributes(function);
    out_.put(" {\n");
  }

  void put_case(Id block) {
    const Inst& label = shader_[block];
    const Id selector = shader_[label.owner()].operand(0);
    const NumberType type =
        number_type(shader_[shader_.type_of(selector)]).value_or(NumberType{NumberType::Kind::Unsigned, 64});
    start_line();
    std::string_view separator = "case ";
    for (size_t index = 0; index < case_value_count(label); ++index) {
      out_.put(std::exchange(separator, ", "));
      out_.put(print_number(type, case_value(label, index)));
    }
    if (is_default_case(label)) {
      out_.put(case_value_count(label) > 0 ? ", default" : "default");
    } else if (case_value_count(label) == 0) {
      out_.put("case");  // only a fallthrough reaches it
    }
    put_block_params(block);
    out_.put(" {\n");
  }

  void put_construct(Id id) {
    const Inst& inst = shader_[id];
    put_params(id, {});
    if (!params_of(shader_, id).empty()) out_.put(" = ");
    out_.put(std::ranges::find(construct_words, inst.op, &ConstructWord::op)->word);
    if (survey_.needs_label.get(id)) {
      out_.symbols().add_label(id);
      out_.put(" " + out_.symbol(id));
    }
    if (inst.op == Op::If || inst.op == Op::Switch) {
      out_.put(" ");
      out_.put_reference(inst.operand(0));
    }
    out_.put_attributes(id);
    if (inst.op == Op::Switch) {
      ++depth_;
    } else {
      put_block_params(blocks_of(inst).front());
    }
    out_.put(" {\n");
  }

  void put_exit(const Inst& exit) {
    const Id label = exit_label(exit);
    const Id construct = construct_of(shader_, label);
    if (label == construct) {
      out_.put("exit");
    } else {
      out_.put(shader_.op(construct) == Op::Loop ? "continue" : "fallthrough");
    }
    if (construct != owners_.back()) {
      out_.put(" ");
      out_.put_reference(construct);
    }
    if (!edge_values(exit).empty()) {
      out_.put(" ");
      out_.put_references(edge_values(exit));
    }
    if (is_conditional_exit(exit.op)) {
      out_.put(exit.op == Op::ExitIf ? " if " : " unless ");
      out_.put_reference(exit_condition(exit));
    }
  }

  LinePrinter& out_;
  const Shader& shader_;
  Survey survey_;
  std::vector<Id> owners_;  // of the open blocks
  size_t depth_ = 0;
};

}  // namespace

void print_function(LinePrinter& out, Id function) {
  FunctionPrinter printer(out, function);
  walk(out.shader(), body_of(out.shader(), function), printer);
}

}  // namespace sheen::text

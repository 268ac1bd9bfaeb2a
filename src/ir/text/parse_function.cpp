// Parses a function, with an explicit stack of the constructs that are open.
#include "ir/builder.h"
#include "ir/limits.h"
#include "ir/text/line_parser.h"
#include "ir/text/numbers.h"
#include "ir/text/syntax.h"
#include "ir/types.h"

namespace sheen::text {
namespace {

std::optional<Op> construct_named(std::string_view word) {
  const auto found = std::ranges::find(construct_words, word, &ConstructWord::word);
  return found == std::end(construct_words) ? std::nullopt : std::optional(found->op);
}

class FunctionParser {
 public:
  explicit FunctionParser(LineParser& parser) : parser_(parser), in_(parser.scanner()), shader_(parser.shader()) {}

  void run() {
    parse_signature();
    while (!open_.empty()) {
      in_.skip_line_ends();
      if (!open_.back().block) {
        in_.peek() == '}' ? close_switch() : parse_case();
      } else if (in_.peek() == '}') {
        close_block();
      } else if (in_.at_end()) {
        in_.fail_expecting("'}'");
      } else {
        parse_statement();
      }
    }
    parser_.forget_locals();
  }

 private:
  struct Open {
    Id owner;
    Id block;      // none between the cases of a switch
    Id next_case;  // made early for a fallthrough
    std::string_view label;
  };

  Builder builder() { return {shader_, open_.back().block}; }

  Id parse_param() {
    const Symbol symbol = parser_.parse_symbol('%');
    in_.expect(":");
    const Id param = shader_.create(Op::Param, parser_.parse_type());
    parser_.define(param, '%', symbol, parser_.parse_attributes(Op::Param));
    return param;
  }

  void parse_signature() {
    const Symbol symbol = parser_.parse_symbol('@');
    const Id body = shader_.create(Op::Block);
    Form type{Op::TypeFunction, {}, {Id{}}};
    in_.expect("(");
    for (bool more = in_.peek() != ')'; more; more = in_.accept_comma()) {
      const Id param = parse_param();
      shader_.insert_before(body, param);
      type.operands.push_back(shader_.type_of(param));
    }
    in_.expect(")");
    type.operands[0] = in_.accept("->") ? parser_.parse_type() : void_type(shader_);
    const Attributes attributes = parser_.parse_attributes(Op::Function);
    const Id function =
        shader_.create(Op::Function, type.operands[0], {parser_.intern(type, symbol.offset), body}, attributes.control);
    shader_[body].set_owner(function);
    shader_.functions.push_back(function);
    parser_.define(function, '@', symbol, attributes);
    parser_.set_offset(body, symbol.offset);
    in_.expect("{");
    open_.push_back({function, body});
  }

  void open_block(Id block) {
    parser_.set_offset(block, in_.offset());
    if (in_.accept_word("with")) {
      in_.expect("(");
      for (bool more = true; more; more = in_.accept_comma()) {
        shader_.insert_before(block, parse_param());
        in_.expect("=");
        shader_.append_operand(block, parser_.parse_reference(Forward::No));
      }
      in_.expect(")");
    }
    in_.expect("{");
    open_.back().block = block;
  }

  void parse_construct(Op op, const std::vector<Id>& results, size_t start) {
    // The reader allows as much, since one level of SPIR-V can be three here.
    if (open_.size() > 3 * limits::nesting_depth)
      in_.fail_at(start, formatted("constructs nest deeper than the limit of {}", 3 * limits::nesting_depth));
    in_.word("a construct");
    const Symbol label = in_.peek() == '^' ? parser_.parse_symbol('^') : Symbol{};
    if (!label.name.empty() && !labels_.emplace(label.name, open_.size()).second)
      in_.fail_at(label.offset, formatted("^{} is the label of a construct around this one", label.name));
    const Id head = op == Op::If || op == Op::Switch ? parser_.parse_reference(Forward::No) : Id{};
    const Attributes attributes = parser_.parse_attributes(op);
    Builder build = builder();
    std::vector<Id> blocks;
    if (op != Op::Switch) blocks.push_back(build.new_block());
    if (op == Op::If) blocks.push_back(build.new_block());
    const Id construct = build.make_construct(op, head, blocks, attributes.control);
    parser_.define(construct, '%', {{}, start}, attributes);
    for (const Id result : results) shader_.insert_before(open_.back().block, result);
    open_.push_back({construct, {}, {}, label.name});
    op == Op::Switch ? in_.expect("{") : open_block(blocks.front());
  }

  Id next_case(Open& open) {
    if (!open.next_case) {
      open.next_case = shader_.create(Op::Block);
      shader_[open.next_case].set_owner(open.owner);
    }
    return open.next_case;
  }

  uint64_t parse_case_value(const Inst& selector_type) {
    if (selector_type.op != Op::TypeInt) in_.fail_at(in_.offset(), "the selector of a switch must be a scalar integer");
    const NumberType type = number_type(selector_type).value_or(NumberType{NumberType::Kind::Unsigned, 64});
    const std::optional<uint64_t> value = parse_number(type, in_.peek_word());
    if (!value) in_.fail_expecting("a number of the selector's type, without a suffix");
    in_.word("a number");
    return *value;
  }

  void parse_case() {
    Open& open = open_.back();
    if (in_.peek_word() != "default" && !in_.accept_word("case")) in_.fail_expecting("'case', 'default' or '}'");
    std::vector<uint32_t> literals{0};
    for (bool more = in_.peek() != '{' && in_.peek_word() != "with"; more; more = in_.accept_comma()) {
      if (in_.accept_word("default")) {
        literals[0] = 1;
        continue;
      }
      const uint64_t value = parse_case_value(shader_[shader_.type_of(shader_[open.owner].operand(0))]);
      literals.insert(literals.end(), {static_cast<uint32_t>(value), static_cast<uint32_t>(value >> 32)});
    }
    const Id block = next_case(open);
    open.next_case = {};
    shader_.set_literals(block, literals);
    shader_.append_operand(open.owner, block);
    open_block(block);
  }

  void end_construct() {
    labels_.erase(open_.back().label);
    open_.pop_back();
    in_.expect_statement_end();
  }

  void close_switch() {
    if (open_.back().next_case) in_.fail_at(in_.offset(), "the last case cannot fall through");
    if (shader_[open_.back().owner].operands().size() < 2) in_.fail_at(in_.offset(), "a switch needs a default case");
    in_.expect("}");
    end_construct();
  }

  void supply_terminator(size_t offset) {
    const Open& open = open_.back();
    if (shader_[terminator_of(shader_, open.block)].has(Trait::Terminator)) return;
    const Op op = shader_.op(open.owner);
    if (op == Op::Loop) in_.fail_at(offset, "the body of a loop must end in 'continue' or another terminator");
    parser_.set_offset(op == Op::Function ? builder().emit(Op::Return) : builder().exit(open.owner), offset);
  }

  void close_block() {
    const size_t brace = in_.offset();
    supply_terminator(brace);
    in_.expect("}");
    Open& open = open_.back();
    const Inst& owner = shader_[open.owner];
    if (owner.op == Op::Switch) {
      open.block = {};
      return;
    }
    if (owner.op == Op::If && open.block == owner.operand(1)) {
      const size_t after = in_.offset();
      in_.skip_line_ends();
      if (in_.accept_word("else")) {
        open_block(owner.operand(2));
        return;
      }
      in_.rewind(after);
      open.block = owner.operand(2);
      supply_terminator(brace);
    }
    end_construct();
  }

  Id parse_label(std::string_view keyword, size_t start) {
    Open* open = &open_.back();
    if (in_.peek() == '^') {
      const Symbol label = parser_.parse_symbol('^');
      const auto found = labels_.find(label.name);
      if (found == labels_.end()) in_.fail_at(label.offset, formatted("no construct around here is ^{}", label.name));
      open = &open_[found->second];
    }
    const Op op = shader_.op(open->owner);
    if (keyword == "continue") {
      if (op != Op::Loop) in_.fail_at(start, "'continue' stands only at the end of a loop's body");
      return open->block;
    }
    if (keyword == "fallthrough") {
      if (op != Op::Switch) in_.fail_at(start, "'fallthrough' must stand in a case, or name a switch");
      return next_case(*open);
    }
    if (op == Op::Function) in_.fail_at(start, "there is no construct to exit");
    return open->owner;
  }

  bool at_value() const {
    return std::string_view("\n[}").find(in_.peek()) == std::string_view::npos && in_.peek_word() != "if" &&
           in_.peek_word() != "unless";
  }

  Form parse_exit() {
    const size_t start = in_.offset();
    Form exit{Op::Exit, {}, {parse_label(in_.word("an exit"), start)}};
    for (bool more = at_value(); more; more = in_.accept_comma())
      exit.operands.push_back(parser_.parse_reference(Forward::No));
    if (const bool when = in_.accept_word("if"); when || in_.accept_word("unless")) {
      exit.op = when ? Op::ExitIf : Op::ExitUnless;
      const Id condition = parser_.parse_reference(Forward::No);
      exit.operands.insert(exit.operands.begin() + 1, condition);
    }
    return exit;
  }

  Form parse_without_result() {
    const std::string_view word = in_.peek_word();
    if (word == "exit" || word == "continue" || word == "fallthrough") return parse_exit();
    if (!in_.accept_word("return")) return parser_.parse_operation({}, {});
    return at_value() ? Form{Op::ReturnValue, {}, {parser_.parse_reference(Forward::No)}} : Form{Op::Return};
  }

  void emit(const Form& form, Symbol result) {
    const Id id = builder().emit(form.op, form.type, form.operands, form.literals);
    parser_.define(id, '%', result, parser_.parse_attributes(form.op));
    in_.expect_statement_end();
  }

  void parse_statement() {
    const size_t start = in_.offset();
    std::vector<Id> results;
    if (in_.peek() == '%') {
      const Symbol result = parser_.parse_symbol('%');
      const Id type = in_.accept(":") ? parser_.parse_type() : Id{};
      if (in_.accept("=") && !construct_named(in_.peek_word())) {
        emit(parser_.parse_operation(result, type), result);
        return;
      }
      // The results of a construct are Params.
      in_.rewind(start);
      for (bool more = true; more; more = in_.accept_comma()) results.push_back(parse_param());
      in_.expect("=");
    }
    if (const std::optional<Op> construct = construct_named(in_.peek_word())) {
      parse_construct(*construct, results, start);
    } else if (results.empty()) {
      emit(parse_without_result(), {{}, start});
    } else {
      in_.fail_expecting("'if', 'switch', 'loop' or 'scope'");
    }
  }

  LineParser& parser_;
  Scanner& in_;
  Shader& shader_;
  std::vector<Open> open_;
  WordMap<size_t> labels_;  // indices into open_
};

}  // namespace

void parse_function(LineParser& parser) { FunctionParser(parser).run(); }

}  // namespace sheen::text

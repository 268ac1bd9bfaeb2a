#include "passes/opt/rules/replace.h"

#include "ir/types.h"
#include "passes/opt/rules/plan.h"
#include "passes/opt/rules/typing.h"

namespace sheen::rules {
namespace {

// Gives types to the trees of a rule, from the top down where an op passes its type on, and from the matched values up
// where it does not.
class Expander {
 public:
  Expander(Shader& shader, const Match& match, Plan& plan)
      : shader_(shader), match_(match), plan_(plan), oracle_(shader, match) {}

  bool holds(const Node& condition) {
    const Term term = expand(condition, boolean());
    return term.is_constant && term.lanes == 1 && term.bits[0] != 0;
  }

  // The recursion is as deep as the rule.
  Term expand(const Node& node, Id element, uint32_t lanes = 1) {
    if (node.kind == NodeKind::Variable) return bound_term(shader_, match_.bindings[node.slot]);
    if (node.kind == NodeKind::Literal)
      return constant_term(element, literal_bits(shader_, element, literals[node.code]));
    if (node.kind == NodeKind::Query && node.query() == Query::As) return expand(node.child(1), own_element(node));
    const Typing typing = node.kind == NodeKind::Op ? typing_of(node.op()) : Typing::Recast;
    SmallVector<Term, max_operands> operands;
    for (size_t index = 0; index < node.arity; ++index) {
      operands.push_back(expand(node.child(index), operand_element(node, typing, index, element)));
      if (!operands.back()) return {};
    }
    if (node.kind == NodeKind::Query) return oracle_.answer(node.query(), element, operands);
    return plan_.apply(node.op(), element, lanes, operands);
  }

 private:
  Id operand_element(const Node& node, Typing typing, size_t index, Id element) {
    if (follows_result(typing, index, node.arity)) return element;
    if (const Id own = own_element(node.child(index))) return own;
    if (typing != Typing::Compare) return element;
    // Where both sides are plain numbers, any integer type will do.
    const Id other = own_element(node.child(node.arity - 1 - index));
    return other ? other : int_type(shader_, 32, false);
  }

  // None if the tree takes its type from its user.
  Id own_element(const Node& node) {
    if (node.kind == NodeKind::Variable) return scalar_type(shader_, shader_.type_of(match_.bindings[node.slot].value));
    if (node.kind == NodeKind::Literal) return {};
    if (node.kind == NodeKind::Query) {
      if (node.query() == Query::Width) return {};
      return node.query() <= Query::High || node.query() == Query::As ? own_element(node.child(0)) : boolean();
    }
    const Typing typing = typing_of(node.op());
    if (typing == Typing::Compare) return boolean();
    for (size_t index = 0; index < node.arity; ++index) {
      const Id own = follows_result(typing, index, node.arity) ? own_element(node.child(index)) : Id{};
      if (own) return own;
    }
    return {};
  }

  Id boolean() {
    if (!boolean_) boolean_ = bool_type(shader_);
    return boolean_;
  }

  Shader& shader_;
  const Match& match_;
  Plan& plan_;
  Oracle oracle_;
  Id boolean_;
};

}  // namespace

Id build_replacement(Rewriter& rewriter, const Rule& rule, const Match& match) {
  Shader& shader = rewriter.shader();
  Plan plan(shader);
  Expander expander(shader, match, plan);
  const Node& replacement = nodes[rule.replacement];
  const Node* condition = &replacement + replacement.size;
  for (size_t index = 0; index < rule.condition_count; ++index, condition += condition->size) {
    if (!expander.holds(*condition)) return {};
  }
  const Id element = scalar_type(shader, shader.type_of(match.root));
  const uint32_t lanes = lane_count(shader, shader.type_of(match.root));
  const Term result = plan.fit(expander.expand(replacement, element, lanes), element, lanes);
  const bool pays = plan.cost() <= 1 || plan.cost() < match.saved + (rule.accepts_tie ? 1 : 0);
  if (!result || !pays) return {};
  const Flags relaxed = match.all_relaxed ? Flag::RelaxedPrecision : Flags{};
  return plan.build(rewriter, result, (match.any_flags & float_flags) | relaxed);
}

}  // namespace sheen::rules

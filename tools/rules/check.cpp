#include "check.h"

#include <algorithm>
#include <stdexcept>

#include "passes/opt/rules/typing.h"

namespace sheen::rules {
namespace {

void require(bool condition, const std::string& message) {
  if (!condition) throw std::runtime_error(message);
}

const Tree* definition(const SourceRule& rule, const std::string& name) {
  const std::vector<const Tree*> trees = flatten(rule.pattern);
  const auto found = std::ranges::find(trees, name, &Tree::name);
  return found == trees.end() ? nullptr : *found;
}

bool is_constant(const SourceRule& rule, const Tree& tree) {
  if (tree.kind == NodeKind::Variable) return definition(rule, tree.name)->kind == NodeKind::Constant;
  if (tree.kind == NodeKind::Query)
    return static_cast<Query>(tree.code) != Query::As || is_constant(rule, tree.children[1]);
  bool constant = tree.kind != NodeKind::Op || is_lanewise(typing_of(tree.op()));
  for (const Tree& child : tree.children) constant = constant && is_constant(rule, child);
  return constant;
}

void check_right_side(const SourceRule& rule, const Tree& top) {
  for (const Tree* tree : flatten(top)) {
    require(tree->kind != NodeKind::Constant && !tree->one_use, "'#' and '!' belong on the left side");
    require(tree->children.size() <= max_operands, "too many operands");
    if (tree->kind == NodeKind::Variable)
      require(definition(rule, tree->name) != nullptr, "'" + tree->name + "' is not on the left side");
    if (tree->kind == NodeKind::Op) {
      require(tree->op() != Op::CompositeConstruct, "a Splat is implicit on the right side");
      require(tree == &rule.replacement || typing_of(tree->op()) != Typing::Recast, "an inner op has no evident type");
    }
    if (tree->kind == NodeKind::Query && asks_analysis(static_cast<Query>(tree->code)))
      require(tree->children[0].kind == NodeKind::Variable, "bits and ranges are known only for names");
  }
}

}  // namespace

std::vector<const Tree*> flatten(const Tree& tree) {
  std::vector<const Tree*> trees{&tree};
  for (const Tree& child : tree.children) {
    for (const Tree* below : flatten(child)) trees.push_back(below);
  }
  return trees;
}

int pattern_size(const SourceRule& rule) {
  return static_cast<int>(std::ranges::count(flatten(rule.pattern), NodeKind::Op, &Tree::kind));
}

int replacement_size(const SourceRule& rule) {
  const auto is_instruction = [&](const Tree* tree) { return tree->kind == NodeKind::Op && !is_constant(rule, *tree); };
  return static_cast<int>(std::ranges::count_if(flatten(rule.replacement), is_instruction));
}

void check_rule(const SourceRule& rule) {
  require(rule.pattern.kind == NodeKind::Op, "the left side must be an op");
  require(flatten(rule.pattern).size() <= max_pattern_size, "the left side is too large");
  for (const Tree* tree : flatten(rule.pattern)) {
    require(tree->kind != NodeKind::Query, "a query cannot be matched");
    require(tree->op() != Op::VectorTimesScalar, "write VectorTimesScalar as FMul");
  }
  check_right_side(rule, rule.replacement);
  for (const Tree& condition : rule.conditions) {
    check_right_side(rule, condition);
    require(is_constant(rule, condition), "a condition must be constant");
  }
  const int before = pattern_size(rule);
  const int after = replacement_size(rule);
  require(after <= before, "the rule grows the code");
  require(after < before || after == 1 || rule.accepts_tie, "the rule saves nothing; write '=>' if that is meant");
}

}  // namespace sheen::rules

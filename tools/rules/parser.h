// Reads .rules files (docs/internals/extending.md).
#pragma once

#include <map>
#include <string>
#include <vector>

#include "passes/opt/rules/rule.h"

namespace sheen::rules {

struct Tree {
  NodeKind kind = NodeKind::Variable;
  uint16_t code = 0;  // an Op or a Query
  double literal = 0;
  std::string name;
  bool one_use = false;
  std::vector<Tree> children;

  Op op() const { return static_cast<Op>(code); }
  bool operator==(const Tree&) const = default;
};

struct SourceRule {
  std::string place;  // file:line
  std::string text;   // with one choice made from each list
  Tree pattern;
  Tree replacement;
  std::vector<Tree> conditions;
  Flags freedoms;  // the flags that would take them away
  bool is_inexact = false;
  bool accepts_tie = false;
};

struct Macro {
  std::vector<Tree> parameters;
  Tree body;
};

struct RuleSet {
  std::map<std::string, uint16_t> ops;  // by name
  std::map<std::string, std::string> lists;
  std::map<std::string, Macro> macros;
  std::map<uint16_t, uint16_t> mirrors;  // the op that means the same with its first two operands swapped
  std::vector<SourceRule> rules;
};

// Throws std::runtime_error for a line that makes no sense.
void parse_line(RuleSet& set, const std::string& place, const std::string& line);

}  // namespace sheen::rules

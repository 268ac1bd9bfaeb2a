// The quick tests that keep the matcher away from most rules; see `signature` in passes/opt/rules/rule.h.
#pragma once

#include "parser.h"

namespace sheen::rules {

struct Screen {
  signature::Filter filter{};
  std::array<bool, 2> analysed{};  // a condition needs bits or bounds of this operand
  bool is_inexact = false;
};

class Screener {
 public:
  // `pattern` is one of the rule's commuted forms.
  Screen screen_for(const SourceRule& rule, const Tree& pattern);
  // Final once every pattern has its screen.
  uint64_t class_of(Op op) const;

 private:
  signature::Filter field_for(const Tree& tree);

  std::map<Op, uint64_t> classes_;
};

// The initialisers of the sieves, for rules in their final order.
std::string sieves_for(std::span<const Screen> screens);

}  // namespace sheen::rules

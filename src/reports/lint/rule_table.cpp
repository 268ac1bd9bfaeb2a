#include "reports/lint/rule_table.h"

#include <algorithm>

#include "support/error.h"

namespace sheen::linting {

RuleSet::RuleSet(const LintOptions& options) {
  for (size_t index = 0; index < rule_table.size(); ++index) members_[index] = rule_table[index].is_default;
  if (std::ranges::count(options.enable, "all") != 0) members_.set();
  if (std::ranges::count(options.disable, "all") != 0) members_.reset();
  set_named(options.enable, true);
  set_named(options.disable, false);
}

void RuleSet::set_named(std::span<const std::string> names, bool value) {
  for (const std::string& name : names) {
    if (name == "all") continue;
    const auto rule = std::ranges::find(rule_table, name, &LintRule::name);
    if (rule == rule_table.end()) {
      std::string known;
      for (const LintRule& each : rule_table) known += formatted(" {}", each.name);
      fail("unknown rule '{}'; choose from all{}", name, known);
    }
    members_[static_cast<size_t>(rule - rule_table.begin())] = value;
  }
}

}  // namespace sheen::linting

#pragma once

#include <array>
#include <optional>
#include <set>

#include "reports/lint/origins.h"
#include "reports/lint/rule_table.h"
#include "reports/lint/source_lines.h"
#include "support/format.h"

namespace sheen::linting {

// A location, a component, and a block's member from 1.
using Varying = std::array<uint32_t, 3>;

// One shader under inspection, and what the rules have found in it.
class Subject {
 public:
  Subject(std::string path, Shader read, const RuleSet& rules)
      : shader(std::move(read)), origins(shader), path_(std::move(path)), rules_(rules) {}

  Shader shader;
  Origins origins;
  std::vector<Finding> findings;
  std::set<Varying> uniform_inputs;  // as the stage before it shows
  Subject* next_stage = nullptr;

  const std::string& path() const { return path_; }
  bool wants(Rule rule) const { return rules_.has(rule); }

  // A message at the source of an instruction or a variable.
  Note note(Id at, std::string message);
  // Adds the calls that lead there. It does nothing if the rule is off or silenced, or has reported that source before.
  void report(Rule rule, Id at, std::string message, std::vector<Note> reasons = {});

 private:
  const SourceLines& lines();

  std::string path_;
  RuleSet rules_;
  std::optional<SourceLines> lines_;  // a clean shader never needs them
  std::set<std::tuple<Rule, Id, std::string>> reported_;
};

}  // namespace sheen::linting

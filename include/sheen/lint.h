// Finds bugs in shaders that compile (docs/guide/lint.md). Errors are values, and any number of threads may lint at
// once.
#pragma once

#include "sheen/link.h"

namespace sheen {

struct LintRule {
  std::string_view name;
  std::string_view summary;
  bool is_default = true;
};

// Later releases may add rules. The strings last for ever, and a zero byte follows each.
std::span<const LintRule> lint_rules();

struct LintOptions {
  std::vector<std::string> enable;  // names of rules, or "all"
  std::vector<std::string>
      disable;  // likewise; a name counts for more than "all", and this list for more than that one
  std::vector<std::string> permute;  // axes like "NAME=a,b": every combination of these macros is checked
};

struct Finding {
  std::string rule;
  Diagnostic diagnostic;  // a warning, whose notes are the chain of reasons
};

struct LintResult {
  bool ok = false;                      // whether every input could be checked, whatever was found
  std::vector<Finding> findings;        // by file, line and column
  std::vector<Diagnostic> diagnostics;  // the compiler's warnings, and at least one error unless ok
  std::vector<std::string> includes;    // as in Result
};

// Takes what `compile` takes. Of the Options, only those about reading the input count.
LintResult lint(std::string_view path, std::string_view input, const Options& options = {},
                const LintOptions& linting = {});

// Checks the stages of one graphics pipeline, each alone and against each other. They may come in any order.
LintResult lint_stages(std::span<const LinkInput> stages, const Options& options = {}, const LintOptions& linting = {});

// As a Diagnostic is printed, with the rule's name in brackets after the message.
std::string to_string(const Finding& finding);
std::string to_colored_string(const Finding& finding);

// These hold the findings and the diagnostics; docs/reference/formats.md describes them.
std::string to_json(const LintResult& result);
std::string to_sarif(const LintResult& result);

}  // namespace sheen

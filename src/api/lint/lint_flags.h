// The flags of `sheen lint` that the command line, the C API and the npm package share.
#pragma once

#include "sheen/lint.h"

namespace sheen {

enum class LintFormat : uint8_t { Text, Json, Sarif };

// As text, it holds only the findings.
std::string lint_report(const LintResult& result, LintFormat format);

class LintFlags {
 public:
  // `parser` is like cli::Arguments, and writes to this object as it parses.
  template <class Parser>
  void declare(Parser& parser) {
    parser.option("--format", "FORMAT", format_, "Report as text, json or sarif");
    parser.repeated("--enable", "RULE,RULE", given_.enable, "Turn these rules on, or 'all'");
    parser.repeated("--disable", "RULE,RULE", given_.disable, "Turn these rules off, or 'all'");
    parser.repeated("--permute", "NAME=A,B", given_.permute, "Check every combination of macros");
  }

  std::vector<std::string>& axes() { return given_.permute; }

  // These throw a CompileError for flags that make no sense.
  LintOptions options() const;
  LintFormat format(LintFormat by_default) const;

 private:
  LintOptions given_;
  std::string format_;
};

// Takes them out of a list in which each flag is one word with its value.
LintFlags take_lint_words(std::vector<std::string>& words);

}  // namespace sheen

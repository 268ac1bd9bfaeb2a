#pragma once

#include <map>

#include "reports/explain/sources.h"

namespace sheen::linting {

// The source text that a module holds, by the names and numbers that #line gives it. No file is opened.
class SourceLines {
 public:
  explicit SourceLines(const Shader& shader);
  SourceLines(const SourceLines&) = delete;
  SourceLines& operator=(const SourceLines&) = delete;
  ~SourceLines() = default;

  // Empty if it is not known.
  std::string_view text(std::string_view file, uint32_t line) const;
  // Whether a comment on this line, or alone on the one above, tells lint to ignore the rule.
  bool silences(std::string_view file, uint32_t line, std::string_view rule) const;

 private:
  std::vector<SourceText> sources_;
  std::map<std::pair<std::string_view, uint32_t>, std::string_view> lines_;
};

// The length of the name, number or operator at the start of the text.
uint32_t token_length(std::string_view text);

}  // namespace sheen::linting

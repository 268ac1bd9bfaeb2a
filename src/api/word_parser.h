#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/source_text.h"

namespace sheen {

// Gives one word to the flag that it names. It stands in for cli::Arguments.
struct WordParser {
  using Values = std::vector<std::string>;

  void section(const char* /*heading*/) {}
  void flag(const char* name, bool& value, const char* /*help*/) {
    if (word == name) value = is_known = true;
  }
  void option(const char* name, const char* /*placeholder*/, std::string& value, const char* /*help*/) {
    if (const std::optional<std::string_view> given = value_for(name)) value = *given;
  }
  void repeated(const char* name, const char* /*placeholder*/, Values& values, const char* /*help*/, char = 0) {
    if (const std::optional<std::string_view> given = value_for(name)) values.emplace_back(*given);
  }
  void prefix(const char* name, const char* /*placeholder*/, Values& suffixes, const char* /*help*/) {
    if (const std::optional<std::string_view> given = value_for(name, true)) suffixes.emplace_back(*given);
  }

  std::optional<std::string_view> value_for(std::string_view name, bool may_be_empty = false) {
    std::string_view rest = word;
    if (!take_prefix(rest, name) || (name.starts_with("--") && !take_prefix(rest, "="))) return std::nullopt;
    is_known = may_be_empty || !rest.empty();
    return rest;
  }

  std::string_view word;
  bool is_known = false;
};

}  // namespace sheen

#pragma once

#include <span>
#include <string>
#include <utility>

#include "compat/glslang/command_line.h"

namespace sheen::glslang_cli {

// The command line from its front. A flag takes its arguments from here.
class Words {
 public:
  explicit Words(std::span<char*> words) : rest_(words) {}

  bool empty() const { return rest_.empty(); }
  // Empty past the end.
  std::string_view peek(size_t ahead = 0) const { return ahead < rest_.size() ? rest_[ahead] : ""; }
  bool is_number(size_t ahead = 0) const;

  // Long flags come in lower case, since glslang takes any.
  const std::string& take_flag_or_file();
  const std::string& flag() const { return flag_; }

  std::string take(std::string_view what);
  std::string take_filled(std::string_view what);  // it must not be empty
  uint32_t take_number(std::string_view what);
  uint32_t number_in(std::string_view text, std::string_view what) const;

 private:
  std::span<char*> rest_;
  std::string flag_;
};

// `words` have single spaces between them.
bool is_among(std::string_view word, std::string_view words);

// glslang knows a stage only by its extension.
std::optional<Stage> stage_by_extension(std::string_view extension);

// Takes the flag and its arguments, if it is one of those that place resources.
bool take_binding_flag(Words& words, GlslExtras& extras);

}  // namespace sheen::glslang_cli

#include "compat/glslang/words.h"

#include "support/source_text.h"

namespace sheen::glslang_cli {

bool Words::is_number(size_t ahead) const {
  const std::string_view word = peek(ahead);
  return !word.empty() && word.find_first_not_of("0123456789") == std::string_view::npos;
}

const std::string& Words::take_flag_or_file() {
  flag_ = take("");
  if (flag_.starts_with("--")) flag_ = lower_case(flag_);
  return flag_;
}

std::string Words::take(std::string_view what) {
  if (empty()) fail("no <{}> provided for {}", what, flag_);
  return std::exchange(rest_, rest_.subspan(1)).front();
}

std::string Words::take_filled(std::string_view what) {
  std::string word = take(what);
  if (word.empty()) throw UsageError(formatted("the <{}> of {} is empty", what, flag_));
  return word;
}

uint32_t Words::take_number(std::string_view what) {
  if (!is_number()) throw UsageError(formatted("{} needs a number for <{}>", flag_, what));
  return number_in(take(what), what);
}

uint32_t Words::number_in(std::string_view text, std::string_view what) const {
  uint32_t number = 0;
  if (!sheen::take_number(text, number) || !text.empty() || number > INT32_MAX)
    throw UsageError(formatted("{} needs a number below 2^31 for <{}>", flag_, what));
  return number;
}

bool is_among(std::string_view word, std::string_view words) {
  for (size_t space = 0; space != std::string_view::npos; words.remove_prefix(space + 1)) {
    space = words.find(' ');
    if (words.substr(0, space) == word) return true;
  }
  return false;
}

std::optional<Stage> stage_by_extension(std::string_view extension) {
  const std::optional<Stage> stage = find_stage(extension);
  return stage && stage_info(*stage).extension == extension ? stage : std::nullopt;
}

}  // namespace sheen::glslang_cli

#include "glsl/resource_limits.h"

#include <algorithm>
#include <charconv>
#include <optional>

#include "glsl/limit_fields.h"
#include "support/error.h"

namespace sheen::glsl {
namespace {

constexpr ResourceLimits::Values default_limit_values{
#define SHEEN_LIMIT(name, field, value) value,
#include "glsl/resource_limits.inc"
};

std::string_view take_limit_word(std::string_view& text) {
  size_t start = 0;
  while (start < text.size() && text[start] <= ' ') ++start;
  size_t end = start;
  while (end < text.size() && text[end] > ' ') ++end;
  const std::string_view word = text.substr(start, end - start);
  text.remove_prefix(end);
  return word;
}

std::optional<int32_t> take_limit_value(std::string_view& text) {
  std::string_view word = take_limit_word(text);
  if (word.starts_with('+')) word.remove_prefix(1);
  int32_t value = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  return error == std::errc{} && end == word.data() + word.size() ? std::optional(value) : std::nullopt;
}

size_t index_of_limit(std::string_view name) {
  const size_t index = std::ranges::find(limit_names, name) - limit_names.begin();
  if (index == limit_names.size()) fail("unknown limit {}", name);
  return index;
}

}  // namespace

ResourceLimits::ResourceLimits(std::string_view settings) : values_(default_limit_values) {
  // Settings mostly list every limit, in the usual order, so the one after the last is tried first.
  size_t index = 0;
  for (std::string_view name; !(name = take_limit_word(settings)).empty(); ++index) {
    if (index == limit_names.size() || limit_names[index] != name) index = index_of_limit(name);
    const std::optional<int32_t> value = take_limit_value(settings);
    if (!value) fail("the limit {} needs a whole number", name);
    values_[index] = *value;
  }
}

int32_t ResourceLimits::operator[](std::string_view name) const { return values_[index_of_limit(name)]; }

}  // namespace sheen::glsl

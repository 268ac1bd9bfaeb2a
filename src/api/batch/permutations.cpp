#include "api/batch/permutations.h"

#include <algorithm>

#include "glsl/settings.h"
#include "support/error.h"

namespace sheen {

// A comma between brackets is part of its value, as in `vec2(0,1)`.
Permutations::Axis Permutations::parse_axis(std::string_view text) {
  const size_t equals = text.find('=');
  if (equals == std::string_view::npos) return {std::string(text), {"", "1"}};
  Axis axis{std::string(text.substr(0, equals)), {""}};
  int depth = 0;
  for (const char letter : text.substr(equals + 1)) {
    depth += (letter == '(') - (letter == ')');
    if (letter == ',' && depth == 0) {
      axis.values.emplace_back();
    } else {
      axis.values.back() += letter;
    }
  }
  if (depth != 0) fail("--permute {}: the brackets do not match", text);
  return axis;
}

Permutations::Permutations(std::span<const std::string> axes) {
  constexpr size_t max_permutations = 65'536;
  for (const std::string& text : axes) {
    Axis axis = parse_axis(text);
    if (has_axis(axis.name)) fail("--permute names {} twice", axis.name);
    for (const std::string& value : axis.values) glsl::check_glsl_options({.defines = {axis.name + "=" + value}});
    count_ *= axis.values.size();
    if (count_ > max_permutations) fail("the number of permutations is over the limit of {}", max_permutations);
    axes_.push_back(std::move(axis));
  }
}

bool Permutations::has_axis(std::string_view name) const {
  return std::ranges::find(axes_, name, &Axis::name) != axes_.end();
}

std::vector<std::string> Permutations::defines(size_t index) const {
  std::vector<std::string> defines;
  for_each_macro(index, [&](const std::string& name, const std::string& value) {
    if (!value.empty()) defines.push_back(name + "=" + value);
  });
  return defines;
}

Options Permutations::apply(size_t index, Options options) const {
  std::erase_if(options.glsl.defines,
                [&](std::string_view define) { return has_axis(define.substr(0, define.find('='))); });
  for (std::string& define : defines(index)) options.glsl.defines.push_back(std::move(define));
  return options;
}

std::string Permutations::describe(size_t index) const {
  std::string flags;
  for (const std::string& define : defines(index)) flags.append(" -D").append(define);
  return flags.empty() ? "with none of the macros" : "with" + flags;
}

}  // namespace sheen

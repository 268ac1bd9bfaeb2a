#include "compat/spirv_opt/values.h"
#include "ir/types.h"
#include "passes/specialize/values.h"

namespace sheen::spirv_opt {
namespace {

// Translates spirv-opt's spelling of a value. "#" and the bits come from sheen/optimizer.hpp.
std::string sheen_spelling(const Shader& shader, Id constant, std::string_view text) {
  const Id type = shader.type_of(constant);
  if (const std::optional<uint64_t> bits = text.starts_with('#') ? parse_c_integer(text.substr(1)) : std::nullopt) {
    if (is_bool(shader, type)) return *bits != 0 ? "true" : "false";
    return formatted("{:#x}", *bits & (~uint64_t{0} >> (64 - bit_width(shader, type))));
  }
  if (is_bool(shader, type)) return std::string(text);
  std::string_view digits = text;
  const std::string sign = !take_prefix(digits, "+") && take_prefix(digits, "-") ? "-" : "";
  const bool is_hex = digits.find_first_of("xX") != std::string_view::npos;
  if (is_float(shader, type)) {
    // Sheen would take hex for the bits.
    return sign + (is_hex ? formatted("{}", parse_hex_float(digits)) : std::string(digits));
  }
  const std::optional<uint64_t> number = parse_c_integer(digits);
  if (!number) fail("'{}' is not an integer in decimal, in octal after 0 or in hex after 0x", text);
  return is_hex && sign.empty() ? formatted("{:#x}", *number) : sign + std::to_string(*number);  // hex may set the sign
}

}  // namespace

std::string pass_for_defaults(const Shader& shader, std::string_view pairs) {
  const std::vector<SettableConstant> constants = find_settable_constants(shader);
  std::string arguments;
  for (const auto& [id, text] : parse_defaults(pairs)) {
    const auto found = std::ranges::find(constants, id, &SettableConstant::spec_id);
    if (found == constants.end()) continue;  // silently, as in spirv-opt
    const std::string value = sheen_spelling(shader, found->constant, text);
    if (value.find_first_of(",()") != std::string::npos) fail("'{}' is not a value", text);
    arguments += formatted("{}{}={}", arguments.empty() ? "" : ",", id, value);
  }
  return formatted("set-spec-defaults({})", arguments);
}

}  // namespace sheen::spirv_opt

#include "passes/specialize/values.h"

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>

#include "ir/annotations.h"
#include "ir/constants.h"
#include "ir/eval/constant.h"
#include "ir/grammar.h"
#include "ir/text/numbers.h"
#include "ir/types.h"
#include "support/error.h"
#include "support/parse_number.h"

namespace sheen {
namespace {

std::optional<uint64_t> parse_value(const Shader& shader, Id type, std::string_view text) {
  if (const std::optional<text::NumberType> number = text::number_type(shader[type]))
    return text::parse_number(*number, text);
  if (text == "true" || text == "1") return 1;
  if (text == "false" || text == "0") return 0;
  return std::nullopt;
}

std::string describe_values(const Shader& shader, Id type) {
  if (is_bool(shader, type)) return "true or false";
  if (shader.contents(type).any(Content::Exotic)) return "a float that is given by its bits, in hexadecimal";
  const char* whole = is_signed(shader, type) ? "a signed integer" : "an unsigned integer";
  return formatted("{} of {} bits", is_float(shader, type) ? "a float" : whole, bit_width(shader, type));
}

std::string list_constants(const Shader& shader, std::span<const SettableConstant> constants) {
  std::set<std::pair<uint32_t, std::string_view>> sorted;
  for (const auto& [constant, spec_id] : constants) sorted.emplace(spec_id, name_of(shader, constant));
  std::string list;
  for (const auto& [spec_id, name] : sorted) {
    list += list.empty() ? "" : ", ";
    list += name.empty() ? formatted("{}", spec_id) : formatted("{} ({})", name, spec_id);
  }
  return list.empty() ? "none" : list;
}

}  // namespace

std::vector<SettableConstant> find_settable_constants(const Shader& shader) {
  std::vector<SettableConstant> constants;
  for (const Id id : shader.globals) {
    if (!is_scalar_spec_constant(shader.op(id))) continue;
    if (const std::optional<uint32_t> spec_id = decoration_value(shader, id, spv::Decoration::SpecId))
      constants.push_back({id, *spec_id});
  }
  return constants;
}

std::string list_constants_behind(const Shader& shader, Id constant) {
  SideTable<bool> is_behind;
  for (std::vector<Id> pending{constant}; !pending.empty();) {
    const Id id = take_last(pending);
    if (!std::exchange(is_behind[id], true)) std::ranges::copy(shader[id].operands(), std::back_inserter(pending));
  }
  std::vector<SettableConstant> constants = find_settable_constants(shader);
  std::erase_if(constants, [&](const SettableConstant& each) { return !is_behind.get(each.constant); });
  return list_constants(shader, constants);
}

std::vector<SpecBits> parse_spec_values(std::string_view path, const Shader& shader,
                                        std::span<const SettableConstant> constants, std::span<const SpecValue> values,
                                        std::vector<Diagnostic>& warnings) {
  std::vector<SpecBits> parsed;
  for (const auto& [key, text] : values) {
    const std::optional<uint32_t> given_id = parse_integer<uint32_t>(key);
    const SettableConstant* found = nullptr;
    std::optional<uint64_t> bits;
    for (const SettableConstant& candidate : constants) {
      if (given_id ? candidate.spec_id != *given_id : key.empty() || name_of(shader, candidate.constant) != key)
        continue;
      if (found && found->spec_id != candidate.spec_id)
        fail("the specialisation constants {} and {} are both named '{}'; give an id", found->spec_id,
             candidate.spec_id, key);
      found = &candidate;
      if (!bits) bits = parse_value(shader, shader.type_of(candidate.constant), text);
    }
    if (!found) {
      std::string message = formatted("there is no specialisation constant '{}'; the shader has {}", key,
                                      list_constants(shader, constants));
      if (!given_id) fail("{}", message);
      warnings.push_back({.severity = Severity::Warning, .file = std::string(path), .message = std::move(message)});
      continue;
    }
    if (!bits) {
      fail("the specialisation constant '{}' is {}, so it cannot be '{}'", key,
           describe_values(shader, shader.type_of(found->constant)), text);
    }
    parsed.push_back({found->spec_id, *bits});
  }
  return parsed;
}

std::optional<uint64_t> find_bits(std::span<const SpecBits> values, uint32_t spec_id) {
  for (size_t index = values.size(); index-- > 0;) {
    if (values[index].id == spec_id) return values[index].bits;
  }
  return std::nullopt;
}

Id default_value(Shader& shader, const Inst& constant, Id type, Ids operands, Flags flags) {
  switch (constant.op) {
    case Op::SpecConstant: return shader.intern(Op::Constant, type, {}, constant.literals());
    case Op::SpecConstantTrue: return bool_constant(shader, true);
    case Op::SpecConstantFalse: return bool_constant(shader, false);
    case Op::SpecConstantComposite:
      return are_known(shader, operands) ? composite_constant(shader, type, operands) : Id{};
    case Op::SpecConstantOp:
      return evaluate_partly(shader, *find_op(OpSet::Core, constant.literal(0)), type, operands,
                             constant.literals().subspan(1), flags);
    default: return {};
  }
}

SideTable<Id> default_values(Shader& shader) {
  SideTable<Id> defaults;
  for (const Id id : std::vector(shader.globals)) {
    SmallVector<Id> values;
    for (const Id operand : shader[id].operands()) values.push_back(defaults.get(operand));
    if (is_known_constant(shader, id)) {
      defaults[id] = id;
    } else if (std::ranges::count(values, Id{}) == 0) {
      defaults[id] = default_value(shader, shader[id], shader.type_of(id), values);
    }
  }
  return defaults;
}

bool set_spec_defaults(Shader& shader, std::span<const SpecBits> values) {
  bool progress = false;
  for (const auto& [constant, spec_id] : find_settable_constants(shader)) {
    const std::optional<uint64_t> bits = find_bits(values, spec_id);
    if (!bits) continue;
    progress = true;
    if (shader.op(constant) == Op::SpecConstant)
      shader.set_literals(constant, shader[constant_of(shader, shader.type_of(constant), *bits)].literals());
    else
      shader[constant].op = *bits != 0 ? Op::SpecConstantTrue : Op::SpecConstantFalse;
  }
  return progress;
}

}  // namespace sheen

#include "glsl/builtins/table.h"

#include "glsl/builtins/builtins.h"

namespace sheen::glsl {
namespace {
namespace tables {

struct FunctionEntry {
  uint16_t name;
  uint16_t first;
  uint16_t count;
};

template <class Enum>
constexpr uint32_t word(Enum value) {
  return static_cast<uint32_t>(value);
}

#include "generated/builtin_tables.inc"

}  // namespace tables
}  // namespace

std::span<const RecipeOperand> Recipe::ids() const { return {tables::operands + first_operand, id_count}; }
std::span<const RecipeOperand> Recipe::literals() const {
  return {tables::operands + first_operand + id_count, literal_count};
}

std::string_view Overload::name() const { return builtin_text(name_offset); }
const BuiltinParameter& Overload::result() const { return tables::parameters[tables::signatures[signature]]; }
const BuiltinParameter& Overload::parameter(size_t index) const {
  return tables::parameters[tables::signatures[signature + std::min<size_t>(index + 1, parameter_count)]];
}
const Section& Overload::section() const { return tables::sections[section_index]; }
const Recipe& Overload::recipe() const { return tables::recipes[recipe_index]; }

bool Overload::takes(size_t argument_count) const {
  if (argument_count <= parameter_count) return argument_count == parameter_count;
  return parameter(parameter_count).role == Role::Rest;
}

int Overload::find(Role role) const {
  for (int index = 0; index < parameter_count; ++index) {
    if (parameter(index).role == role) return index;
  }
  return -1;
}

std::span<const Overload> all_overloads() { return tables::overloads; }

std::span<const Overload> overloads_named(std::string_view name) {
  const auto spelling = [](const tables::FunctionEntry& entry) { return builtin_text(entry.name); };
  const auto found = std::ranges::lower_bound(tables::functions, name, {}, spelling);
  if (found == std::end(tables::functions) || spelling(*found) != name) return {};
  return all_overloads().subspan(found->first, found->count);
}

std::string_view builtin_text(uint16_t offset) { return tables::texts + offset; }

bool is_builtin_function(std::string_view name) { return !overloads_named(name).empty(); }

std::vector<std::string_view> builtin_function_names() {
  std::vector<std::string_view> names;
  for (const tables::FunctionEntry& entry : tables::functions) names.push_back(builtin_text(entry.name));
  return names;
}

}  // namespace sheen::glsl

#include "random/glsl_types.h"

#include <algorithm>
#include <deque>

#include "support/error.h"

namespace sheen::test {
namespace {

constexpr std::string_view kinds = "biufIU";

const GlslType& find(const std::deque<GlslType>& types, std::string_view name) {
  const auto found = std::ranges::find(types, name, &GlslType::name);
  if (found == types.end()) fail("the generator has no type {}", name);
  return *found;
}

std::deque<GlslType> make_types() {
  std::deque<GlslType> types;
  const auto repeat = [&](std::string name, Shape shape, const GlslType& part, size_t count) {
    types.push_back({std::move(name), shape, shape == Shape::Array ? '\0' : part.kind, {count, &part}});
  };
  const auto array = [&](const char* element, size_t count) {
    std::string name = element;
    name.insert(std::min(name.find('['), name.size()), formatted("[{}]", count));
    repeat(name, Shape::Array, find(types, element), count);
  };
  const auto structure = [&](const char* name, std::initializer_list<const char*> members) {
    types.push_back({name, Shape::Struct});
    for (const char* member : members) types.back().parts.push_back(&find(types, member));
  };

  const char* const scalars[] = {"bool", "int", "uint", "float", "int64_t", "uint64_t"};
  const char* const prefixes[] = {"b", "i", "u", "", "i64", "u64"};
  for (size_t index = 0; index < kinds.size(); ++index) {
    const GlslType& scalar = types.emplace_back(GlslType{scalars[index], Shape::Scalar, kinds[index]});
    for (size_t lanes = 2; lanes <= 4; ++lanes)
      repeat(formatted("{}vec{}", prefixes[index], lanes), Shape::Vector, scalar, lanes);
  }
  repeat("mat2", Shape::Matrix, find(types, "vec2"), 2);
  repeat("mat3", Shape::Matrix, find(types, "vec3"), 3);
  array("uint", 4);
  array("uint", 16);
  array("int", 3);
  array("int[3]", 2);
  array("float", 3);
  array("uvec4", 4);
  structure("Pair", {"ivec2", "int", "uint"});
  array("Pair", 2);
  structure("Slot", {"uint[4]", "uvec4", "Pair[2]"});  // fills slot_words
  structure("Mixed", {"vec3", "bool", "int[3]", "Pair"});
  return types;
}

const std::deque<GlslType>& all_types() {
  static const std::deque<GlslType> types = make_types();
  return types;
}

}  // namespace

bool GlslType::holds(const GlslType& part) const {
  if (this == &part) return true;
  if (shape == Shape::Vector) return kind == part.kind && part.shape <= Shape::Vector && part.lanes() <= lanes();
  if (shape != Shape::Struct) return !parts.empty() && parts[0]->holds(part);
  return std::ranges::any_of(parts, [&](const GlslType* member) { return member->holds(part); });
}

const GlslType& glsl_type(std::string_view name) { return find(all_types(), name); }

const GlslType& glsl_type(char kind, size_t lanes) { return all_types()[4 * kinds.find(kind) + lanes - 1]; }

std::string struct_declarations() {
  std::string text;
  for (const GlslType& type : all_types()) {
    if (type.shape != Shape::Struct) continue;
    text += formatted("struct {} {{", type.name);
    for (size_t index = 0; index < type.parts.size(); ++index)
      text += formatted(" {} m{};", type.parts[index]->name, index);
    text += " };\n";
  }
  return text;
}

}  // namespace sheen::test

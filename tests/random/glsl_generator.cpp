// A program's globals and functions.
#include "random/glsl_generator.h"

#include <algorithm>

#include "support/format.h"

namespace sheen::test {
namespace {

constexpr const char* extensions = R"(#version 460
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
)";

constexpr const char* workgroup_declarations = R"(#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_vote : require
layout(local_size_x = 16) in;
shared uint tile[17], total;
shared Pair pairs[16];
)";

// Programs see only copies of the specialisation constant: glslang makes invalid code of some expressions of one.
constexpr const char* buffers = R"(layout(binding = 0) INPUT buffer Inputs { Slot inputs[]; };
layout(binding = 1) buffer Slots { Slot slots[]; };
layout(binding = 2) SHARED buffer Words { uint words[][16]; };
layout(binding = 3) buffer Quads { uvec4 quads[][4]; };
layout(binding = 4) uniform Table { Slot table[2]; };
layout(constant_id = 0) const uint given = 1u;
uint special = given, derived = given * 2u + 1u;
uint carry = 0u;
)";

constexpr const char* palette_types[] = {
    "uint",  "int",   "int",   "float",   "float",   "bool",    "int64_t", "uint64_t",  "uvec4",    "uvec4",
    "uvec3", "uvec2", "ivec2", "ivec4",   "vec2",    "vec3",    "vec4",    "bvec3",     "u64vec2",  "mat2",
    "mat3",  "Pair",  "Slot",  "Pair[2]", "uint[4]", "uint[4]", "int[3]",  "int[2][3]", "float[3]", "Mixed",
};

}  // namespace

GlslGenerator::GlslGenerator(uint64_t seed, GlslDialect dialect) : random_(seed), dialect_(std::move(dialect)) {
  palette_ = {&glsl_type('u', 1)};
  for (uint32_t count = random_.between(1, 4); count > 0; --count)
    palette_.push_back(&glsl_type(random_.pick(palette_types)));
  add_statement_kinds();
  if (dialect_.language) add_language_kinds();
}

Node GlslGenerator::program() {
  const bool has_barriers = dialect_.workgroup && random_.percent(35);
  const std::string macros =
      formatted("#define id {}\n#define INPUT readonly{}\n#define SHARED{}\n", dialect_.invocation,
                random_.percent(50) ? " restrict" : "", has_barriers ? " coherent" : "");
  Node node{.text = formatted("{}{}{}{}{}{}$*", extensions, macros, struct_declarations(), dialect_.declarations,
                              dialect_.workgroup ? workgroup_declarations : "", buffers)};
  node.add('*', globals());
  for (uint32_t count = random_.below(4); count > 0; --count) node.add('*', function());

  result_ = nullptr;
  context_ = {.may_return = !has_barriers, .uniform = has_barriers, .convergent = dialect_.workgroup};
  Node main{.text = formatted("void main() {{\n{}$A$Bwords[id][15] ^= hash + carry;\n}}\n",
                              dialect_.workgroup ? "pairs[id] = inputs[id].m2[1];\n" : "")};
  main.add('A', body(random_.between(4, 16)));
  Node observations = statement_list();
  for (const Variable& variable : variables_) {
    const bool is_private = variable.writable && (variable.name[0] == 'v' || variable.name == "pairs[id]");
    if (is_private && random_.percent(75)) observations.add('*', observation(variable));
  }
  main.add('B', std::move(observations));
  node.add('*', std::move(main));
  return node;
}

Node GlslGenerator::globals() {
  variables_ = {{"special", &glsl_type("uint"), false},         {"inputs[16]", &glsl_type("Slot"), false},
                {"table[1]", &glsl_type("Slot"), false},        {"table[id & 1u]", &glsl_type("Slot"), false},
                {"words[id]", &glsl_type("uint[16]")},          {"quads[id]", &glsl_type("uvec4[4]")},
                {"id", &glsl_type("uint"), false, invocations}, {"slots[id]", &glsl_type("Slot")},
                {"inputs[id]", &glsl_type("Slot"), false}};
  if (random_.percent(30)) variables_[0].name = "derived";
  if (dialect_.workgroup && random_.percent(40)) variables_.push_back({"pairs[id]", &glsl_type("Pair")});
  Node list{.text = "$*"};
  for (uint32_t count = random_.below(3); count > 0; --count) {
    const GlslType& type = any_type();
    variables_.push_back({new_name(), &type, random_.percent(75)});
    const Variable& variable = variables_.back();
    list.add('*', statement(formatted("{}$T {} = $k;\n", variable.writable ? "" : "const ", variable.name), type));
  }
  return list;
}

Node GlslGenerator::function() {
  const size_t first_variable = variables_.size();
  Function function{formatted("f{}", functions_.size()), &any_type()};
  function.convergent = dialect_.workgroup && random_.percent(25);
  std::string parameters;
  std::string start;
  for (uint32_t count = random_.below(4); count > 0; --count) {
    constexpr const char* qualifiers[] = {"", "", "const ", "inout ", "inout ", "out "};
    const std::string_view qualifier = random_.pick(qualifiers);
    const Variable parameter{new_name(), &any_type(), qualifier != "const "};
    parameters +=
        formatted("{}{}{} {}", parameters.empty() ? "" : ", ", qualifier, parameter.type->name, parameter.name);
    if (qualifier == "out ") start += formatted("{} = {};\n", parameter.name, literal(*parameter.type));
    variables_.push_back(parameter);
    function.parameters.push_back({parameter.name, parameter.type, qualifier.ends_with("out ")});
  }
  result_ = function.result;
  context_ = {.depth = 1, .may_return = true, .convergent = function.convergent};
  most_repeats_ = 1;
  Node node{.sort = "function"};
  node.add('A', body(random_.between(1, 6)));
  node.add('B', return_statement());
  end_scope(first_variable);
  function.repeats = most_repeats_;
  // A twin is there to be merged, unless the two differ in a case's value.
  const bool has_twin = random_.percent(20);
  for (uint32_t copies = has_twin ? 2 : 1; copies > 0; --copies) {
    const std::string mark =
        has_twin ? formatted("switch (id) {{\ncase {}u:\ncarry += 5u;\n}}\n", random_.below(2)) : "";
    function.name = formatted("f{}", functions_.size());
    node.text += formatted("{} {}({}) {{\n{}{}$A$B}}\n", result_->name, function.name, parameters, start, mark);
    functions_.push_back(function);
  }
  return node;
}

// `hash` gathers the values of variables as their scopes end.
Node GlslGenerator::body(uint32_t statement_count) {
  statements_left_ = statement_count;
  Node node{.text = "uint hash = 0u;\n$*"};
  const size_t first_variable = variables_.size();
  for (const GlslType* type : palette_) {
    if (random_.percent(in_main() ? 90 : 30)) node.add('*', declaration(*type));
  }
  const size_t end_variable = variables_.size();
  node.add('*', statements(statement_count));
  for (size_t index = first_variable; index < end_variable && !in_main(); ++index)
    node.add('*', observation(variables_[index]));
  if (in_main()) variables_.resize(end_variable);
  return node;
}

// Expressions of the outer scope's variables stay, to be repeated after the block or in its other arm.
void GlslGenerator::end_scope(size_t first_variable) {
  if (first_variable == variables_.size()) return;
  std::erase_if(expressions_, [&](const Node& expression) {
    const std::string text = render(expression);
    return std::any_of(variables_.begin() + static_cast<ptrdiff_t>(first_variable), variables_.end(),
                       [&](const Variable& variable) { return text.find(variable.name) != std::string::npos; });
  });
  variables_.resize(first_variable);
}

}  // namespace sheen::test

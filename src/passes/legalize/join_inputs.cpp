// glslang gives each element of an HLSL array of inputs a variable of its own. This makes the array again.
#include <algorithm>

#include "ir/annotations.h"
#include "ir/builder.h"
#include "ir/constants.h"
#include "ir/walk.h"
#include "passes/edit/declarations.h"
#include "passes/legalize/legalize.h"

namespace sheen {
namespace {

using spv::Decoration;

// Whether `second` has each decoration of `first`, its location aside.
bool is_decorated_like(const Shader& shader, Id first, Id second) {
  for (const Id id : annotations_of(shader, first)) {
    if (is_name(shader.op(id)) || decoration_of(shader[id]) == Decoration::Location) continue;
    const Id twin = find_decoration(shader, second, decoration_of(shader[id]));
    if (!twin || !std::ranges::equal(shader[id].literals(), shader[twin].literals())) return false;
  }
  return true;
}

bool lie_like_an_array(const Shader& shader, Ids inputs) {
  const Id first = inputs[0];
  const Id type = held_type(shader, first);
  const std::optional<uint32_t> start = decoration_value(shader, first, Decoration::Location);
  if (!start || !is_float(shader, type) || bit_width(shader, type) > 32) return false;
  for (uint32_t location = *start; const Id input : inputs) {
    if (shader.op(input) != Op::Variable || shader.type_of(input) != shader.type_of(first) ||
        shader[input].flags != shader[first].flags ||
        decoration_value(shader, input, Decoration::Location) != location++ ||
        !is_decorated_like(shader, first, input) || !is_decorated_like(shader, input, first))
      return false;
  }
  return true;
}

}  // namespace

Id join_inputs(Shader& shader, Ids inputs) {
  const Id first = inputs[0];
  if (shader.entry_points.size() != 1 || mode_of(shader, first) != Mode::Input || !lie_like_an_array(shader, inputs))
    return {};
  const Id length = uint_constant(shader, static_cast<uint32_t>(inputs.size()));
  const Id array =
      add_global_variable(shader, Mode::Input, shader.intern(Op::TypeArray, {}, {held_type(shader, first), length}));
  shader[array].flags = shader[first].flags;
  copy_annotations(shader, first, array);
  if (const std::string name(name_of(shader, first)); name.ends_with("[0]"))
    set_name(shader, array, name.substr(0, name.rfind('[')));
  for_each_in_shader(shader, [&](Id id) {
    if (shader[id].has(Trait::Weak)) return;
    for (Id& operand : shader[id].operands()) {
      const auto index = static_cast<uint32_t>(std::ranges::find(inputs, operand) - inputs.begin());
      if (index == inputs.size()) continue;
      Builder builder(shader, construct_of(shader, id));
      operand = builder.access_chain(array, {uint_constant(shader, index)});
    }
  });
  for (const Id input : inputs) shader.remove(input);
  return array;
}

}  // namespace sheen

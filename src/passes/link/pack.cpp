// Moves scalar and vector varyings together, the widest first, each into the first location that has room. Only their
// decorations change.
#include <algorithm>
#include <map>
#include <tuple>

#include "ir/annotations.h"
#include "passes/link/boundary.h"

namespace sheen::linking {
namespace {

// What the varyings in one location must have in common.
using Sort = std::tuple<Id, Qualifiers, Qualifiers>;

struct Row {
  Sort sort;
  uint32_t used = 0;
};

void move_leaf(const Varyings& varyings, const Leaf& leaf, uint32_t location, uint32_t component) {
  Shader& shader = varyings.shader;
  const Id variable = varyings.all[leaf.varying].variable;
  shader[find_decoration(shader, variable, spv::Decoration::Location)].literals()[1] = location;
  if (const Id old = find_decoration(shader, variable, spv::Decoration::Component))
    shader[old].literals()[1] = component;
  else if (component != 0)
    decorate(shader, variable, spv::Decoration::Component, {component});
}

}  // namespace

void pack_locations(const Boundary& boundary) {
  const Varyings& outputs = boundary.outputs;
  const Varyings& inputs = boundary.inputs;
  std::map<const Leaf*, const Leaf*> partners;
  for (const auto& [output, input] : boundary.matches) {
    partners[&output] = &input;
    partners[&input] = &output;
  }
  const auto is_free = [](const Varyings& side, const Leaf& leaf) {
    return side.all[leaf.varying].is_plain && !side.all[leaf.varying].is_kept;
  };
  const auto moves = [&](const Leaf& output) {
    return is_free(outputs, output) && (!partners[&output] || is_free(inputs, *partners[&output]));
  };

  std::map<uint32_t, Row> rows;
  const auto fill = [&](uint32_t location, uint32_t components) {
    for (uint32_t row = 0; row * 4 < components; ++row) rows[location + row].used = 4;
  };
  std::vector<const Leaf*> moving;
  for (const Leaf& output : outputs.leaves) {
    if (moves(output))
      moving.push_back(&output);
    else
      fill(output.location, components_of(outputs.shader, output));
  }
  for (const Leaf& input : inputs.leaves) {
    if (!partners[&input]) fill(input.location, components_of(inputs.shader, input));
  }

  std::ranges::stable_sort(moving, std::greater(),
                           [&](const Leaf* leaf) { return components_of(outputs.shader, *leaf); });
  for (const Leaf* output : moving) {
    const Leaf* input = partners[output];
    const Sort sort{scalar_type(outputs.shader, output->type), output->qualifiers, input ? input->qualifiers : 0};
    const uint32_t size = components_of(outputs.shader, *output);
    const auto has_room = [&](uint32_t location) {
      const Row& row = rows[location];
      if (size > 4) return row.used == 0 && rows[location + 1].used == 0;
      return row.used == 0 || (row.sort == sort && row.used + size <= 4);
    };
    uint32_t location = 0;
    while (!has_room(location)) ++location;
    const uint32_t component = rows[location].used;
    move_leaf(outputs, *output, location, component);
    if (input) move_leaf(inputs, *input, location, component);
    rows[location] = {sort, component + size};
    if (size > 4) fill(location, size);
  }
}

}  // namespace sheen::linking

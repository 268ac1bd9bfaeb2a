#include "passes/link/boundary.h"

#include <algorithm>
#include <map>

namespace sheen::linking {
namespace {

constexpr Qualifiers per_patch = qualifier(spv::Decoration::Patch);
constexpr Qualifiers rates = per_patch | qualifier(spv::Decoration::PerPrimitiveEXT);

// Some compilers number the locations of patches apart from those of vertices.
using Slot = std::pair<bool, uint64_t>;

Slot slot_of(const Leaf& leaf) { return {leaf.qualifiers & per_patch, uint64_t{leaf.location} * 4 + leaf.component}; }

std::map<Slot, const Leaf*> leaves_by_slot(const Varyings& varyings) {
  std::map<Slot, const Leaf*> slots;
  for (const Leaf& leaf : varyings.leaves) {
    Slot slot = slot_of(leaf);
    for (uint32_t count = components_of(varyings.shader, leaf); count-- > 0; ++slot.second) {
      const auto [other, is_new] = slots.emplace(slot, &leaf);
      if (is_new) continue;
      throw StageError(varyings.stage,
                       formatted("{} overlaps {}", varyings.describe(leaf), varyings.describe(*other->second)));
    }
  }
  return slots;
}

bool fits(const Shader& producer, const Leaf& output, const Shader& consumer, const Leaf& input) {
  const Inst& given = producer[scalar_type(producer, output.type)];
  const Inst& taken = consumer[scalar_type(consumer, input.type)];
  return given.op == taken.op && std::ranges::equal(given.literals(), taken.literals()) &&
         slot_of(output) == slot_of(input) && output.lanes >= input.lanes &&
         (output.qualifiers & rates) == (input.qualifiers & rates);
}

Mismatch missing_output(const Varyings& outputs, const Varyings& inputs, const Leaf& input) {
  Mismatch mismatch{&input, nullptr, formatted("{} has no output in {}", inputs.describe(input), outputs.stage.path)};
  const auto likely = std::ranges::find_if(outputs.leaves, [&](const Leaf& output) {
    return output.location == input.location || (!input.name.empty() && output.name == input.name);
  });
  if (likely == outputs.leaves.end()) return mismatch;
  mismatch.output = &*likely;
  mismatch.message += formatted(", which has {}", outputs.describe(*likely));
  return mismatch;
}

}  // namespace

Boundary::Boundary(Stage& producer, Stage& consumer)
    : Boundary(producer, consumer, [&](const Mismatch& mismatch) { throw StageError(consumer, mismatch.message); }) {}

Boundary::Boundary(Stage& producer, Stage& consumer, const std::function<void(const Mismatch&)>& report)
    : outputs(producer, Mode::Output), inputs(consumer, Mode::Input) {
  const std::map<Slot, const Leaf*> given = leaves_by_slot(outputs);
  for (const auto& [slot, input] : leaves_by_slot(inputs)) {
    const auto output = given.find(slot);
    if (output == given.end()) {
      const std::span<const Scalar> lanes = std::span(inputs.scalars).subspan(input->first, input->lanes);
      if (std::ranges::any_of(lanes, &Scalar::is_read)) report(missing_output(outputs, inputs, *input));
    } else if (!fits(producer.shader, *output->second, consumer.shader, *input)) {
      report({input, output->second,
              formatted("{} does not match {} of {}", inputs.describe(*input), outputs.describe(*output->second),
                        producer.path)});
    } else if (slot == slot_of(*input) && is_needed(inputs.all[input->varying])) {
      matches.push_back({*output->second, *input});
    }
  }
}

}  // namespace sheen::linking

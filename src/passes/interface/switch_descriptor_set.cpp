#include "ir/annotations.h"
#include "passes/interface/interface.h"

namespace sheen {

bool switch_descriptor_set(Shader& shader, DescriptorSetMove move) {
  bool progress = false;
  for (const Id id : shader.globals) {
    if (move.from == move.to || decoration_value(shader, id, spv::Decoration::DescriptorSet) != move.from) continue;
    shader[find_decoration(shader, id, spv::Decoration::DescriptorSet)].literals()[1] = move.to;
    progress = true;
  }
  return progress;
}

}  // namespace sheen

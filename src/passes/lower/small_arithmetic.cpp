// A module may hold 8- and 16-bit numbers only to load, store and convert them, and then no pass may take their vectors
// apart. This declares the capabilities that allow it.
#include "ir/preamble.h"
#include "passes/lower/lowerings.h"

namespace sheen {

bool allow_small_arithmetic(PassContext& context) {
  Shader& shader = context.shader;
  Contents held;
  for (const Id id : shader.globals) held |= shader.contents(id);
  bool progress = false;
  if (held.any(Content::Int8)) progress |= add_capability(shader, spv::Capability::Int8);
  if (held.any(Content::Int16)) progress |= add_capability(shader, spv::Capability::Int16);
  if (held.any(Content::Float16)) progress |= add_capability(shader, spv::Capability::Float16);
  return progress;
}

}  // namespace sheen

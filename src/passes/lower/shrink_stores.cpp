// Leaves out of a store the undefined components at either end, and out of an image write those that the format lacks.
#include "ir/image_formats.h"
#include "ir/walk.h"
#include "passes/lower/addresses.h"
#include "passes/lower/lowerings.h"

namespace sheen {
namespace {

Id slice(Math& math, Id vector, uint32_t first, uint32_t end) {
  const Id type = vector_type(math.shader(), scalar_type(math.shader(), math.type_of(vector)), end - first);
  return math.tabulate(type, [&](uint32_t lane) { return math.element(vector, first + lane); });
}

bool shrink_image_write(Shader& shader, Id id) {
  Inst& write = shader[id];
  const uint32_t channels = channel_count(shader[shader.type_of(image_of(write))]);
  if (channels >= lane_count(shader, shader.type_of(written_texel(write)))) return false;
  Math math(shader, id);
  written_texel(write) = slice(math, written_texel(write), 0, channels);
  return true;
}

bool shrink_store(Shader& shader, Id id) {
  Inst& store = shader[id];
  Id& value = store.operands().back();
  if (is_volatile_access(store)) return false;
  if (is_undef(shader, value)) {
    shader.remove(id);
    return true;
  }
  const std::span<const Id> lanes = shader[value].operands();
  const Id type = shader.type_of(value);
  if (!has_known_elements(shader, value) || lanes.size() != lane_count(shader, type)) return false;
  uint32_t first = 0;
  auto end = static_cast<uint32_t>(lanes.size());
  while (first < end && is_undef(shader, lanes[first])) ++first;
  while (first < end && is_undef(shader, lanes[end - 1])) --end;
  if (end - first == lanes.size()) return false;
  if (first == end) {
    shader.remove(id);
    return true;
  }
  Math math(shader, id);
  value = slice(math, value, first, end);
  if (store.op == Op::StoreMemory) {
    const MemoryAccess access = advanced(memory_access(store), first * bit_width(shader, type) / 8);
    store.literals()[1] = access.base;
    store.literals()[2] = access.alignment;
  } else {
    store.literals()[1] += first * (bit_width(shader, type) == 64 ? 2 : 1);
  }
  return true;
}

}  // namespace

bool shrink_stores(PassContext& context, Id function) {
  Shader& shader = context.shader;
  return change_each(shader, function, [&](Id id) {
    const Op op = shader.op(id);
    if (op == Op::ImageWrite) return shrink_image_write(shader, id);
    return (op == Op::StoreMemory || op == Op::StoreOutput || op == Op::StoreBuiltIn) && shrink_store(shader, id);
  });
}

}  // namespace sheen

// Vulkan has no arrays of arrays of descriptors. Each becomes one array, row after row, with the same binding.
#include <algorithm>
#include <vector>

#include "analysis/memory.h"
#include "analysis/resources.h"
#include "ir/annotations.h"
#include "ir/walk.h"
#include "passes/edit/math.h"
#include "passes/edit/stale_types.h"
#include "passes/legalize/illegal.h"
#include "passes/legalize/legalize.h"

namespace sheen {
namespace {

// Only the outermost may be unknown, and the product must fit in an index.
bool has_usable_lengths(const Shader& shader, Ids lengths) {
  uint64_t product = 1;
  for (size_t level = lengths[0] ? 0 : 1; level < lengths.size(); ++level) {
    const Id length = lengths[level];
    if (!length || bit_width(shader, shader.type_of(length)) != 32) return false;
    product *= scalar_bits(shader, length).value_or(1);
    if (product > INT32_MAX) return false;
  }
  return true;
}

void flatten_chain(Shader& shader, Id chain, Id variable, Ids lengths) {
  const DerefPath path(shader, chain);
  Flags flags;
  for (Id link = chain; link != variable; link = base_of(shader[link])) flags |= shader[link].flags;
  Math math(shader, chain);
  Id index;
  for (size_t level = 0; level < lengths.size(); ++level) {
    flags |= shader[path.indices[level]].flags;
    if (index) index = math.times(index, math.bitcast(math.word_type(), lengths[level]));
    index = math.plus(index, math.resize(math.word_type(), path.indices[level], true));
  }
  shader[chain].flags |= flags & Flag::NonUniform;
  if (!shader.is_global(index)) shader[index].flags |= flags & Flag::NonUniform;
  SmallVector<Id> operands{variable, index};
  operands.append(Ids(path.indices).subspan(lengths.size()));
  shader.set_operands(chain, operands);
}

Id flat_array_type(Shader& shader, Id element, Ids lengths) {
  if (!lengths[0]) return shader.intern(Op::TypeRuntimeArray, {}, {element});
  Id product = lengths[0];
  for (size_t level = 1; level < lengths.size(); ++level) {
    const Id length = lengths[level];
    const std::optional<uint32_t> left = constant_index(shader, product);
    const std::optional<uint32_t> right = constant_index(shader, length);
    product = left && right ? uint_constant(shader, *left * *right)
                            : shader.add_global(Op::SpecConstantOp, word_type(shader), {product, length},
                                                {static_cast<uint32_t>(spv::Op::OpIMul)});
  }
  return shader.intern(Op::TypeArray, {}, {element, product});
}

// Fails if anything but a further chain uses the whole array or a row of it.
bool flatten_descriptor(Shader& shader, Id variable) {
  std::vector<Id> lengths;  // outermost first; none for a run-time array
  Id element = held_type(shader, variable);
  for (; is_array(shader, element); element = shader[element].operand(0))
    lengths.push_back(shader.op(element) == Op::TypeArray ? shader[element].operand(1) : Id{});
  if (!has_usable_lengths(shader, lengths)) return false;
  std::vector<Id> partial;
  std::vector<Id> completing;
  SideTable<size_t> missing;  // by deref, the indices that it lacks to name one descriptor
  missing[variable] = lengths.size();
  bool escapes = false;
  for_each_in_shader(shader, [&](Id id) {
    const Inst& inst = shader[id];
    if (inst.has(Trait::Weak) || std::ranges::none_of(inst.operands(), [&](Id used) { return missing.get(used); }))
      return;
    escapes |= !is_access_chain(inst.op);
    const size_t wanted = missing.get(inst.operand(0));
    missing[id] = wanted - std::min(wanted, inst.operands().size() - 1);
    (missing[id] == 0 ? completing : partial).push_back(id);
  });
  if (escapes) return false;
  for (const Id chain : completing) flatten_chain(shader, chain, variable, lengths);
  for (const Id chain : partial) shader.remove(chain);
  retype_variable(shader, variable, flat_array_type(shader, element, lengths));
  return true;
}

}  // namespace

// OpenGL has such arrays, and gives them a location or no set.
bool is_nested_descriptor_array(const Shader& shader, Id variable) {
  const Id type = held_type(shader, variable);
  if (!is_array(shader, type) || !is_array(shader, shader[type].operand(0))) return false;
  return has_decoration(shader, variable, spv::Decoration::DescriptorSet) &&
         !has_decoration(shader, variable, spv::Decoration::Location) && !is_resource_struct(shader, variable);
}

bool flatten_descriptors(PassContext& context) {
  Shader& shader = context.shader;
  bool progress = false;
  for (const Id variable : global_variables(shader, modes::uniform | modes::storage | modes::handle)) {
    if (is_nested_descriptor_array(shader, variable)) progress |= flatten_descriptor(shader, variable);
  }
  return progress;
}

}  // namespace sheen

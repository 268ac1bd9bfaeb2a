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

class DescriptorFlattener {
 public:
  DescriptorFlattener(Shader& shader, Id variable) : shader_(shader), variable_(variable) {
    for (element_ = held_type(shader, variable); is_array(shader, element_); element_ = shader[element_].operand(0))
      lengths_.push_back(shader.op(element_) == Op::TypeArray ? shader[element_].operand(1) : Id{});
  }

  bool run() {
    if (!has_usable_lengths() || !find_chains()) return false;
    for (const Id chain : completing_) flatten(chain);
    for (const Id chain : partial_) shader_.remove(chain);
    retype_variable(shader_, variable_, flat_type());
    return true;
  }

 private:
  // Only the outermost may be unknown, and the product must fit in an index.
  bool has_usable_lengths() const {
    uint64_t product = 1;
    for (size_t level = lengths_[0] ? 0 : 1; level < lengths_.size(); ++level) {
      const Id length = lengths_[level];
      if (!length || bit_width(shader_, shader_.type_of(length)) != 32) return false;
      product *= scalar_bits(shader_, length).value_or(1);
      if (product > INT32_MAX) return false;
    }
    return true;
  }

  // Fails if anything but a further chain uses the whole array or a row of it.
  bool find_chains() {
    SideTable<size_t> missing;  // by deref, the indices that it lacks to name one descriptor
    missing[variable_] = lengths_.size();
    bool escapes = false;
    for_each_in_shader(shader_, [&](Id id) {
      const Inst& inst = shader_[id];
      if (inst.has(Trait::Weak) || std::ranges::none_of(inst.operands(), [&](Id used) { return missing.get(used); }))
        return;
      escapes |= !is_access_chain(inst.op);
      const size_t wanted = missing.get(inst.operand(0));
      missing[id] = wanted - std::min(wanted, inst.operands().size() - 1);
      (missing[id] == 0 ? completing_ : partial_).push_back(id);
    });
    return !escapes;
  }

  void flatten(Id chain) {
    const DerefPath path(shader_, chain);
    Flags flags;
    for (Id link = chain; link != variable_; link = base_of(shader_[link])) flags |= shader_[link].flags;
    Math math(shader_, chain);
    Id index;
    for (size_t level = 0; level < lengths_.size(); ++level) {
      flags |= shader_[path.indices[level]].flags;
      if (index) index = math.times(index, math.bitcast(math.word_type(), lengths_[level]));
      index = math.plus(index, math.resize(math.word_type(), path.indices[level], true));
    }
    shader_[chain].flags |= flags & Flag::NonUniform;
    if (!shader_.is_global(index)) shader_[index].flags |= flags & Flag::NonUniform;
    SmallVector<Id> operands{variable_, index};
    operands.append(Ids(path.indices).subspan(lengths_.size()));
    shader_.set_operands(chain, operands);
  }

  Id flat_type() {
    if (!lengths_[0]) return shader_.intern(Op::TypeRuntimeArray, {}, {element_});
    Id product = lengths_[0];
    for (size_t level = 1; level < lengths_.size(); ++level) {
      const Id length = lengths_[level];
      const std::optional<uint32_t> left = constant_index(shader_, product);
      const std::optional<uint32_t> right = constant_index(shader_, length);
      product = left && right ? uint_constant(shader_, *left * *right)
                              : shader_.add_global(Op::SpecConstantOp, word_type(shader_), {product, length},
                                                   {static_cast<uint32_t>(spv::Op::OpIMul)});
    }
    return shader_.intern(Op::TypeArray, {}, {element_, product});
  }

  Shader& shader_;
  Id variable_;
  Id element_;
  std::vector<Id> lengths_;  // outermost first; none for a run-time array
  std::vector<Id> partial_;
  std::vector<Id> completing_;
};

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
    if (is_nested_descriptor_array(shader, variable)) progress |= DescriptorFlattener(shader, variable).run();
  }
  return progress;
}

}  // namespace sheen

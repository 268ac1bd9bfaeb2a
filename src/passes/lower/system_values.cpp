// Turns accesses to built-in variables into LoadBuiltIn and StoreBuiltIn, and computes the ids that follow from others.
#include <algorithm>
#include <array>

#include "analysis/resources.h"
#include "ir/annotations.h"
#include "ir/entry_points.h"
#include "ir/walk.h"
#include "passes/edit/declarations.h"
#include "passes/edit/math.h"
#include "passes/lower/lowerings.h"

namespace sheen {
namespace {

using spv::BuiltIn;

// For a shader with one entry point.
class IdDeriver {
 public:
  explicit IdDeriver(Shader& shader) : shader_(shader) {}

  bool run() {
    const auto is_derived = [&](Id variable) {
      return built_in_of(shader_, variable) == BuiltIn::GlobalInvocationId ||
             built_in_of(shader_, variable) == BuiltIn::LocalInvocationIndex;
    };
    if (std::ranges::none_of(global_variables(shader_, modes::input), is_derived)) return false;
    size_ = workgroup_size(shader_, shader_[shader_.entry_points[0]].operand(0));
    if (!size_[0]) return false;
    bool progress = false;
    for_each_in_shader(shader_, [&](Id id) {
      const Inst& inst = shader_[id];
      if (inst.op != Op::LoadBuiltIn || !is_derived(inst.operand(0)) || bit_width(shader_, inst.type) != 32) return;
      Math math(shader_, id);
      const auto component = [&](uint32_t lane) { return global_id(math, inst.literal(1) + lane); };
      const bool is_index = static_cast<BuiltIn>(inst.literal(0)) == BuiltIn::LocalInvocationIndex;
      shader_.replace(id, math.tabulate(inst.type, [&](uint32_t lane) {
        return math.bitcast(scalar_type(shader_, inst.type), is_index ? local_index(math) : component(lane));
      }));
      progress = true;
    });
    return progress;
  }

 private:
  Id size(Math& math, uint32_t axis) const { return math.resize(math.word_type(), size_.at(axis), false); }

  Id load(Math& math, Id& variable, BuiltIn built_in, uint32_t axis) {
    if (!variable) {
      const std::vector<Id> inputs = global_variables(shader_, modes::input);
      const auto found = std::ranges::find_if(inputs, [&](Id id) {
        return built_in_of(shader_, id) == built_in && lists_variable(shader_[shader_.entry_points[0]], id);
      });
      if (found != inputs.end()) {
        variable = *found;
      } else {
        variable = add_global_variable(shader_, Mode::Input, vector_type(shader_, math.word_type(), 3));
        decorate(shader_, variable, spv::Decoration::BuiltIn, {static_cast<uint32_t>(built_in)});
      }
    }
    return math.emit(Op::LoadBuiltIn, math.word_type(), {variable, math.word(0), math.word(0)},
                     {static_cast<uint32_t>(built_in), axis});
  }

  Id local_id(Math& math, uint32_t axis) {
    if (scalar_bits(shader_, size_.at(axis)) == 1U) return math.word(0);
    return load(math, local_ids_, BuiltIn::LocalInvocationId, axis);
  }

  Id global_id(Math& math, uint32_t axis) {
    const Id group = load(math, group_ids_, BuiltIn::WorkgroupId, axis % 3);
    const Id first = math.times(group, size(math, axis % 3));
    return math.plus(first, local_id(math, axis % 3));
  }

  Id local_index(Math& math) {
    Id index = local_id(math, 2);
    for (uint32_t axis = 2; axis-- > 0;) {
      if (scalar_bits(shader_, index) != 0U) index = math.times(index, size(math, axis));
      index = math.plus(index, local_id(math, axis));
    }
    return index;
  }

  Shader& shader_;
  std::array<Id, 3> size_;
  Id local_ids_;
  Id group_ids_;
};

}  // namespace

bool lower_system_values(PassContext& context, const LoweringOptions::SystemValues& options) {
  Shader& shader = context.shader;
  const bool progress = lower_interface_accesses(shader, modes::all, InterfacePlace::Kind::BuiltIn);
  const bool derives = options.derive_ids && shader.entry_points.size() == 1;
  return (derives && IdDeriver(shader).run()) || progress;
}

}  // namespace sheen

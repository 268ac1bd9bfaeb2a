#include "passes/lower/built_in_inputs.h"

#include "analysis/resources.h"
#include "ir/annotations.h"
#include "ir/entry_points.h"
#include "support/error.h"

namespace sheen {

Id BuiltInInputs::find_or_declare(spv::BuiltIn built_in, Id type) {
  std::vector<Id> entry_points = shader_.entry_points;
  if (entry_points.size() > 1) {
    std::erase_if(entry_points, [&](Id id) { return entry_function_of(shader_[id]) != function_; });
    if (entry_points.empty())
      fail("{} needs a built-in, and the module has several entry points; run 'inline' first",
           describe(shader_, function_));
  }
  const std::vector<Id> inputs = global_variables(shader_, modes::input);
  const auto found = std::ranges::find_if(inputs, [&](Id id) {
    return built_in_of(shader_, id) == built_in &&
           (entry_points.empty() || lists_variable(shader_[entry_points[0]], id));
  });
  Id variable = found != inputs.end() ? *found : Id{};
  if (!variable) {
    variable = shader_.add_global(Op::Variable, pointer_type(shader_, Mode::Input, type), {},
                                  {static_cast<uint32_t>(Mode::Input)});
    decorate(shader_, variable, spv::Decoration::BuiltIn, {static_cast<uint32_t>(built_in)});
  }
  for (const Id entry_point : entry_points) {
    if (!lists_variable(shader_[entry_point], variable)) shader_.append_operand(entry_point, variable);
    const auto require = [&](spv::Decoration decoration) {
      if (!has_decoration(shader_, variable, decoration)) decorate(shader_, variable, decoration);
    };
    const spv::ExecutionModel model = model_of(shader_, entry_point);
    if (model == spv::ExecutionModel::Fragment && is_int(shader_, type)) require(spv::Decoration::Flat);
    if (is_ray_stage(model) && !shader_.has_capability(spv::Capability::VulkanMemoryModel))
      require(spv::Decoration::Volatile);
  }
  return variable;
}

Id BuiltInInputs::load(Math& math, spv::BuiltIn built_in, Id type) {
  Id& variable = variables_[built_in];
  if (!variable) variable = find_or_declare(built_in, type);
  const Id value = math.load(variable);
  // An invocation may come back from a shader call in another subgroup.
  const auto traces_rays = [&](Id entry_point) { return is_ray_stage(model_of(shader_, entry_point)); };
  if (shader_.has_capability(spv::Capability::VulkanMemoryModel) &&
      std::ranges::any_of(shader_.entry_points, traces_rays))
    shader_.set_literals(value, {static_cast<uint32_t>(spv::MemoryAccessMask::Volatile)});
  return math.bitcast(type, value);
}

}  // namespace sheen

#include "execute/device/reflection.h"

#include <utility>
#include "analysis/workgroup.h"
#include "execute/device/module_words.h"
#include "execute/interpreter/program.h"
#include "ir/annotations.h"
#include "ir/entry_points.h"
#include "ir/types.h"
#include "ir/walk.h"

namespace sheen::run {

Id requested_entry_point(const Shader& shader, const ComputeShader& source) {
  const std::string& name = source.entry_point;
  const uint32_t model = source.execution_model;
  const bool computes = static_cast<spv::ExecutionModel>(model) == spv::ExecutionModel::GLCompute;
  std::string others;
  for (const Id id : shader.entry_points) {
    const Inst& entry = shader[id];
    if (entry.literal(0) != model) continue;
    const std::string_view own_name = entry_point_name(entry);
    if (own_name == name) return id;
    others += formatted(" '{}'", own_name);
  }
  if (!computes) fail("the module has no entry point '{}' of this stage", name);
  if (others.empty()) fail("the module holds no compute shader");
  fail("the module has no compute entry point '{}'; it has{}", name, others);
}

Reflection::Reflection(const ComputeShader& source, bool takes_scenes)
    : shader(read_module(source.words)),
      constants_(source.constants),
      function_(shader[requested_entry_point(shader, source)].operand(0)) {
  SideTable<bool> used;
  cpu::reachable_functions(shader, function_, used);
  for (const Id id : shader.globals) {
    if (used.get(id) && is_global_variable(shader, id)) add_resource(id, takes_scenes);
  }
}

void Reflection::add_resource(Id variable, bool takes_scenes) {
  const Mode mode = mode_of(shader, variable);
  const bool is_descriptor = mode == Mode::StorageBuffer || mode == Mode::Uniform || mode == Mode::UniformConstant;
  Id type = held_type(shader, variable);
  if (mode == Mode::Workgroup && type) shared_types_.push_back(type);
  if (!is_descriptor && mode != Mode::PushConstant) return;
  if (!type && shader[variable].operands().empty()) fail<Unsupported>("a resource has no type");
  if (!type) type = shader[variable].operand(0);
  if (!is_descriptor) {
    push_constants = type;
    return;
  }
  const auto [set, binding] = binding_of(shader, variable);
  Resource resource{variable, type, set, binding, *descriptor_kind(shader, mode, type)};
  if (is_array(shader, type)) resource.array = std::exchange(resource.type, shader[type].operand(0));
  const bool is_known = resource.kind <= DescriptorKind::InputAttachment ||
                        (takes_scenes && resource.kind == DescriptorKind::AccelerationStructure);
  if (!is_known || (mode == Mode::UniformConstant && is_array(shader, resource.type)))
    fail<Unsupported>("{} is neither a buffer, an image nor a sampler", describe(resource));
  resources.push_back(resource);
}

uint32_t Reflection::value_of(Id constant) const {
  if (shader.op(constant) == Op::Constant) return shader[constant].literal(0);
  std::optional<uint32_t>& value = values_[constant];
  if (!value) value = static_cast<uint32_t>(cpu::specialised_value(shader, constant, constants_));
  return *value;
}

uint64_t Reflection::shared_bytes() const {
  uint64_t total = 0;
  for (const Id type : shared_types_) {
    const uint64_t size = cpu::specialised_size(shader, type, constants_);
    total =
        has_decoration(shader, type, spv::Decoration::Block) ? std::max(total, size) : total + size;  // blocks alias
  }
  return total;
}

std::array<uint32_t, 3> Reflection::workgroup_size() const {
  const std::optional<WorkgroupSize> size = find_workgroup_size(shader, function_);
  if (!size) fail("the shader has no workgroup size");
  const auto length = [&](const WorkgroupSide& side) {
    return side.constant ? static_cast<uint32_t>(cpu::specialised_value(shader, side.constant, constants_, side.lane))
                         : side.length;
  };
  return {length((*size)[0]), length((*size)[1]), length((*size)[2])};
}

uint32_t Reflection::descriptor_count(const Resource& resource) const {
  const bool is_sized = resource.array && shader.op(resource.array) == Op::TypeArray;
  const uint32_t count = is_sized ? value_of(shader[resource.array].operand(1)) : 1;
  if (count == 0) fail("{} is specialised to an array of no descriptors", describe(resource));
  return count;
}

const Inst& Reflection::image_type(const Resource& resource) const {
  const Inst& type = shader[resource.type];
  return type.op == Op::TypeSampledImage ? shader[type.operand(0)] : type;
}

std::string Reflection::describe(const Resource& resource) const {
  std::string_view name = name_of(shader, resource.variable);
  if (name.empty()) name = name_of(shader, resource.type);
  const std::string place = formatted("set {}, binding {}", resource.set, resource.binding);
  return name.empty() ? place : formatted("'{}' ({})", name, place);
}

}  // namespace sheen::run

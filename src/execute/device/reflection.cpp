#include "execute/device/reflection.h"

#include "execute/device/module_words.h"
#include "execute/interpreter/program.h"
#include "ir/annotations.h"
#include "ir/strings.h"
#include "ir/types.h"
#include "ir/walk.h"

namespace sheen::run {
namespace {

SideTable<uint8_t> find_used_ids(const Shader& shader, Id function) {
  SideTable<uint8_t> used;
  for (std::vector<Id> pending{function}; !pending.empty();) {
    const Id current = pending.back();
    pending.pop_back();
    for_each_in_function(shader, current, [&](Id id) {
      if (shader[id].has(Trait::Weak)) return;
      for (const Id operand : shader[id].operands()) {
        if (!used.get(operand) && shader[id].op == Op::FunctionCall && shader.op(operand) == Op::Function) {
          pending.push_back(operand);
        }
        used[operand] = 1;
      }
    });
  }
  return used;
}

std::optional<DescriptorKind> kind_of_handle(const Shader& shader, Id type) {
  if (shader.op(type) == Op::TypeSampler) return DescriptorKind::Sampler;
  const bool combined = shader.op(type) == Op::TypeSampledImage;
  const Inst& image = shader[combined ? shader[type].operand(0) : type];
  if (image.op != Op::TypeImage) return std::nullopt;
  const bool storage = image.literal(4) == 2;
  if (static_cast<spv::Dim>(image.literal(0)) == spv::Dim::Buffer) {
    return storage ? DescriptorKind::StorageTexelBuffer : DescriptorKind::UniformTexelBuffer;
  }
  if (combined) return DescriptorKind::CombinedImageSampler;
  return storage ? DescriptorKind::StorageImage : DescriptorKind::SampledImage;
}

}  // namespace

Id requested_entry_point(const Shader& shader, const ComputeShader& source) {
  const std::string& name = source.entry_point;
  const uint32_t model = source.execution_model;
  const bool computes = static_cast<spv::ExecutionModel>(model) == spv::ExecutionModel::GLCompute;
  std::string others;
  for (const Id id : shader.entry_points) {
    const Inst& entry = shader[id];
    if (entry.literal(0) != model) continue;
    const std::string_view own_name = string_in(entry.literals().subspan(1));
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
  const SideTable<uint8_t> used = find_used_ids(shader, function_);
  for (const Id id : shader.globals) {
    if (used.get(id) && is_global_variable(shader, id)) add_resource(id, takes_scenes);
  }
}

void Reflection::add_resource(Id variable, bool takes_scenes) {
  const Mode mode = mode_of(shader, variable);
  const bool is_descriptor = mode == Mode::StorageBuffer || mode == Mode::Uniform || mode == Mode::UniformConstant;
  Id type = pointee_type(shader, shader.type_of(variable));
  if (mode == Mode::Workgroup && type) shared_types_.push_back(type);
  if (!is_descriptor && mode != Mode::PushConstant) return;
  if (!type && shader[variable].operands().empty()) fail<Unsupported>("a resource has no type");
  if (!type) type = shader[variable].operand(0);
  if (!is_descriptor) {
    push_constants = type;
    return;
  }
  Resource resource{.variable = variable,
                    .type = type,
                    .set = decoration_value(shader, variable, spv::Decoration::DescriptorSet).value_or(0),
                    .binding = decoration_value(shader, variable, spv::Decoration::Binding).value_or(0)};
  if (shader.op(type) == Op::TypeArray || shader.op(type) == Op::TypeRuntimeArray) {
    resource.array = type;
    resource.type = shader[type].operand(0);
  }
  if (takes_scenes && shader.op(resource.type) == Op::TypeAccelerationStructureKHR) {
    resource.kind = DescriptorKind::AccelerationStructure;
  } else if (mode == Mode::UniformConstant) {
    const std::optional<DescriptorKind> kind = kind_of_handle(shader, resource.type);
    if (!kind) fail<Unsupported>("{} is neither a buffer, an image nor a sampler", describe(resource));
    resource.kind = *kind;
  } else if (mode == Mode::Uniform && !has_decoration(shader, resource.type, spv::Decoration::BufferBlock)) {
    resource.kind = DescriptorKind::UniformBuffer;
  }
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
  const auto values_of = [&](std::span<const Id> ids) {
    return std::array{value_of(ids[0]), value_of(ids[1]), value_of(ids[2])};
  };
  for (const Id id : shader.globals) {
    if (!shader[id].has(Trait::Constant) || shader[id].operands().size() != 3) continue;
    const std::optional<uint32_t> built_in = decoration_value(shader, id, spv::Decoration::BuiltIn);
    if (built_in == static_cast<uint32_t>(spv::BuiltIn::WorkgroupSize)) return values_of(shader[id].operands());
  }
  for (const Id id : shader.execution_modes) {
    const Inst& mode = shader[id];
    if (mode.operand(0) != function_) continue;
    const auto kind = static_cast<spv::ExecutionMode>(mode.literal(0));
    if (kind == spv::ExecutionMode::LocalSize) return {mode.literal(1), mode.literal(2), mode.literal(3)};
    if (kind == spv::ExecutionMode::LocalSizeId) return values_of(mode.operands().subspan(1));
  }
  fail("the shader has no workgroup size");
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

std::string_view describe(DescriptorKind kind) {
  constexpr auto names = std::to_array<std::string_view>(
      {"a sampler", "a combined image and sampler", "a sampled image", "a storage image", "a uniform texel buffer",
       "a storage texel buffer", "a uniform buffer", "a storage buffer", "a dynamic uniform buffer",
       "a dynamic storage buffer", "an acceleration structure"});
  return names[static_cast<size_t>(kind)];
}

}  // namespace sheen::run

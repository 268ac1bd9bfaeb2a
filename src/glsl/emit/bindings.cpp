#include "glsl/emit/bindings.h"

#include <algorithm>
#include <map>
#include <optional>

#include "glsl/settings.h"
#include "ir/annotations.h"

namespace sheen::glsl {
namespace {

using BindingKind = BindingBase::Kind;

std::optional<BindingKind> binding_kind_of(const Variable& variable, bool as_hlsl) {
  const Type* type = without_arrays(variable.type);
  const bool is_read_only = variable.qualifiers.has(Qualifier::ReadOnly);
  if (variable.storage() == Storage::Buffer) {
    if (!as_hlsl) return BindingKind::StorageBuffer;
    return is_read_only ? BindingKind::Texture : BindingKind::UnorderedAccess;
  }
  switch (type->kind) {
    case TypeKind::Block: return BindingKind::UniformBuffer;
    case TypeKind::Sampler: return BindingKind::Sampler;
    case TypeKind::SampledTexture: return as_hlsl ? std::nullopt : std::optional(BindingKind::CombinedSampler);
    case TypeKind::AccelerationStructure: return BindingKind::AccelerationStructure;
    case TypeKind::Texture:
    case TypeKind::SubpassInput: return BindingKind::Texture;
    case TypeKind::Image:
      if (!as_hlsl) return BindingKind::Image;
      return is_read_only ? std::nullopt : std::optional(BindingKind::UnorderedAccess);
    default: return std::nullopt;
  }
}

uint32_t binding_base_of(const Checker& checker, const Variable& variable) {
  const GlslExtras& extras = checker.compilation.extras;
  const std::optional<BindingKind> kind = binding_kind_of(variable, extras.switches.hlsl_bindings);
  uint32_t for_all = 0;
  std::optional<uint32_t> for_its_set;
  for (const BindingBase& base : extras.binding_bases) {
    if (base.kind != kind || !applies_to(base.stage, checker.dialect.stage)) continue;
    if (!base.set) for_all = base.base;
    // glslang takes a base of 0 for none.
    if (base.set == variable.qualifiers.layout.set.value_or(0) && base.base != 0) for_its_set = base.base;
  }
  return for_its_set.value_or(for_all);
}

class BindingNumbers {
 public:
  uint32_t reserve(uint32_t set, uint32_t binding) {
    taken_.emplace(set, binding);
    return binding;
  }
  uint32_t take_free(uint32_t set, uint32_t base) {
    uint32_t& next = next_.emplace(std::pair(set, base), base).first->second;
    while (taken_.contains({set, next})) ++next;
    return reserve(set, next);
  }

 private:
  std::set<std::pair<uint32_t, uint32_t>> taken_;
  std::map<std::pair<uint32_t, uint32_t>, uint32_t> next_;  // by set and base: all before it are taken
};

}  // namespace

void assign_bindings(Emitter& emitter, size_t used_count) {
  struct Descriptor {
    const Variable* variable;
    bool is_used;
  };
  std::vector<Descriptor> descriptors;
  for (size_t index = 0; const Variable* variable : emitter.emitted_globals) {
    if (variable->storage() == Storage::Uniform || variable->storage() == Storage::Buffer)
      descriptors.push_back({variable, index < used_count});
    ++index;
  }
  // As in glslc, what the source says more about chooses first.
  std::ranges::sort(descriptors, {}, [](const Descriptor& one) {
    const LayoutQualifiers& layout = one.variable->qualifiers.layout;
    return std::tuple(!layout.binding, !layout.set, one.variable->number);
  });
  const bool is_automatic = emitter.checker.compilation.options.auto_bindings;
  BindingNumbers numbers;
  for (const auto [variable, is_used] : descriptors) {
    const LayoutQualifiers& layout = variable->qualifiers.layout;
    const uint32_t set = layout.set.value_or(0);
    const uint32_t base = binding_base_of(emitter.checker, *variable);
    uint32_t binding = layout.binding ? base + *layout.binding : 0;
    if (is_automatic && layout.binding) numbers.reserve(set, binding);
    if (is_automatic && !layout.binding && is_used) binding = numbers.take_free(set, base);
    const Id id = variable_pointer(emitter, *variable);
    decorate(emitter.shader, id, spv::Decoration::Binding, {binding});
    decorate(emitter.shader, id, spv::Decoration::DescriptorSet, {set});
  }
}

}  // namespace sheen::glsl

#include "passes/raytracing/import.h"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "ir/entry_points.h"
#include "ir/glsl_type_name.h"
#include "ir/types.h"
#include "passes/raytracing/stage.h"
#include "passes/specialize/blueprint.h"
#include "support/bits.h"
#include "support/error.h"

namespace sheen::rt {
namespace {

// None if the type cannot hold the value.
std::optional<uint64_t> bits_for(const Shader& shader, Id type, const SpecValue& value) {
  if (!value.number) return value.bits;
  if (shader.contents(type).any(Content::Exotic)) return std::nullopt;
  const uint32_t width = bit_width(shader, type);
  if (is_float(shader, type))
    return std::isinf(rounded(*value.number, width)) ? std::nullopt : std::optional(from_double(*value.number, width));
  const double held = is_signed(shader, type) ? static_cast<double>(sign_extend(value.bits, width))
                                              : static_cast<double>(value.bits & low_mask(width));
  return held == *value.number ? std::optional(value.bits) : std::nullopt;
}

Shader with_constants_fixed(Shader& shader, std::span<const SpecValue> values) {
  const Blueprint blueprint(shader);
  std::vector<SpecBits> settings;
  for (const SpecValue& value : values) {
    const auto found = std::ranges::find(blueprint.settable, value.id, &SettableConstant::spec_id);
    if (found == blueprint.settable.end()) continue;
    const Id type = shader.type_of(found->constant);
    const std::optional<uint64_t> bits = bits_for(shader, type, value);
    if (!bits) {
      fail("the specialisation constant {} has the type {}, so it cannot be {}", value.id, glsl_type_name(shader, type),
           *value.number);
    }
    settings.push_back({value.id, *bits});
  }
  return specialize(blueprint, settings, Unset::TakeDefaults).shader;
}

}  // namespace

Shader extract_entry_point(Shader& source, Id entry_point, const ImportOptions& options) {
  Shader shader;
  const Id function = Importer(shader).add(source, entry_point, options.keep_lines);
  std::vector<Id> variables;
  std::ranges::copy_if(shader.globals, std::back_inserter(variables),
                       [&](Id id) { return is_global_variable(shader, id); });
  shader.entry_points.push_back(make_entry_point(shader, model_of(source, entry_point),
                                                 entry_point_name(source[entry_point]), function, variables));
  if (options.specialisation) return with_constants_fixed(shader, *options.specialisation);
  return shader;
}

}  // namespace sheen::rt

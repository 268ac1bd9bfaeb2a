#include "glsl/hand_over.h"

#include <algorithm>

#include "support/format.h"
#include "support/source_text.h"

namespace sheen::glsl {
namespace {

// Each line is an extension, and then patterns for the names that it adds, in which `*` stands for any text. An
// extension that is not here changes the rules for other names, so to enable it is to use it. Of GL_NV_mesh_shader,
// only what Sheen lacks is here.
constexpr std::string_view names_of_extensions = R"(
GL_AMD_gpu_shader_half_float_fetch f16sampler* f16image* f16texture* f16subpass* texture* sparseTexture*
GL_AMD_shader_early_and_late_fragment_tests *_amd *AMD
GL_AMD_shader_explicit_vertex_parameter __explicitInterpAMD gl_BaryCoord*AMD interpolateAtVertexAMD
GL_ARM_tensors *ensor*ARM
GL_ARM_tensors_bfloat16 *ensor*ARM
GL_ARM_tensors_float_e4m3 *ensor*ARM
GL_ARM_tensors_float_e5m2 *ensor*ARM
GL_EXT_YUV_target __samplerExternal2DY2YEXT yuv* *_2_yuv itu_*
GL_EXT_cooperative_matrix_maintenance1 coopMat*EXT gl_CooperativeMatrixReduce*EXT
GL_EXT_float_e2m1 *e2m1*
GL_EXT_float_e2m3 *e2m3*
GL_EXT_float_e3m2 *e3m2*
GL_EXT_float_mxint8 *mxint8*
GL_EXT_float_ue8m0 *ue8m0*
GL_EXT_structured_descriptor_heap resourceheap samplerheap heap_offset buffer_type descriptor_size
GL_EXT_float_e2m1 *e2m1*
GL_EXT_float_e2m3 *e2m3*
GL_EXT_float_e3m2 *e3m2*
GL_EXT_float_mxint8 *mxint8*
GL_EXT_float_ue8m0 *ue8m0*
GL_INTEL_shader_integer_functions2 count*Zeros absoluteDifference *Saturate average averageRounded multiply32x16
GL_NVX_multiview_per_view_attributes gl_*PerViewNV
GL_NV_cooperative_vector coopvecNV coopVec*NV gl_CooperativeVector* gl_ComponentType*NV
GL_NV_geometry_shader_passthrough passthrough
GL_NV_mesh_shader perviewNV gl_*PerViewNV gl_MeshView*NV gl_ViewportMask gl_MaxMesh*NV gl_MaxTask*NV
GL_NV_push_constant_bank bank member_offset
GL_NV_sample_mask_override_coverage override_coverage
GL_NV_shader_atomic_fp16_vector atomic* imageAtomic*
GL_NV_shader_texture_footprint *Footprint*NV
GL_NV_shading_rate_image gl_FragmentSizeNV gl_InvocationsPerPixelNV shading_rate_interlock_*
GL_NV_stereo_view_rendering gl_Secondary*NV secondary_view_offset gl_Layer gl_ViewportIndex gl_ViewportMask
GL_NV_viewport_array2 gl_ViewportMask viewport_relative gl_Layer gl_ViewportIndex
GL_QCOM_cooperative_matrix_conversion *QCOM
GL_QCOM_image_processing *QCOM
GL_QCOM_image_processing2 *QCOM
GL_QCOM_image_processing3 *QCOM
GL_QCOM_multiple_wait_queues *_qcom
GL_QCOM_tile_shading *QCOM *qcom
)";

std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view part = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(part.size() + 1, text.size()));
  return part;
}

bool matches(std::string_view name, std::string_view pattern) {
  if (pattern.find('*') == std::string_view::npos) return name == pattern;
  if (!take_prefix(name, take_until(pattern, '*'))) return false;
  while (pattern.find('*') != std::string_view::npos) {
    const std::string_view part = take_until(pattern, '*');
    const size_t at = name.find(part);
    if (at == std::string_view::npos) return false;
    name.remove_prefix(at + part.size());
  }
  return name.ends_with(pattern);
}

// GL_NV_cooperative_matrix_decode_vector adds no name. Its one feature is a call that ends in two names of functions.
std::optional<Location> first_call_with_two_functions(const SourceMap& sources) {
  const std::vector<Token>& tokens = sources.tokens;
  std::vector<bool> is_function(sources.names().size());
  const auto names_function = [&](size_t index) { return tokens[index].name && is_function[tokens[index].name.index]; };
  for (uint32_t index = 3; index < tokens.size(); ++index) {
    if (tokens[index].kind == TokenKind::LeftParen) is_function[tokens[index - 1].name.index] = true;
    if (tokens[index].kind == TokenKind::RightParen && names_function(index - 1) &&
        tokens[index - 2].kind == TokenKind::Comma && names_function(index - 3))
      return Location{index - 1};
  }
  return std::nullopt;
}

std::optional<Location> first_use(Extension extension, const Dialect& dialect, const SourceMap& sources) {
  if (extension == Extension::NV_cooperative_matrix_decode_vector) return first_call_with_two_functions(sources);
  const std::string heading = formatted("\n{} ", name_of(extension));
  const size_t at = names_of_extensions.find(heading);
  if (at == std::string_view::npos) return Location{};
  std::string_view rest = names_of_extensions.substr(at + heading.size());

  const Names& names = sources.names();
  std::vector<bool> is_its_name(names.size());
  for (std::string_view patterns = take_line(rest); !patterns.empty();) {
    const std::string_view pattern = take_until(patterns, ' ');
    for (uint32_t index = 1; index < names.size(); ++index) {
      if (matches(names[Name{index}], pattern)) is_its_name[index] = true;
    }
  }
  for (uint32_t index = 1; index < sources.tokens.size(); ++index) {
    if (is_its_name[sources.tokens[index].name.index] && dialect.enabled(extension, {index})) return Location{index};
  }
  return std::nullopt;
}

}  // namespace

std::optional<HandOverCause> find_hand_over_cause(const Dialect& dialect, const SourceMap& sources) {
  for (const Extension extension : dialect.requested()) {
    if (!needs_glslang(extension)) continue;
    if (const std::optional<Location> use = first_use(extension, dialect, sources)) {
      return HandOverCause{std::string(name_of(extension)), *use};
    }
  }
  return std::nullopt;
}

}  // namespace sheen::glsl

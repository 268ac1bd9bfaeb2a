#include "glsl/check/resource_limits.h"

#include <cassert>
#include <charconv>
#include <optional>

#include "support/error.h"

namespace sheen::glsl {
namespace {

// The names and values that `glslang -c` prints, so that a file of limits serves both.
constexpr std::string_view default_resource_limits = R"(
MaxLights 32 MaxClipPlanes 6 MaxTextureUnits 32 MaxTextureCoords 32 MaxVertexAttribs 64
MaxVertexUniformComponents 4096 MaxVaryingFloats 64 MaxVertexTextureImageUnits 32
MaxCombinedTextureImageUnits 80 MaxTextureImageUnits 32 MaxFragmentUniformComponents 4096 MaxDrawBuffers 32
MaxVertexUniformVectors 128 MaxVaryingVectors 8 MaxFragmentUniformVectors 16 MaxVertexOutputVectors 16
MaxFragmentInputVectors 15 MinProgramTexelOffset -8 MaxProgramTexelOffset 7 MaxClipDistances 8
MaxComputeWorkGroupCountX 65535 MaxComputeWorkGroupCountY 65535 MaxComputeWorkGroupCountZ 65535
MaxComputeWorkGroupSizeX 1024 MaxComputeWorkGroupSizeY 1024 MaxComputeWorkGroupSizeZ 64
MaxComputeUniformComponents 1024 MaxComputeTextureImageUnits 16 MaxComputeImageUniforms 8
MaxComputeAtomicCounters 8 MaxComputeAtomicCounterBuffers 1 MaxVaryingComponents 60 MaxVertexOutputComponents 64
MaxGeometryInputComponents 64 MaxGeometryOutputComponents 128 MaxFragmentInputComponents 128 MaxImageUnits 8
MaxCombinedImageUnitsAndFragmentOutputs 8 MaxCombinedShaderOutputResources 8 MaxImageSamples 0
MaxVertexImageUniforms 0 MaxTessControlImageUniforms 0 MaxTessEvaluationImageUniforms 0
MaxGeometryImageUniforms 0 MaxFragmentImageUniforms 8 MaxCombinedImageUniforms 8 MaxGeometryTextureImageUnits 16
MaxGeometryOutputVertices 256 MaxGeometryTotalOutputComponents 1024 MaxGeometryUniformComponents 1024
MaxGeometryVaryingComponents 64 MaxTessControlInputComponents 128 MaxTessControlOutputComponents 128
MaxTessControlTextureImageUnits 16 MaxTessControlUniformComponents 1024 MaxTessControlTotalOutputComponents 4096
MaxTessEvaluationInputComponents 128 MaxTessEvaluationOutputComponents 128 MaxTessEvaluationTextureImageUnits 16
MaxTessEvaluationUniformComponents 1024 MaxTessPatchComponents 120 MaxPatchVertices 32 MaxTessGenLevel 64
MaxViewports 16 MaxVertexAtomicCounters 0 MaxTessControlAtomicCounters 0 MaxTessEvaluationAtomicCounters 0
MaxGeometryAtomicCounters 0 MaxFragmentAtomicCounters 8 MaxCombinedAtomicCounters 8 MaxAtomicCounterBindings 16
MaxVertexAtomicCounterBuffers 0 MaxTessControlAtomicCounterBuffers 0 MaxTessEvaluationAtomicCounterBuffers 0
MaxGeometryAtomicCounterBuffers 0 MaxFragmentAtomicCounterBuffers 1 MaxCombinedAtomicCounterBuffers 1
MaxAtomicCounterBufferSize 16384 MaxTransformFeedbackBuffers 4 MaxTransformFeedbackInterleavedComponents 64
MaxCullDistances 8 MaxCombinedClipAndCullDistances 8 MaxSamples 4 MaxMeshOutputVerticesNV 256
MaxMeshOutputPrimitivesNV 512 MaxMeshWorkGroupSizeX_NV 32 MaxMeshWorkGroupSizeY_NV 1 MaxMeshWorkGroupSizeZ_NV 1
MaxTaskWorkGroupSizeX_NV 32 MaxTaskWorkGroupSizeY_NV 1 MaxTaskWorkGroupSizeZ_NV 1 MaxMeshViewCountNV 4
MaxMeshOutputVerticesEXT 256 MaxMeshOutputPrimitivesEXT 256 MaxMeshWorkGroupSizeX_EXT 128
MaxMeshWorkGroupSizeY_EXT 128 MaxMeshWorkGroupSizeZ_EXT 128 MaxTaskWorkGroupSizeX_EXT 128
MaxTaskWorkGroupSizeY_EXT 128 MaxTaskWorkGroupSizeZ_EXT 128 MaxMeshViewCountEXT 4 MaxDualSourceDrawBuffersEXT 1
nonInductiveForLoops 1 whileLoops 1 doWhileLoops 1 generalUniformIndexing 1
generalAttributeMatrixVectorIndexing 1 generalVaryingIndexing 1 generalSamplerIndexing 1
generalVariableIndexing 1 generalConstantMatrixVectorIndexing 1
)";

std::string_view take_limit_word(std::string_view& text) {
  size_t start = 0;
  while (start < text.size() && text[start] <= ' ') ++start;
  size_t end = start;
  while (end < text.size() && text[end] > ' ') ++end;
  const std::string_view word = text.substr(start, end - start);
  text.remove_prefix(end);
  return word;
}

std::optional<int32_t> take_limit_value(std::string_view& text) {
  std::string_view word = take_limit_word(text);
  if (word.starts_with('+')) word.remove_prefix(1);
  int32_t value = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  return error == std::errc{} && end == word.data() + word.size() ? std::optional(value) : std::nullopt;
}

// What follows the last mention of a name, as a whole word.
std::optional<int32_t> find_limit(std::string_view settings, std::string_view name) {
  std::optional<int32_t> found;
  for (size_t at = 0; (at = settings.find(name, at)) != std::string_view::npos; at += name.size()) {
    std::string_view rest = settings.substr(at + name.size());
    if ((at == 0 || settings[at - 1] <= ' ') && !rest.empty() && rest[0] <= ' ') found = take_limit_value(rest);
  }
  return found;
}

}  // namespace

ResourceLimits::ResourceLimits(std::string_view settings) : settings_(settings) {
  // Settings mostly list every limit, in the usual order, so each search goes on from the last.
  std::string_view ahead = default_resource_limits;
  for (std::string_view name; !(name = take_limit_word(settings)).empty();) {
    if (take_limit_word(ahead) == name) {
      take_limit_word(ahead);
    } else if (!find_limit(default_resource_limits, name)) {
      fail("unknown limit {}", name);
    }
    if (!take_limit_value(settings)) fail("the limit {} needs a whole number", name);
  }
}

int32_t ResourceLimits::operator[](std::string_view name) const {
  std::optional<int32_t> value = find_limit(settings_, name);
  if (!value) value = find_limit(default_resource_limits, name);
  assert(value);
  return value.value_or(0);
}

}  // namespace sheen::glsl

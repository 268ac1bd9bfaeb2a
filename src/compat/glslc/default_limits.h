#pragma once

#include <string_view>

namespace sheen::glslc {

// Where glslc's values differ from those of glsl/resource_limits.inc. Shaders see them as gl_Max constants.
inline constexpr std::string_view default_limits =
    "MaxLights 8 MaxTextureUnits 2 MaxTextureCoords 8 MaxVertexAttribs 16 MaxVaryingFloats 60 "
    "MaxVertexTextureImageUnits 16 MaxTextureImageUnits 16 MaxFragmentUniformComponents 1024 MaxDrawBuffers 8 "
    "MaxVertexUniformVectors 256 MaxVaryingVectors 15 MaxFragmentUniformVectors 256 MaxComputeUniformComponents 512 "
    "MaxGeometryUniformComponents 512 MaxGeometryVaryingComponents 60 MaxAtomicCounterBindings 1 "
    "MaxFragmentAtomicCounterBuffers 0 MaxAtomicCounterBufferSize 32";

}  // namespace sheen::glslc

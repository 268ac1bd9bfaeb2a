#pragma once

#include <string_view>

namespace sheen::glslc {

inline constexpr std::string_view help = R"(Usage: sheen-glslc [OPTION]... FILE...
Compile GLSL to SPIR-V, with glslc's command line

Output
  -o FILE                  The output, or - for standard output (default: a.spv)
  -c                       Compile each input to NAME.spv
  -S                       Compile each input to assembly, NAME.spvasm
  -E                       Only preprocess, to standard output
  -mfmt=bin|num|c          Write binary, a list of hex numbers, or a C initialiser
  -O, -Os, -O0             Optimise for speed, for size, or not at all (the default)
  -g                       Emit lines and sources, and keep names when optimising
  --target-env=ENV         vulkan1.0 (the default) to vulkan1.4, or opengl
  --target-spv=VERSION     spv1.0 to spv1.6 (default: the newest that ENV requires)

Source
  -fshader-stage=STAGE     The stage, such as frag, of the files that follow, or of - for standard input
  -DNAME[=VALUE]           Define a macro (default: empty)
  -I FOLDER                Look here for #include files
  -std=VERSION             Override #version, as in 450core or 310es
  -x glsl                  Read the files that follow as GLSL, even those named .hlsl
  -flimit='NAME N ...'     Set resource limits
  -flimit-file FILE        Read them from a file
  --show-limits            Print their names and defaults
  -fnan-clamp              Make min, max and clamp prefer the operand that is not NaN
  -finvert-y               Negate y wherever a statement assigns the whole of gl_Position
  -fhlsl-offsets           Pack blocks by HLSL's rules

Bindings
  -fauto-bind-uniforms     Give bindings to resources without one
  -fauto-map-locations     Give locations to inputs and outputs without one
  -fKIND-binding-base [STAGE] N
                           Add N to the bindings of a KIND: sampler, texture, image, ubo, cbuffer, ssbo or uav
  -fhlsl-iomap             Tell those kinds apart as HLSL does
  -fauto-combined-image-sampler
                           Make each texture a combined sampler, and drop the samplers
  -fpreserve-bindings      Keep the unused descriptors that -O and -Os remove

Dependencies
  -M, -MM                  Only print a Make rule
  -MD                      Compile, and write the rule to OUTPUT.d
  -MF FILE                 Write the rule here
  -MT TARGET               Name its target

Messages
  -w                       Drop warnings
  -Werror                  Make them errors
  -h, --help, --version
)";

// The values that glslc has. Some differ from glslang's, and shaders see them as gl_Max constants.
inline constexpr std::string_view default_limits =
    R"(MaxLights 8 MaxClipPlanes 6 MaxTextureUnits 2 MaxTextureCoords 8 MaxVertexAttribs 16
MaxVertexUniformComponents 4096 MaxVaryingFloats 60 MaxVertexTextureImageUnits 16
MaxCombinedTextureImageUnits 80 MaxTextureImageUnits 16 MaxFragmentUniformComponents 1024 MaxDrawBuffers 8
MaxVertexUniformVectors 256 MaxVaryingVectors 15 MaxFragmentUniformVectors 256 MaxVertexOutputVectors 16
MaxFragmentInputVectors 15 MinProgramTexelOffset -8 MaxProgramTexelOffset 7 MaxClipDistances 8
MaxComputeWorkGroupCountX 65535 MaxComputeWorkGroupCountY 65535 MaxComputeWorkGroupCountZ 65535
MaxComputeWorkGroupSizeX 1024 MaxComputeWorkGroupSizeY 1024 MaxComputeWorkGroupSizeZ 64
MaxComputeUniformComponents 512 MaxComputeTextureImageUnits 16 MaxComputeImageUniforms 8
MaxComputeAtomicCounters 8 MaxComputeAtomicCounterBuffers 1 MaxVaryingComponents 60
MaxVertexOutputComponents 64 MaxGeometryInputComponents 64 MaxGeometryOutputComponents 128
MaxFragmentInputComponents 128 MaxImageUnits 8 MaxCombinedImageUnitsAndFragmentOutputs 8
MaxCombinedShaderOutputResources 8 MaxImageSamples 0 MaxVertexImageUniforms 0 MaxTessControlImageUniforms 0
MaxTessEvaluationImageUniforms 0 MaxGeometryImageUniforms 0 MaxFragmentImageUniforms 8
MaxCombinedImageUniforms 8 MaxGeometryTextureImageUnits 16 MaxGeometryOutputVertices 256
MaxGeometryTotalOutputComponents 1024 MaxGeometryUniformComponents 512 MaxGeometryVaryingComponents 60
MaxTessControlInputComponents 128 MaxTessControlOutputComponents 128 MaxTessControlTextureImageUnits 16
MaxTessControlUniformComponents 1024 MaxTessControlTotalOutputComponents 4096
MaxTessEvaluationInputComponents 128 MaxTessEvaluationOutputComponents 128
MaxTessEvaluationTextureImageUnits 16 MaxTessEvaluationUniformComponents 1024 MaxTessPatchComponents 120
MaxPatchVertices 32 MaxTessGenLevel 64 MaxViewports 16 MaxVertexAtomicCounters 0 MaxTessControlAtomicCounters 0
MaxTessEvaluationAtomicCounters 0 MaxGeometryAtomicCounters 0 MaxFragmentAtomicCounters 8
MaxCombinedAtomicCounters 8 MaxAtomicCounterBindings 1 MaxVertexAtomicCounterBuffers 0
MaxTessControlAtomicCounterBuffers 0 MaxTessEvaluationAtomicCounterBuffers 0 MaxGeometryAtomicCounterBuffers 0
MaxFragmentAtomicCounterBuffers 0 MaxCombinedAtomicCounterBuffers 1 MaxAtomicCounterBufferSize 32
MaxTransformFeedbackBuffers 4 MaxTransformFeedbackInterleavedComponents 64 MaxCullDistances 8
MaxCombinedClipAndCullDistances 8 MaxSamples 4 MaxMeshOutputVerticesNV 256 MaxMeshOutputPrimitivesNV 512
MaxMeshWorkGroupSizeX_NV 32 MaxMeshWorkGroupSizeY_NV 1 MaxMeshWorkGroupSizeZ_NV 1 MaxTaskWorkGroupSizeX_NV 32
MaxTaskWorkGroupSizeY_NV 1 MaxTaskWorkGroupSizeZ_NV 1 MaxMeshViewCountNV 4 MaxMeshOutputVerticesEXT 256
MaxMeshOutputPrimitivesEXT 256 MaxMeshWorkGroupSizeX_EXT 128 MaxMeshWorkGroupSizeY_EXT 128
MaxMeshWorkGroupSizeZ_EXT 128 MaxTaskWorkGroupSizeX_EXT 128 MaxTaskWorkGroupSizeY_EXT 128
MaxTaskWorkGroupSizeZ_EXT 128 MaxMeshViewCountEXT 4 MaxDualSourceDrawBuffersEXT 1
)";

}  // namespace sheen::glslc

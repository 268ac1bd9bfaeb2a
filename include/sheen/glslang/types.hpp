// The enumerations and limits of sheen/glslang.hpp, with glslang's names and values. What is global there is global
// here.
#pragma once

struct TLimits {
  bool nonInductiveForLoops;
  bool whileLoops;
  bool doWhileLoops;
  bool generalUniformIndexing;
  bool generalAttributeMatrixVectorIndexing;
  bool generalVaryingIndexing;
  bool generalSamplerIndexing;
  bool generalVariableIndexing;
  bool generalConstantMatrixVectorIndexing;
};

struct TBuiltInResource {
  int maxLights;
  int maxClipPlanes;
  int maxTextureUnits;
  int maxTextureCoords;
  int maxVertexAttribs;
  int maxVertexUniformComponents;
  int maxVaryingFloats;
  int maxVertexTextureImageUnits;
  int maxCombinedTextureImageUnits;
  int maxTextureImageUnits;
  int maxFragmentUniformComponents;
  int maxDrawBuffers;
  int maxVertexUniformVectors;
  int maxVaryingVectors;
  int maxFragmentUniformVectors;
  int maxVertexOutputVectors;
  int maxFragmentInputVectors;
  int minProgramTexelOffset;
  int maxProgramTexelOffset;
  int maxClipDistances;
  int maxComputeWorkGroupCountX;
  int maxComputeWorkGroupCountY;
  int maxComputeWorkGroupCountZ;
  int maxComputeWorkGroupSizeX;
  int maxComputeWorkGroupSizeY;
  int maxComputeWorkGroupSizeZ;
  int maxComputeUniformComponents;
  int maxComputeTextureImageUnits;
  int maxComputeImageUniforms;
  int maxComputeAtomicCounters;
  int maxComputeAtomicCounterBuffers;
  int maxVaryingComponents;
  int maxVertexOutputComponents;
  int maxGeometryInputComponents;
  int maxGeometryOutputComponents;
  int maxFragmentInputComponents;
  int maxImageUnits;
  int maxCombinedImageUnitsAndFragmentOutputs;
  int maxCombinedShaderOutputResources;
  int maxImageSamples;
  int maxVertexImageUniforms;
  int maxTessControlImageUniforms;
  int maxTessEvaluationImageUniforms;
  int maxGeometryImageUniforms;
  int maxFragmentImageUniforms;
  int maxCombinedImageUniforms;
  int maxGeometryTextureImageUnits;
  int maxGeometryOutputVertices;
  int maxGeometryTotalOutputComponents;
  int maxGeometryUniformComponents;
  int maxGeometryVaryingComponents;
  int maxTessControlInputComponents;
  int maxTessControlOutputComponents;
  int maxTessControlTextureImageUnits;
  int maxTessControlUniformComponents;
  int maxTessControlTotalOutputComponents;
  int maxTessEvaluationInputComponents;
  int maxTessEvaluationOutputComponents;
  int maxTessEvaluationTextureImageUnits;
  int maxTessEvaluationUniformComponents;
  int maxTessPatchComponents;
  int maxPatchVertices;
  int maxTessGenLevel;
  int maxViewports;
  int maxVertexAtomicCounters;
  int maxTessControlAtomicCounters;
  int maxTessEvaluationAtomicCounters;
  int maxGeometryAtomicCounters;
  int maxFragmentAtomicCounters;
  int maxCombinedAtomicCounters;
  int maxAtomicCounterBindings;
  int maxVertexAtomicCounterBuffers;
  int maxTessControlAtomicCounterBuffers;
  int maxTessEvaluationAtomicCounterBuffers;
  int maxGeometryAtomicCounterBuffers;
  int maxFragmentAtomicCounterBuffers;
  int maxCombinedAtomicCounterBuffers;
  int maxAtomicCounterBufferSize;
  int maxTransformFeedbackBuffers;
  int maxTransformFeedbackInterleavedComponents;
  int maxCullDistances;
  int maxCombinedClipAndCullDistances;
  int maxSamples;
  int maxMeshOutputVerticesNV;
  int maxMeshOutputPrimitivesNV;
  int maxMeshWorkGroupSizeX_NV;
  int maxMeshWorkGroupSizeY_NV;
  int maxMeshWorkGroupSizeZ_NV;
  int maxTaskWorkGroupSizeX_NV;
  int maxTaskWorkGroupSizeY_NV;
  int maxTaskWorkGroupSizeZ_NV;
  int maxMeshViewCountNV;
  int maxMeshOutputVerticesEXT;
  int maxMeshOutputPrimitivesEXT;
  int maxMeshWorkGroupSizeX_EXT;
  int maxMeshWorkGroupSizeY_EXT;
  int maxMeshWorkGroupSizeZ_EXT;
  int maxTaskWorkGroupSizeX_EXT;
  int maxTaskWorkGroupSizeY_EXT;
  int maxTaskWorkGroupSizeZ_EXT;
  int maxMeshViewCountEXT;
  int maxDualSourceDrawBuffersEXT;
  TLimits limits;
};

enum EShLanguage {
  EShLangVertex,
  EShLangTessControl,
  EShLangTessEvaluation,
  EShLangGeometry,
  EShLangFragment,
  EShLangCompute,
  EShLangRayGen,
  EShLangIntersect,
  EShLangAnyHit,
  EShLangClosestHit,
  EShLangMiss,
  EShLangCallable,
  EShLangTask,
  EShLangMesh,
  EShLangCount,
  EShLangRayGenNV = EShLangRayGen,
  EShLangIntersectNV = EShLangIntersect,
  EShLangAnyHitNV = EShLangAnyHit,
  EShLangClosestHitNV = EShLangClosestHit,
  EShLangMissNV = EShLangMiss,
  EShLangCallableNV = EShLangCallable,
  EShLangTaskNV = EShLangTask,
  EShLangMeshNV = EShLangMesh
};

enum EShLanguageMask : unsigned {
  EShLangVertexMask = 1 << 0,
  EShLangTessControlMask = 1 << 1,
  EShLangTessEvaluationMask = 1 << 2,
  EShLangGeometryMask = 1 << 3,
  EShLangFragmentMask = 1 << 4,
  EShLangComputeMask = 1 << 5,
  EShLangRayGenMask = 1 << 6,
  EShLangIntersectMask = 1 << 7,
  EShLangAnyHitMask = 1 << 8,
  EShLangClosestHitMask = 1 << 9,
  EShLangMissMask = 1 << 10,
  EShLangCallableMask = 1 << 11,
  EShLangTaskMask = 1 << 12,
  EShLangMeshMask = 1 << 13,
  EShLangRayGenNVMask = EShLangRayGenMask,
  EShLangIntersectNVMask = EShLangIntersectMask,
  EShLangAnyHitNVMask = EShLangAnyHitMask,
  EShLangClosestHitNVMask = EShLangClosestHitMask,
  EShLangMissNVMask = EShLangMissMask,
  EShLangCallableNVMask = EShLangCallableMask,
  EShLangTaskNVMask = EShLangTaskMask,
  EShLangMeshNVMask = EShLangMeshMask
};

enum EProfile : unsigned {
  EBadProfile = 0,
  ENoProfile = 1,
  ECoreProfile = 2,
  ECompatibilityProfile = 4,
  EEsProfile = 8
};

enum EShMessages : unsigned {
  EShMsgDefault = 0,
  EShMsgRelaxedErrors = 1 << 0,
  EShMsgSuppressWarnings = 1 << 1,
  EShMsgAST = 1 << 2,
  EShMsgSpvRules = 1 << 3,
  EShMsgVulkanRules = 1 << 4,
  EShMsgOnlyPreprocessor = 1 << 5,
  EShMsgReadHlsl = 1 << 6,
  EShMsgCascadingErrors = 1 << 7,
  EShMsgKeepUncalled = 1 << 8,
  EShMsgHlslOffsets = 1 << 9,
  EShMsgDebugInfo = 1 << 10,
  EShMsgHlslEnable16BitTypes = 1 << 11,
  EShMsgHlslLegalization = 1 << 12,
  EShMsgHlslDX9Compatible = 1 << 13,
  EShMsgBuiltinSymbolTable = 1 << 14,
  EShMsgEnhanced = 1 << 15,
  EShMsgAbsolutePath = 1 << 16,
  EShMsgDisplayErrorColumn = 1 << 17,
  EShMsgLinkTimeOptimization = 1 << 18,
  EShMsgValidateCrossStageIO = 1 << 19,
  EShMsgRelaxSetBindingLimits = 1 << 20
};

enum EShReflectionOptions {
  EShReflectionDefault = 0,
  EShReflectionStrictArraySuffix = 1 << 0,
  EShReflectionBasicArraySuffix = 1 << 1,
  EShReflectionIntermediateIO = 1 << 2,
  EShReflectionSeparateBuffers = 1 << 3,
  EShReflectionAllBlockVariables = 1 << 4,
  EShReflectionUnwrapIOBlocks = 1 << 5,
  EShReflectionAllIOVariables = 1 << 6,
  EShReflectionSharedStd140SSBO = 1 << 7,
  EShReflectionSharedStd140UBO = 1 << 8
};

enum EShTextureSamplerTransformMode { EShTexSampTransKeep, EShTexSampTransUpgradeTextureRemoveSampler };

namespace sheen {
inline namespace glslang_api {

enum EShSource { EShSourceNone, EShSourceGlsl, EShSourceHlsl, EShSourceCount };

enum EShClient { EShClientNone, EShClientVulkan, EShClientOpenGL, EShClientCount };

enum EShTargetLanguage { EShTargetNone, EShTargetSpv, EShTargetCount, EshTargetSpv = EShTargetSpv };

enum EShTargetClientVersion {
  EShTargetVulkan_1_0 = 0x400000,
  EShTargetVulkan_1_1 = 0x401000,
  EShTargetVulkan_1_2 = 0x402000,
  EShTargetVulkan_1_3 = 0x403000,
  EShTargetVulkan_1_4 = 0x404000,
  EShTargetOpenGL_450 = 450
};
using EshTargetClientVersion = EShTargetClientVersion;

enum EShTargetLanguageVersion {
  EShTargetSpv_1_0 = 0x10000,
  EShTargetSpv_1_1 = 0x10100,
  EShTargetSpv_1_2 = 0x10200,
  EShTargetSpv_1_3 = 0x10300,
  EShTargetSpv_1_4 = 0x10400,
  EShTargetSpv_1_5 = 0x10500,
  EShTargetSpv_1_6 = 0x10600
};

enum TResourceType {
  EResSampler,
  EResTexture,
  EResImage,
  EResUbo,
  EResSsbo,
  EResUav,
  EResCombinedSampler,
  EResAs,
  EResTensor,
  EResCount
};

enum TBlockStorageClass { EbsUniform, EbsStorageBuffer, EbsPushConstant, EbsNone, EbsCount };

}  // namespace glslang_api
}  // namespace sheen

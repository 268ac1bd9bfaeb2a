// Calls of built-in functions become the instructions that glslang makes of them.
#include <gtest/gtest.h>

#include <cstring>

#include "calls.h"
#include "effects.h"
#include "external/glslang/glsl.h"
#include "front_ends.h"
#include "ir/walk.h"
#include "passes/manager/pipeline.h"
#include "spirv/reader.h"
#include "spirv/writer.h"

namespace sheen::testing {
namespace {

// The writer declares what the module needs, some of which glslang leaves out.
Shader optimised(Shader given) {
  Shader shader = read_spirv(write_spirv(given));
  run_pipeline(shader, {});
  resolve_all_operands(shader);
  return shader;
}

void expect_likeness(const std::string& source, const std::string& stage, const std::string& target,
                     const std::vector<std::string>& calls = {"the shader"}) {
  GlslJob job(source, stage, target);
  std::vector<Diagnostic> warnings;
  std::string bytes;
  ASSERT_NO_THROW(bytes = compile_with_glslang(job.settings(), warnings)) << calls[0];
  std::vector<uint32_t> words(bytes.size() / 4);
  std::memcpy(words.data(), bytes.data(), bytes.size());
  Shader theirs;
  ASSERT_NO_THROW(theirs = optimised(read_spirv(words))) << calls[0];

  glsl::Outcome<Shader> outcome = glsl::compile(job.settings());
  ASSERT_TRUE(outcome.product) << calls[0] << "\n" << messages_of(outcome);
  const Shader ours = optimised(std::move(*outcome.product));

  std::map<uint32_t, std::string> our_parts = effects_by_part(ours);
  const std::map<uint32_t, std::string> their_parts = effects_by_part(theirs);
  EXPECT_EQ(their_parts.size(), calls.size()) << calls[0];
  for (const auto& [part, effects] : their_parts)
    EXPECT_TRUE(our_parts[part] == effects)
        << calls[part] << "\nSheen:   " << our_parts[part] << "glslang: " << effects;
  EXPECT_EQ(capabilities_of(ours), capabilities_of(theirs)) << calls[0];
}

// A shader for each section. With `every_size`, it calls each overload; otherwise those that differ in more than sizes.
void expect_likeness_of_overloads(const Variant& variant, bool every_size, bool (*is_wanted)(const glsl::Overload&)) {
  std::map<uint32_t, CallWriter> shaders;
  std::set<std::tuple<uint32_t, uint32_t, uint32_t, glsl::Base>> kinds;
  for (const glsl::Overload& overload : glsl::all_overloads()) {
    if (!can_write_call(overload) || !is_wanted(overload)) continue;
    const auto kind =
        std::tuple(overload.name_offset, overload.recipe_index, overload.section_index, overload.parameter(0).base);
    if (!kinds.insert(kind).second && !every_size) continue;
    shaders.try_emplace(overload.section_index, overload.section(), variant).first->second.add(overload);
  }
  for (const auto& [section, shader] : shaders)
    expect_likeness(shader.source(), shader.stage(), variant.target, shader.calls());
}

bool any_overload(const glsl::Overload& /*overload*/) { return true; }

bool reaches_memory(const glsl::Overload& overload) {
  const glsl::Form form = overload.recipe().form;
  return (form >= glsl::Form::Atomic && form <= glsl::Form::ScopedBarrier) || overload.name().starts_with("image");
}

bool is_core(const glsl::Overload& overload) {
  for (size_t index = 0; index < overload.parameter_count; ++index) {
    if (overload.parameter(index).is_long_vector()) return false;
  }
  return overload.section().availability.desktop != 0;
}

TEST(GlslBuiltins, MatchGlslang) { expect_likeness_of_overloads({"vulkan1.3"}, false, any_overload); }

TEST(GlslBuiltins, MatchGlslangUnderTheVulkanMemoryModel) {
  expect_likeness_of_overloads({.target = "vulkan1.3", .vulkan_memory_model = true}, false, reaches_memory);
}

TEST(GlslBuiltins, MatchGlslangInMediumPrecisionOnVulkan10) {
  expect_likeness_of_overloads({.target = "vulkan1.0", .mediump = true}, false, is_core);
}

// Run these with --gtest_also_run_disabled_tests after a change to the description.
TEST(GlslBuiltins, DISABLED_EveryOverloadMatchesGlslang) {
  expect_likeness_of_overloads({"vulkan1.3"}, true, any_overload);
  expect_likeness_of_overloads({.target = "vulkan1.3", .vulkan_memory_model = true}, true, reaches_memory);
  expect_likeness_of_overloads({.target = "vulkan1.0", .mediump = true}, true, is_core);
}

const std::string matrix_preamble = R"(#version 460
  #extension GL_KHR_memory_scope_semantics : require
  #extension GL_EXT_shader_explicit_arithmetic_types : require
  #extension GL_EXT_buffer_reference : require
)";

TEST(GlslBuiltins, CooperativeMatricesMatchGlslang) {
  expect_likeness(matrix_preamble + R"(
    #extension GL_KHR_cooperative_matrix : require
    layout(binding = 1) coherent buffer Data { int data[]; };
    layout(buffer_reference, buffer_reference_align = 4) buffer Far { uint words[]; };
    layout(push_constant) uniform Push { Far far; uint stride; };
    shared uvec4 tile[64];
    void main() {
      coopmat<int8_t, gl_ScopeSubgroup, 16, 32, gl_MatrixUseA> a;
      coopmat<uint8_t, gl_ScopeSubgroup, 32, 8, gl_MatrixUseB> b;
      coopmat<int, gl_ScopeSubgroup, 16, 8, gl_MatrixUseAccumulator> c;
      coopMatLoad(a, data, 4, stride, gl_CooperativeMatrixLayoutRowMajor);
      coopMatLoad(b, far.words, 8, 16, gl_CooperativeMatrixLayoutColumnMajor);
      coopMatLoad(c, tile, stride, 2, gl_CooperativeMatrixLayoutRowMajor);
      coopMatStore(coopMatMulAdd(a, b, c), tile, 0, 2, gl_CooperativeMatrixLayoutRowMajor);
      coopMatStore(coopMatMulAdd(a, b, c, gl_MatrixOperandsSaturatingAccumulation), data, 0, 8, 1);
    })",
                  "comp", "vulkan1.3");
  expect_likeness(matrix_preamble + R"(
    #extension GL_NV_cooperative_matrix : require
    layout(binding = 1) buffer Data { float16_t data[]; };
    void main() {
      fcoopmatNV<16, gl_ScopeSubgroup, 16, 16> m;
      coopMatLoadNV(m, data, 16, 32, true);
      coopMatStoreNV(coopMatMulAddNV(m, m, m), data, 0, 64, false);
    })",
                  "comp", "vulkan1.3");
}

TEST(GlslBuiltins, TensorsMatchGlslang) {
  expect_likeness(matrix_preamble + R"(
    #extension GL_KHR_cooperative_matrix : require
    #extension GL_NV_cooperative_matrix2 : require
    layout(binding = 1) coherent buffer Data { float16_t data[]; };
    layout(constant_id = 0) const uint clamping = gl_CooperativeMatrixClampModeConstantNV;
    layout(buffer_reference) buffer Block { float16_t scale; };
    float16_t decode(const in Block block, const in uint place[2], const in uint within[2]) { return block.scale; }
    float16_t add(const in float16_t a, const in float16_t b) { return a + b; }
    float16_t scale(const in uint row, const in uint column, const in float16_t a, const in float16_t b, const in int k) {
      return a * b * float16_t(k);
    }
    void main() {
      tensorLayoutNV<2, clamping> t = createTensorLayoutNV(2, clamping);
      t = setTensorLayoutStrideNV(setTensorLayoutDimensionNV(setTensorLayoutBlockSizeNV(t, 1, 2), 3, 4), 5, 6);
      t = setTensorLayoutClampValueNV(sliceTensorLayoutNV(t, 7, 8, 9, 10), 11);
      tensorViewNV<2, true, 1, 0> v = createTensorViewNV(2, true, 1, 0);
      v = setTensorViewClipNV(setTensorViewStrideNV(setTensorViewDimensionsNV(v, 1, 2), 3, 4), 5, 6, 7, 8);
      #define Matrix(use) coopmat<float16_t, gl_ScopeWorkgroup, 16, 16, gl_MatrixUse##use>
      Matrix(Accumulator) a = Matrix(Accumulator)(0), b;
      Matrix(B) c;
      coopMatLoadTensorNV(a, data, 8, t);
      coopMatLoadTensorNV(a, data, 16, t, v, decode);
      coopMatReduceNV(b, a, gl_CooperativeMatrixReduceColumnNV, add);
      coopMatPerElementNV(a, a, scale, b, 3);
      coopMatTransposeNV(c, a);
      coopMatStoreTensorNV(c, data, 0, t, createTensorViewNV(2));
    })",
                  "comp", "vulkan1.3");
}

TEST(GlslBuiltins, MessagesAndLaunchesMatchGlslang) {
  expect_likeness(R"(#version 460
    #extension GL_EXT_mesh_shader : require
    #extension GL_EXT_debug_printf : require
    #extension GL_EXT_abort : require
    taskPayloadSharedEXT uint payload;
    layout(binding = 1) buffer Data { vec3 v; uint n; double d; };
    void main() {
      debugPrintfEXT("plain\n");
      debugPrintfEXT("%v3f %u", v, n);
      payload = n;
      if (n > 9) abortEXT("%u %v3f %f", n, v, d);
      EmitMeshTasksEXT(n, 2, 3);
    })",
                  "task", "vulkan1.3");
}

TEST(GlslBuiltins, SwizzledInterpolantsAndSamplingWithoutDerivativesMatchGlslang) {
  expect_likeness(R"(#version 460
    layout(location = 0) in vec4 given[2];
    layout(location = 0) out vec4 color;
    void main() { color = vec4(interpolateAtCentroid(given[1].y), interpolateAtSample(given[0].wzx, 1)); }
  )",
                  "frag", "vulkan1.0");
  expect_likeness(R"(#version 460
    layout(binding = 1) uniform sampler2DShadow depths;
    layout(binding = 2) buffer Data { vec4 v; float f; };
    void main() { f = texture(depths, v.xyz) + textureProjOffset(depths, v, ivec2(-8, 7)); }
  )",
                  "comp", "vulkan1.0");
}

TEST(GlslBuiltins, LongVectorsMatchGlslang) {
  expect_likeness(R"(#version 460
    #extension GL_EXT_long_vector : require
    layout(constant_id = 0) const uint lanes = 3;
    layout(binding = 1) buffer Data { float f; vector<float, 6> a; vector<int, 6> b; vec4 v; bool same; };
    shared vector<float, lanes> open;
    void main() {
      a = -a * a - f + vector<float, 6>(b >> b[5]) / vector<float, 6>(v.wz, f, a);
      b[3] += b[b[0]] * b.length();
      same = a == vector<float, 6>(1, 2, 3, 4, 5, 6);
      v = vec4(a);
      open = fma(open, vector<float, lanes>(f), open * open);
    })",
                  "comp", "vulkan1.3");
}

TEST(GlslBuiltins, DescriptorHeapsMatchGlslang) {
  expect_likeness(R"(#version 460
    #extension GL_EXT_descriptor_heap : require
    #extension GL_EXT_nonuniform_qualifier : require
    layout(descriptor_heap) uniform sampler samplers[];
    layout(descriptor_heap, descriptor_stride = 64) uniform texture2D textures[];
    layout(descriptor_heap, r32i) uniform iimage2D images[];
    layout(descriptor_heap) uniform Settings { vec2 place; int which; } settings[];
    layout(descriptor_heap) buffer Results { vec4 color; } results[];
    void main() {
      vec4 color = textureLod(sampler2D(textures[settings[2].which], samplers[3]), settings[4].place, 1.0);
      results[1].color = color;
      imageAtomicAdd(images[5], ivec2(6), 7);
    })",
                  "comp", "vulkan1.3");
}

TEST(GlslBuiltins, SpirvInstructionsMatchGlslang) {
  expect_likeness(R"(#version 460
    #extension GL_EXT_spirv_intrinsics : require
    spirv_instruction(extensions = ["SPV_KHR_shader_clock"], capabilities = [5055], id = 5056) uvec2 clock(int scope);
    spirv_instruction(set = "GLSL.std.450", id = 40) float largest(float a, float b);
    spirv_instruction(set = "SPV_AMD_shader_trinary_minmax", id = 1) float least(float a, float b, float c);
    spirv_instruction(id = 62) void put(spirv_by_reference float pointer, float value, spirv_literal int access);
    layout(binding = 1) buffer Data { uvec2 time; float a, b, c; };
    void main() {
      time = clock(3);
      put(a, least(largest(a, b), c, 1.0), 1);
    })",
                  "comp", "vulkan1.3");
}

}  // namespace
}  // namespace sheen::testing

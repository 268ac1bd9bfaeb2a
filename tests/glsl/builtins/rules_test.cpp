// What calls of built-in functions fold to, and what is said about wrong ones.
#include <gtest/gtest.h>

#include "front_ends.h"
#include "support/format.h"

namespace sheen::testing {
namespace {

struct WrongCall {
  std::string stage;
  std::string declarations;  // `use(X)` enables GL_X
  std::string code;
  std::string message;
};

std::string messages_for(const WrongCall& call) {
  std::string declarations = call.declarations;
  for (size_t start; (start = declarations.find("use(")) != std::string::npos;) {
    const size_t length = declarations.find(')', start) - start;
    declarations.replace(start, length + 1,
                         formatted("\n#extension GL_{} : require\n", declarations.substr(start + 4, length - 4)));
  }
  const std::string source = formatted("#version 460\n{}\nvoid main() {{ {} }}", declarations, call.code);
  return messages_of(glsl::compile(GlslJob(source, call.stage, "vulkan1.1").settings()));
}

TEST(GlslBuiltins, WrongCallsAreExplained) {
  const std::string texture = "layout(binding = 0) uniform sampler2D s; ivec2 o;";
  const std::string scoped = "use(KHR_memory_scope_semantics) shared uint u;";
  const std::string matrices = scoped + "use(KHR_cooperative_matrix) float own[256];";
  const WrongCall calls[] = {
      {"frag", "", "dot(vec2(1), vec3(1));", "no overload of 'dot' takes (vec2, vec3)"},
      {"frag", "", "dot(vec2(1), vec3(1));", "float dot(vec2 x, vec2 y): argument 2 is 'vec3', not 'vec2'"},
      {"frag", "", "clamp(1.0, 2.0);", "float clamp(float x, float low, float high): it takes 3 arguments"},
      {"frag", texture, "texture(s, vec3(0));", "vec4 texture(sampler2D s, vec2 P): argument 2 is 'vec3', not 'vec2'"},
      {"frag", "", "subgroupAdd(1);", "#extension GL_KHR_shader_subgroup_arithmetic"},
      {"vert", "", "dFdx(1.0);", "'dFdx' cannot be called in a vertex shader"},
      {"comp", "", "dFdx(1.0);", "GL_KHR_compute_shader_derivatives"},
      {"vert", texture, "texture(s, vec2(0), 1.0);", "'texture' takes derivatives here"},
      {"frag", texture, "textureOffset(s, vec2(0), o);", "#extension GL_EXT_texture_offset_non_const"},
      {"frag", texture, "textureOffset(s, vec2(0), ivec2(8));", "a texel offset must be from -8 to 7"},
      {"frag", texture, "textureGather(s, vec2(0), 4);", "from 0 to 3"},
      {"frag", texture, "textureGather(s, vec2(0), o.x);", "argument 3 of 'textureGather' must be a constant"},
      {"frag", "layout(binding = 0) uniform texture2D t;", "textureSize(t, 0);", "samplerless_texture_functions"},
      {"frag", "layout(binding = 0) uniform itexture3D t;", "texture(t, vec3(0));", "a sampler: isampler3D(t, s)"},
      {"comp", "use(EXT_long_vector) vector<float, 5> a; vector<float, 6> b;", "max(a, b);", "must have one length"},
      {"comp", "use(EXT_descriptor_heap) layout(descriptor_heap) uniform sampler s[]; void f(sampler);", "f(s[1]);",
       "from a heap"},
      {"comp", "", "unpack16(1);", "#extension GL_EXT_shader_explicit_arithmetic_types_int16"},
      {"frag", "", "modf(1.5, 2.0);", "cannot write a result to a constant"},
      {"frag", "float f;", "interpolateAtCentroid(f);", "needs an input of the shader"},
      {"comp", "layout(binding = 0, r32f) readonly uniform image2D i;", "imageStore(i, ivec2(0), vec4(0));",
       "'readonly'"},
      {"comp", "layout(binding = 0) writeonly uniform image2D i;", "imageLoad(i, ivec2(0));", "'writeonly'"},
      {"comp", "layout(binding = 0, rg32i) uniform iimage2D i;", "imageAtomicAdd(i, ivec2(0), 1);", "layout(r32i)"},
      {"comp", "uint u;", "atomicAdd(u, 1);", "works only on buffers and shared variables"},
      {"comp", "shared float f;", "atomicAdd(f, 1);", "#extension GL_EXT_shader_atomic_float"},
      {"comp", "shared uint u;", "atomicAdd(u, 1, 2, 0, 0);", "#extension GL_KHR_memory_scope_semantics"},
      {"comp", scoped, "atomicLoad(u, 2, gl_StorageSemanticsShared, gl_SemanticsRelease);", "cannot release"},
      {"comp", scoped, "memoryBarrier(2, 0, 0);", "must acquire or release"},
      {"comp", scoped + "layout(constant_id = 0) const int k = 2;", "atomicOr(u, 1, k, 0, 0);",
       "specialisation constant"},
      {"comp", "use(KHR_shader_subgroup_clustered)", "subgroupClusteredAdd(1, 3);", "a power of two"},
      {"comp", "use(KHR_shader_subgroup_ballot) uint u;", "subgroupBroadcast(1, u);", "before SPIR-V 1.5"},
      {"comp", "use(KHR_shader_subgroup_ballot) use(ARB_gpu_shader_int64)", "subgroupBroadcastFirst(1l);",
       "types_int64"},
      {"tesc", "layout(vertices = 1) out;", "if (gl_InvocationID == 0) barrier();", "outside control flow"},
      {"frag", "use(ARB_fragment_shader_interlock)", "endInvocationInterlockARB();", "begins its interlock once"},
      {"comp", matrices, "coopmat<float, 3, 16, 16, 2> m; coopMatLoad(m, own, 0, 16, 0);", "only on buffers"},
      {"comp", matrices, "coopmat<float, 3, 16, 16, 2> m; coopMatMulAdd(m, m, m);", "gl_MatrixUseA"},
      {"comp", "use(EXT_spirv_intrinsics) spirv_instruction(id = 65000) void f();", "", "has no instruction 65000"},
      {"comp", "use(EXT_spirv_intrinsics) spirv_instruction(id = 128) int f(int);", "f(1);", "the result of OpIAdd"},
  };
  for (const WrongCall& call : calls) {
    const std::string messages = messages_for(call);
    EXPECT_NE(messages.find(call.message), std::string::npos) << call.code << "\n" << messages;
  }
}

TEST(GlslBuiltins, ConstantCallsFold) {
  const std::string truths[] = {
      "abs(-3) == 3 && sign(-2.5) == -1.0 && min(1u, 2) == 1u && max(-1, 2.5) == 2.5",
      "clamp(ivec3(-4, 1, 9), 0, 2) == ivec3(0, 1, 2) && mod(-1.0, 4.0) == 3.0",
      "mix(vec2(1, 2), vec2(3, 4), bvec2(false, true)) == vec2(1, 4) && mix(0.0, 8.0, 0.25) == 2.0",
      "step(2.0, vec2(1, 3)) == vec2(0, 1) && smoothstep(0.0, 2.0, 1.0) == 0.5",
      "length(vec2(3, 4)) == 5.0 && dot(2.0, 3.0) == 6.0 && cross(vec3(1, 0, 0), vec3(0, 1, 0)).z == 1.0",
      "determinant(mat2(1, 2, 3, 4)) == -2.0 && transpose(mat2x3(1, 2, 3, 4, 5, 6))[2] == vec2(3, 6)",
      "matrixCompMult(mat2(2), mat2(3))[1] == vec2(0, 6) && outerProduct(vec2(1, 2), vec3(3, 4, 5))[2].y == 10.0",
      "all(lessThan(ivec2(-1, 0), ivec2(0, 1))) && !any(not(bvec2(true))) && !any(lessThan(uvec2(-1), uvec2(0)))",
      "floatBitsToUint(1.0) == 0x3F800000u && intBitsToFloat(0xC0000000) == -2.0",
      "isinf(uintBitsToFloat(0x7F800000u))",
      "packHalf2x16(vec2(1, -2)) == 0xC0003C00u && unpackUnorm4x8(0xFF00u) == vec4(0, 1, 0, 0)",
      "bitCount(-1) == 32 && findMSB(-1) == -1 && findLSB(8u) == 3 && bitfieldExtract(0xF0, 4, 4) == -1",
      "bitfieldInsert(0u, 3u, 4, 2) == 48u && bitfieldReverse(1u) == 0x80000000u && ldexp(1.5, 3) == 12.0",
      "round(2.5) == 3.0 && roundEven(2.5) == 2.0 && clamp(0, 9, 1) == 1",
      "abs(16777217.0) - 16777216.0 == 1.0",  // in double precision, with no rounding on the way
      "pow(-2.0, 2.0) == 4.0 && isnan(sqrt(-1.0)) && isnan(normalize(vec2(0)).x)",  // undefined, yet constant
  };
  for (const std::string& truth : truths)
    EXPECT_EQ(messages_for({"comp", formatted("int proof[{} ? 1 : -1];", truth)}), "") << truth;
}

}  // namespace
}  // namespace sheen::testing

// Scripts that break Vulkan's rules, or need what a device lacks, get the same answer from both devices.

#include "end_to_end/shell.h"
#include "sheen/execute.h"

namespace sheen::test {
namespace {

struct RuleCase {
  std::string declarations;
  std::string statement;
  std::string resources;
  std::string bindings;
  std::string answer;  // empty if it passes
};

class VulkanRules : public ShellTest {
 protected:
  void expect_answer(Executor& executor, const RuleCase& one) const {
    write("t.amber", "#!amber\nSHADER compute s GLSL TARGET_ENV spv1.3\n#version 450\n" + one.declarations +
                         "\nlayout(binding = 0) buffer Out { vec4 result; };\nvoid main() { " + one.statement +
                         "; }\nEND\nBUFFER out DATA_TYPE float SIZE 4 FILL 0\n" + one.resources +
                         "\nPIPELINE compute p\nATTACH s\nBIND BUFFER out AS storage DESCRIPTOR_SET 0 BINDING 0\n" +
                         one.bindings + "\nEND\nRUN p 1 1 1\n");
    const TestResult result = executor.test(path("t.amber"), {.level = Level::Off});
    std::string answer = result.verdict == Verdict::Skipped ? "skipped: " + result.skip_reason : "";
    if (result.verdict == Verdict::Failed) answer = result.diagnostics.back().message;
    EXPECT_EQ(answer, one.answer) << read("t.amber");
  }

  void expect_answers(std::initializer_list<RuleCase> cases,
                      std::initializer_list<DeviceKind> kinds = {DeviceKind::Cpu, DeviceKind::Vulkan}) const {
    lavapipe();
    for (const DeviceKind kind : kinds) {
      Executor executor({.kind = kind});
      for (const RuleCase& one : cases) expect_answer(executor, one);
    }
  }

  static std::string image(const std::string& texels, const std::string& shape = "DIM_2D WIDTH 2 HEIGHT 2") {
    return "IMAGE i FORMAT " + texels + " " + shape + " FILL 0\n";
  }
  static std::string bind(const std::string& kind, const std::string& more = "") {
    return "BIND BUFFER i AS " + kind + " DESCRIPTOR_SET 0 BINDING 1 " + more + "\n";
  }
  // Reads `t` at binding 1 through the sampler `m`.
  static RuleCase sampling(const std::string& type, const std::string& call, const std::string& texels,
                           const std::string& sampler, const std::string& answer) {
    return {"layout(binding = 1) uniform " + type + " t;", "result = vec4(" + call + ")",
            image(texels) + "SAMPLER m " + sampler, bind("combined_image_sampler SAMPLER m"), answer};
  }
};

TEST_F(VulkanRules, AnImageHasTheTypeThatTheShaderDeclares) {
  const auto loading = [](const std::string& type, const std::string& at, const std::string& resource,
                          const std::string& mismatch, const std::string& kind = "storage_image") {
    return RuleCase{"layout(binding = 1, " + type + " t;", "result = vec4(imageLoad(t, " + at + "))", resource,
                    bind(kind), mismatch.empty() ? "" : "the shader uses 't' (set 0, binding 1) " + mismatch};
  };
  const std::string floats = image("R32_SFLOAT");
  expect_answers({
      loading("r32f) uniform image2D", "ivec2(0)", floats, ""),
      loading("r32ui) uniform uimage2D", "ivec2(0)", floats,
              "for unsigned integers, but its format, R32_SFLOAT, holds floats"),
      loading("r32i) uniform iimage2D", "ivec2(0)", image("R32_UINT"),
              "for signed integers, but its format, R32_UINT, holds unsigned integers"),
      loading("rgba8) uniform image2D", "ivec2(0)", floats,
              "with the format R8G8B8A8_UNORM, but it is bound with R32_SFLOAT"),
      loading("r32f) uniform image3D", "ivec3(0)", floats, "as a 3D image, but a 2D image is bound"),
      loading("r32f) uniform image2DArray", "ivec3(0)", floats, "as a 2D image array, but a 2D image is bound"),
      loading("r32f) uniform imageCube", "ivec3(0)", floats, "as a cube image, but a 2D image is bound"),
      loading("r32f) uniform image2DMS", "ivec2(0), 0", floats, "as a multisampled 2D image, but a 2D image is bound"),
      loading("r32f) uniform image2D", "ivec2(0)", image("R32_SFLOAT", "DIM_2D WIDTH 2 HEIGHT 2 SAMPLES 4"),
              "as a 2D image, but a multisampled 2D image is bound"),
      loading("r32f) uniform imageBuffer", "0", "BUFFER i DATA_TYPE int32 SIZE 4 FILL 0",
              "for floats, but its format, R32_SINT, holds signed integers", "storage_texel_buffer"),
  });
}

TEST_F(VulkanRules, VariablesOfSeveralTypesMayShareAnArray) {
  expect_answers({{"layout(binding = 1, r32f) uniform image2D f[2]; layout(binding = 1, r32ui) uniform uimage2D u[2];",
                   "result = imageLoad(f[0], ivec2(0)) + vec4(imageLoad(u[1], ivec2(0)))",
                   image("R32_SFLOAT") + "IMAGE j FORMAT R32_UINT DIM_2D WIDTH 2 HEIGHT 2 FILL 0",
                   "BIND BUFFER_ARRAY i j AS storage_image DESCRIPTOR_SET 0 BINDING 1", ""}});
}

TEST_F(VulkanRules, ASamplerSuitsItsImageAndInstruction) {
  const std::string with = "the shader samples 't' (set 0, binding 1) with ";
  const std::string plain = "textureLod(t, vec2(0), 0)";
  const std::string in_texels = "UNNORMALIZED_COORDS ADDRESS_MODE_U clamp_to_edge ADDRESS_MODE_V clamp_to_edge";
  expect_answers({
      sampling("usampler2D", plain, "R32_UINT", "", ""),
      sampling("usampler2D", plain, "R32_UINT", "MAG_FILTER linear", with + "a linear filter, but it holds integers"),
      sampling("usampler2D", "texelFetch(t, ivec2(0), 0)", "R32_UINT", "MAG_FILTER linear", ""),
      sampling("usampler2D", plain, "R32_UINT", "ADDRESS_MODE_V clamp_to_border",
               with + "a float border, but it holds integers"),
      sampling("sampler2D", plain, "D32_SFLOAT", "COMPARE on", with + "no depth reference, but its sampler compares"),
      sampling("sampler2DShadow", "textureLod(t, vec3(0), 0)", "D32_SFLOAT", "",
               with + "a depth reference, but its sampler does not compare"),
      sampling("sampler2D", plain, "R32_SFLOAT", in_texels, ""),
      sampling("sampler2D", "textureGather(t, vec2(0))", "R32_SFLOAT", in_texels,
               with + "unnormalised coordinates, which allow only an explicit level, with no offset"),
      sampling("sampler2D", plain, "R32_SFLOAT", "UNNORMALIZED_COORDS",
               "with unnormalised coordinates, Vulkan needs U and V clamped, one filter and no comparison"),
  });
}

TEST_F(VulkanRules, ASeparateSamplerIsFollowedThroughArraysAndFunctions) {
  const auto taking = [](const std::string& index, const std::string& answer) {
    return RuleCase{
        "layout(binding = 1) uniform utexture2D t; layout(binding = 2) uniform sampler m[2];\n"
        "vec4 look(utexture2D a, sampler b) { return vec4(textureLod(usampler2D(a, b), vec2(0), 0)); }",
        "result = look(t, m[" + index + "])", image("R32_UINT") + "SAMPLER sharp\nSAMPLER soft MIN_FILTER linear",
        bind("sampled_image") + "BIND SAMPLER_ARRAY sharp soft DESCRIPTOR_SET 0 BINDING 2", answer};
  };
  expect_answers({
      taking("0", ""),
      taking("int(result.x)", ""),
      taking("1", "the shader samples 't' (set 0, binding 1) with a linear filter, but it holds integers"),
  });
}

TEST_F(VulkanRules, OffsetsLieWithinTheDevicesRange) {
  const auto offset = [](const std::string& call, const std::string& answer) {
    return sampling("sampler2D", call, "R32_SFLOAT", "", answer);
  };
  const std::string too_far = "skipped: the device takes gather offsets from -32 to 31, not ";
  expect_answers({
      offset("textureGatherOffset(t, vec2(0), ivec2(-32, 31))", ""),
      offset("textureGatherOffset(t, vec2(0), ivec2(0, 32))", too_far + "32"),
      offset("textureGatherOffsets(t, vec2(0), ivec2[](ivec2(0), ivec2(1), ivec2(-33, 0), ivec2(2)))", too_far + "-33"),
  });
  expect_answers({offset("textureGatherOffset(t, vec2(0), ivec2(result.x + 40))",
                         "the gather offset 40 lies outside -32 to 31 (invocation (0, 0, 0) of workgroup (0, 0, 0))")},
                 {DeviceKind::Cpu});
}

TEST_F(VulkanRules, PushConstantsFit) {
  const auto pushing = [](int declared, int given, const std::string& answer) {
    return RuleCase{formatted("layout(push_constant) uniform P {{ float p[{}]; }};", declared), "result.x = p[0]",
                    formatted("BUFFER i DATA_TYPE float SIZE {} FILL 0", std::max(given, 1)),
                    given == 0 ? "" : "BIND BUFFER i AS push_constant", answer};
  };
  const std::string too_many = "skipped: the device takes at most 256 bytes of push constants, not 260";
  expect_answers({pushing(64, 64, ""), pushing(65, 1, too_many), pushing(1, 65, too_many),
                  pushing(1, 0, "the shader uses push constants, but none are given")});
}

TEST_F(VulkanRules, ABuffersRangeIsAlignedAndWithinIt) {
  const auto binding = [](const std::string& range, const std::string& answer) {
    return RuleCase{"layout(binding = 1) uniform U { vec4 u; };", "result = u",
                    "BUFFER i DATA_TYPE float SIZE 20000 FILL 0", bind("uniform", range), answer};
  };
  const std::string buffer = "the buffer at set 0, binding 1";
  expect_answers({
      binding("DESCRIPTOR_OFFSET 79984 DESCRIPTOR_RANGE 16", ""),
      binding("DESCRIPTOR_OFFSET 79984 DESCRIPTOR_RANGE 32", buffer + " has 80000 bytes, but its range ends at 80016"),
      binding("DESCRIPTOR_OFFSET 2 DESCRIPTOR_RANGE 16",
              "skipped: the device needs offsets into " + buffer + " to be multiples of 16"),
      binding("", "skipped: the device binds at most 65536 bytes of " + buffer + ", not 80000"),
  });
}

TEST_F(VulkanRules, ASpecialisationConstantIsGivenItsOwnSize) {
  expect_answers({{"layout(constant_id = 3) const float c = 1;", "result.x = c", "",
                   "ATTACH s SPECIALIZE 3 AS double 2", "specialisation constant 3 has 4 bytes, but is given 8"}});
}

TEST_F(VulkanRules, CooperativeMatricesHaveAShapeThatTheDeviceLists) {
  const auto multiplying = [](int rows, const std::string& answer) {
    return RuleCase{
        formatted("#extension GL_KHR_cooperative_matrix : require\n"
                  "#extension GL_KHR_memory_scope_semantics : require\n"
                  "#extension GL_EXT_shader_explicit_arithmetic_types : require\n"
                  "#define M(use, rows) coopmat<float16_t, gl_ScopeSubgroup, rows, 8, gl_MatrixUse##use>\n"
                  "layout(local_size_x = 64) in; layout(constant_id = 0) const int n = {};",
                  rows),
        "M(Accumulator, n) c = coopMatMulAdd(M(A, n)(1), M(B, 8)(1), M(Accumulator, n)(0)); result.x = c[0]", "", "",
        answer};
  };
  expect_answers(
      {multiplying(8, ""),
       multiplying(7, "skipped: the device lacks cooperative matrices of 7 x 8 16-bit floats as the accumulator")},
      {DeviceKind::Vulkan});
}

TEST_F(VulkanRules, RunChoosesSamplersThatSuitAndChecksFormats) {
  write("s.comp", R"(#version 450
layout(binding = 0) buffer Out { uint result; };
layout(binding = 1) uniform utexture2D t;
layout(binding = SAMPLER) uniform sampler m;
void main() { result = textureLod(usampler2D(t, m), vec2(0.55), 0).x; })");
  write("t.txt", "10 30");
  const std::string command = "sheen run s.comp --in t=t.txt --size t=2x1 --out result=- --format t=";
  EXPECT_EQ(run(command + "R32_UINT -DSAMPLER=2"), "30\n");
  EXPECT_EQ(run(command + "R32_UINT -DSAMPLER=1"), "30\n");
  EXPECT_TRUE(
      holds(run(command + "R32_SINT -DSAMPLER=2", 1), "for unsigned integers, but its format, R32_SINT, holds signed"));
}

}  // namespace
}  // namespace sheen::test

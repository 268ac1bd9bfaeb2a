// Splitting and fusing, and ray tracing on the devices.

#include "analysis/memory.h"
#include "api/pipeline_files.h"
#include "end_to_end/shell.h"
#include "execute/interpreter/cpu_device.h"
#include "ir/walk.h"
#include "passes/manager/pipeline.h"
#include "ray_tracing/path_tracer.h"
#include "sheen/fused.h"
#include "spirv/reader.h"

namespace sheen::test {
namespace {

constexpr RayTracing ways[] = {RayTracing::Native, RayTracing::Split, RayTracing::Fuse};

std::string glsl(const std::string& text) { return "#version 460\n#extension GL_EXT_ray_tracing : require\n" + text; }

std::string replaced_once(std::string text, const std::string& old, const std::string& with) {
  return text.replace(text.find(old), old.size(), with);
}

// Group 0 starts, and group 1 is the only callable. Binding 1 is the output.
struct CallablePipeline {
  CallablePipeline(const std::string& start, const std::string& callable) {
    for (const auto& [stage, text] : {std::pair{RayGeneration, start}, {Callable, callable}}) {
      const std::string module = compile_checked(stage == Callable ? "t.rcall" : "t.rgen", text, {.level = Level::Off});
      source.groups.emplace_back()[stage] = source.shaders.size();
      source.shaders.push_back({"shader", {.words = words_in(module), .execution_model = run::execution_model(stage)}});
    }
    tables.regions = {{{{0}}, {}, {}, {{1}}}};
  }

  Buffer run(run::Device& device, RayTracing way, const WordDispatch& dispatch, const rt::FuseSettings& settings = {},
             const std::vector<std::string>& passes = {}) const {
    BoundWords bound(dispatch);
    bound.work.tables = &tables;
    script::Context context{compile};
    const Options options = script::for_device({.passes = passes, .check_passes = true});
    script::load_ray_pipeline(device, source, way, options, context, settings)->dispatch(bound.work);
    return words_in(bound.memory[1]);
  }

  run::RayPipeline source;
  run::ShaderTables tables;
};

TEST(Lesson, DerefsAreRematerialisedBeforeSpilling) {
  const ShaderFile file("cases/access_chain_live_across_call_in_loop.rgen");
  Shader shader = read_spirv(words_in(file.compile({})));
  run_pipeline(shader, {.passes = {"lower-shader-calls", "shrink-stores"}, .check_passes = true});
  ASSERT_EQ(shader.entry_points.size(), 2);
  size_t accesses = 0;
  for_each_in_shader(shader, [&](Id id) {
    const Inst& inst = shader[id];
    EXPECT_FALSE(inst.op == Op::Param && is_pointer(shader, inst.type));
    if (inst.op != Op::Load && inst.op != Op::Store) return;
    EXPECT_EQ(shader.op(root_of(shader, inst.operand(0))), Op::Variable);
    ++accesses;
  });
  EXPECT_GT(accesses, 10);

  const CallablePipeline pipeline(
      file.text, glsl("layout(location = 0) callableDataInEXT int data;\nvoid main() { data = data * 2 + 1; }"));
  const WordDispatch dispatch{.groups = {2, 1, 1}, .buffers = {file.input, Buffer(8)}};
  const Buffer& expected = file.expectations.at(0).output;
  for (const RayTracing way : ways) EXPECT_EQ(pipeline.run(*run::make_cpu_device(), way, dispatch), expected);
  EXPECT_EQ(pipeline.run(lavapipe(), RayTracing::Fuse, dispatch, {.inline_budget = 0}), expected);
  // Stores are shrunk once they are lowered, and lowering needs the variable behind each deref.
  EXPECT_EQ(pipeline.run(*run::make_cpu_device(), RayTracing::Split, dispatch, {}, {"backend"}), expected);
}

TEST(Fusing, ReadsShaderRecordsByTheirLayout) {
  CallablePipeline pipeline(glsl(R"(#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(binding = 1) buffer Out { uint words[]; };
layout(location = 0) callableDataEXT uint data;
struct Pair { uint8_t small; uint16_t half_word; };
layout(shaderRecordEXT, std430) buffer Record { Pair pairs[2]; uint64_t wide; layout(row_major) mat2x3 matrix; uint rest[2]; };
void main() {
  uint one = gl_LaunchSizeEXT.x;
  uint16_t kept = pairs[one].half_word;
  executeCallableEXT(0, 0);
  mat2x3 whole = matrix;
  words[0] = uint(kept);
  words[1] = uint(pairs[one].small);
  words[2] = uint(wide >> 32);
  words[3] = floatBitsToUint(matrix[one][2]);
  words[4] = floatBitsToUint(whole[0][one]);
  words[5] = rest[one];
  words[6] = data;
})"),
                            glsl("layout(location = 0) callableDataInEXT uint data;\n"
                                 "layout(shaderRecordEXT) buffer Record { uint own; };\nvoid main() { data = own; }"));
  constexpr uint32_t real = 0x3F800000;
  pipeline.tables.regions[0][0].data =
      bytes_of_words({1, 0x1234AB56, 2, 3, real, real + 1, real + 2, real + 3, real + 4, real + 5, 6, 7});
  pipeline.tables.regions[3][0].data = bytes_of_words({42});
  const WordDispatch dispatch{.buffers = {{0}, Buffer(7)}};
  const Buffer expected{0x1234, 0x56, 3, real + 5, real + 2, 7, 42};
  for (const RayTracing way : ways) EXPECT_EQ(pipeline.run(*run::make_cpu_device(), way, dispatch), expected);
  EXPECT_EQ(pipeline.run(*run::make_cpu_device(), RayTracing::Fuse, dispatch, {.inline_budget = 0}), expected);
  EXPECT_EQ(pipeline.run(lavapipe(), RayTracing::Fuse, dispatch), expected);
}

TEST(Fusing, GivesCallablesThatCallCallablesAStackAndReportsItsOverflow) {
  const CallablePipeline pipeline(glsl(R"(layout(binding = 0) buffer In { uint count; };
layout(binding = 1) buffer Out { uint result; };
layout(location = 0) callableDataEXT uint data;
void main() { data = count; executeCallableEXT(0, 0); result = data; })"),
                                  glsl(R"(layout(location = 0) callableDataInEXT uint data;
void main() { uint own = data--; if (own == 1) data = 1; else executeCallableEXT(0, 0); data *= own; })"));
  const std::unique_ptr<run::Device> cpu = run::make_cpu_device();
  const auto factorial = [&](run::Device& device, uint32_t count, const rt::FuseSettings& settings) {
    return pipeline.run(device, RayTracing::Fuse, {.buffers = {{count}, {0}}}, settings).at(0);
  };
  EXPECT_EQ(factorial(lavapipe(), 8, {}), 40320);
  // The ray generation shader takes two words, and each level two more.
  EXPECT_EQ(factorial(*cpu, 11, {.stack_bytes = 96}), 39916800);
  try {
    factorial(*cpu, 12, {.stack_bytes = 96});
    ADD_FAILURE() << "the stack did not overflow";
  } catch (const CompileError& error) {
    EXPECT_STREQ(error.what(), "the fused shader's stack of 96 bytes overflowed");
  }
}

TEST(StoredFormats, ManifestVersion1) {
  const PipelineDescription description = read_pipeline_description(SHEEN_TESTS_DIR "/ray_tracing/version_1.json");
  EXPECT_EQ(manifest_of(description, {.descriptor_set = 5, .stack_bytes = 1024}),
            read_file(SHEEN_TESTS_DIR "/ray_tracing/version_1.manifest.json"));
}

class RayScript : public ShellTest, public testing::WithParamInterface<std::string> {
 protected:
  std::string report(const std::string& script, DeviceKind kind, RayTracing way, Options options = {}) const {
    options.check_passes = true;
    select_lavapipe();
    write("t.amber", script);
    return to_string(Executor({.kind = kind, .ray_tracing = way}).test(path("t.amber"), options));
  }
};
INSTANTIATE_TEST_SUITE_P(Scripts, RayScript, testing::ValuesIn(shaders_in("ray_tracing/scripts")), test_name);

TEST_P(RayScript, PassesEveryWay) {
  lavapipe();
  const std::string script = read_file(SHEEN_TESTS_DIR "/" + GetParam());
  for (const RayTracing way : ways) EXPECT_EQ(report(script, DeviceKind::Cpu, way), "");
  EXPECT_EQ(report(script, DeviceKind::Cpu, RayTracing::Split, {.level = Level::Off}), "");
  for (const RayTracing way : ways) EXPECT_EQ(report(script, DeviceKind::Cpu, way, {.passes = {"backend"}}), "");
  EXPECT_EQ(report(script, DeviceKind::Vulkan, RayTracing::Fuse), "");
  // A callable that could call itself brings in the stack.
  const std::string with_stack = replaced_once(
      script, "PIPELINE raytracing rays\n",
      "SHADER callable again GLSL\n" +
          glsl("layout(location = 0) callableDataInEXT uint data;\n"
               "void main() { executeCallableEXT(0, 0); }\nEND\nPIPELINE raytracing rays\nSHADER_GROUP again again\n"));
  EXPECT_EQ(report(with_stack, DeviceKind::Cpu, RayTracing::Fuse), "");
  // lavapipe's own pipelines get three scripts wrong (docs/internals/assurance.md).
  if (!GetParam().ends_with("built_ins.amber") && !GetParam().ends_with("positions.amber") &&
      !GetParam().ends_with("reports.amber")) {
    EXPECT_EQ(report(script, DeviceKind::Vulkan, RayTracing::Native), "");
  }
}

using Rays = RayScript;

TEST_F(Rays, ReportMistakesInScriptsAndShaders) {
  const std::string script = read_file(SHEEN_TESTS_DIR "/ray_tracing/scripts/nesting.amber");
  const auto after = [&](const std::string& old, const std::string& with, RayTracing way = RayTracing::Native) {
    return report(replaced_once(script, old, with), DeviceKind::Cpu, way);
  };
  for (const RayTracing way : ways)
    EXPECT_TRUE(holds(after("DEPTH 4", "DEPTH 3", way), "rays nest deeper than the pipeline's recursion depth of 3"));
  EXPECT_TRUE(holds(after("vec3(0, 0, 1), 9", "vec3(0, 0, 1), -1"), "t.amber:17: error: a ray needs a finite origin"));
  EXPECT_TRUE(holds(after("  1 0 1\n", "\n"), "each triangle needs 9 numbers, and there are 6"));
  EXPECT_TRUE(holds(after("MISS misses", "MISS hits"), "this table holds a group of another kind"));
  EXPECT_TRUE(holds(after("RAYGEN starts", ""), "RAYGEN"));
  EXPECT_TRUE(holds(after("GROUP paint paint", "GROUP paint paint recurse"), "can share a group"));
  EXPECT_TRUE(
      holds(after("BIND ACCEL", "# ACCEL"), "the shader uses 'scene' (set 0, binding 0), but nothing is bound"));
  EXPECT_TRUE(holds(report(script, DeviceKind::Cpu, RayTracing::Native, {.passes = {"lower-shader-calls"}}),
                    "use --ray-tracing=split"));
}

TEST_F(Rays, AMissingTableHoldsOnlyNullGroups) {
  lavapipe();
  const std::string script =
      replaced_once(read_file(SHEEN_TESTS_DIR "/ray_tracing/scripts/mixed.amber"), " CALL callables", "");
  const std::string without_call =
      replaced_once(replaced_once(script, "data.x = gl_SubgroupSize", "data = uvec2(4, 5)"), "32 1 200", "32 4 5");
  for (const RayTracing way : ways) EXPECT_EQ(report(without_call, DeviceKind::Cpu, way), "");
  EXPECT_EQ(report(without_call, DeviceKind::Vulkan, RayTracing::Native), "");
}

TEST_F(Rays, SplitTellsWhatFillsEachFrame) {
  write("t.rchit", glsl(R"(layout(binding = 0) buffer Data { vec4 colours[]; };
layout(push_constant) uniform Settings { float scale; };
layout(location = 0) callableDataEXT vec2 data;
void main() {
  vec4 colour = colours[0];
  float early = colours[1].x;
  float twice = 2 * scale;
  data = colour.xw;
  executeCallableEXT(0, 0);
  float late = early + data.x + gl_HitTEXT;
  executeCallableEXT(1, 0);
  colours[2].xy = colour.yz * late * twice;
})"));
  EXPECT_EQ(run("sheen rt split t.rchit -o t.sir --validate"),
            R"(t.rchit:11: call 1, a callable: 28 bytes (40 if all that is live were stored)
       8  colour.yz
       8  the payload 'data'
       4  gl_RayTmaxEXT
       4  early
       4  the resume point
       0  computed again: twice
t.rchit:13: call 2, a callable: 24 bytes (36 if all that is live were stored)
       8  colour.yz
       8  the payload 'data'
       4  late
       4  the resume point
       0  computed again: twice
)");
  // `late` takes the place of a value that is dead by then, and `colour` is not stored again.
  EXPECT_TRUE(holds(read("t.sir"), "@sheen.frame: ptr<CallableDataKHR, array<u32, 5u>>"));
  EXPECT_EQ(run("sed -n '/^fn @main_resume1/,/^}/p' t.sir | grep -c 'Store %'"), "2\n");
}

TEST_F(Rays, SplitRefusesWhatItCannotStore) {
  const std::string shader = glsl(R"(#extension GL_EXT_ray_query : require
layout(binding = 0) uniform accelerationStructureEXT scene;
layout(location = 0) callableDataEXT bool data;
void main() {
  rayQueryEXT query;
  rayQueryInitializeEXT(query, scene, 0, 1, vec3(0), 0, vec3(1), 1);
  executeCallableEXT(0, 0);
  //rayQueryInitializeEXT(query, scene, 0, 2, vec3(0), 0, vec3(1), 1);
  data = rayQueryProceedEXT(query);
})");
  write("live.rgen", shader);
  write("dead.rgen", replaced_once(shader, "//", ""));
  write("t.comp", "#version 450\nvoid main() {}");
  EXPECT_EQ(run("sheen rt split live.rgen -o t.sir", 1),
            "live.rgen: error: 'query' is live across the call on line 9, and cannot be stored: it is a ray query\n");
  EXPECT_TRUE(holds(run("sheen rt split dead.rgen --validate"), "call 1, a callable: 8 bytes"));
  EXPECT_EQ(run("sheen rt split t.comp", 1), "t.comp: error: it is not a ray-tracing shader\n");
  EXPECT_EQ(files_in("."), "dead.rgen live.rgen t.comp ");
}

TEST_F(Rays, FuseNamesWhatIsWrongWithAPipeline) {
  write("a.rgen", glsl("layout(constant_id = 3) const uint n = 1;\nlayout(set = 2, binding = 0) buffer B { uint x; "
                       "};\nvoid main() { x = n; }"));
  write("blur.rmiss",
        glsl("#extension GL_NV_ray_tracing_motion_blur : require\nlayout(location = 0) rayPayloadInEXT float t;\n"
             "void main() { t = gl_CurrentRayTimeNV; }"));
  const std::string good = R"({"sheen_pipeline": 1, "recursion_depth": 1,
  "shaders": {"a": {"file": "a.rgen", "constants": {"3": 77}}}, "groups": [{"raygen": "a"}]})";
  const auto after = [&](const std::string& old, const std::string& with) {
    write("p.json", replaced_once(good, old, with));
    return run("sheen rt fuse p.json -o f.spv", 1);
  };
  EXPECT_TRUE(holds(after("a.rgen", "gone.rgen"), "gone.rgen: error: shader 'a': "));
  EXPECT_EQ(after("a.rgen", "blur.rmiss"),
            "p.json: error: shader 'a': it needs SPV_NV_ray_tracing_motion_blur, which Sheen cannot split or fuse\n");
  EXPECT_TRUE(holds(after(R"(: "a"})", R"(: "b"})"), "groups[0].raygen names the shader 'b'"));
  EXPECT_TRUE(holds(after("raygen", "miss"), "group 0 has 'a' as its miss shader, but its stage is ray generation"));
  EXPECT_TRUE(
      holds(after("77", "0.5"), "shader 'a': the specialisation constant 3 has the type uint, so it cannot be 0.5"));
  EXPECT_TRUE(holds(after("line\": 1", "line\": 2"), "it has version 2"));
  EXPECT_TRUE(holds(after("depth\": 1", "depth\": 32"), "recursion_depth must be a whole number from 0 to 31"));
  EXPECT_TRUE(holds(after("\"groups", "\"descriptor_set\": 2, \"groups"), "shader 'a' has set 2, binding 0 already"));
  EXPECT_TRUE(holds(after("\"groups", "\"shaders\": {}, \"groups"), "an object has the key \"shaders\" twice"));
  EXPECT_TRUE(holds(after("constants", "constant"), "shaders.a.constant is unknown"));
  EXPECT_TRUE(holds(after("}]}", "}],}"), "p.json:2:93: error: "));
  EXPECT_EQ(files_in("."), "a.rgen blur.rmiss p.json ");

  write("p.json", "\xEF\xBB\xBF" + replaced_once(good, "\n", "\r\n"));
  EXPECT_EQ(run("sheen rt fuse p.json -o f.sir --validate"), "every call is inlined, so there is no stack\n");
  EXPECT_TRUE(holds(read("f.sir"), ", 77u"));
  EXPECT_TRUE(holds(read("f.manifest.json"), "\"descriptor_set\": 3"));

  // Even where inlining would add nothing.
  write("a.rgen", glsl("layout(location = 0) callableDataEXT uint data;\nvoid main() { executeCallableEXT(0, 0); }"));
  write("p.json", replaced_once(good, "\"groups", "\"inline_budget\": 0, \"groups"));
  EXPECT_EQ(run("sheen rt fuse p.json -o f.spv"), "each invocation has a stack of 8 bytes\n");
}

TEST_F(Rays, FuseLetsNoShaderChangeAnothersRounding) {
  const std::string toward_zero =
      "#extension GL_EXT_spirv_intrinsics : require\n"
      "spirv_execution_mode(extensions = [\"SPV_KHR_float_controls\"], capabilities = [4468], 4463, 32);\n";
  write("a.rgen", glsl(toward_zero + "void main() {}"));
  write("p.json", R"({"sheen_pipeline": 1, "recursion_depth": 1, "groups": [{"raygen": "a"}, {"miss": "b"}],
                      "shaders": {"a": {"file": "a.rgen"}, "b": {"file": "b.rmiss"}}})");
  write("b.rmiss", glsl("void main() {}"));
  EXPECT_TRUE(holds(run("sheen rt fuse p.json -o f.sir", 1), "only some of the shaders round toward zero"));
  write("b.rmiss", glsl(toward_zero + "void main() {}"));
  run("sheen rt fuse p.json -o f.sir");
  EXPECT_TRUE(holds(read("f.sir"), "RoundingModeRTZ"));
}

TEST_F(Rays, FuseRefusesConstantsThatDoNotFit) {
  write("a.rgen", glsl(R"(#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(constant_id = 0) const int64_t wide = 1;
layout(constant_id = 1) const float real = 1;
layout(constant_id = 2) const bool flag = false;
layout(constant_id = 3) const int size = 2;
layout(binding = 0) buffer Data { int64_t data; };
void main() { float table[size]; table[int(data)] = real; data = flag ? wide : int64_t(table[0]); })"));
  run("sheen opt -O0 a.rgen -o a.spv");
  const auto fuse = [&](const std::string& constants, int status) {
    write("p.json", R"({"sheen_pipeline": 1, "recursion_depth": 0, "groups": [{"raygen": "a"}],
  "shaders": {"a": {"file": "a.spv", "constants": {)" +
                        constants + "}}}}");
    return run("sheen rt fuse p.json -o f.sir", status);
  };
  EXPECT_TRUE(holds(fuse(R"("0": 9223372036854775808)", 1), "constant 0 has the type int64_t, so it cannot be"));
  EXPECT_TRUE(holds(fuse(R"("1": 1e40)", 1), "constant 1 has the type float, so it cannot be 1e+40"));
  EXPECT_TRUE(holds(fuse(R"("2": 0.5)", 1), "constant 2 has the type bool, so it cannot be 0.5"));
  EXPECT_TRUE(holds(fuse(R"("3": 0)", 1), "shader 'a': with these values, the length of an array is not from 1"));
  fuse(R"("0": -9223372036854775807, "2": true)", 0);
  EXPECT_TRUE(holds(read("f.sir"), "-9223372036854775807"));
}

TEST_F(Rays, FuseWritesBothFilesOrNeitherAndSparesItsInputs) {
  write("a.rgen", glsl("void main() {}"));
  run("sheen opt a.rgen -o a.spv");
  write("p.json",
        R"({"sheen_pipeline": 1, "recursion_depth": 0, "shaders": {"a": "a.spv"}, "groups": [{"raygen": "a"}]})");
  write("f.spv", "old");
  write("m.json", "old");
  const auto error = [&](const std::string& flags) { return run("sheen rt fuse p.json " + flags, 1); };
  EXPECT_TRUE(holds(error("-o f.spv --manifest gone/m.json"), "gone/m.json: error: cannot write"));
  EXPECT_TRUE(holds(error("-o gone/f.spv --manifest m.json"), "gone/f.spv: error: cannot write"));
  EXPECT_TRUE(holds(error("-o f.spv --manifest ./f.spv"), "cannot both go to ./f.spv"));
  EXPECT_TRUE(holds(error("-o f.spv --manifest p.json"), "will not write to p.json, which is the description"));
  EXPECT_TRUE(holds(error("-o a.spv"), "will not write to a.spv, which is the shader 'a'"));
  EXPECT_TRUE(holds(error("-o a.rgen"), "named like GLSL source"));
  EXPECT_TRUE(holds(error("-o -"), "give --manifest FILE"));
  EXPECT_TRUE(holds(run("sheen rt split a.spv -o a.rgen", 1), "named like GLSL source"));
  EXPECT_EQ(read("f.spv") + read("m.json"), "oldold");
  EXPECT_EQ(files_in("."), "a.rgen a.spv f.spv m.json p.json ");
}

TEST_F(Rays, FuseTakesStagesFromTheGroupsAndKeepsClearOfDeclaredBindings) {
  write("both.glsl", glsl(R"(layout(set = 1, binding = 0) buffer Unused { uint x; };
layout(location = 0) callableDataEXT uint data;
void main() { executeCallableEXT(0, 0); })"));
  write("two.spvasm", R"(OpCapability RayTracingKHR
OpExtension "SPV_KHR_ray_tracing"
OpMemoryModel Logical GLSL450
OpEntryPoint MissKHR %main "main"
OpEntryPoint ClosestHitKHR %main "main"
%void = OpTypeVoid
%type = OpTypeFunction %void
%main = OpFunction %void None %type
%start = OpLabel
OpReturn
OpFunctionEnd)");
  const auto fuse = [&](const std::string& settings, int status = 0) {
    write("p.json", "{" + settings + R"("sheen_pipeline": 1, "recursion_depth": 1,
  "shaders": {"a": "both.glsl", "b": "both.glsl", "c": "two.spvasm", "d": "two.spvasm"},
  "groups": [{"raygen": "a"}, {"callable": "b"}, {"miss": "c"}, {"closest_hit": "d"}]})");
    return run("sheen rt fuse p.json -o f.spvasm --validate", status);
  };
  EXPECT_TRUE(holds(fuse(""), "each invocation has a stack"));
  EXPECT_TRUE(holds(read("f.spvasm"), "%sheen_table DescriptorSet 2"));
  fuse(R"("descriptor_set": 1, "first_binding": 5,)");
  EXPECT_TRUE(holds(read("f.spvasm"), "%sheen_table Binding 5"));
  EXPECT_TRUE(holds(read("f.spvasm"), "%sheen_status Binding 6"));
  EXPECT_EQ(run("grep -E '\"(binding|descriptor_set)' f.manifest.json | tr -dc 0-9"), "156");
  EXPECT_TRUE(holds(fuse(R"("stack_bytes": 4,)", 1), "this pipeline's stack must have 8 to "));
}

TEST_F(Rays, FuseRefusesToChangeAMemoryModelThatMatters) {
  const std::string script = read_file(SHEEN_TESTS_DIR "/ray_tracing/scripts/mixed.amber");
  for (const auto& [old, with] :
       {std::pair{"buffer Results", "coherent buffer Results"}, {"// order", "memoryBarrier();"}}) {
    EXPECT_TRUE(holds(report(replaced_once(script, old, with), DeviceKind::Cpu, RayTracing::Fuse),
                      "shader 'start': it synchronises by GLSL's memory model"));
  }
}

TEST_F(Rays, FuseTakesScenesOfEveryFormAndNeedsAStackOnlyForWhatCanNest) {
  const std::string start = glsl(R"(#extension GL_KHR_memory_scope_semantics : require
#pragma use_vulkan_memory_model
layout(binding = 0) uniform accelerationStructureEXT scenes[4];
layout(binding = 1) shadercallcoherent buffer Data { uvec2 address; vec4 colour; };
layout(location = 1) rayPayloadEXT vec4 payload;
#define TRACE(scene, flags) traceRayEXT(scene, flags, 1, 0, 0, 0, vec3(0), 0, vec3(1), 1, 1)
)");
  write("a.rgen",
        start + "void main() { uint n = address.x; TRACE(scenes[n], 0); TRACE(scenes[n], 0); colour = payload; }");
  write("b.rchit", start + R"(layout(binding = 2) uniform sampler2D textures[4];
void main() { TRACE(accelerationStructureEXT(address), FLAGS); colour += textureLod(textures[gl_InstanceID], vec2(0), 0); })");
  write("p.json", R"({"sheen_pipeline": 1, "recursion_depth": 31, "shaders": {"a": "a.rgen", "b": "b.rchit"},
  "groups": [{"raygen": "a"}, {"closest_hit": "b"}, {}]})");
  const std::string fuse = "sheen rt fuse p.json -o f.spvasm --validate --check-passes -DFLAGS=";
  EXPECT_TRUE(holds(run(fuse + "gl_RayFlagsSkipClosestHitShaderEXT"), "there is no stack"));
  EXPECT_TRUE(holds(read("f.spvasm"), "OpCapability SampledImageArrayNonUniformIndexing"));
  EXPECT_TRUE(holds(run(fuse + "0"), "each invocation has a stack of"));
}

TEST_F(Rays, DescriptorHeapsKeepTheirStrides) {
  write("a.rgen", glsl(R"(#extension GL_EXT_descriptor_heap : require
layout(descriptor_heap) buffer Data { uint word; } buffers[];
layout(location = 0) callableDataEXT uint data;
void main() { executeCallableEXT(0, 0); buffers[1].word = data; })"));
  EXPECT_TRUE(holds(run("sheen rt split a.rgen --validate"), "a.rgen:6: call 1"));

  const std::string module = R"(OpCapability RayTracingKHR
OpCapability DescriptorHeapEXT
OpCapability Image1D
OpExtension "SPV_KHR_ray_tracing"
OpExtension "SPV_EXT_descriptor_heap"
OpMemoryModel Logical GLSL450
OpEntryPoint RayGenerationKHR %main "main" %heap
OpDecorate %heap BuiltIn ResourceHeapEXT
OpDecorateId %dense ArrayStrideIdEXT %64
OpDecorateId %sparse ArrayStrideIdEXT %128
%void = OpTypeVoid
%type = OpTypeFunction %void
%uint = OpTypeInt 32 0
%64 = OpConstant %uint 64
%128 = OpConstant %uint 128
%image = OpTypeImage %uint 1D 0 0 0 2 R32ui
%dense = OpTypeRuntimeArray %image
%sparse = OpTypeRuntimeArray %image
%pointer = OpTypeUntypedPointerKHR UniformConstant
%heap = OpUntypedVariableKHR %pointer UniformConstant
%main = OpFunction %void None %type
%start = OpLabel
%near = OpUntypedAccessChainKHR %pointer %dense %heap %64
%far = OpUntypedAccessChainKHR %pointer %sparse %heap %64
%first = OpLoad %image %near
%second = OpLoad %image %far
OpImageWrite %first %64 %64
OpImageWrite %second %64 %128
OpReturn
OpFunctionEnd)";
  write("b.spvasm", module);
  write("p.json",
        R"({"sheen_pipeline": 1, "recursion_depth": 0, "shaders": {"b": "b.spvasm"}, "groups": [{"raygen": "b"}]})");
  run("sheen rt fuse p.json -o f.spvasm");
  EXPECT_EQ(run("grep -o 'ArrayStrideIdEXT.*' f.spvasm | xargs"),
            "ArrayStrideIdEXT %uint_64 ArrayStrideIdEXT %uint_128\n");

  write("b.spvasm", replaced_once(module, "BuiltIn ResourceHeapEXT", "Binding 0"));
  EXPECT_TRUE(holds(run("sheen rt fuse p.json -o f.spvasm", 1), "is an untyped variable"));
  write("b.spvasm", "OpCapability PushConstantBanksNV\n" + module);
  EXPECT_TRUE(holds(run("sheen rt fuse p.json -o f.spvasm", 1), "its push constants are in banks"));
}

TEST_F(Rays, OnlyIndicesThatMayDifferAreNonUniform) {
  write("a.rgen", glsl(R"(layout(binding = 0) uniform accelerationStructureEXT scene;
layout(location = 0) rayPayloadEXT vec4 colour;
void main() { traceRayEXT(scene, 0, 255, 0, 0, 0, vec3(0), 0, vec3(1), 9, 0); })"));
  write("b.rchit", glsl(R"(#extension GL_KHR_shader_subgroup_ballot : require
layout(binding = 1, rgba8) uniform image2D pictures[8];
layout(binding = 2) uniform Settings { uint first, count; };
layout(binding = 3) buffer Shared { uint written; };
layout(shaderRecordEXT) buffer Record { uint own; };
layout(location = 0) callableDataEXT uint data;
#define PAINT(index) imageStore(pictures[index], ivec2(0), vec4(1));
#define CALL executeCallableEXT(0, 0);
void main() { CODE })"));
  const auto is_marked = [&](const std::string& code, int inline_budget) {
    write("p.json", formatted(R"({{"sheen_pipeline": 1, "recursion_depth": 1, "inline_budget": {},
      "shaders": {{"a": "a.rgen", "b": "b.rchit"}}, "groups": [{{"raygen": "a"}}, {{"closest_hit": "b"}}]}})",
                              inline_budget));
    run("sheen rt fuse p.json -o f.spvasm --validate '-DCODE=" + code + "'");
    return read("f.spvasm").find(" NonUniform\n") != std::string::npos;
  };
  for (const char* code :
       {"PAINT(first + 1)", "CALL PAINT(first + gl_LaunchSizeEXT.z)", "for (uint i = first; i < own; ++i) PAINT(i)"})
    EXPECT_FALSE(is_marked(code, 0)) << code;
  for (const char* code : {"PAINT(own)", "PAINT(gl_InstanceID)", "uint i = written; CALL PAINT(i)",
                           "uint i = subgroupBroadcastFirst(own); CALL PAINT(i)",
                           "uint i = 0; while (i < own) { ++i; ++written; } PAINT(i)",
                           "uint i = 0; if (own > 0) { i = first; ++written; } PAINT(i)"})
    EXPECT_TRUE(is_marked(code, 0)) << code;
  const std::string calls_in_loop = "for (uint i = 0; i < count; ++i) { CALL PAINT(i) }";
  EXPECT_TRUE(is_marked(calls_in_loop, 0));
  EXPECT_FALSE(is_marked(calls_in_loop, 10000));
}

TEST_F(Rays, ScenesComeFromArraysAndHeaps) {
  write("a.rgen", glsl(R"(#extension GL_EXT_nonuniform_qualifier : require
#ifdef HEAP
#extension GL_EXT_descriptor_heap : require
layout(descriptor_heap) uniform accelerationStructureEXT scenes[];
#else
layout(binding = 0) uniform accelerationStructureEXT scenes[4];
#endif
layout(push_constant) uniform Push { uint which; };
layout(location = 0) rayPayloadEXT vec4 colour;
#define TRACE(index) traceRayEXT(scenes[index], 0, 255, 0, 0, 0, vec3(0), 0, vec3(1), 9, 0);
void main() { CODE })"));
  const auto fused = [&](const std::string& flags, int inline_budget) {
    write("p.json", formatted(R"({{"sheen_pipeline": 1, "recursion_depth": 1, "inline_budget": {},
      "shaders": {{"a": "a.rgen"}}, "groups": [{{"raygen": "a"}}]}})",
                              inline_budget));
    run("sheen rt fuse p.json -o f.spvasm --validate --check-passes " + flags);
    return read("f.spvasm");
  };
  for (const int budget : {0, 10000}) {
    EXPECT_TRUE(holds(fused("-DHEAP '-DCODE=TRACE(which) TRACE(2)'", budget), "OpUntypedAccessChainKHR"));
    EXPECT_FALSE(holds(fused("'-DCODE=TRACE(which)'", budget), " NonUniform\n"));
    EXPECT_TRUE(holds(fused("'-DCODE=TRACE(nonuniformEXT(gl_LaunchIDEXT.x))'", budget), " NonUniform\n"));
    // On the stack, one traversal serves both calls.
    EXPECT_EQ(static_cast<bool>(
                  holds(fused("'-DCODE=if (gl_LaunchIDEXT.x > 0) TRACE(1) TRACE(2)'", budget), " NonUniform\n")),
              budget == 0);
  }
}

TEST_F(Rays, StagesShareTheirHeap) {
  const std::string shader = glsl(R"(#extension GL_EXT_descriptor_heap : require
#extension GL_EXT_nonuniform_qualifier : require
layout(descriptor_heap) uniform accelerationStructureEXT scenes[];
layout(location = 0) rayPayloadEXT vec4 colour;
void main() { traceRayEXT(scenes[gl_LaunchIDEXT.x], 0, 255, 0, 0, 0, vec3(0), 0, vec3(1), 9, 0); })");
  write("a.rgen", shader);
  write("b.rchit", shader);
  write("p.json", R"({"sheen_pipeline": 1, "recursion_depth": 2, "inline_budget": 0,
    "shaders": {"a": "a.rgen", "b": "b.rchit"}, "groups": [{"raygen": "a"}, {"closest_hit": "b"}]})");
  run("sheen rt fuse p.json -o f.spvasm --validate --check-passes");
  EXPECT_EQ(run("grep -c 'BuiltIn ResourceHeapEXT' f.spvasm"), "1\n");
}

TEST_F(Rays, CooperativeVectorsAndOtherFloatsOutliveCalls) {
  write("a.rgen", glsl(R"(#extension GL_EXT_bfloat16 : require
#extension GL_NV_cooperative_vector : require
layout(binding = 0) buffer Data { float numbers[]; };
layout(location = 0) callableDataEXT bf16vec3 data;
void main() {
  coopvecNV<float, 5> wide;
  coopVecLoadNV(wide, numbers, 0);
  bfloat16_t small = bfloat16_t(numbers[9]);
  data = bf16vec3(vec3(numbers[10]));
  executeCallableEXT(0, 0);
  coopVecStoreNV(wide * wide, numbers, 32);
  numbers[0] = float(small) + float(data.y);
})"));
  const std::string report = run("sheen rt split a.rgen --validate --check-passes");
  EXPECT_TRUE(holds(report, ": 40 bytes"));
  EXPECT_TRUE(holds(report, "4  small"));
  write("p.json", R"({"sheen_pipeline": 1, "recursion_depth": 0, "inline_budget": 0, "shaders": {"a": "a.rgen"},
    "groups": [{"raygen": "a"}]})");
  EXPECT_TRUE(holds(run("sheen rt fuse p.json -o f.spvasm --validate --check-passes"), "has a stack"));
}

TEST(FusedRays, TheHelperFillsTheHeaderOrNamesTheMistake) {
  static_assert(SHEEN_FUSED_HEADER_SIZE == rt::table::header_size && SHEEN_FUSED_HANDLE_SIZE == rt::table::handle_size);
  static_assert(SHEEN_FUSED_TABLE_BINDING == rt::table::binding && SHEEN_FUSED_STATUS_BINDING == rt::status::binding);
  static_assert(SHEEN_FUSED_STACK_OVERFLOW == rt::status::stack_overflow &&
                SHEEN_FUSED_TOO_DEEP == rt::status::too_deep);
  const Buffer code = words_in(
      compile_checked("a.comp", "#version 450\nlayout(local_size_x = 8, local_size_y = 4) in;\nvoid main() {}", {}));
  SheenFusedPipeline pipeline;
  EXPECT_STREQ(sheen_fused_open(&pipeline, code.data(), 24, 1000, 256), "the fused shader has no workgroup size");
  ASSERT_EQ(sheen_fused_open(&pipeline, code.data(), 4 * code.size(), 1000, 256), nullptr);

  SheenFusedDispatch dispatch;
  const SheenFusedRegion raygen{1064, 32, 32};
  const auto trace = [&](SheenFusedRegion hit) {
    return sheen_fused_trace_rays(&pipeline, &raygen, nullptr, &hit, nullptr, 17, ~0U, 1, &dispatch);
  };
  ASSERT_EQ(trace({1128, 64, 128}), nullptr);
  EXPECT_EQ(Buffer(dispatch.header, dispatch.header + 16),
            (Buffer{17, ~0U, 1, 0, 64, 32, 32, 0, 0, 0, 128, 64, 128, 0, 0, 0}));
  EXPECT_EQ(Buffer(dispatch.group_count, dispatch.group_count + 3), (Buffer{3, 1U << 30, 1}));
  EXPECT_STREQ(trace({1128, 64, 132}), "a region lies outside the table");
  EXPECT_STREQ(trace({960, 32, 32}), "a region lies outside the table");
  EXPECT_STREQ(trace({1032, 32, 32}), "a region overlaps the table's header");
  EXPECT_STREQ(trace({1128, 34, 68}), "a region's address or stride is not a multiple of 4");
  EXPECT_EQ(dispatch.group_count[0], 0);
}

TEST_F(Rays, TheExamplesHostRendersWhatTheNativePipelineDoes) {
  const std::string folder = SHEEN_TESTS_DIR "/../examples/path_tracer";
  PathTracer tracer(folder, 43, 25, 1);
  select_lavapipe();
  tracer.load(*run::make_cpu_device(), RayTracing::Native)->dispatch(tracer.work);
  EXPECT_EQ(run("sheen rt fuse --validate " + folder + "/pipeline.json -o f.spv && path_tracer f.spv 43 25 1 f.ppm"),
            "every call is inlined, so there is no stack\n");
  const std::string file = read("f.ppm");
  std::string fused;
  for (size_t at = file.find("255\n") + 4; at < file.size(); at += 3) fused += file.substr(at, 3) + '\xFF';
  EXPECT_LT(share_of_differing_pixels(tracer.picture, fused), 0.005);
  EXPECT_GT(share_of_differing_pixels(fused, fused.substr(4) + "    "), 0.5) << "the picture is blank";
}

}  // namespace
}  // namespace sheen::test

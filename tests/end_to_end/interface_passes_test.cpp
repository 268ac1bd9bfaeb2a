// The passes of docs/guide/interfaces.md: what they report, what the shader then computes, and what they refuse.

#include <nlohmann/json.hpp>

#include "end_to_end/listing.h"
#include "end_to_end/shell.h"
#include "execute/equivalence/verifier.h"
#include "ir/walk.h"
#include "passes/manager/pipeline.h"
#include "sheen/execute.h"
#include "sheen/merge.h"
#include "sheen/module.h"
#include "sheen/optimizer.hpp"
#include "sheen/sheen.h"
#include "spirv/bytes.h"

namespace sheen::test {
namespace {

struct GlslStage {
  std::string stage;
  std::string text;
  std::string target_env = "vulkan1.2";
};

// The output has been validated, as Vulkan's.
Result with_passes(const GlslStage& source, const std::string& passes) {
  Result result = compile("a." + source.stage, "#version 460\n" + source.text,
                          {.level = Level::Off,
                           .passes = passes.empty() ? std::vector<std::string>{} : split_pass_list(passes),
                           .target_env = source.target_env,
                           .check_passes = true});
  if (result.ok) compile_checked("a.spv", result.output, {.level = Level::Off});
  return result;
}

std::string site_in_brief(const nlohmann::ordered_json& site) {
  std::string text;
  for (const auto& [key, value] : site.items())
    text += (text.empty() ? "" : " ") + (value.is_string() ? value.get<std::string>() : key + "=" + value.dump());
  return site.is_null() ? "nowhere" : text;
}

// A line for each move, or the error.
std::string moves_in_brief(const Result& result) {
  if (!result.ok) return "error: " + result.diagnostics.back().message;
  std::string text = "\n";
  const auto report = nlohmann::ordered_json::parse(result.moves);
  for (const auto& pass : report["passes"]) {
    for (const auto& move : pass["moves"])
      text += site_in_brief(move["from"]) + " -> " + site_in_brief(move["to"]) + "\n";
  }
  return text;
}

std::string moves_by(const std::string& passes, const GlslStage& source) {
  return moves_in_brief(with_passes(source, passes));
}

// On the interpreter, with the same generated inputs.
testing::AssertionResult computes_the_same(const Result& actual, const Result& wanted) {
  if (!actual.ok || !wanted.ok) return testing::AssertionFailure() << moves_in_brief(actual.ok ? wanted : actual);
  Shader before = read_binary(wanted.output);
  Shader after = read_binary(actual.output);
  resolve_all_operands(before);
  resolve_all_operands(after);
  const run::Verdict verdict = run::verify_claim({before, before.entry_points.at(0), after});
  return testing::AssertionResult(verdict.kind == run::Verdict::Kind::Same) << verdict.detail;
}

const GlslStage textured{"frag", R"(
layout(binding = 1) uniform sampler2D albedo;
layout(binding = 2) uniform Light { vec4 unused; vec4 colour; } light;
layout(push_constant) uniform Pushed { float gain; float weights[2]; };
layout(location = 2) in vec2 uv;
layout(location = 5) in mat2 turn;
layout(location = 0) out vec4 result;
void main() { result = texture(albedo, turn * uv) * light.colour * gain * weights[1]; })"};

const GlslStage separate{"frag", R"(
layout(binding = 0) uniform texture2D maps[2];
layout(binding = 1) uniform sampler samplers[2];
layout(binding = 2) uniform sampler idle;
layout(location = 0) out vec4 result;
void main() {
  result = texture(sampler2D(maps[1], samplers[0]), vec2(0)) + texture(sampler2D(maps[0], samplers[1]), vec2(0));
})"};

TEST(InterfacePasses, ReportNewNumbers) {
  EXPECT_EQ(moves_by("remap-bindings(Light=3:4)", textured), R"(
uniform_buffer light set=0 binding=2 -> uniform_buffer light set=3 binding=4
)");
  EXPECT_EQ(moves_by("shift-bindings(by=8,kinds=combined_image_sampler),compact-bindings", textured), R"(
combined_image_sampler albedo set=0 binding=1 -> combined_image_sampler albedo set=0 binding=9
combined_image_sampler albedo set=0 binding=9 -> combined_image_sampler albedo set=0 binding=1
uniform_buffer light set=0 binding=2 -> uniform_buffer light set=0 binding=0
)");
  EXPECT_EQ(moves_by("compact-locations,remap-locations(in:0=7),shift-locations(by=1,modes=output)", textured), R"(
input uv frag location=2 count=1 -> input uv frag location=0 count=1
input turn frag location=5 count=2 -> input turn frag location=1 count=2
input uv frag location=0 count=1 -> input uv frag location=7 count=1
output result frag location=0 count=1 -> output result frag location=1 count=1
)");
  EXPECT_EQ(moves_by("rename-entry-point(to=shade),flip-y", textured),
            "\nentry_point main frag -> entry_point shade frag\n");
}

TEST(InterfacePasses, ReportNewDescriptors) {
  EXPECT_EQ(moves_by("split-samplers,resolve-binding-conflicts", textured), R"(
combined_image_sampler albedo set=0 binding=1 -> sampled_image albedo_image set=0 binding=1
combined_image_sampler albedo set=0 binding=1 -> sampler albedo_sampler set=0 binding=1
sampler albedo_sampler set=0 binding=1 -> sampler albedo_sampler set=0 binding=2
uniform_buffer light set=0 binding=2 -> uniform_buffer light set=0 binding=3
)");
  EXPECT_EQ(moves_by("combine-samplers", separate), R"(
sampled_image maps set=0 binding=0 count=2 -> combined_image_sampler maps set=0 binding=0 count=2
sampler samplers set=0 binding=1 element=0 count=2 -> combined_image_sampler maps set=0 binding=0 count=2
sampled_image maps set=0 binding=0 count=2 -> combined_image_sampler maps_samplers set=0 binding=3 count=2
sampler samplers set=0 binding=1 element=1 count=2 -> combined_image_sampler maps_samplers set=0 binding=3 count=2
sampler idle set=0 binding=2 -> nowhere
)");
  EXPECT_TRUE(holds(moves_by("split-descriptors", separate),
                    "\nsampler samplers set=0 binding=1 element=1 count=2 -> sampler samplers[1] set=0 binding=3\n"));
}

TEST(InterfacePasses, ReportNewLayouts) {
  const auto nested = [](const std::string& layout) {
    return GlslStage{"vert", "struct Inner { float pair[2]; }; layout(push_constant, " + layout +
                                 ") uniform Outer { Inner inner; float after; };"
                                 "void main() { Inner copy = inner; gl_PointSize = copy.pair[1] + after; }"};
  };
  EXPECT_EQ(moves_by("push-constants-to-buffer", textured), R"(
push_constants Pushed size=12 -> uniform_buffer Pushed set=0 binding=3 size=36
push_constants Pushed.gain offset=0 size=4 -> uniform_buffer Pushed.gain set=0 binding=3 offset=0 size=4
push_constants Pushed.weights offset=4 size=8 array_stride=4 -> uniform_buffer Pushed.weights set=0 binding=3 offset=16 size=20 array_stride=16
)");
  EXPECT_EQ(moves_by("dead-members", textured),
            "\nuniform_buffer light.unused set=0 binding=2 offset=0 size=16 -> nowhere\n");
  EXPECT_TRUE(holds(moves_by("pack-struct(name=Inner,layout=std430)", nested("std140")), R"(
push_constants Outer.inner.pair offset=0 size=20 array_stride=16 -> push_constants Outer.inner.pair offset=0 size=8 array_stride=4
push_constants Outer.after offset=32 size=4 -> push_constants Outer.after offset=32 size=4
)"));
  EXPECT_TRUE(holds(moves_by("pack-struct(name=Inner,layout=std140)", nested("std430")), "'Inner' would run into"));
  const GlslStage weighted{"vert", "layout(location = 1) in vec4 w[4]; void main() { gl_Position = w[1]; }"};
  EXPECT_EQ(moves_by("dead-components", weighted), "\ninput w location=1 count=4 -> input w location=1 count=2\n");
}

TEST(InterfacePasses, RefuseByName) {
  const auto compute = [](const std::string& declarations, const std::string& value) {
    return GlslStage{"comp", "#extension GL_EXT_nonuniform_qualifier : require\n" + declarations +
                                 "layout(binding = 9) buffer Out { int i; vec4 v; }; void main() { v = " + value +
                                 "; }"};
  };
  const GlslStage indexed = compute("layout(binding = 0) uniform Table { vec4 rows[9]; };", "rows[i]");
  const GlslStage unsized = compute("layout(binding = 0) uniform sampler2D all[];", "textureLod(all[i], vec2(0), 0)");
  const GlslStage chosen =
      compute("layout(binding = 0) uniform texture2D map; layout(binding = 1) uniform sampler how[2];",
              "textureLod(sampler2D(map, how[i]), vec2(0), 0)");
  const GlslStage captured{"vert",
                           "layout(xfb_offset = 0) out gl_PerVertex { vec4 gl_Position; };"
                           "void main() { gl_Position = vec4(1); }"};
  const GlslStage old{"comp", "void main() {}", "vulkan1.0"};
  const std::tuple<const char*, const GlslStage&, const char*> refusals[] = {
      {"remap-bindings(albedo=0:2)", textured, "would both be at set 0, binding 2"},
      {"remap-bindings(albedoo=0:7)", textured, "named 'albedoo'"},
      {"remap-bindings(albedo=7)", textured, "as SET:BINDING"},
      {"shift-bindings(by=-2)", textured, "1 would become -1"},
      {"shift-bindings(kinds=texture)", textured, "'texture' is none of these"},
      {"remap-locations(uv=6)", textured, "would overlap at location 6"},
      {"remap-locations(st=6)", textured, "named 'st'"},
      {"split-samplers(shift=1)", textured, "would both be at set 0, binding 2"},
      {"push-constants-to-buffer(binding=1)", textured, "which 'albedo' has"},
      {"buffer-to-push-constants(binding=1)", textured, "'albedo' is not a single uniform buffer"},
      {"buffer-to-push-constants(binding=2)", textured, "would both be push constants"},
      {"buffer-to-push-constants", indexed, "'Table' has an array that is indexed at run time"},
      {"buffer-to-push-constants(uniform-indices=true)", indexed, "'Table' takes 144 bytes"},
      {"pack-struct(name=Dark)", textured, "named 'Dark'"},
      {"split-descriptors", unsized, "'all' is an array whose length is not known"},
      {"combine-samplers", chosen, "'how' is chosen at run time"},
      {"images-to-combined(bindings=0:1)", chosen, "'how' is a sampler, and no image has its binding"},
      {"extract-entry-point(name=shade)", textured, "the module has 'main' (frag)"},
      {"rename-entry-point", textured, "to=NAME"},
      {"flip-y", captured, "transform feedback"},
      {"upgrade-memory-model", old, "need SPIR-V 1.3, which vulkan1.0 does not admit"},
      {"opengl-to-vulkan", textured, "so it is for Vulkan"}};
  for (const auto& [passes, source, message] : refusals) {
    const std::string outcome = moves_by(passes, source);
    EXPECT_TRUE(outcome.starts_with("error: ") && holds(outcome, message)) << passes << ": " << outcome;
  }
}

TEST(InterfacePasses, RefuseWhatClspvCannotDescribe) {
  const std::string text = read_file(SHEEN_TESTS_DIR "/passes/interface/clspv_reflection.sir");
  const std::string module =
      text.substr(0, text.find("// expect:")) + "@alias: ptr<Uniform, @Data> = Variable [DescriptorSet 0] [Binding 2]";
  for (const char* pass : {"shift-bindings(by=1,kinds=uniform_buffer)", "resolve-binding-conflicts"}) {
    EXPECT_TRUE(holds(moves_in_brief(compile("a.sir", module, {.passes = {pass}})), "clspv's reflection"));
    EXPECT_TRUE(compile("a.sir", module, {.passes = {"strip-non-semantic", pass}}).ok);
  }
}

// `sheen test` binds each resource where the report says, so this checks the report as well as the code.
TEST(InterfacePasses, KeepTheResultsOfScripts) {
  Executor executor;
  const auto expect_pass = [&](const std::string& script, const std::string& passes) {
    const TestResult result = executor.test(SHEEN_TESTS_DIR "/interfaces/" + script + ".amber",
                                            {.passes = split_pass_list(passes), .check_passes = true});
    EXPECT_EQ(result.verdict, Verdict::Passed) << passes << "\n" << to_string(result);
  };
  for (const char* passes :
       {"remap-bindings(0:0=0:1,0:1=0:0,1=2)", "shift-bindings(by=3,sets-by=1)", "compact-bindings(sets=true)",
        "split-descriptors", "switch-on-descriptors", "dead-members(storage-buffers=true)", "rename-entry-point(to=go)",
        "upgrade-memory-model,sink-loads,copy-pointer-arguments,maximal-reconvergence", "-O,split-descriptors,-Os"}) {
    expect_pass("samplers", passes);
    expect_pass("blocks", passes);
  }
  for (const char* passes :
       {"split-samplers", "split-samplers(set=3)", "split-samplers,resolve-binding-conflicts", "combine-samplers",
        "split-samplers(shift=8),combine-samplers", "split-samplers,images-to-combined(bindings=0:0+0:1)"})
    expect_pass("samplers", passes);
  for (const char* passes :
       {"push-constants-to-buffer", "buffer-to-push-constants", "buffer-to-push-constants(layout=scalar)",
        "push-constants-to-buffer(set=2,binding=0),buffer-to-push-constants(set=2,layout=std430)"})
    expect_pass("blocks", passes);
  expect_pass("amd", "replace-amd-extensions");
}

TEST(InterfacePasses, LeaveAwkwardShadersValidWithDebugInformationToo) {
  const std::string path = SHEEN_TESTS_DIR "/interfaces/awkward.frag";
  Options options{.level = Level::Off};
  options.glsl.debug_info = true;
  const std::string module = compile_checked(path, read_file(path), options);
  for (const char* passes :
       {"split-samplers(set=4),combine-samplers", "split-descriptors(keep-unsized=true),compact-bindings",
        "switch-on-descriptors,dead-members(storage-buffers=true),sink-loads",
        "push-constants-to-buffer,upgrade-memory-model", "pack-struct(name=Pushed,layout=std140)",
        "shift-locations(by=1),compact-locations"})
    EXPECT_NE(compile_checked("a.spv", module, {.passes = split_pass_list(passes)}), module) << passes;
}

TEST(InterfacePasses, MeasureAnArrayOfAComputedLengthByItsDefault) {
  const GlslStage source{"vert", R"(layout(constant_id = 0) const int lights = 2;
layout(binding = 0) uniform Gains { vec4 gains[lights * 8]; };
void main() { gl_Position = gains[15]; })"};
  EXPECT_TRUE(holds(moves_by("buffer-to-push-constants", source), "takes 256 bytes"));
}

TEST(InterfacePasses, KeepDerivativesUnderANonUniformIndex) {
  for (const std::string access :
       {"texture(maps[nonuniformEXT(i)], uv * uv)", "textureProj(maps[nonuniformEXT(i)], vec3(uv, 2), 1)",
        "textureQueryLod(maps[nonuniformEXT(i)], uv * uv).xyxy"}) {
    const GlslStage source{"frag", R"(#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) uniform sampler2D maps[3];
layout(location = 0) in vec2 uv; layout(location = 0) out vec4 result;
void main() { int i = int(gl_FragCoord.x) % 3; result = )" +
                                       access + "; }"};
    const Result result = compile("a.spv", with_passes(source, "").output,
                                  {.passes = {"switch-on-descriptors"}, .validate = true, .verify = true});
    EXPECT_TRUE(result.ok && holds(result.trace, "verified")) << access;
  }
}

TEST(InterfacePasses, ChangeThePositionOnlyAsItLeaves) {
  const auto vertex = [](const std::string& ending) {
    return GlslStage{"vert", R"(layout(location = 0) in vec4 place; layout(location = 0) out vec4 seen;
void project() { gl_Position = place; if (place.x > 0.5) return; gl_Position.y += 1; seen = gl_Position; }
void main() { project(); )" + ending +
                                 "}"};
  };
  const std::pair<const char*, const char*> changes[] = {
      {"flip-y", "gl_Position.y = -gl_Position.y;"},
      {"remap-depth", "gl_Position.z = gl_Position.z * 0.5 + gl_Position.w * 0.5;"},
      {"remap-depth(from=0..1,to=-1..1)", "gl_Position.z = gl_Position.z * 2 - gl_Position.w;"},
      {"remap-depth(from=0..1,to=1..0)", "gl_Position.z = gl_Position.w - gl_Position.z;"}};
  for (const auto& [pass, ending] : changes) {
    EXPECT_TRUE(computes_the_same(with_passes(vertex(""), pass), with_passes(vertex(ending), ""))) << pass;
    EXPECT_FALSE(computes_the_same(with_passes(vertex(""), pass), with_passes(vertex(""), ""))) << pass;
  }

  const Result mesh = with_passes({"mesh", R"(#extension GL_EXT_mesh_shader : require
layout(points, max_vertices = 2, max_primitives = 2) out;
void main() { gl_MeshVerticesEXT[0].gl_Position = vec4(1, 2, 3, 4); gl_MeshVerticesEXT[1].gl_Position.y = 5; })"},
                                  "flip-y,-O");
  const std::string flipped = compile_checked("a.spv", mesh.output, {.format = Format::SpirvAssembly});
  EXPECT_TRUE(holds(flipped, "%float_1 %float_n2 %float_3 %float_4") && holds(flipped, "%float_n5"));
  EXPECT_TRUE(holds(moves_by("remap-depth", {"mesh", R"(#extension GL_EXT_mesh_shader : require
layout(points, max_vertices = 1, max_primitives = 1) out;
void main() { gl_MeshVerticesEXT[0].gl_Position = vec4(1); gl_MeshVerticesEXT[0].gl_Position.w = 2; })"}),
                    "one component at a time"));
}

TEST(InterfacePasses, PortOpenGlResources) {
  const GlslStage source{"frag", R"(
layout(location = 0) uniform vec2 shift = vec2(1, 2);
layout(location = 1) uniform bool lit;
layout(location = 2) uniform mat2 turns[2];
layout(binding = 1) uniform Camera { float near; };
layout(binding = 1) uniform sampler2D sky;
layout(binding = 1, r32f) uniform image2D marks;
layout(binding = 1) buffer Log { float latest; };
layout(binding = 1, offset = 4) uniform atomic_uint drawn;
layout(location = 0) out vec4 result;
void count(atomic_uint counter) { atomicCounterIncrement(counter); }
void main() {
  result = texture(sky, turns[1] * shift) * near + imageLoad(marks, ivec2(0));
  if (lit) latest = gl_FragCoord.y;
  count(drawn);
})",
                         "opengl"};
  const std::string moves = moves_by("opengl-to-vulkan(set=2)", source);
  for (const char* move :
       {"uniform_buffer Camera set=2 binding=1\n", "combined_image_sampler sky set=2 binding=33\n",
        "storage_image marks set=2 binding=65\n", "storage_buffer Log set=2 binding=97\n",
        "binding=1 offset=4 -> storage_buffer drawn set=2 binding=129 offset=4\n",
        "nowhere -> uniform_buffer gl_DefaultUniformBlock set=2 binding=164 size=84\n",
        "shift location=0 initial_value=[1065353216,1073741824] -> ", "shift set=2 binding=164 offset=0 size=8\n",
        "lit location=1 -> uniform_buffer lit set=2 binding=164 offset=8 size=4\n",
        "turns set=2 binding=164 offset=16 size=56 array_stride=32 matrix_stride=16\n",
        "sheen_FramebufferHeight set=2 binding=164 offset=80 size=4\n"})
    EXPECT_TRUE(holds(moves, move));
  EXPECT_TRUE(holds(moves_by("opengl-to-vulkan(textures=0)", source), "would both have binding 1"));
  EXPECT_TRUE(holds(moves_by("opengl-to-vulkan(uniform-blocks=160,uniforms=157)", source), "and the loose uniforms"));
  EXPECT_TRUE(holds(moves_by("opengl-to-vulkan(counters=32)", source), "'sky'"));
}

TEST(InterfacePasses, PortOpenGlStructsAndGrowingArrays) {
  Options options{.passes = {"opengl-to-vulkan"}, .target_env = "opengl", .check_passes = true};
  options.glsl.auto_bindings = options.glsl.auto_locations = true;
  const Result result = compile("a.frag", R"(#version 460
layout(constant_id = 0) const int count = 2;
struct Material { float gain; sampler2D map; };
uniform vec4 tints[count];
uniform Material materials[2];
uniform sampler2D sky;
out vec4 colour;
void main() { colour = texture(materials[0].map, vec2(0)) * materials[1].gain + texture(sky, vec2(0)) * tints[1]; })",
                                options);
  const std::string moves = moves_in_brief(result);
  EXPECT_TRUE(holds(moves, "-> combined_image_sampler materials[0].map set=0 binding=32\n"));
  EXPECT_TRUE(holds(moves, "-> uniform_buffer materials[1].gain set=0 binding=164 offset=0 size=4\n"));
  EXPECT_TRUE(holds(moves, "-> uniform_buffer tints set=0 binding=164 offset=16 size=32 array_stride=16\n"));
  EXPECT_NO_THROW(compile_checked("a.spv", result.output, {}));
}

TEST(InterfacePasses, PortOpenGlCoordinates) {
  const auto colouring = [](const std::string& declarations, const std::string& value, const char* target_env) {
    return GlslStage{"frag",
                     declarations + "layout(location = 0) in vec2 uv; layout(location = 0) out vec4 result;" +
                         "void main() { result = vec4(" + value + "); }",
                     target_env};
  };
  const std::string height = "layout(binding = 164) uniform Loose { float height; };";
  const std::string from_top = "layout(origin_upper_left) in vec4 gl_FragCoord;";
  const std::array<std::string, 5> ports[] = {
      {"true", "", "gl_FragCoord.xy, dFdy(uv)", height, "gl_FragCoord.x, height - gl_FragCoord.y, -dFdy(uv)"},
      {"false", "", "gl_FragCoord.xy, dFdy(uv)", "", "gl_FragCoord.xy, dFdy(uv)"},
      {"true", from_top, "gl_FragCoord.y", "", "gl_FragCoord.y"},
      {"false", from_top, "gl_FragCoord.y", height, "height - gl_FragCoord.y"},
      {"false", "layout(pixel_center_integer) in vec4 gl_FragCoord;", "gl_FragCoord", "",
       "gl_FragCoord.xy - 0.5, gl_FragCoord.zw"},
      {"true", "", "gl_PointCoord, gl_SamplePosition", "",
       "gl_PointCoord, gl_SamplePosition.x, 1 - gl_SamplePosition.y"},
      {"false", "", "gl_PointCoord, gl_SamplePosition", "", "gl_PointCoord.x, 1 - gl_PointCoord.y, gl_SamplePosition"}};
  for (const auto& [flip, old_declarations, old_value, declarations, value] : ports) {
    EXPECT_TRUE(computes_the_same(
        with_passes(colouring(old_declarations, old_value, "opengl"), "opengl-to-vulkan(flip=" + flip + ")"),
        with_passes(colouring(declarations, value, "vulkan1.0"), "")))
        << flip << ": " << old_value;
  }

  const GlslStage placed{"vert",
                         "layout(location = 0) uniform vec4 places[2]; layout(location = 2) uniform bool second;"
                         "void main() { gl_Position = places[second ? 1 : 0]; }",
                         "opengl"};
  const GlslStage by_hand{"vert", R"(layout(binding = 160) uniform Loose { vec4 places[2]; bool second; };
void main() { vec4 p = places[second ? 1 : 0]; gl_Position = vec4(p.x, -p.y, p.z * 0.5 + p.w * 0.5, p.w); })"};
  EXPECT_TRUE(computes_the_same(with_passes(placed, "opengl-to-vulkan"), with_passes(by_hand, "")));
}

constexpr std::string_view importing_module = R"(sir 1
Capability Shader
Capability Linkage
MemoryModel Logical, GLSL450
EntryPoint GLCompute, @main, "main"
ExecutionMode @main, LocalSize 1, 1, 1
@Data = struct [Block] { value: u32 [Offset 0] }
@data: ptr<StorageBuffer, @Data> = Variable [DescriptorSet 0] [Binding 0]
fn @triple(%x: u32) -> u32 [LinkageAttributes "triple" Import] {
  Unreachable
}
fn @main() {
  %at: ptr<StorageBuffer, u32> = AccessChain @data, 0u
  %old: u32 = Load %at
  %new: u32 = FunctionCall @triple, %old
  Store %at, %new
})";

constexpr std::string_view exporting_module = R"(sir 1
Capability Shader
Capability Linkage
MemoryModel Logical, GLSL450
fn @triple(%x: u32) -> u32 [LinkageAttributes "triple" Export] {
  %result: u32 = IMul %x, 3u
  return %result
})";

TEST(Merge, GivesEachImportItsExport) {
  const MergeInput program{"program.sir", importing_module};
  const MergeInput library{"library.sir", exporting_module};
  const auto merged = [](std::vector<MergeInput> inputs, MergeOptions merging = {}) {
    return merge(inputs, {.validate = true, .check_passes = true}, merging);
  };
  const Result wanted = with_passes({"comp", "layout(binding = 0) buffer B { uint v; }; void main() { v *= 3; }"}, "");
  EXPECT_TRUE(computes_the_same(merged({program, library}), wanted));
  EXPECT_TRUE(computes_the_same(merged({library, program}), wanted));
  const Result open = merged({program}, {.library = true});
  EXPECT_TRUE(computes_the_same(merged({{"open.spv", open.output}, library}), wanted));

  std::string of_integers(exporting_module);
  of_integers.replace(of_integers.find("u32"), 3, "i32");
  EXPECT_EQ(moves_in_brief(merged({program})), "error: 'triple' is imported, and no module exports it");
  EXPECT_EQ(moves_in_brief(merged({program, library, library})), "error: 'triple' is exported twice");
  EXPECT_EQ(moves_in_brief(merged({program, {"b.sir", of_integers}})),
            "error: two modules give 'triple' different types");
  EXPECT_TRUE(holds(moves_in_brief(merged({program, program, library})), "entry point named 'main' too"));
  EXPECT_TRUE(holds(moves_in_brief(merged({library})), "no module has an entry point"));
}

class CliInterfaces : public ShellTest {};

TEST_F(CliInterfaces, MergedEntryPointsKeepTheirSizesAndComeApartAgain) {
  const std::string counting =
      "layout(binding = 0) buffer B { uint n; }; void main() { atomicAdd(n, gl_WorkGroupSize.x); }";
  write("two.comp", "layout(local_size_x = 2) in;" + counting);
  write("five.comp", "layout(local_size_x = 5) in;" + counting);
  write("a.frag", textured.text);
  EXPECT_TRUE(holds(run("sheen merge two.comp five.comp -o all.spv", 1), "five.comp: error: an earlier module"));
  run("sheen merge -g --validate two.comp five.comp a.frag --rename five.comp=five -o all.spv --moves-file moves.json");
  EXPECT_EQ(moves_in_brief({.ok = true, .moves = read("moves.json")}),
            "\nentry_point main comp -> entry_point five comp\n");
  EXPECT_EQ(run("sheen run all.spv --groups 1,1,1 --out 0=-"), "4\n");
  EXPECT_TRUE(holds(run("sheen opt all.spv '--passes=extract-entry-point(name=main)' -o one.spv", 1), "'five' (comp)"));
  EXPECT_TRUE(
      holds(run("sheen opt all.spv --validate '--passes=extract-entry-point(name=five)' -o one.spv --moves-file -"),
            "albedo"));
  EXPECT_EQ(run("sheen run one.spv --entry five --groups 1,1,1 --out 0=-"), "25\n");
  EXPECT_EQ(Listing(assembly_of("one.spv")).count("OpEntryPoint"), 1U);
}

TEST_F(CliInterfaces, EveryWayInGivesTheSameModuleAndReport) {
  write("in/a.frag", textured.text);
  run("sheen opt -O0 in/a.frag -o a.spv && sheen opt a.spv --passes=split-samplers --out-dir out --moves");
  const std::string input = read("a.spv");
  const std::string report = read("out/a.spv.moves.json");
  EXPECT_TRUE(report.starts_with("{\n  \"version\": 1,") && holds(report, "\"pass\": \"split-samplers\""));

  Module module = Module::read("a.spv", input);
  EXPECT_TRUE(module.run({"split-samplers"}));
  EXPECT_EQ(module.take_moves(), report);
  EXPECT_FALSE(holds(module.take_moves(), "albedo"));
  EXPECT_EQ(module.write(), read("out/a.spv"));

  const auto take_moves = [](SheenResult* result) {
    const std::unique_ptr<SheenResult, void (*)(SheenResult*)> owner(result, sheen_result_free);
    return std::string(sheen_result_moves(result));
  };
  const SheenInput c_input{"a.spv", input.data(), input.size()};
  const char* const flag = "--passes=split-samplers";
  const char* const step = "split-samplers";
  const SheenOptions options{&flag, 1};
  EXPECT_EQ(take_moves(sheen_compile_with(&c_input, &options)), report);
  EXPECT_EQ(take_moves(sheen_merge(&c_input, nullptr, 1, &options)), report);
  EXPECT_TRUE(holds(take_moves(sheen_merge(&c_input, &step, 1, nullptr)), "\"name\": \"split-samplers\""));
  SheenModule* kept = nullptr;
  EXPECT_EQ(take_moves(sheen_module_read(&c_input, nullptr, &kept)), "");
  EXPECT_EQ(take_moves(sheen_module_run(kept, &step, 1, nullptr)), report);
  sheen_module_free(kept);

  std::vector<uint32_t> words = words_in(input);
  Optimizer optimizer(SPV_ENV_VULKAN_1_2);
  EXPECT_TRUE(optimizer.RegisterPass(CreateSplitCombinedImageSamplerPass()).Run(words.data(), words.size(), &words));
  EXPECT_EQ(words, words_in(read("out/a.spv")));
}

TEST_F(CliInterfaces, TheReportReplacesNoShaderAndIsWrittenOnlyOnSuccess) {
  write("a.frag", textured.text);
  const std::string shift = "sheen opt a.frag -o a.spv '--passes=shift-bindings(by=";
  EXPECT_TRUE(holds(run(shift + "1)' --moves-file a.frag", 1), "named like a shader"));
  EXPECT_TRUE(holds(run(shift + "1)' --moves-file a.spv", 1), "a file of their own"));
  run(shift + "-9)' --moves", 1);
  EXPECT_TRUE(holds(run("sheen opt a.frag -o a.spv --moves", 2), "needs --passes"));
  EXPECT_EQ(files_in("."), "a.frag ");
  EXPECT_EQ(read("a.frag"), textured.text);
}

TEST_F(CliInterfaces, VerifyDoesNotTakeAMoveForAFault) {
  write("a.comp",
        "layout(binding = 0) buffer A { uint a; }; layout(binding = 1) buffer B { uint b; }; void main() { a = b; }");
  EXPECT_TRUE(holds(run("sheen opt a.comp -o a.spv --verify '--passes=remap-bindings(A=0:1,B=0:0)'"),
                    "not verified: pass 'remap-bindings' changes its interface"));
}

}  // namespace
}  // namespace sheen::test

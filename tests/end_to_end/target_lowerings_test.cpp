// The lowerings that stand in for what a target lacks, run on the shaders of tests/lowerings.

#include <gtest/gtest.h>

#include <random>

#include "end_to_end/shader_file.h"
#include "execute/interpreter/cpu_device.h"
#include "execute/interpreter/execute.h"
#include "ir/text/text.h"
#include "sheen/execute.h"
#include "sheen/module.h"

namespace sheen::test::targets {
namespace {

using Names = std::vector<std::string>;

std::string path_of(const std::string& name) { return SHEEN_TESTS_DIR "/lowerings/" + name; }
bool holds(const std::string& text, std::string_view part) { return text.find(part) != std::string::npos; }

// Padded to whole words, for the cpu device. Checking the passes also runs each lowering a second time.
std::string text_after(const std::string& name, const Names& passes, Options options = {}) {
  options.level = passes.empty() ? Level::Off : Level::Speed;
  options.passes = passes;
  options.format = Format::Sir;
  options.layout.scalar_block = true;
  return compile_checked(name, read_file(path_of(name)), options) + "\n\n\n";
}

void expect_gone(const std::string& name, const Names& passes, const Names& words, const Options& options = {}) {
  const std::string before = text_after(name, {}, options);
  const std::string after = text_after(name, passes, options);
  for (const std::string& word : words) {
    EXPECT_TRUE(holds(before, word)) << word;
    EXPECT_FALSE(holds(after, word)) << word << " is left after " << passes[0];
  }
}

void expect_verified(const std::string& name, const Names& passes, Options options = {}) {
  options.passes = passes;
  options.format = passes.back().starts_with("backend") ? Format::Sir : Format::Spirv;
  options.validate = options.verify = true;
  const Result result = compile(name, read_file(path_of(name)), options);
  ASSERT_TRUE(result.ok && result.diagnostics.empty()) << to_string(result.diagnostics.at(0));
  EXPECT_TRUE(holds(result.trace, "verified"));
}

Buffer random_words(size_t count) {
  std::mt19937 random(1);
  Buffer words(count);
  for (uint32_t& word : words) word = static_cast<uint32_t>(random());
  return words;
}

void expect_script_passes(const std::string& name, DeviceKind kind, const Names& passes) {
  lavapipe();
  const Options options{.level = Level::Off, .passes = passes, .check_passes = true};
  const TestResult result = Executor({.kind = kind}).test(path_of(name), options);
  EXPECT_EQ(result.verdict, Verdict::Passed) << to_string(result);
}

TEST(TargetLowering, TexturesReadTheSameTexelsOnBothDevices) {
  expect_script_passes("textures.amber", DeviceKind::Cpu, {});
  expect_script_passes("textures.amber", DeviceKind::Cpu, {"lower-textures(features=sample-offsets)"});
  expect_script_passes("textures.amber", DeviceKind::Cpu, {"backend(textures=true,lower-textures.features=all)"});
  expect_script_passes("textures.amber", DeviceKind::Vulkan, {"lower-textures(features=all)"});
}

TEST(TargetLowering, TexturesOfEveryShapeGiveWhatTheyDid) {
  const Names passes{"lower-textures(features=exact+gradients+cube-gradients)"};
  expect_gone("textures.frag", passes, {"Proj", "Grad", "Offset", "MinLod "});
  expect_verified("textures.frag", passes);
}

// The bias takes the pixels of the quad to different levels.
TEST(TargetLowering, OffsetsFollowAnImplicitLevel) {
  const std::string glsl = R"(#version 450
#extension GL_KHR_shader_subgroup_basic : require
layout(binding = 0) uniform sampler2D map;
layout(binding = 1) buffer Data { float results[]; };
void main() {
  uint lane = gl_SubgroupInvocationID;
  results[lane] = textureOffset(map, 0.01 + vec2(lane % 2, lane / 2) / 4, ivec2(1, 0), float(lane) - 1).r;
})";
  for (const char* pass : {"dce", "lower-textures(features=sample-offsets)", "lower-textures(features=all)"}) {
    const Shader shader = parse_sir(compile_checked("a.frag", glsl, {.passes = {pass}, .format = Format::Sir}));
    Buffer texels(64 + 16 + 4);
    for (uint32_t index = 0; index < texels.size(); ++index)
      texels[index] = std::bit_cast<uint32_t>(static_cast<float>(index));
    BoundWords bound({.buffers = {texels, Buffer(4)}});
    run::Descriptor& map = bound.work.bindings[0].elements[0];
    map.format = *run::find_texel_format("R32_SFLOAT");
    map.shape.extent = {8, 8, 1};
    map.shape.levels = 3;
    map.sampler.max_lod = 16;
    run::cpu::execute(run::cpu::decode(shader, shader.entry_points[0], {}, {}), bound.work);
    EXPECT_EQ(words_in(bound.memory[1]), (Buffer{texels[1], texels[64 + 2], texels[80 + 1], texels[80 + 1]})) << pass;
  }
}

TEST(TargetLowering, RectanglesBecomePlainImages) {
  const Options options{.target_env = "opengl"};
  expect_gone("rectangles.frag", {"lower-textures(features=rectangles)"}, {"Rect"}, options);
  for (const char* features : {"rectangles", "offsets+gradients", "all"})
    expect_verified("rectangles.frag", {formatted("lower-textures(features={})", features)}, options);
}

TEST(TargetLowering, InputAttachmentsAreFetchedAtTheFragment) {
  expect_gone("attachments.frag", {"lower-input-attachments"}, {"SubpassData", "InputAttachment", "ImageRead"});
  for (const char* pass : {"lower-input-attachments", "lower-input-attachments(layer=ignored)",
                           "lower-input-attachments(layer=view)", "backend(input-attachments=true)"})
    expect_verified("attachments.frag", {pass});
}

TEST(TargetLowering, NonUniformIndicesBecomeUniform) {
  expect_script_passes("non_uniform.amber", DeviceKind::Cpu, {"backend(non-uniform=true)"});
  expect_script_passes("non_uniform.amber", DeviceKind::Vulkan, {"lower-non-uniform", "-O"});
  const Names passes{"promote-variables", "lower-non-uniform", "dce"};
  expect_verified("non_uniform.frag", passes);
  expect_verified("non_uniform.frag", {"backend(non-uniform=true,subgroups=true)"});
  // The interpreter takes any index, so this asks where each comes from.
  Module module = Module::read_file(path_of("non_uniform.frag"));
  module.run(passes);
  const ir::Node function = module.entry_points().at(0).function;
  const ir::Analysis analysis(function);
  int descriptors = 0;
  for (const ir::Node node : function.walk()) {
    if (node.op() != ir::Op::AccessChain || !node.operand(0).decoration("Binding")) continue;
    EXPECT_FALSE(analysis.is_divergent(node.operand(1)) || node.decoration("NonUniform"));
    ++descriptors;
  }
  EXPECT_EQ(descriptors, 11);
}

TEST(TargetLowering, SubgroupOperationsGiveWhatTheyDidAtEverySize) {
  const WordDispatch dispatch{.buffers = {random_words(size_t{64} * 18)}};
  const std::string original = text_after("subgroups.comp", {});
  const std::string any_size = text_after("subgroups.comp", {"lower-subgroups"});
  const std::string narrow = text_after("subgroups.comp", {"lower-bit-sizes"});
  for (const uint32_t size : {4U, 32U, 64U}) {
    const std::unique_ptr<run::Device> cpu = run::make_cpu_device({.subgroup_size = size});
    const std::string known_size =
        text_after("subgroups.comp", {formatted("lower-subgroups(most-lanes={},fixed-size=true)", size)});
    const std::vector<Buffer> wanted = run_compute(*cpu, original, dispatch);
    for (const std::string& text : {any_size, known_size, narrow})
      EXPECT_EQ(run_compute(*cpu, text, dispatch), wanted) << size;
  }
  expect_gone("subgroups.comp", {"lower-subgroups"},
              {"Elect", "GroupNonUniformAll", "GroupNonUniformAny", "SubgroupAnyKHR", "BallotBit", "BallotFind",
               "InverseBallot", "ShuffleXor", "ShuffleUp", "ShuffleDown", "= GroupNonUniformRotate", "QuadSwap",
               "QuadBroadcast", "Scan,", "Reduce,", "u64> = GroupNonUniform"});
  EXPECT_NO_THROW(compile_checked("a.comp", read_file(path_of("subgroups.comp")), {.passes = {"lower-subgroups"}}));
}

TEST(TargetLowering, AccessesOfEverySizeMoveTheSameBytes) {
  const WordDispatch dispatch{.buffers = {random_words(116)}};
  const std::unique_ptr<run::Device> cpu = run::make_cpu_device();
  const std::vector<Buffer> wanted = run_compute(*cpu, text_after("access_sizes.comp", {}), dispatch);
  for (const Names& passes : {Names{"lower-explicit-io", "lower-access-sizes"},
                              {"lower-explicit-io", "lower-buffer-addresses(format=flat)", "lower-access-sizes"},
                              {"lower-explicit-io", "lower-access-sizes(least-bits=16,most-bits=64)"},
                              {"backend(access-sizes=true,lower-access-sizes.modes=all,bit-sizes=true)"},
                              {"backend(access-sizes=true,buffer-addresses=true,lower-buffer-addresses.format=flat)"}})
    EXPECT_EQ(run_compute(*cpu, text_after("access_sizes.comp", passes), dispatch), wanted) << passes.back();

  Module module = Module::read_file(path_of("access_sizes.comp"));
  module.run({"backend(access-sizes=true,lower-access-sizes.modes=all)"});
  int accesses = 0;
  for (const ir::Node node : module.entry_points().at(0).function.walk()) {
    if (node.op() != ir::Op::LoadMemory && node.op() != ir::Op::StoreMemory) continue;
    const ir::Node type = node.op() == ir::Op::LoadMemory ? node.type() : node.operand(2).type();
    EXPECT_EQ((type.op() == ir::Op::TypeVector ? type.element_type() : type).literals()[0], 32);
    ++accesses;
  }
  EXPECT_GT(accesses, 10);
}

TEST(TargetLowering, SharedMemoryStartsAsZero) {
  const WordDispatch dispatch{.buffers = {Buffer(21)}, .constants = {{0, 7}, {1, 4}}};
  const std::unique_ptr<run::Device> cpu = run::make_cpu_device();
  EXPECT_THROW(run_compute(*cpu, text_after("shared_memory.comp", {}), dispatch), CompileError);
  const Names passes{"zero-shared", "lower-shared-initializers"};
  for (const Names& list : {Names{"zero-shared"}, passes, {"zero-shared", "backend(shared-initializers=true)"}})
    EXPECT_EQ(run_compute(*cpu, text_after("shared_memory.comp", list), dispatch)[0], Buffer(21, 21)) << list.back();
  EXPECT_FALSE(holds(text_after("shared_memory.comp", passes), "Variable null"));
  const std::string module = compile_checked("a.comp", read_file(path_of("shared_memory.comp")), {.passes = passes});
  EXPECT_EQ(run_compute(lavapipe(), module, dispatch)[0], Buffer(21, 21));
}

TEST(TargetLowering, ZeroedSharedMemoryStaysBeforeItsDebugInformation) {
  Options options{.passes = {"zero-shared"}};
  options.glsl.debug_info = true;
  const std::string module = compile_checked("a.comp", read_file(path_of("shared_memory.comp")), options);
  EXPECT_FALSE(
      holds(compile_checked("a.spv", module, {.level = Level::Off, .format = Format::SpirvAssembly}), "ForwardRef"));
}

TEST(TargetLowering, FiltersAndFusingKeepResults) {
  const std::string glsl = R"(#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(binding = 0) buffer Data { vec4 a, b; f16vec4 h; f16vec3 g; };
void main() {
  a = a * b - dot(a, b) * b;
  h = h * h + float16_t(2) * h;
  g = g * float16_t(3);
})";
  for (const char* pass : {"scalarize(packed-bits=32)", "scalarize(except=Dot+FSub)", "scalarize(only=FMul)",
                           "late-algebra(fuse=true,lacks=all)"}) {
    const Result result =
        compile("a.comp", glsl, {.passes = {pass}, .validate = true, .verify = true, .check_passes = true});
    EXPECT_TRUE(result.ok && holds(result.trace, "verified")) << pass;
  }
}

TEST(TargetLowering, BadOptionsAreNamed) {
  const std::pair<const char*, const char*> cases[] = {
      {"scalarize(except=Fadd)", "there is no op 'Fadd'"},
      {"late-algebra(lacks=FAdd)", "cannot replace FAdd"},
      {"late-algebra(fuse=true,lacks=Fma)", "cannot fuse"},
      {"lower-textures(features=mips)", "there is no feature 'mips'"},
      {"lower-subgroups(most-lanes=48)", "a power of two"},
      {"lower-bit-sizes(least-int-bits=64)", "8, 16 or 32"},
      {"lower-access-sizes(most-bits=16)", "32 or 64"},
      {"backend(lower-textures.size=1)", "there is no argument 'size'"},
      {"backend(flip-y.stage=vert)", "'flip-y' is not one of the passes"}};
  for (const auto& [pass, message] : cases) {
    const Result result = compile("a.comp", "#version 450\nvoid main() {}", {.passes = {pass}});
    ASSERT_FALSE(result.ok) << pass;
    EXPECT_TRUE(holds(result.diagnostics.back().message, message)) << result.diagnostics.back().message;
  }
}

TEST(Summary, IsTheSameBeforeAndAfterLowering) {
  const std::string glsl = R"(#version 450
layout(location = 0) sample in vec2 at;
layout(location = 1) in vec4 unread;
layout(location = 2) in vec4 tints[3];
layout(location = 5) flat in dvec4 wide;
layout(location = 1) out vec4 colours[2];
layout(binding = 0) uniform sampler2D map;
layout(binding = 1) uniform sampler2D unused;
layout(set = 1, binding = 2) buffer Counts { uint count; };
layout(set = 1, binding = 3) buffer Limits { uint limit; };
layout(push_constant) uniform Settings { int choice; };
void main() {
  if (atomicAdd(count, 1) > limit) discard;
  colours[choice] = texture(map, at) * tints[1] * gl_FragCoord.z * float(wide.x + wide.w);
})";
  for (const Names& passes : {Names{}, {"backend"}}) {
    Module module = Module::read("a.frag", glsl);
    module.run(passes);
    const EntrySummary summary = module.summaries().at(0);
    EXPECT_EQ(summary.inputs_read.locations, (std::set<uint32_t>{0, 3, 5, 6}));
    EXPECT_EQ(summary.inputs_read.built_ins, std::set<std::string>{"FragCoord"});
    EXPECT_EQ(summary.outputs_written.locations, (std::set<uint32_t>{1, 2}));
    EXPECT_TRUE(summary.outputs_read.locations.empty());
    std::string descriptors;
    for (const auto& [set, binding, is_written] : summary.descriptors)
      descriptors += formatted("{}:{}{} ", set, binding, is_written ? "w" : "");
    EXPECT_EQ(descriptors, "0:0 1:2w 1:3 ");
    EXPECT_EQ(summary.float_bits, (std::set<uint32_t>{32, 64}));
    EXPECT_TRUE(summary.uses_push_constants && summary.discards && summary.uses_derivatives &&
                summary.runs_per_sample && summary.uses_atomics && summary.writes_memory);
    EXPECT_FALSE(summary.uses_subgroups || summary.uses_barriers);
  }
}

TEST(Summary, CountsMemoryUnlessSpecialisationDecides) {
  const auto json = [](const Names& passes) {
    return summarise("a.comp", read_file(path_of("shared_memory.comp")), {.passes = passes}).output;
  };
  EXPECT_TRUE(holds(json({}), R"("shared_bytes": null)"));
  EXPECT_TRUE(holds(json({}), R"("uses_barriers": true)"));
  EXPECT_TRUE(holds(json({"freeze-spec-constants", "zero-shared", "backend"}), R"("shared_bytes": 5804)"));
  const std::string scratch =
      summarise("a.comp", read_file(path_of("access_sizes.comp")), {.passes = {"backend"}}).output;
  EXPECT_TRUE(holds(scratch, R"("scratch_bytes": 80)")) << scratch;
}

}  // namespace
}  // namespace sheen::test::targets

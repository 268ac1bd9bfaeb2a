// Whole shaders through the lowerings, and onto the devices.

#include <gtest/gtest.h>

#include <numeric>

#include "end_to_end/shader_file.h"
#include "execute/interpreter/cpu_device.h"
#include "execute/scripts/build_shader.h"

namespace sheen::test {
namespace {

using Passes = std::vector<std::string>;

// Text is padded to whole words for the cpu device.
std::vector<Buffer> run_lowered(const std::string& text, const WordDispatch& dispatch) {
  return run_compute(*run::make_cpu_device(), text + std::string(3, '\n'), dispatch);
}

std::string lowered(const std::string& glsl, const Passes& passes, const LoweringOptions& lowering = {}) {
  return compile_checked("shader.comp", glsl, {.passes = passes, .format = Format::Sir, .lowering = lowering});
}

bool holds(const std::string& text, std::string_view part) { return text.find(part) != std::string::npos; }

WordDispatch dispatch_for(const ShaderFile& file, const Expectation& expected) {
  const Buffer input = file.input.empty() ? Buffer(1) : file.input;
  return {file.groups.value_or(std::array{1U, 1U, 1U}), {input, Buffer(expected.output.size())}, expected.constants};
}

class LoweredShader : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(Cases, LoweredShader, testing::ValuesIn(shaders_in("cases")), test_name);
INSTANTIATE_TEST_SUITE_P(Valid, LoweredShader, testing::ValuesIn(shaders_in("valid")), test_name);

TEST_P(LoweredShader, GoesThroughBackendAndGivesTheStatedOutput) {
  const ShaderFile file(GetParam());
  Options options{.passes = {"backend"}, .format = Format::Sir, .target_env = file.targets.front()};
  const std::string in_registers = file.compile(options);
  options.passes.emplace_back("regs-to-ssa");
  options.glsl.debug_info = true;
  options.lowering.backend = {.split_int64 = false, .bounds_checks = true, .buffer_addresses = true};
  const std::string in_ssa = file.compile(options);
  EXPECT_FALSE(holds(in_ssa, "Register %"));
  if (file.launches_rays) return;
  for (const Expectation& expected : file.expectations) {
    const WordDispatch dispatch = dispatch_for(file, expected);
    EXPECT_EQ(run_lowered(in_registers, dispatch)[1], expected.output) << expected.line;
    EXPECT_EQ(run_lowered(in_ssa, dispatch)[1], expected.output) << expected.line;
  }
}

TEST_P(LoweredShader, StaysValidThroughTheLoweringsThatSpirvCanHold) {
  const ShaderFile file(GetParam());
  const Passes passes{"inline",
                      "lower-io-types",
                      "lower-io-to-temporaries",
                      "lower-var-copies",
                      "lower-indirect-derefs",
                      "promote-variables",
                      "lower-large-values",
                      "lower-matrices",
                      "lower-std450",
                      "scalarize-params",
                      "scalarize",
                      "lower-division",
                      "lower-int64",
                      "shrink-stores",
                      "unused-variables"};
  const std::string module = file.compile({.passes = passes, .target_env = file.targets.front()});
  if (file.launches_rays) return;
  for (const Expectation& expected : file.expectations) {
    const WordDispatch dispatch = dispatch_for(file, expected);
    EXPECT_EQ(run_compute(lavapipe(), module, dispatch)[1], expected.output) << expected.line;
  }
}

TEST(Lowering, InputsOutputsMatricesAndGeometryDoWhatTheyDid) {
  const std::string glsl = R"(#version 450
layout(location = 0) in mat3 frame;
layout(location = 3) in vec3 directions[2];
layout(location = 5, component = 1) flat in ivec2 choice;
layout(location = 0) out vec4 colours[3];
layout(binding = 0, row_major) uniform View { mat4 view; mat2x3 skew; };
void main() {
  vec3 d = directions[choice.x & 1];
  vec3 n = normalize(cross(frame[0], d));
  colours[0] = vec4(reflect(d, n) + faceforward(n, d, frame[1]), determinant(frame)) * view;
  colours[1] = vec4(refract(normalize(d), n, 0.7) + inverse(mat3(2) + 0.01 * outerProduct(n, n)) * n, distance(d, n));
  colours[2] = vec4(transpose(skew) * mix(d, n, smoothstep(0.0, 2.0, length(d))), (frame * skew)[1].xy);
  colours[choice.y & 1][choice.x & 3] = gl_FragCoord.x + interpolateAtCentroid(directions[1]).y;
})";
  for (const Passes& passes : {Passes{"backend"}, Passes{"lower-io-to-temporaries", "backend"}}) {
    const Result result = compile("shader.frag", glsl, {.passes = passes, .format = Format::Sir, .verify = true});
    EXPECT_TRUE(result.ok && result.diagnostics.empty()) << to_string(result.diagnostics.at(0));
    EXPECT_TRUE(holds(result.trace, "verified"));
    EXPECT_FALSE(holds(result.output, "AccessChain"));
  }
}

TEST(Lowering, LargeValuesAndNarrowScratchDoWhatTheyDid) {
  const std::string glsl = R"(#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(constant_id = 0) const int count = 3;
struct Big { uint words[150]; };
layout(binding = 0) buffer Data { uint key; uint results[4]; Big stored; };
shared uint64_t sums[count];
const uint8_t steps[5] = uint8_t[](uint8_t(3), uint8_t(1), uint8_t(4), uint8_t(1), uint8_t(5));
void main() {
  Big a = stored, b = stored;
  a.words[1] = 7;
  for (uint i = 0; i < key; ++i) { Big swapped = a; a = b; b = swapped; }
  uint16_t halves[40];
  for (uint i = 0; i < 40; ++i) halves[i] = uint16_t(i * steps[i % 5]);
  for (int i = 0; i < count; ++i) sums[i] = 0xFFFFFFFFul * halves[key + i];
  results = uint[](a.words[1], b.words[1], halves[key + 1], uint(sums[count - 1] >> 32));
  stored = b;
})";
  Buffer data(155, 2);
  data[0] = 3;
  Buffer expected = data;
  std::ranges::copy(Buffer{2, 7, 20, 5, 2, 7}, expected.begin() + 1);
  EXPECT_EQ(run_lowered(lowered(glsl, {"backend"}), {.buffers = {data}, .constants = {{0, 4}}})[0], expected);
}

TEST(Lowering, NewVariablesHaveNoLayout) {
  const std::string large = R"(#version 450
struct Big { uint words[150]; uint pair[2]; };
layout(binding = 0) buffer Data { uint key; Big a, b; };
void main() {
  Big x = a;
  if (key > 1) x = b;
  x.pair = a.pair;
  x.words[1] = x.pair[key & 1];
  a = b;
  b = x;
})";
  Buffer data(305);
  std::iota(data.begin(), data.end(), 2);
  const std::string input = compile_checked("a.comp", large, {.level = Level::Off, .target_env = "vulkan1.3"});
  for (const Passes& passes :
       {Passes{"lower-large-values"}, Passes{"promote-variables", "simplify", "lower-large-values"}}) {
    const std::string output = compile_checked("a.spv", input, {.passes = passes});
    EXPECT_EQ(run_compute(lavapipe(), output, {.buffers = {data}}),
              run_compute(lavapipe(), input, {.buffers = {data}}));
  }
  EXPECT_NO_THROW(compile_checked("a.vert", R"(#version 450
layout(location = 0) out Varyings { float weights[2]; };
void main() { weights[gl_VertexIndex] = 2; })",
                                  {.passes = {"lower-io-to-temporaries"}, .target_env = "vulkan1.3"}));
}

TEST(Lowering, BoundsChecksKeepAccessesInTheirBuffer) {
  const std::string glsl = R"(#version 450
layout(local_size_x = 4) in;
layout(binding = 0) buffer Source { uint source[]; };
layout(binding = 1) buffer Target { uint target[]; };
void main() {
  int i = int(gl_LocalInvocationIndex);
  target[i] = source[i - 1] + atomicAdd(source[i + 100], 1) + 10;
})";
  const WordDispatch dispatch{.buffers = {{5}, {0, 0, 0}}};
  EXPECT_THROW(run_lowered(lowered(glsl, {"backend"}), dispatch), CompileError);
  EXPECT_EQ(run_lowered(lowered(glsl, {"backend"}, {.backend = {.bounds_checks = true}}), dispatch)[1],
            (Buffer{10, 15, 10}));
}

TEST(Lowering, OptionsChooseModesAndThresholds) {
  const std::string glsl = R"(#version 450
layout(binding = 0) buffer Data { uint i, a, b, c; };
shared uint tile[4];
void main() {
  uint cells[4];
  cells[i] = tile[i];
  a = gl_GlobalInvocationID.x, b = cells[0], c = 1;
})";
  const auto has = [&](std::string_view part, const LoweringOptions& options) {
    return holds(lowered(glsl, {"backend"}, options), part);
  };
  EXPECT_FALSE(has("Scratch", {}));
  EXPECT_TRUE(has("Scratch", {.indirect_derefs = {.most_elements = 3}}));
  EXPECT_FALSE(has("Scratch", {.indirect_derefs = {.modes = 0}, .scratch = {.least_bytes = 17}}));
  EXPECT_TRUE(has("Shared", {}));
  EXPECT_FALSE(has("Shared", {.explicit_io = {.modes = modes::storage}}));
  EXPECT_TRUE(has("Storage, 0, 4,", {.explicit_io = {.buffer_alignment = 4}}));
  EXPECT_FALSE(has("0u, GlobalInvocationId", {}));
  EXPECT_TRUE(has("0u, GlobalInvocationId", {.system_values = {.derive_ids = false}}));
  EXPECT_TRUE(has("vec3<u32> = CompositeConstruct", {}));
  EXPECT_FALSE(has("vec3<u32> = CompositeConstruct", {.merge_accesses = {.aligned = true}}));
  EXPECT_TRUE(has("BufferAddress", {.backend = {.buffer_addresses = true}}));
}

TEST(Lowering, AccessesKeepToTheLimitsOfTheTarget) {
  const std::string glsl = R"(#version 450
layout(binding = 0) buffer Data { uvec4 source, target; };
void main() { target = source.wzyx; })";
  const std::string aligned =
      lowered(glsl, {"backend"}, {.explicit_io = {.buffer_alignment = 8}, .merge_accesses = {.aligned = true}});
  const std::string scalar = lowered(glsl, {"backend"}, {.merge_accesses = {.most_bytes = 0}});
  EXPECT_FALSE(holds(aligned, "vec4<u32> = "));
  EXPECT_TRUE(holds(aligned, "vec2<u32> = LoadMemory"));
  EXPECT_FALSE(holds(scalar, "> = LoadMemory") || holds(scalar, "Composite"));
  for (const std::string& text : {aligned, scalar})
    EXPECT_EQ(run_lowered(text, {.buffers = {{1, 2, 3, 4, 0, 0, 0, 0}}})[0], (Buffer{1, 2, 3, 4, 4, 3, 2, 1}));
}

TEST(Lowering, AStrideThatAwaitsSpecialisationKeepsItsScalarsAligned) {
  const std::string text = lowered(R"(#version 450
layout(constant_id = 0) const int width = 3;
layout(binding = 0) buffer Data { uint i; };
shared uint tile[4][width];
void main() { i = atomicAdd(tile[i][0], 1); })",
                                   {"backend"});
  EXPECT_TRUE(holds(text, "Shared, 0, 4,")) << text;
}

TEST(Lowering, MatricesOfEveryLayoutAreAccessedWhereLavapipeFindsThem) {
  for (const char* layout : {"std140", "std430", "scalar"}) {
    const std::string glsl = formatted("#version 450\n#define RULES {}", layout) + R"(
#extension GL_EXT_scalar_block_layout : require
struct Part { float pad; mat3x2 wide[2]; vec3 tail; };
layout(binding = 0, RULES) buffer Data {
  int i;
  layout(row_major) Part rows[2];
  layout(column_major) Part columns[2];
  layout(row_major) mat2x3 tall;
};
void main() {
  columns[i] = rows[0];
  rows[i].wide[i][i + 1] = columns[0].wide[0][i];
  rows[0].wide[i] = transpose(tall);
  tall[i][i + 1] = rows[i].wide[0][2][i];
  tall[0] = columns[0].tail;
})";
    Buffer data(128, 1);
    for (uint32_t word = 1; word < data.size(); ++word) data[word] = std::bit_cast<uint32_t>(static_cast<float>(word));
    const Result module = compile("a.comp", glsl, {.level = Level::Off});
    const Result text = compile("a.comp", glsl, {.passes = {"backend"}, .format = Format::Sir});
    EXPECT_EQ(run_lowered(text.output, {.buffers = {data}}),
              run_compute(lavapipe(), module.output, {.buffers = {data}}))
        << layout;
  }
}

TEST(Lowering, AtomicCountersDoNotMoveOntoAnotherResource) {
  const Result result = compile(
      "gl.comp", R"(#version 450
layout(binding = 0) uniform atomic_uint tickets;
layout(binding = 0, std430) buffer Results { uint taken; } results;
void main() { results.taken = atomicCounterIncrement(tickets); })",
      {.passes = {"lower-atomic-counters"}, .target_env = "opengl", .lowering = {.atomic_counters = {.set = 0}}});
  ASSERT_FALSE(result.ok);
  EXPECT_EQ(result.diagnostics.back().message, "atomic counters cannot move to set 0, binding 0, which 'results' has");
}

TEST(Lowering, CancellationInsideAFunctionIsNoDifference) {
  const Result result = compile("a.comp", R"(#version 450
layout(binding = 0) buffer Data { vec3 ray, normal; };
void main() { ray = refract(ray, normal, 0.625); })",
                                {.passes = {"lower-std450"}, .verify = true});
  EXPECT_TRUE(result.ok && holds(result.trace, "verified"));
}

TEST(Lowering, WritingALoweredFormNamesThePassThatMadeIt) {
  const std::string glsl = R"(#version 450
layout(location = 0) in vec4 position;
layout(binding = 0) uniform Data { int count; };
void main() {
  float cells[2];
  for (int i = 0; i < count; ++i) cells[i] = position.x;
  gl_Position.x = cells[0];
})";
  for (const char* pass : {"lower-scratch", "lower-io", "lower-system-values", "lower-explicit-io", "from-ssa"}) {
    const Result result = compile("shader.vert", glsl, {.passes = {"promote-variables", pass}});
    ASSERT_FALSE(result.ok) << pass;
    EXPECT_TRUE(holds(result.diagnostics.back().message, formatted("the pass '{}' makes", pass)))
        << result.diagnostics.back().message;
  }
}

TEST(Lowering, AnOpenGlShaderWithAtomicCountersRunsOnVulkan) {
  const std::string glsl = R"(#version 450
layout(local_size_x = 4) in;
layout(binding = 0) uniform atomic_uint tickets;
layout(binding = 0, offset = 8) uniform atomic_uint parities[2];
layout(binding = 3, offset = 4) uniform atomic_uint stock;
layout(binding = 0, std430) buffer Results { uint taken[4]; uint seen[4]; };
layout(binding = 1, r32ui) uniform coherent uimage2D board;
uint take(atomic_uint counter) { return atomicCounterIncrement(counter); }
void main() {
  uint me = gl_LocalInvocationIndex;
  taken[take(tickets) - 10] = 1;
  atomicCounterIncrement(parities[me / 3]);
  atomicCounterDecrement(stock);
  imageStore(board, ivec2(me, 0), uvec4(100 * me));
  memoryBarrierAtomicCounter();
  memoryBarrier();
  barrier();
  seen[me] = imageAtomicAdd(board, ivec2(3 - me, 0), 1) + atomicCounter(tickets) + imageSize(board).x;
})";
  const std::string module =
      compile_checked("gl.comp", glsl, {.passes = {"inline", "lower-atomic-counters"}, .target_env = "opengl"});
  EXPECT_NO_THROW(compile_checked("vulkan.spv", module, {.level = Level::Off, .target_env = "vulkan1.0"}));
  const std::string text =
      compile_checked("gl.comp", glsl, {.passes = {"backend"}, .format = Format::Sir, .target_env = "opengl"});
  for (const bool on_lavapipe : {true, false}) {
    BoundWords bound({.buffers = {Buffer(8), Buffer(4), {10, 77, 0, 0}, {77, 9}}});
    std::vector<run::Binding>& bindings = bound.work.bindings;
    bindings[1].kind = DescriptorKind::StorageImage;
    bindings[1].elements[0].format = *run::find_texel_format("R32_UINT");
    bindings[1].elements[0].shape.extent = {4, 1, 1};
    bindings[2].set = 1;
    bindings[2].binding = 0;
    bindings[3].set = 1;
    const std::unique_ptr<run::Device> cpu = run::make_cpu_device();
    (on_lavapipe ? lavapipe() : *cpu).load({script::words_of(on_lavapipe ? module : text)})->dispatch(bound.work);
    EXPECT_EQ(words_in(bound.memory[0]), (Buffer{1, 1, 1, 1, 318, 218, 118, 18}));
    EXPECT_EQ(words_in(bound.memory[1]), (Buffer{1, 101, 201, 301}));
    EXPECT_EQ(words_in(bound.memory[2]), (Buffer{14, 77, 3, 1}));
    EXPECT_EQ(words_in(bound.memory[3]), (Buffer{77, 5}));
  }
}

}  // namespace
}  // namespace sheen::test

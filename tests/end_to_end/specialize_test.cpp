// Specialisation: what it fixes, what it leaves, and that the result is what the host's values would have given.
#include "sheen/specialize.h"

#include <future>

#include "end_to_end/listing.h"
#include "end_to_end/shell.h"
#include "sheen/module.h"

namespace sheen::test {
namespace {

std::string tunable_shader(const std::string& statements) {
  return R"(#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x_id = 0) in;
layout(constant_id = 0) const uint WIDTH = 1;
layout(constant_id = 1) const bool FAST = false;
layout(constant_id = 2) const int MODE = 0;
layout(constant_id = 3) const int TAPS = 2;
layout(constant_id = 4) const float GAIN = 1.5;
const int TWICE = TAPS * 2;
const bool BOTH = FAST && MODE > 1;
layout(binding = 0) buffer Data { int data[]; };
shared int tile[TWICE];
int pick(int x) {
  if (FAST) return x;
  switch (MODE) {
    case 1: x += 10;
    case 2: x *= 3; break;
    case 3: if (x > 4) break; x ^= 5; break;
    case 4: return -x;
    default: x -= TWICE;
  }
  return x + 1;
}
void main() { uint i = gl_GlobalInvocationID.x; )" +
         statements + " }";
}

constexpr const char* all_tunables_used = R"(
  int sums[TAPS];
  [[unroll]] for (int tap = 0; tap < TAPS; ++tap) sums[tap] = pick(data[i] + tap);
  if (i == 0) tile[TWICE - 1] = sums[TAPS - 1];
  barrier();
  if (BOTH && data[i] > 2) return;
  if (TAPS > 1) sums[0] += sums[1];
  data[i] = sums[0] + tile[TWICE - 1] + int(GAIN * 2) + int(gl_WorkGroupSize.x);)";

Result specialize_text(const std::string& statements, const std::vector<SpecValue>& values,
                       Unset unset = Unset::StaySymbolic) {
  const Options options{.format = Format::SpirvAssembly, .validate = true, .check_passes = true};
  return PreparedModule::read("a.comp", tunable_shader(statements), options).specialize(values, unset);
}

TEST(Specialize, GivesWhatTheDriverGivesWithTheSameValues) {
  const std::string source = tunable_shader(all_tunables_used);
  const std::string original = compile_checked("a.comp", source, {.level = Level::Off});
  const std::array<std::map<uint32_t, uint32_t>, 6> settings{{
      {{0, 4}, {1, 1}, {2, 2}, {3, 3}},
      {{0, 2}, {1, 0}, {2, 1}, {3, 1}},
      {{0, 8}, {1, 0}, {2, 2}, {4, 0x40400000}},
      {{0, 8}, {1, 0}, {2, 3}, {3, 4}},
      {{0, 3}, {1, 0}, {2, 4}},
      {{0, 1}, {1, 0}, {2, ~0U}, {3, 5}},
  }};
  const std::array prepared{PreparedModule::read("a.spv", original, {.validate = true, .check_passes = true}),
                            PreparedModule::read("a.spv", original, {.level = Level::Size, .validate = true}),
                            PreparedModule::read("a.spv", original, {.level = Level::Off, .validate = true}),
                            PreparedModule::read("a.comp", source, {.validate = true, .glsl = {.debug_info = true}})};
  for (size_t index = 0; const std::map<uint32_t, uint32_t>& constants : settings) {
    const WordDispatch dispatch{.buffers = {{1, 2, 3, 4, 5, 6, 7, 8}}, .constants = constants};
    const std::vector<Buffer> expected = run_compute(lavapipe(), original, dispatch);
    // In turn, all are fixed, or one is left for the host.
    for (const size_t left : {size_t{9}, index % 4}) {
      std::vector<SpecBits> values;
      WordDispatch rest{.buffers = dispatch.buffers};
      for (const auto& [id, bits] : constants) {
        if (id == left)
          rest.constants[id] = bits;
        else
          values.push_back({id, bits});
      }
      const Result result = prepared[left == 9 ? 0 : index % prepared.size()].specialize(values);
      ASSERT_TRUE(result.ok) << to_string(result.diagnostics.back());
      EXPECT_EQ(run_compute(lavapipe(), result.output, rest), expected) << "setting " << index << ", left " << left;
    }
    ++index;
  }
}

TEST(Specialize, FoldsUnrollsAndPrunesAndLeavesTheRestSymbolic) {
  const Listing partly(specialize_text(all_tunables_used, {{"FAST", "true"}, {"3", "2"}}).output);
  EXPECT_EQ(partly.count("OpLoopMerge") + partly.count("OpSwitch"), 0U);
  EXPECT_EQ(partly.count("OpDecorate", {"%MODE", "SpecId", "2"}), 1U);
  EXPECT_EQ(partly.count("OpDecorate", {"%GAIN", "SpecId", "4"}), 1U);
  EXPECT_EQ(partly.count("OpSpecConstantFalse") + partly.count("OpSpecConstantTrue"), 0U);
  EXPECT_EQ(partly.count("OpTypeArray", {"%int", "%int_4"}), 1U);

  const std::string frozen = specialize_text(all_tunables_used, {{"WIDTH", "64"}}, Unset::TakeDefaults).output;
  EXPECT_FALSE(holds(frozen, "Spec"));
  EXPECT_EQ(Listing(frozen).count("OpConstantComposite", {"%v3uint", "%uint_64", "%uint_1", "%uint_1"}), 1U);

  // MODE is still symbolic.
  EXPECT_EQ(Listing(specialize_text("if (BOTH) data[i] = 1;", {{"FAST", "false"}}).output).count("OpStore"), 0U);
}

TEST(Specialize, TriesTheRulesNearWhatItFixesOrPrunes) {
  for (const char* statements : {"data[0] = data[1] * MODE * data[2] * 5;",
                                 "int b = data[1] * 3 * data[2]; if (MODE == 1) data[5] = b; data[0] = b * 5;"}) {
    const std::string text = specialize_text(statements, {{"MODE", "3"}}).output;
    EXPECT_TRUE(holds(text, "%int_15")) << statements;
    EXPECT_EQ(Listing(text).count("OpIMul"), 2U) << statements;
  }
}

TEST(Specialize, NamesWhatIsWrongWithAValue) {
  const std::pair<SpecValue, const char*> mistakes[] = {
      {{"TAP", "1"}, "no specialisation constant 'TAP'; the shader has 0, WIDTH (0), FAST (1), MODE (2), TAPS"},
      {{"FAST", "yes"}, "'FAST' is true or false, so it cannot be 'yes'"},
      {{"WIDTH", "-1"}, "'WIDTH' is an unsigned integer of 32 bits"},
      {{"2", "2147483648"}, "'2' is a signed integer of 32 bits"},
      {{"GAIN", "1,5"}, "'GAIN' is a float of 32 bits"},
      {{"TAPS", "0"}, "the length of an array is not from 1 to 2^31 - 1; the constants that decide it: TAPS (3)"},
      {{"WIDTH", "0"}, "a side of the workgroup is 0"},
  };
  const PreparedModule module = PreparedModule::read("a.comp", tunable_shader(all_tunables_used));
  for (const auto& [value, message] : mistakes) {
    const Result result = module.specialize({&value, 1});
    ASSERT_FALSE(result.ok) << message;
    EXPECT_TRUE(holds(to_string(result.diagnostics.back()), message));
  }
  const Result unknown_id = module.specialize(std::vector<SpecValue>{{"77", "1"}});
  EXPECT_TRUE(unknown_id.ok);
  EXPECT_TRUE(
      holds(to_string(unknown_id.diagnostics.at(0)), "a.comp: warning: there is no specialisation constant '77'"));
  EXPECT_FALSE(PreparedModule::read("a.spv", "").specialize(std::span<const SpecBits>()).ok);
}

TEST(Specialize, ConstantArraysMustFitTheirNewLength) {
  const std::string start = R"(OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"
    OpExecutionMode %main LocalSize 1 1 1
    OpDecorate %length SpecId 0
    %void = OpTypeVoid
    %function = OpTypeFunction %void
    %uint = OpTypeInt 32 0
    %seven = OpConstant %uint 7
    %length = OpSpecConstant %uint 2
    %array = OpTypeArray %uint %length
    %pointer = OpTypePointer Private %array
    %zeros = OpConstantNull %array
  )";
  const std::string end = R"(
    %variable = OpVariable %pointer Private %value
    %main = OpFunction %void None %function
    %entry = OpLabel
    OpReturn
    OpFunctionEnd)";
  const std::pair<const char*, bool> values[] = {
      {"%value = OpConstantComposite %array %seven %seven", false},
      {"%value = OpSpecConstantComposite %array %length %seven", false},
      {"%value = OpSpecConstantOp %array CompositeInsert %seven %zeros 1", true},
      {"%part = OpSpecConstantOp %uint CompositeExtract %zeros 1\n"
       "%value = OpSpecConstantOp %array CompositeInsert %part %zeros 0",
       true},
  };
  for (const auto& [value, fits] : values) {
    const PreparedModule module =
        PreparedModule::read("a.spvasm", (start + value).append(end), {.level = Level::Off, .validate = true});
    EXPECT_TRUE(module.specialize(std::vector<SpecBits>{{0, 2}}).ok) << value;
    const Result shorter = module.specialize(std::vector<SpecBits>{{0, 1}});
    ASSERT_EQ(shorter.ok, fits) << value;
    EXPECT_TRUE(fits || holds(to_string(shorter.diagnostics.back()), "length is now 1 is built from 2 elements"));
  }
}

TEST(Specialize, TakesNamesThatItStrips) {
  const Options options{
      .format = Format::SpirvAssembly, .strip_debug = true, .validate = true, .glsl = {.debug_info = true}};
  const Result result = PreparedModule::read("a.comp", tunable_shader("data[i] = MODE;"), options)
                            .specialize(std::vector<SpecValue>{{"MODE", "77"}});
  EXPECT_TRUE(holds(result.output, "OpConstant %int 77"));
  EXPECT_FALSE(holds(result.output, "OpName") || holds(result.output, "Debug"));
}

TEST(Specialize, FoldsReplicatedVectors) {
  const char* source = R"(#version 450
    #pragma use_replicated_composites
    layout(local_size_x = 4, local_size_y = 4, local_size_z = 4) in;
    layout(constant_id = 0) const int N = 2;
    const ivec3 SUM = ivec3(N) + ivec3(5);
    layout(binding = 0) buffer Data { int data; uvec3 size; };
    void main() { data = SUM.y; size = gl_WorkGroupSize; })";
  const Listing listing(PreparedModule::read("a.comp", source, {.format = Format::SpirvAssembly, .validate = true})
                            .specialize(std::vector<SpecBits>{{0, 3}})
                            .output);
  EXPECT_EQ(listing.count("OpConstant", {"%int", "8"}), 1U);
  EXPECT_EQ(listing.count("OpConstantCompositeReplicateEXT"), 0U);
}

TEST(Specialize, KeepsForwardReferencesValid) {
  for (const char* name : {"valid/linked_list.comp", "valid/debug_information_repairs.comp"}) {
    const ShaderFile file(name);
    const Options options{
        .target_env = "vulkan1.3", .validate = true, .layout = {.scalar_block = true}, .glsl = {.debug_info = true}};
    const Result result = PreparedModule::read_file(file.path, options).specialize(std::span<const SpecBits>());
    EXPECT_TRUE(result.ok) << to_string(result.diagnostics.back());
  }
}

TEST(Specialize, KeepsTheIdsOfADecorationBeforeItsTarget) {
  const char* source = R"(#version 460
    #extension GL_EXT_descriptor_heap : require
    layout(descriptor_heap) buffer Data { uint word; } buffers[];
    void main() { buffers[1].word = 7; })";
  const Result result =
      PreparedModule::read("a.comp", source, {.validate = true}).specialize(std::span<const SpecBits>());
  EXPECT_TRUE(result.ok) << to_string(result.diagnostics.back());
}

TEST(Specialize, ThreadsShareOnePreparedModule) {
  const PreparedModule module = PreparedModule::read("a.comp", tunable_shader(all_tunables_used));
  const auto all_modes = [&] {
    std::vector<std::string> outputs;
    for (uint32_t mode = 0; mode < 5; ++mode)
      outputs.push_back(module.specialize(std::vector<SpecBits>{{2, mode}}).output);
    return outputs;
  };
  std::future<std::vector<std::string>> other = std::async(std::launch::async, all_modes);
  const std::vector<std::string> outputs = all_modes();
  EXPECT_EQ(other.get(), outputs);
  EXPECT_NE(outputs[1], outputs[2]);
}

TEST(Specialize, AModuleTakesNewDefaultsAndFreezes) {
  Module module = Module::read("a.comp", tunable_shader("data[i] = FAST ? TWICE : MODE;"));
  module.set_spec_defaults(std::vector<SpecValue>{{"FAST", "true"}, {"TAPS", "21"}});
  EXPECT_TRUE(holds(module.write(Format::SpirvAssembly), "%TAPS = OpSpecConstant %int 21"));
  EXPECT_FALSE(module.run({"fold-spec-constants"}));
  const ir::Node function = module.functions()[0];
  EXPECT_TRUE(module.run({"freeze-spec-constants"}));
  EXPECT_FALSE(function);
  EXPECT_EQ(Listing(module.write(Format::SpirvAssembly)).find("OpStore").back().operands.at(1), "%int_42");
}

class CliSpecialize : public ShellTest {};

TEST_F(CliSpecialize, WritesOnlyOnSuccess) {
  write("a.comp", tunable_shader(all_tunables_used));
  EXPECT_TRUE(holds(run("sheen specialize a.comp --set MODE=3,0=4 --set GAIN=2 --verify -o a.spv"), "verified"));
  const std::string written = read("a.spv");
  EXPECT_TRUE(holds(run("sheen specialize a.spv --set MODE=1 -o a.spv", 1), "the shader has FAST (1), TAPS (3)"));
  EXPECT_TRUE(holds(run("sheen specialize a.spv --set MODE -o a.spv", 2), "ID_OR_NAME=VALUE"));
  EXPECT_EQ(read("a.spv"), written);
}

}  // namespace
}  // namespace sheen::test

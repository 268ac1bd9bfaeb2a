// sheen-spirv-opt, the Optimizer header, and the manuals that are made from the programs' arguments.

#include <sstream>

#include "end_to_end/shell.h"
#include "sheen/optimizer.hpp"

namespace sheen::test {
namespace {

constexpr const char* shader_for_flags = R"(#version 450
#extension GL_EXT_debug_printf : require
#extension GL_EXT_control_flow_attributes : require
layout(constant_id = 1) const int COUNT = 2;
layout(constant_id = 2) const float GAIN = 1.0;
layout(constant_id = 3) const bool LIT = false;
layout(set = 2, binding = 5) uniform sampler2D idle_texture;
layout(location = 0) in float level;
layout(location = 1) in float idle_input;
layout(location = 0) out float colour;
float pick(float x) {
  for (int i = 0; i < COUNT * 3; ++i) if (x > float(i)) return 2.0;
  return LIT ? x : GAIN;
}
void main() {
  debugPrintfEXT("hello");
  float sum = pick(level);
  [[unroll]] for (int i = 0; i < 100; ++i) if (sum < level) sum = sin(sum) * level + cos(sum);
  colour = sum;
}
)";

class SpirvOpt : public ShellTest {
 protected:
  void SetUp() override {
    ShellTest::SetUp();
    static const std::string module = compile_checked("a.frag", shader_for_flags, {.level = Level::Off});
    write("in.spv", module);
  }
};

TEST_F(SpirvOpt, FlagsHaveTheirEffects) {
  const struct {
    const char* flags;
    const char* present;
    const char* absent;
  } cases[] = {
      {"-O --preserve-bindings", "%idle_texture Binding 5", "OpFunctionCall"},
      {"-Os --preserve-interface", "%idle_input Location 1", "OpFunctionCall"},
      {"--strip-debug", "OpExtInstImport \"NonSemantic.DebugPrintf\"", "OpName"},
      {"--strip-nonsemantic", "OpName", "emantic"},
      {"--set-spec-const-default-value '1:-7 2:0.5 9:1'", "OpSpecConstant %int -7", "OpSpecConstant %float 1"},
      {"--set-spec-const-default-value '0x1:-010 02:+0.5'", "OpSpecConstant %int -8", "OpSpecConstant %float 1"},
      {"--set-spec-const-default-value 1:0XFFFFFFF0", "OpSpecConstant %int -16", "OpSpecConstant %int 2"},
      {"--set-spec-const-default-value 1:-0x10", "OpSpecConstant %int -16", "OpSpecConstant %int 2"},
      {"--set-spec-const-default-value=1:5 --freeze-spec-const -O", "%int_15", "OpSpec"},
      {"--freeze-spec-const --set-spec-const-default-value=1:5 -O", "%int_6", "%int_15"},
      {"--switch-descriptorset=2:4", "DescriptorSet 4", "DescriptorSet 2"},
      {"--set-spec-const-default-value 2:-0x1.8p1", "OpSpecConstant %float -3", "OpSpecConstant %float 1"},
      {"--remove-unused-interface-variables", "\"main\" %level %colour\n", "OpPhi"},
      {"--remove-unused-interface-variables --eliminate-dead-variables", "%level", "%idle_"},
      {"--merge-return", "OpReturnValue", "OpReturnValue %float_2"},
      {"--ssa-rewrite --loop-unroll", "OpFunctionCall", " Unroll"},
      {"--inline-entry-points-exhaustive --eliminate-dead-functions", "OpLoad", "%pick"},
  };
  for (const auto& [flags, present, absent] : cases) {
    SCOPED_TRACE(flags);
    EXPECT_EQ(run(std::string("sheen-spirv-opt in.spv -o out.spv ") + flags), "");
    const std::string text = assembly_of("out.spv");
    EXPECT_TRUE(holds(text, present));
    EXPECT_FALSE(holds(text, absent));
  }
}

TEST_F(SpirvOpt, StripsReflectionDataAndDebugInformation) {
  write("a.hlsl",
        "RWStructuredBuffer<float> b; float4 main(float p : DEPTH) : SV_Target { return b.IncrementCounter() * p; }");
  run(SHEEN_GLSLANG " -D -V -gV -fhlsl_functionality1 -e main -S frag a.hlsl -o a.spv");
  EXPECT_TRUE(holds(read("a.spv"), "SV_TARGET"));
  run("sheen-spirv-opt --legalize-hlsl --strip-reflect a.spv -o a.spv");
  for (const char* part : {"SV_TARGET", "CounterBuffer", "GOOGLE", "NonSemantic"})
    EXPECT_FALSE(holds(assembly_of("a.spv"), part));
}

TEST_F(SpirvOpt, DoesNotInlineAValidModuleIntoAnIllegalOne) {
  write("a.hlsl", R"(Texture2D a, b;
Texture2D pick(float x) { if (x > 0) return a; return b; }
float4 main(float x : X) : SV_Target { return pick(x).Load(0); })");
  run(SHEEN_GLSLANG " -D -V -Od -e main -S frag a.hlsl -o a.spv");
  for (const std::string flags : {"-O", "--inline-entry-points-exhaustive --ssa-rewrite"})
    EXPECT_TRUE(holds(run("sheen-spirv-opt --validate a.spv -o out.spv " + flags), "left unoptimised"));
}

TEST_F(SpirvOpt, ReadsConfigFilesAndTheStandardStreams) {
  write("flags", "\xEF\xBB\xBF# --loop-fusion\r\n-O\t--strip-debug\r\n--validate");
  run("sheen-spirv-opt -O --strip-debug in.spv -o wanted.spv && sheen-spirv-opt -Oconfig=flags -o - <in.spv | cmp - "
      "wanted.spv");
  run("cat flags | sheen-spirv-opt -Oconfig=/dev/stdin in.spv -o - | cmp - wanted.spv");
  const std::string trace = run("sheen-spirv-opt --print-all --time-report --validate-after-all -O in.spv -o out.spv");
  for (const char* part : {"; IR before pass -O", "OpFunctionCall", " us  -O", "; IR after last pass"})
    EXPECT_TRUE(holds(trace, part));
}

TEST_F(SpirvOpt, RunsTheFlagsOfAConfigFileFirst) {
  write("flags", "--freeze-spec-const");
  run("sheen-spirv-opt --set-spec-const-default-value 1:5 -Oconfig=flags -O in.spv -o out.spv");
  EXPECT_TRUE(holds(assembly_of("out.spv"), "%int_6"));
}

TEST_F(SpirvOpt, CopiesAModuleWithoutFlagsAndReadsHex) {
  write("a.frag", shader_for_flags);
  run(SHEEN_GLSLANG " -V a.frag -o a.spv");
  for (const std::string spelling :
       {"cat", "od -An -v -tx1", "od -An -v -tx1 | tr -d ' '", "od -An -v -tx1 | sed 's/ /,0x/g'",
        "od -An -v -tx4 | sed 's/ / 0X/g'", "od -An -v -tx4 --endian=big | sed 's/ / x/g'"})
    run("<a.spv " + spelling + " | sheen-spirv-opt -o - | cmp - a.spv");
  EXPECT_TRUE(holds(run("echo 0x07230203 0xfg | sheen-spirv-opt -o -", 1), "is not a word in hex"));
}

TEST_F(SpirvOpt, RefusesWhatItCannotDoAndKeepsTheOutput) {
  write("out.spv", "old");
  write("nested", "-Oconfig=nested");
  write("a.frag", shader_for_flags);
  write("scalar.comp",
        "#extension GL_EXT_scalar_block_layout : require\nlayout(scalar, binding = 0) buffer B { vec3 a[4]; };\nvoid "
        "main() { a[1] = vec3(1); }");
  run("sheen opt scalar.comp -o scalar.spv");
  for (const auto& [words, message] : std::initializer_list<std::pair<const char*, const char*>>{
           {"--loop-fusion 4 in.spv", "--loop-fusion: Sheen has no pass with this effect"},
           {"--strip in.spv", "--strip: unknown flag"},
           {"--ccp=1 in.spv", "takes no value"},
           {"--target-env=opencl2.1 in.spv", "not OpenCL kernels"},
           {"--target-env=vulkan1.0 in.spv", "SPIR-V 1.5, which vulkan1.0 does not admit"},
           {"--set-spec-const-default-value 1 in.spv", "NUMBER:VALUE"},
           {"--set-spec-const-default-value 2:half in.spv", "cannot be 'half'"},
           {"--set-spec-const-default-value 1:09 in.spv", "'09' is not an integer"},
           {"--set-spec-const-default-value 1:#half in.spv", "'#half' is not an integer"},
           {"--set-spec-const-default-value 1:2147483648 in.spv", "cannot be '2147483648'"},
           {"--switch-descriptorset=1 in.spv", "FROM:TO"},
           {"--set-spec-const-default-value 2:0x1 in.spv", "not a float such as"},
           {"--max-id-bound=5 in.spv", "at least 4194303"},
           {"-Oconfig=nested in.spv", "may not name another file"},
           {"in.spv in.spv", "two inputs"},
           {"a.frag", "not a SPIR-V module"},
           {"--validate --target-env=vulkan1.2 scalar.spv", "the input is not valid for vulkan1.2"}}) {
    EXPECT_TRUE(holds(run(std::string("sheen-spirv-opt -o out.spv ") + words, 1), message));
  }
  EXPECT_EQ(read("out.spv"), "old");
  run("sheen-spirv-opt --validate --target-env=vulkan1.2 --scalar-block-layout scalar.spv -o out.spv");
}

TEST_F(SpirvOpt, RunsOrRefusesAndDocumentsEveryFlagOfThePeerAndTheHeader) {
  const std::string manual = read_file(SHEEN_TESTS_DIR "/../docs/guide/drop-ins.md");
  std::istringstream flags(
      run("{ $(dirname " SHEEN_GLSLANG ")/spirv-opt --help; sheen-spirv-opt --help; } | grep -oE '^  --[a-z0-9-]+'") +
      run("grep -oE -e '--[a-z0-9-]+' " SHEEN_TESTS_DIR "/../include/sheen/optimizer.hpp"));
  const std::vector<uint32_t> input = words_in(read("in.spv"));
  int count = 0;
  for (std::string flag; flags >> flag; ++count) {
    SCOPED_TRACE(flag);
    EXPECT_TRUE(
        std::ranges::any_of(std::string_view("`=[ "), [&](char end) { return holds(manual, "`" + flag + end); }));
    Optimizer optimizer(SPV_ENV_VULKAN_1_2);
    optimizer.SetMessageConsumer([&](auto, auto, auto, const char* message) {
      EXPECT_TRUE(flag == "--version" || !holds(message, "unknown flag")) << message;
    });
    std::vector<uint32_t> output;
    EXPECT_TRUE(!optimizer.RegisterPassFromFlag(flag) ||
                optimizer.Run(input.data(), input.size(), &output, ValidatorOptions(), false));
  }
  EXPECT_GT(count, 200);
}

TEST_F(SpirvOpt, OptimizerGivesWhatTheProgramGives) {
  std::string messages;
  Optimizer optimizer(SPV_ENV_VULKAN_1_4);
  optimizer.SetMessageConsumer([&](spv_message_level_t level, auto, auto, const char* message) {
    if (level == SPV_MSG_ERROR) messages += message;
  });
  optimizer.RegisterPass(CreateSetSpecConstantDefaultValuePass(
      std::unordered_map<uint32_t, std::vector<uint32_t>>{{1, {0xFFFFFFFF}}, {2, {0x3F000000}}, {3, {2}}}));
  EXPECT_TRUE(optimizer.RegisterPassesFromFlags({"--strip-debug", "-Os"}));
  EXPECT_FALSE(optimizer.RegisterPassFromFlag("--loop-peeling"));
  EXPECT_TRUE(holds(messages, "no pass with this effect"));

  std::vector<uint32_t> words = words_in(read("in.spv"));
  EXPECT_FALSE(optimizer.Run(nullptr, 0, &words));
  EXPECT_FALSE(optimizer.Run(words.data(), 40, &words));
  EXPECT_TRUE(optimizer.Run(words.data(), words.size(), &words, ValidatorOptions(), false)) << messages;
  run("sheen-spirv-opt --set-spec-const-default-value '1:-1 2:0.5 3:true' --strip-debug -Os in.spv -o out.spv");
  EXPECT_EQ(words, words_in(read("out.spv")));

  optimizer.RegisterPass(
      CreateSetSpecConstantDefaultValuePass(std::unordered_map<uint32_t, std::string>{{1, "4 2:7"}}));
  EXPECT_FALSE(optimizer.Run(words.data(), words.size(), &words));
}

class Manuals : public ShellTest {};

TEST_F(Manuals, FollowTheHelp) {
  write("complete", R"(program=$1; source "$PROGRAM_FOLDER/share/bash-completion/completions/$program"
COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)); "_${program//-/_}"; echo "${COMPREPLY[*]}")");
  for (const auto& [words, wanted] : std::initializer_list<std::pair<const char*, const char*>>{
           {"sheen pr", "print\n"},
           {"sheen rt ''", "split fuse\n"},
           {"sheen rt fuse a.json --man", "--manifest\n"},
           {"sheen test --device v", "vulkan\n"},
           {"sheen opt a", "\n"},
           {"sheen-spirv-opt --strip-", "--strip-debug --strip-nonsemantic --strip-reflect\n"}}) {
    EXPECT_EQ(run(std::string("bash complete ") + words), wanted);
  }
  const std::string page = read_file(SHEEN_PROGRAM_DIR "/share/man/man1/sheen.1");
  EXPECT_TRUE(holds(page, ".SH \"SHEEN RT FUSE\""));
  EXPECT_TRUE(holds(page, "\\-\\-device cpu|vulkan\n\\&Sheen's interpreter"));
  EXPECT_TRUE(holds(page, "(the default), split or fused\n"));
}

}  // namespace
}  // namespace sheen::test

// Valid modules that no GLSL gives: non-semantic instructions, the older debug set, linkage and branch weights. Each is
// taken, and what comes out is valid and declares all that it needs.

#include "end_to_end/listing.h"
#include "end_to_end/shell.h"
#include "support/format.h"

namespace sheen::test {
namespace {

constexpr Level all_levels[] = {Level::Off, Level::Speed, Level::Size};

std::string module_text(const std::string& name) { return ShaderFile("modules/" + name + ".spvasm").text; }

// Linkage is no part of Vulkan, so these go by the rules of SPIR-V alone.
Listing listing_of(const std::string& text, Level level, const std::string& env = "spv1.3") {
  return Listing(
      compile_checked("a.spvasm", text, {.level = level, .format = Format::SpirvAssembly, .target_env = env}));
}

// A compute shader with a buffer of four words, %p0 to %p3, of which %x and %y are the first two.
struct Sketch {
  std::string preamble;
  std::string decorations;
  std::string globals;  // and functions
  std::string code;
  std::string ending = "OpReturn\nOpFunctionEnd\n";

  std::string text() const {
    return "OpCapability Shader\n" + preamble + R"(
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
)" + decorations +
           R"(
OpDecorate %words ArrayStride 4
OpDecorate %block Block
OpMemberDecorate %block 0 Offset 0
OpDecorate %buffer DescriptorSet 0
OpDecorate %buffer Binding 0
%void = OpTypeVoid
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%procedure = OpTypeFunction %void
%unary = OpTypeFunction %uint %uint
%u0 = OpConstant %uint 0
%u1 = OpConstant %uint 1
%u2 = OpConstant %uint 2
%u3 = OpConstant %uint 3
%words = OpTypeRuntimeArray %uint
%block = OpTypeStruct %words
%block_pointer = OpTypePointer StorageBuffer %block
%word_pointer = OpTypePointer StorageBuffer %uint
%private_pointer = OpTypePointer Private %uint
%buffer = OpVariable %block_pointer StorageBuffer
)" + globals +
           R"(
%main = OpFunction %void None %procedure
%entry = OpLabel
%p0 = OpAccessChain %word_pointer %buffer %u0 %u0
%p1 = OpAccessChain %word_pointer %buffer %u0 %u1
%p2 = OpAccessChain %word_pointer %buffer %u0 %u2
%p3 = OpAccessChain %word_pointer %buffer %u0 %u3
%x = OpLoad %uint %p0
%y = OpLoad %uint %p1
%x_is_0 = OpIEqual %bool %x %u0
%y_is_0 = OpIEqual %bool %y %u0
)" + code + "\n" +
           ending;
  }
};

class ValidModule : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(Modules, ValidModule, testing::ValuesIn(shaders_in("modules")), test_name);

TEST_P(ValidModule, StaysValidStrippedOrNotAndThroughSir) {
  const ShaderFile file(GetParam());
  for (const Level level : all_levels) {
    for (const bool strip_debug : {false, true}) {
      Options options{.level = level, .target_env = "spv1.5", .strip_debug = strip_debug};
      if (!holds(file.text, "Version: 1.5")) options.target_env = "spv1.3";
      EXPECT_NO_THROW(compile_checked(file.path, file.text, options));
      options.format = Format::Sir;
      const std::string sir = compile_checked(file.path, file.text, options);
      options.level = Level::Off;
      EXPECT_EQ(compile_checked("a.sir", sir, options), sir);
    }
  }
}

class ValidModules : public ShellTest {
 protected:
  void assemble(const std::string& name, const std::string& env, const std::string& output) const {
    write("in.spvasm", module_text(name));
    run(tool("spirv-as") + "--target-env " + env + " in.spvasm -o " + output);
  }
  static std::string tool(const std::string& name) { return "$(dirname " SHEEN_GLSLANG ")/" + name + " "; }
};

TEST_F(ValidModules, EveryCommandTakesOneThatInliningMakesIllegal) {
  assemble("every_command_takes_the_same_modules", "vulkan1.1", "in.spv");
  for (const std::string command :
       {"sheen opt --validate", "sheen specialize --freeze --validate", "sheen-spirv-opt -O --validate"})
    run(command + " in.spv -o out.spv");
  run("sheen explain in.spv -o page.html");
}

TEST_F(ValidModules, ARemovedCounterIsNamedByNoDecoration) {
  assemble("removed_counter_leaves_no_dangling_decoration", "vulkan1.2", "in.spv");
  run("sheen-spirv-opt --validate -O --eliminate-dead-variables in.spv -o out.spv");
  const std::string text = run(tool("spirv-dis") + "out.spv");
  EXPECT_FALSE(holds(text, "Binding 2") || holds(text, "CounterBuffer"));
  EXPECT_EQ(run_compute(lavapipe(), read("out.spv"), {.buffers = {{41}, {0}}})[1], Buffer{42});
}

TEST_F(ValidModules, OptimisedHalvesStillLink) {
  assemble("imported_function_stays_a_call", "spv1.3", "user.spv");
  assemble("exported_function_stays", "spv1.3", "library.spv");
  for (const std::string level : {"-O", "-Os"}) {
    run("sheen opt " + level + " user.spv library.spv --out-dir out");
    run(tool("spirv-link") + "--target-env spv1.3 out/user.spv out/library.spv -o whole.spv");
    EXPECT_EQ(run_compute(lavapipe(), read("whole.spv"), {.buffers = {{20}, {0}}})[1], Buffer{41});
  }
}

TEST(Linkage, AnImportMayTouchWhatIsExportedAndAnExportKeepsItsSignature) {
  const Sketch sketch{.preamble = "OpCapability Linkage",
                      .decorations = R"(OpDecorate %outside LinkageAttributes "outside" Import
OpDecorate %ignore LinkageAttributes "ignore" Export
OpDecorate %state LinkageAttributes "state" Export)",
                      .globals = R"(%state = OpVariable %private_pointer Private
%outside = OpFunction %void None %procedure
OpFunctionEnd
%ignore = OpFunction %uint None %unary
%unused = OpFunctionParameter %uint
%body = OpLabel
OpReturnValue %u1
OpFunctionEnd)",
                      .code = R"(OpStore %state %x
%call = OpFunctionCall %void %outside
%later = OpLoad %uint %state
OpStore %p2 %later
%one = OpFunctionCall %uint %ignore %y
OpStore %state %one)"};
  for (const Level level : {Level::Speed, Level::Size}) {
    const Listing listing = listing_of(sketch.text(), level);
    const std::string state = listing.find("OpVariable", {"%_ptr_Private_uint"}).at(0).result;
    EXPECT_EQ(listing.count("OpStore", {state}), 2U);
    EXPECT_EQ(listing.count("OpLoad", {"%uint", state}), 1U);
    EXPECT_EQ(listing.count("OpFunctionCall", {"%void"}), 1U);
    EXPECT_EQ(listing.count("OpFunctionParameter"), 1U);
  }
}

TEST(DebugPositions, MayStandOutsideBlocks) {
  for (const std::string position :
       {"DebugNoScope", "DebugScope %unit", "DebugNoLine", "DebugLine %source %u1 %u1 %u1 %u1"}) {
    const auto at = [&](const std::string& id) { return formatted("{} = OpExtInst %void %debug {}\n", id, position); };
    const Sketch sketch{.preamble = R"(OpExtension "SPV_KHR_non_semantic_info"
%debug = OpExtInstImport "NonSemantic.Shader.DebugInfo.100")",
                        .decorations = "%path = OpString \"a.slang\"",
                        .globals = R"(%source = OpExtInst %void %debug DebugSource %path
%unit = OpExtInst %void %debug DebugCompilationUnit %u1 %u1 %source %u1
%helper = OpFunction %uint None %unary
%value = OpFunctionParameter %uint
)" + at("%before_blocks") + "%first = OpLabel\nOpBranch %second\n" +
                                   at("%between_blocks") + "%second = OpLabel\nOpReturnValue %value\n" +
                                   at("%after_blocks") + "OpFunctionEnd",
                        .code = "%same = OpFunctionCall %uint %helper %x\nOpStore %p2 %same"};
    for (const Level level : all_levels) EXPECT_EQ(listing_of(sketch.text(), level).count("OpStore"), 1U) << position;
  }
}

TEST(OlderDebugSet, IsKeptAndStillNamesItsFunction) {
  const Listing listing = listing_of(module_text("older_debug_information_is_accepted"), Level::Speed, "vulkan1.2");
  EXPECT_EQ(listing.count("OpExtInstImport", {"\"OpenCL.DebugInfo.100\""}), 1U);
  EXPECT_EQ(listing.count("OpIAdd"), 1U);
  const std::string function = listing.find("OpFunction").at(0).result;
  const auto describes_it = [&](const Line& line) {
    return line.operands.at(2) == "DebugFunction" && line.operands.back() == function;
  };
  EXPECT_TRUE(std::ranges::any_of(listing.find("OpExtInst"), describes_it));
}

const std::string unknown_set = R"(OpExtension "SPV_KHR_non_semantic_info"
%set = OpExtInstImport "NonSemantic.Engine.DebugInfo")";

// The numbers of the set's instructions, in order.
std::string notes_in(const Listing& listing) {
  std::string numbers;
  for (const Line& line : listing.find("OpExtInst")) numbers += line.operands.at(2);
  return numbers;
}

TEST(UnknownSet, MayStandAnywhereAndNameAnything) {
  const Sketch sketch{.preamble = unknown_set,
                      .globals = "%global = OpExtInst %void %set 1 %uint %u1 %buffer",
                      .code = R"(%values = OpExtInst %void %set 2 %x %p0 %global
%chained = OpExtInst %void %set 3 %values %main
%of_a_label = OpExtInst %void %set 8 %entry
%of_that = OpExtInst %void %set 9 %of_a_label)",
                      .ending = "OpReturn\nOpFunctionEnd\n%last = OpExtInst %void %set 4 %main\n"};
  for (const Level level : all_levels) EXPECT_EQ(notes_in(listing_of(sketch.text(), level)), "1234");
}

TEST(UnknownSet, IsNotInlinedAheadOfTheFunctionThatItNames) {
  const Sketch sketch{.preamble = unknown_set, .code = "%call = OpFunctionCall %void %helper", .ending = R"(OpReturn
OpFunctionEnd
%helper = OpFunction %void None %procedure
%body = OpLabel
%own_name = OpExtInst %void %set 1 %helper
%chained = OpExtInst %void %set 2 %own_name
%plain = OpExtInst %void %set 3 %u1
OpReturn
OpFunctionEnd)"};
  EXPECT_TRUE(notes_in(listing_of(sketch.text(), Level::Speed)).starts_with("3"));
}

TEST(UnknownSet, DoesNotKeepAResourceInAVariable) {
  const Sketch sketch{.preamble = "OpCapability ImageBuffer\n" + unknown_set,
                      .decorations = "OpDecorate %texels DescriptorSet 0\nOpDecorate %texels Binding 1",
                      .globals = R"(%image = OpTypeImage %uint Buffer 0 0 0 2 R32ui
%descriptor_pointer = OpTypePointer UniformConstant %image
%copy_pointer = OpTypePointer Private %image
%texels = OpVariable %descriptor_pointer UniformConstant
%copy = OpVariable %copy_pointer Private)",
                      .code = R"(%original = OpLoad %image %texels
OpStore %copy %original
%of_the_copy = OpExtInst %void %set 1 %copy
%of_the_descriptor = OpExtInst %void %set 2 %texels
%copied = OpLoad %image %copy
OpImageWrite %copied %u0 %x)"};
  EXPECT_EQ(notes_in(listing_of(sketch.text(), Level::Speed, "vulkan1.1")), "2");
}

// For each conditional branch, the weight of the side on which its comparison with 0 holds, and then the other.
std::string weights_in(const Listing& listing) {
  std::string text;
  for (const Line& branch : listing.find("OpBranchConditional")) {
    const std::string& test = listing.definition(branch.operands[0]).op;
    const size_t first = test == "OpIEqual" ? 3 : 4;
    if (branch.operands.size() != 5 || (test != "OpIEqual" && test != "OpINotEqual")) return "lost";
    text += branch.operands[first] + ":" + branch.operands[7 - first] + " ";
  }
  return text;
}

void expect_weights(const std::string& text, const std::string& wanted) {
  for (const Level level : {Level::Speed, Level::Size}) EXPECT_EQ(weights_in(listing_of(text, level)), wanted);
}

TEST(BranchWeights, Stay) { expect_weights(module_text("branch_weights_stay"), "1:1000 "); }

TEST(BranchWeights, FollowAnInvertedCondition) {
  expect_weights(Sketch{.code = R"(%not = OpLogicalNot %bool %x_is_0
OpSelectionMerge %merge None
OpBranchConditional %not %then %merge 9 1
%then = OpLabel
OpStore %p2 %y
OpBranch %merge
%merge = OpLabel)"}
                     .text(),
                 "1:9 ");
}

TEST(BranchWeights, KeepNestedBranchesApart) {
  expect_weights(Sketch{.code = R"(OpSelectionMerge %merge None
OpBranchConditional %x_is_0 %merge %outer 9 1
%outer = OpLabel
OpSelectionMerge %inner_merge None
OpBranchConditional %y_is_0 %inner_merge %inner 3 4
%inner = OpLabel
OpStore %p2 %y
OpBranch %inner_merge
%inner_merge = OpLabel
OpBranch %merge
%merge = OpLabel)"}
                     .text(),
                 "9:1 3:4 ");
}

TEST(BranchWeights, StayOnTheWaysOutOfALoop) {
  expect_weights(Sketch{.code = R"(OpBranch %header
%header = OpLabel
%count = OpPhi %uint %x %entry %less %latch
%done = OpIEqual %bool %count %u0
OpLoopMerge %merge %latch None
OpBranchConditional %done %merge %body 1 50
%body = OpLabel
%seen = OpAtomicIAdd %uint %p2 %u1 %u0 %u1
%found = OpIEqual %bool %seen %u0
OpSelectionMerge %next None
OpBranchConditional %found %leave %next 2 70
%leave = OpLabel
OpBranch %merge
%next = OpLabel
OpBranch %latch
%latch = OpLabel
%less = OpISub %uint %count %u1
OpBranch %header
%merge = OpLabel)"}
                     .text(),
                 "1:50 2:70 ");
}

// All that a front end declared is taken away, and the writer has to find it again.
TEST(Writer, DeclaresCapabilitiesExtensionsAddressingAndInterfaces) {
  const char* const sources[] = {
      "layout(binding = 0) buffer B { double d; uint64_t n; };\nvoid main() { d = double(clockARB()); atomicAdd(n, "
      "1ul); }",
      "layout(binding = 0) uniform writeonly image1D i;\nvoid main() { imageStore(i, 0, vec4(subgroupAdd(1.0))); }",
      "layout(buffer_reference) buffer R { int x; };\nlayout(push_constant) uniform P { R r; };\nvoid main() { r.x = "
      "1; }",
      "#pragma use_vulkan_memory_model\nlayout(binding = 0) buffer B { uint n; };\n"
      "void main() { atomicAdd(n, gl_LocalInvocationIndex, gl_ScopeDevice, 0, 0); }"};
  std::string head = "#version 460\n";
  for (const std::string extension :
       {"ARB_gpu_shader_int64", "ARB_shader_clock", "EXT_shader_atomic_int64", "EXT_buffer_reference",
        "KHR_shader_subgroup_arithmetic", "KHR_memory_scope_semantics"})
    head += "#extension GL_" + extension + " : require\n";
  for (const std::string env : {"vulkan1.1", "vulkan1.2"}) {
    for (const char* source : sources) {
      const Options options{.level = Level::Off, .format = Format::SpirvAssembly, .target_env = env};
      std::istringstream lines(compile_checked("a.comp", head + source, options));
      std::string bare = "OpCapability Shader\n";
      for (std::string line; std::getline(lines, line);) {
        if (holds(line, "OpCapability") || holds(line, "OpExtension")) continue;
        if (holds(line, "OpEntryPoint")) line.resize(line.rfind('"') + 1);
        if (holds(line, "OpMemoryModel PhysicalStorageBuffer64")) line = "OpMemoryModel Logical GLSL450";
        bare += line + "\n";
      }
      const Result written = compile("a.spvasm", bare, {.level = Level::Off, .target_env = env});
      EXPECT_NO_THROW(compile_checked("a.spv", written.output, options)) << source;
    }
  }
}

}  // namespace
}  // namespace sheen::test

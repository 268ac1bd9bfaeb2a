// What the specifications forbid, where a case in tests/passes/specifications.sir cannot show it.

#include "end_to_end/shell.h"

namespace sheen::test {
namespace {

TEST(Specifications, FastMathForBFloat16GivesHalvesNoFreedom) {
  const std::string module = R"(; Version: 1.6
    OpCapability Shader
    OpCapability Float16
    OpCapability BFloat16TypeKHR
    OpCapability FloatControls2
    OpExtension "SPV_KHR_bfloat16"
    OpExtension "SPV_KHR_float_controls2"
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main" %cell
    OpExecutionMode %main LocalSize 1 1 1
    OpExecutionModeId %main FPFastMathDefault %brain %all
    %void = OpTypeVoid
    %signature = OpTypeFunction %void
    %uint = OpTypeInt 32 0
    %half = OpTypeFloat 16
    %brain = OpTypeFloat 16 BFloat16KHR
    %pointer = OpTypePointer Workgroup %half
    %all = OpConstant %uint 0x7000F
    %zero = OpConstant %half 0
    %cell = OpVariable %pointer Workgroup
    %main = OpFunction %void None %signature
    %entry = OpLabel
    %x = OpLoad %half %cell
    %product = OpFMul %half %x %zero
    OpStore %cell %product
    OpReturn
    OpFunctionEnd)";
  EXPECT_TRUE(holds(compile("a.spvasm", module, {.passes = {"rules"}, .format = Format::Sir}).output, "FMul"));
}

}  // namespace
}  // namespace sheen::test

// By default, floats compute what the author wrote (docs/reference/optimisation.md).

#include "end_to_end/listing.h"
#include "end_to_end/shader_file.h"
#include "execute/interpreter/cpu_device.h"
#include "support/format.h"

namespace sheen::test {
namespace {

class FloatCase : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(Floats, FloatCase, testing::ValuesIn(shaders_in("floats")), test_name);

TEST_P(FloatCase, GivesTheBitsOfTheUnoptimisedShader) {
  const ShaderFile file(GetParam());
  ASSERT_FALSE(file.input.empty());
  const std::unique_ptr<run::Device> cpu = run::make_cpu_device();
  for (run::Device* device : {&lavapipe(), cpu.get()}) {
    const auto output_at = [&](Level level) {
      return run_compute(*device, file.compile({.level = level}), {.buffers = {file.input, Buffer(16, 1)}})[1];
    };
    const Buffer wanted = output_at(Level::Off);
    EXPECT_NE(wanted, Buffer(16, 1));
    EXPECT_EQ(output_at(Level::Speed), wanted);
    EXPECT_EQ(output_at(Level::Size), wanted);
  }
}

// How many multiplications are left of x * 3 * 5.
size_t products_left(std::string_view modes_and_decorations) {
  const std::string text = formatted(R"(OpCapability Shader
OpCapability FloatControls2
OpExtension "SPV_KHR_float_controls2"
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %main "main" %given %made
OpExecutionMode %main OriginUpperLeft
{}
OpDecorate %given Location 0
OpDecorate %made Location 0
%void = OpTypeVoid
%signature = OpTypeFunction %void
%float = OpTypeFloat 32
%uint = OpTypeInt 32 0
%everything = OpConstant %uint 0x7000f
%contraction = OpConstant %uint 0x10000
%three = OpConstant %float 3
%five = OpConstant %float 5
%in = OpTypePointer Input %float
%out = OpTypePointer Output %float
%given = OpVariable %in Input
%made = OpVariable %out Output
%main = OpFunction %void None %signature
%entry = OpLabel
%x = OpLoad %float %given
%inner = OpFMul %float %x %three
%outer = OpFMul %float %inner %five
OpStore %made %outer
OpReturn
OpFunctionEnd)",
                                     modes_and_decorations);
  return Listing(compile_checked("a.spvasm", text, {.format = Format::SpirvAssembly, .target_env = "vulkan1.3"}))
      .count("OpFMul");
}

TEST(Floats, AreRegroupedOnlyWhereEachInstructionAsks) {
  const std::string inner = "OpDecorate %inner FPFastMathMode AllowReassoc\n";
  const std::string outer = "OpDecorate %outer FPFastMathMode AllowReassoc\n";
  const std::string fast = "OpExecutionModeId %main FPFastMathDefault %float %everything\n";
  EXPECT_EQ(products_left(""), 2);
  EXPECT_EQ(products_left(inner), 2);
  EXPECT_EQ(products_left(outer), 2);
  EXPECT_EQ(products_left(inner + outer), 1);
  EXPECT_EQ(products_left(fast), 1);
  EXPECT_EQ(products_left(fast + "OpDecorate %inner FPFastMathMode None"), 2);
  EXPECT_EQ(products_left("OpExecutionModeId %main FPFastMathDefault %float %contraction"), 2);
}

}  // namespace
}  // namespace sheen::test

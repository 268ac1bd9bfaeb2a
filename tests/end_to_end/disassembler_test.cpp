// Sheen's own disassembler, beside that of SPIRV-Tools.

#include "end_to_end/shader_file.h"
#include "external/spirv_tools/spirv_tools.h"
#include "spirv/bytes.h"
#include "spirv/disassemble.h"
#include "support/error.h"

namespace sheen::test {
namespace {

// The assembler numbers named ids as it meets them, so with a name on each, it does not matter which names were chosen.
std::string assembled_with_new_ids(std::string_view listing) {
  std::string renamed;
  for (const char letter : listing) renamed += letter == '%' ? std::string("%x") : std::string(1, letter);
  return assemble_spirv(renamed, "");
}

void expect_same_meaning(const std::string& module) {
  const std::string own = disassemble(words_in(module));
  EXPECT_TRUE(assembled_with_new_ids(own) == assembled_with_new_ids(disassemble_spirv(module))) << own;
}

TEST(Disassembler, AgreesWithSpirvToolsOnEveryKindOfShader) {
  for (const char* folder : {"valid", "cases"}) {
    for (const std::string& name : shaders_in(folder)) {
      SCOPED_TRACE(name);
      const ShaderFile file(name);
      const Options options{.level = Level::Off, .target_env = file.targets.back()};
      const Result compiled = compile(file.path, file.text, options);
      ASSERT_TRUE(compiled.ok);
      expect_same_meaning(compiled.output);
    }
  }
}

constexpr std::string_view awkward_assembly = R"(
    OpName %1 "7"
    OpName %2 "a \"b\" \\"
    OpName %3 "a__b___"
    OpName %4 ""
    %1 = OpTypeFloat 16
    %2 = OpTypeFloat 32
    %3 = OpTypeFloat 64
    %4 = OpTypeInt 8 1
    %5 = OpTypeInt 64 1
    %6 = OpTypeFloat 16 BFloat16KHR
    %7 = OpConstant %1 0x1.004p-3
    %8 = OpConstant %1 -0x1p-24
    %9 = OpConstant %1 -0x0p+0
    %10 = OpConstant %2 0x1p+128
    %11 = OpConstant %2 -0x1.800002p+128
    %12 = OpConstant %2 0x1.8p-140
    %13 = OpConstant %2 0.1
    %14 = OpConstant %3 0x1.0000000000001p+0
    %15 = OpConstant %3 0x1p-1074
    %16 = OpConstant %4 -128
    %17 = OpConstant %5 -5000000000
    %18 = OpConstant %6 1.5
    %19 = OpSpecConstantOp %5 IAdd %17 %17)";

TEST(Disassembler, KeepsEveryBitOfNumbersAndTellsNamesApart) {
  expect_same_meaning(assemble_spirv(awkward_assembly, "spv1.6"));
}

TEST(Disassembler, RefusesAnInstructionThatIsCutShort) {
  std::vector<uint32_t> words = words_in(assemble_spirv("%1 = OpTypeInt 32 1", "spv1.6"));
  words.pop_back();
  EXPECT_THROW(disassemble(words), CompileError);
  words[header_words] -= 1 << 16;
  EXPECT_THROW(disassemble(words), CompileError);
}

}  // namespace
}  // namespace sheen::test

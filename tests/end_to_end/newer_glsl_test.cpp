// GLSL extensions that glslang knows and the SPIR-V headers do not.

#include "end_to_end/shell.h"

namespace sheen::test {
namespace {

constexpr const char* four_bit_floats = R"(#version 460
#extension GL_EXT_float_e2m1 : require
#extension GL_EXT_debug_printf : require
void main() {
  floate2m1_t secret_name = floate2m1_t(1.5);
  debugPrintfEXT("got %f", float(secret_name));
})";

class CliNewerGlsl : public ShellTest {};

TEST_F(CliNewerGlsl, TheExtensionsThatGgmlProbesForAreThere) {
  std::string source = "#version 460\n";
  for (const char* name : {"EXT_bfloat16", "KHR_cooperative_matrix", "NV_cooperative_matrix2", "EXT_float_e2m1",
                           "NV_cooperative_matrix_decode_vector", "EXT_float_e4m3", "EXT_integer_dot_product"}) {
    source.append("#extension GL_").append(name).append(" : require\n");
  }
  write("probe", source + "void main() {}\n");
  EXPECT_EQ(run("sheen-glslc -o a.spv -fshader-stage=compute --target-env=vulkan1.3 probe"), "");
}

TEST_F(CliNewerGlsl, ItCompilesWithAWarningOnlyIfOptimisationWasAskedFor) {
  const Result plain = compile("a.comp", four_bit_floats, {.level = Level::Off});
  ASSERT_TRUE(plain.ok);
  EXPECT_TRUE(plain.diagnostics.empty());
  const Result optimised = compile("a.comp", four_bit_floats);
  EXPECT_EQ(optimised.output, plain.output);
  ASSERT_EQ(optimised.diagnostics.size(), 1U);
  EXPECT_TRUE(holds(optimised.diagnostics[0].message, "left unoptimised"));
  EXPECT_FALSE(compile("a.spv", plain.output).ok);
  EXPECT_FALSE(compile("a.comp", four_bit_floats, {.passes = {"backend"}}).ok);

  write("a.comp", four_bit_floats);
  EXPECT_EQ(run("sheen-glslc -Werror a.comp -mfmt=c -o - | head -c 12"), "{0x07230203,");
  EXPECT_TRUE(holds(run("sheen-glslc -Werror -O a.comp"), "warning: "));
}

TEST_F(CliNewerGlsl, ItIsStrippedOnRequest) {
  const Result full = compile("a.comp", four_bit_floats, {.glsl = {.debug_info = true}});
  EXPECT_TRUE(holds(full.output, "secret_name"));
  const Result stripped = compile("a.comp", four_bit_floats, {.strip_debug = true, .glsl = {.debug_info = true}});
  EXPECT_TRUE(holds(stripped.output, "got %f"));
  EXPECT_FALSE(holds(stripped.output, "secret_name"));
  EXPECT_FALSE(holds(stripped.output, "DebugInfo"));
}

TEST_F(CliNewerGlsl, ItsAssemblyGivesTheSameModule) {
  const std::string module = compile("a.comp", four_bit_floats).output;
  const std::string text = compile("a.comp", four_bit_floats, {.format = Format::SpirvAssembly}).output;
  const Result again = compile("a.spvasm", text, {.keep_unknown = true});
  ASSERT_TRUE(again.ok) << text;
  constexpr size_t header_bytes = 20;
  EXPECT_EQ(again.output.substr(header_bytes), module.substr(header_bytes));
}

}  // namespace
}  // namespace sheen::test

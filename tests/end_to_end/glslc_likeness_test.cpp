// Where a build would notice if sheen-glslc did not do just as glslc does.

#include "end_to_end/shell.h"

namespace sheen::test {
namespace {

class CliGlslcLikeness : public ShellTest {
 protected:
  const std::string empty_ = "#version 460\nvoid main() {}\n";
};

TEST_F(CliGlslcLikeness, OnlySixStagesStayInTheNameOfAnOutput) {
  std::string inputs;
  std::string rules;
  const auto expect = [&](const std::string& input, const std::string& target) {
    write(input, empty_);
    inputs.append(" ").append(input);
    rules.append(target).append(": ").append(input).append("\n");
  };
  for (const std::string stage : {".vert", ".tesc", ".tese", ".geom", ".frag", ".comp"})
    expect("in/a" + stage, "a" + stage + ".spv");
  for (const std::string stage : {".task", ".mesh", ".rgen", ".rint", ".rahit", ".rchit", ".rmiss", ".rcall", ".glsl"})
    expect("in/a" + stage, "a.spv");
  expect("in/a.frag.glsl", "a.frag.spv");
  expect("in.d/bare", "in.spv");
  EXPECT_EQ(run("sheen-glslc -M" + inputs), rules);
  EXPECT_EQ(run("sheen-glslc -c -MD --target-env=vulkan1.2 in/a.rmiss && cat a.spv.d && ls *.spv"),
            "a.spv: in/a.rmiss\na.spv\n");
}

TEST_F(CliGlslcLikeness, TwoInputsWithOneOutputAreAnError) {
  for (const char* name : {"sky.rmiss", "sky.rchit", "a/x.vert", "b/x.vert", "y.glsl", "y.spvasm"}) write(name, empty_);
  const std::string before = files_in(".");
  EXPECT_TRUE(holds(run("sheen-glslc -c sky.rmiss sky.rchit", 1), "would both be written to sky.spv"));
  EXPECT_TRUE(holds(run("sheen-glslc -S a/x.vert b/x.vert", 1), "would both be written to x.vert.spvasm"));
  EXPECT_TRUE(holds(run("sheen-glslc -c -fshader-stage=vert y.glsl -fshader-stage=frag y.glsl", 1), "would both"));
  EXPECT_TRUE(holds(run("sheen-glslc -S y.glsl y.spvasm", 1), "will not write over an input"));
  EXPECT_EQ(files_in("."), before);
}

TEST_F(CliGlslcLikeness, AListOfDependenciesIsTheOutputWhateverMfSays) {
  write("a.vert", empty_);
  EXPECT_EQ(run("sheen-glslc -M -MF rule a.vert"), "a.vert.spv: a.vert\n");
  EXPECT_EQ(files_in("."), "a.vert ");
}

TEST_F(CliGlslcLikeness, AnyNameMayHoldGlsl) {
  for (const char* name : {"a.hlsl", "b.slang", "c.spv", "d.sir", "e.fx", "f.spvasm"}) write(name, empty_);
  EXPECT_EQ(run("mkdir out && cd out && sheen-glslc -c -x hlsl -x glsl -fshader-stage=comp ../*.* -x hlsl"), "");
  EXPECT_EQ(files_in("out"), "a.spv b.spv c.spv d.spv e.spv f.spv ");
}

TEST_F(CliGlslcLikeness, InvertYNegatesThePosition) {
  write("a.vert", "#version 450\nlayout(location = 0) in vec4 p;\nvoid main() { gl_Position = p; }\n");
  EXPECT_TRUE(holds(run("sheen-glslc -finvert-y -S -o - a.vert"), "OpFNegate"));
}

TEST_F(CliGlslcLikeness, FlagsForHlslChangeNothingButWithIomap) {
  write("a.comp", "#version 450\nlayout(binding = 3) buffer B { int n; } b;\nvoid main() { b.n = ONE; }\n");
  const std::string command = "sheen-glslc a.comp -S -o - '-DONE=/* one */ 1' -fuav-binding-base comp 7 ";
  const std::string plain = run(command);
  EXPECT_TRUE(holds(plain, "Binding 3"));
  EXPECT_EQ(run(command + "-fentry-point=other -fhlsl-16bit-types -fhlsl_functionality1 -fhlsl-functionality1 "
                          "-fresource-set-binding comp b 1 2 t0 3 4 -fmax-id-bound=0x400000 '-flimit=MaxLights +9'"),
            plain);
  EXPECT_TRUE(holds(run(command + "-fhlsl-iomap"), "Binding 10"));
}

TEST_F(CliGlslcLikeness, DefinitionsMayBeEmptyOrHoldSpaces) {
  write("a.vert", "#version 450\nA B C D(2) E\n");
  EXPECT_TRUE(
      holds(run("sheen-glslc '-D A=1' '-DB x' -D C=0.5 '-DD(a)=a' '-DE = 3' -D -E -D a.vert"), "1 x 0.5 2 3\n"));
}

TEST_F(CliGlslcLikeness, AssemblyIsOnlyAssembled) {
  write("in.spvasm",
        "OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450\n%unused = OpTypeBool\n");
  EXPECT_EQ(run("sheen-glslc -O --target-env=vulkan1.2 in.spvasm"), "");
  EXPECT_EQ(read("a.spv").substr(4, 4), std::string("\0\0\1\0", 4));
  EXPECT_TRUE(read("a.spv").ends_with(std::string("\x14\0\2\0\1\0\0\0", 8)));
}

TEST_F(CliGlslcLikeness, APragmaInAnIncludeOverridesTheExtension) {
  write("stage.h", "#pragma shader_stage(fragment)\n");
  write("a.vert",
        "#version 450\n#include \"stage.h\"\n#ifdef GL_VERTEX_SHADER\n#include \"v.h\"\n#endif\nvoid main() {}\n");
  write("v.h", "");
  write("b.vert", "#version 450\n#include \"stage.h\"\nvoid main() { discard; }\n");
  EXPECT_EQ(run("sheen-glslc -S -MD a.vert b.vert && grep -ho 'OpEntryPoint [A-Za-z]*' *.spvasm && cat a*.d"),
            "OpEntryPoint Fragment\nOpEntryPoint Fragment\na.vert.spvasm: a.vert stage.h\n");
  EXPECT_EQ(run("sheen-glslc -M a.vert"), "a.vert.spv: a.vert stage.h\n");
}

TEST_F(CliGlslcLikeness, IncludesNestDeeplyAndMayHaveBackslashes) {
  for (int level = 0; level < 300; ++level)
    write(std::to_string(level), "#include \"" + std::to_string(level + 1) + "\"\n");
  write("300", "#include \"a\\b.h\"\n");
  write("a\\b.h", "void main() {}\n");
  EXPECT_EQ(run("sheen-glslc -std=450 -fshader-stage=vert 0"), "");
}

TEST_F(CliGlslcLikeness, APreprocessedStringKeepsItsEscapes) {
  const std::string call = R"(debugPrintfEXT("slot \"first\"\tholds %d\\\n", 1);)";
  write("a.comp", "#version 450\n#extension GL_EXT_debug_printf : require\nvoid main() { " + call + " }\n");
  EXPECT_TRUE(holds(run("sheen-glslc -E a.comp"), call));
}

}  // namespace
}  // namespace sheen::test

// sheen-glslang, and HLSL source, where tests/drop_ins cannot compare with an original.

#include "end_to_end/shell.h"

namespace sheen::test {
namespace {

class CliGlslang : public ShellTest {
 protected:
  void SetUp() override {
    ShellTest::SetUp();
    run("cp -r '" SHEEN_TESTS_DIR "/drop_ins/files/.' .");
  }
};

TEST_F(CliGlslang, MessagesHaveTheFormThatEditorsParse) {
  EXPECT_EQ(run("sheen-glslang -V wrong.vert 2>&1 >/dev/null", 2),
            "wrong.vert\nERROR: wrong.vert:2: 'missing' : 'missing' is not declared\n"
            "ERROR: 1 compilation errors.  No code generated.\n\n");
  EXPECT_TRUE(
      holds(run("sheen-glslang -V --error-column --absolute-path wrong.vert", 2), "/wrong.vert:2:15: 'missing'"));
  EXPECT_TRUE(holds(run("sheen-glslang -V no_main.vert", 3), "\nERROR: Linking vertex stage: "));
  EXPECT_TRUE(holds(run("sheen-glslang wrong.vert 2>/dev/null", 2), "\nERROR: 0:2: 'missing' : "));
}

// Meson takes the first number for the program's version.
TEST_F(CliGlslang, EachDropInGivesItsOriginalsVersionAndThenSheens) {
  for (const auto& [program, start] : {std::pair{"sheen-glslang ", "Glslang Version: 11:16.6.0\nESSL Version: "},
                                       {"sheen-glslc ", "shaderc v2026.3\n"},
                                       {"sheen-spirv-opt ", "SPIRV-Tools 2026.2\n"}}) {
    const std::string text = run(program + std::string("--version"));
    EXPECT_TRUE(text.starts_with(start)) << text;
    EXPECT_TRUE(holds(text, program + std::string(version())));
  }
}

// A copy of the program finds no plug-in.
TEST_F(CliGlslang, CommonJobsNeedNoGlslang) {
  run(R"(mkdir -p alone/bin && cp "$PROGRAM_FOLDER/sheen-glslang" alone/bin)");
  for (const std::string arguments :
       {"-V -Os -gVS --vn a --depfile a.d a.frag", "-V uniforms.vert a.frag", "-V a.vert a.frag",
        "-V --amb --aml --stb 3 1 unbound.frag", "-E -Ilib sub/includes.comp"})
    run("alone/bin/sheen-glslang " + arguments);
}

TEST_F(CliGlslang, OnlyVSPutsTheSourceInTheModule) {
  for (const std::string more : {"", " --keep-uncalled"}) {
    run("sheen-glslang -V -gV a.vert -o v.spv" + more);
    run("sheen-glslang -V -gVS a.vert -o vs.spv" + more);
    EXPECT_FALSE(holds(read("v.spv"), "tint = position"));
    EXPECT_TRUE(holds(read("v.spv"), "NonSemantic.Shader.DebugInfo"));
    EXPECT_TRUE(holds(read("vs.spv"), "tint = position"));
  }
}

TEST_F(CliGlslang, TheLastDebugFlagCounts) {
  for (const std::string last : {"-g", "-g0", "-gV", "-gVS"}) {
    run("sheen-glslang -V a.vert -o alone.spv " + last);
    run("sheen-glslang -V a.vert -o last.spv -g -g0 -gV -gVS " + last);
    EXPECT_EQ(read("last.spv"), read("alone.spv")) << last;
  }
}

TEST_F(CliGlslang, AStrayWordHidesNoLimit) {
  run("(echo '# Our phone '; echo 'MaxComputeWorkGroupSizeX 4') >noted.conf");
  EXPECT_TRUE(holds(run("sheen-glslang -V noted.conf macros.comp -DSIZE=8", 2), "local_size_x"));
}

TEST_F(CliGlslang, DiscardTerminatesOnRequest) {
  const std::string command = "sheen-glslang --target-env vulkan1.3 --spirv-dis a.frag";
  EXPECT_TRUE(holds(run(command), "OpDemoteToHelperInvocation"));
  EXPECT_TRUE(holds(run(command + " --discard-is-terminate"), "OpTerminateInvocation"));
}

TEST_F(CliGlslang, WhatGlslangWouldLoseIsAnError) {
  EXPECT_TRUE(holds(run("sheen-glslang -V a.vert a.frag -o out.spv", 1), "two outputs"));
  EXPECT_TRUE(holds(run("sheen-glslang -V sub/includes.comp -Ilib -o lib/far.h", 1), "will not write over an input"));
  EXPECT_TRUE(holds(run("sheen-glslang -V a.vert --depfile missing/a.d", 1), "missing/a.d"));
  EXPECT_TRUE(holds(run("sheen-glslang -V --stdin -S vert a.vert", 1), "--stdin cannot be linked"));
  EXPECT_TRUE(holds(run("sheen-glslang -lq a.vert", 1), "unrecognized"));
  EXPECT_TRUE(holds(run("sheen-glslang -m a.vert", 1), "memory leaks"));
  EXPECT_TRUE(holds(run("sheen-glslang -E a.vert >&-", 1), "cannot write to standard output"));
  EXPECT_TRUE(holds(run("sheen-glslang -V a.frag.hlsl -e other", 3), "no function with the entry point's name"));
  EXPECT_TRUE(holds(run("sheen-glslang -V a.vert --vn ''", 1), "is empty"));
  EXPECT_FALSE(holds(files_in("."), ".spv"));
}

TEST_F(CliGlslang, SheenOptMakesValidModulesOfHlsl) {
  EXPECT_EQ(run("sheen opt -O0 --validate a.frag.hlsl --out-dir out && ls out"), "a.frag.spv\n");
  EXPECT_TRUE(holds(run("sheen opt --language hlsl --stage frag --entry-point flat - --emit spvasm -o - <a.frag.hlsl"),
                    "OpEntryPoint Fragment %flat \"flat\""));
  EXPECT_TRUE(holds(run("sheen opt --entry-point other a.frag.hlsl -o a.spv", 1), "there is no function 'other'"));
  EXPECT_TRUE(holds(run("sheen opt --front-end sheen a.frag.hlsl -o a.spv", 1), "HLSL needs glslang"));
}

TEST(HlslSource, ResourcesWithoutRegistersGetDifferentBindings) {
  Options options{.format = Format::SpirvAssembly, .validate = true};
  options.glsl.language = SourceLanguage::Hlsl;
  options.glsl.stage = "frag";
  options.glsl.entry_point = "shade";
  const Result result =
      compile("a", "Texture2D t : register(t0); SamplerState s; float4 shade() : SV_Target { return t.Sample(s, 0); }",
              options);
  EXPECT_TRUE(holds(result.output, "OpDecorate %t Binding 0"));
  EXPECT_TRUE(holds(result.output, "OpDecorate %s Binding 1"));
}

}  // namespace
}  // namespace sheen::test

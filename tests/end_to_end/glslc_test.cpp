// sheen-glslc. glslang takes a third of a second to start, so each run checks as much as it can.

#include "end_to_end/long_sum.h"
#include "end_to_end/shell.h"

namespace sheen::test {
namespace {

class CliGlslc : public ShellTest {
 protected:
  void SetUp() override {
    ShellTest::SetUp();
    write("src/a.frag",
          "// first\n#version 450\n#include \"my #$.h\"\nlayout(location = 0) out float colour;\n"
          "void main() { colour = twice(N); }\n");
    write("src/my #$.h", "float twice(float value) { return EMPTY value * 2.0; }\n");
    write("b.glsl", "#version 450\n#include <stage.h>\nvoid main() {}\n");
    write("lib/stage.h", "#if 0\n#pragma shader_stage(vertex)\n#else\n#pragma shader_stage(compute)\n#endif\n");
  }

  const std::string glslc_ = "sheen-glslc -DN=1 -DN=3.0 -DEMPTY -Ilib ";
  const std::string rule_ = "a.frag.spv: src/a.frag src/my\\ \\#$$.h\n";
};

TEST_F(CliGlslc, NamesOutputsAndDepfilesAfterItsInputs) {
  EXPECT_EQ(run(glslc_ + "-c -MD src/a.frag b.glsl"), "");
  EXPECT_EQ(read("a.frag.spv.d"), rule_);
  EXPECT_EQ(read("b.spv.d"), "b.spv: b.glsl lib/stage.h\n");
  EXPECT_EQ(read("a.frag.spv").substr(0, 8), std::string("\x03\x02\x23\x07\0\0\1\0", 8));
  EXPECT_TRUE(holds(run("sheen print a.frag.spv --emit spvasm"), "OpFunctionCall"));
  EXPECT_TRUE(holds(run("sheen print b.spv --emit spvasm"), "OpEntryPoint GLCompute"));
  EXPECT_EQ(run(glslc_ + "-M src/a.frag b.glsl"), rule_ + read("b.spv.d"));

  EXPECT_EQ(run("sheen-glslc b.spv -MD -MF rule -MT '$(out)' -mfmt=c && cat rule"), "$(out): b.spv\n");
  EXPECT_TRUE(read("a.spv").starts_with("{0x07230203,0x00010000,0x")) << read("a.spv");
  const std::string numbers = run("sheen-glslc b.spv -mfmt=num -o -");
  EXPECT_EQ(numbers.size(), read("b.spv").size() / 4 * 11 + (read("b.spv").size() - 1) / 16);
  EXPECT_EQ("{" + numbers.substr(0, numbers.size() - 1) + "}\n", read("a.spv"));
  EXPECT_TRUE(holds(run("sheen-glslc b.spv -o ./b.spv", 1), "will not write over an input"));
  EXPECT_TRUE(holds(run(glslc_ + "b.glsl -M -o lib/../lib/stage.h", 1), "will not write over an input"));
}

TEST_F(CliGlslc, PreprocessedTextAndWindowsFilesCompileToTheSame) {
  EXPECT_EQ(run(glslc_ + "-E src/a.frag -o flat.frag"), "");
  EXPECT_TRUE(holds(read("flat.frag"), "#line 4 \"src/a.frag\"\n"));
  run(R"sh(mkdir dé\ f; for f in src/*; do printf '\357\273\277%s' "$(sed 's/$/\r/' "$f")" >"dé f/${f#src/}"; done)sh");
  EXPECT_EQ(run("mv dé\\ f/a.frag dé\\ f/W.FRAG && " + glslc_ + "-O -S src/a.frag flat.frag dé\\ f/W.FRAG"), "");
  EXPECT_TRUE(holds(read("a.frag.spvasm"), "OpConstant %float 6"));
  EXPECT_FALSE(holds(read("a.frag.spvasm"), "OpName"));
  EXPECT_EQ(read("flat.frag.spvasm"), read("a.frag.spvasm"));
  EXPECT_EQ(read("W.spvasm"), read("a.frag.spvasm"));
}

TEST_F(CliGlslc, OptionsReachTheModule) {
  write("limits", "\xEF\xBB\xBFMaxClipDistances 5\r\n");
  write("all.vert", R"(uniform sampler s; uniform texture2D t; layout(rgba8) uniform image2D i;
uniform U { float k; vec3 v; }; layout(binding = 2) buffer B { int n, m; }; in vec4 p;
void main() { n = gl_MaxDrawBuffers; m = gl_MaxClipDistances;
  gl_Position = max(p, k) + textureLod(sampler2D(t, s), v.xy, 0) + imageLoad(i, ivec2(0)); })");
  const std::string listing = run(
      "sheen-glslc -fshader-stage=vertex - <all.vert -S -o - -O -g -std=460 -w --target-env=vulkan1.2 "
      "--target-spv=spv1.4 -fauto-bind-uniforms -fauto-map-locations -fhlsl-offsets -fnan-clamp -flimit-file limits "
      "-fsampler-binding-base 012 -ftexture-binding-base vert 20 -fimage-binding-base 30 -fubo-binding-base 40 "
      "-fubo-binding-base frag 7 -fssbo-binding-base 0x32 -MD -MF - -MT t");
  for (const char* part : {"; Version: 1.4", "OpSource GLSL 460", "OpLine", "%s Binding 10", "%t Binding 20",
                           "%i Binding 30", "Binding 40", "Binding 52", "%p Location 0", "%U 1 Offset 4", "NMax",
                           "OpConstant %int 8", "OpConstant %int 5", "t:\n"}) {
    EXPECT_TRUE(holds(listing, part));
  }
  EXPECT_FALSE(holds(listing, "NonSemantic"));
  EXPECT_TRUE(holds(run("sheen-glslc --show-limits"), "\nMaxDrawBuffers 8\n"));
}

TEST_F(CliGlslc, MessagesAreOneALineAndOnlyGoodInputsGetOutputs) {
  write("w.vert", "#version 450\n#extension GL_none : warn\nvoid main() {}\n");
  write("e.vert", "#version 450\nvoid main() { a = 1;\nb = 2; }\n");
  write("p.glsl", "#version 450\n#include \"lib/p.h\"\n");
  write("lib/p.h", "\n\n#pragma shader_stage(pixel)\n");
  const std::string warning = "'#extension' : extension not supported: GL_none\n";
  EXPECT_EQ(run("sheen-glslc -c e.vert w.vert --front-end=glslang", 1),
            "e.vert:2: error: 'a' : undeclared identifier\ne.vert:3: error: 'b' : undeclared identifier\n"
            "w.vert:2: warning: " +
                warning + "1 warning and 2 errors generated.\n");
  EXPECT_EQ(run("ls *.spv && rm *.spv"), "w.vert.spv\n");
  EXPECT_TRUE(holds(run("sheen-glslc -c -Werror w.vert p.glsl --front-end=glslang", 1),
                    "w.vert:2: error: " + warning + "lib/p.h:3: error: unknown stage 'pixel'"));
  EXPECT_FALSE(holds(files_in("."), ".spv"));
  EXPECT_EQ(run("sheen-glslc -Werror -w w.vert && ls *.spv"), "a.spv\n");
}

TEST_F(CliGlslc, RefusesWhatItCannotDo) {
  for (const auto& [arguments, message] : std::vector<std::pair<std::string, std::string>>{
           {"-O3", "unsupported argument: '-O3'"},
           {"-mfmt=wgsl", "unsupported"},
           {"-x c", "language not recognized"},
           {"-fresource-set-binding t0 1", "needs a register, a set and a binding"},
           {"-fmax-id-bound=many", "invalid value"},
           {"-o", "argument to '-o' is missing"},
           {"-std=451", "unknown GLSL version"},
           {"-DGL_X", "reserved"},
           {"-fshader-stage=pixel", "unknown stage"},
           {"--target-env=opengl_compat", "unknown target"},
           {"--target-spv=vulkan1.1", "unknown SPIR-V version"},
           {"-fubo-binding-base vert -1", "invalid value"},
           {"'-flimit=MaxNothing 1'", "unknown limit MaxNothing"},
           {"'-flimit=MaxLights 1x'", "needs a whole number"},
           {"-MF d", "need -M or -MD"},
           {"-M -MD", "only one of"},
           {"-S -mfmt=c", "only for binary"},
           {"b.glsl", "use -c"},
           {"b.glsl -c -o x", "cannot specify -o"},
       }) {
    EXPECT_TRUE(holds(run("sheen-glslc src/a.frag " + arguments, 1), message));
  }
  EXPECT_EQ(files_in("."), "b.glsl lib/stage.h src/a.frag src/my #$.h ");
}

TEST_F(CliGlslc, IncludesHaveLimits) {
  for (int level = 0; level < 30; ++level) {
    const std::string next = "#include \"" + std::to_string(level + 1) + "\"\n";
    write(std::to_string(level), next + next);
  }
  write("30", "");
  write("self", "#include \"self\"\n");
  const std::string messages = run("sheen-glslc -c -fshader-stage=vert self 0", 1);
  EXPECT_TRUE(holds(messages, "self:1: error: cannot include 'self': the include depth is over the limit of 10000;"));
  EXPECT_TRUE(holds(messages, "the number of inclusions is over the limit of 100000\n2 errors generated.\n"));
}

TEST_F(CliGlslc, StandardInputThatCrashesGlslangGetsAMessage) {
  write("deep", sum_of_terms(too_many_doublings));
  EXPECT_TRUE(holds(run("ulimit -c 0; sheen-glslc -fshader-stage=frag - -o x.spv --front-end=glslang <deep", 1),
                    "<stdin>: error: compiling it "));
}

TEST_F(CliGlslc, AnOutputThatCannotBeWrittenLeavesNoDepfile) {
  EXPECT_TRUE(holds(run(glslc_ + "b.glsl -MD -MF rule -o missing/b.spv", 1), "missing/b.spv: error: cannot write"));
  EXPECT_FALSE(std::filesystem::exists(path("rule")));
}

}  // namespace
}  // namespace sheen::test

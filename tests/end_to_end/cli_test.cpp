// The program, as a user meets it.

#include <fcntl.h>
#include <unistd.h>

#include "end_to_end/long_sum.h"
#include "end_to_end/shell.h"

namespace sheen::test {
namespace {

using namespace std::string_literals;

constexpr const char* fragment = R"(#version 450
layout(location = 0) out vec4 colour;
float twice(float value) { return value * 2.0; }
void main() { colour = vec4(twice(3.0)); }
)";

constexpr const char* assembly = R"(; Version: 1.3
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
%void = OpTypeVoid
%signature = OpTypeFunction %void
%main = OpFunction %void None %signature
%entry = OpLabel
OpReturn
OpFunctionEnd
)";

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

// With a byte-order mark and CRLF, and no final newline.
std::string as_saved_on_windows(const std::string& text) {
  return "\xEF\xBB\xBF" + replaced(text.substr(0, text.size() - 1), "\n", "\r\n");
}

class Cli : public ShellTest {
 protected:
  void SetUp() override {
    ShellTest::SetUp();
    write("a.frag", fragment);
    write("a.spv", module_);
  }

  const std::string module_ = compile_checked("a.frag", fragment, {.level = Level::Off});
  const std::string optimised_ = compile_checked("a.spv", module_, {});
};

TEST_F(Cli, OptimisesSilentlyAndChoosesTheFormatByExtension) {
  EXPECT_EQ(run("sheen opt a.frag -o b.spv && sheen opt a.spv -o b.SPVASM && sheen opt -O0 a.spv -o b.sir"), "");
  EXPECT_LT(read("b.spv").size(), module_.size());
  EXPECT_TRUE(holds(read("b.SPVASM"), "OpConstant %float 6"));
  EXPECT_EQ(run("sheen print b.sir"), read("b.sir"));
  EXPECT_EQ(run("sheen print - <b.sir"), read("b.sir"));
}

TEST_F(Cli, KnowsSpirvByItsMagicNumberAndUsesTheStandardStreams) {
  write("misnamed.frag", module_);
  EXPECT_EQ(run("sheen opt -O misnamed.frag -o -"), optimised_);
  EXPECT_EQ(run("cat a.spv | sheen opt - -o -"), optimised_);
  EXPECT_TRUE(holds(run("sheen print - --stage frag --emit spvasm <a.frag"), "OpEntryPoint Fragment"));
}

TEST_F(Cli, AssemblyTakesItsVersionFromTheFlagOrElseItsComment) {
  write("a.spvasm", as_saved_on_windows(assembly));
  EXPECT_TRUE(holds(run("sheen print --emit spvasm - <a.spvasm"), "; Version: 1.3"));
  EXPECT_TRUE(holds(run("sheen print --emit spvasm a.spvasm --target-env vulkan1.0"), "; Version: 1.0"));
}

TEST_F(Cli, TakesTheStageFromTheFlagThePragmaOrTheExtension) {
  const std::string empty = "#version 450\n/* #pragma shader_stage(mesh) */\nvoid main() {}\n";
  write("A.VERT.GLSL", empty);
  write("b.vert", empty + "# pragma shader_stage( compute )\n");
  EXPECT_TRUE(holds(run("sheen print --emit spvasm A.VERT.GLSL"), "OpEntryPoint Vertex"));
  EXPECT_TRUE(holds(run("sheen print --emit spvasm b.vert"), "OpEntryPoint GLCompute"));
  EXPECT_TRUE(holds(run("sheen print --emit spvasm b.vert --stage=fragment"), "OpEntryPoint Fragment"));
}

TEST_F(Cli, DebugInformationLeavesOutOrRefusesWhatGlslangCannotDescribe) {
  const std::string start = "#version 460\n#extension GL_ARM_tensors : require\nlayout(binding = 0) uniform ";
  write("one.comp", start + "tensorARM<int, 2> t;\nvoid main() { tensorSizeARM(t, 0); }\n");
  write("two.comp", start + "tensorARM<int, 2> t[2];\nvoid main() { tensorSizeARM(t[1], 0); }\n");
  EXPECT_EQ(run("sheen opt -g --validate --target-env vulkan1.3 one.comp two.comp --out-dir out", 1),
            "two.comp: error: glslang cannot describe one of this shader's types in debug information; "
            "compile it without -g\n");
}

TEST_F(Cli, IncludesAndDefinesWorkHoweverTheFilesWereSaved) {
  const std::string main =
      "#version 450\n#include \"near.h\"\nlayout(location = 0) out int n;\nvoid main() { n = N; }\n";
  const std::string near = "#include <far.h>\n#define N \\\n  (FAR + ONE)\n";
  const std::string far = "#define FAR (BASE * 2)\n";
  const std::string command = "sheen opt -g -I library -DBASE=20 -D ONE source/main.frag -o - --emit spvasm";
  std::vector<std::string> outputs;
  for (const bool windows : {false, true}) {
    for (const auto& [name, text] :
         {std::pair{"source/main.frag", main}, {"source/near.h", near}, {"library/far.h", far}}) {
      write(name, windows ? as_saved_on_windows(text) : text);
    }
    outputs.push_back(run(command));
  }
  EXPECT_TRUE(holds(outputs[0], "OpConstant %int 41"));
  EXPECT_TRUE(holds(outputs[0], "NonSemantic.Shader.DebugInfo.100"));
  EXPECT_TRUE(holds(outputs[0], "void main() { n = N; }"));
  EXPECT_EQ(outputs[0], outputs[1]);
}

TEST_F(Cli, GlslErrorsGiveTheFileTheLineAndItsText) {
  write("b.frag", "#version 450\n#include \"bad.h\"\nvoid main() {}\n");
  write("bad.h", "// first\nfloat x = missing;\n");
  EXPECT_EQ(run("sheen opt b.frag -o b.spv --front-end=glslang", 1),
            "bad.h:2:11: error: 'missing' : undeclared identifier\n"
            "    float x = missing;\n"
            "              ^\n");
}

TEST_F(Cli, BadInputGetsOneMessageAndLeavesTheOutputAlone) {
  struct BadFile {
    std::string name;
    std::string bytes;
    std::string message;
  };
  const std::vector<BadFile> files{
      {"empty.spv", "", "the file is empty"},
      {"cut.spv", module_.substr(0, 101), "not a whole number of words"},
      {"short.spv", module_.substr(0, module_.size() - 8), "short.spv: error: "},
      {"text.spv", assembly, "if it is text"},
      {"wide.frag", "\xFF\xFE#\0v\0"s, "UTF-16"},
      {"unmarked.frag", "#\0v\0"s, "UTF-16"},
      {"pointer.spv", "version https://git-lfs.github.com/spec/v1\n", "Git LFS"},
      {"direct.bin", "DXBC\0\0"s, "DXIL"},
      {"source.HLSL", "float4 main() {}", "no stage"},
      {"stageless.glsl", fragment, "--stage"},
      {"pragma.glsl", "\n#pragma shader_stage(pixel)\n", ": error: unknown stage 'pixel'"},
      {"lost.frag", "#version 450\n#include \"lost.h\"\n", "cannot include 'lost.h': no such file"},
      {"self.frag", "#include \"self.frag\"\n", "is a guard missing?"},
      {"no_main.frag", "#version 450\n", "entry point"},
      {"typo.spvasm", replaced(assembly, "OpReturn", "OpRetrun"), "typo.spvasm:10:1: error: "},
      {"future.spvasm", replaced(assembly, "1.3", "2.0"), "future.spvasm:1: error: the version"},
      {"junk.sir", "junk\n", "junk.sir:1:1: error: "},
  };
  for (const BadFile& file : files) {
    write(file.name, file.bytes);
    write("out/old.spv", "old");
    const std::string message = run("sheen opt " + file.name + " -o out/old.spv", 1);
    EXPECT_TRUE(message.starts_with(file.name + ":")) << message;
    EXPECT_TRUE(holds(message, file.message));
    EXPECT_EQ(message.find("error:"), message.rfind("error:")) << message;
    EXPECT_EQ(read("out/old.spv"), "old");
  }
  EXPECT_EQ(files_in("out"), "old.spv ");
  EXPECT_EQ(run("sheen opt none.spv -o b.spv", 1), "none.spv: error: cannot read: No such file or directory\n");
}

TEST_F(Cli, BadArgumentsAreUsageErrors) {
  for (const auto& [arguments, message] : std::vector<std::pair<std::string, std::string>>{
           {"", "Usage"},
           {"optimise", "unknown command 'optimise'"},
           {"opt a.spv", "either -o FILE or --out-dir"},
           {"opt a.spv a.frag -o b.spv", "-o takes one input"},
           {"opt a.spv -o b.spv --fast", "--fast"},
           {"opt a.spv -o b.spv -O3", "unknown level -O3"},
           {"opt a.spv -o b.spv -O0 -Os", "only one of"},
           {"opt a.spv -o b.spv -j many", "not 'many'"},
           {"opt a.spv -o b.spv --passes=none", "unknown pass 'none'"},
           {"opt a.spv -o b.spv --print-after=none", "unknown pass 'none'"},
           {"opt a.spv -o b.spv --target-env=metal", "vulkan1.3"},
           {"opt a.spv -o b.spv --emit=exe", "unknown format"},
           {"opt a.frag -o b.spv --stage=pixel", "unknown stage"},
           {"opt a.frag -o b.spv -D1=2", "identifier"},
           {"opt a.frag -o b.spv '-DA=1\n#error'", "one line"},
       }) {
    EXPECT_TRUE(holds(run("sheen " + arguments, 2), message));
  }
  EXPECT_EQ(files_in("."), "a.frag a.spv ");
}

TEST_F(Cli, ValidationBlamesTheInputAndTakesLayoutFlags) {
  write("packed.comp",
        "#version 450\n#extension GL_EXT_scalar_block_layout : require\n"
        "layout(scalar, binding = 0) buffer B { vec3 points[4]; };\nvoid main() { points[1] = points[2]; }\n");
  run("sheen opt -O0 packed.comp -o packed.spv --target-env vulkan1.1");
  EXPECT_TRUE(holds(run("sheen opt --validate packed.spv -o b.spv", 1), "the input is not valid for vulkan1.1:"));
  EXPECT_EQ(run("sheen opt --validate --scalar-block-layout packed.spv -o b.spv"), "");
}

TEST_F(Cli, KeepUnknownCopiesWhatIsTooNew) {
  const std::string too_new = module_.substr(0, 20) + "\x11\0\x02\0\xF0\xFF\0\0"s + module_.substr(20);  // a capability
  write("new.spv", too_new);
  EXPECT_TRUE(holds(run("sheen opt new.spv -o b.spv", 1), "--keep-unknown"));
  EXPECT_TRUE(holds(run("sheen opt new.spv -o b.spv --keep-unknown"), "new.spv: warning: "));
  EXPECT_EQ(read("b.spv"), too_new);
}

TEST_F(Cli, PassesTakeArguments) {
  write("set.comp", R"(#version 450
layout(constant_id = 3) const int taps = 1;
layout(set = 1, binding = 0) buffer B { int x[]; };
void main() { x[x[0]] = taps; })");
  const std::string listing =
      run("sheen opt set.comp --emit=spvasm -o - --check-passes "
          "--passes='switch-descriptor-set(from=1, to=4),set-spec-defaults(taps=77)'");
  EXPECT_TRUE(holds(listing, "DescriptorSet 4"));
  EXPECT_TRUE(holds(listing, "OpSpecConstant %int 77"));
  EXPECT_FALSE(holds(run("sheen print set.comp --passes=backend"), "BufferSize"));
  EXPECT_TRUE(holds(run("sheen print set.comp --passes='backend(bounds-checks=true)'"), "BufferSize"));
  EXPECT_TRUE(holds(run("sheen passes"), "(modes=local,most-elements=16)"));

  const auto refusal = [&](const std::string& call) { return run("sheen print set.comp --passes='" + call + "'", 2); };
  EXPECT_TRUE(holds(refusal("dce(x=1)"), "takes no arguments"));
  EXPECT_TRUE(holds(refusal("lower-io(mode=input)"), "the pass takes modes=input+output"));
  EXPECT_TRUE(holds(refusal("lower-io(modes=input+pixel)"), "no mode 'pixel'"));
  EXPECT_TRUE(holds(refusal("lower-scratch(least-bytes=-1)"), "not a number"));
  EXPECT_TRUE(holds(refusal("unroll(any-size=1)"), "neither true nor false"));
  EXPECT_TRUE(holds(refusal("unroll(any-size"), "must end with ')'"));
  EXPECT_TRUE(holds(run("sheen print set.comp --passes='set-spec-defaults(9=1)'", 1), "9"));
}

TEST_F(Cli, ListsRunsPrintsAndTimesPasses) {
  const std::string listing = run("sheen passes");
  for (const PassSummary& pass : list_passes()) EXPECT_TRUE(holds(listing, std::string(pass.summary)));
  const std::string pass(list_passes().at(0).name);
  const std::string command = "sheen opt a.spv -o b.sir --passes=" + pass;
  const std::string printed = run(command + " --print-after=" + pass);
  EXPECT_EQ(printed, "; a.spv after " + pass + "\n" + read("b.sir"));
  EXPECT_EQ(run("sheen opt a.spv -o b.sir --passes=inline,dce,inline --time-passes 2>&1 | grep -o 'inline.*'"),
            "inline (progress in 1 of 2 runs)\n");
  EXPECT_EQ(run("sheen --version"), "sheen " + std::string(version()) + "\n");
  EXPECT_TRUE(holds(run("sheen opt --help"), "--exact-float"));
}

TEST_F(Cli, ABatchKeepsRelativePathsAndGoesOnAfterABadFile) {
  for (const char* name : {"in/x.spv", "in/deep/x.spv", "in/.hidden/x.spv", "in/out/earlier.spv"}) write(name, module_);
  for (const char* name : {"in/y.frag.glsl", "in/header.glsl", "in/notes.txt"}) write(name, fragment);
  for (const char* name : {"in/bad1.spv", "in/bad2.spv", "in/bad3.spv"}) write(name, "");
  for (const std::string threads : {"1", "4"}) {
    EXPECT_EQ(run("sheen opt in a.frag --out-dir in/out -j" + threads, 1),
              "in/bad1.spv: error: the file is empty\nin/bad2.spv: error: the file is empty\n"
              "in/bad3.spv: error: the file is empty\n");
    EXPECT_EQ(files_in("in/out"), "a.frag.spv deep/x.spv earlier.spv x.spv y.frag.spv ");
    EXPECT_EQ(read("in/out/deep/x.spv"), optimised_);
  }
}

TEST_F(Cli, AFileThatCrashesGlslangFailsAlone) {
  write("deep.frag", sum_of_terms(too_many_doublings));
  const std::string messages =
      run("ulimit -c 0; sheen opt a.spv deep.frag a.frag -j2 --out-dir out --front-end=glslang", 1);
  EXPECT_TRUE(holds(messages, "deep.frag: error: compiling it "));
  EXPECT_EQ(files_in("out"), "a.frag.spv a.spv ");
}

TEST_F(Cli, EveryCommandNamesTheFileThatCrashesGlslang) {
  write("deep.frag", sum_of_terms(too_many_doublings));
  for (const std::string command :
       {"reflect - --stage frag <deep.frag", "specialize deep.frag -o b.spv", "link a.spv deep.frag --out-dir out"}) {
    const std::string name = command.starts_with("reflect") ? "<stdin>" : "deep.frag";
    EXPECT_TRUE(
        holds(run("ulimit -c 0; sheen " + command + " --front-end=glslang", 1), name + ": error: compiling it "));
  }
  EXPECT_EQ(files_in("."), "a.frag a.spv deep.frag ");
}

TEST_F(Cli, ALongSumNeedsNoneOfTheCallersStack) {
  write("long.frag", sum_of_terms(13));
  EXPECT_EQ(run("ulimit -s 512; sheen print long.frag | grep -c FAdd"), "8191\n");
}

TEST_F(Cli, ABatchGoesOnWithNowhereToPrintItsMessages) {
  write("bad.frag", "");
  write("b.spv", module_);
  run("sheen opt bad.frag a.spv b.spv --out-dir out -j1 2>&-", 1);
  EXPECT_EQ(files_in("out"), "a.spv b.spv ");
}

TEST_F(Cli, ABatchRefusesToGiveTwoInputsOneOutput) {
  write("other/a.spvasm", assembly);
  EXPECT_EQ(run("sheen opt a.spv other --out-dir out", 1),
            "other/a.spvasm: error: out/a.spv is already the output of a.spv\n");
  EXPECT_EQ(read("out/a.spv"), optimised_);
}

TEST_F(Cli, ATerminalGetsAProgressBarAndNoBinary) {
  const int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
  ASSERT_TRUE(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
  const std::string device = ptsname(terminal);
  EXPECT_TRUE(holds(run("sheen opt a.spv -o - >" + device, 2), "terminal"));
  run("sheen opt a.spv a.frag --out-dir out 2>" + device);
  std::string shown;
  for (char letter = 0; ::read(terminal, &letter, 1) == 1;) shown += letter;
  close(terminal);
  EXPECT_TRUE(holds(shown, "] 1/2"));
  EXPECT_TRUE(shown.ends_with("\r\033[K"));
}

TEST_F(Cli, AFailedWriteLeavesTheOldFileAndNoOther) {
  write("out/old.spv", "old");
  EXPECT_EQ(run("ulimit -f 0; sheen opt a.spv -o out/old.spv", 1),
            "out/old.spv: error: cannot write: File too large\n");
  EXPECT_EQ(read("out/old.spv"), "old");
  EXPECT_EQ(files_in("out"), "old.spv ");
  EXPECT_TRUE(holds(run("sheen opt a.spv -o none/b.spv", 1), "none/b.spv: error: cannot write"));
  EXPECT_TRUE(holds(run("sheen opt a.frag -o a.frag", 1), "GLSL source"));
  EXPECT_EQ(read("a.frag"), fragment);
}

TEST_F(Cli, OutputGoesThroughLinksAndPipesAndKeepsPermissions) {
  write("out/real.spv", "old");
  run("chmod 640 out/real.spv && ln -s real.spv out/link.spv && ln -s made.spv out/dangling.spv && mkfifo pipe");
  run("sheen opt a.spv -o out/link.spv && sheen opt a.spv -o out/dangling.spv");
  EXPECT_EQ(run("test -L out/link.spv && test -L out/dangling.spv && stat -c %a out/real.spv"), "640\n");
  EXPECT_EQ(read("out/real.spv"), optimised_);
  EXPECT_EQ(read("out/made.spv"), optimised_);
  EXPECT_EQ(run("timeout 60 cat pipe & sheen opt a.spv -o pipe && wait && test -p pipe"), optimised_);
  run("sheen opt a.spv -o a.spv");
  EXPECT_EQ(read("a.spv"), optimised_);
}

TEST_F(Cli, SummaryPrintsWhatAnEntryPointUses) {
  const std::string report = run("sheen summary a.frag --passes=backend");
  EXPECT_TRUE(holds(report, R"("stage": "Fragment")") && holds(report, R"("discards": false)")) << report;
}

TEST_F(Cli, StatsCountsCodeButNotDebugInformation) {
  write("empty.spvasm", assembly);
  EXPECT_EQ(run("sheen opt -O0 empty.spvasm -o empty.spv && sheen stats empty.spv | head -5 | tr -s ' \\n' ' '"),
            "instructions 1 blocks 1 loops 0 calls 0 functions 1 ");
  EXPECT_TRUE(holds(run("sheen stats - <a.spv | tr -s ' \\n' ' '"),
                    "calls 1 functions 2 bytes " + std::to_string(module_.size())));
  write("id.comp", "layout(binding = 0) buffer B { uvec3 v; }; void main() { v += gl_GlobalInvocationID; }");
  EXPECT_EQ(run("sheen opt id.comp -o id.spv && sheen stats id.spv | tail -3 | tr -s ' \\n' ' '"),
            "divergent 2 live 2 pressure 6 ");
  EXPECT_EQ(run("sheen opt -O0 -g a.frag -o g.spv && sheen stats g.spv | head -1"), run("sheen stats a.spv | head -1"));
}

TEST_F(Cli, StatsListsWhatWasHelpedAndHurt) {
  const std::string unoptimised = run("sheen opt -O0 a.frag -o - --front-end=glslang");
  for (const char* name : {"old/deep/x.spv", "new/y.spv", "old/same.spv", "new/same.spv", "old/stray.spv"}) {
    write(name, unoptimised);
  }
  for (const char* name : {"new/deep/x.spv", "old/y.spv"}) write(name, optimised_);
  const std::string report = run("sheen stats old new | tr -s ' '");
  EXPECT_TRUE(holds(report, "old/stray.spv: warning: the other folder lacks it"));
  EXPECT_TRUE(holds(report, "helped 10 -> 2 -80.0% deep/x.spv\nhurt 2 -> 10 +400.0% y.spv\nmodules: 3;"));
  EXPECT_TRUE(holds(report, "instructions 22 22 +0.0% 1 1\n"));
  EXPECT_TRUE(holds(run("sheen stats a.spv old/y.spv | tr -s ' '"), "calls 1 0 -100.0% 1 0\n"));
}

TEST_F(Cli, StatsNamesWhatItCannotCount) {
  write("cut.spv", module_.substr(0, module_.size() - 4));
  EXPECT_TRUE(holds(run("sheen stats cut.spv", 1), ": the file ends inside a function\n"));
  write("header.spv", module_.substr(0, 20));
  EXPECT_EQ(run("sheen stats header.spv", 1), "header.spv: error: a module needs exactly one OpMemoryModel\n");
  write("declarations.spv", module_.substr(0, module_.find("\x36\0\5\0"s)));  // up to the first OpFunction
  EXPECT_EQ(run("sheen stats declarations.spv", 1), run("sheen opt declarations.spv -o b.spv", 1));
  EXPECT_TRUE(holds(run("sheen stats a.spv a.frag", 1), "a.frag: error: not binary SPIR-V"));
  EXPECT_TRUE(holds(run("mkdir none && sheen stats none", 1), "holds no .spv files"));
  EXPECT_TRUE(holds(run("sheen stats a.spv none", 2), "not one of each"));
}

TEST_F(Cli, EverySpellingOfARunGivesTheSame) {
  for (const std::string level : {"", "-O", "-Os", "-O0"}) {
    EXPECT_EQ(run("sheen opt -o b.spv a.spv " + level + " && cat b.spv"), run("sheen opt a.spv -o - " + level));
  }
  write("cut.spv", module_.substr(0, module_.size() - 4));
  EXPECT_EQ(run("sheen opt cut.spv -o b.spv", 1), run("sheen opt cut.spv --output b.spv", 1));
  for (const std::string words : {"a.spv -o", "a.spv a.spv -o b.spv", "-O -Os a.spv -o b.spv", "-o b.spv"}) {
    EXPECT_TRUE(holds(run("sheen opt " + words, 2), "error: "));
  }
}

TEST_F(Cli, SpirvInputNeedsNoPlugIn) {
  run(R"(mkdir bin && cp "$PROGRAM_FOLDER/sheen" bin)");
  EXPECT_EQ(run("bin/sheen opt a.spv -o b.spv && cat b.spv"), optimised_);
  EXPECT_TRUE(holds(run("bin/sheen opt a.frag -o - --front-end=glslang", 1), "copy that folder with the program"));
  EXPECT_EQ(run(R"(ln -s "$PROGRAM_FOLDER/lib" lib && bin/sheen opt a.frag -o b.spv --front-end=glslang)"), "");
}

}  // namespace
}  // namespace sheen::test

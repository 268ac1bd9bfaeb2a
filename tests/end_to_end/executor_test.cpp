// Scripts, the checks of the cpu device, `sheen test` and `sheen run`.

#include <bit>
#include <cmath>

#include "end_to_end/shell.h"
#include "execute/interpreter/cpu_device.h"
#include "sheen/execute.h"
#include "support/scramble.h"

namespace sheen::test {
namespace {

class Script : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(Scripts, Script, testing::ValuesIn(shaders_in("scripts")), test_name);

TEST_P(Script, PassesOnBothDevicesAtEachLevel) {
  lavapipe();
  for (const DeviceKind kind : {DeviceKind::Cpu, DeviceKind::Vulkan}) {
    Executor executor({.kind = kind});
    for (const Level level : {Level::Off, Level::Speed, Level::Size}) {
      const TestResult result = executor.test(SHEEN_TESTS_DIR "/" + GetParam(), {.level = level, .check_passes = true});
      EXPECT_EQ(result.verdict, Verdict::Passed) << to_string(result);
      EXPECT_EQ(to_string(result), "");
    }
  }
}

TEST_P(Script, PassesAtAnySubgroupSizeAndWithoutChecks) {
  for (const DeviceOptions& device : {DeviceOptions{.subgroup_size = 4}, {.subgroup_size = 64}, {.checks = false}})
    EXPECT_EQ(to_string(Executor(device).test(SHEEN_TESTS_DIR "/" + GetParam(), {.level = Level::Off})), "");
}

TEST(Devices, FollowDeviceAddresses) {
  const std::string module = compile_checked("sum.comp", R"(#version 450
#extension GL_EXT_buffer_reference : require
layout(buffer_reference) buffer Node;
layout(buffer_reference, buffer_reference_align = 8) buffer Node { Node next; uint value; };
layout(push_constant) uniform Roots { Node head; };
void main() { head.next.value += head.value; })",
                                             {});
  const std::unique_ptr<run::Device> cpu = run::make_cpu_device();
  for (run::Device* device : {cpu.get(), &lavapipe()}) {
    run::Memory nodes = bytes_of_words({16, 0, 5, 0, 0, 0, 7, 0});
    load(*device, module, {})
        ->dispatch({.push_constants = run::Memory(8, 0), .addresses = {{nullptr, 0, &nodes}, {&nodes, 0, &nodes}}});
    EXPECT_EQ(words_in(nodes), (Buffer{16, 0, 5, 0, 0, 0, 12, 0})) << device->name();
  }
}

struct Example {
  std::string input;
  std::string output;
};

class Executing : public ShellTest {
 protected:
  // What `sheen test` would print for the script, without the folder's name and the quoted lines.
  std::string report(const std::string& script, const DeviceOptions& device = {}) const {
    write("t", script);
    const TestResult result =
        Executor(device).test(path("t"), {.level = Level::Off, .glsl = {.front_end = FrontEnd::Sheen}});
    std::string text = result.verdict == Verdict::Skipped ? "skipped: " + result.skip_reason : "";
    for (const Diagnostic& diagnostic : result.diagnostics) {
      EXPECT_EQ(diagnostic.file, path("t"));
      EXPECT_NE(diagnostic.excerpt, "") << diagnostic.message;
      EXPECT_EQ(result.verdict == Verdict::Failed, diagnostic.severity == Severity::Error);
      text += (text.empty() ? "" : "\n") + std::to_string(diagnostic.line) + ": " + diagnostic.message;
    }
    return text + result.log;
  }

  void expect_reports(const std::string& start, std::initializer_list<Example> examples) const {
    for (const auto& [input, output] : examples) EXPECT_EQ(report(start + input), output) << input;
  }
};

// Two workgroups of 40 invocations, whose statements start on line 10.
std::string script_running(const std::string& statements) {
  return R"(#!amber
SHADER compute shader GLSL TARGET_ENV spv1.3
#version 450
#extension GL_EXT_debug_printf : require
#extension GL_KHR_shader_subgroup_shuffle : require
layout(local_size_x = 20, local_size_y = 2) in;
layout(binding = 0) buffer Data { uint data[]; };
shared uint tile[40];
void main() { uint i = gl_LocalInvocationIndex, global = 40 * gl_WorkGroupID.x + i;
)" + statements +
         R"(
}
END
BUFFER data DATA_TYPE uint32 SIZE 80 FILL 0
PIPELINE compute pipeline
  ATTACH shader
  BIND BUFFER data AS storage DESCRIPTOR_SET 0 BINDING 0
END
RUN pipeline 2 1 1
)";
}

std::string in_invocation(const std::string& message, int x, int y = 0, int workgroup = 0) {
  return formatted("{} (invocation ({}, {}, 0) of workgroup ({}, 0, 0))", message, x, y, workgroup);
}

TEST_F(Executing, ChecksGiveTheLineAndTheInvocation) {
  const std::string undefined = "an uninitialised or undefined value ";
  const std::string data = "'Data' (set 0, binding 0)";
  const Example faults[] = {
      {"data[global + 1] = 1;",
       in_invocation("10: out-of-bounds write to " + data + ": bytes 320 to 323 of 320", 19, 1, 1)},
      {"\ntile[i] = data[3 * i];",
       in_invocation("11: out-of-bounds read of " + data + ": bytes 324 to 327 of 320", 7, 1)},
      {"tile[i + 1] = 0;", in_invocation("10: out-of-bounds write to 'tile': an index lies outside its array", 19, 1)},
      {"uint few[3] = uint[](1, 2, 3);\ndata[global] = few[i];",
       in_invocation("11: out-of-bounds read of 'few': an index lies outside its array", 3)},
      {"uint x;\nif (i != 5) x = 1;\ndata[global] = x + 1;",
       in_invocation("12: " + undefined + "is written to " + data, 5)},
      {"bool b;\nif (b) data[0] = 1;", in_invocation("11: " + undefined + "decides a branch", 0)},
      {"data[tile[i]] = 1;", in_invocation("10: " + undefined + "decides an address in " + data, 0)},
      {"if (i < 2) data[global] = subgroupShuffle(i, 2);",
       in_invocation("10: " + undefined + "is written to " + data, 0)},
      {"if (i > 2)\nbarrier();", in_invocation("11: divergent barrier: only 37 of 40 invocations reach it", 3)},
      {"if (i >= 32) return;\nbarrier();",
       in_invocation("11: divergent barrier: only 32 of 40 invocations reach it", 0)},
      {"tile[i] = i;\ndata[global] = tile[i ^ 1];",
       in_invocation("11: race on shared memory: this reads byte 4 of 'tile', which invocation (1, 0, 0) wrote with no "
                     "barrier in between",
                     0)},
      {"tile[i] = i;\nbarrier();\ndata[global] = tile[0];\nif (i == 39) tile[0] = 9;",
       in_invocation("13: race on shared memory: this writes byte 0 of 'tile', which invocation (0, 0, 0) read with no "
                     "barrier in between",
                     19, 1)},
      {"while (i == 3 && data[0] == 0) {}",
       in_invocation("10: still running at the step limit of 5000; is this loop endless?", 3)},
  };
  for (const auto& [statements, message] : faults) {
    EXPECT_EQ(report(script_running(statements), {.step_limit = 5000}), message);
    if (!statements.starts_with("while")) {
      EXPECT_EQ(report(script_running(statements), {.checks = false}), "") << statements;
    }
  }
}

TEST_F(Executing, ChecksAllowWhatIsDefined) {
  for (const char* statements : {
           "uvec2 half_set; half_set.x = i; data[global] = (2 * half_set).x;",
           "tile[0] = 1; barrier(); data[global] = tile[0];",
           "tile[i] = i; subgroupBarrier(); data[global] = tile[i ^ 1];",
           "if (gl_WorkGroupID.x == 1) barrier();",
       }) {
    EXPECT_EQ(report(script_running(statements)), "") << statements;
  }
  EXPECT_EQ(report(script_running("data[global] = data[global + 80] + 3;") +
                   "DEVICE_FEATURE robustBufferAccess\nEXPECT data IDX 316 EQ 3"),
            "");
}

TEST_F(Executing, AFaultInAssemblyHasItsLine) {
  EXPECT_EQ(report(R"([compute shader spirv]
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
%void = OpTypeVoid
%signature = OpTypeFunction %void
%main = OpFunction %void None %signature
%entry = OpLabel
OpUnreachable
OpFunctionEnd
[test]
compute 1 1 1)"),
            in_invocation("10: it reaches code that is marked as unreachable", 0));
}

TEST_F(Executing, SubgroupSizeAndPrintfShow) {
  const std::string script =
      script_running(R"(if (i == 0) debugPrintfEXT("%u: %d%% %.1v2f %s", gl_SubgroupSize, -int(global), vec2(1, 2));)");
  EXPECT_EQ(report(script, {.subgroup_size = 8}), "8: 0% 1.0, 2.0 %s\n8: -40% 1.0, 2.0 %s\n");
}

TEST_F(Executing, AFailedExpectationShowsWhatWasWantedAndGot) {
  expect_reports(
      "#!amber\nBUFFER a DATA_TYPE int32 DATA -1 2 3 END\nBUFFER b DATA_TYPE int32 DATA -1 2 6 END\n"
      "BUFFER f DATA_TYPE vec2<float> DATA 1.5 100 END\nIMAGE i FORMAT R8G8B8A8_UNORM DIM_2D WIDTH 2 HEIGHT 1 FILL 9\n"
      "IMAGE j FORMAT R8G8B8A8_UNORM DIM_2D WIDTH 2 HEIGHT 1 FILL 137\nEXPECT ",
      {
          {"a IDX 0 EQ -1 5 6", "7: wanted 5, got 2 at byte 4 of 'a' (2 of 3 values wrong)"},
          {"a IDX 0 GT 0\nEXPECT a IDX 8 NE 3",
           "7: wanted more than 0, got -1 at byte 0 of 'a'\n"
           "8: wanted anything but 3, got 3 at byte 8 of 'a'"},
          {"a IDX 0 LE -1 2 3", ""},
          {"a IDX 4 LT 2", "7: wanted less than 2, got 2 at byte 4 of 'a'"},
          {"a IDX 8 EQ 3 0", "7: the values reach to byte 16, but 'a' has only 12 bytes"},
          {"f IDX 0 TOLERANCE 0.1 2% EQ 1.55 101", ""},
          {"f IDX 0 TOLERANCE 0.1 2% EQ 1.55 103",
           "7: wanted 103 within 2%, got 100 at byte 4 of 'f' (1 of 2 values wrong)"},
          {"a EQ_BUFFER b", "7: wanted 6 as in 'b', got 3 at byte 8 of 'a' (1 of 3 values wrong)"},
          {"a RMSE_BUFFER b TOLERANCE 1.7",
           "7: wanted a root mean square error of at most 1.7 between 'a' and 'b', got 1.73205"},
          {"i EQ_HISTOGRAM_EMD_BUFFER j TOLERANCE 0.4",
           "7: wanted an earth mover's distance of at most 0.4 between 'i' and 'j', got 0.5"},
          {"i IDX 1 0 SIZE 1 1 EQ_RGB 9 10 9", "7: wanted 9 10 9, got 9 9 9 at pixel 1, 0 of 'i'"},
      });
}

TEST_F(Executing, AMalformedAmberScriptGetsItsLineAndCause) {
  const std::string pipeline =
      "SHADER compute s GLSL\n#version 450\nlayout(binding = 1) buffer B { int x; };\n"
      "void main() { x = 1; }\nEND\nPIPELINE compute p\nATTACH s\n";
  expect_reports(
      "#!amber\nBUFFER a DATA_TYPE int32 SIZE 2 FILL 0\n",
      {
          {"DRAW a", "3: unknown command 'DRAW'"},
          {"BUFFER a DATA_TYPE float DATA 1 END", "3: there is already a buffer named 'a'"},
          {"BUFFER b DATA_TYPE vec5<float> DATA 1 END", "3: unknown type 'vec5<float>'"},
          {"BUFFER b DATA_TYPE int32 DATA\n1\n2.5\nEND", "5: expected an integer, not '2.5'"},
          {"BUFFER b DATA_TYPE float DATA\n1,5\nEND", "4: expected a number, not '1,5'"},
          {"BUFFER b DATA_TYPE vec2<float> DATA 1 2 3 END", "3: there are 3 values, but each element takes 2"},
          {"BUFFER b DATA_TYPE int32 DATA\n1 2", "3: this DATA has no END"},
          {"BUFFER b DATA_TYPE double SIZE 4000000000 FILL 0",
           "3: the script needs more than the limit of 512 MiB for its buffers and declarations"},
          {"BUFFER b DATA_TYPE uint8 DATA 256 END", "3: 256 is cut to 8 bits"},
          {"IMAGE b FORMAT R8_UINT DIM_2D WIDTH 2 FILL 0", "3: expected HEIGHT, not 'FILL'"},
          {"DEVICE_FEATURE shaderInt128", "3: Vulkan has no feature or property 'shaderInt128'"},
          {"EXPECT b IDX 0 EQ 1", "3: no buffer named 'b' has been declared"},
          {"EXPECT a IDX 0 EQ", "3: expected an integer before the end of the line"},
          {"EXPECT a IDX 0 == 1", "3: expected EQ, NE, LT, LE, GT or GE, not '=='"},
          {"SHADER compute s GLSL\n#version 450", "3: this SHADER has no END"},
          {"SHADER compute s GLSL\n#version 450\nvoid main() { y = 1; }\nEND\nPIPELINE compute p\nATTACH s\nEND",
           "5: 'y' is not declared"},
          {"PIPELINE compute p\nEND", "3: the pipeline needs a shader: ATTACH one"},
          {pipeline + "END\nRUN p 1 1", "11: expected a number of workgroups before the end of the line"},
          {pipeline + "END\nRUN p 1 1 1", "11: the shader uses 'B' (set 0, binding 1), but nothing is bound there"},
          {pipeline + "BIND BUFFER a AS storage DESCRIPTOR_SET 0 BINDING 1 DESCRIPTOR_OFFSET 8\nEND",
           "10: the offset lies outside 'a', which has 8 bytes"},
      });
}

TEST_F(Executing, AMalformedVkScriptGetsItsLineAndCause) {
  expect_reports(
      "", {
              {"# no mark\nRUN p 1 1 1", "2: expected a section such as [test], or else '#!amber' on the first line"},
              {"[tests]", "1: unknown section '[tests]'"},
              {"[test]\ncompute 1 1 1", "2: the script has no [compute shader] section"},
              {"[test]\nssbo 0 subdata vec2 0 1 2 3", "2: there are 3 values, but each element takes 2"},
              {"[test]\nssbo 0:x 4", "2: expected a binding, such as 2 or 0:2, not '0:x'"},
              {"[test]\nprobe ssbo int 3 0 == 1", "2: no buffer has been made at 0:3"},
              {"[test]\ntolerance 1 2", "2: give one tolerance, or four"},
          });
}

TEST_F(Executing, WhatNeedsMoreIsSkippedWithTheReason) {
  expect_reports("", {
                         {"#!amber\nPIPELINE graphics p\nEND", "skipped: it needs a graphics pipeline"},
                         {"#!amber\nSHADER compute s HLSL\nEND", "skipped: it needs HLSL"},
                         {"#!amber\nSHADER compute s OPENCL-C\nEND", "skipped: it needs OpenCL C"},
                         {"#!amber\nDEVICE_FEATURE sparseBinding", "skipped: the device lacks sparseBinding"},
                         {"[require]\nVK_KHR_swapchain", "skipped: the device lacks VK_KHR_swapchain"},
                         {"[test]\ndraw rect -1 -1 2 2", "skipped: it needs a graphics pipeline"},
                     });
}

// With one line of `settings`, it runs on line 15.
std::string script_declaring(const std::string& declarations, const std::string& statements,
                             const std::string& settings = "") {
  return "#!amber\nDEVICE_FEATURE SubgroupSizeControl.computeFullSubgroups\nSHADER compute s GLSL\n#version 450\n" +
         declarations + "\nlayout(binding = 0) buffer Data { uint data[]; };\nvoid main() { " + statements +
         " }\nEND\nBUFFER data DATA_TYPE uint32 SIZE 4 FILL 1\nPIPELINE compute p\nATTACH s\n" + settings +
         "\nBIND BUFFER data AS storage DESCRIPTOR_SET 0 BINDING 0\nEND\nRUN p 1 1 1\n";
}

TEST_F(Executing, ADriverIsNotGivenWhatItLacks) {
  lavapipe();
  const std::string scale = "layout(constant_id = 0) const uint n = 2; ";
  const std::string tile = "tile[data[0]] = 1; data[1] = tile[data[2]];";
  const std::string full = "SUBGROUP s\nFULLY_POPULATED on\nREQUIRED_SIZE MAX\nEND";
  const Example scripts[] = {
      {script_declaring("#extension GL_AMD_gcn_shader : require", "data[0] = uint(cubeFaceIndexAMD(vec3(data[1])));"),
       "skipped: the device lacks VK_AMD_gcn_shader, which the extension SPV_AMD_gcn_shader needs"},
      {script_declaring("#extension GL_EXT_bfloat16 : require", "data[0] = uint(bfloat16_t(data[1]));"),
       "skipped: the device lacks shaderBFloat16Type, which the capability BFloat16TypeKHR needs"},
      {script_declaring("layout(local_size_x = 1024, local_size_y = 2) in;", ""),
       "skipped: the device takes at most 1024 invocations in a workgroup, not 2048"},
      {script_declaring(scale + "shared uint tile[n * 4096];", tile), ""},
      {script_declaring(scale + "shared uint tile[n * 4096 + 1];", tile),
       "skipped: the device takes at most 32768 bytes of shared memory, not 32772"},
      {script_declaring("layout(local_size_x = 64) in;", "", full), ""},
      {script_declaring("layout(local_size_x = 7) in;", "", full),
       formatted("skipped: full subgroups need the workgroup's width, 7, to be a multiple of {}",
                 lavapipe().subgroup_sizes().most)},
  };
  for (const auto& [script, message] : scripts) EXPECT_EQ(report(script, {.kind = DeviceKind::Vulkan}), message);
}

TEST_F(Executing, AnArrayOfDescriptorsIsBoundInFull) {
  EXPECT_EQ(
      report(script_declaring("layout(constant_id = 0) const uint n = 2; layout(binding = 1) buffer B { uint x; } "
                              "b[n + 1];",
                              "b[0].x = 1;", "BIND BUFFER_ARRAY data data AS storage DESCRIPTOR_SET 0 BINDING 1")),
      "15: 'b' (set 0, binding 1) is an array of 3, but has only 2 bound");
}

TEST_F(Executing, AnArrayOfDescriptorsIsNotEmpty) {
  EXPECT_TRUE(holds(
      report(script_declaring(
          "layout(constant_id = 0) const uint n = 2; layout(binding = 1) buffer B { uint x; } b[n];", "b[0].x = 1;",
          "ATTACH s SPECIALIZE 0 AS uint32 0\nBIND BUFFER data AS storage DESCRIPTOR_SET 0 BINDING 1")),
      "is specialised to an array of no descriptors"));
}

TEST_F(Executing, ALongSeriesWrapsOnlyWhereItsTypeDoes) {
  EXPECT_EQ(report("#!amber\nBUFFER a DATA_TYPE vec3<uint16> SIZE 200000 SERIES_FROM 1 INC_BY 3\n"
                   "BUFFER b DATA_TYPE uint32 SIZE 200000 SERIES_FROM 1 INC_BY 3\n"
                   "EXPECT a IDX 1599992 EQ 30520 30523 30526\nEXPECT b IDX 799996 EQ 599998"),
            "");
}

TEST_F(Executing, BuffersComeFromFilesBesideTheScript) {
  write("two words.txt", "\xEF\xBB\xBF# from Windows\r\n1 -2\r\n3");
  write("words.bin", bytes_of_words({1, ~1U, 3}));
  EXPECT_EQ(report("\xEF\xBB\xBF#!amber\r\nBUFFER a DATA_TYPE int32 SIZE 3 FILE TEXT \"two words.txt\"\r\n"
                   "BUFFER b DATA_TYPE int32 SIZE 3 FILE BINARY words.bin\r\nEXPECT a EQ_BUFFER b\r\n"
                   "EXPECT a IDX 0 EQ 1 \\\r\n -2 3"),
            "");
  EXPECT_TRUE(
      holds(report("#!amber\nBUFFER a DATA_TYPE int32 SIZE 3 FILE TEXT absent.txt"), "absent.txt: cannot read"));
}

TEST_F(Executing, TestCommandCountsAndWritesJunit) {
  write("suite/a.amber", "[test]\nssbo 0 subdata int 0 7\nprobe ssbo int 0 0 == 7\n");
  write("suite/deep/b<&>.vkscript", "#!amber\nBUFFER <b> DATA_TYPE int32 DATA 1 END\nEXPECT <b> IDX 0 EQ 2\n");
  write("suite/c.amber", "#!amber\nPIPELINE graphics p\nEND\n");
  write("suite/notes.txt", "not a script");
  EXPECT_EQ(run("sheen test -j 2 suite --junit report.xml", 1),
            "SKIP suite/c.amber: it needs a graphics pipeline\n"
            "FAIL suite/deep/b<&>.vkscript\n"
            "suite/deep/b<&>.vkscript:3: error: wanted 2, got 1 at byte 0 of '<b>'\n"
            "    EXPECT <b> IDX 0 EQ 2\n"
            "1 passed, 1 failed, 1 skipped\n");
  for (const char* part : {R"(<testsuite name="sheen" tests="3" failures="1" errors="0" skipped="1")",
                           R"(name="suite/deep/b&lt;&amp;&gt;.vkscript")",
                           R"(<failure message="wanted 2, got 1 at byte 0 of '&lt;b&gt;'">)",
                           R"(<skipped message="it needs a graphics pipeline"/>)"}) {
    EXPECT_TRUE(holds(read("report.xml"), part));
  }
  EXPECT_EQ(run("sheen test -O " SHEEN_TESTS_DIR "/../examples"), "1 passed, 0 failed, 0 skipped\n");
  EXPECT_TRUE(holds(run("mkdir empty; sheen test empty absent.amber", 1), "0 passed, 2 failed, 0 skipped\n"));
  run("sheen test suite/a.amber >/dev/full", 1);
  EXPECT_TRUE(holds(run("sheen test --device=gpu suite", 2), "choose from cpu vulkan"));
  EXPECT_TRUE(holds(run("VK_DRIVER_FILES=absent.json sheen test --device=vulkan suite", 1), "try --device=cpu"));
}

TEST_F(Executing, AScriptThatDoesNotEndFailsAlone) {
  write("a.amber", script_running("while (data[0] == 0) {}"));
  write("b.amber", "#!amber\n");
  const std::string output = run("sheen test -j 1 --step-limit 0 --timeout 1 a.amber b.amber", 1);
  EXPECT_TRUE(holds(output, "a.amber: error: the script did not end within 1 s"));
  EXPECT_TRUE(output.ends_with("1 passed, 1 failed, 0 skipped\n"));
}

constexpr const char* scaling_shader = R"(#version 450
#extension GL_EXT_debug_printf : require
layout(local_size_x = 2) in;
layout(constant_id = 4) const bool talks = false;
layout(push_constant) uniform Push { float factor; int shift; };
layout(binding = 0) readonly buffer Source { vec2 source[]; };
layout(binding = 1) buffer Target { vec2 target[]; };
void main() {
  uint index = gl_GlobalInvocationID.x;
  if (talks && index == 1) debugPrintfEXT("factor %g", factor);
  target[index] = source[index] * factor + shift;
}
)";

TEST_F(Executing, RunCommandReadsAndWritesBuffers) {
  write("scale.comp", scaling_shader);
  write("in.csv", "1,2\r\n3,4\r\n5,6\r\n7,8");
  const std::string command = "sheen run scale.comp --size target=4 --push 0.5,-1 ";
  EXPECT_EQ(run(command + "--in source=in.csv --out Target=raw.bin --spec talks=true"), "factor 0.5\n");
  EXPECT_EQ(read("raw.bin").size(), 32);
  EXPECT_EQ(run(command + "--in 0:0=raw.bin --out 1=- --groups 1 -O"), "-1.25 -1\n-0.75 -0.5\n0 0\n0 0\n");
  EXPECT_EQ(run(command + "--in source=in.csv --out target=out.csv && cat out.csv"), "-0.5,0\n0.5,1\n1.5,2\n2.5,3\n");
}

TEST_F(Executing, RunCommandExplainsMistakesAndWritesNothing) {
  write("scale.comp", scaling_shader);
  write("in.txt", "1 2\n3 4\n");
  write("bad.txt", "1 2 # a comment\n3 #N/A\n");
  write("gap.csv", "1,\n3,\n");
  const Example mistakes[] = {
      {"--push 1,1 --in source=bad.txt", "bad.txt:2:3: error: expected a 32-bit float, not '#N/A'"},
      {"--push 1,1 --in source=gap.csv", "gap.csv:1:2: error: a value is missing after this comma"},
      {"--push 1,1 --in sauce=in.txt", "the shader uses nothing named 'sauce'"},
      {"--in source=in.txt", "the shader needs --push, with 2 values"},
      {"--push 1,1 --in source=in.txt", "scale.comp:11: error: out-of-bounds read of 'Source'"},
  };
  for (const auto& [flags, message] : mistakes)
    EXPECT_TRUE(holds(run("sheen run scale.comp --size target=4 --out target=out.txt " + flags, 1), message));
  EXPECT_EQ(files_in("."), "bad.txt gap.csv in.txt scale.comp ");
}

TEST_F(Executing, TheDevicesAgreeOnBuiltInFunctions) {
  lavapipe();
  Buffer numbers(4 * 96);
  for (size_t index = 0; index < numbers.size(); ++index)
    numbers[index] = std::bit_cast<uint32_t>(static_cast<float>(scramble(index + 1) >> 44) * 0x3p-20F - 1.5F);
  write("numbers.bin", bytes_of_words(numbers));
  ShaderRun request{.shader = SHEEN_TESTS_DIR "/end_to_end/built_in_functions.comp",
                    .groups = {{1, 1, 1}},
                    .outputs = {{"results", path("results.bin")}},
                    .sizes = {{"numbers", "96"},
                              {"line", "96"},
                              {"plane", "12x8"},
                              {"volume", "6x4x4"},
                              {"layers", "8x4x3"},
                              {"cube", "4x4"}}};
  for (const auto& [name, size] : request.sizes) request.inputs[name] = path("numbers.bin");
  request.sizes["results"] = "1024";
  const auto results_on = [&](DeviceKind kind) {
    const RunResult result = Executor({.kind = kind}).run(request, {.level = Level::Off});
    EXPECT_TRUE(result.ok) << to_string(result.diagnostics.at(0));
    return words_in(read("results.bin"));
  };
  const Buffer wanted = results_on(DeviceKind::Vulkan);
  const Buffer got = results_on(DeviceKind::Cpu);
  ASSERT_LT(std::ranges::count(wanted, 0), wanted.size() / 2);
  for (size_t index = 0; index < wanted.size(); ++index) {
    const auto value = std::bit_cast<float>(wanted[index]);
    ASSERT_NEAR(std::bit_cast<float>(got[index]), value, 2e-3 + 2e-3 * std::abs(value)) << "line " << index / 64;
  }
}

TEST_F(Executing, TheExampleDrawsAPictureThatAnotherShaderCanRead) {
  EXPECT_EQ(run("sheen run " SHEEN_TESTS_DIR "/../examples/mandelbrot.comp --size picture=30x20 --out picture=a.png"),
            "");
  write("probe.comp", R"(#version 450
layout(binding = 0) uniform sampler2D picture;
layout(binding = 1) buffer Found { ivec2 size; vec4 inside; float corner_is_blue; };
void main() {
  size = textureSize(picture, 0);
  inside = texelFetch(picture, ivec2(18, 10), 0);
  vec4 corner = texelFetch(picture, ivec2(0), 0);
  corner_is_blue = float(corner.b > corner.r + 0.2);
})");
  EXPECT_EQ(run("sheen run probe.comp --in picture=a.png --out Found=-"), "30 20\n0 0 0 1\n1\n");
  EXPECT_TRUE(holds(run("head -c 60 a.png >cut.png; sheen run probe.comp --in picture=cut.png", 1),
                    "cut.png: error: cannot read it as a PNG"));
}

}  // namespace
}  // namespace sheen::test

// Sheen's own GLSL front end, as the programs show it.

#include "end_to_end/shell.h"
#include "sheen/compile.h"

namespace sheen::test {
namespace {

class CliFrontEnd : public ShellTest {};

TEST_F(CliFrontEnd, AMessageShowsItsMacrosAndIncludes) {
  write("lib/light.h", "#define LIT(x) (x * strength)\nfloat lit(float a) { return LIT(a); }\n");
  write("a.frag", "#version 450\n#include <light.h>\nvoid main() {\n\tfloat é = 1.0\n}\n");
  EXPECT_EQ(run("sheen opt --front-end=sheen -Ilib a.frag -o a.spv", 1),
            "lib/light.h:2:29: error: 'strength' is not declared\n"
            "    float lit(float a) { return LIT(a); }\n"
            "                                ^~~\n"
            "lib/light.h:1:21: note: in the expansion of 'LIT'\n"
            "    #define LIT(x) (x * strength)\n"
            "                        ^~~~~~~~\n"
            "a.frag:2:10: note: included from here\n"
            "a.frag:4:8: error: GLSL has no use for the character 'é'\n"
            "     float é = 1.0\n"
            "           ^\n");
  EXPECT_EQ(run("sheen-glslc --front-end=sheen -Ilib a.frag", 1),
            "lib/light.h:2: error: 'strength' is not declared\n"
            "a.frag:4: error: GLSL has no use for the character 'é'\n"
            "2 errors generated.\n");
}

TEST_F(CliFrontEnd, WarningsMayBeHiddenOrFatal) {
  write("a.frag", "#version 450\n#extension GL_NO_such_thing : enable\nvoid main() {}\n");
  for (const std::string front_end : {"sheen", "glslang"}) {
    const std::string command = "rm -f a.spv; sheen opt a.frag -o a.spv --front-end=" + front_end;
    EXPECT_TRUE(holds(run(command), ": warning: "));
    EXPECT_EQ(run(command + " -w"), "");
    EXPECT_TRUE(holds(run(command + " -Werror", 1), ": error: "));
    EXPECT_EQ(files_in("."), "a.frag ");
  }
  EXPECT_TRUE(holds(run("sheen specialize a.frag -o a.spv -Werror", 1), ": error: "));
  EXPECT_EQ(run("sheen specialize a.frag -o a.spv -w"), "");
  EXPECT_TRUE(holds(run("sheen opt a.frag -o a.spv -Wall", 2), "there is only -Werror"));
  EXPECT_TRUE(holds(run("sheen opt a.frag -o a.spv --front-end=other", 2), "choose from sheen glslang"));
}

TEST_F(CliFrontEnd, BothReadMacrosAndIncludesAlike) {
  write("a.comp",
        "#version 450\n#if defined(A) || B != 2\n#error wrong\n#endif\n#include \"sub/b.h\"\nvoid main() {}\n");
  write("sub/b.h", "#include \"c.h\"\n#if 0\n#include \"missing.h\"\n#endif\n");
  write("sub/c.h", "");
  for (const std::string front_end : {"sheen", "glslang"}) {
    EXPECT_EQ(run("sheen opt -UA -DA -DB=2 a.comp -o a.spv --front-end=" + front_end), "");
    EXPECT_EQ(run("sheen-glslc -M -DB=2 a.comp --front-end=" + front_end), "a.comp.spv: a.comp sub/b.h sub/c.h\n");
  }
}

TEST_F(CliFrontEnd, PreprocessedTextKeepsEveryLineWhereItWas) {
  write("b.h", "\n// Comment.\nfloat f() { return first; }\n");
  write("a.frag", "// Comment.\n#version 450\n#include \"b.h\"\n\nvoid main() {\n#line 40\n  second;\n}\n");
  const std::string messages = run("sheen-glslc --front-end=sheen a.frag", 1);
  EXPECT_TRUE(holds(messages, "b.h:3: "));
  EXPECT_TRUE(holds(messages, "a.frag:40: "));
  EXPECT_EQ(run("sheen-glslc --front-end=sheen -E a.frag > e.frag; sheen-glslc --front-end=sheen e.frag", 1), messages);
}

TEST_F(CliFrontEnd, AFileThatIncludesItselfIsRefused) {
  write("a.frag", "#include \"a.frag\"\n");
  const std::string messages = run("sheen opt --front-end=sheen a.frag -o a.spv", 1);
  EXPECT_TRUE(holds(messages, "is a guard missing?"));
  EXPECT_TRUE(holds(messages, "note: and through 9992 more"));
}

TEST_F(CliFrontEnd, DebugInformationIsValidForLongAndRenumberedFiles) {
  write("long.h", "float twice(float x) { return x * 2.0; }\n//" + std::string(600'000, '-') + "\n");
  write("a.comp", R"(#version 450
    #extension GL_EXT_buffer_reference : require
    #include "long.h"
    layout(buffer_reference) buffer Node;
    layout(buffer_reference) buffer Node { Node next; mat2 turn; };
    layout(binding = 0) buffer Data { Node first; float values[]; };
    #line 5000
    void main() {
      for (int i = 0; i < 2; ++i) { float scale = first.next.turn[0].x; values[i] = twice(scale); }
    })");
  const std::string full = run("sheen opt --front-end=sheen -g --validate a.comp --emit spvasm -o -");
  for (const char* part : {"DebugSourceContinued", "DebugLexicalBlock", "DebugInlinedAt", "DebugValue", "%uint_5001"}) {
    EXPECT_NE(full.find(part), std::string::npos) << part;
  }
  const std::string lines =
      run("sheen-glslc --front-end=sheen -g a.comp && sheen opt -O0 --validate a.spv --emit spvasm -o -");
  for (const char* part : {"OpSourceContinued", " 5001 0\n"}) EXPECT_NE(lines.find(part), std::string::npos) << part;
}

TEST_F(CliFrontEnd, BothInvertTheSameAssignments) {
  write("a.vert", R"(#version 450
    layout(location = 0) in vec4 p;
    void main() { gl_Position = p; gl_Position.y = p.x; gl_Position += p; if (p.x > 0.0) { gl_Position = p.wzyx; } })");
  for (const std::string front_end : {"sheen", "glslang"}) {
    EXPECT_EQ(run("sheen-glslc -finvert-y -S -o - a.vert --front-end=" + front_end + " | grep -c OpFNegate"), "2\n");
  }
}

TEST(FrontEndMessages, ALongLineIsCutAroundTheFaultAndColourIsOptional) {
  const Result result = compile("a.frag", "void main() {" + std::string(1000, ' ') + "unknown; }",
                                {.glsl = {.front_end = FrontEnd::Sheen}});
  ASSERT_EQ(result.diagnostics.size(), 1U);
  EXPECT_EQ(to_string(result.diagnostics[0]), "a.frag:1:1014: error: 'unknown' is not declared\n    ..." +
                                                  std::string(119, ' ') + "unknown; }\n" + std::string(126, ' ') +
                                                  "^~~~~~~\n");
  EXPECT_TRUE(holds(to_colored_string(result.diagnostics[0]), "\033[1;31merror:"));
}

}  // namespace
}  // namespace sheen::test

// No output, report or depfile takes the place of source that was read, however its path is spelled.
#include <locale>

#include "end_to_end/shell.h"

namespace sheen::test {
namespace {

class CliSources : public ShellTest {};

TEST_F(CliSources, AreNotOverwritten) {
  const std::string source = "#version 450\n#include \"part.txt\"\n";
  const std::string part = "void main() {}\n";
  write("plain", source);
  write("part.txt", part);
  EXPECT_TRUE(holds(run("sheen opt plain --stage vert -o ./plain", 1), "which is source that it read"));
  EXPECT_TRUE(holds(run("sheen opt plain --stage vert -o ./part.txt", 1), "which is source that it read"));
  EXPECT_TRUE(holds(run("sheen reflect plain --stage vert -o ./plain", 1), "will not write a report"));
  EXPECT_TRUE(holds(run("sheen opt plain --stage vert -o a.spv --depfile ./part.txt", 2), "a file of its own"));
  EXPECT_EQ(read("plain"), source);
  EXPECT_EQ(read("part.txt"), part);
}

TEST_F(CliSources, SurviveCommandsThatWriteSeveralFiles) {
  const std::string source = "#version 450\n#include \"part.json\"\n";
  const std::string part = "void main() {}\n";
  write("a.vert", source);
  write("a.frag", source);
  write("part.json", part);
  run("mkdir out && ln -s ../a.frag out/a.frag.spv");
  for (const std::string command : {"opt a.vert --permute A=1,2 -o part.json", "link a.vert a.frag --out-dir out"})
    EXPECT_TRUE(holds(run("sheen " + command, 1), "which is source that it read"));
  EXPECT_EQ(read("a.frag") + read("part.json"), source + part);
  EXPECT_EQ(run("ls -A . out | xargs"), ".: a.frag a.vert out part.json out: a.frag.spv\n");
}

TEST_F(CliSources, SurviveARunThatReplacesAllItsOutputsOrNone) {
  const std::string source = "#version 450\n#include \"part.h\"\nvoid main() { a = b = 7; }\n";
  const std::string part = "layout(binding = 0) buffer A { int a; };\nlayout(binding = 1) buffer B { int b; };\n";
  write("kernel", source);
  write("part.h", part);
  write("a.txt", "old");
  const std::string command = "sheen run kernel --out a=a.txt --out b=";
  EXPECT_TRUE(holds(run(command + "./kernel", 1), "which is the shader"));
  EXPECT_TRUE(holds(run(command + "part.h", 1), "which is source that it read"));
  EXPECT_TRUE(holds(run(command + "missing/b.txt", 1), "cannot write"));
  EXPECT_TRUE(holds(run(command + "./a.txt", 1), "two outputs would be written"));
  EXPECT_EQ(read("kernel") + read("part.h") + read("a.txt"), source + part + "old");
  EXPECT_EQ(run(command + "b.txt && cat a.txt b.txt"), "7\n7\n");
}

TEST_F(CliSources, GetNoOutputThatIsAlsoItsDepfile) {
  write("a.vert", "#version 450\nvoid main() {}\n");
  EXPECT_TRUE(holds(run("sheen-glslc a.vert -MD -MF ./x -o x", 1), "two outputs would be written"));
  EXPECT_EQ(run("ls -A"), "a.vert\n");
}

TEST_F(CliSources, SurviveAReportOfTests) {
  const std::string script = "#!amber\n";
  for (const char* name : {"a.amber", "b.amber", "plain"}) write(name, script);
  for (const std::string words : {"--junit *.amber", "--junit ./plain plain"})
    EXPECT_TRUE(holds(run("sheen test " + words, 1), "will not write a report"));
  EXPECT_EQ(read("a.amber") + read("plain"), script + script);
}

TEST(Sources, AssemblyIsNotMisreadUnderADecimalComma) {
  struct Comma : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
  };
  const std::locale before = std::locale::global(std::locale(std::locale::classic(), new Comma));
  const Result result = compile("a.spvasm", "%float = OpTypeFloat 32\n%x = OpConstant %float 0.125\n");
  std::locale::global(before);
  EXPECT_TRUE(holds(to_string(result.diagnostics.at(0)), "std::locale::global"));
}

}  // namespace
}  // namespace sheen::test

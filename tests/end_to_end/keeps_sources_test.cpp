// No output, report or depfile takes the place of source that was read, however its path is spelled.
#include <locale>

#include "end_to_end/shell.h"

namespace sheen::test {
namespace {

class CliSources : public ShellTest {};

TEST_F(CliSources, AreNotOverwritten) {
  const std::string source = "#version 450\n#include \"part.h\"\n";
  const std::string part = "void main() {}\n";
  write("plain", source);
  write("part.h", part);
  EXPECT_TRUE(holds(run("sheen opt plain --stage vert -o ./plain", 1), "GLSL source that it read"));
  EXPECT_TRUE(holds(run("sheen opt plain --stage vert -o ./part.h", 1), "GLSL source that it read"));
  EXPECT_TRUE(holds(run("sheen reflect plain --stage vert -o ./plain", 1), "will not write a report"));
  EXPECT_TRUE(holds(run("sheen opt plain --stage vert -o a.spv --depfile ./part.h", 2), "a file of its own"));
  EXPECT_EQ(read("plain"), source);
  EXPECT_EQ(read("part.h"), part);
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

// Depfiles, as the real Make and Ninja read them.

#include "end_to_end/shell.h"

namespace sheen::test {
namespace {

class CliDepfile : public ShellTest {
 protected:
  void SetUp() override {
    ShellTest::SetUp();
    write("a.spvasm", "OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450\n");
    run("sheen opt a.spvasm -o a.spv");
    write("Makefile", "include rule\n%.out: ; @:\n");
  }

  static std::string in_ninja(const std::string& name) {
    std::string word;
    for (const char letter : name)
      word.append(std::string_view("$ :").find(letter) != std::string::npos, '$') += letter;
    return word;
  }

  // Each tool has nothing to do until `dependency` changes. The commands get the names from the environment.
  void expect_to_be_understood(const std::string& output, const std::string& dependency, const std::string& command) {
    setenv("OUTPUT", output.c_str(), 1);
    setenv("DEPENDENCY", dependency.c_str(), 1);
    write("build.ninja", "rule shader\n  command = sh command\n  depfile = rule\n  deps = gcc\nbuild " +
                             in_ninja(output) + ": shader\n");
    write("command", command);
    EXPECT_EQ(run(R"(rm -f .ninja_*; touch -t 200001010000 ./"$DEPENDENCY"; ninja -d keepdepfile >/dev/null
                     ask() { MAKEFLAGS= make -rq "$OUTPUT" 2>/dev/null
                             echo $? $(ninja -n -d keepdepfile | grep -c 'no work'); }
                     ask; touch -d tomorrow ./"$DEPENDENCY"; ask)"),
              "0 1\n1 0\n")
        << read("rule");
  }
};

TEST_F(CliDepfile, EachPunctuationMarkIsUnderstoodOrRefused) {
  const std::string refused = "\"&'*;<=>?^`|\t\n";
  for (const char mark : refused + " !#$%()+,-.:@[\\]_{}~") {
    const std::string name = std::string("p") + mark + "q";
    setenv("NAME", name.c_str(), 1);
    write(name + ".spv", read("a.spv"));
    for (const std::string command : {R"(sheen opt "$NAME.spv" -o "$NAME.out" --depfile rule)",
                                      R"(sheen-glslc "$NAME.spv" -o "$NAME.out" -MD -MF rule)"}) {
      if (refused.find(mark) == std::string::npos) {
        expect_to_be_understood(name + ".out", name + ".spv", command);
      } else {
        EXPECT_TRUE(holds(run(command, 1), "Make or Ninja would misread"));
        EXPECT_FALSE(std::filesystem::exists(path(name + ".out")));
      }
    }
  }
}

TEST_F(CliDepfile, SomeMarksAreRefusedOnlyWhereTheyMislead) {
  write("b1", "");
  for (const char* name : {"a(b)", "a:", "a ", "a\\", "a\\#b", "a\\:b", "a\\$b", "b[12]", "~root"}) {
    setenv("NAME", name, 1);
    write(name, read("a.spv"));
    EXPECT_TRUE(holds(run(R"(sheen opt "$NAME" -o out --depfile rule)", 1), "would misread")) << name;
  }
  write("a.comp", "#version 450\n#include \"x=y [1] (2) 3%.h\"\n");
  write("x=y [1] (2) 3%.h", "void main() {}\n");
  expect_to_be_understood("a.out", "x=y [1] (2) 3%.h", "sheen-glslc a.comp -o a.out -MD -MF rule");
}

TEST_F(CliDepfile, AnIncludeThatCannotBeNamedLeavesNoOutputToPassForCurrent) {
  write("a.comp", "#version 450\n#include \"it's.h\"\n");
  write("it's.h", "void main() {}\n");
  EXPECT_TRUE(holds(run("sheen opt a.comp -o a.out --depfile rule", 1), "cannot name it's.h in a depfile"));
  EXPECT_FALSE(std::filesystem::exists(path("a.out")));
  EXPECT_EQ(run("sheen-glslc a.comp -o a.out"), "");
}

TEST_F(CliDepfile, AFolderAboveTheProjectMayHaveAnyName) {
  write("R&D/src/a.spv", read("a.spv"));
  EXPECT_EQ(run(R"(cd 'R&D' && mkdir build && cd build && sheen opt "${PWD%/*}/src/a.spv" -o out --depfile -)"),
            "out: ../src/a.spv\n");
}

}  // namespace
}  // namespace sheen::test

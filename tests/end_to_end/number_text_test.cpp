// The text that `sheen run --in` reads.

#include "end_to_end/shell.h"

namespace sheen::test {
namespace {

class NumberText : public ShellTest {
 protected:
  // Reads the text into an array of `type`, and prints that.
  std::string read_as(const std::string& type, const std::string& text, int status = 0,
                      const std::string& name = "in.txt") const {
    write("s.comp", "#version 450\nlayout(binding = 0) buffer B { " + type + " a[]; };\nvoid main() { a[0] = a[0]; }");
    write(name, text);
    return run("sheen run s.comp --out a=- --in a=" + name, status);
  }
};

TEST_F(NumberText, WhatCouldBeOneNumberOrSeveralIsRefused) {
  const std::array<std::string, 3> cases[] = {
      {"float", "1,5\t2,25\n", "1:1: error: '1,5'"},     {"vec2", "1 2\n3 -2,25\n", "2:3: error: '-2,25'"},
      {"float", "1,5;2,25\n", "1:1: error: '1,5'"},      {"float", "1,5, 2,25\n", "1:1: error: '1,5'"},
      {"float", "7\n1,5\n2,25\n", "2:1: error: '1,5'"},  {"vec4", "1,5\n2,25\n", "1:1: error: '1,5'"},
      {"float", "1.234,5\n", "1:1: error: '1.234,5'"},   {"float", "2\t1,5e-3\n", "1:3: error: '1,5e-3'"},
      {"float", "1,234.5 2\n", "1:1: error: '1,234.5'"}, {"uint", "999\n1,234,567\n", "2:1: error: '1,234,567'"},
      {"uint", "1,000,000\n", "1:1: error: '1,000'"},    {"float", "35;1.200\n", "1:4: error: '1.200'"},
      {"uint", "12 000\n", "1:1: error: '12 000'"},      {"uint", "5\n12 345\n", "2:1: error: '12 345'"},
      {"float", "1 234.5,2\n", "1:1: error: '1 234.5'"}, {"uint", "1 234\t5 678\n", "1:1: error: '1 234'"},
  };
  for (const auto& [type, text, place] : cases)
    EXPECT_TRUE(holds(read_as(type, text, 1), "in.txt:" + place + " is ambiguous"));
}

TEST_F(NumberText, WhatCanOnlyBeSeveralIsRead) {
  const std::array<std::string, 3> cases[] = {
      {"float", "1.5\t2.25 # not 1,5\t2,25\n", "1.5\n2.25\n"},
      {"float", "1.5;2.25\n", "1.5\n2.25\n"},
      {"float", "1, 5\n2, 25\n", "1\n5\n2\n25\n"},
      {"float", "1,5\n2.5,25\n", "1\n5\n2.5\n25\n"},
      {"float", "1,2,3, 4,5,6\n", "1\n2\n3\n4\n5\n6\n"},
      {"float", "1.125;2.5\n", "1.125\n2.5\n"},
      {"float", "\"1.5\",\"2\"\n", "1.5\n2\n"},
      {"vec2", "1,5\n2,25\n", "1 5\n2 25\n"},
      {"uint", "1,5\n2,25\n", "1\n5\n2\n25\n"},
      {"uint", "255,128,255\n", "255\n128\n255\n"},
      {"uint", "100 200\n300 400\n", "100\n200\n300\n400\n"},
  };
  for (const auto& [type, text, values] : cases) EXPECT_EQ(read_as(type, text), values) << text;
}

TEST_F(NumberText, ATableWithTabsIsTextAndHasNoGaps) {
  EXPECT_EQ(read_as("vec2", "1\t2\n3\t4\n", 0, "in.tsv"), "1 2\n3 4\n");
  EXPECT_TRUE(holds(read_as("float", "1\t\t3\n", 1, "in.tsv"), "in.tsv:1:2: error: a value is missing"));
  EXPECT_TRUE(holds(read_as("float", "\"1,5\"\n", 1, "in.csv"), "quotes must hold one number"));
  EXPECT_TRUE(holds(read_as("float", "1;;3\n", 1, "in.csv"), "a value is missing before this semicolon"));
}

}  // namespace
}  // namespace sheen::test

#include "end_to_end/shell.h"

namespace sheen::test {
namespace {

using OutputNames = ShellTest;

TEST_F(OutputNames, NoCommandWritesAModuleToASourceFile) {
  write("a.comp", "#version 450\nvoid main() {}\n");
  write("a.rgen", "#version 460\n#extension GL_EXT_ray_tracing : require\nvoid main() {}\n");
  write("p.json",
        R"({"sheen_pipeline": 1, "recursion_depth": 1, "shaders": {"a": "a.rgen"}, "groups": [{"raygen": "a"}]})");
  write("x.h", "kept");
  run("sheen opt a.comp -o a.spv");
  const std::string refusal = "named like a source or header file";
  for (const std::string command :
       {"opt a.comp", "opt a.spv", "opt a.spv --emit=spvasm", "specialize a.spv", "rt split a.rgen", "rt fuse p.json"})
    EXPECT_TRUE(holds(run("sheen " + command + " -o x.h", 1), refusal)) << command;
  for (const std::string name : {"x.H", "x.spv.h", "x.hpp", "x.c", "x.cpp", "x.inc", "x.inl", "x.mm", "x.rs", "x.hlsl"})
    EXPECT_TRUE(holds(run("sheen opt a.spv -o " + name, 1), refusal)) << name;
  EXPECT_EQ(read("x.h"), "kept");
  run("sheen opt a.spv -o x.h.spv && sheen opt a.spv -o h");
  EXPECT_EQ(files_in("."), "a.comp a.rgen a.spv h p.json x.h x.h.spv ");
}

TEST_F(OutputNames, TheDropInsWriteToAnyName) {
  write("a.comp", "#version 450\nvoid main() {}\n");
  run("sheen-glslc -mfmt=c a.comp -o x.h && sheen-glslc a.comp -o a.spv && sheen-spirv-opt a.spv -o x.inc");
  EXPECT_TRUE(read("x.h").starts_with("{0x07230203"));
  EXPECT_TRUE(read("x.inc").starts_with("\x03\x02\x23\x07"));
}

}  // namespace
}  // namespace sheen::test

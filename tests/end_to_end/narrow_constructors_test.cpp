// The second compilation for storage-only constructors goes unnoticed. Their values are tested in tests/cases.

#include "end_to_end/listing.h"
#include "end_to_end/shell.h"

namespace sheen::test {
namespace {

class CliNarrowConstructors : public ShellTest {
 protected:
  void write_shader(const std::string& rest) const {
    write("a.comp",
          "#version 450\n#extension GL_EXT_shader_16bit_storage : require\n"
          "layout(binding = 0) buffer B { float16_t h, from, to; };\n" +
              rest);
  }
};

TEST_F(CliNarrowConstructors, WarningsIncludesSourcesAndCopiesStayAsTheyAre) {
  write("set.glsl", "#extension GL_EXT_unheard_of : warn\nvoid set() { h = float16_t(3); }\n");
  write_shader("#include \"set.glsl\"\nvoid main() { set(); to = float16_t(from); }\n");
  const std::string warnings = run("sheen opt --front-end=glslang -g a.comp -o a.spv --depfile a.d");
  EXPECT_TRUE(holds(warnings, "set.glsl:1:"));
  EXPECT_EQ(warnings.find("set.glsl:1:"), warnings.rfind("set.glsl:1:"));
  EXPECT_TRUE(holds(read("a.d"), "set.glsl"));
  EXPECT_TRUE(holds(read("a.spv"), read("a.comp")));
  EXPECT_TRUE(holds(read("a.spv"), read("set.glsl")));
  EXPECT_FALSE(holds(read("a.spv"), "#define"));
  const Listing listing(compile_checked("a.spv", read("a.spv"), {.format = Format::SpirvAssembly}));
  ASSERT_EQ(listing.count("OpFConvert"), 1U);
  EXPECT_EQ(listing.definition(listing.find("OpFConvert")[0].operands.at(1)).operands.at(1), "3");
}

TEST_F(CliNarrowConstructors, ArithmeticTypesNeedNoWorkaround) {
  std::string source = "#version 450\n#extension GL_EXT_shader_explicit_arithmetic_types : require\n";
  const std::array<std::string, 7> types{"i8vec2", "u8vec2", "i16vec2", "u16vec2", "f16vec2", "uvec2", "bvec2"};
  std::string body;
  for (const std::string& to : types) {
    source.append("#undef ").append(to).append("\n").append(to).append(" some_").append(to).append(";\n");
    for (const std::string& from : types)
      body.append("some_").append(to).append(" = ").append(to).append("(some_").append(from).append(");\n");
  }
  const Result result = compile("a.comp", source + "void main() {" + body + "}",
                                {.level = Level::Off, .glsl = {.front_end = FrontEnd::Glslang}});
  EXPECT_TRUE(result.ok) << to_string(result.diagnostics.back());
}

TEST_F(CliNarrowConstructors, AnErrorSaysWhereTheWorkaroundCannotApply) {
  write_shader("void main() { h = float16_t(\n#if 1\n3\n#endif\n); }\n");
  EXPECT_TRUE(holds(run("sheen opt --front-end=glslang a.comp -o a.spv", 1), "or simplify this one"));
  write_shader("#if !defined(float16_t)\nvoid main() { h = float16_t(3); }\n#endif\n");
  EXPECT_TRUE(holds(run("sheen opt --front-end=glslang a.comp -o a.spv", 1), "do not use float16_t in #if"));
  write_shader("layout(binding = 1) buffer C { int16_t whole; };\nvoid main() { h = float16_t(whole); }\n");
  EXPECT_TRUE(holds(run("sheen opt --front-end=glslang a.comp -o a.spv", 1), "a.comp:5:"));
}

}  // namespace
}  // namespace sheen::test

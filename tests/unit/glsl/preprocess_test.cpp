#include <gtest/gtest.h>

#include <sstream>

#include "glsl/limits.h"
#include "unit/glsl/own_front_end.h"

namespace sheen::glsl {
namespace {

// The preprocessed text on one line, or else the first message.
std::string expansion_of(const TestSource& source) {
  const Outcome<std::string> outcome = source.preprocessed();
  if (!outcome.product) return summaries_of(outcome.diagnostics).at(0);
  std::istringstream words(*outcome.product);
  std::string line;
  for (std::string word; words >> word;) line += (line.empty() ? "" : " ") + word;
  return line;
}

void expect_expansions(std::initializer_list<std::pair<std::string, std::string>> cases) {
  for (const auto& [source, expected] : cases) EXPECT_EQ(expansion_of({source}), expected) << source.substr(0, 200);
}

TEST(GlslPreprocessor, ExpandsMacrosByTheRulesOfC) {
  expect_expansions({
      {"#define A B + 1\n#define B 2\nA", "2 + 1"},
      {"#define A A B\n#define B A\nA", "A A"},
      {"#define F(x) <x>\nF F(F(1)) F\n(2) F((a, b)) F()", "F < < 1 > > < 2 > < (a, b) > < >"},
      {"#define F(x) <x>\n#define G F\nG(1) F(F)(3)", "< 1 > < F > (3)"},
      {"#define H(x) x(x)\nH(H)", "H(H)"},
      {"#define F (x)\nF", "(x)"},
      {"#define F(a) a * G\n#define G(a) F(a)\nF(2)(9)", "2 * 9 * G"},
      {"#define A 1\n#undef A\nA", "A"},
      {"#define A 1 +  2\n#define A 1 + 2 // the same\nA", "1 + 2"},
  });
}

TEST(GlslPreprocessor, PastesAndQuotes) {
  const std::string paste = "#define X 1\n#define P(a, b) a ## b\n#define Q(a, b) P(a, b)\n";
  expect_expansions({
      {paste + "P(X, X) Q(v, X) P(image, 2D) P(<, <) P(1.0, f)", "XX v1 image2D << 1.0f"},
      {paste + "a P(, b) P(c, ) P(,) P(d e, f g)", "a b c d ef g"},
      {paste + "#define XY 5\nP(X, Y)", "5"},
      {"#define S(x) #x\nS(a  + \"b\")", R"("a + \"b\"")"},
      {paste + "P(+, -)", "4:3 '##' makes '+-', which is not one token"},
  });
}

TEST(GlslPreprocessor, TakesOneGroupOfAConditional) {
  expect_expansions({
      {"#if 0\na\n#elif 1\nb\n#elif 1\nc\n#else\nd\n#endif", "b"},
      {"#if 0\n#if 1\na\n#else\nb\n#endif\nc\n#else\nd\n#endif", "d"},
      {"#define A\n#if defined A && !defined(B) && C == 0\na\n#endif", "a"},
      {"#if 1 + 2 * 3 == 7 && 1 << 4 == 0x10 && 010 == 8 && -7 / 2 == -3 && ~0 < 0\na\n#endif", "a"},
      {"#if 1 || 1 / 0\na\n#elif 1 / 0\n#endif", "a"},
      {"#if (-2147483647 - 1) / -1 < 0\nwraps\n#endif", "wraps"},
      {"#if 0\n/*\n#endif\n*/ it's # not // /*\n#nonsense \"/*\"\n /* c */ #else\na\n#endif", "a"},
      {"#if 0\nx /*\n*/ #else\n#endif\na", "a"},
  });
}

TEST(GlslPreprocessor, ReadsFilesAsEditorsSaveThem) {
  expect_expansions({
      {"\xEF\xBB\xBF#define A 1\r\nA\r__LINE__", "1 3"},
      {"#define A \\\r\n 1\nfl\\\noat A __LINE__", "float 1 4"},
      {"// \\\nhidden\na \\", "a"},
      {"#define A 1 /*\n*/ 2\nA /*/ caf\xC3\xA9 **/ b", "1 2 b"},
  });
}

TEST(GlslPreprocessor, PredefinesWhatGlslcDoes) {
  const std::string macros = "\n__VERSION__ VULKAN GL_ES GL_core_profile GL_EXT_ray_query GL_FRAGMENT_SHADER";
  expect_expansions({
      {"#version 460" + macros, "#version 460 460 100 GL_ES 1 1 1"},
      {"#version 310 es" + macros, "#version 310 es 310 100 1 GL_core_profile GL_EXT_ray_query GL_FRAGMENT_SHADER"},
      {"__VERSION__ __FILE__", "450 \"test.glsl\""},
  });
  EXPECT_EQ(expansion_of({"#pragma shader_stage(compute)\nGL_COMPUTE_SHADER", {}}), "#pragma shader_stage(compute) 1");
}

TEST(GlslPreprocessor, FollowsLineDirectives) {
  expect_expansions({
      {"#line 7 \"a.h\"\n__LINE__ __FILE__\n#line 2 + 1\n__LINE__ __FILE__",
       "#line 7 \"a.h\" 7 \"a.h\" #line 3 3 \"a.h\""},
      {"#version 150\n#line 7 2\n__LINE__ __FILE__", "#version 150 #line 7 2 8 2"},
  });
}

TEST(GlslPreprocessor, TakesDefinitionsFromTheOptions) {
  EXPECT_EQ(expansion_of({"A B(2) C D", {.defines = {"A", "B(x)=x+x", "C=3", "D=4", "C=5"}, .undefines = {"D"}}}),
            "1 2 + 2 5 D");
}

TEST(GlslPreprocessor, NamesEachFault) {
  expect_expansions({
      {"#if 1\n", "1:2 this conditional has no #endif"},
      {"#endif", "1:2 this #endif has no #if"},
      {"#if 1\n#else\n#else\n#endif", "3:2 #else cannot follow #else"},
      {"#if 1 % 0\n#endif", "1:7 division by zero"},
      {"#if 1.5\n#endif", "1:5 '1.5' is not a 32-bit integer, as a directive needs"},
      {"#version 310 es\n#if A\n#endif", "2:5 'A' is not defined, which GLSL ES does not take for 0"},
      {"#defien A", "1:2 there is no directive #defien; did you mean 'define'?"},
      {"#define A 1\n#define A 2", "2:9 the macro 'A' is defined again, differently; #undef it first"},
      {"#define GL_A", "1:9 macro names that begin with GL_ are reserved"},
      {"#define F(a, b)\nF(1)", "2:1 the macro 'F' takes 2 arguments, not 1"},
      {"#define F(a)\nF(1", "2:1 the arguments of 'F' lack a ')'"},
      {"a /* b", "1:3 this comment is never closed"},
      {"#error no  way", "1:2 #error no way"},
      {"a\n#version 450", "2:2 #version must come before everything but comments"},
      {"#version 130", "1:10 Vulkan needs GLSL version 140 or later, or 310 es or later"},
      {"#include <none.h>", "1:10 cannot include 'none.h': no such file; add its folder with -I"},
      {"#extension GL_EXT_ray_querry : require",
       "1:12 the extension GL_EXT_ray_querry is unknown; did you mean 'GL_EXT_ray_query'?"},
  });
}

TEST(GlslPreprocessor, RefusesWhatIsPastItsLimits) {
  std::string doubling = "#define M0\n";
  for (int level = 1; level <= 40; ++level) doubling += formatted("#define M{0} M{1} M{1}\n", level, level - 1);
  const auto nested = [](size_t depth) { return "#define F(x) x\n" + times(depth, "F(") + "1" + times(depth, ")"); };
  expect_expansions({
      {doubling + "M40", "42:1 macros expand to more than the limit of 8000000 tokens"},
      {nested(limits::macro_argument_depth), "1"},
      {nested(limits::macro_argument_depth + 1), "2:513 calls of macros nest deeper than the limit of 256"},
      {"#if " + times(100'000, "("), "1:1005 the expression nests deeper than the limit of 1000"},
      {times(2000, "a"), "1:1 this token is longer than the limit of 1024 characters"},
  });
}

TEST(GlslPreprocessor, NeedsNoStackForLongChains) {
  std::string chain = "#define M0 end\n";
  for (int link = 1; link <= 20'000; ++link) chain += formatted("#define M{} M{}\n", link, link - 1);
  expect_expansions({{chain + "M20000", "end"}, {times(20'000, "#if 1\n") + "a\n" + times(20'000, "#endif\n"), "a"}});
}

}  // namespace
}  // namespace sheen::glsl

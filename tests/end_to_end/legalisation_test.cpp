// The parts of legalisation that inlining and promotion do not settle: stale types, arrays of arrays of descriptors,
// interpolants and interlocks.

#include "end_to_end/listing.h"
#include "end_to_end/shell.h"

namespace sheen::test {
namespace {

// The input is not valid, so only the output is validated.
std::string legalised_module(const std::string& path, const std::string& input, Level level = Level::Speed) {
  const Result result = compile(path, input, {.level = level, .check_passes = true});
  if (!result.ok) throw std::runtime_error(to_string(result.diagnostics.back()));
  compile_checked("out.spv", result.output, {.level = Level::Off});
  return result.output;
}

Listing legalised(const std::string& path, const std::string& input) {
  return Listing(compile_checked("out.spv", legalised_module(path, input),
                                 {.level = Level::Off, .format = Format::SpirvAssembly}));
}

Listing legalised(const ShaderFile& file) { return legalised(file.path, file.text); }

class Unlegalised : public testing::TestWithParam<std::string> {};

INSTANTIATE_TEST_SUITE_P(Legalisation, Unlegalised, testing::ValuesIn(shaders_in("legalisation")), test_name);

TEST_P(Unlegalised, BecomesValidAndComputesTheSame) {
  const ShaderFile file(GetParam());
  for (const Level level : {Level::Speed, Level::Size}) {
    const std::string module = legalised_module(file.path, file.text, level);
    for (const Expectation& expected : file.expectations) {
      const WordDispatch dispatch{file.groups.value(), {file.input, Buffer(expected.output.size())}};
      EXPECT_EQ(run_compute(lavapipe(), module, dispatch)[1], expected.output);
    }
  }
}

TEST(Legalisation, AnArrayOfArraysIsFlattenedRowByRow) {
  const Listing listing = legalised(ShaderFile("legalisation/array_of_texture_arrays_is_flat.spvasm"));
  ASSERT_EQ(listing.count("OpTypeArray"), 1U);
  EXPECT_EQ(listing.find("OpTypeArray")[0].operands.at(1), "%uint_6");
  EXPECT_EQ(listing.find("OpAccessChain").at(0).operands.at(2), "%uint_5");
}

TEST(Legalisation, AFlatIndexIsNonUniformIfAnyOfItsPartsWas) {
  for (const std::string outer : {"2", "", "rows"}) {
    const Listing listing = legalised("a.frag", R"(#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(constant_id = 0) const int rows = 2;
layout(binding = 0) uniform sampler2D tiles[)" + outer +
                                                    R"(][3];
layout(location = 0) flat in int row;
layout(location = 0) out vec4 colour;
void main() { colour = texture(tiles[nonuniformEXT(row)][2], vec2(0)); })");
    const Line chain = listing.find("OpAccessChain").at(0);
    ASSERT_EQ(chain.operands.size(), 3U);
    const Line& sum = listing.definition(chain.operands[2]);
    EXPECT_EQ(sum.operands.at(2), "%uint_2");
    EXPECT_EQ(listing.definition(sum.operands.at(1)).operands.at(2), "%uint_3");
    const std::string sampled = listing.find("OpImageSampleImplicitLod").at(0).operands.at(1);
    EXPECT_EQ(listing.count("OpDecorate", {sampled, "NonUniform"}), 1U);
  }
}

TEST(Legalisation, OpenGlKeepsItsArraysOfArrays) {
  const Listing listing(compile_checked("a.frag", R"(#version 450
layout(binding = 0) uniform sampler2D tiles[2][3];
layout(location = 0) out vec4 colour;
void main() { colour = texture(tiles[1][2], vec2(0)); })",
                                        {.format = Format::SpirvAssembly, .target_env = "opengl"}));
  EXPECT_EQ(listing.count("OpTypeArray"), 2U);
}

class HlslInterpolant : public ShellTest {};

TEST_F(HlslInterpolant, AnIndexedCopyBecomesAnIndexedInput) {
  const ShaderFile file("hlsl/interpolant_is_traced_through_indexed_copy.frag.hlsl");
  run(SHEEN_GLSLANG " -D -V -Od -e main -o raw.spv '" + file.path + "'");
  const Listing listing = legalised("raw.spv", read("raw.spv"));
  ASSERT_EQ(listing.count("OpExtInst"), 1U);
  const Line& input = listing.root_of(listing.find("OpExtInst")[0].operands.at(3));
  EXPECT_EQ(listing.count("OpDecorate", {input.result, "Location", "0"}), 1U);
}

// The brackets, stores, kills and the heads of constructs, in order.
std::string outline_of(const Listing& listing) {
  const std::map<std::string, std::string> words{{"OpBeginInvocationInterlockEXT", "begin"},
                                                 {"OpEndInvocationInterlockEXT", "end"},
                                                 {"OpStore", "store"},
                                                 {"OpKill", "kill"},
                                                 {"OpSelectionMerge", "if"},
                                                 {"OpLoopMerge", "loop"},
                                                 {"OpFunctionCall", "call"},
                                                 {"OpReturn", "return"}};
  std::string outline;
  for (const Line& line : listing.lines()) {
    if (words.contains(line.op)) outline += (outline.empty() ? "" : " ") + words.at(line.op);
  }
  return outline;
}

std::string interlock_outline(const std::string& functions) {
  return outline_of(legalised("a.sir", R"(sir 1
Capability Shader
Capability FragmentShaderPixelInterlockEXT
Extension "SPV_EXT_fragment_shader_interlock"
MemoryModel Logical, GLSL450
EntryPoint Fragment, @main, "main", @n, @out
ExecutionMode @main, OriginUpperLeft
ExecutionMode @main, PixelInterlockOrderedEXT
@n: ptr<Input, u32> = Variable [Location 0] [Flat]
@out: ptr<Output, u32> = Variable [Location 0]
)" + functions));
}

const std::string bracketed_store = "BeginInvocationInterlockEXT\nStore @out, 1u\nEndInvocationInterlockEXT\n";

std::string main_with(const std::string& code) {
  return "fn @main() {\n%n: u32 = Load @n\n%c: bool = IEqual %n, 7u\n" + code + "}\n";
}

TEST(Legalisation, InterlocksInARowBecomeOne) {
  const Listing listing = legalised(ShaderFile("legalisation/interlock_is_entered_once.spvasm"));
  EXPECT_EQ(outline_of(listing), "begin store end return");
  const auto place = [&](const char* op) { return std::ranges::find(listing.lines(), op, &Line::op); };
  EXPECT_LT(place("OpBeginInvocationInterlockEXT"), place("OpLoad"));
}

TEST(Legalisation, InterlocksLeaveBranchesAndLoops) {
  EXPECT_EQ(interlock_outline(main_with("if %c {\n" + bracketed_store + "}\n")), "begin if store end return");
  EXPECT_EQ(interlock_outline(main_with("loop {\n" + bracketed_store + "exit unless %c\ncontinue\n}\n")),
            "begin store loop end return");  // the loop's header holds the store
}

TEST(Legalisation, InterlocksLeaveFunctionsThatStay) {
  EXPECT_EQ(interlock_outline("fn @f() [control DontInline] {\n" + bracketed_store + "}\n" +
                              main_with("FunctionCall @f\nFunctionCall @f\n")),
            "store return begin call call end return");
}

TEST(Legalisation, EveryWayOutOfAnInterlockEndsIt) {
  EXPECT_EQ(interlock_outline(main_with(bracketed_store + "if %c {\nreturn\n}\n" + bracketed_store)),
            "begin if store if store end return");  // the first is the scope that the return leaves
  EXPECT_EQ(interlock_outline(main_with(bracketed_store + "if %c {\nKill\n}\n" + bracketed_store)),
            "begin store if end kill store end return");
}

TEST(Legalisation, OnePairOfBracketsStaysWhereItIs) {
  EXPECT_EQ(interlock_outline(main_with("if %c {\nKill\n}\n" + bracketed_store + "Store @out, 2u\n")),
            "if kill begin store end store return");
}

}  // namespace
}  // namespace sheen::test

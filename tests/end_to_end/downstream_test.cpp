// What drivers and SPIRV-Cross need of the output. Each shader in tests/downstream says why.

#include "end_to_end/listing.h"
#include "end_to_end/shell.h"

namespace sheen::test {
namespace {

std::string downstream_path(const std::string& name) { return SHEEN_TESTS_DIR "/downstream/" + name; }

// How many instructions with this op come before the first with the other.
ptrdiff_t count_before(const Listing& listing, const std::string& op, const std::string& end) {
  const std::vector<Line>& lines = listing.lines();
  return std::ranges::count(lines.begin(), std::ranges::find(lines, end, &Line::op), op, &Line::op);
}

size_t deepest_nesting(const Listing& listing) {
  std::vector<std::string> open_merges;
  size_t deepest = 0;
  for (const Line& line : listing.lines()) {
    if (line.op == "OpSelectionMerge" || line.op == "OpLoopMerge") open_merges.push_back(line.operands.at(0));
    if (!open_merges.empty() && line.result == open_merges.back()) open_merges.pop_back();
    deepest = std::max(deepest, open_merges.size());
  }
  return deepest;
}

class Downstream : public testing::TestWithParam<Level> {
 protected:
  static Listing optimised(const std::string& name, FrontEnd front_end = FrontEnd::Automatic) {
    const std::string path = downstream_path(name);
    Options options{.level = GetParam(), .format = Format::SpirvAssembly};
    options.glsl.front_end = front_end;
    return Listing(compile_checked(path, read_file(path), options));
  }
};

INSTANTIATE_TEST_SUITE_P(Levels, Downstream, testing::Values(Level::Speed, Level::Size));

TEST_P(Downstream, CheapValuesStayInTheirLoop) {
  const Listing listing = optimised("cheap_values_stay_in_their_loop.comp");
  EXPECT_EQ(listing.count("OpLoopMerge"), 1);
  EXPECT_EQ(count_before(listing, "OpFAdd", "OpLoopMerge"), 0);
}

TEST_P(Downstream, RareWorkStaysInItsArms) {
  const Listing listing = optimised("rare_work_stays_in_its_arms.comp");
  EXPECT_EQ(listing.count("OpFMul"), 6);
  EXPECT_EQ(count_before(listing, "OpFMul", "OpSelectionMerge"), 0);
}

// How often an expression with one product is computed, if an arm needs it and so does the code that many steps later.
size_t copies_at_distance(const std::string& expression, int steps) {
  std::string source = R"(#version 450
layout(binding = 0) buffer B { float data[]; };
layout(binding = 1) uniform sampler1D ramp;
void main() {
  float x = data[gl_GlobalInvocationID.x], y = x;
  if (x > 0) data[0] = )";
  source += expression + ";";
  for (int step = 0; step < steps; ++step) source += "y = sin(y);";
  source += "data[1] = y + " + expression + "; }";
  return Listing(compile_checked("a.comp", source, {.format = Format::SpirvAssembly})).count("OpFMul");
}

TEST(DownstreamDistance, OnlyACheapFloatIsComputedAgainInsteadOfHeldForLong) {
  EXPECT_EQ(copies_at_distance("x * 3", 10), 1);
  EXPECT_EQ(copies_at_distance("x * 3", 100), 2);
  EXPECT_EQ(copies_at_distance("textureLod(ramp, x * 3, 0).x", 100), 1);
  EXPECT_EQ(copies_at_distance("exp(log(x * 3) + 2)", 100), 1);
}

TEST_P(Downstream, UniformBranchIsNotFlattened) {
  const Listing listing = optimised("uniform_branch_is_not_flattened.comp");
  EXPECT_EQ(listing.count("OpSelectionMerge"), 2);
  EXPECT_EQ(count_before(listing, "OpVectorTimesScalar", "OpSelectionMerge"), 0);
}

TEST_P(Downstream, EarlyReturnKeepsTheTripCountInSight) {
  const Listing listing = optimised("early_return_keeps_trip_count.comp");
  EXPECT_EQ(listing.count("OpLoopMerge"), 1);
  EXPECT_EQ(listing.count("OpSwitch"), 0);
}

// Each inlined call nests what follows its returns, the next call included.
TEST(DownstreamDepth, EarlyReturnsInAChainOfCallsKeepWithinTheLimitOnNesting) {
  constexpr int calls = 150;
  std::string source = "#version 450\nlayout(binding = 0) buffer B { uint data[]; };\nuint f0(uint x) { return x; }\n";
  for (int callee = 0; callee < calls; ++callee) {
    source += "uint f" + std::to_string(callee + 1) + "(uint x) {";
    for (int exit = 0; exit < 7; ++exit) source += "if (x == 0u) return 1u; x = data[x];";
    source += "x = f" + std::to_string(callee) + "(x); data[x] = 1u; return x; }\n";
  }
  source += "void main() { while (data[0] > 0u) data[0] = f" + std::to_string(calls) + "(data[1]); }";
  const Result result = compile("a.comp", source, {.format = Format::SpirvAssembly});
  ASSERT_TRUE(result.ok);
  const size_t depth = deepest_nesting(Listing(result.output));
  EXPECT_GT(depth, calls);
  EXPECT_LE(depth, 1023);
}

TEST_P(Downstream, ShiftsStayPortable) {
  const Listing listing = optimised("shifts_stay_portable.frag");
  EXPECT_EQ(listing.count("OpBitwiseAnd"), 3);
  for (const Line& line : listing.lines()) EXPECT_FALSE(line.op.starts_with("OpBitField")) << line.op;
}

// Sheen's front end extracts the side in a specialisation constant, and glslang in the function.
TEST_P(Downstream, CodeTakesTheWorkgroupSizeFromItsVector) {
  for (const FrontEnd front_end : {FrontEnd::Sheen, FrontEnd::Glslang}) {
    const Listing listing = optimised("workgroup_size_cross_compiles.comp", front_end);
    const std::vector<Line> steps = listing.find("OpIAdd");
    ASSERT_EQ(steps.size(), 1);
    const Line& side = listing.definition(steps[0].operands.at(2));
    ASSERT_NE(side.op, "OpSpecConstant");
    const std::string& vector = side.operands.at(side.operands.size() - 2);
    EXPECT_EQ(listing.count("OpDecorate", {vector, "BuiltIn", "WorkgroupSize"}), 1);
  }
}

using DownstreamDropIn = ShellTest;

TEST_F(DownstreamDropIn, NamedPassesKeepSimpleLoops) {
  write("a.frag", read_file(downstream_path("named_passes_keep_simple_loops.frag")));
  run("sheen-glslc a.frag -o in.spv && sheen-spirv-opt --eliminate-dead-branches --eliminate-dead-functions "
      "--scalar-replacement --convert-local-access-chains --eliminate-local-single-block "
      "--eliminate-local-single-store --simplify-instructions --eliminate-dead-code-aggressive --vector-dce "
      "--eliminate-dead-inserts --if-conversion --redundancy-elimination --cfg-cleanup in.spv -o out.spv");
  const Listing listing(assembly_of("out.spv"));
  EXPECT_EQ(listing.count("OpPhi"), 0);
  const Line* line = &listing.definition(listing.find("OpLoopMerge").at(0).operands.at(1));
  std::string continue_block;
  while (line->op != "OpBranch") continue_block += (++line)->op + " ";
  EXPECT_EQ(continue_block, "OpLoad OpIAdd OpStore OpBranch ");
}

}  // namespace
}  // namespace sheen::test

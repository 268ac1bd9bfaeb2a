// Every shader in tests/cases and tests/valid, and the properties that some of them state.

#include <gtest/gtest.h>

#include "end_to_end/listing.h"
#include "end_to_end/shader_file.h"
#include "execute/interpreter/cpu_device.h"

namespace sheen::test {
namespace {

struct Setting {
  const char* flags;
  Level level;
  bool exact_float = false;
};

constexpr auto every_setting = std::to_array<Setting>({
    {"-O0", Level::Off},
    {"-O", Level::Speed},
    {"-Os", Level::Size},
    {"-O --exact-float", Level::Speed, true},
});

// Calls `check` with the options for each of the file's targets at each setting.
template <class Check>
void for_each_setting(const ShaderFile& file, Check check) {
  for (const std::string& target : file.targets) {
    for (const Setting& setting : every_setting) {
      SCOPED_TRACE(setting.flags + (" " + target));
      check(Options{.level = setting.level, .target_env = target, .exact_float = setting.exact_float});
    }
  }
}

template <class Check>
void for_each_listing(const std::string& name, Check check) {
  const ShaderFile file(name);
  for_each_setting(file, [&](Options options) {
    options.format = Format::SpirvAssembly;
    check(Listing(file.compile(options)), options.level);
  });
}

class Case : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(Cases, Case, testing::ValuesIn(shaders_in("cases")), test_name);

TEST_P(Case, GivesTheStatedOutput) {
  const ShaderFile file(GetParam());
  if (!file.groups) {
    ASSERT_TRUE(file.launches_rays || file.expectations.empty()) << "an Output line needs a Dispatch line";
    GTEST_SKIP() << "only compute shaders are executed";
  }
  ASSERT_FALSE(file.expectations.empty()) << "a Dispatch line needs an Output line";
  constexpr size_t margin = 16;  // words that must stay zero
  Buffer input = file.input;
  input.resize(input.size() + margin);
  for_each_setting(file, [&](const Options& options) {
    const std::string module = file.compile(options);
    for (Expectation expected : file.expectations) {
      expected.output.resize(expected.output.size() + margin);
      const WordDispatch dispatch{*file.groups, {input, Buffer(expected.output.size())}, expected.constants};
      EXPECT_EQ(run_compute(lavapipe(), module, dispatch)[1], expected.output) << expected.line;
      EXPECT_EQ(run_compute(*run::make_cpu_device(), module, dispatch)[1], expected.output) << "cpu: " << expected.line;
    }
  });
}

class AnyShader : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(Cases, AnyShader, testing::ValuesIn(shaders_in("cases")), test_name);
INSTANTIATE_TEST_SUITE_P(Valid, AnyShader, testing::ValuesIn(shaders_in("valid")), test_name);

TEST_P(AnyShader, StaysValidWithAndWithoutDebugInformation) {
  const ShaderFile file(GetParam());
  for_each_setting(file, [&](Options options) {
    EXPECT_NO_THROW(file.compile(options));
    options.glsl.debug_info = true;
    EXPECT_NO_THROW(file.compile(options)) << "with -g";
    options.strip_debug = true;
    EXPECT_NO_THROW(file.compile(options)) << "with -g --strip-debug";
  });
}

TEST_P(AnyShader, RoundTripsThroughSir) {
  const ShaderFile file(GetParam());
  for (const bool debug_info : {false, true}) {
    for (const Level level : {Level::Off, Level::Speed}) {
      Options options{.level = level, .format = Format::Sir, .target_env = file.targets.front()};
      options.glsl.debug_info = debug_info;
      const std::string text = file.compile(options);
      options.level = Level::Off;
      options.layout.scalar_block = file.scalar_layout;
      EXPECT_EQ(compile_checked("printed.sir", text, options), text);
    }
  }
}

TEST_P(AnyShader, ReadsTheSameInEitherByteOrderAndAtAnyAlignment) {
  const ShaderFile file(GetParam());
  const std::string module = file.compile({.level = Level::Off});
  std::string swapped = module;
  for (auto word = swapped.begin(); word != swapped.end(); word += 4) std::reverse(word, word + 4);
  const Result expected = compile("module.spv", module);
  ASSERT_TRUE(expected.ok);
  EXPECT_TRUE(compile("module.spv", swapped).output == expected.output);
  EXPECT_TRUE(compile("module.spv", std::string_view(" " + module).substr(1)).output == expected.output);
}

void expect_each_decorated_once(const Listing& listing, const std::string& op, const std::string& decoration) {
  const std::vector<Line> lines = listing.find(op);
  EXPECT_FALSE(lines.empty()) << op;
  for (const Line& line : lines) EXPECT_EQ(listing.count("OpDecorate", {line.result, decoration}), 1) << op;
}

TEST(Property, AccessChainsHaveTheStorageClassOfTheirVariable) {
  for_each_listing("cases/global_used_only_by_main_nested_chains.comp", [](const Listing& listing, Level level) {
    const std::vector<Line> chains = listing.find("OpAccessChain");
    ASSERT_FALSE(chains.empty());
    size_t private_chains = 0;
    for (const Line& chain : chains) {
      const std::string& storage_class = listing.definition(chain.operands[0]).operands.at(0);
      EXPECT_EQ(storage_class, listing.root_of(chain.result).operands.at(1)) << chain.result;
      private_chains += storage_class == "Private";
    }
    EXPECT_EQ(private_chains > 0, level == Level::Off);
  });
}

TEST(Property, NonUniformStaysOnEverySampledImage) {
  for_each_listing("cases/nonuniform_survives_inlining_and_cse.frag", [](const Listing& listing, Level level) {
    const std::vector<Line> samples = listing.find("OpImageSampleImplicitLod");
    // Two of the three share one instruction while `layer` stays out of line.
    EXPECT_GE(samples.size(), level == Level::Speed ? 3 : 2);
    EXPECT_LE(samples.size(), 3);
    for (const Line& sample : samples) EXPECT_EQ(listing.count("OpDecorate", {sample.operands.at(1), "NonUniform"}), 1);
    EXPECT_EQ(listing.count("OpCapability", {"ShaderNonUniform"}), 1);
    EXPECT_EQ(listing.count("OpCapability", {"SampledImageArrayNonUniformIndexing"}), 1);
  });
}

TEST(Property, PreciseArithmeticKeepsNoContraction) {
  for_each_listing("cases/precise_sum_of_products_is_not_factored.comp", [](const Listing& listing, Level /*level*/) {
    for (const char* op : {"OpFAdd", "OpFSub", "OpFMul"}) expect_each_decorated_once(listing, op, "NoContraction");
    EXPECT_EQ(listing.count("OpFMul"), 2);
  });
}

TEST(Property, MediumpArithmeticIsDecoratedExactlyOnce) {
  for_each_listing("cases/unrolled_loop_keeps_mediump_once.comp", [](const Listing& listing, Level /*level*/) {
    for (const char* op : {"OpFAdd", "OpFMul"}) expect_each_decorated_once(listing, op, "RelaxedPrecision");
  });
}

// The continue block uses a value of the loop's body, and has a phi of its own.
TEST(Lesson, PhisAreResolvedWithTheControlFlowAndSsaIsRepairedAfterwards) {
  const ShaderFile file("cases/phi_through_continue_block.spvasm");
  const std::string text = file.compile({.level = Level::Off, .format = Format::Sir});
  // Parsing verifies that every use sees its definition.
  const std::string module = compile_checked("read.sir", text, {.level = Level::Off});
  const Buffer& expected = file.expectations.at(0).output;
  EXPECT_EQ(run_compute(lavapipe(), module, {.buffers = {file.input, Buffer(expected.size())}})[1], expected);
}

// The instruction that `value` is taken or converted from; for a load, the name of the variable.
std::string origin_of(const Listing& listing, const std::string& value) {
  const Line* line = &listing.definition(value);
  while (line->op == "OpCompositeExtract" || line->op == "OpBitcast") line = &listing.definition(line->operands.at(1));
  return line->op == "OpLoad" ? listing.root_of(line->operands.at(1)).result : line->op;
}

TEST(Lesson, EachMemoryIntrinsicIsBuiltOnceAndItsRealResultIsUsed) {
  for_each_listing("valid/memory_intrinsics.comp", [](const Listing& listing, Level level) {
    const std::vector<std::string> valued{"OpAtomicIIncrement", "OpAtomicLoad",     "OpImageRead",
                                          "OpAtomicIAdd",       "OpImageQuerySize", "OpImageQuerySamples"};
    for (const std::string& op : valued) EXPECT_EQ(listing.count(op), 1) << op;
    for (const char* op : {"OpImageWrite", "OpControlBarrier", "OpMemoryBarrier"})
      EXPECT_EQ(listing.count(op), 1) << op;
    for (const char* buffer : {"%fixed_source", "%indexed_source"}) {
      const auto reads_it = [&](const Line& load) { return origin_of(listing, load.result) == buffer; };
      EXPECT_EQ(std::ranges::count_if(listing.find("OpLoad"), reads_it), 1) << buffer;
    }
    if (level == Level::Off) return;  // the results are still behind calls

    std::vector<std::string> stored;
    for (const Line& store : listing.find("OpStore")) stored.push_back(origin_of(listing, store.operands.at(1)));
    std::vector<std::string> expected = valued;
    expected.insert(expected.end(), {"%fixed_source", "%indexed_source"});
    EXPECT_EQ(stored, expected);
  });
}

TEST(Property, DebugPrintfIsAnEffect) {
  const ShaderFile file("valid/debug_printf.comp");
  const Listing listing(file.compile({.format = Format::SpirvAssembly, .strip_debug = true}));
  EXPECT_EQ(listing.count("OpExtInstImport", {"\"NonSemantic.DebugPrintf\""}), 1);
  EXPECT_EQ(listing.count("OpExtInst", {"%void"}), 2);
}

}  // namespace
}  // namespace sheen::test

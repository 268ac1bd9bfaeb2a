// What an HLSL front end leaves illegal becomes valid, or is refused with the name of the variable.

#include "end_to_end/lavapipe.h"
#include "end_to_end/listing.h"
#include "end_to_end/shell.h"

namespace sheen::test {
namespace {

class Hlsl : public ShellTest, public testing::WithParamInterface<std::string> {
 protected:
  // glslang runs no optimiser with -Od, and so does not legalise.
  std::string front_end() const {
    run(SHEEN_GLSLANG " -D -V -Od -e main -o raw.spv '" + file.path + "'");
    return read("raw.spv");
  }

  // The rest of the line that starts with `key`, or nothing.
  std::string stated(const std::string& key) const {
    if (!file.text.starts_with(key)) return "";
    return file.text.substr(key.size(), file.text.find('\n') - key.size());
  }

  const ShaderFile file{GetParam()};
};

class RefusedHlsl : public Hlsl {};

INSTANTIATE_TEST_SUITE_P(Legalisation, Hlsl, testing::ValuesIn(shaders_in("hlsl")), test_name);
INSTANTIATE_TEST_SUITE_P(Legalisation, RefusedHlsl, testing::ValuesIn(shaders_in("hlsl/refused")), test_name);

// The texture and the sampler of each sample, in order.
std::string sampled_descriptors(const Listing& listing) {
  std::string names;
  for (const Line& pair : listing.find("OpSampledImage")) {
    for (const size_t operand : {1, 2}) {
      const Line& load = listing.definition(pair.operands.at(operand));
      names += " " + listing.root_of(load.operands.at(1)).result.substr(1);
    }
  }
  return names;
}

// Equal pairs may share one instruction.
std::string without_repeats(const std::string& pairs) {
  std::istringstream words(pairs);
  std::string result;
  for (std::string texture, sampler; words >> texture >> sampler;) {
    const std::string pair = std::string(" ").append(texture).append(" ").append(sampler);
    if (result.find(pair) == std::string::npos) result += pair;
  }
  return result;
}

TEST_P(Hlsl, IsIllegalBeforeAndValidAfter) {
  const std::string module = front_end();
  const Result before = compile("raw.spv", module, {.level = Level::Off, .validate = true});
  EXPECT_FALSE(before.ok) << "it is legal already";
  for (const Level level : {Level::Speed, Level::Size}) {
    const Listing listing(compile_checked("raw.spv", module, {.level = level, .format = Format::SpirvAssembly}));
    if (const std::string uses = stated("// Uses:"); !uses.empty()) {
      EXPECT_EQ(without_repeats(sampled_descriptors(listing)), without_repeats(uses));
    }
    for (const Expectation& expected : file.expectations) {
      const WordDispatch dispatch{file.groups.value(), {file.input, Buffer(expected.output.size())}};
      EXPECT_EQ(run_compute(lavapipe(), compile_checked("raw.spv", module, {.level = level}), dispatch)[1],
                expected.output);
    }
  }
}

TEST_P(RefusedHlsl, GetsAnErrorThatNamesTheVariable) {
  const std::string module = front_end();
  const std::string name = stated("// Error: ");
  ASSERT_FALSE(name.empty());
  for (const Level level : {Level::Speed, Level::Size}) {
    const Result result = compile("raw.spv", module, {.level = level, .check_passes = true});
    ASSERT_FALSE(result.ok);
    EXPECT_TRUE(holds(result.diagnostics.back().message, name));
  }
}

}  // namespace
}  // namespace sheen::test

// --canonicalize-ids, --relax-float-ops, --convert-relaxed-to-half and --graphics-robust-access.

#include <bit>
#include <set>

#include "end_to_end/shell.h"
#include "execute/interpreter/cpu_device.h"
#include "sheen/optimizer.hpp"
#include "spirv/binary.h"

namespace sheen::test {
namespace {

Buffer module_from(const std::string& source, Level level = Level::Off) {
  return words_in(compile_checked("a.comp", source, {.level = level}));
}

// Validates the output, and throws the message of any error.
Buffer after_flags(const Buffer& module, const std::vector<std::string>& flags) {
  Optimizer optimizer(SPV_ENV_UNIVERSAL_1_6);
  optimizer.SetMessageConsumer([](auto, auto, auto, const char* message) { throw std::runtime_error(message); });
  optimizer.RegisterPassesFromFlags(flags);
  ValidatorOptions validator;
  validator.SetSkipBlockLayout(true);
  Buffer output;
  optimizer.Run(module.data(), module.size(), &output, validator, false);
  return output;
}

std::string text_of(const Buffer& module) {
  return compile_checked("a.spv", std::string(bytes_in(module)), {.level = Level::Off, .format = Format::Sir});
}

// The interpreter throws at an access that is out of bounds.
std::vector<Buffer> interpreted(const Buffer& module, const WordDispatch& dispatch) {
  return run_compute(*run::make_cpu_device(), std::string(bytes_in(module)), dispatch);
}

Buffer bits_of_floats(const std::vector<float>& values) {
  Buffer words;
  for (const float value : values) words.push_back(std::bit_cast<uint32_t>(value));
  return words;
}

std::vector<Buffer> instructions_of(const Buffer& module) {
  std::vector<Buffer> instructions;
  Binary binary(module);
  for (uint32_t offset = header_words; offset < binary.size(); offset = binary.at(offset).end())
    instructions.emplace_back(module.begin() + offset, module.begin() + binary.at(offset).end());
  return instructions;
}

class EngineFlags : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(Cases, EngineFlags, testing::ValuesIn(shaders_in("cases")), test_name);
INSTANTIATE_TEST_SUITE_P(Valid, EngineFlags, testing::ValuesIn(shaders_in("valid")), test_name);

TEST_P(EngineFlags, LeaveTheModuleValid) {
  const ShaderFile file(GetParam());
  Options options{.target_env = file.targets.front(), .glsl = {.debug_info = true}};
  const Buffer module = words_in(file.compile(options));
  // Reading forgets the ids, so any difference comes from a literal that was taken for one, or the reverse.
  EXPECT_EQ(after_flags(after_flags(module, {"--canonicalize-ids"}), {"--compact-ids"}),
            after_flags(after_flags(module, {"--compact-ids"}), {"--compact-ids"}));

  options.passes = {"promote-variables", "relax-floats", "relaxed-to-half", "simplify"};
  file.compile(options);
  options.passes = {"clamp-indices"};
  try {
    file.compile(options);
  } catch (const std::exception& error) {
    EXPECT_TRUE(holds(error.what(), "cannot keep accesses in bounds"));
  }
}

TEST(CanonicalIds, KeepTheLiteralsOfOlderDebugInformation) {
  const Buffer module = words_in(ShaderFile("modules/older_debug_information_is_accepted.spvasm").compile({}));
  EXPECT_EQ(text_of(after_flags(module, {"--canonicalize-ids"})), text_of(after_flags(module, {"--compact-ids"})));
}

TEST(CanonicalIds, AreMostlyTheSameInASimilarModule) {
  const auto variant = [](const std::string& start) {
    return module_from(R"(#version 450
layout(binding = 0) buffer A { vec4 a[]; };
layout(binding = 1) buffer B { uint b[]; };
void main() {)" + start + R"(
  vec4 v = a[gl_GlobalInvocationID.x];
  for (int i = 0; i < a.length(); ++i) v = normalize(v * a[i] + sin(v.wzyx)) / max(dot(v, a[1]), 0.5);
  a[0] = v.x > 0.0 ? exp(v) : floor(v * 3.0);
})",
                       Level::Speed);
  };
  const auto percent_shared = [&](const std::string& flag) {
    const std::vector<Buffer> plain = instructions_of(after_flags(variant(""), {flag, "--strip-debug"}));
    const std::vector<Buffer> edited = instructions_of(after_flags(variant("b[7] ^= 9;"), {flag, "--strip-debug"}));
    const std::set<Buffer> known(edited.begin(), edited.end());
    return std::ranges::count_if(plain, [&](const Buffer& one) { return known.contains(one); }) * 100 /
           std::ssize(plain);
  };
  EXPECT_GT(percent_shared("--canonicalize-ids"), 90);
  EXPECT_LT(percent_shared("--compact-ids"), 30);

  const Buffer once = after_flags(variant(""), {"--canonicalize-ids", "--strip-debug"});
  EXPECT_EQ(after_flags(after_flags(variant(""), {"--canonicalize-ids"}), {"--strip-debug", "--canonicalize-ids"}),
            once);
  EXPECT_EQ(after_flags(variant(""), {"--canonicalize-ids", "--compact-ids"}),
            after_flags(variant(""), {"--compact-ids"}));
}

constexpr const char* mixed_precision = R"(#version 310 es
layout(std430, binding = 0) buffer Data { highp float x[8]; };
void main() {
  mediump float a = x[0], b = x[1];
  highp float c = x[0], d = x[1];
  x[2] = a + b;
  x[3] = c + d;
  mediump float sum = 0.0;
  for (int i = 0; i < int(x[7]); ++i) sum += a * 0.25 + b;
  x[4] = sum;
  mediump mat2 turn = mat2(a, b, -b, a);
  x[5] = (turn * turn * vec2(b, a)).y;
  x[6] = b * 1e30 + x[6];
})";

TEST(RelaxedToHalf, RoundsOnlyWhatIsRelaxed) {
  const WordDispatch dispatch{.buffers = {bits_of_floats({2, 0x1p-12F, 0, 0, 0, 0, 0, 3})}};
  for (const Level level : {Level::Off, Level::Speed}) {
    const Buffer halved = after_flags(module_from(mixed_precision, level), {"--convert-relaxed-to-half"});
    EXPECT_EQ(interpreted(halved, dispatch)[0],
              bits_of_floats({2, 0x1p-12F, 2, 2 + 0x1p-12F, 1.5, 8, 0x1p-12F * 1e30F, 3}));
    EXPECT_FALSE(holds(text_of(halved), "RelaxedPrecision"));
    EXPECT_EQ(static_cast<bool>(holds(text_of(halved), ": f16 = 0f16")), level == Level::Speed) << text_of(halved);
  }
}

TEST(RelaxedToHalf, RoundsEverythingAfterRelaxFloatOps) {
  const WordDispatch dispatch{.buffers = {bits_of_floats({2, 0x1p-12F, 0, 0, 0, 0, 0, 3})}};
  const Buffer module = module_from(mixed_precision);
  EXPECT_EQ(interpreted(after_flags(module, {"--relax-float-ops"}), dispatch), interpreted(module, dispatch));
  const Buffer halved = after_flags(module, {"--relax-float-ops", "--convert-relaxed-to-half"});
  EXPECT_EQ(interpreted(halved, dispatch)[0][3], std::bit_cast<uint32_t>(2.0F));
}

TEST(RelaxedToHalf, SparesASpecialisationConstantWhoseDefaultIsTooLarge) {
  const Buffer module = module_from(R"(#version 450
layout(constant_id = 0) const float far = 1e6;
layout(binding = 0) buffer A { float x; };
void main() { x *= far; })");
  const Buffer halved = after_flags(module, {"--relax-float-ops", "--convert-relaxed-to-half"});
  EXPECT_EQ(interpreted(halved, WordDispatch{.buffers = {bits_of_floats({2})}})[0], bits_of_floats({2e6F}));
}

TEST(RelaxedToHalf, AsksNothingOfTheDeviceIfNothingIsRelaxed) {
  const Buffer module =
      module_from("#version 450\nlayout(binding = 0) buffer A { float x; };\nvoid main() { x *= x; }");
  EXPECT_FALSE(holds(text_of(after_flags(module, {"--convert-relaxed-to-half"})), "Float16"));
}

TEST(RobustAccess, ClampsEachIndexToTheNearestElement) {
  const Buffer module = module_from(R"(#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(constant_id = 0) const int COUNT = 2;
layout(binding = 0) buffer A { int i; uint head; uvec2 tail[]; };
layout(binding = 1) buffer B { uint got[7]; };
shared uint sized_later[COUNT];
void main() {
  uint table[3] = uint[](10, 11, 12);
  for (int k = 0; k < COUNT; ++k) sized_later[k] = 20 + k;
  got[0] = table[i];
  got[1] = sized_later[i];
  got[2] = tail[i][i];
  got[3] = (uvec3(30, 31, 32) + head)[i];
  got[4] = table[int16_t(i)];
  got[5] = tail[1000].x;
  got[i * 8 + 6] += 100;
})");
  const Buffer robust = after_flags(module, {"--graphics-robust-access"});
  const auto with_index = [](int index) {
    return WordDispatch{.buffers = {{static_cast<uint32_t>(index), 0, 1, 2, 3, 4, 5, 6}, Buffer(7)},
                        .constants = {{0, 4}}};
  };
  EXPECT_ANY_THROW(interpreted(module, with_index(9)));
  for (const Buffer& candidate : {robust, after_flags(robust, {"-O"})}) {
    EXPECT_EQ(interpreted(candidate, with_index(1))[1], (Buffer{11, 21, 4, 31, 11, 5, 100}));
    EXPECT_EQ(interpreted(candidate, with_index(9))[1], (Buffer{12, 23, 6, 32, 12, 5, 100}));
    EXPECT_EQ(interpreted(candidate, with_index(-9))[1], (Buffer{110, 20, 1, 30, 10, 5, 0}));
  }
}

TEST(RobustAccess, RefusesWhatHasNoBounds) {
  for (const auto& [code, cause] : std::initializer_list<std::pair<std::string, std::string>>{
           {"layout(binding = 0) buffer A { int x; } a[]; void main() { a[gl_LocalInvocationIndex].x = 1; }",
            "no size"},
           {"layout(buffer_reference) buffer A { int x; }; layout(push_constant) uniform P { A a; }; "
            "void main() { a.x = 1; }",
            "buffer device addresses"}}) {
    const std::string start =
        "#version 450\n#extension GL_EXT_nonuniform_qualifier : require\n#extension GL_EXT_buffer_reference : "
        "require\n";
    const Result result = compile("a.comp", start + code, {.passes = {"clamp-indices"}});
    ASSERT_FALSE(result.ok);
    EXPECT_TRUE(holds(result.diagnostics.back().message, cause));
  }
}

}  // namespace
}  // namespace sheen::test

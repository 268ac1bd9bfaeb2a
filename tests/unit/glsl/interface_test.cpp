// What the options of Sheen's GLSL front end do to bindings, locations, offsets and limits.
#include <gtest/gtest.h>

#include <map>

#include "ir/annotations.h"
#include "ir/constants.h"
#include "own_front_end.h"
#include "support/error.h"

namespace sheen::glsl {
namespace {

using NumbersByName = std::map<std::string, uint32_t>;

NumbersByName decorations_in(const TestSource& source, spv::Decoration decoration) {
  const Outcome<Shader> outcome = source.compiled();
  EXPECT_EQ(summaries_of(outcome.diagnostics), std::vector<std::string>{});
  NumbersByName found;
  if (!outcome.product) return found;
  const Shader& shader = *outcome.product;
  for (const Id id : shader.globals) {
    if (const std::optional<uint32_t> value = decoration_value(shader, id, decoration))
      found[std::string(name_of(shader, id))] = *value;
    for (uint32_t member = 0; shader.op(id) == Op::TypeStruct && member < shader[id].operands().size(); ++member) {
      if (const Id annotation = find_member_decoration(shader, id, member, decoration))
        found[formatted("{}.{}", name_of(shader, id), member)] = shader[annotation].literal(2);
    }
  }
  return found;
}

TEST(GlslInterface, AutomaticBindingsGoToWhatIsUsedAndAvoidWhatIsTaken) {
  TestSource source{R"(#version 450
    uniform sampler2D unused, first, several[3];
    layout(binding = 1) uniform sampler2D reserved;
    layout(set = 1) uniform sampler2D other_set;
    uniform sampler2D last;
    void main() { textureSize(last, 0) + textureSize(other_set, 0) + textureSize(several[0], 0) + textureSize(first, 0); })"};
  source.options.auto_bindings = true;
  EXPECT_EQ(
      decorations_in(source, spv::Decoration::Binding),
      (NumbersByName{{"unused", 0}, {"first", 0}, {"reserved", 1}, {"several", 2}, {"last", 3}, {"other_set", 0}}));
}

TEST(GlslInterface, BindingBasesGoByKindAndStage) {
  TestSource source{R"(#version 450
    layout(binding = 1) uniform sampler2D combined;
    layout(binding = 1) uniform texture2D plain;
    layout(binding = 1) uniform sampler filtering;
    layout(binding = 1) readonly buffer In { int n; } read;
    layout(binding = 1) buffer Out { int n; } written;
    void main() {})"};
  using Kind = BindingBase::Kind;
  source.extras.binding_bases = {{Kind::Texture, "", 10},
                                 {Kind::Sampler, "frag", 20},
                                 {Kind::Sampler, "vert", 90},
                                 {Kind::StorageBuffer, "", 30},
                                 {Kind::UnorderedAccess, "", 40}};
  EXPECT_EQ(decorations_in(source, spv::Decoration::Binding),
            (NumbersByName{{"combined", 1}, {"plain", 11}, {"filtering", 21}, {"read", 31}, {"written", 31}}));
  source.extras.switches.hlsl_bindings = true;
  EXPECT_EQ(decorations_in(source, spv::Decoration::Binding),
            (NumbersByName{{"combined", 1}, {"plain", 11}, {"filtering", 21}, {"read", 11}, {"written", 41}}));
}

TEST(GlslInterface, CombiningSamplersDropsTheSeparateOnes) {
  TestSource source{R"(#version 450
    layout(binding = 1) uniform texture2D picture;
    layout(binding = 2) uniform sampler filtering;
    layout(location = 0) out vec4 color;
    void main() { color = texture(sampler2D(picture, filtering), vec2(0)); })"};
  source.extras.switches.combine_samplers = true;
  EXPECT_EQ(decorations_in(source, spv::Decoration::Binding), (NumbersByName{{"picture", 1}}));
}

TEST(GlslInterface, AutomaticLocationsSkipThoseThatAreGiven) {
  TestSource source{
      "#version 450\nin float a; in mat2 b; layout(location = 2) in float c; in float d; out vec4 e; void main() {}"};
  source.options.auto_locations = true;
  EXPECT_EQ(decorations_in(source, spv::Decoration::Location),
            (NumbersByName{{"a", 0}, {"c", 2}, {"b", 3}, {"d", 5}, {"e", 0}}));
}

TEST(GlslInterface, HlslOffsetsPackVectorsWithinSixteenBytes) {
  TestSource source{
      "#version 450\nlayout(binding = 0) uniform U { float a; vec3 b; float c; vec2 d; vec2 e; }; void main() {}"};
  source.extras.switches.hlsl_offsets = true;
  EXPECT_EQ(decorations_in(source, spv::Decoration::Offset),
            (NumbersByName{{"U.0", 0}, {"U.1", 4}, {"U.2", 16}, {"U.3", 20}, {"U.4", 32}}));
}

TEST(GlslInterface, TheLastSettingOfALimitWins) {
  TestSource source{"#version 450\nlayout(location = gl_MaxDrawBuffers - 1) out vec4 last; void main() {}"};
  source.options.limits = "MaxDrawBuffers 9 MaxSamples 1\nMaxDrawBuffers 3";
  EXPECT_EQ(decorations_in(source, spv::Decoration::Location), (NumbersByName{{"last", 2}}));
  for (const char* wrong : {"MaxDraw 1", "MaxDrawBuffers", "MaxDrawBuffers 1.5"}) {
    source.options.limits = wrong;
    EXPECT_THROW(source.compiled(), CompileError) << wrong;
  }
}

TEST(GlslInterface, AnAlignmentWithoutEffectGetsAWarning) {
  const TestSource source{
      "#version 450\nlayout(binding = 0) uniform U { float a;\nlayout(align = 64) float b; }; void main() {}"};
  EXPECT_EQ(
      summaries_of(source.compiled().diagnostics),
      std::vector<std::string>{"3:26 'align' has no effect unless the block names its packing, such as 'std140'"});
}

// Each struct holds the one before it twice.
std::string doubling_structs(int count) {
  std::string text = "#version 450\nstruct S0 { float a; };\n";
  for (int index = 1; index <= count; ++index) text += formatted("struct S{} {{ S{} a, b; }};\n", index, index - 1);
  return text;
}

TEST(GlslInterface, HugeTypesAreRefusedQuickly) {
  const auto first_message = [](const std::string& text) {
    const Outcome<Shader> outcome = TestSource{text + " void main() {}"}.compiled();
    return outcome.diagnostics.empty() ? "" : outcome.diagnostics[0].message;
  };
  EXPECT_EQ(first_message(doubling_structs(100) + "layout(binding = 0) buffer B { S100 s; };"),
            "'s' needs an offset or stride beyond 4 GiB");
  EXPECT_EQ(first_message(doubling_structs(100) + "layout(location = 0) in S100 s;"),
            "this needs more than the limit of 8192 locations");
  EXPECT_EQ(first_message(doubling_structs(300)), "arrays and structs nest beyond the limit of 255 levels");
}

}  // namespace
}  // namespace sheen::glsl

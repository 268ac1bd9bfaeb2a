// The documented command gives a valid Vulkan shader that means the same, or refuses by name.

#include "end_to_end/listing.h"
#include "end_to_end/shell.h"

namespace sheen::test {
namespace {

Result port(const std::string& stage, const std::string& source) {
  return compile("gl." + stage, "#version 460\n" + source,
                 {.passes = {"inline", "lower-atomic-counters"}, .target_env = "opengl", .check_passes = true});
}

// Throws unless it is valid for Vulkan.
Listing ported(const std::string& stage, const std::string& source) {
  const Result result = port(stage, source);
  if (!result.ok) throw std::runtime_error(to_string(result.diagnostics.back()));
  return Listing(compile_checked("vulkan.spv", result.output,
                                 {.level = Level::Off, .format = Format::SpirvAssembly, .target_env = "vulkan1.0"}));
}

std::string refusal(const std::string& stage, const std::string& source) {
  const Result result = port(stage, source);
  return result.ok ? "accepted" : result.diagnostics.back().message;
}

TEST(OpenGlToVulkan, EveryStageCounts) {
  const std::pair<std::string, std::string> stages[] = {
      {"vert", ""},
      {"tesc", "layout(vertices = 3) out;"},
      {"tese", "layout(triangles) in;"},
      {"geom", "layout(points) in; layout(points, max_vertices = 1) out;"},
      {"frag", "layout(pixel_center_integer) in vec4 gl_FragCoord;"},
      {"comp", ""}};
  for (const auto& [stage, layout] : stages) {
    const Listing listing = ported(stage, layout + R"(
layout(binding = 0) uniform atomic_uint count;
void main() { atomicCounterIncrement(count); memoryBarrierAtomicCounter(); memoryBarrier(); })");
    EXPECT_EQ(listing.count("OpAtomicIIncrement"), 1U) << stage;
  }
}

TEST(OpenGlToVulkan, InstancesCountFromZero) {
  const Listing listing = ported("vert", "void main() { gl_Position = vec4(gl_VertexID, gl_InstanceID, 0, 1); }");
  const Line difference = listing.find("OpISub").at(0);
  const auto loaded = [&](size_t operand) {
    return listing.definition(difference.operands.at(operand)).operands.at(1);
  };
  EXPECT_EQ(listing.count("OpDecorate", {loaded(1), "BuiltIn", "InstanceIndex"}), 1U);
  EXPECT_EQ(listing.count("OpDecorate", {loaded(2), "BuiltIn", "BaseInstance"}), 1U);
  EXPECT_EQ(listing.count("OpDecorate", {"%gl_VertexIndex", "BuiltIn", "VertexIndex"}), 1U);
}

TEST(OpenGlToVulkan, TexturesLoseTheirLocationsAndTheirRows) {
  const Listing listing = ported("frag", R"(layout(origin_upper_left) in vec4 gl_FragCoord;
layout(location = 3, binding = 2) uniform sampler2D tiles[2][3];
layout(location = 0) out vec4 colour;
void main() { memoryBarrierAtomicCounter(); colour = texture(tiles[1][1], gl_FragCoord.xy); })");
  EXPECT_EQ(listing.count("OpDecorate", {"%tiles", "Location"}), 0U);
  EXPECT_EQ(listing.count("OpDecorate", {"%tiles", "Binding", "2"}), 1U);
  EXPECT_EQ(listing.count("OpAccessChain", {listing.find("OpAccessChain").at(0).operands[0], "%tiles", "%uint_4"}), 1U);
}

TEST(OpenGlToVulkan, WhatWouldMeanSomethingElseIsRefusedByName) {
  const auto fragment_source = [](const std::string& declarations, const std::string& value) {
    return refusal("frag", declarations + "layout(location = 0) in vec2 uv; layout(location = 0) out vec4 colour;" +
                               "void main() { colour = vec4(" + value + "); }");
  };
  EXPECT_TRUE(holds(fragment_source("", "gl_FragCoord"), "OriginLowerLeft"));
  EXPECT_TRUE(
      holds(fragment_source("layout(origin_upper_left, pixel_center_integer) in vec4 gl_FragCoord;", "gl_FragCoord"),
            "PixelCenterInteger"));
  EXPECT_TRUE(holds(fragment_source("", "dFdy(uv.x)"), "dFdy"));
  EXPECT_TRUE(
      holds(fragment_source("layout(origin_upper_left) in vec4 gl_FragCoord;", "dFdy(gl_FragCoord.y)"), "dFdy"));
  EXPECT_TRUE(holds(fragment_source("", "gl_SamplePosition.y"), "gl_SamplePosition"));
  EXPECT_TRUE(holds(fragment_source("", "interpolateAtOffset(uv, vec2(0.25)).x"), "interpolateAtOffset"));
  EXPECT_TRUE(holds(fragment_source("layout(location = 0) uniform float gain;", "gain"), "'gain'"));
  EXPECT_TRUE(
      holds(fragment_source("layout(binding = 0) uniform sampler2DRect map;", "texture(map, uv)"), "rectangle"));
  EXPECT_TRUE(
      holds(fragment_source("layout(binding = 0) uniform sampler2D map; layout(binding = 0) uniform U { float gain; };",
                            "texture(map, uv) * gain"),
            "both have binding 0"));
  EXPECT_TRUE(holds(refusal("vert", "void main() { gl_Position = vec4(gl_BaseVertex); }"), "gl_BaseVertex"));
}

}  // namespace
}  // namespace sheen::test

// Split and fused shaders fetch a triangle's positions only on paths where the source reads them.

#include "end_to_end/shell.h"

namespace sheen::test {
namespace {

class RayPositions : public ShellTest {
 protected:
  void SetUp() override {
    ShellTest::SetUp();
    write("a.rgen", start_ + "void main() { TRACE; }");
    write("c.rcall", start_.substr(0, start_.find("layout")) + "void main() {}");
    write("p.json", R"({"sheen_pipeline": 1, "recursion_depth": 1,
      "shaders": {"a": "a.rgen", "b": "b.rchit", "c": "c.rcall"},
      "groups": [{"raygen": "a"}, {"closest_hit": "b"}, {"callable": "c"}]})");
  }

  std::string lower(const std::string& command, const std::string& body, int status = 0) const {
    write("b.rchit", start_ + "void main() { " + body + " }");
    return run("sheen rt " + command + " -o out.spvasm --validate --check-passes", status);
  }

  // The test of `wanted` and the fetches, in their order.
  std::string outline(const std::string& command, const std::string& body) const {
    lower(command, body);
    return run(
        R"(sed -nE 's/.*OpIEqual.*%uint_77.*/test/p; s/.*(GetIntersectionTriangleVertexP|OpLoad.*%gl_HitTriangleV).*/fetch/p' out.spvasm | xargs)");
  }

  const std::string split_ = "split b.rchit";
  const std::string fuse_ = "fuse p.json";

 private:
  const std::string start_ = R"(#version 460
#extension GL_EXT_ray_tracing : require
#extension GL_EXT_ray_tracing_position_fetch : require
layout(binding = 0) uniform accelerationStructureEXT scene;
layout(binding = 1) buffer Data { uint wanted; vec3 corner; };
layout(location = 0) rayPayloadEXT uint payload;
layout(location = 1) callableDataEXT uint data;
#define TRACE traceRayEXT(scene, 0, 1, 0, 0, 0, vec3(0), 0, vec3(1), 1, 0)
#define CALL executeCallableEXT(0, 1)
#define READ corner = gl_HitTriangleVertexPositionsEXT[wanted % 3]
)";
};

TEST_F(RayPositions, AreReadInPlaceWhileTheHitIsIntact) {
  for (const std::string& command : {split_, fuse_, split_ + " -O0"}) {
    EXPECT_EQ(outline(command, "if (wanted == 77) READ; TRACE;"), "test fetch\n") << command;
    EXPECT_EQ(outline(command, "if (wanted == 77) READ; else TRACE;"), "test fetch\n") << command;
  }
  EXPECT_EQ(outline(fuse_, "CALL; if (wanted == 77) READ;"), "test fetch\n");
}

TEST_F(RayPositions, AreReadBeforeACallThatIsAlwaysFollowedByARead) {
  for (const std::string& command : {split_, fuse_})
    EXPECT_EQ(outline(command, "if (wanted == 77) { TRACE; READ; }"), "test fetch\n") << command;
}

TEST_F(RayPositions, AReadThatMayNotFollowIsRefusedAndTheAdviceWorks) {
  const std::string refusal = "gl_HitTriangleVertexPositionsEXT is read on only some paths after a call";
  EXPECT_TRUE(holds(lower(split_, "CALL; if (wanted == 77) READ;", 1), refusal));
  for (const std::string& command : {split_, fuse_}) {
    EXPECT_TRUE(holds(lower(command, "TRACE; if (wanted == 77) READ;", 1), refusal));
    EXPECT_EQ(
        outline(command, "vec3 p[3] = gl_HitTriangleVertexPositionsEXT; TRACE; if (wanted == 77) corner = p[payload];"),
        "fetch test\n");
    EXPECT_EQ(outline(command, "READ; TRACE; if (wanted == 77) READ;"), "fetch test\n");
  }
}

}  // namespace
}  // namespace sheen::test

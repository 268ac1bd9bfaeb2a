// What drawing cannot check of `sheen link`. tests/link draws the rest.
#include "sheen/link.h"

#include "end_to_end/shell.h"

namespace sheen::test {
namespace {

struct LinkCase {
  std::vector<std::pair<const char*, std::string>> stages;  // each extension, and the text after #version
  std::vector<std::string> expected;                        // in the messages or the IR; or not, after a '!'
  Options options;
  LinkOptions linking;
};

void check_link(const LinkCase& test, bool ok) {
  std::vector<std::string> kept;
  for (const auto& [extension, text] : test.stages) {
    kept.push_back(std::string("s.") + extension);
    kept.push_back("#version 460\n#define AT(n) layout(location = n)\n" + text);
  }
  std::vector<LinkInput> inputs;
  for (size_t index = 0; index < kept.size(); index += 2) inputs.push_back({kept[index], kept[index + 1]});
  Options options = test.options;
  options.format = Format::Sir;
  options.validate = options.check_passes = true;
  const LinkResult result = link_stages(inputs, options, test.linking);
  std::string seen;
  for (const Diagnostic& diagnostic : result.diagnostics) seen += to_string(diagnostic);
  for (const std::string& output : result.outputs) seen += output;
  EXPECT_EQ(result.ok, ok) << seen;
  for (const std::string& part : test.expected) {
    if (part.starts_with('!'))
      EXPECT_FALSE(holds(seen, part.substr(1)));
    else
      EXPECT_TRUE(holds(seen, part));
  }
}

std::string showing(const std::string& declarations, const std::string& value) {
  return declarations + " AT(0) out vec4 colour; void main() { colour = vec4(" + value + "); }";
}

const std::string two_outputs =
    "AT(0) in vec4 a; AT(0) out vec3 u; AT(1) out float v; void main() { u = a.xyz; v = 7; }";
const std::string mesh_start = "#extension GL_EXT_mesh_shader : require\n";
const std::string mesh_layout = mesh_start + "layout(points, max_vertices = 1, max_primitives = 1) out;";

TEST(Link, NamesBothSidesOfAMismatch) {
  const LinkCase cases[] = {
      {{{"frag", showing("AT(0) in vec4 x;", "x")}, {"vert", two_outputs}},
       {"s.frag: error: input 'x' (vec4 at location 0) does not match output 'u' (vec3 at location 0) of s.vert"}},
      {{{"vert", two_outputs}, {"frag", showing("AT(1) flat in int x;", "0")}}, {"'x' (int at", "'v' (float at"}},
      {{{"vert", two_outputs}, {"frag", showing("layout(location = 0, component = 1) in vec2 x;", "x, x")}},
       {"'x' (vec2 at location 0, component 1) does not match output 'u'"}},
      {{{"vert", two_outputs}, {"frag", showing("AT(2) in float v;", "v")}},
       {"input 'v' (float at location 2) has no output in s.vert, which has output 'v' (float at location 1)"}},
      {{{"vert", two_outputs}, {"frag", showing("AT(0) in B { vec3 u; vec2 w; } b;", "b.w.x")}}, {"'b.w'", "'v'"}},
      {{{"tesc", "layout(vertices = 1) out; AT(0) patch out float u; void main() { u = 1; }"},
        {"tese", "layout(quads) in; AT(0) in float x[]; void main() { gl_Position.x = x[0]; }"}},
       {"'x' (float at", "'u' (per-patch float at"}},
      {{{"mesh", mesh_layout + "AT(0) perprimitiveEXT out float u[]; void main() { u[0] = 1; }"},
        {"frag", showing("AT(0) in float x;", "x")}},
       {"'x' (float at", "'u' (per-primitive float at"}},
      {{{"task", mesh_start + "taskPayloadSharedEXT uint u[2]; void main() { u[0] = 1; EmitMeshTasksEXT(1, 1, 1); }"},
        {"mesh", mesh_layout + "taskPayloadSharedEXT uint x[3]; void main() { SetMeshOutputsEXT(x[0], 0); }"}},
       {"payload 'x' has another type than payload 'u' of s.task"}},
      {{{"vert", two_outputs}, {"tese", "layout(quads) in; void main() {}"}},
       {"a tessellation evaluation shader cannot follow the vertex shader s.vert"}},
      {{{"vert", two_outputs}, {"comp", "void main() {}"}}, {"s.comp: error: only vertex"}},
      {{{"vert", two_outputs}}, {"two stages or more"}},
  };
  for (const LinkCase& test : cases) check_link(test, false);
}

TEST(Link, KeepsWhatMoreThanTheNextStageSees) {
  const std::string reads_v = showing("AT(1) in float x;", "x");
  const std::string halves = "#extension GL_EXT_shader_explicit_arithmetic_types : require\n";
  const LinkCase cases[] = {
      {{{"vert", two_outputs}, {"frag", showing("AT(1) in float x; AT(5) in vec2 unread;", "x")}},
       {"Store @colour, (7f, 7f, 7f, 7f)", "!@u", "!@v:", "!@x", "!@unread"}},
      {{{"vert", two_outputs}, {"frag", reads_v}}, {"@x: ptr<Input"}, {.exact_float = true}},
      {{{"vert", two_outputs}, {"frag", showing("AT(1) flat in float x;", "x")}}, {"!@x"}, {.exact_float = true}},
      {{{"vert", "AT(1) out float v; void main() { v = 1.0 / 0.0; }"}, {"frag", reads_v}}, {"@x: ptr<Input"}},
      {{{"vert", two_outputs}, {"frag", showing("AT(1) sample in float x;", "x")}}, {"[Sample]", "Store @v, 7f"}},
      {{{"vert", "layout(location = 3, xfb_offset = 0) out float u; void main() { u = 7; gl_PointSize = 2; }"},
        {"frag", showing("", "1")}},
       {"Store @u, 7f", "[Location 3]", ", 2f"},
       {},
       {.pack = true}},
      {{{"vert", two_outputs},
        {"geom",
         "layout(points) in; layout(points, max_vertices = 1) out; AT(1) in float x[]; invariant gl_Position;"
         "void main() { gl_Position.x = sin(x[0]); EmitVertex(); }"}},
       {"Store @v, 7f", "!@u"}},
      {{{"vert", "layout(constant_id = 0) const int n = 2; AT(0) out float u[n]; void main() { u[0] = 1; }"},
        {"frag", showing("", "1")}},
       {"warning: not linked with s.vert: 'u' has a size that is not known", "@u"}},
      {{{"vert", "AT(0) in float a; AT(0) out float u; AT(1) out mediump float v; void main() { u = v = a; }"},
        {"frag", showing("AT(0) in float x; AT(1) in float y;", "x, y, 0, 0")}},
       {"Load @x", "Load @y"}},
      {{{"vert", two_outputs},
        {"frag", "#extension GL_EXT_fragment_shader_barycentric : require\n" +
                     showing("AT(0) pervertexEXT in vec3 x[];", "x[2].z")}},
       {"@x: ptr<Input, array<f32, 3u>>", "[PerVertexKHR]"}},
      {{{"vert", halves + "AT(0) in vec4 a; AT(2) out f16vec4 u; AT(3) out vec2 v;"
                          "void main() { u = f16vec4(a.xy, 1, 2); v = a.zw; }"},
        {"frag", halves + showing("AT(2) in f16vec4 x; AT(3) in vec2 y;", "x.yz, y")}},
       {"@u: ptr<Output, f16>", "[Location 1]", "!Component"},
       {},
       {.pack = true}},
      {{{"vert", halves + "AT(0) in vec4 a; AT(0) out f16vec4 u; AT(1) out f16vec4 v;"
                          "void main() { u = f16vec4(a); v = f16vec4(-a); }"},
        {"frag", halves + showing("AT(0) in f16vec4 x;", "vec4(x).x")}},
       {"@u: ptr<Output, vec4<f16>>", "!@v:"}},
      {{{"vert", two_outputs}, {"frag", showing("AT(0) in vec3 x; AT(1) in float y;", "x.y * y")}},
       {"ptr<Output, f32>", "!ptr<Output, vec3"},
       {.glsl = {.debug_info = true}}},
      {{{"vert", two_outputs}, {"frag", reads_v}}, {"!@u", "!@x"}, {.level = Level::Off}},
  };
  for (const LinkCase& test : cases) check_link(test, true);
}

class LinkCommand : public ShellTest {};

TEST_F(LinkCommand, WritesEveryStageOrNone) {
  write("a.vert", "layout(location = 4) out float u; void main() { u = gl_VertexIndex; }");
  write("b.frag", "layout(location = 4) in float x; void main() { gl_FragDepth = x; }");
  write("c.frag", "layout(location = 5) in float x; void main() { gl_FragDepth = x; }");
  EXPECT_TRUE(holds(run("sheen link a.vert c.frag --out-dir out", 1), "c.frag: error: input 'x'"));
  EXPECT_TRUE(holds(run("mkdir out/b.frag.spv && sheen link a.vert b.frag --out-dir out", 1), "b.frag.spv"));
  EXPECT_EQ(files_in("out"), "");
  EXPECT_EQ(run("rmdir out/b.frag.spv && sheen link b.frag a.vert --pack --out-dir out"), "");
  EXPECT_EQ(files_in("out"), "a.vert.spv b.frag.spv ");
  EXPECT_TRUE(holds(run("sheen print out/b.frag.spv"), "[Location 0]"));
}

}  // namespace
}  // namespace sheen::test

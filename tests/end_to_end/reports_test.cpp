// `sheen reflect` and `sheen explain`. web/tests has the tests that need a browser.

#include <random>

#include "end_to_end/shell.h"
#include "reports/explain/diff.h"
#include "sheen/explain.h"
#include "sheen/reflect.h"

namespace sheen::test {
namespace {

class Reports : public ShellTest {};

constexpr std::string_view sir_start =
    "sir 1\nCapability Shader\nMemoryModel Logical, GLSL450\nEntryPoint Vertex, @main, \"main\"\n";

// Without blanks and quotes.
std::string reflected(const std::string& path, const std::string& input, const Options& options = {}) {
  Result result = reflect(path, input, options);
  EXPECT_TRUE(result.ok) << to_string(result.diagnostics.back());
  std::erase_if(result.output, [](char letter) { return letter == ' ' || letter == '\n' || letter == '"'; });
  return result.output;
}

TEST_F(Reports, ReflectDescribesLayoutsAndWhatSurvivesOptimisation) {
  const std::string source = R"(#version 450
    #extension GL_EXT_buffer_reference : require
    layout(constant_id = 3) const int count = 2;
    layout(constant_id = 4) const float unused = -0.5;
    layout(local_size_x_id = 7, local_size_y = 4) in;
    struct Light { vec3 place; float power; };
    layout(buffer_reference) buffer Node;
    layout(buffer_reference) buffer Node { Node next; uint key; };
    layout(set = 1, binding = 2) uniform Scene { layout(row_major) mat2x3 turn; Light lights[count * 2]; } scene;
    layout(binding = 0) writeonly buffer Out { Light last; float values[]; } outs[3];
    layout(binding = 1, rg16f) uniform image2DArray picture;
    layout(binding = 2) uniform isamplerBuffer texels;
    layout(push_constant) uniform Push { layout(offset = 8) Node first; Light fixed_light; } push;
    void main() {
      float dead = float(texelFetch(texels, 0).x) + scene.turn[0][0];
      outs[1].values[0] = scene.lights[gl_LocalInvocationIndex].power + float(push.first.next.key);
    })";
  const std::string json = reflected("a.comp", source);
  for (const char* part : {
           "{version:1,entry_points:[{name:main,stage:GLCompute,",
           "workgroup_size:[{length:1,spec_id:7},{length:4},{length:1}]",
           "type:uint,built_in:LocalInvocationIndex,used:true}",
           "name:scene,kind:uniform_buffer,type:struct,type_name:Scene,binding:2,set:1,used_by:[0],size:112,",
           "{name:turn,type:mat2x3,decorations:[RowMajor],matrix_stride:16,offset:0,used_by:[],size:48}",
           "array:[{length:4,computed:true,stride:16}],offset:48,used_by:[0],size:64,members:[",
           "{name:place,type:vec3,offset:0,used_by:[],size:12},{name:power,type:float,offset:12,used_by:[0],size:4}]",
           "name:outs,kind:storage_buffer,type:struct,type_name:Out,array:[{length:3}],",
           "array:[{length:0,stride:4}],decorations:[NonReadable],offset:16,used_by:[0],size:0}",
           "kind:storage_image,type:image,image:{dim:2D,depth:false,arrayed:true,multisampled:false,format:Rg16f,",
           "kind:uniform_texel_buffer,",
           "component_type:int},binding:2,set:0,used_by:[]}",
           "type_name:Push,used_by:[0],size:32,members:[",
           "{name:first,type:pointer,pointee:0,offset:8,used_by:[0],size:8}",
           "{name:count,id:3,type:int,default:2,used_by:[0]}",
           "{name:unused,id:4,type:float,default:-0.5,used_by:[]}",
           "pointees:[{name:,type:struct,type_name:Node,size:12,members:[{name:next,type:pointer,pointee:0,offset:0,",
       })
    EXPECT_TRUE(holds(json, part));
  EXPECT_TRUE(
      holds(reflected("a.comp", source, {.level = Level::Off}), "component_type:int},binding:2,set:0,used_by:[0]}"));
}

// Keys may be added within a version, but none that a stored file has may go or change.
TEST_F(Reports, ReflectStillGivesAllOfVersion1) {
  const std::string shader = SHEEN_TESTS_DIR "/formats/reflection_1.frag";
  const std::string json = reflect(shader, read_file(shader)).output;
  std::ifstream stored(SHEEN_TESTS_DIR "/formats/reflection_1.json");
  size_t at = 0;
  for (std::string line; std::getline(stored, line);) {
    if (line.ends_with(',')) line.pop_back();
    at = std::min(json.find(line + ",\n", at), json.find(line + "\n", at));
    ASSERT_NE(at, std::string::npos) << line;
    at += line.size();
  }
  EXPECT_EQ(at + 1, json.size());
}

TEST_F(Reports, ExplainKeepsInliningApartFromThePassesThatItRuns) {
  const std::string page = explain("a.frag", R"(layout(location = 0) out float x;
    void inner() { x += 1.0; }
    void outer() { float pair[2] = {x, 2.0}; inner(); x *= pair[0] + pair[1]; }
    void main() { outer(); outer(); })")
                               .output;
  const size_t inlined = page.find(R"("pass":"inline","function")");
  EXPECT_LT(inlined, page.find(R"("pass":"split-variables","function":"@outer")"));
  EXPECT_TRUE(holds(page, R"("pass":"split-variables","function":"@outer")"));
}

TEST_F(Reports, ExplainShowsNoSourceWhoseLinesItWouldMarkWrongly) {
  const std::string code = "layout(location = 0) out float x;\nvoid main() { x = 1.0; } // a remark";
  EXPECT_TRUE(holds(explain("a.frag", "#version 450\n#line 3\n" + code).output, "a remark"));
  const Result renumbered = explain("a.frag", "#version 450\n#line 1\n" + code);
  EXPECT_TRUE(renumbered.ok);
  EXPECT_FALSE(holds(renumbered.output, "a remark"));
}

TEST_F(Reports, ReflectTellsEntryPointsApart) {
  const std::string json = reflected("a.sir", R"(sir 1
    spirv 1.3
    Capability Shader
    MemoryModel Logical, GLSL450
    EntryPoint Vertex, @some, "main", @sides
    EntryPoint Vertex, @all, "whole", @sides
    @Pair = struct [Block] {
      a: f32 [Offset 0]
      b: f32 [Offset 4]
    }
    @Sides = struct [Block] {
      wide: mat2<vec2<f32>>
      next: f32
    }
    @pair: ptr<PushConstant, @Pair> = Variable
    @sides: ptr<Output, @Sides> = Variable [Location 3]
    fn @some() {
      %from: ptr<PushConstant, f32> = AccessChain @pair, 1u
      %to: ptr<Output, f32> = AccessChain @sides, 1u
      %b: f32 = Load %from
      Store %to, %b
    }
    fn @all() {
      %both: @Pair = Load @pair
    })",
                                     {.level = Level::Off});
  for (const char* part : {"{name:a,type:float,offset:0,used_by:[1],", "{name:b,type:float,offset:4,used_by:[0,1],",
                           "{name:wide,type:mat2,location:3,used:false},{name:next,type:float,location:5,used:true}",
                           "{name:next,type:float,location:5,used:false}"})
    EXPECT_TRUE(holds(json, part));
}

TEST_F(Reports, ReflectGivesNoLocationThatASpecialisationConstantMoves) {
  const std::string json = reflected("a.vert", R"(#version 450
    layout(constant_id = 0) const int count = 2;
    layout(location = 1) out Sides { float some[count]; vec4 later; } sides;
    void main() {})");
  EXPECT_TRUE(holds(json, "spec_id:0}],location:1,used:false},{name:later,type:vec4,used:false}"));
}

TEST_F(Reports, ReflectRefusesALayoutThatIsTooDeep) {
  std::string text = std::string(sir_start) + "@s0 = struct {\nf32\n}\n";
  constexpr int depth = 70;
  for (int level = 1; level <= depth; ++level) {
    const std::string inner = "@s" + std::to_string(level - 1) + "\n";
    text.append("@s").append(std::to_string(level)).append(" = struct {\n").append(inner).append(inner).append("}\n");
  }
  const Result result =
      reflect("a.sir", text + "@v: ptr<Uniform, @s70> = Variable\nfn @main() {}\n", {.level = Level::Off});
  ASSERT_FALSE(result.ok);
  EXPECT_TRUE(holds(result.diagnostics.back().message, "too deep to describe"));
}

TEST_F(Reports, ShaderTextStaysText) {
  const std::string markup = "</script><!--<script>\xFF";
  const std::string escaped = "\\u003c/script>\\u003c!--\\u003cscript>\xEF\xBF\xBD";
  const Result glsl = explain(markup + ".comp", "#version 450\n//" + markup + "\nvoid main() {}\n");
  EXPECT_TRUE(holds(glsl.output, "\"title\":\"" + escaped));
  EXPECT_TRUE(holds(glsl.output, "\\n//" + escaped));

  const std::string named =
      std::string(sir_start) + R"(@v: ptr<UniformConstant, Sampler> = Variable [Name "</script>\"\xff"]
    fn @main() {})";
  const Result sir = explain("a.sir", named);
  EXPECT_TRUE(holds(sir.output, "[Name \\\"\\u003c/script>"));
  EXPECT_TRUE(holds(reflect("a.sir", named).output, "\"</script>\\\"\xEF\xBF\xBD\""));
  for (const std::string& page : {glsl.output, sir.output}) {
    const size_t start = page.find("application/json");
    EXPECT_EQ(page.find('<', start), page.find("}</script>", start) + 1);
    EXPECT_EQ(page.find('\xFF'), std::string::npos);
  }
}

TEST_F(Reports, DiffKeepsEveryUniqueLineThatStayed) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    std::vector<uint32_t> before;
    std::vector<uint32_t> after;
    size_t kept = 0;
    for (uint32_t unique = 2; unique < 40; ++unique) {
      const auto line = static_cast<uint32_t>(random() % 2 == 0 ? unique : random() % 2);
      const auto fate = random() % 4;
      if (fate != 0) before.push_back(line);
      if (fate != 1) after.push_back(line);
      kept += fate > 1 && line == unique ? 1 : 0;
    }
    LineMatch next{0, 0};
    for (const LineMatch match : match_lines(before, after)) {
      ASSERT_TRUE(match.before >= next.before && match.after >= next.after);
      ASSERT_EQ(before.at(match.before), after.at(match.after));
      next = {match.before + 1, match.after + 1};
      kept -= before[match.before] > 1 ? 1 : 0;
    }
    EXPECT_EQ(kept, 0U);
  }
}

TEST_F(Reports, CommandsWriteReportsButNeverOverAShader) {
  write("a.glsl", "void main() { float dead = 1.0; }\n");
  EXPECT_TRUE(holds(run("sheen reflect --stage frag a.glsl"), "\"stage\": \"Fragment\""));
  EXPECT_EQ(run("sheen explain --stage frag a.glsl -o a.html"), "");
  EXPECT_TRUE(holds(read("a.html"), "\"pass\":\"promote-variables\",\"function\":\"@main\""));
  EXPECT_TRUE(holds(run("sheen explain a.glsl", 2), "-o FILE"));
  EXPECT_TRUE(holds(run("sheen reflect a.glsl -o a.spv", 1), "named like a shader"));
  EXPECT_TRUE(holds(run("sheen explain missing.frag -o b.html", 1), "missing.frag"));
  EXPECT_EQ(files_in("."), "a.glsl a.html ");
}

}  // namespace
}  // namespace sheen::test

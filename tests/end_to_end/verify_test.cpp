// --verify: what it tells apart, what it excuses, and whom it blames.

#include "api/session/verification.h"
#include "end_to_end/shell.h"
#include "execute/equivalence/verifier.h"
#include "ir/eval/evaluate.h"
#include "ir/walk.h"
#include "spirv/reader.h"
#include "spirv/writer.h"

namespace sheen::test {
namespace {

using Kind = run::Verdict::Kind;

std::string source_of(const std::string& stage, const std::string& statements) {
  std::string interface = "layout(local_size_x_id = 0) in; uint i = gl_GlobalInvocationID.x; shared uint tile[128];";
  if (stage != "comp") interface = "layout(location = 0) in vec4 given; layout(location = 0) out vec4 made;";
  return formatted(R"(#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
{}
layout(constant_id = 1) const int mode = 0;
layout(binding = 0) buffer Floats {{ float f[]; }};
layout(binding = 1) buffer Integers {{ uint u[]; }};
layout(binding = 2) uniform Settings {{ float a, b, c; uint n; }};
layout(binding = 3) uniform sampler2D picture;
layout(binding = 4, r32f) uniform image2D canvas;
void main() {{ {} }})",
                   interface, statements);
}

Shader shader_of(const std::string& stage, const std::string& statements) {
  const std::string module = compile_checked("a." + stage, source_of(stage, statements), {.level = Level::Off});
  Shader shader = read_binary(module);
  resolve_all_operands(shader);
  return shader;
}

struct Rewrite {
  const char* stage;
  const char* before;
  const char* after;
  Flags flags;  // of the original's arithmetic
};

void expect_verdicts(Kind kind, std::initializer_list<Rewrite> rewrites) {
  for (const Rewrite& rewrite : rewrites) {
    Shader before = shader_of(rewrite.stage, rewrite.before);
    for_each_in_shader(before, [&](Id id) {
      if (is_arithmetic(before.op(id))) before[id].flags |= rewrite.flags;
    });
    const Shader after = shader_of(rewrite.stage, rewrite.after);
    const run::Verdict verdict =
        run::verify_claim({before, before.entry_points[0], after, rewrite.flags == exact_float});
    EXPECT_EQ(verdict.kind, kind) << rewrite.before << " -> " << rewrite.after << ": " << verdict.detail;
  }
}

TEST(Verify, FindsDifferences) {
  expect_verdicts(
      Kind::Different,
      {
          {"comp", "u[i] = int(n) / 2;", "u[i] = int(n) >> 1;"},
          {"comp", "f[i] = a * b + 0.0;", "f[i] = a * b;", exact_float},
          {"comp", "u[i] = 1;", "u[i] = 1; f[i] = 9;"},
          {"comp", "u[i] = mode;", "u[i] = 0;"},
          {"comp", "u[i] = gl_WorkGroupSize.x;", "u[i] = 1;"},
          {"comp", "u[i] = n;", "uint unset; u[i] = unset;"},
          {"comp", "u[i] = 1;", "u[i] = 1; while (n == 1) {}"},
          {"comp", "tile[gl_LocalInvocationIndex] = i; barrier(); u[i] = tile[0];",
           "tile[gl_LocalInvocationIndex] = i; u[i] = tile[0];"},
          {"comp", "imageStore(canvas, ivec2(i, 0), vec4(a));", "imageStore(canvas, ivec2(i, 1), vec4(a));"},
          {"vert", "gl_Position = given;", "gl_Position = given.xywz;"},
          {"frag", "made = dFdx(given);", "made = dFdy(given);"},
          {"frag", "made = texture(picture, given.xy);", "made = textureLod(picture, given.xy, 0);"},
          {"frag", "made = given; if (a < 0) discard;", "made = given;"},
      });
}

constexpr Flags fast = Flag::FastMathMode;

TEST(Verify, FindsWhatEvenFastMathDoesNotAllow) {
  expect_verdicts(Kind::Different, {
                                       {"comp", "f[i] = a * b;", "f[i] = a * b * 1.001;", fast},
                                       {"comp", "f[i] = (i + 500.5) - 500;", "f[i] = i + 0.502;", fast},
                                       {"comp", "float x = 1; for (int k = 0; k < 500; ++k) x += x * 0.002; f[i] = x;",
                                        "float x = 1; for (int k = 0; k < 500; ++k) x *= 1.00201; f[i] = x;", fast},
                                       {"comp", "f[i] = a * 0;", "f[i] = 0.0001;", fast},
                                   });
}

TEST(Verify, AllowsAnInexactRewriteOnlyOnRequest) {
  for (Rewrite rewrite : std::initializer_list<Rewrite>{
           {"comp", "f[i] = (a + b) + c;", "f[i] = a + (b + c);"},
           {"comp", "f[i] = ((a + 1000) - 1000) * b;", "f[i] = a * b;"},
           {"comp", "u[i] = uintBitsToFloat(n) >= a ? 1 : 2;", "u[i] = uintBitsToFloat(n) < a ? 2 : 1;"},
           {"comp", "float x = 1; for (int k = 0; k < 5000; ++k) x += x * 0.0001953; f[i] = x; u[i] = n;",
            "float x = 1; for (int k = 0; k < 5000; ++k) x *= 1.0001953; f[i] = x; u[i] = n;"},
           {"comp", "u[i] = floatBitsToUint(uintBitsToFloat(n & 3) + uintBitsToFloat(1)); f[i] = a;",
            "u[i] = 0; f[i] = a;"},
           {"comp", "f[i] = (uintBitsToFloat(0x43FA0001 + i) - 500) + (uintBitsToFloat(0x43FA4000 + 2 * i) - 500);",
            "f[i] = (uintBitsToFloat(0x43FA0001 + i) + uintBitsToFloat(0x43FA4000 + 2 * i)) - 1000;"},
           {"comp", "float x = uintBitsToFloat(0x19000000 + i); f[i] = sqrt(x * x) * 1e22; u[i] = n;",
            "f[i] = uintBitsToFloat(0x19000000 + i) * 1e22; u[i] = n;"},
           {"comp", "f[i] = a / a;", "f[i] = 1;"},
           {"comp", "f[i] = f[i] * 0;", "f[i] = 0;"},
       }) {
    expect_verdicts(Kind::Different, {rewrite});
    rewrite.flags = fast;
    expect_verdicts(Kind::Same, {rewrite});
  }
}

// The rules that fast math allows do break these shaders, so they stand in for an optimiser that applies them unasked.
TEST(Verify, CatchesEachInexactRuleOnItsCase) {
  for (const char* name : {"comparison_removes_nan", "noise_has_no_seams", "position_ignores_other_uses",
                           "scale_before_normalize_stays", "split_constants_stay_split"}) {
    const ShaderFile file(formatted("floats/{}.comp", name));
    const std::vector<uint32_t> module = words_in(file.compile({.level = Level::Off}));
    Shader before = read_spirv(module);
    resolve_all_operands(before);
    Shader after = read_spirv(module);
    for_each_in_shader(after, [&](Id id) {
      if (is_arithmetic(after.op(id))) after[id].flags |= Flag::FastMathDefault;
    });
    run_pipeline(after, {});
    resolve_all_operands(after);
    EXPECT_EQ(run::verify_claim({before, before.entry_points[0], after}).kind, Kind::Different) << name;
  }
}

TEST(Verify, AllowsWhatAnOptimiserMayDo) {
  expect_verdicts(Kind::Same, {
                                  {"comp", "u[i] = n * 8;", "u[i] = n << 3;"},
                                  {"comp", "f[i] = a * b + 0.0; u[i] = floatBitsToUint(a * c + 0.0);",
                                   "f[i] = a * b; u[i] = floatBitsToUint(a * c);"},
                                  {"comp", "uint x; if (n > 1) x = 7; u[i] = x;", "u[i] = 7;"},
                                  {"comp", "uint x; u[0] = x; u[0] = 3; f[i] = a;",
                                   "uint x; if (i == 0) x = 1; u[0] = x; u[0] = 3; f[i] = a;"},
                                  {"frag", "made = given; if (a < 0) discard;", "if (a < 0) discard; made = given;"},
                              });
}

TEST(Verify, NeverPassesWhatItCouldNotCheck) {
  const auto unchanged = [](const char* statements) { return Rewrite{"comp", statements, statements}; };
  expect_verdicts(Kind::Unchecked, {unchanged("uint unset; u[i] = unset;"), unchanged("if (a == 12345) u[i] = 1;"),
                                    unchanged("bool unset; if (unset) u[i] = 1;")});
}

TEST(Verify, DoesNotTakeAGridOfBuffersForOneBuffer) {
  const Result result = compile("a.comp", R"(#version 450
layout(binding = 0) buffer Cell { uint value; } grid[2][4];
void main() { grid[0][1].value = grid[1][2].value; })",
                                {.verify = true});
  ASSERT_FALSE(result.diagnostics.empty());
  EXPECT_TRUE(holds(result.diagnostics.back().message, "does not implement arrays of arrays of descriptors"));
}

// Runs real passes, and one that turns sums into differences.
bool optimise_badly(Shader& shader, const PipelineOptions& options) {
  for (const std::string& pass : options.passes) {
    if (pass != "spoil") {
      run_pipeline(shader, {.passes = {pass}, .after_pass = options.after_pass});
      continue;
    }
    for_each_in_function(shader, shader.functions[0], [&](Id id) {
      if (shader.op(id) == Op::IAdd) shader[id].op = Op::ISub;
    });
    if (options.after_pass) options.after_pass(shader, {pass, true, 0});
  }
  return true;
}

TEST(Verify, BlamesTheFirstBadPassAndGivesItsInput) {
  const Verification verification{"a.comp",
                                  [] { return shader_of("comp", "uint sum = n + 3; u[i] = sum;"); },
                                  {.passes = {"promote-variables", "spoil", "global-vars-to-local"}},
                                  optimise_badly};
  Shader shader = verification.read_input();
  optimise_badly(shader, verification.pipeline);
  resolve_all_operands(shader);
  Result result;
  try {
    verify_output(verification, read_spirv(write_spirv(shader)), result);
    FAIL() << result.trace;
  } catch (const CompileError& error) {
    EXPECT_TRUE(holds(error.what(), "pass 'spoil' changes what \"main\" does: at byte 0 of set 0, binding 1, "));
  }
  EXPECT_TRUE(holds(result.reproducer, "sheen opt --verify --passes=spoil THIS_FILE"));
  EXPECT_TRUE(holds(result.reproducer, "IAdd"));
  EXPECT_FALSE(holds(result.reproducer, "ptr<Function"));
}

class VerifyCommand : public ShellTest {};

TEST_F(VerifyCommand, SaysWhatItCheckedAndWhatItCouldNot) {
  write("a.frag", source_of("frag", "made = given; if (a == 12345) made.x = 0;"));
  const std::string output = run("sheen opt --verify a.frag " SHEEN_TESTS_DIR "/valid/layers.geom --out-dir out");
  EXPECT_TRUE(holds(output, "a.frag: verified \"main\": "));
  EXPECT_TRUE(holds(output, "instructions, which are not checked"));
  EXPECT_TRUE(holds(output, "layers.geom: warning: \"main\" is not verified: "));
  EXPECT_EQ(files_in("out"), "a.frag.spv layers.geom.spv ");
}

// The shader breaks its promise that the two views do not overlap, so a correct pass changes what it does.
TEST_F(VerifyCommand, KeepsTheOldOutputAndSavesAReproducer) {
  write("a.comp", R"(#version 450
layout(binding = 0) restrict buffer First { uint first[2]; };
layout(binding = 0) restrict buffer Second { uint second[2]; };
void main() { first[0] = 1; second[0] = 2; first[1] = first[0]; })");
  write("a.spv", "old");
  const std::string output = run("sheen opt --verify a.comp -o a.spv", 1);
  EXPECT_TRUE(holds(output,
                    "a.comp: error: pass 'simplify' changes what \"main\" does: at byte 4 of set 0, binding 0, "
                    "0x2 becomes 0x1; the reproducer is a.spv.repro.sir"));
  EXPECT_EQ(read("a.spv"), "old");
  EXPECT_TRUE(holds(read("a.spv.repro.sir"), "sheen opt --verify --passes=simplify THIS_FILE"));
  EXPECT_TRUE(holds(run("sheen opt --verify --passes=simplify a.spv.repro.sir -o /dev/null", 1), "0x2 becomes 0x1"));
}

}  // namespace
}  // namespace sheen::test

// Small shaders that ask for enormous code or memory.

#include "end_to_end/shell.h"
#include "ir/text/text.h"
#include "passes/opt/passes.h"
#include "support/format.h"

namespace sheen::test {
namespace {

// Each level calls the one below twice. Swapping the textures keeps them parameters, which -Os prefers to inline.
std::string doubling_calls(int levels) {
  std::string source = R"(#version 450
layout(binding = 0) uniform sampler2D first;
layout(binding = 1) uniform sampler2D second;
layout(location = 0) out vec4 colour;
vec4 f0(sampler2D a, sampler2D b, vec4 x) { return texture(a, x.xy) * texture(b, x.zw); }
)";
  for (int level = 0; level < levels; ++level) {
    source += formatted("vec4 f{}(sampler2D a, sampler2D b, vec4 x) {{ return f{}(a, b, f{}(b, a, x)); }}\n", level + 1,
                        level, level);
  }
  return source + formatted("void main() {{ colour = f{}(first, second, gl_FragCoord); }}", levels);
}

TEST(Growth, ACallTreeWithinTheLimitIsInlined) {
  EXPECT_FALSE(holds(compile_checked("a.frag", doubling_calls(3), {.format = Format::Sir}), "f0"));
}

TEST(Growth, AnExponentialCallTreeStaysCalls) {
  const std::string module = compile("a.frag", doubling_calls(70), {.level = Level::Off}).output;
  for (const Level level : {Level::Speed, Level::Size}) {
    const Result result = compile("a.spv", module, {.level = level, .validate = true});
    EXPECT_TRUE(result.ok && result.diagnostics.empty());
    EXPECT_LT(result.output.size(), module.size());
  }
}

TEST(Growth, TheBackEndRefusesAnExponentialCallTree) {
  const Result result = compile("a.frag", doubling_calls(70), {.passes = {"backend"}, .format = Format::Sir});
  ASSERT_FALSE(result.ok);
  EXPECT_EQ(result.diagnostics.back().message,
            "inlining every call would add more than the limit of 1000000 instructions");
}

TEST(Growth, AHugeShaderKeepsItsLoops) {
  for (const bool is_huge : {false, true}) {
    Shader shader = parse_sir(R"(sir 1
fn @f() {
  loop with (%i: u32 = 0u) {
    %more: bool = ULessThan %i, 2u
    exit unless %more
    %next: u32 = IAdd %i, 1u
    continue %next
  }
})");
    while (is_huge && shader.id_bound() < 2'000'000) shader.create(Op::Nop);
    PassContext context{shader};
    EXPECT_EQ(unroll_loops(context, shader.functions[0], {}), !is_huge);
  }
}

std::string with_array(const std::string& storage, uint32_t length) {
  return formatted(R"(#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data {{ uint data[]; }};
{} uint cells[{}];
void main() {{ cells[data[0]] = 1u; data[1] = cells[data[0]]; }})",
                   storage, length);
}

TEST(Growth, VerifyingNamesTheLimitOnMemory) {
  for (const char* storage : {"", "shared"}) {
    const Result result = compile("a.comp", with_array(storage, 100'000'000), {.verify = true});
    ASSERT_EQ(result.diagnostics.size(), 1);
    EXPECT_TRUE(result.ok);
    EXPECT_TRUE(holds(result.diagnostics[0].message, " 256 MiB"));
  }
}

}  // namespace
}  // namespace sheen::test

// The second and third lessons of NIR's history. The first and fourth are in end_to_end/shaders_test.cpp.
#include <gtest/gtest.h>

#include "ir/check/verify.h"
#include "ir/text/text.h"
#include "ir/types.h"
#include "ir/walk.h"
#include "passes/edit/repairs.h"
#include "passes/manager/pass_runner.h"
#include "passes/opt/passes.h"
#include "support/error.h"

namespace sheen {
namespace {

TEST(Lesson, FixupDerefModesWalksDownFromTheVariableThroughEveryDeref) {
  Shader shader = parse_sir(R"(sir 1
@cells: ptr<Private, array<vec2<u32>, 2u>> = Variable
fn @main() {
  %cell: ptr<Private, vec2<u32>> = AccessChain @cells, 1u
  scope {
    %copy: ptr<Private, vec2<u32>> = CopyObject %cell
    %lane: ptr<Private, u32> = InBoundsAccessChain %copy, 0u
    Store %lane, 1u
  }
})");
  const Id variable = *std::ranges::find(shader.globals, Op::Variable, [&](Id id) { return shader.op(id); });
  const Id type = pointer_type(shader, Mode::Workgroup, held_type(shader, variable));
  shader.replace(variable, shader.add_global(Op::Variable, type, {}, shader[type].literals()));
  resolve_all_operands(shader);
  EXPECT_THROW(verify(shader), CompileError);

  EXPECT_TRUE(fixup_deref_modes(shader));
  EXPECT_NO_THROW(verify(shader));
  EXPECT_EQ(print_sir(shader).find("Private"), std::string::npos);
  EXPECT_FALSE(fixup_deref_modes(shader));
}

constexpr std::string_view with_work_for_most_passes = R"(sir 1
@Data = struct [Block] { x: u32 [Offset 0] }
@data: ptr<StorageBuffer, @Data> = Variable [DescriptorSet 0] [Binding 0]
@total: ptr<Private, vec2<u32>> = Variable
fn @limit(%at: ptr<Function, u32>) -> u32 {
  %n: u32 = Load %at
  %big: bool = UGreaterThan %n, 9u
  if %big {
    return 9u
  }
  return %n
}
fn @main() {
  %x: ptr<StorageBuffer, u32> = AccessChain @data, 0u
  %v: ptr<Function, u32> = Variable
  CopyMemory %v, %x
  %r: u32 = FunctionCall @limit, %v
  %three: u32 = IAdd 1u, 2u
  %pair: vec2<u32> = CompositeConstruct %r, %three
  Store @total, %pair
  Store %x, %r
})";

TEST(Lesson, EveryPassSaysWhetherItChangedAnythingAndKeepsWhatItClaimsToPreserve) {
  Shader shader = parse_sir(with_work_for_most_passes);
  const PipelineOptions options{.check_passes = true};  // which compares the kept analyses with fresh ones
  PassRunner runner(shader, options);
  // These need a uniform buffer or a name.
  constexpr std::string_view refusing[] = {"buffer-to-push-constants", "pack-struct", "rename-entry-point"};
  size_t changes = 0;
  for (int round = 0; round < 2; ++round) {
    for (const Pass& pass : all_passes()) {
      if (std::ranges::count(refusing, pass.name) != 0) {
        EXPECT_THROW(runner.run(pass.name), CompileError) << pass.name;
        continue;
      }
      const std::string before = print_sir(shader);
      for (const Id function : shader.functions) runner.context().analyses.structure(function);
      runner.context().analyses.call_graph();
      const bool progress = runner.run(pass.name);
      EXPECT_EQ(progress, print_sir(shader) != before) << pass.name;
      changes += progress ? 1 : 0;
    }
  }
  EXPECT_GE(changes, 5);
}

TEST(Lesson, InliningThatOnlyPreparesACalleeReportsWhatThatDid) {
  const auto nested = [](std::string code) {
    for (int depth = 0; depth < 600; ++depth) code.insert(0, "scope {\n").append("}\n");
    return code;
  };
  // Together they would nest too deep.
  Shader shader = parse_sir("sir 1\nfn @f() {\n" + nested("%n: u32 = IAdd 1u, 2u\nMemoryBarrier 1u, 72u\n") +
                            "}\nfn @main() {\n" + nested("FunctionCall @f\nFunctionCall @f\n") + "}\n");
  const PipelineOptions options;
  PassRunner runner(shader, options);
  const auto inline_prepared = [&] {
    return inline_functions(runner.context(), [&](Id callee) { runner.run("dce", callee); });
  };
  EXPECT_TRUE(runner.run_as("inline", inline_prepared));
  EXPECT_FALSE(runner.run_as("inline", inline_prepared));
}

TEST(Lesson, APassThatHidesAChangeIsCaught) {
  Shader shader = parse_sir(with_work_for_most_passes);
  const PipelineOptions options{.check_passes = true};
  const auto change_quietly = [&] {
    shader[shader.functions[0]].literals()[0] = static_cast<uint32_t>(spv::FunctionControlMask::Inline);
    return false;
  };
  EXPECT_THROW(PassRunner(shader, options).run_as("dce", change_quietly), CompileError);
}

}  // namespace
}  // namespace sheen
